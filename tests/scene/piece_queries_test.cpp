// Convex members answer as each does alone, and floors made of many members are smooth.
#include <collidra/spatial/bvh.hpp>
#include <collidra/spatial/height_field.hpp>

#include <array>
#include <set>
#include <tuple>

#include "../support/catch.hpp"
#include "../support/meshes.hpp"
#include "answers.hpp"

namespace scene_piece_tests {
namespace {

using namespace scene_answers;
using vec = vec3<float>;
using record = std::tuple<double, std::uint32_t, std::uint32_t, row>;

/// Keeps the least of the hits offered, as a scene must.
struct least {
  std::optional<record> best;

  template <class Hit>
  void offer(const std::optional<Hit>& hit, std::uint32_t instance, std::uint32_t piece) {
    if (!hit) return;
    const row own = numbers_of(static_cast<const Hit&>(*hit));
    const record one{std::is_base_of_v<sweep_hit<vec>, Hit> ? own[0] - own[1] : own[0], instance,
                     piece, own};
    if (!best || one < *best) best = one;
  }

  template <class Hit>
  bool is(const std::optional<scene_hit<Hit>>& hit) const {
    least other;
    if (hit) other.offer(std::optional<Hit>(*hit), hit->instance, hit->piece);
    return other.best == best;
  }
};

bool skips_first(std::uint32_t instance, std::uint32_t /*triangle*/) { return instance != 0; }

}  // namespace

TEST_CASE("a mixed scene answers as the best of its members", "[scene]") {
  support::random numbers(8);
  const auto ball = support::moved<float>(support::rough_ball<float>(2, 0.2, 1), 3);
  const auto tree = build_bvh(ball.view());
  std::vector<std::vector<box<vec>>> sets(30);
  scene<vec> world;
  for (auto& set : sets) {
    for (std::uint32_t count = numbers.below(4) == 0 ? 11 : 1; count != 0; --count) {
      const vec center = detail::convert<float>(numbers.in_cube(-8, 8));
      set.push_back({center, detail::convert<float>(numbers.in_cube(0.1, 1.5))});
    }
    REQUIRE(world.add(set));
  }
  const std::uint32_t mesh = *world.add(*tree);
  int touching = 0;
  for (int round = 0; round < 300; ++round) {
    INFO("round " << round);
    const probe<float> with(numbers, 8);
    const vec at = with.line.origin;
    const auto prop = *place(*tree, pose<vec>{at}, {0.2F, 0.2F, 0.2F});
    std::array<least, 5> best;
    std::size_t hits = 0, contacts = 0, patches = 0;
    bool is_in = false;
    const auto ask = [&](const auto& target, std::uint32_t instance, std::uint32_t piece) {
      best[0].offer(raycast(target, with.line), instance, piece);
      best[1].offer(closest_point(target, at), instance, piece);
      best[2].offer(separation(target, with.pill), instance, piece);
      best[3].offer(sweep(target, with.pill, with.motion), instance, piece);
      best[4].offer(separation(target, prop), instance, piece);
      raycast_all(target, with.line, [&](const auto&) { ++hits; });
      for_each_contact(target, with.pill, [&](const auto&) { ++contacts; });
      is_in = is_in || is_inside(target, at);
    };
    for (std::uint32_t id = 1; id < mesh; ++id) {
      for (std::uint32_t piece = 0; piece < sets[id].size(); ++piece)
        ask(sets[id][piece], id, piece);
    }
    ask(*tree, mesh, 0);
    REQUIRE(best[0].is(raycast(world, with.line, skips_first)));
    REQUIRE(best[1].is(closest_point(world, at, skips_first)));
    REQUIRE(best[2].is(separation(world, with.pill, skips_first)));
    REQUIRE(best[3].is(sweep(world, with.pill, with.motion, skips_first)));
    // Against a mesh, a scene's box takes the general kernel, which rounds differently.
    REQUIRE(separation(world, prop, skips_first)->distance ==
            Approx(std::get<0>(*best[4].best)).margin(1e-6));
    REQUIRE(overlaps(world, prop, skips_first) == (std::get<0>(*best[4].best) <= 0));
    REQUIRE(raycast_any(world, with.line, skips_first) == (hits != 0));
    REQUIRE(overlaps(world, with.pill, skips_first) == (contacts != 0));
    REQUIRE(is_inside(world, at, skips_first) == is_in);
    REQUIRE((*signed_distance(world, at, skips_first) < 0) == is_in);
    for_each_manifold(
        world, with.pill, [&](const auto&) { ++patches; }, skips_first);
    REQUIRE((patches != 0) == (contacts != 0));
    touching += contacts != 0;
    raycast_all(
        world, with.line, [&](const auto&) { --hits; }, skips_first);
    for_each_contact(
        world, with.pill, [&](const auto&) { --contacts; }, skips_first);
    REQUIRE(hits == 0);
    REQUIRE(contacts == 0);

    const std::array<ray<vec>, 1> rays{with.line};
    std::array<std::optional<scene_hit<ray_hit<vec>>>, 1> batch;
    raycast_batch(world, rays, batch, skips_first);
    REQUIRE(best[0].is(batch[0]));
  }
  CHECK(touching > 50);
}

TEST_CASE("candidates name each piece, and layers leave members out", "[scene]") {
  scene<vec> world;
  const std::array<sphere<vec>, 3> beads{{{{0, 0, 0}, 1}, {{5, 0, 0}, 1}, {{10, 0, 0}, 1}}};
  const std::uint32_t id = *world.add(beads, pose<vec>{{0, 20, 0}});
  std::array<scene_candidate, 1> found{};
  const aabb<vec> area{{4, 19, 0}, {5, 20, 1}};
  REQUIRE(collect_candidates(world, area, found.data(), 1) == 1);
  CHECK(found[0].instance == id);
  CHECK(found[0].piece == 1);
  CHECK(found[0].triangle == no_triangle);
  // A filter of triangles alone is not asked about a convex member.
  CHECK(collect_candidates(world, area, found.data(), 0, [](std::uint32_t) { return false; }) == 1);
  REQUIRE(world.set_layers(id, 2));
  query_options options;
  options.layers = 5;
  CHECK(collect_candidates(world, area, found.data(), 1, options) == 0);
}

TEST_CASE("a floor of many members has no seams", "[scene]") {
  const auto cube = support::unit_cube<float>();
  const auto tree = build_bvh(cube.view());
  const box<vec> block{{0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}};
  // Every tile is a mesh, or every tile a box, or they take turns as on a chessboard.
  const int boxes_in_two = GENERATE(0, 2, 1);
  scene<vec> world;
  for (const float x : {0.F, 1.F, 2.F, 3.F}) {
    for (const float z : {0.F, 1.F}) {
      const pose<vec> where{{x, -1, z}};
      const bool is_convex = static_cast<int>(x + z) % 2 < boxes_in_two;
      REQUIRE((is_convex ? world.add(block, where) : world.add(*tree, where)));
    }
  }
  const std::uint32_t wall = *world.add(block, pose<vec>{{3, 0, 0.5F}});
  query_options smooth;
  smooth.seams = seam_handling::smooth;
  smooth.margin = 0.02;

  const auto slide = [&](auto shape) {
    for (int step = 0; step < 400; ++step) {
      shape.center.x = 0.3F + 0.005F * static_cast<float>(step);
      INFO("x " << shape.center.x << ", boxes in two " << boxes_in_two);
      std::set<std::uint32_t> ids;
      float deepest = -1;
      for_each_contact(
          world, shape, [&](const auto& found) { REQUIRE(found.normal.y > 0.9999F); }, smooth);
      const auto take = [&](const scene_hit<manifold<vec>>& found) {
        REQUIRE(found.normal.y > 0.9999F);
        for (std::uint32_t i = 0; i < found.count; ++i) {
          REQUIRE(ids.insert(found.points[i].id).second);
          deepest = std::max(deepest, found.points[i].depth);
        }
      };
      for_each_manifold(world, shape, take, smooth);
      REQUIRE(deepest == Approx(0.01).margin(1e-5));
    }
    shape.center = {0.3F, 0.25F, 0.9F};
    const auto hit = sweep(world, shape, vec{4, 0, 0}, smooth);
    REQUIRE(hit);
    CHECK(hit->instance == wall);
    CHECK(hit->t == Approx(2.45 / 4));
  };
  slide(box<vec>{{0, 0.24F, 0.9F}, {0.25F, 0.25F, 0.25F}});
  slide(sphere<vec>{{0, 0.24F, 0.98F}, 0.25F});
}

TEST_CASE("on a joint of tiles, however they are rounded, a body is held straight up", "[scene]") {
  const pose<vec> floor = GENERATE(pose<vec>{}, pose<vec>{{30, 2, -50}, {0.1F, 0.3F, 0.05F, 1}},
                                   pose<vec>{{300, 20, -500}, {0.1F, 0.3F, 0.05F, 1}});
  const bool has_mesh = GENERATE(false, true);
  const std::array<float, 9> heights{};
  const auto lid = build_height_field<vec>(heights, 3, 3, {0, {-0.5, 0.5, -0.5}, 0.5, 0.5});
  scene<vec> world;
  for (const vec& at : {vec{0, -0.5F, 0}, vec{1, -0.5F, 0}, vec{0, -0.5F, 1}, vec{1, -0.5F, 1}}) {
    const pose<vec> where = compose(floor, pose<vec>{at});
    REQUIRE((has_mesh && at.x == at.z ? world.add(*lid, where)
                                      : world.add(box<vec>{{}, {0.5F, 0.5F, 0.5F}}, where)));
  }
  const vec up = transform_direction(floor, vec{0, 1, 0});
  const auto require_held = [&](const auto& shape) {
    float deepest = -1;
    for_each_manifold(world, shape, [&](const manifold<vec>& found) {
      REQUIRE(dot(found.normal, up) > 0.9999F);
      for (const auto& point : found.points) deepest = std::max(deepest, point.depth);
    });
    REQUIRE(deepest == Approx(0.02).margin(2e-4));
  };
  support::random numbers(4);
  for (int round = 0; round < 200; ++round) {
    INFO("round " << round << " at " << floor.position.x << ", mesh " << has_mesh);
    const vec off = detail::convert<float>(numbers.in_cube(0, round % 2 == 0 ? 0.03 : 1e-5));
    require_held(sphere<vec>{transform_point(floor, vec{0.5F, 0.28F, 30 * off.z}), 0.3F});
    require_held(box<vec>{
        transform_point(floor, vec{off.x, 0.48F, off.z}), {0.5F, 0.5F, 0.5F}, floor.rotation});
  }
}

TEST_CASE("tiles of terrain whose corners round apart hold a crate straight up", "[scene]") {
  const std::array<float, 9> heights{};
  const auto tile = build_height_field<vec>(heights, 3, 3, {0, {-0.5, 0.5, -0.5}, 0.5, 0.5});
  const pose<vec> floor{{30, 2, -50}, {0, 0.3F, 0, 1}};
  scene<vec> world;
  for (const float x : {-1.F, 0.F, 1.F}) {
    for (const float z : {1.F, 2.F})
      REQUIRE(world.add(*tile, compose(floor, pose<vec>{{x, -0.5F, z}})));
  }
  int patches = 0;
  const vec center = transform_point(floor, vec{-0.216512918F, 0.28F, 1.78203607F});
  for_each_manifold(world, box<vec>{center, {0.3F, 0.3F, 0.3F}, floor.rotation},
                    [&](const manifold<vec>& found) {
                      CHECK(found.normal.y > 0.9999F);
                      CHECK(found.points[0].depth == Approx(0.02).margin(1e-5));
                      ++patches;
                    });
  CHECK(patches == 4);
}

}  // namespace scene_piece_tests
