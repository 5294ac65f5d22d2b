// Rays and narrow shapes follow a field in grid space, which must never lose a triangle nor find
// one twice. A tree over the same triangles knows nothing of that space.
#include <collidra/query/raycast.hpp>
#include <collidra/query/sweep.hpp>

#include <algorithm>
#include <cmath>

#include "../support/indexes.hpp"
#include "terrain.hpp"

namespace field_tests {
namespace {

/// Low hills, so that paths go a long way above them, and a few spikes and pits for them to meet.
template <class Sample>
terrain<Sample> plain_with_spikes(std::uint32_t columns, std::uint32_t rows,
                                  support::random& numbers, const height_field_options& options,
                                  std::uint32_t hole_odds) {
  terrain<Sample> ground(columns, rows, numbers, options, hole_odds);
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      const double hills = 50 + 6 * std::sin(0.11 * column) * std::cos(0.07 * row);
      ground.at(column, row) = static_cast<Sample>(hills);
    }
  }
  for (int spike = 0; spike < 12; ++spike)
    ground.at(numbers.below(columns), numbers.below(rows)) = static_cast<Sample>(spike % 2 * 100);
  return ground;
}

/// Aimed at a point of the field, so that it grazes edges and corners. It comes from another one,
/// from the same height, from straight above, along a diagonal of the grid, or from far outside.
template <class T>
ray<vec3<T>> aimed_ray(const std::vector<vec3<T>>& points, const std::vector<std::uint32_t>& spikes,
                       const height_field_options& options, support::random& numbers) {
  const int up = options.up == height_axis::y ? 1 : 2;
  const dvec3 aim =
      detail::widen(points[numbers.below(2) == 0 ? spikes[numbers.below(spikes.size())]
                                                 : numbers.below(points.size())]);
  dvec3 way = aim - detail::widen(points[numbers.below(points.size())]);
  const double cells = numbers.below(200);
  switch (numbers.below(6)) {
    case 0: way[up] = 0; break;
    case 1: way[0] = way[3 - up] = 0; break;
    case 2:
      way[0] = std::copysign(cells * options.column_spacing, way[0]);
      way[3 - up] = std::copysign(cells * options.row_spacing, way[3 - up]);
      break;
    case 3: way = way * 300.0; break;
    case 4: way[up] += options.height_scale * numbers.between(-40, 40); break;
    default: break;
  }
  const T max_t = numbers.below(3) == 0 ? T{1} : detail::infinity<T>;
  return {detail::convert<T>(aim - way), detail::convert<T>(way), max_t};
}

template <class Index, class Vec>
std::vector<std::uint32_t> all_hits(const Index& index, const ray<Vec>& line) {
  std::vector<std::uint32_t> ids;
  raycast_all(index, line, [&ids](const auto& hit) { ids.push_back(hit.triangle); });
  std::sort(ids.begin(), ids.end());
  return ids;
}

template <class T, class Sample>
void require_same_paths(const terrain<Sample>& ground, int count, support::random& numbers) {
  using vec = vec3<T>;
  const terrain_mesh<T> mesh = ground.template mesh<T>();
  const auto tree = mesh.tree();
  const auto field = ground.template field<T>();
  const double cell = std::min(ground.options.column_spacing, ground.options.row_spacing);
  std::vector<std::uint32_t> spikes;
  for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
    const Sample sample =
        ground.samples[point / ground.columns * ground.stride() + point % ground.columns];
    if (sample == 0 || sample == 100) spikes.push_back(point);
  }
  int hits = 0, landings = 0;
  for (int round = 0; round < count; ++round) {
    INFO("round " << round);
    const ray<vec> line = aimed_ray(mesh.points, spikes, ground.options, numbers);
    std::vector<std::uint32_t> expected = all_hits(tree, line);
    for (std::uint32_t& id : expected) id = mesh.field_ids[id];
    const auto first = raycast(tree, line);
    hits += first.has_value();

    // Up to three cells in radius, so that the widest go to the field's tree.
    const vec half = detail::convert<T>(numbers.direction() * (cell * numbers.below(2)));
    const auto radius = static_cast<T>(cell * numbers.between(0, round % 4 == 0 ? 3 : 1));
    const vec center = line.origin + line.direction * (round % 2 == 0 ? T(0) : T(0.97));
    const capsule<vec> body{center - half, center + half, radius};
    const auto landing = sweep(tree, body, line.direction);
    landings += landing && !landing->started_inside;

    support::for_each_backend([&] {
      REQUIRE(all_hits(field, line) == expected);
      const auto hit = raycast(field, line);
      REQUIRE(hit.has_value() == first.has_value());
      if (hit) REQUIRE(hit->triangle == mesh.field_ids[first->triangle]);
      const auto met = sweep(field, body, line.direction);
      REQUIRE(met.has_value() == landing.has_value());
      if (!met) return;
      REQUIRE(met->triangle == mesh.field_ids[landing->triangle]);
      REQUIRE(met->t == landing->t);
    });
  }
  CHECK(hits > count / 4);
  CHECK(landings > count / 8);
}

template <class T, class Sample>
void check_paths(std::uint64_t seed, int count) {
  // Long enough for three levels of blocks, and with a part of a block at each far edge.
  constexpr std::uint32_t sizes[][2] = {{150, 139}, {1300, 12}, {5, 1300}};
  support::random numbers(seed);
  for (const auto& [columns, rows] : sizes) {
    height_field_options options;
    const std::uint32_t choice = numbers.below(16);
    if ((choice & 1) != 0) options.up = height_axis::z;
    if ((choice & 2) != 0) options.diagonal = cell_diagonal::main;
    if ((choice & 4) != 0) {
      options.row_stride = columns + 5;
      place_at_random(options, 2, numbers);
    }
    INFO(columns << " x " << rows << ", options " << choice << ", seed " << seed);
    require_same_paths<T>(plain_with_spikes<Sample>(columns, rows, numbers, options, choice & 8),
                          count, numbers);
  }
}

}  // namespace

TEST_CASE("Long, level, steep and grazing paths meet a field as they do a tree") {
  check_paths<float, float>(1, 150);
  check_paths<float, std::uint16_t>(2, 150);
  check_paths<double, float>(3, 150);
}

TEST_CASE("Many more paths meet a field as they do a tree", "[.slow]") {
  for (std::uint64_t seed = 10; seed < 16; ++seed) {
    check_paths<float, float>(seed, 1000);
    check_paths<float, std::uint16_t>(seed + 100, 300);
    check_paths<double, float>(seed + 200, 300);
  }
}

TEST_CASE("A point that all but grazes a field meets what it does in a tree") {
  support::random numbers(4);
  terrain<float> ground(9, 5, numbers);
  for (float& sample : ground.samples) sample = static_cast<float>(numbers.below(3));
  const terrain_mesh<double> mesh = ground.mesh<double>();
  const auto tree = mesh.tree();
  const auto field = ground.field<double>();
  int touches = 0;
  for (int round = 0; round < 600; ++round) {
    INFO("round " << round);
    const double way = std::pow(10.0, 1 + round % 5), gap = way * std::pow(0.1, 12 + round % 4);
    const sphere<dvec3> point{{-way, round % 3 + gap, numbers.between(0, 4)}, 0};
    const dvec3 motion{2 * way, -gap * numbers.below(3), 0};
    const auto expected = sweep(tree, point, motion), met = sweep(field, point, motion);
    REQUIRE(met.has_value() == expected.has_value());
    if (!met) continue;
    ++touches;
    REQUIRE(met->triangle == expected->triangle);
    REQUIRE(met->t == expected->t);
  }
  CHECK(touches > 300);
}

TEST_CASE("A start within rounding of a triangle does not depend on those tested with it") {
  support::random numbers(5);
  terrain<float> ground(3, 3, numbers);
  ground.samples = {2, 0, 2, 1, 1, 0, 2, 2, 1};
  const terrain_mesh<double> mesh = ground.mesh<double>();
  const dvec3 foot{1.2674631075370968, 0.73253689246289455, 0.99999999999998579};
  const capsule<dvec3> needle{foot, foot + dvec3{0, 2, 0}, 0};
  const dvec3 motion{0, -0.3, 1};
  const auto in_field = sweep(ground.field<double>(), needle, motion);
  const auto in_tree = sweep(mesh.tree(), needle, motion);
  REQUIRE((in_field && in_tree));
  CHECK(in_field->triangle == in_tree->triangle);
  CHECK(in_field->t == in_tree->t);
}

TEST_CASE("A long path finds a spike that a refresh has raised, and passes once it is gone") {
  using vec = vec3<float>;
  constexpr std::size_t columns = 9000, spike = columns + 8800;
  std::vector<float> heights(columns * 3);
  heights[0] = 10;
  auto field = take(build_height_field<vec>(heights, columns, 3));
  const ray<vec> line{{0, 4, 1}, {1, 0, 0}};
  CHECK_FALSE(raycast(field, line));
  heights[spike] = 8;
  REQUIRE(field.refresh(8800, 1, 1, 1));
  CHECK(raycast(field, line)->t == 8799.5F);
  CHECK(raycast(field, ray<vec>{{9100, 4, 1}, {-1, 0, 0}})->t == 299.5F);
  heights[spike] = 0;
  REQUIRE(field.refresh(8800, 1, 1, 1));
  CHECK_FALSE(raycast(field, line));
}

}  // namespace field_tests
