#include <cmath>

#include "../support/failing_allocations.hpp"
#include "cleaning.hpp"

namespace clean_test {

mesh messy() {
  mesh given = joined({inverted(support::unshared(cube(4))), cube(1, {1, 1, 1})});
  given.triangles.push_back(given.triangles[5]);
  given.add({9, 0, 0}, {9.0001, 0, 0}, {9, 1, 0});
  given.add({20, 0, 0}, {21, 1, 1}, {23, 3, 3});
  return given;
}

TEST_CASE("clean: nothing changes unless asked") {
  const outcome out = cleaned(messy(), {});
  CHECK(out.points == messy().points);
  CHECK(out.triangles == messy().triangles);
  CHECK(cleaned({}, everything).points.empty());
}

TEST_CASE("clean: every step is counted") {
  const outcome out = cleaned(messy(), everything);
  CHECK(out.report.welded_points == 29);
  CHECK(out.report.unused_points == 5);
  CHECK(out.report.collapsed_triangles == 1);
  CHECK(out.report.zero_area_triangles == 1);
  CHECK(out.report.repeated_triangles == 1);
  CHECK(out.report.flipped_triangles == 24);
  CHECK(out.report.cavities == 1);
  CHECK(out.points.size() == 16);
  CHECK(out.triangles.size() == 24);
}

TEST_CASE("clean: each drop takes only its own, and old ids are kept") {
  // Point 4 is on point 0. Point 6 is one rounding off the line through points 0, 1 and 5.
  const mesh given{
      {{0, 0, 0}, {1, 1, 1}, {0, 1, 0}, {7, 7, 0}, {-0.0, 0, 0}, {3, 3, 3}, {3, 3, 3 + 0x1p-51}},
      {{0, 0, 1}, {0, 1, 2}, {0, 4, 1}, {1, 2, 4}, {0, 1, 5}, {0, 2, 1}, {0, 1, 6}}};
  CHECK(cleaned(given, only(&clean_options::drop_collapsed)).sources == ids{1, 2, 3, 4, 5, 6});
  CHECK(cleaned(given, only(&clean_options::drop_repeated)).sources == ids{0, 1, 4, 5, 6});
  CHECK(cleaned(given, only(&clean_options::drop_unused_points)).points.size() == 6);
  for (const double scale : {1.0, 0x1p-900, 0x1p900}) {
    const mesh scaled = support::moved<double>(given, scale);
    CHECK(cleaned(scaled, only(&clean_options::drop_zero_area)).sources == ids{1, 3, 5, 6});
  }
}

TEST_CASE("clean: bad input and exhausted memory are refused") {
  support::arena memory;
  const auto refusal = [&](const mesh& given, double distance) {
    const auto out = clean_mesh(given.view(), {distance}, support::arena_allocator<>(memory));
    REQUIRE_FALSE(out);
    return out.error().code;
  };
  for (const double distance : {-1.0, HUGE_VAL, std::nan("")}) {
    CHECK(refusal(cube(1), distance) == errc::invalid_argument);
  }
  CHECK(refusal({{{0, 0, 0}}, {{0, 0, 1}}}, 0) == errc::bad_index);
  CHECK(refusal({{{0, HUGE_VAL, 0}}, {}}, 0) == errc::non_finite);

  const mesh given =
      joined({messy(), support::unshared(joined({cube(1, {0, 9, 0}), cube(1, {1, 9, 0})}))});
  support::fail_each_allocation(
      [&](const auto& allocator) { return clean_mesh(given.view(), everything, allocator); });
}

}  // namespace clean_test
