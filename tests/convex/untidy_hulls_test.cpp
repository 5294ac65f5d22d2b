// Hulls of artists' meshes, whose corners are all but repeated and whose sides are all but flat.
#include <collidra/query/convex_target.hpp>
#include <collidra/query/separation.hpp>
#include <collidra/spatial/bvh.hpp>

#include "../support/meshes.hpp"
#include "manifolds.hpp"

namespace convex_tests {

constexpr double half_turn = 3.141592653589793;

/// Each point comes up to three times, and is moved by up to `noise` along each axis.
convex_hull<dvec3> untidy_hull(const std::vector<dvec3>& points, double noise,
                               support::random& numbers) {
  std::vector<dvec3> moved;
  for (const dvec3& at : points) {
    for (auto copies = numbers.below(3) + 1; copies != 0; --copies)
      moved.push_back(at + numbers.in_cube(-1, 1) * noise);
  }
  return *build_hull(moved);
}

/// Of radius 1, from y = -0.5 to y = 0.5.
std::vector<dvec3> barrel_corners(int staves) {
  std::vector<dvec3> corners;
  for (int i = 0; i < staves; ++i) {
    const double angle = 2 * half_turn * i / staves;
    for (const double y : {-0.5, 0.5}) corners.push_back({std::cos(angle), y, std::sin(angle)});
  }
  return corners;
}

solid solid_of(const convex_hull<dvec3>& hull, const pose<dvec3>& where) {
  return to_solid()(scaled_hull{hull, where, {1, 1, 1}});
}

/// A pose in which the lowest point is at `height`.
pose<dvec3> lowered(const convex_hull<dvec3>& hull, const quat<double>& turn, double height) {
  return {{0, solid_of(hull, {{0, 0, 0}, turn}).support({0, -1, 0}) + height, 0}, turn};
}

const box<dvec3> floor_block{{0, -4, 0}, {4, 4, 4}};

TEST_CASE("A UV sphere lands on its lowest point, though its pole is 24 points a rounding apart") {
  std::vector<dvec3> points;
  for (int ring = 0; ring <= 16; ++ring) {
    const double radius = std::sin(ring * half_turn / 16), y = std::cos(ring * half_turn / 16);
    for (const dvec3& at : barrel_corners(24)) points.push_back({at.x * radius, y, at.z * radius});
  }
  const auto ball = build_hull(points);
  support::random numbers(15);
  for (int round = 0; round < 300; ++round) {
    CAPTURE(round);
    const dvec3 axis = numbers.in_cube(-0.2, 0.2);
    const posed_hull shape{*ball, lowered(*ball, {axis.x, axis.y, axis.z, 1}, 1)};
    CHECK(std::abs(sweep(floor_block, shape, {0, -2, 0}).value().t - 0.5) <= 0x1p-42);
    CHECK(std::abs(separation(floor_block, shape).value().distance - 1) <= 0x1p-42);
  }
}

TEST_CASE("Two hulls whose corners are repeated but for a rounding have their true distance") {
  // About one seed in 750 ends the walk along the edges at such a corner, as these do.
  for (const unsigned seed : {57541U, 58139U, 58281U, 58462U, 58608U, 58706U, 59191U}) {
    CAPTURE(seed);
    support::random numbers(seed);
    std::vector<dvec3> points(12);
    for (dvec3& at : points) at = numbers.direction();
    const convex_hull<dvec3> hull = untidy_hull(points, 0x1p-53, numbers);
    const dvec3 axis = numbers.direction();
    const pose<dvec3> where{numbers.direction() * 3, {axis.x, axis.y, axis.z, 1}};
    const auto hit = separation(posed_hull{hull, {}}, posed_hull{hull, where}).value();
    const double expected = clearance(solid_of(hull, {}), solid_of(hull, where));
    CHECK(std::abs(hit.distance - expected) <= 0x1p-42 * 4);
  }
}

/// Checks that the one manifold lies on both solids, and gives its points.
template <class Target, class Shape>
std::vector<dvec3> points_between(const Target& target, const solid& a, const Shape& shape,
                                  const solid& b) {
  const auto all = manifolds_of<dvec3>(target, shape, 0.01);
  REQUIRE(all.size() == 1);
  const auto& [normal, count, points] = all[0];
  std::vector<dvec3> places;
  for (std::uint32_t i = 0; i < count; ++i) {
    CHECK(std::abs(outside_by(a, points[i].point)) <= 0x1p-14);
    CHECK(std::abs(outside_by(b, points[i].point - normal * points[i].depth)) <= 0x1p-14);
    places.push_back(points[i].point);
  }
  return places;
}

/// How far the points reach along a direction.
double reach_of(const std::vector<dvec3>& points, const dvec3& way) {
  return solid{points}.support(way);
}

TEST_CASE("An untidy barrel is held on all sides when it stands, and at both ends when it lies") {
  support::random numbers(16);
  const solid ground = to_solid()(floor_block);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    const double noise = std::ldexp(1.0, -53 + 7 * (round % 6));
    const auto barrel = untidy_hull(barrel_corners(round % 5 == 0 ? 48 : 12), noise, numbers);
    const auto both_ways = [&](const quat<double>& turn) {
      const posed_hull shape{barrel, lowered(barrel, turn, -0.001)};
      const solid body = solid_of(barrel, shape.where);
      return std::vector{points_between(floor_block, ground, shape, body),
                         points_between(shape, body, floor_block, ground)};
    };
    for (const auto& points : both_ways({0, numbers.between(-1, 1), 0, 1})) {
      for (const dvec3& way : barrel_corners(8)) CHECK(reach_of(points, {way.x, 0, way.z}) > 0.4);
    }
    const double roll = numbers.between(-1, 1);  // About its axis, which then lies along z.
    for (const auto& points : both_ways({1, roll, roll, 1})) {
      for (const double z : {-1, 1}) CHECK(reach_of(points, {0, 0, z}) > 0.499);
    }
  }
}

TEST_CASE("An untidy hull has its manifold on its surface, whichever way up it is") {
  const solid ground = to_solid()(floor_block);
  // At seed 72, the merged faces around a corner do not close.
  for (unsigned seed = 65; seed < 80; ++seed) {
    CAPTURE(seed);
    support::random numbers(seed);
    std::vector<dvec3> points(12);
    for (dvec3& at : points) at = numbers.direction();
    const convex_hull<dvec3> hull = untidy_hull(points, 0x1p-52, numbers);
    for (const dvec3& corner : points) {
      const quat<double> downward{corner.z, 0, -corner.x, 1 - corner.y};
      const posed_hull shape{hull, lowered(hull, downward, -0.001)};
      CHECK_FALSE(points_between(floor_block, ground, shape, solid_of(hull, shape.where)).empty());
    }
  }
}

TEST_CASE("An edge with points all but along it touches a floor within its ends") {
  support::random numbers(19);
  std::vector<dvec3> corners = barrel_corners(4);
  for (const dvec3& at : barrel_corners(4)) corners.push_back({at.x, at.y / 3, at.z});
  const auto floor_hull = build_hull(to_solid()(floor_block).points);
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    std::vector<dvec3> moved = corners;
    for (dvec3& at : moved) at = at + numbers.in_cube(-1, 1) * std::ldexp(1.0, -46 + round % 20);
    const auto post = build_hull(moved);
    const double roll = numbers.between(-0.2, 0.2);
    const posed_hull shape{*post, lowered(*post, {1, roll, roll, 1}, -0.001)};
    const auto points = points_between(shape, solid_of(*post, shape.where),
                                       posed_hull{*floor_hull, {}}, to_solid()(floor_block));
    CHECK(reach_of(points, {0, 0, 1}) + reach_of(points, {0, 0, -1}) > 0.99);
  }
}

TEST_CASE("A subdivided box whose corners have six decimals stands on its whole side") {
  support::random numbers(20);
  for (int round = 0; round < 400; ++round) {
    CAPTURE(round);
    const dvec3 axis = numbers.direction();
    std::vector<point> corners;
    for (int i = 0; i < 64; ++i) {
      const int x = i % 4, y = i / 4 % 4, z = i / 16;
      dvec3 at = turned({axis.x, axis.y, axis.z, 1}, dvec3{x - 1.5, y - 1.5, z - 1.5} / 2);
      for (int j = 0; j < 3; ++j) at[j] = std::round(at[j] * 1e6) / 1e6;
      corners.push_back(detail::convert<float>(at));
    }
    const auto crate = build_hull(corners);
    const posed_hull shape{*crate, {{0, 0.749F, 0}, quat<double>{axis.x, axis.y, axis.z, -1}}};
    const auto all = manifolds_of(box<point>{{0, -1, 0}, {4, 1, 4}}, shape);
    REQUIRE(all.size() == 1);
    std::vector<dvec3> points;
    for (std::uint32_t i = 0; i < all[0].count; ++i) points.push_back(wide(all[0].points[i].point));
    for (const dvec3& way : barrel_corners(4)) CHECK(reach_of(points, {way.x, 0, way.z}) > 0.74);
  }
}

TEST_CASE("A face that is thinned out keeps its far corners, and its lowest") {
  support::random numbers(21);
  const solid ground = to_solid()(floor_block);
  // A triangle of which one corner is a tiny arc, as an unwelded tip can be.
  std::vector<dvec3> wedge = {{-1, -0.5, 0.5}, {-1, -0.5, -0.5}, {0, 0.5, 0}};
  for (const dvec3& at : barrel_corners(128)) wedge.push_back({1 + at.x * 1e-7, -0.5, at.z * 1e-7});
  const auto hull = build_hull(wedge);
  const posed_hull shape{*hull, lowered(*hull, {}, -0.001)};
  const auto held = points_between(floor_block, ground, shape, solid_of(*hull, shape.where));
  for (const double z : {-1, 1}) CHECK(reach_of(held, {0, 0, z}) == Approx(0.5));

  const auto barrel = build_hull(barrel_corners(64));
  const auto tiles = support::height_field<double>(8, [](double, double) { return 0.0; });
  const auto floor = build_bvh(tiles.view());
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    const dvec3 tilt = numbers.direction() * 0.02;
    pose<dvec3> where = lowered(*barrel, {tilt.x, 0, tilt.z, 1}, -2e-5);
    where.position = where.position + dvec3{4, 0, 4};
    const auto all = manifolds_of<dvec3>(*floor, posed_hull{*barrel, where}, 0.01);
    double deepest = -1;
    for (const auto& [normal, count, points] : all) {
      for (std::uint32_t i = 0; i < count; ++i) deepest = std::fmax(deepest, points[i].depth);
    }
    CHECK(deepest == Approx(2e-5).margin(0x1p-14));
  }
}

TEST_CASE("The unevenness of a large hull's side does not reach a small shape's depths") {
  support::random numbers(17);
  const auto barrel = untidy_hull(barrel_corners(12), 0x1p-17, numbers);
  const scaled_hull plaza{barrel, {{0, -500, 0}, {}}, {1000, 1000, 1000}};
  for (int round = 0; round < 50; ++round) {
    CAPTURE(round);
    const box<dvec3> crate{{numbers.between(-500, 500), 0.4, numbers.between(-500, 500)},
                           {0.5, 0.5, 0.5}};
    CHECK_FALSE(points_between(plaza, to_solid()(plaza), crate, to_solid()(crate)).empty());
  }
}

}  // namespace convex_tests
