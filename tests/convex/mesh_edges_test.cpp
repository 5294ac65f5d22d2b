// Manifolds where a mesh has internal edges, buried faces and ledges.
#include <collidra/query/separation.hpp>
#include <collidra/query/sweep.hpp>

#include "../support/indexes.hpp"
#include "../support/meshes.hpp"
#include "manifolds.hpp"

namespace convex_tests {

/// Its top is at y = 0, and its wall at x = 0 is `rows` tiles high.
support::test_mesh<> ledge(int rows) {
  support::test_mesh<> level;
  level.add({-9, 0, 0}, {0, 0, 2}, {0, 0, -2});
  const double side = 1.0 / rows;
  for (int i = 0; i < 4 * rows * rows; ++i) {
    const int row = i % rows, column = i / rows;
    const dvec3 low{0, row * side - 1, column * side - 2}, high = low + dvec3{0, side, side};
    level.add(low, {0, low.y, high.z}, high);
    level.add(low, high, {0, high.y, low.z});
  }
  return level;
}

/// The same ledge, with a top of `rows` by `rows` tiles.
support::test_mesh<> tiled_ledge(int rows) {
  support::test_mesh<> level;
  const auto add_tile = [&](const dvec3& from, const dvec3& u, const dvec3& v) {
    level.add(from, from + v, from + u + v);
    level.add(from, from + u + v, from + u);
  };
  const double side = 1.0 / rows;
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < rows; ++i)
      add_tile({2 * row * side - 2, 0, 4 * i * side - 2}, {2 * side, 0, 0}, {0, 0, 4 * side});
  }
  for (int row = 0; row < rows; ++row) {
    for (int i = 0; i < 4 * rows; ++i)
      add_tile({0, row * side - 1, i * side - 2}, {0, side, 0}, {0, 0, side});
  }
  return level;
}

float deepest_in(const manifolds& all) {
  float deepest = -1;
  for (const auto& one : all) {
    for (const auto& spot : one.points) deepest = std::fmax(deepest, spot.depth);
  }
  return deepest;
}

template <class Index, class Shape>
float deepest_smooth_contact(const Index& index, const Shape& shape) {
  query_options options;
  options.seams = seam_handling::smooth;
  float deepest = -1;
  for_each_contact(
      index, shape, [&](const contact<point>& one) { deepest = std::fmax(deepest, one.depth); },
      options);
  return deepest;
}

TEST_CASE("No internal edge shows on a turned floor of blocks, far from the origin") {
  shape_maker<float> maker(9);
  const quat<double> turn{0.1, 0.3, -0.2, 1};
  for (const dvec3& origin : {dvec3{0, 0, 0}, dvec3{5000, -300, 2000}}) {
    support::test_mesh<> level;
    const auto cube = support::unit_cube();
    for (int i = 0; i < 64 * 12; ++i) {
      const int block = i / 12, column = block % 8, row = block / 8;
      const auto corner = [&](std::size_t which) {
        return origin + turned(turn, cube.corner(static_cast<std::size_t>(i % 12), which) +
                                         dvec3{column - 4.0, -1, row - 4.0});
      };
      level.add(corner(0), corner(1), corner(2));
    }
    const auto tree = build_bvh(level.view());
    const dvec3 normal = turned(turn, {0, 1, 0});
    const double rounding = 1e-5 + 4e-7 * length(origin);
    for (int round = 0; round < 120; ++round) {
      CAPTURE(origin.x, round);
      // Made once to be measured, and again to be sunk a little.
      const dvec3 spot = origin + turned(turn, {maker.between(-1, 1), 0, maker.between(-1, 1)});
      const support::random state = maker.numbers;
      const solid first = std::visit(to_solid(), maker.make(round % kind_count, spot, 1));
      const double below = dot(normal, spot) + first.support(-normal);
      if (below < 0.1) continue;
      maker.numbers = state;
      const any_shape<float> shape =
          maker.make(round % kind_count, spot + normal * (below - 0.02), 1);
      const manifolds all =
          std::visit([&](const auto& one) { return manifolds_of(*tree, one, 0.02); }, shape);
      REQUIRE(all.size() == 1);
      CHECK(length(wide(all[0].normal) - normal) < rounding);
      float deepest = -1;
      for (const auto& one : all[0].points) deepest = std::fmax(deepest, one.depth);
      CHECK(deepest == Approx(0.02).margin(rounding));
    }
  }
}

TEST_CASE("On rough ground, the deepest contact is never lost, whatever the index") {
  shape_maker<float> maker(10);
  const auto ground = support::height_field(
      8, [&](double x, double) { return x < 4 ? maker.between(0, 0.03) : maker.between(0, 0.8); });
  const support::all_indexes indexes(ground.view());
  const auto tree = build_bvh(ground.view());
  for (int round = 0; round < 180; ++round) {
    CAPTURE(round);
    const dvec3 spot{maker.between(0, 8), 4, maker.between(0, 8)};
    const support::random state = maker.numbers;
    const auto landing = std::visit(
        [&](const auto& one) {
          return sweep(*tree, one, {0, -8, 0});
        },
        maker.make(round % kind_count, spot, 1));
    if (!landing) continue;
    maker.numbers = state;
    std::visit(
        [&](const auto& shape) {
          const manifolds all = manifolds_of(*tree, shape, 0.01);
          const float deepest = deepest_in(all);
          const float depth = -separation(*tree, shape)->distance;
          CHECK(deepest >= depth - 0.002);
          CHECK(deepest <= 0.0101);
          if (round % 5 != 0) return;
          indexes.each([&](const auto& index) {
            CHECK(ids_in(manifolds_of(index, shape, 0.01)) == ids_in(all));
          });
        },
        maker.make(round % kind_count, spot - dvec3{0, 8 * landing->t + 0.01, 0}, 1));
  }
}

TEST_CASE("Two faces that rounding puts under each other hold a crate, from either side") {
  support::random numbers(24);
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const dvec3 middle{1000, 0, 0}, turn = numbers.in_cube(-1, 1);
    const dvec3 a = middle + dvec3{-4, 0, -4}, b = middle + dvec3{4, 0, 4};
    support::test_mesh<> sheet;
    sheet.add(a, b, middle + dvec3{4, 0, -4});
    sheet.add(b, a, middle + dvec3{-4, numbers.between(-0.001, 0.001), 4});
    const point axis = detail::convert<float>(turn);
    const box<point> crate{detail::convert<float>(middle + numbers.in_cube(-0.4, 0.4)),
                           {1, 0.75, 0.5},
                           {axis.x, axis.y, axis.z, 1}};
    const manifolds all = manifolds_of(*build_bvh(sheet.view()), crate);
    REQUIRE(all.size() == 1);
    CHECK(std::abs(all[0].normal.y) > 0.999);
  }
}

TEST_CASE("A crate that hangs over a ledge is not pushed sideways by the wall below") {
  const auto plain = ledge(1), tiled = ledge(16);
  expect_points(manifolds_of(*build_bvh(plain.view()),
                             box<point>{{0.05F, 0.24F, -0.252F}, {0.25, 0.25, 0.25}}),
                up, 0.01, rectangle(-0.2F, -0.502F, 0, -0.002F));
  const auto tree = build_bvh(tiled.view());
  shape_maker<float> maker(12);
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const dvec3 center{maker.between(-0.1, 0.2), 0.24, maker.between(-1, 1)};
    const auto yaw = static_cast<float>(maker.between(-1, 1));
    const box<point> crate{detail::convert<float>(center), {0.25, 0.25, 0.25}, {0, yaw, 0, 1}};
    CHECK(deepest_in(manifolds_of(*tree, crate, 0.02)) == Approx(0.01).margin(1e-5));
  }
}

TEST_CASE("A rim on a ledge is held where it is deepest") {
  const auto level = ledge(1);
  const auto tree = build_bvh(level.view());
  const cone<point> tilted{
      {0.216853F, 0.079357F, -0.012335F}, {0.202694F, 0.467049F, 0.085105F}, 0.4F};
  const manifolds all = manifolds_of(*tree, tilted);
  REQUIRE(!all.empty());
  for (const auto& one : all) {
    for (const auto& spot : one.points)
      CHECK(outside_by(to_solid()(tilted), wide(spot.point - one.normal * spot.depth)) < 1e-4);
  }
}

TEST_CASE("A flat hull slides over the joint of two blocks") {
  support::test_mesh<> level;
  const auto cube = support::unit_cube();
  for (std::size_t id = 0; id < 24; ++id) {
    const auto corner = [&](std::size_t which) {
      return cube.corner(id % 12, which) + dvec3{id < 12 ? -1.0 : 0.0, -1, -0.5};
    };
    level.add(corner(0), corner(1), corner(2));
  }
  const auto tree = build_bvh(level.view());
  const auto sheet = build_hull(rectangle(-0.3F, -0.3F, 0.3F, 0.3F));
  for (const float x : {-0.31F, -0.29F, 0.31F}) {
    expect_points(manifolds_of(*tree, posed_hull{*sheet, {{x, 0, 0}}}, 0.02), up, 0,
                  rectangle(x - 0.3F, -0.3F, x + 0.3F, 0.3F));
  }
}

TEST_CASE("A rim that is 1 cm down on a tiled ledge is as deep as in its deepest triangle") {
  const auto expect = [](int rows, const auto& shape) {
    const auto level = tiled_ledge(rows);
    const auto tree = build_bvh(level.view());
    const float deepest = deepest_in(manifolds_of(*tree, shape, 0.02));
    CHECK(deepest >= -separation(*tree, shape)->distance - 1e-4);
    CHECK(deepest <= 0.0101);
  };
  expect(4, cylinder<point>{
                {-0.0749712F, 0.259652F, 0.287727F}, {0.0908331F, 0.850126F, -0.225936F}, 0.4F});
  expect(40,
         cone<point>{{0.0253216F, 0.252055F, 0.348526F}, {0.0704914F, 0.342424F, 0.175919F}, 0.3F});
  expect(40, cone<point>{
                 {0.0657932F, 0.237937F, -0.758814F}, {-0.0682007F, 0.682312F, -0.107219F}, 0.3F});
}

TEST_CASE("A plank along a finely tiled ledge is pushed up, however deep it lies") {
  const auto level = tiled_ledge(40);
  const auto tree = build_bvh(level.view());
  for (const float depth : {0.01F, 0.03F, 0.06F, 0.12F}) {
    CAPTURE(depth);
    const box<point> plank{{0.05F, 0.15F - depth, 0.01F}, {0.4F, 0.15F, 1.5F}};
    CHECK(deepest_in(manifolds_of(*tree, plank, 0.02)) == Approx(depth).margin(1e-5));
    CHECK(deepest_smooth_contact(*tree, plank) == Approx(depth).margin(1e-5));
  }
}

TEST_CASE("A cone whose rim is sunk in a finely tiled ledge is no deeper than it is sunk") {
  const auto level = tiled_ledge(40);
  const auto tree = build_bvh(level.view());
  for (const point& base :
       {point{0.291021049F, -0.05F, 0.242635131F}, point{0.264730483F, -0.05F, -0.777019203F}}) {
    const cone<point> hat{base, {base.x, 0.15F, base.z}, 0.4F};
    CHECK(deepest_in(manifolds_of(*tree, hat, 0.02)) == Approx(0.05).margin(1e-4));
  }
}

TEST_CASE("A ledge keeps its direction where the search for it ends beside a vertex") {
  const auto level = tiled_ledge(40);
  const cylinder<point> drum{{0.0373372622F, -0.0499980338F, -0.679870725F},
                             {0.0373376682F, 0.35000205F, -0.679872692F},
                             0.4F};
  CHECK(deepest_smooth_contact(*build_bvh(level.view()), drum) == Approx(0.05).margin(1e-4));
}

}  // namespace convex_tests
