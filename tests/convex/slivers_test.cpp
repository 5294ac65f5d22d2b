// Convex shapes whose searches end on a sliver or a tie, which misleads plain arithmetic.
#include <collidra/query/convex_target.hpp>
#include <collidra/query/separation.hpp>

#include "../support/indexes.hpp"
#include "../support/meshes.hpp"
#include "manifolds.hpp"

namespace convex_tests {

/// A cube with 27 points, most of which are all but flat, or a plain one. A box, a tiny one in a
/// third of the cases, all but touches it: askew, or all but face to face.
struct near_tie {
  convex_hull<dvec3> cube;
  box<dvec3> shape;
};

near_tie near_tie_of(unsigned seed) {
  support::random numbers(seed);
  const auto small = [&](unsigned most) {
    return std::ldexp(1.0, -7 - static_cast<int>(numbers.below(most)));
  };
  const double bump = seed % 2 == 0 ? small(40) : 0;
  std::vector<dvec3> points;
  for (const double x : {-0.5, 0.0, 0.5}) {
    for (const double y : {-0.5, 0.0, 0.5}) {
      for (const double z : {-0.5, 0.0, 0.5})
        points.push_back(dvec3{x, y, z} + numbers.in_cube(-1, 1) * bump);
    }
  }
  const double tilt = seed % 4 == 0 ? 1 : small(40), size = seed % 3 == 0 ? 1e-4 : 0.5;
  const dvec3 axis = numbers.in_cube(-1, 1) * tilt;
  box<dvec3> shape{{0, 0, 0}, {size, size, size}, {axis.x, axis.y, axis.z, 1}};
  const double gap = small(34) * (numbers.below(2) == 0 ? 1 : -1);
  shape.center = {numbers.below(3) * 0.25, 0.5 + to_solid()(shape).support({0, -1, 0}) + gap,
                  numbers.between(-0.6, 0.6)};
  near_tie made{*build_hull(points), shape};
  if (tilt == 1) {
    made.shape.center = numbers.direction() * 3;
    const auto apart = separation(posed_hull{made.cube, {}}, made.shape).value();
    made.shape.center = made.shape.center + apart.normal * (gap - apart.distance);
  }
  return made;
}

TEST_CASE("Corners that are all but flat, and faces all but parallel, cost no accuracy") {
  // About one seed in 600 has a sliver or a tie that misleads plain arithmetic. These do: in a
  // depth by up to 3e-4, in a distance by up to 2e-9, and in whether the shapes overlap at all.
  for (const unsigned seed :
       {198360U, 53268U,  175176U, 100212U, 197004U, 162300U, 10860U, 8979U, 33477U,  84188U,
        205952U, 220600U, 1158U,   34803U,  18850U,  5983U,   13471U, 7268U, 121276U, 91100U}) {
    CAPTURE(seed);
    const near_tie made = near_tie_of(seed);
    const posed_hull<dvec3> target{made.cube, {}};
    const solid a{{made.cube.points().begin(), made.cube.points().end()}},
        b = to_solid()(made.shape);
    const auto hit = separation(target, made.shape).value();
    const double expected = clearance(a, b), error = 0x1p-42;
    CHECK(std::abs(hit.distance - expected) <= error);
    CHECK(std::abs(gap_along(a, b, hit.normal) - expected) <= error);
    CHECK(std::abs(outside_by(a, hit.point_a)) <= error);
    CHECK(std::abs(outside_by(b, hit.point_b)) <= error);
    CHECK(overlaps(target, made.shape) == (expected <= 0));
    support::for_each_backend(
        [&] { CHECK(separation(target, made.shape).value().point_b == hit.point_b); });
  }
}

TEST_CASE("A shape that touches an edge 10,000 times its size has a normal that parts them") {
  support::random numbers(12);
  const auto any_turn = [&] {
    const dvec3 axis = numbers.direction();
    return quat<double>{axis.x, axis.y, axis.z, numbers.between(-1, 1)};
  };
  for (int round = 0; round < 1000; ++round) {
    CAPTURE(round);
    const box<dvec3> huge{{0, 0, 0}, {1, 1, 1}, any_turn()};
    box<dvec3> tiny{turned(huge.rotation, {numbers.between(-0.9, 0.9), 1.001, 1.001}),
                    {1e-4, 1e-4, 1e-4},
                    any_turn()};
    const auto apart = separation(huge, tiny).value();
    tiny.center = tiny.center - apart.normal * apart.distance;
    // Where edges cross, GJK ends on a sliver, whose own plane seems to have a thickness. EPA must
    // not take the fourth corner of its first tetrahedron from there.
    const auto hit = separation(huge, tiny).value();
    CHECK(std::abs(hit.distance) <= 0x1p-51 * 1e4);
    CHECK(std::abs(gap_along(to_solid()(huge), to_solid()(tiny), hit.normal)) <= 0x1p-26);
  }
}

/// The point that a sweep reports is on both shapes, so they touch.
template <class Target, class Shape>
void check_touch(const Target& target, const Shape& shape, const dvec3& path, double error) {
  const auto hit = sweep(target, shape, path).value();
  CHECK(std::abs(outside_by(to_solid()(target), hit.point)) <= error);
  CHECK(std::abs(outside_by(to_solid()(shape).moved(path * hit.t), hit.point)) <= error);
  support::for_each_backend([&] { CHECK(sweep(target, shape, path).value().t == hit.t); });
}

TEST_CASE("A capsule that falls all but flat on the middle of a face lands on it") {
  support::random numbers(14);
  const auto slight = [&] {
    const dvec3 way = numbers.in_cube(-1, 1);
    return way * std::ldexp(1.0, -7 - static_cast<int>(numbers.below(40)));
  };
  for (int round = 0; round < 300; ++round) {
    CAPTURE(round);
    const dvec3 center = dvec3{0, 2, 0} + slight(), axis = dvec3{0.5, 0, 0} + slight();
    check_touch(box<dvec3>{{0, 0, 0}, {0.5, 0.5, 0.5}},
                capsule<dvec3>{center - axis, center + axis, 0.5}, dvec3{0, -2, 0} + slight(),
                0x1p-42 * 2);
  }
}

TEST_CASE("A ball that is swept all but at the middle of a cone touches it") {
  // About one seed in 2,500 ends on a sliver. These do, up to 6e-9 short of the cone.
  for (const unsigned seed : {5464U, 8521U, 9646U, 15176U, 17814U, 18107U}) {
    CAPTURE(seed);
    support::random numbers(seed);
    const dvec3 tip = numbers.direction(), path = numbers.direction() * 8;
    const double off_center = std::ldexp(1.0, -static_cast<int>(numbers.below(40)));
    const sphere<dvec3> ball{numbers.in_cube(-1, 1) * off_center - path / 2, 1};
    check_touch(cone<dvec3>{-tip, tip, 1}, ball, path, 0x1p-30);
  }
}

TEST_CASE("A box that lies on a needle of a triangle touches it no farther than its tips") {
  const std::uint32_t indices[] = {0, 1, 2};
  for (int bits = 10; bits < 50; ++bits) {
    CAPTURE(bits);
    const double width = std::ldexp(1.0, -bits);
    const dvec3 corners[] = {{-0.25, 0, 0}, {0.25, 0, width}, {0.25, 0, -width}};
    const auto needle = build_bvh(view_mesh(corners, indices));
    const auto all = manifolds_of<dvec3>(*needle, box<dvec3>{{0, 0.99, 0}, {1, 1, 1}});
    REQUIRE(all.size() == 1);
    solid held;
    for (std::uint32_t i = 0; i < all[0].count; ++i) held.points.push_back(all[0].points[i].point);
    for (const double x : {-1, 1}) CHECK(held.support({x, 0, 0}) == Approx(0.25).margin(0x1p-14));
  }
}

TEST_CASE("A narrow plank with slanted ends is held on both its sides by many tiles") {
  std::vector<dvec3> corners;
  for (const double y : {0.0, 0.1}) {
    for (const double x : {-1, 1}) corners.insert(corners.end(), {{x * 7, y, 0}, {x * 4, y, 0.4}});
  }
  const auto plank = build_hull(corners);
  const auto tiles = support::height_field<double>(16, [](double, double) { return 0.0; });
  const auto floor = build_bvh(tiles.view());
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    const pose<dvec3> where{{8.1, -0.001, 8.2}, {0, std::tan(round * 0.078), 0, 1}};
    const auto all = manifolds_of<dvec3>(*floor, posed_hull{*plank, where});
    REQUIRE(all.size() == 1);
    solid held;
    for (std::uint32_t i = 0; i < all[0].count; ++i)
      held.points.push_back(all[0].points[i].point - where.position);
    CHECK(held.support(turned(where.rotation, {0, 0, 1})) > 0.39);
  }
}

TEST_CASE("A box that rests on a corner slides over the flat end of a cylinder") {
  const cylinder<dvec3> table{{0, -1, 0}, {0, 0, 0}, 8};
  support::random numbers(22);
  for (int round = 0; round < 1000; ++round) {
    CAPTURE(round);
    const dvec3 tilt = numbers.direction() * 1e-7, way = numbers.direction();
    box<dvec3> rod{
        numbers.in_cube(-1, 1), {0.4, 0.005, 0.005}, {tilt.x, tilt.y + way.y, tilt.z, 1}};
    rod.center.y += to_solid()(rod).support({0, -1, 0});
    CHECK_FALSE(sweep(table, rod, {way.x, 0, way.z}));
  }
}

}  // namespace convex_tests
