#include <collidra/generate/decompose.hpp>
#include <collidra/query/scene_queries.hpp>

#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "../support/failing_allocations.hpp"
#include "../support/meshes.hpp"

namespace decompose_test {

using namespace collidra;
using vec = vec3<float>;
using mesh = support::test_mesh<float>;
using support::dvec3;

void add_box(mesh& to, const dvec3& lo, const dvec3& hi) {
  const mesh cube = support::unit_cube();
  const auto at = [&](std::size_t triangle, std::size_t which) {
    const dvec3 p = cube.corner(triangle, which);
    return dvec3{p.x > 0 ? hi.x : lo.x, p.y > 0 ? hi.y : lo.y, p.z > 0 ? hi.z : lo.z};
  };
  for (std::size_t i = 0; i < 12; ++i) to.add(at(i, 0), at(i, 1), at(i, 2));
}

/// Three blocks that share corners, around a way 1 wide and 2 high along z.
mesh doorway() {
  mesh made;
  add_box(made, {-2, 0, 0}, {-0.5, 3, 0.5});
  add_box(made, {0.5, 0, 0}, {2, 3, 0.5});
  add_box(made, {-2, 2, 0}, {2, 3, 0.5});
  return made;
}

/// So that no face is along an axis, and rounding bends them all.
mesh turned(mesh source, double scale = 1) {
  for (vec& point : source.points) {
    const dvec3 p{point.x, point.y, point.z};
    const double y = 0.6 * p.x + 0.8 * p.y;
    point = detail::convert<float>(
        dvec3{0.8 * p.x - 0.6 * p.y, 0.28 * y - 0.96 * p.z, 0.96 * y + 0.28 * p.z} * scale);
  }
  return source;
}

/// Boxes that touch, each with eight points of its own.
mesh blocks(const std::vector<std::pair<dvec3, dvec3>>& boxes) {
  const mesh cube = support::unit_cube();
  mesh made;
  for (const auto& [lo, hi] : boxes) {
    const auto first = static_cast<std::uint32_t>(made.points.size());
    for (const vec& p : cube.points) {
      made.points.push_back(detail::convert<float>(
          dvec3{p.x > 0 ? hi.x : lo.x, p.y > 0 ? hi.y : lo.y, p.z > 0 ? hi.z : lo.z}));
    }
    for (const auto& [a, b, c] : cube.triangles)
      made.triangles.push_back({first + a, first + b, first + c});
  }
  return made;
}

mesh room() {
  return blocks({{{0, 0, 0}, {4.5, 3, 0.2}},
                 {{5.5, 0, 0}, {10, 3, 0.2}},
                 {{4.5, 2, 0}, {5.5, 3, 0.2}},
                 {{0, 0, 7.8}, {10, 3, 8}},
                 {{0, 0, 0.2}, {0.2, 3, 7.8}},
                 {{9.8, 0, 0.2}, {10, 3, 7.8}},
                 {{0, -0.2, 0}, {10, 0, 8}}});
}

/// One shell with no inner faces: columns of these heights in a row, each 1 wide and 3 deep.
mesh columns(const std::vector<int>& heights) {
  const mesh cube = support::unit_cube();
  const auto is_solid = [&](const dvec3& p) {
    return p.x > 0 && p.x < static_cast<double>(heights.size()) && p.z > 0 && p.z < 1 && p.y > 0 &&
           p.y < heights[static_cast<std::size_t>(p.x)];
  };
  mesh made;
  for (std::size_t x = 0; x < heights.size(); ++x) {
    for (int y = 0; y < heights[x]; ++y) {
      for (std::size_t i = 0; i < 12; ++i) {
        const auto at = [&](std::size_t which) {
          const dvec3 p = cube.corner(i, which);
          return dvec3{static_cast<double>(x) + (p.x > 0), y + (p.y > 0 ? 1.0 : 0),
                       p.z > 0 ? 1.0 : 0};
        };
        const dvec3 a = at(0), b = at(1), c = at(2), deep{0, 0, 2};
        if (!is_solid((a + b + c) / 3.0 + cross(b - a, c - a) * 0.5))
          made.add(a + deep * a.z, b + deep * b.z, c + deep * c.z);
      }
    }
  }
  return made;
}

/// Turns an outline of (radius, height) about the y axis.
mesh lathe(const std::vector<std::pair<double, double>>& outline, int sides) {
  mesh made;
  const auto at = [&](std::size_t i, int side) {
    const double angle = 2 * detail::pi * (side % sides) / sides;
    const auto [radius, height] = outline[i];
    return dvec3{radius * std::cos(angle), height, radius * std::sin(angle)};
  };
  for (std::size_t i = 0; i + 1 < outline.size(); ++i) {
    for (int side = 0; side < sides; ++side) {
      made.add(at(i, side), at(i + 1, side), at(i + 1, side + 1));
      made.add(at(i, side), at(i + 1, side + 1), at(i, side + 1));
    }
  }
  return made;
}

mesh cup() { return lathe({{0, 0}, {1, 0}, {1, 2}, {0.8, 2}, {0.8, 0.3}, {0, 0.3}}, 12); }
mesh ring() { return lathe({{1, 0}, {1.3, 0}, {1.3, 0.3}, {1, 0.3}, {1, 0}}, 16); }

decomposition<vec> pieces_of(const mesh& source, const decompose_options& options) {
  auto made = decompose(source.view(), options);
  REQUIRE(made.has_value());
  REQUIRE(made->pieces().size() <= options.max_pieces);
  for (const auto& hull : made->pieces()) {
    REQUIRE(hull.dimension() == 3);
    REQUIRE(hull.points().size() <= options.max_points);
  }
  return std::move(*made);
}

/// The part of its motion that a shape gets through, in a scene of the pieces.
template <class Shape>
float free_part(const decomposition<vec>& made, const Shape& shape, const vec& motion) {
  scene<vec> world;
  REQUIRE(world.add(made.pieces()).has_value());
  const auto hit = sweep(world, shape, motion);
  return hit ? hit->t : 1;
}

/// At most the distance to the pieces, by their planes.
double height_outside(const decomposition<vec>& made, const dvec3& point) {
  double least = 1e9;
  for (const auto& hull : made.pieces()) {
    double height = -1e9;
    for (const auto& [n, offset] : hull.planes())
      height = std::max(height, dot(dvec3{n.x, n.y, n.z}, point) - double{offset});
    least = std::min(least, height);
  }
  return least;
}

double furthest_outside(const decomposition<vec>& made, const mesh& source) {
  double most = 0;
  for (std::size_t i = 0; i < source.triangles.size(); ++i) {
    const dvec3 a = source.corner(i, 0), b = source.corner(i, 1), c = source.corner(i, 2);
    for (const dvec3& point : {a, b, c, (a + b) / 2.0, (b + c) / 2.0, (a + b + c) / 3.0})
      most = std::max(most, height_outside(made, point));
  }
  return most;
}

TEST_CASE("a capsule passes a doorway, whose walls are not cut up") {
  mesh source = doorway();
  SECTION("as it is") {}
  SECTION("inside out") {
    for (auto& triangle : source.triangles) std::swap(triangle[0], triangle[1]);
  }
  SECTION("with a hole") { source.triangles.pop_back(); }
  const auto made = pieces_of(source, {});
  CHECK(made.pieces().size() <= 4);
  CHECK(made.distance() < 0.01);
  const auto person = [](float x) { return capsule<vec>{{x, 0.5F, -1}, {x, 1.5F, -1}, 0.48F}; };
  CHECK(free_part(made, person(0), {0, 0, 3}) == 1);
  CHECK(free_part(made, person(1), {0, 0, 3}) == Approx(0.52 / 3).margin(0.002));
}

TEST_CASE("boxes that touch come back as those boxes") {
  mesh source = room();
  double scale = 1;
  SECTION("as they are") {}
  SECTION("tiny") { scale = 1e-6; }
  SECTION("with three points for each triangle") {
    const mesh shared = std::exchange(source, {});
    for (std::size_t i = 0; i < shared.triangles.size(); ++i)
      source.add(shared.corner(i, 0), shared.corner(i, 1), shared.corner(i, 2));
  }
  for (const std::size_t budget : {7U, 32U}) {
    const auto made = pieces_of(turned(source, scale), {budget});
    CHECK(made.pieces().size() == 7);
    CHECK(made.distance() < 1e-4 * scale);
    for (const auto& hull : made.pieces()) CHECK(hull.points().size() == 8);
  }
}

TEST_CASE("one turned shell is cut along its faces, with no slivers") {
  const auto corner = pieces_of(turned(columns({4, 1, 1, 1})), {16, 32, 1e-3});
  CHECK(corner.pieces().size() == 2);
  CHECK(corner.distance() < 1e-3);
  const auto stairs = pieces_of(turned(columns({1, 2, 3, 4, 5})), {5});
  CHECK(stairs.distance() < 1e-3);
}

TEST_CASE("the reported excess is that of a narrow shaft through a wide floor") {
  const mesh floor = blocks({{{0, 0, 0}, {3.1, 0.2, 8}},
                             {{3.16, 0, 0}, {10, 0.2, 8}},
                             {{3.1, 0, 0}, {3.16, 0.2, 2.3}},
                             {{3.1, 0, 2.36}, {3.16, 0.2, 8}}});
  CHECK(pieces_of(turned(floor), {1}).excess() == Approx(0.03).epsilon(0.03));
  CHECK(pieces_of(turned(floor), {8, 32, 0.01}).distance() <= 0.01);
}

TEST_CASE("a ball rests on a cup's floor, which is level") {
  const auto made = pieces_of(cup(), {});
  for (const float x : {-0.4F, 0.0F, 0.3F}) {
    for (const float z : {-0.3F, 0.0F, 0.35F})
      CHECK(free_part(made, sphere<vec>{{x, 3.5F, z}, 0.2F}, {0, -4, 0}) ==
            Approx(0.75).margin(0.005));
  }
}

TEST_CASE("a handle stays open, and a tolerance saves pieces") {
  const auto made = pieces_of(ring(), {16, 32, 0.15});
  CHECK(made.distance() <= 0.15);
  CHECK(made.pieces().size() <= 10);
  CHECK(free_part(made, sphere<vec>{{0, 2, 0}, 0.8F}, {0, -4, 0}) == 1);
}

TEST_CASE("a convex mesh is one piece") {
  CHECK(pieces_of(support::rough_ball(2, 0, 1), {}).pieces().size() == 1);
  const auto cube = pieces_of(support::unit_cube(), {});
  REQUIRE(cube.pieces().size() == 1);
  CHECK(cube.pieces()[0].points().size() == 8);
  CHECK(cube.distance() < 1e-6);
}

TEST_CASE("the reported excess is that of a filled doorway") {
  // The middle of the way is 0.5 from both sides.
  CHECK(pieces_of(doorway(), {1}).excess() == Approx(0.5).epsilon(0.01));
}

TEST_CASE("small budgets hold, and the pieces are no larger than the model") {
  const mesh source = cup();
  for (const std::size_t count : {1U, 2U, 3U}) {
    const auto made = pieces_of(source, {count, 3 + count});
    CHECK(made.missing() * 1.02 >= furthest_outside(made, source));
    for (const auto& hull : made.pieces()) {
      for (const vec& point : hull.points()) {
        CHECK(std::hypot(point.x, point.z) < 1.01F);
        CHECK(std::abs(point.y - 1) < 1.01F);
      }
    }
  }
}

TEST_CASE("pieces can enclose the source") {
  const mesh source = support::rough_ball(2, 0.4, 3);
  for (const std::size_t points : {4U, 9U, 32U}) {
    const auto made = pieces_of(source, {3, points, 0, true});
    CHECK(furthest_outside(made, source) <= 0);
    CHECK(made.missing() == 0);
  }
}

TEST_CASE("sheets, needles and points get a thickness") {
  mesh source;
  source.add({0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  source.add({3, 0, 0}, {3, 1, 0}, {3, 2, 0});
  source.add({0, 3, 3}, {0, 3, 3}, {0, 3, 3});
  const auto made = pieces_of(source, {});
  CHECK(made.pieces().size() == 3);
  CHECK(made.distance() < 0.02);
  CHECK(height_outside(made, {0.2, 0, 0.2}) < -0.001);
  CHECK(height_outside(made, {3, 1, 0}) < -0.001);
}

TEST_CASE("decompose names what is wrong with its input") {
  const auto cause = [](const mesh& source, const decompose_options& options = {}) {
    const auto made = decompose(source.view(), options);
    REQUIRE_FALSE(made.has_value());
    return made.error().code;
  };
  mesh cube = support::unit_cube();
  CHECK(cause({}) == errc::no_triangles);
  CHECK(cause(support::quad()) == errc::no_volume);
  CHECK(cause(turned(support::quad(), 3.7)) == errc::no_volume);
  CHECK(cause(turned(blocks({{{90, 70, 80}, {93, 70, 82}}}))) == errc::no_volume);
  CHECK(decompose(turned(blocks({{{0, 0, 0}, {10, 0.001, 10}}})).view()).has_value());
  CHECK(cause(cube, {0}) == errc::invalid_argument);
  CHECK(cause(cube, {1, 3}) == errc::invalid_argument);
  CHECK(cause(cube, {1, 4, -1}) == errc::invalid_argument);
  cube.points[2].y = std::numeric_limits<float>::infinity();
  CHECK(cause(cube) == errc::non_finite);
}

TEST_CASE("decompose reports progress, and can be cancelled at each report") {
  const mesh source = doorway();
  std::vector<double> seen;
  std::size_t allowed = SIZE_MAX;
  const auto watch = [&](double done) {
    seen.push_back(done);
    return seen.size() <= allowed;
  };
  const decompose_options options{2, 8, 0, false, {}, watch};
  pieces_of(source, options);
  CHECK(std::is_sorted(seen.begin(), seen.end()));
  CHECK(seen.back() == 1);
  for (allowed = seen.size(); allowed-- > 0;) {
    seen.clear();
    const auto made = decompose(source.view(), options);
    REQUIRE_FALSE(made.has_value());
    CHECK(made.error().code == errc::cancelled);
    CHECK(seen.size() == allowed + 1);
  }
}

TEST_CASE("decompose survives each failed allocation") {
  mesh source;
  source.add({0, 0, 0}, {1, 0, 0}, {0, 0, 1});
  source.add({0, 0, 0}, {0, 0, 1}, {0, 1, 0});
  support::fail_each_allocation([&](const auto& allocator) {
    return decompose(source.view(), {2, 6, 0, true}, allocator);
  });
}

}  // namespace decompose_test
