// A scene of meshes answers bit for bit as one tree over the same triangles does.
#include <collidra/geometry/transform.hpp>

#include <map>
#include <tuple>

#include "../height_field/terrain.hpp"
#include "../support/indexes.hpp"
#include "../support/meshes.hpp"
#include "answers.hpp"

namespace scene_mesh_tests {
namespace {

using namespace scene_answers;
using field_tests::take;
using support::dvec3;
using name = std::pair<std::uint32_t, std::uint32_t>;

template <class T>
struct level {
  using vec = vec3<T>;

  support::random numbers{11};
  support::test_mesh<T> ball = support::rough_ball<T>(1, 0.3, 5), cube = support::unit_cube<T>();
  field_tests::terrain<float> ground{9, 7, numbers, {0, {-2, -1, -2}, 0.5, 0.5, 0.1}, 9};
  bvh<vec> tree = take(build_bvh(ball.view()));
  spatial_hash<vec> hash = take(build_spatial_hash(cube.view()));
  height_field<vec> field = ground.template field<T>();
  scene<vec> world;
  std::map<std::uint32_t, std::uint32_t> kinds;

  support::test_mesh<T> merged;
  std::vector<name> names;

  affine<vec> any_place() {
    const vec turn = detail::convert<T>(numbers.direction());
    const vec scale = detail::convert<T>(numbers.in_cube(0.5, 3));
    const T stretch = numbers.below(3) == 0 ? T{-0.03125} : 1;
    return to_affine(
        pose<vec>{detail::convert<T>(numbers.in_cube(-6, 6)), {turn.x, turn.y, turn.z, 1}},
        vec{scale.x * stretch, scale.y, scale.z});
  }

  void change() {
    const std::uint32_t kind = numbers.below(3);
    if (kinds.size() < 20) {
      const auto id = take(kind == 0   ? world.add(tree, any_place())
                           : kind == 1 ? world.add(hash, any_place())
                                       : world.add(field, any_place()));
      REQUIRE(world.set_layers(id, 1U << kind));
      kinds[id] = kind;
      return;
    }
    const auto member = std::next(kinds.begin(), numbers.below(kinds.size()));
    REQUIRE((kind == 0 ? world.remove(member->first) : world.move(member->first, any_place())));
    if (kind == 0) kinds.erase(member);
  }

  template <class Mesh>
  void append(std::uint32_t id, const Mesh& mesh, const std::vector<std::uint32_t>* own_ids) {
    const auto [x, y, z, origin] = take(world.transform_of(id));
    const auto first = static_cast<std::uint32_t>(merged.points.size());
    for (const vec& p : mesh.points) merged.points.push_back(x * p.x + y * p.y + z * p.z + origin);
    const bool is_mirrored = dot(x, cross(y, z)) < 0;
    for (std::uint32_t i = 0; i < mesh.triangles.size(); ++i) {
      const auto [a, b, c] = mesh.triangles[i];
      merged.triangles.push_back(
          {first + a, first + (is_mirrored ? c : b), first + (is_mirrored ? b : c)});
      names.emplace_back(id, own_ids != nullptr ? (*own_ids)[i] : i);
    }
  }

  bvh<vec> merge() {
    merged = {};
    names.clear();
    const auto cells = ground.template mesh<T>();
    for (const auto& [id, kind] : kinds) {
      if (kind == 2) append(id, cells, &cells.field_ids);
      if (kind != 2) append(id, kind == 0 ? ball : cube, nullptr);
    }
    return take(build_bvh(merged.view()));
  }
};

/// A mesh pair's filter takes both triangles, where a scene's takes the scene's alone.
template <class Target, class Options>
auto as_pair_options(const Options& options) {
  if constexpr (is_spatial_index_v<Target>) {
    query_options pairs{[&](std::uint32_t own, std::uint32_t) { return options.filter(own); }};
    pairs.max_distance = options.max_distance;
    return pairs;
  } else {
    return options;
  }
}

template <class T>
struct recorder {
  const level<T>& made;
  std::vector<std::tuple<int, name, row>> rows;

  template <class Hit>
  void add(int query, const scene_hit<Hit>& hit) {
    Hit own = hit;
    // Barycentric coordinates follow the member's own corners, which a mirror swaps.
    if constexpr (std::is_same_v<Hit, ray_hit<vec3<T>>>) {
      const auto place = take(made.world.transform_of(hit.instance));
      if (dot(place.x_axis, cross(place.y_axis, place.z_axis)) < 0) std::swap(own.u, own.v);
    }
    rows.emplace_back(query, name{hit.instance, triangle_of(own)}, numbers_of(own));
  }
  template <class Hit>
  void add(int query, const Hit& hit) {
    rows.emplace_back(query, made.names[triangle_of(hit)], numbers_of(hit));
  }
  template <class Hit>
  void add(int query, const std::optional<Hit>& hit) {
    if (hit) add(query, *hit);
  }
  void add(int query, scene_candidate found) {
    rows.emplace_back(query, name{found.instance, found.triangle}, row{});
  }
  void add(int query, std::uint32_t id) { rows.emplace_back(query, made.names[id], row{}); }

  template <class Target, class Options>
  void ask(const Target& target, const probe<T>& with, const Options& options) {
    const vec3<T> at = with.line.origin;
    add(0, raycast(target, with.line, options));
    raycast_all(
        target, with.line, [&](const auto& hit) { this->add(1, hit); }, options);
    add(2, closest_point(target, at, options));
    for_each_candidate(
        target, aabb<vec3<T>>{at, at + with.crate.half_extents},
        [&](auto found) { this->add(3, found); }, options);
    for_each_contact(
        target, with.crate, [&](const auto& hit) { this->add(4, hit); }, options);
    add(5, separation(target, with.pill, options));
    const auto prop = take(place(made.tree, pose<vec3<T>>{at}, {T{0.25}, T{0.25}, T{0.25}}));
    const auto apart = separation(target, prop, as_pair_options<Target>(options));
    add(8, apart);
    CHECK(overlaps(target, prop, as_pair_options<Target>(options)) ==
          (apart && apart->distance == 0));
    add(6, sweep(target, with.pill, with.motion, options));
    rows.emplace_back(
        7, name{},
        row{double(raycast_any(target, with.line, options)), double(is_inside(target, at, options)),
            double(overlaps(target, with.pill, options)),
            signed_distance(target, at, options).value_or(99)});
    std::sort(rows.begin(), rows.end());
  }
};

}  // namespace

TEMPLATE_TEST_CASE("a scene answers as its merged mesh does, after any changes", "[scene]", float,
                   double) {
  level<TestType> made;
  std::map<int, int> seen;
  support::for_each_backend([&] {
    for (int step = 0; step < 1000; ++step) made.change();
    const auto merged = made.merge();
    for (int round = 0; round < 150; ++round) {
      INFO("round " << round);
      const probe<TestType> with(made.numbers, 7);
      const std::uint32_t layers = round % 3 == 0 ? 5 : 7;
      const auto keeps = [&](std::uint32_t instance, std::uint32_t triangle) {
        return round % 2 == 0 || (instance + triangle) % 3 != 0;
      };
      query_options ours{keeps};
      query_options theirs{[&](std::uint32_t id) {
        const auto [instance, triangle] = made.names[id];
        return (layers >> made.kinds[instance] & 1) != 0 && keeps(instance, triangle);
      }};
      ours.layers = layers;
      if (round % 5 == 0) ours.seams = theirs.seams = seam_handling::smooth;
      if (round % 7 == 0)
        ours.max_distance = theirs.max_distance = ours.margin = theirs.margin = 0.5;
      recorder<TestType> got{made, {}}, expected{made, {}};
      got.ask(made.world, with, ours);
      expected.ask(merged, with, theirs);
      REQUIRE((got.rows == expected.rows));
      for (const auto& found : got.rows) ++seen[std::get<0>(found)];
    }
  });
  for (int query = 0; query < 9; ++query) CHECK(seen[query] > 30);
}

TEST_CASE("members with oriented slabs answer as a hash of the merged mesh does", "[scene]") {
  using vec = vec3<float>;
  level<float> made;
  made.ball = support::moved<float>(support::turned_pipes(3), 0.125);
  made.tree = take(build_bvh(made.ball.view()));
  REQUIRE(detail::index_access::tree_of(made.tree).slab_table != 0);
  for (int i = 0; i < 4; ++i) made.kinds[take(made.world.add(made.tree, made.any_place()))] = 0;
  made.merge();
  const auto hash = take(build_spatial_hash(made.merged.view()));
  const auto near_corners = [&](const auto& target) {
    recorder<float> found{made, {}};
    for (std::size_t i = 0; i < made.merged.points.size(); i += 61) {
      const vec at = made.merged.points[i] + vec{0.02F, -0.01F, 0.03F};
      found.add(0, closest_point(target, at));
      for_each_contact(target, box<vec>{at, {0.05F, 0.05F, 0.05F}},
                       [&](const auto& hit) { found.add(1, hit); });
    }
    std::sort(found.rows.begin(), found.rows.end());
    return found.rows;
  };
  const auto expected = near_corners(hash);
  CHECK(expected.size() > 200);
  support::for_each_backend([&] { CHECK((near_corners(made.world) == expected)); });
}

TEST_CASE("the terrain callback hands over a scene's triangles, in the world", "[scene]") {
  using vec = vec3<float>;
  struct engine_triangle {
    std::uint8_t indices[3];
  };
  level<float> made;
  auto terrain = take(build_terrain_callback<vec, engine_triangle>(made.world));
  int *candidates = nullptr, count = 0, triangle_count = 0, total = 0;
  engine_triangle* triangles = nullptr;
  vec* vertices = nullptr;
  for (int round = 0; round < 60; ++round) {
    made.change();
    const auto merged = made.merge();
    const vec lo = detail::convert<float>(made.numbers.in_cube(-7, 4)), hi = lo + vec{3, 3, 3};
    std::vector<std::uint32_t> ids;
    for_each_candidate(merged, aabb<vec>{lo, hi}, [&](std::uint32_t id) { ids.push_back(id); });
    std::sort(ids.begin(), ids.end());
    const auto outcome =
        terrain.query(lo, hi, &candidates, &triangles, &vertices, &count, &triangle_count);
    REQUIRE(outcome.has_value() == (3 * ids.size() <= 256));
    REQUIRE(static_cast<std::size_t>(count) == (outcome ? ids.size() : 0));
    for (std::size_t i = 0; i < static_cast<std::size_t>(count); ++i) {
      const scene_candidate source = terrain.candidate_ids()[i];
      REQUIRE(name{source.instance, source.triangle} == made.names[ids[i]]);
      for (std::uint8_t corner = 0; corner < 3; ++corner) {
        REQUIRE(vertices[triangles[candidates[i]].indices[corner]] ==
                made.merged.points[made.merged.triangles[ids[i]][corner]]);
      }
    }
    total += count;
  }
  CHECK(total > 300);
  const auto all = terrain.query({-99, -99, -99}, {99, 99, 99}, &candidates, &triangles, &vertices,
                                 &count, &triangle_count);
  REQUIRE_FALSE(all);
  CHECK(all.error().code == errc::limit_exceeded);
}

TEST_CASE("no ray slips between members that share an edge", "[scene]") {
  using vec = vec3<float>;
  const auto tile = support::unit_cube<float>();
  support::random numbers(3);
  // Each face of a cube is a member, under one transform whose rounding is coarse.
  for (const float scale : {1e-12F, 0.37F, 1e12F}) {
    const pose<vec> where{vec{900, -70, 3} * scale, {0.3F, -0.5F, 0.1F, 0.8F}};
    const auto place = to_affine(where, vec{1, 100, 7} * scale);
    std::vector<support::test_mesh<float>> parts;
    for (const triangle_indices& triangle : tile.triangles)
      parts.push_back({tile.points, {triangle}});
    std::vector<bvh<vec>> trees;
    trees.reserve(parts.size());
    scene<vec> world;
    for (const auto& part : parts)
      REQUIRE(world.add(trees.emplace_back(take(build_bvh(part.view()))), place));
    const auto moved = [&](const vec& p) {
      return place.x_axis * p.x + place.y_axis * p.y + place.z_axis * p.z + place.origin;
    };
    const vec center = moved((tile.points.front() + tile.points.back()) * 0.5F);
    for (int round = 0; round < 2000; ++round) {
      const triangle_indices& corners = tile.triangles[numbers.below(12)];
      const vec a = moved(tile.points[corners[0]]), b = moved(tile.points[corners[1]]);
      const vec aim = a + (b - a) * static_cast<float>(round % 4 == 0 ? 0 : numbers.between(0, 1));
      REQUIRE(raycast(world, ray<vec>{center, aim - center}));
    }
  }
}

}  // namespace scene_mesh_tests
