// Closing open meshes that touch, cross or repeat each other.

#include <cmath>

#include "../support/failing_allocations.hpp"
#include "cleaning.hpp"

namespace clean_test::touching {

const clean_options closing = only(&clean_options::close_holes);
const clean_options closing_outward{std::nullopt, false, false, false, false, true, true};

/// A unit cube without one face: 0 is -x, 1 is +x, and so on to +z.
mesh open_box(const dvec3& corner, std::uint32_t face) {
  const mesh whole = cube(1, corner);
  mesh out{whole.points, {}};
  const int axis = static_cast<int>(face / 2);
  for (std::size_t id = 0; id < 12; ++id) {
    const dvec3 sum = whole.corner(id, 0) + whole.corner(id, 1) + whole.corner(id, 2);
    if (std::abs(sum[axis] / 3 - corner[axis] - face % 2) > 0.1) {
      out.triangles.push_back(whole.triangles[id]);
    }
  }
  return out;
}

mesh welded(const mesh& given) { return cleaned(given, {0.0}); }

/// Whether the points from `first` on, eight of them, are used by a closed box and nothing else.
bool is_closed_alone(const mesh& all, std::uint32_t first) {
  mesh box{all.points, {}};
  for (const auto& triangle : all.triangles) {
    if (triangle[0] - first < 8) box.triangles.push_back(triangle);
  }
  return is_closed(box) && volume_of(box) == Approx(1);
}

TEST_CASE("close: open boxes on a grid keep their winding and their volume") {
  support::random numbers(16);
  for (std::uint32_t round = 0; round < 300; ++round) {
    CAPTURE(round);
    mesh given;
    std::map<std::array<double, 3>, int> mouths;  // By the cell that they open into.
    bool is_ambiguous = false;
    const std::uint32_t count = 2 + numbers.below(3);
    for (ids cells; cells.size() < count;) {
      const std::uint32_t cell = numbers.below(12), y = cell / 3 % 2, z = cell / 6;
      if (std::count(cells.begin(), cells.end(), cell) != 0) continue;
      cells.push_back(cell);
      const std::uint32_t face = numbers.below(6);
      std::array<double, 3> at{double(cell % 3), double(y), double(z)};
      append(given, open_box({at[0], at[1], at[2]}, face));
      at[face / 2] += face % 2 == 0 ? -1 : 1;
      // Only their point numbers tell three such boxes from a solid that fills the cell too.
      if (++mouths[at] == 3) is_ambiguous = true;
    }
    int form = 0;
    for (const mesh& each : {given, welded(given), support::unshared(given)}) {
      CAPTURE(++form);
      const outcome out = cleaned(each, closing);
      CHECK(is_closed(out));
      CHECK(out.report.flipped_triangles == 0);
      if (form == 1 || !is_ambiguous) CHECK(volume_of(out) == count);
    }
    CHECK(volume_of(cleaned(given, closing_outward)) == count);
  }
}

TEST_CASE("close: a second copy of an open solid is closed too, and not cancelled") {
  const mesh twice = joined({open_box({}, 4), open_box({}, 4), cube(2, {3, 0, 0})});
  for (const mesh& given : {twice, welded(twice), support::unshared(twice)}) {
    CHECK(volume_of(cleaned(given, closing)) == 10);
    clean_options options = closing;
    options.drop_repeated = true;
    CHECK(volume_of(cleaned(given, options)) == 9);
  }
  CHECK(volume_of(cleaned(twice, closing_outward)) == 10);
}

TEST_CASE("close: a region that faces the wrong way is turned beside a hole") {
  mesh given = open_box({}, 5);
  for (std::size_t id = 0; id < 2; ++id) std::swap(given.triangles[id][1], given.triangles[id][2]);
  for (const mesh& each : {given, support::unshared(given)}) {
    const outcome out = cleaned(each, closing);
    CHECK(out.report.flipped_triangles == 2);
    CHECK(out.closing.added_area == 1);
  }
}

TEST_CASE("close: flat cards that cross each get a back, and enclose nothing") {
  support::random numbers(4);
  mesh grass;
  for (int card = 0; card < 300; ++card) {
    const dvec3 middle{numbers.between(0, 3), 0, numbers.between(0, 3)}, up{0, 1, 0};
    const double angle = numbers.between(0, 6);
    const dvec3 half{std::cos(angle) / 2, 0, std::sin(angle) / 2};
    grass.add(middle - half, middle + half, middle + half + up);
    grass.add(middle - half, middle + half + up, middle - half + up);
  }
  const outcome out = cleaned(grass, closing);
  CHECK(out.closing.holes == 300);
  CHECK(out.closing.cracks == 0);
  CHECK(std::abs(volume_of(out)) < 1e-10);
}

TEST_CASE("close: cracks are found among long edges whose boxes all overlap") {
  support::random numbers(5);
  const auto spoke = [](int i) {
    return dvec3{std::cos(i * 0.0314159), std::sin(i * 0.0314159), 0};
  };
  mesh spindle;
  for (int i = 0; i < 200; ++i) {
    spindle.add(spoke(i), spoke((i + 1) % 200), {0, 0, 1});
    spindle.add(spoke((i + 1) % 200), spoke(i), {0, 0, -1});
  }
  mesh given = support::unshared(spindle);
  for (dvec3& point : given.points) {
    for (int axis = 0; axis < 3; ++axis) point[axis] += numbers.between(-1e-5, 1e-5);
  }
  const outcome out = cleaned(given, closing);
  CHECK(volume_of(out) == Approx(volume_of(spindle)).epsilon(1e-4));
}

TEST_CASE("close: boxes that stand side by side are closed one by one") {
  for (const double gap : {0.0, 1e-6, 1e-3}) {
    CAPTURE(gap);
    mesh given;
    for (int i = 0; i < 9; ++i) {
      const int row = i / 3;
      append(given, open_box(dvec3{double(i % 3), double(row), 0} * (1 + gap), 4));
    }
    const outcome out = cleaned(given, closing);
    CHECK(out.closing.holes == 9);
    for (std::uint32_t box = 0; box < 9; ++box) CHECK(is_closed_alone(out, 8 * box));
  }
  const mesh pair = joined({open_box({}, 1), open_box({1, 0, 0}, 4)});
  support::fail_each_allocation(
      [&](const auto& allocator) { return clean_mesh(pair.view(), closing_outward, allocator); });
}

TEST_CASE("close: sheets that meet along short seams are one band") {
  for (const double gap : {0.0, 1e-7}) {
    mesh band;
    const dvec3 square[] = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, up{0, 0, 0.125};
    for (int side = 0; side < 4; ++side) {
      const dvec3 a = square[side] + up * gap, b = square[(side + 1) % 4], m = (a + b) * 0.5;
      append(band,
             {{a, m, b, b + up, m + up, a + up}, {{0, 1, 4}, {0, 4, 5}, {1, 2, 3}, {1, 3, 4}}});
    }
    CHECK(volume_of(cleaned(band, closing)) == Approx(0.5));
  }
}

}  // namespace clean_test::touching
