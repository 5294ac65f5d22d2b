#include <algorithm>
#include <cmath>
#include <utility>

#include "../support/failing_allocations.hpp"
#include "cleaning.hpp"

namespace clean_test {

/// Flips triangles at random, and expects exactly those back.
clean_report restores(const mesh& right) {
  support::random numbers(7);
  clean_report report;
  for (const std::uint32_t flips_in_four : {0U, 2U, 4U}) {
    mesh spoilt = right;
    std::uint32_t flips = 0;
    for (auto& triangle : spoilt.triangles) {
      if (numbers.below(4) >= flips_in_four) continue;
      std::swap(triangle[1], triangle[2]);
      ++flips;
    }
    const outcome out = cleaned(spoilt, winding);
    REQUIRE(out.report.flipped_triangles == flips);
    REQUIRE((out.triangles == right.triangles));
    report = out.report;
  }
  return report;
}

TEST_CASE("clean: solids face outward, and cavities inward") {
  const mesh ball = support::rough_ball<double>(2, 0.2, 3);
  const mesh nested = joined({cube(0.25), inverted(ball), support::moved<double>(ball, 3)});
  CHECK(restores(nested).cavities == 1);
  CHECK(restores(support::unshared(nested)).closed_shells == 3);
  CHECK(restores(support::moved<double>(nested, 1, {1e9, -1e9, 1e9})).cavities == 1);
  CHECK(restores(joined({cube(4), inverted(cube(1, {0, 1, 1}))})).cavities == 1);
}

TEST_CASE("clean: solids that touch or overlap are no cavities") {
  for (const dvec3& corner : {dvec3{2, 0, 0}, {2, 2, 0}, {2, 2, 2}, {1, 1, 1}, {0, 0, 0}}) {
    CHECK(restores(joined({cube(2), cube(2, corner)})).closed_shells == 2);
  }
  const mesh diamond = support::moved<double>(support::octahedron(), 4);
  CHECK(restores(joined({diamond, cube(2, {0.5, 0.5, 0.5})})).cavities == 0);

  // A pit makes two peaks of the diamond, and the beam has an end in each.
  mesh peaks = diamond;
  peaks.points[0].z = peaks.points[1].z = 8;
  peaks.points[4].z = 1;
  const mesh beam = stretched(cube(1), {4, 0.02, 0.02}, {-2, -0.01, 3});
  CHECK(restores(joined({peaks, beam})).cavities == 0);

  // The pit's tip goes through the slab, between its edges.
  mesh bowl = diamond;
  bowl.points[4].z = -1;
  const mesh slab = stretched(cube(1), {2, 2, 0.03}, {-0.5, -1.5, -0.98});
  CHECK(restores(joined({bowl, slab})).cavities == 0);
}

TEST_CASE("clean: many shells, side by side and one in another") {
  mesh foam = cube(30), onion;
  for (int i = 0; i < 216; ++i) {
    const int x = i % 6, y = i / 6 % 6, z = i / 36;
    append(foam, inverted(cube(1, {1.0 + 2 * x, 1.0 + 2 * y, 1.0 + 2 * z})));
    const int depth = i * 5 % 216;
    const mesh layer = cube(500 - 2.0 * depth, dvec3{1, 1, 1} * depth);
    append(onion, depth % 2 == 0 ? layer : inverted(layer));
  }
  CHECK(restores(foam).cavities == 216);
  CHECK(restores(onion).cavities == 108);
}

TEST_CASE("clean: cans with fan caps nest at any angle") {
  const auto can = [](double radius, double bottom, double top) {
    return support::can<double>(100, radius, bottom, top);
  };
  // A pit in the lid reaches into the space below it, though no corner of that space is outside.
  mesh dented = can(64, 0, 192);
  dented.points.back().z = 150;
  const struct {
    mesh solids;
    std::uint32_t cavities;
  } cases[] = {{joined({can(64, 0, 192), inverted(can(63, 1, 191))}), 1},
               {joined({can(64, 0, 192), inverted(can(32, 0, 96))}), 1},
               {joined({can(64, 0, 192), can(64, 0, 192)}), 0},
               {joined({dented, inverted(can(32, 1, 149))}), 1},
               {joined({dented, can(32, 1, 151)}), 0}};
  for (const auto& [solids, cavities] : cases) {
    CHECK(restores(solids).cavities == cavities);
    // Whole numbers, which this turns exactly, so that what was flush stays so.
    mesh turned = solids;
    for (dvec3& p : turned.points) {
      const dvec3 whole{std::round(64 * p.x), std::round(64 * p.y), 64 * p.z};
      p = {dot(whole, {2, 3, 6}), dot(whole, {3, -6, 2}), dot(whole, {6, 2, -3})};
    }
    CHECK(restores(turned).cavities == cavities);
  }
}

TEST_CASE("clean: nesting survives each failed allocation") {
  const mesh given = joined({support::can<double>(16, 2, 0, 3), support::can<double>(16, 1, 1, 2)});
  support::fail_each_allocation(
      [&](const auto& allocator) { return clean_mesh(given.view(), winding, allocator); });
}

TEST_CASE("clean: copies of a shell all face as one would") {
  mesh copies = cube(8), layer = cube(2, {3, 3, 3});
  for (int i = 0; i < 20; ++i) {
    std::rotate(layer.triangles.begin(), layer.triangles.begin() + 1, layer.triangles.end());
    append(copies, inverted(layer));
    append(copies, cube(1, {3.5, 3.5, 3.5}));
  }
  CHECK(restores(copies).cavities == 20);

  // The same box and as many triangles do not make a copy: this one is a cube with a dent.
  mesh dented = cube(2);
  for (dvec3& p : dented.points) {
    if (p == dvec3{2, 2, 2}) p = {1.5, 1.5, 1.5};
  }
  CHECK(restores(joined({cube(2), inverted(dented)})).cavities == 1);
}

TEST_CASE("clean: an open shell faces as most of its area did") {
  mesh room = inverted(cube(1));
  room.triangles.resize(10);
  mesh spoilt = room;
  std::swap(spoilt.triangles[0][1], spoilt.triangles[0][2]);
  const outcome out = cleaned(spoilt, winding);
  CHECK((out.triangles == room.triangles));
  CHECK(out.report.open_shells == 1);

  const mesh two_sided = joined({support::quad<double>(), inverted(support::quad<double>())});
  CHECK(cleaned(two_sided, everything).report.flipped_triangles == 0);
  CHECK(cleaned(two_sided, everything).triangles.size() == 4);
}

TEST_CASE("clean: a Moebius strip is reported and left alone") {
  const mesh strip{{{0, 0, 0}, {2, 0, 1}, {3, 2, 0}, {1, 3, 2}, {-1, 2, 1}},
                   {{0, 1, 2}, {1, 2, 3}, {2, 3, 4}, {3, 4, 0}, {4, 0, 1}}};
  const outcome out = cleaned(strip, winding);
  CHECK((out.triangles == strip.triangles));
  CHECK(out.report.non_orientable_shells == 1);
}

TEST_CASE("clean: a sliver that closes a shell stays, and turns with it") {
  mesh given = cube(2);
  const std::uint32_t middle = given.add_point({0, 0, 1});
  given.triangles[0] = {0, middle, 6};
  given.triangles.insert(given.triangles.end(), {{middle, 4, 6}, {0, 4, middle}});
  mesh spoilt = inverted(given);
  spoilt.triangles.back() = given.triangles.back();
  spoilt.add({0, 0, 0}, {0, 0, 2}, {0, 0, 5});  // It hangs from an edge, and closes nothing.
  spoilt.add({5, 0, 0}, {6, 0, 0}, {5, 1, 0});
  const outcome out = cleaned(spoilt, everything);
  CHECK(out.report.zero_area_triangles == 1);
  CHECK(out.report.flipped_triangles == 13);
  REQUIRE(out.triangles.size() == 15);
  CHECK(std::equal(given.triangles.begin(), given.triangles.end(), out.triangles.begin()));
}

TEST_CASE("An open shell that faces both ways equally faces as its first triangle does") {
  support::random numbers(4);
  for (int round = 0; round < 40; ++round) {
    // A rough sheet, and its mirror image with the same corner order, which faces the other way.
    const mesh half =
        support::height_field<double>(4, [&](double, double) { return numbers.between(0, 1); });
    mesh mirrored = half;
    for (dvec3& point : mirrored.points) point.x = -point.x;
    const outcome out = cleaned(joined({half, mirrored}), winding);
    CHECK(out.report.flipped_triangles == half.triangles.size());
    CHECK(out.triangles[0] == half.triangles[0]);
  }
}

}  // namespace clean_test
