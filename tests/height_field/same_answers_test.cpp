// A height field answers bit for bit as a tree over the same triangles does.
#include <collidra/query/bounds_of.hpp>
#include <collidra/query/closest_point.hpp>
#include <collidra/query/contacts.hpp>
#include <collidra/query/inside.hpp>
#include <collidra/query/manifold.hpp>
#include <collidra/query/mesh_pair.hpp>
#include <collidra/query/move_and_slide.hpp>
#include <collidra/query/raycast.hpp>
#include <collidra/query/raycast_batch.hpp>
#include <collidra/query/separation.hpp>
#include <collidra/query/sweep.hpp>
#include <collidra/query/terrain_callback.hpp>

#include <algorithm>
#include <tuple>

#include "../support/indexes.hpp"
#include "../support/meshes.hpp"
#include "terrain.hpp"

namespace field_tests {
namespace {

/// Answers as lines of bits, sorted where a query promises no order.
class answer_log {
public:
  /// `ids` takes a tree's ids to the field's, and is null for the field itself.
  explicit answer_log(const std::vector<std::uint32_t>* ids) : ids_(ids) {}

  std::uint32_t id(std::uint32_t own) const { return ids_ != nullptr ? ids_->at(own) : own; }

  template <class... Values>
  void add(const char* query, const Values&... values) {
    lines_.push_back({round, query, {}});
    (put(values), ...);
  }

  void require_same_as(answer_log& expected) {
    std::sort(lines_.begin(), lines_.end());
    std::sort(expected.lines_.begin(), expected.lines_.end());
    const auto [ours, theirs] =
        std::mismatch(lines_.begin(), lines_.end(), expected.lines_.begin(), expected.lines_.end());
    if (theirs != expected.lines_.end()) {
      FAIL("round " << std::get<0>(*theirs) << " differs at " << std::get<1>(*theirs));
    }
    REQUIRE(lines_.size() == expected.lines_.size());
  }

  std::size_t size() const { return lines_.size(); }

  int round = 0;

private:
  void put(double value) {
    std::get<2>(lines_.back()).push_back(detail::bit_cast<std::uint64_t>(value));
  }
  template <class T>
  void put(const vec3<T>& v) {
    for (int axis = 0; axis < 3; ++axis) put(v[axis]);
  }

  const std::vector<std::uint32_t>* ids_;
  std::vector<std::tuple<int, std::string, std::vector<std::uint64_t>>> lines_;
};

template <class T>
struct probe {
  vec3<T> at, direction;
  T size, min_t, max_t;
};

/// Near the points, and often exactly above them or along an axis, where triangles tie.
template <class T>
std::vector<probe<T>> probes_near(const std::vector<vec3<T>>& points, double unit, int count,
                                  support::random& numbers) {
  std::vector<probe<T>> all;
  for (int round = 0; round < count; ++round) {
    dvec3 direction = numbers.direction() * unit;
    if (round % 3 == 0) direction[static_cast<int>(numbers.below(3))] = 0;
    if (round % 6 == 0) direction[detail::max_axis(detail::abs(direction))] = 0;
    const double reach = round % 7 == 0 ? 40 : 2;
    const dvec3 offset = round % 2 == 0 ? direction * -2.0 : numbers.in_cube(-reach, reach) * unit;
    const T size = static_cast<T>(unit * numbers.between(0.1, round % 8 == 1 ? 6 : 1.5));
    all.push_back({points[numbers.below(points.size())] + detail::convert<T>(offset),
                   detail::convert<T>(direction), size, round % 5 == 4 ? T(-9) : T(0),
                   round % 4 == 0 ? T(2) : detail::infinity<T>});
  }
  return all;
}

template <class Vec>
void note(answer_log& log, const char* query, const ray_hit<Vec>& hit) {
  log.add(query, log.id(hit.triangle), hit.t, hit.u, hit.v, hit.point, hit.normal, hit.front_face);
}

/// One query for each walk.
template <class Index, class T>
void ask_each_walk(const Index& index, const std::vector<probe<T>>& probes, answer_log& log) {
  using vec = vec3<T>;
  if (const auto box = bounds_of(index)) log.add("bounds", box->lo, box->hi);
  std::vector<ray<vec>> rays;
  for (const auto& [at, direction, size, min_t, max_t] : probes) {
    ++log.round;
    rays.push_back({at, direction, min_t, max_t});
    if (const auto hit = raycast(index, rays.back())) note(log, "ray", *hit);
    log.add("any", raycast_any(index, rays.back()));
    if (const auto found = closest_point(index, at)) {
      log.add("closest", log.id(found->triangle), found->point, found->distance);
    }
    const vec half{size, size, size};
    for_each_candidate(index, aabb<vec>{at, at + half},
                       [&](std::uint32_t id) { log.add("candidate", log.id(id)); });
    const T radius = log.round % 16 == 10 ? size * 4 : size / 4;
    if (const auto hit = sweep(index, sphere<vec>{at, radius}, direction * T(9))) {
      log.add("sweep", log.id(hit->triangle), hit->t, hit->point, hit->normal, hit->depth);
    }
  }
  std::vector<std::optional<ray_hit<vec>>> hits(rays.size());
  raycast_batch(index, rays, hits);
  for (const auto& hit : hits) {
    ++log.round;
    if (hit) note(log, "batch", *hit);
  }
}

template <class Index>
void ask_the_rest(const Index& index, const std::vector<probe<float>>& probes, answer_log& log) {
  using vec = vec3<float>;
  query_options<> smooth;
  smooth.seams = seam_handling::smooth;
  const auto rock = support::rough_ball(1, 0.3, 5);
  const auto rock_tree = take(build_bvh(rock.view()));
  for_each_self_intersection(index,
                             [&](std::uint32_t a, std::uint32_t b) { log.add("self", a, b); });
  for (const auto& [at, direction, size, min_t, max_t] : probes) {
    ++log.round;
    raycast_all(index, ray<vec>{at, direction}, [&](const auto& hit) { note(log, "all", hit); });
    log.add("inside", is_inside(index, at));
    const capsule<vec> body{at, at + direction, size / 2};
    log.add("overlaps", overlaps(index, body));
    const auto touch = [&](const auto& found) {
      log.add("contact", log.id(found.triangle), found.point, found.normal, found.depth);
    };
    for_each_contact(index, body, touch, smooth);
    for_each_manifold(index, body, [&](const auto& patch) {
      for (std::uint32_t i = 0; i < patch.count; ++i) {
        const auto& corner = patch.points[i];
        log.add("manifold", i, log.id(corner.triangle), patch.normal, corner.point, corner.depth);
      }
    });
    if (const auto gap = separation(index, body)) {
      log.add("separation", log.id(gap->triangle_a), gap->distance, gap->point_a, gap->normal);
    }
    const auto moved = move_and_slide(index, body, vec{2, -3, 1});
    log.add("move", moved.displacement, moved.stuck, moved.ground.has_value());

    const auto prop = take(place(rock_tree, pose<vec>{at, {1, 2, 3, 4}}));
    for_each_intersection(index, prop,
                          [&](std::uint32_t a, std::uint32_t b) { log.add("pair", log.id(a), b); });
    if (const auto gap = separation(index, prop)) {
      log.add("gap", log.id(gap->triangle_a), gap->triangle_b, gap->distance, gap->point_a);
    }
  }
}

template <class T, class Sample>
void require_same_walks(const height_field<vec3<T>>& field, const terrain<Sample>& ground,
                        int count, support::random& numbers) {
  const terrain_mesh<T> mesh = ground.template mesh<T>();
  const auto probes = probes_near(mesh.points, ground.options.column_spacing, count, numbers);
  answer_log expected(&mesh.field_ids);
  ask_each_walk(mesh.tree(), probes, expected);
  support::for_each_backend([&] {
    answer_log found(nullptr);
    ask_each_walk(field, probes, found);
    found.require_same_as(expected);
  });
}

template <class T, class Sample>
void check_all_options(std::uint64_t seed) {
  constexpr std::uint32_t sizes[][2] = {{2, 2},  {3, 2},   {2, 70},  {70, 3}, {9, 5},
                                        {10, 6}, {17, 17}, {18, 35}, {67, 34}};
  support::random numbers(seed);
  for (const auto& [columns, rows] : sizes) {
    height_field_options options;
    const std::uint32_t choice = numbers.below(64);
    if ((choice & 1) != 0) options.up = height_axis::z;
    if ((choice & 2) != 0) options.diagonal = cell_diagonal::main;
    if ((choice & 4) != 0) options.row_stride = columns + 3;
    if ((choice & 8) != 0) place_at_random(options, 1, numbers);
    INFO(columns << " x " << rows << ", options " << choice << ", seed " << seed);
    const terrain<Sample> ground(columns, rows, numbers, options, choice / 16 * 2);
    require_same_walks(ground.template field<T>(), ground, 40, numbers);
  }
}

}  // namespace

TEST_CASE("A field of any samples, size and options answers as a tree does") {
  check_all_options<float, float>(1);
  check_all_options<float, float>(2);
  check_all_options<float, double>(3);
  check_all_options<float, std::int16_t>(4);
  check_all_options<float, std::uint16_t>(5);
  check_all_options<double, double>(6);
  check_all_options<double, std::int16_t>(7);
}

TEST_CASE("A field answers as a tree does at the ends of the scalar's range") {
  struct setting {
    double origin, spacing, height_scale;
  };
  support::random numbers(8);
  // In the first, neighbouring columns round to the same coordinate.
  for (const setting& at : {setting{1e7, 0.3, 1}, setting{0, 1e-12, 1e-12}, setting{0, 1e12, 1e12},
                            setting{0, 1, 0}, setting{0, 1, 1e-41}, setting{-1e6, 1, 1e-3}}) {
    INFO(at.origin << ", " << at.spacing << ", " << at.height_scale);
    height_field_options options;
    options.origin = {at.origin, at.origin, -at.origin};
    options.column_spacing = options.row_spacing = at.spacing;
    options.height_scale = at.height_scale;
    const terrain<float> ground(41, 37, numbers, options);
    require_same_walks(ground.field<float>(), ground, 40, numbers);
  }
}

TEST_CASE("A field answers as a new tree does after a long run of refreshes") {
  support::random numbers(9);
  terrain<float> ground(70, 37, numbers, {}, 30);
  auto field = ground.field<float>();
  for (int change = 1; change <= 1200; ++change) {
    const std::uint32_t column = numbers.below(70), row = numbers.below(37);
    const std::uint32_t most = change % 50 == 0 ? 70 : 3;
    const std::uint32_t columns = 1 + numbers.below(std::min(most, 70 - column));
    const std::uint32_t rows = 1 + numbers.below(std::min(most, 37 - row));
    const double height = numbers.between(-20, 20);
    const bool is_hole = numbers.below(4) == 0;
    for (std::uint32_t z = row; z < row + rows; ++z) {
      for (std::uint32_t x = column; x < column + columns; ++x) {
        ground.at(x, z) = static_cast<float>(height + numbers.between(0, 1));
        if (x < 69 && z < 36) ground.holes[z * 69 + x] = is_hole ? 1 : 0;
      }
    }
    REQUIRE(field.refresh(column, row, columns, rows));
    if (change % 200 == 0) require_same_walks(field, ground, 60, numbers);
  }
}

TEST_CASE("Shapes, characters and other meshes meet a field as they do a tree") {
  support::random numbers(10);
  for (const std::uint32_t hole_odds : {0U, 5U}) {
    const terrain<float> ground(24, 19, numbers, {}, hole_odds);
    const terrain_mesh<float> mesh = ground.mesh<float>();
    const auto probes = probes_near(mesh.points, 1, 40, numbers);
    answer_log found(nullptr), expected(&mesh.field_ids);
    ask_the_rest(mesh.tree(), probes, expected);
    ask_the_rest(ground.field<float>(), probes, found);
    CHECK(expected.size() > 20 * probes.size());
    found.require_same_as(expected);
  }
}

TEST_CASE("A placed field answers as a tree over the moved triangles does") {
  using vec = vec3<float>;
  support::random numbers(11);
  const terrain<std::int16_t> ground(35, 20, numbers, {}, 9);
  const auto field = ground.field<float>();
  const auto where = to_affine(pose<vec>{{5, -7, 30}, {1, 2, 3, 4}}, {2, 0.5F, 1});
  const auto placed = take(place(field, where));
  terrain_mesh<float> mesh = ground.mesh<float>();
  const auto unmoved = mesh.tree();
  const auto placed_tree = take(place(unmoved, where));
  std::vector<vec> points = mesh.points;
  for (std::uint32_t id = 0; id < mesh.triangles.size(); ++id) {
    const auto corners = triangle_corners(placed_tree, id);
    REQUIRE((triangle_corners(placed, mesh.field_ids[id]) == corners));
    for (std::size_t i = 0; i < 3; ++i) points[mesh.triangles[id][i]] = corners[i];
  }
  const auto probes = probes_near(points, 1, 100, numbers);
  answer_log found(nullptr), expected(&mesh.field_ids);
  ask_each_walk(take(build_bvh(view_mesh(points, mesh.triangles))), probes, expected);
  ask_each_walk(placed, probes, found);
  found.require_same_as(expected);
}

TEST_CASE("The terrain callback hands over a field's triangles") {
  using vec = vec3<float>;
  struct engine_triangle {
    int indices[3];
  };
  support::random numbers(12);
  const terrain<float> ground(12, 9, numbers, {}, 4);
  const terrain_mesh<float> mesh = ground.mesh<float>();
  const auto field = ground.field<float>();
  for (const terrain_style style : {terrain_style::whole_mesh, terrain_style::compact}) {
    auto callback = take(build_terrain_callback<vec, engine_triangle>(field, {style}));
    int *candidates = nullptr, count = 0, triangle_count = 0;
    engine_triangle* triangles = nullptr;
    vec* vertices = nullptr;
    callback.query({-1, -99, -1}, {99, 99, 99}, &candidates, &triangles, &vertices, &count,
                   &triangle_count);
    REQUIRE(static_cast<std::size_t>(count) == mesh.triangles.size());
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
      REQUIRE(callback.candidate_ids()[i] == mesh.field_ids[i]);
      for (std::size_t corner = 0; corner < 3; ++corner) {
        REQUIRE((vertices[triangles[candidates[i]].indices[corner]] ==
                 mesh.points[mesh.triangles[i][corner]]));
      }
    }
  }
}

}  // namespace field_tests
