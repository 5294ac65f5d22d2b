// Manifolds of one shape against another.
#include <collidra/query/separation.hpp>

#include "../support/indexes.hpp"
#include "manifolds.hpp"

namespace convex_tests {

TEST_CASE("A pair's manifold lies on both shapes, and holds their deepest point") {
  for_each_pair<double>(7, 2, [](const trial<double>& pair) {
    constexpr double margin = 0.2;
    const auto ask = [&](auto query) { return std::visit(query, pair.target, pair.shape); };
    const auto all =
        ask([](const auto& a, const auto& b) { return manifolds_of<dvec3>(a, b, margin); });
    const double distance =
        ask([](const auto& a, const auto& b) { return separation(a, b)->distance; });
    REQUIRE(all.size() == (distance <= margin));
    for (const auto& [normal, count, points] : all) {
      REQUIRE(count - 1 < 4);
      CHECK(gap_along(pair.a, pair.b, normal) == Approx(distance).margin(0x1p-16));
      // Round sides that lie along each other are taken to be straight across.
      const double tolerance = pair.is_curved() || pair.a.radius > 0 ? 0x1p-11 : 0x1p-26;
      double deepest = -margin;
      std::set<std::uint32_t> ids;
      for (std::uint32_t i = 0; i < count; ++i) {
        CHECK(outside_by(pair.a, points[i].point) <= tolerance);
        CHECK(outside_by(pair.b, points[i].point - normal * points[i].depth) <= tolerance);
        CHECK(points[i].depth >= -margin);
        CHECK(ids.insert(points[i].id).second);
        deepest = std::fmax(deepest, points[i].depth);
      }
      CHECK(deepest == Approx(-distance).margin(0x1p-13));
    }
  });
}

TEST_CASE("A posed hull has the points and ids that the same hull has when it is scaled to size") {
  shape_maker<double> maker(13);
  int patches = 0;
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    // Every third is a double cone, whose tips have from 3 to 22 neighbours.
    std::vector<dvec3> whole{{0, 0.6, 0}, {0, -0.6, 0}}, half;
    for (int i = 0, count = 3 + round / 3; i < count; ++i) {
      const double angle = 6.283 * i / count;
      whole.push_back(round % 3 == 0 ? dvec3{std::cos(angle), 0, std::sin(angle)}
                                     : maker.numbers.direction());
    }
    for (const dvec3& one : whole) half.push_back(one / 2);
    const auto large = *build_hull(whole), small = *build_hull(half);
    for (int turn = 0; turn < 5; ++turn) {
      const auto other = std::get<box<dvec3>>(maker.make(2, maker.offset(1), 1));
      const pose<dvec3> where{{0, 0, 0}, std::get<box<dvec3>>(maker.make(2, {}, 1)).rotation};
      const auto found = manifolds_of<dvec3>(other, posed_hull{large, where}, 1);
      const auto expected =
          manifolds_of<dvec3>(other, scaled_hull{small, where, dvec3{2, 2, 2}}, 1);
      REQUIRE(found.size() == expected.size());
      if (found.empty()) continue;
      REQUIRE(found[0].count == expected[0].count);
      patches += found[0].count > 2;
      for (const auto& own : found[0].points) {
        CHECK(std::any_of(expected[0].points, expected[0].points + 4, [&](const auto& one) {
          return one.id == own.id && length(one.point - own.point) < 1e-9 &&
                 std::abs(one.depth - own.depth) < 1e-9;
        }));
      }
    }
  }
  CHECK(patches > 150);
}

TEST_CASE("Two boxes have the points that their hulls have, on every back end") {
  shape_maker<double> maker(12);
  const auto hull_of = [](const box<dvec3>& one) {
    return *build_hull(to_solid()(box<dvec3>{{0, 0, 0}, one.half_extents}).points);
  };
  int patches = 0, merged = 0;
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const auto a = std::get<box<dvec3>>(maker.make(2, {0, 0, 0}, 1)),
               b = std::get<box<dvec3>>(maker.make(2, maker.offset(1.5), 1));
    const auto all = manifolds_of<dvec3>(a, b, 0.1);
    const auto hull_a = hull_of(a), hull_b = hull_of(b);
    const auto of_hulls = manifolds_of<dvec3>(posed_hull{hull_a, {a.center, a.rotation}},
                                              posed_hull{hull_b, {b.center, b.rotation}}, 0.1);
    REQUIRE(all.size() == of_hulls.size());
    if (all.empty()) continue;
    const manifold<dvec3>&found = all[0], &expected = of_hulls[0];
    CHECK(length(found.normal - expected.normal) < 1e-7);
    patches += found.count > 2;
    // Two points beside one vertex are merged, from a distance that differs a little.
    const bool is_merged = found.count != expected.count;
    merged += is_merged;
    // Of more than four, either may keep others.
    for (std::uint32_t i = 0; i < found.count && found.count < 4; ++i) {
      CHECK(std::any_of(expected.points, expected.points + 4, [&](const auto& one) {
        const auto& own = found.points[i];
        return length(one.point - own.point) + std::abs(one.depth - own.depth) <
               (is_merged ? 0x1p-4 : 1e-7);
      }));
    }
    support::for_each_backend([&] {
      const manifold_point<dvec3> last = manifolds_of<dvec3>(a, b, 0.1).at(0).points[3];
      CHECK(last.point == found.points[3].point);
      CHECK(last.id == found.points[3].id);
    });
  }
  CHECK(patches > 50);
  CHECK(merged <= 2);
}

TEST_CASE("A small cylinder that lies askew on a large one has its points on both") {
  const cylinder<dvec3> pipe{{0, -500, -9}, {0, -500, 9}, 500},
      drum{{-0.05, 0.07, -0.1}, {0.05, 0.07, 0.1}, 0.075};
  const auto all = manifolds_of<dvec3>(pipe, drum, 0.02);
  REQUIRE(all.size() == 1);
  CHECK(all[0].count >= 2);
  for (const auto& spot : all[0].points) {
    CHECK(outside_by(to_solid()(pipe), spot.point) < 1e-4);
    CHECK(outside_by(to_solid()(drum), spot.point - all[0].normal * spot.depth) < 1e-4);
  }
}

TEST_CASE("A cone's side near a cylinder's rim has its points on both") {
  const cylinder<dvec3> drum{{-0.5, 0.5, 0.5}, {-0.5, 1.5, 0.5}, 0.5};
  const cone<dvec3> spike{{0, -1, 0}, {0, 1, 0}, 0.75};
  const auto all = manifolds_of<dvec3>(drum, spike, 0.02);
  REQUIRE(all.size() == 1);
  for (const auto& spot : all[0].points) {
    CHECK(outside_by(to_solid()(drum), spot.point) < 1e-4);
    CHECK(outside_by(to_solid()(spike), spot.point - all[0].normal * spot.depth) < 1e-4);
  }
}

}  // namespace convex_tests
