#include <collidra/format/edit_model.hpp>
#include <collidra/format/read_model.hpp>

#include <cmath>
#include <string>

#include "../support/failing_allocations.hpp"
#include "../support/reference_data.hpp"
#include "cleaning.hpp"

namespace clean_test {

using loop = std::vector<dvec3>;
constexpr double whole_turn = 6.283185307179586;
const clean_options closing = only(&clean_options::close_holes);

clean_options closing_up_to(double area) {
  clean_options options = closing;
  options.max_hole_area = area;
  return options;
}

outcome closed(const mesh& given, const clean_options& options = closing) {
  outcome out = cleaned(given, options);
  REQUIRE(is_closed(out));
  REQUIRE((out.points == given.points));
  REQUIRE(out.triangles.size() == given.triangles.size() + out.closing.added_triangles);
  return out;
}

mesh without(mesh given, std::initializer_list<int> descending_ids) {
  for (const int id : descending_ids) given.triangles.erase(given.triangles.begin() + id);
  return given;
}

/// A wall one unit high that hangs from an anticlockwise loop, with a pointed bottom.
mesh cup(const loop& top, const dvec3& tip = {0, 0, -2}) {
  mesh out;
  for (std::size_t i = 0; i < top.size(); ++i) {
    const dvec3 a = top[i], b = top[(i + 1) % top.size()], down{0, 0, -1};
    out.add(b, a, a + down);
    out.add(b, a + down, b + down);
    out.add(b + down, a + down, tip);
  }
  return out;
}

/// A unit circle at `height`, which rises and falls twice by `wave`.
loop circle(int count, double height, double wave = 0, double phase = 0) {
  loop out;
  for (int i = 0; i < count; ++i) {
    const double angle = whole_turn * (i + phase) / count;
    out.push_back({std::cos(angle), std::sin(angle), height + wave * std::sin(2 * angle)});
  }
  return out;
}

mesh cone_on(const loop& rim, const dvec3& tip) {
  mesh out{rim, {}};
  const std::uint32_t count = out.add_point(tip);
  for (std::uint32_t i = 0; i < count; ++i) out.triangles.push_back({i, (i + 1) % count, count});
  return out;
}

TEST_CASE("close: a hole is filled and reported, up to the limit") {
  const mesh given = joined({without(cube(2), {1, 0}), without(cube(1, {5, 0, 0}), {4})});
  const outcome out = closed(given);
  CHECK(volume_of(out) == 9);
  CHECK(out.closing.holes == 2);
  CHECK(out.closing.cracks == 0);
  CHECK(out.closing.open_edges == 7);
  CHECK(out.closing.open_length == Approx(10 + std::sqrt(2)));
  CHECK(out.closing.added_area == 4.5);
  CHECK(closed(given, closing_up_to(4)).closing.holes_left == 0);
  CHECK(closed(given, closing_up_to(HUGE_VAL)).closing.holes == 2);
  const outcome partly = cleaned(given, closing_up_to(3.9));
  CHECK(partly.closing.holes_left == 1);
  CHECK(partly.closing.added_area == 0.5);
  for (const double scale : {0x1p-500, 0x1p500}) {
    CHECK(closed(support::moved<double>(given, scale)).closing.added_area == 4.5 * scale * scale);
  }
}

TEST_CASE("close: a T-junction takes one sliver, whatever the limit") {
  mesh given = cube(2);
  const std::uint32_t middle = given.add_point({0, 0, 1});
  given.triangles[0] = {0, middle, 6};
  given.triangles.push_back({middle, 4, 6});
  clean_options options = closing_up_to(0);
  options.drop_zero_area = true;
  const outcome out = closed(given, options);
  CHECK(out.closing.cracks == 1);
  CHECK(out.closing.added_triangles == 1);
  CHECK(out.closing.added_area == 0);
}

TEST_CASE("close: a crack between two long rims is stitched across") {
  const struct {
    int above, below;
    double gap, wave;
  } cases[] = {{64, 64, 1e-6, 0}, {200, 317, 1e-4, 0.3}, {48, 31, 0, 0}, {3000, 2100, 6e-3, 0.3}};
  for (const auto& [above, below, gap, wave] : cases) {
    CAPTURE(above);
    const mesh given = joined({cone_on(circle(above, gap, wave, 0.3), {0, 0, 2}),
                               inverted(cone_on(circle(below, 0, wave), {0, 0, -2}))});
    const outcome out = closed(given, closing_up_to(0));
    const double sagitta = 1 - std::cos(whole_turn / 2 / std::min(above, below));
    CHECK(out.closing.added_area < 1.5 * whole_turn * (gap + sagitta));
    CHECK(out.closing.cracks == 1);
  }
}

TEST_CASE("close: triangles that all miss each other a little are stitched") {
  support::random numbers(3);
  const mesh ball = support::rough_ball<double>(3, 0.1, 5);
  mesh given = support::unshared(ball);
  for (dvec3& point : given.points) {
    for (int axis = 0; axis < 3; ++axis) point[axis] += numbers.between(-1e-6, 1e-6);
  }
  const outcome out = closed(given, closing_up_to(0));
  CHECK(out.closing.added_area < 1e-5 * out.closing.open_length);
  CHECK(volume_of(out) == Approx(volume_of(ball)).epsilon(1e-5));
}

TEST_CASE("close: a narrow band is capped at both ends, not doubled") {
  mesh band = stretched(without(cube(1), {3, 2, 1, 0}), {0.001, 1, 1}, {});
  CHECK(volume_of(closed(band)) == Approx(0.001));
  const mesh ribbon = stretched(support::quad<double>(), {1e4, 1, 1}, {});
  CHECK(cleaned(ribbon, closing_up_to(0)).closing.holes_left == 1);
}

TEST_CASE("close: halves that face opposite ways across a crack are capped, and can be turned") {
  clean_options both = closing;
  both.fix_winding = true;
  const mesh given =
      joined({cone_on(circle(4, 1e-6), {0, 0, 3}), cone_on(circle(4, 0), {0, 0, -3})});
  CHECK(volume_of(closed(given, both)) == Approx(4));
}

TEST_CASE("close: a flat concave hole is covered exactly") {
  loop comb{{0, -1, 0}, {400, -1, 0}};
  for (double x = 400; x > 0; x -= 2) {  // NOLINT(bugprone-*): whole numbers.
    comb.insert(comb.end(), {{x, 9, 0}, {x - 1, 9, 0}, {x - 1, 0, 0}, {x - 2, 0, 0}});
  }
  CHECK(closed(cup(comb)).closing.added_area == 400 + 200 * 9);
}

TEST_CASE("close: a bent hole gets a small area") {
  // Two faces of a cube, and no triangulation of their rim has less.
  CHECK(closed(without(cube(1), {5, 4, 1, 0})).closing.added_area <= 2);
  // The saddle z = 0.6 x y spans this rim with an area of 3.41.
  CHECK(closed(cup(circle(500, 0, 0.3))).closing.added_area < 3.41 * 1.1);
  // A slit that goes most of the way round, 0.001 wide and less than 7 long.
  loop slit = circle(400, 0, 0.3);
  slit.resize(350);
  for (std::size_t i = 350; i-- > 0;) slit.push_back(slit[i] + dvec3{0, 0, 0.001});
  CHECK(closed(cone_on(slit, {0, 0, 5})).closing.added_area < 0.007);
}

/// A box of cells, 9 by 9 by 1, whose top lacks the cells that `is_missing` picks.
template <class IsMissing>
mesh tray(IsMissing is_missing) {
  mesh top;
  loop rim;
  for (int i = 0; i < 81; ++i) {
    const int row = i / 9;
    if (is_missing(i % 9, row)) continue;
    const double x = i % 9, y = row;
    top.add({x, y, 0}, {x + 1, y, 0}, {x + 1, y + 1, 0});
    top.add({x, y, 0}, {x + 1, y + 1, 0}, {x, y + 1, 0});
  }
  for (int i = 0; i < 36; ++i) {
    const double t = i % 9;
    rim.push_back(loop{{t, 0, 0}, {9, t, 0}, {9 - t, 9, 0}, {0, 9 - t, 0}}[std::size_t(i / 9)]);
  }
  return joined({top, cup(rim)});
}

TEST_CASE("close: holes that touch, and holes with islands, are covered exactly") {
  const outcome ring = closed(
      tray([](int x, int y) { return std::max(std::abs(x - 4), std::abs(y - 4)) % 2 == 1; }));
  CHECK(ring.closing.holes == 2);
  CHECK(ring.closing.added_area == 8 + 24);
  support::random numbers(8);
  for (std::uint32_t round = 0; round < 60; ++round) {
    CAPTURE(round);
    int missing = 0;
    const mesh given = tray([&](int x, int y) {
      const bool is_missing = x % 8 != 0 && y % 8 != 0 && numbers.below(8) <= round % 7;
      missing += is_missing;
      return is_missing;
    });
    CHECK(closed(given).closing.added_area == missing);
  }
}

TEST_CASE("close: a lone sheet gets a back, and under a limit only its holes are filled") {
  const mesh sheet =
      without(support::height_field<double>(4, [](double, double) { return 0.0; }), {10});
  CHECK(volume_of(closed(sheet)) == 0);
  const outcome out = cleaned(sheet, closing_up_to(2));
  CHECK(out.closing.added_triangles == 1);
  CHECK(out.closing.holes_left == 1);
}

TEST_CASE("close: a flipped triangle is turned, not covered") {
  mesh given = without(cube(1), {11});
  std::swap(given.triangles[0][1], given.triangles[0][2]);
  const outcome out = closed(given);
  CHECK(out.report.flipped_triangles == 1);
  CHECK(out.closing.added_triangles == 1);
  CHECK(volume_of(closed(inverted(given))) == -1);

  clean_options both = closing;
  both.fix_winding = true;
  const outcome hollow =
      closed(joined({inverted(without(cube(4), {3})), cube(1, {1, 1, 1})}), both);
  CHECK(volume_of(hollow) == 63);
  CHECK(hollow.report.flipped_triangles == 23);
  CHECK(hollow.report.cavities == 1);
  CHECK(hollow.report.open_shells == 0);
}

TEST_CASE("close: any tangle is closed, and then stays as it is") {
  support::random numbers(21);
  for (std::uint32_t round = 0; round < 600; ++round) {
    CAPTURE(round);
    mesh given;
    const std::uint32_t count = 4 + numbers.below(40), side = 2 + numbers.below(8);
    const auto pick = [&] {
      return numbers.below(side) + (round % 3 == 0 ? numbers.between(0, 0.01) : 0);
    };
    for (std::uint32_t i = 0; i < count; ++i) {
      given.points.push_back({pick(), pick(), round % 2 == 0 ? 0 : pick()});
    }
    for (std::uint32_t left = numbers.below(50); left > 0; --left) {
      given.triangles.push_back({numbers.below(count), numbers.below(count), numbers.below(count)});
    }
    const outcome out = closed(round % 25 == 0 ? support::moved<double>(given, 1e307) : given);
    REQUIRE((cleaned(out, closing).triangles == out.triangles));
    clean_options options =
        combination(numbers.below(32), round % 5 == 0 ? std::optional(1.0) : std::nullopt);
    options.close_holes = true;
    REQUIRE(is_closed(cleaned(given, options)));
  }
}

TEST_CASE("close: a patch between parts joins the part and the material beside it") {
  const std::string text =
      "o floor\nusemtl stone\nv 0 0 0\nv 0 2 0\nv 1 0 0\nvt 0 0\nf 1/1 2/1 3/1\n"
      "o walls\nusemtl wood\nv 0 0 0\nv 1 0 0\nv 0 0 3\nv 0 2 0\nf 4/1 5/1 6/1\n"
      "o back\nusemtl iron\nv 0 0 0\nv 0 0 3\nv 0 2 0\nf 8/1 9/1 10/1\n";
  const auto given = read_model<dvec3>(text.data(), text.size());
  REQUIRE(given);
  support::arena memory;
  closing_report report;
  const auto out = clean_model(*given, closing, report, support::arena_allocator<>(memory));
  REQUIRE(out);
  CHECK(report.added_area == 3.5);
  CHECK(is_closed(copy_of(out->model.mesh())));
  CHECK(volume_of(copy_of(out->model.mesh())) == 1);
  for (std::uint32_t number = 0; number < 3; ++number) {
    const model_part& part = out->model.parts()[number];
    for (std::uint32_t i = 0; i < part.triangle_count; ++i) {
      const std::uint32_t id = part.first_triangle + i;
      CHECK(out->source_triangles[id] == number);
      CHECK(out->model.triangle_material(id) == given->triangle_material(number));
      CHECK(out->model.texture_triangle(id).has_value() == (i == 0));
      for (const std::uint32_t corner : out->model.mesh().triangle(id)) {
        CHECK(corner - part.first_point < part.point_count);
      }
    }
  }
  support::fail_each_allocation(
      [&](const auto& allocator) { return clean_model(*given, closing, allocator); });
}

TEST_CASE("close: a bad limit and exhausted memory are refused") {
  support::arena memory;
  mesh given = joined(
      {cone_on(circle(70, 1e-4, 0.3), {0, 0, 2}), inverted(cone_on(circle(50, 0, 0.3), {0, 0, -2})),
       cone_on(circle(70, 9, 0.3), {0, 0, 12}), without(cube(1, {5, 5, 5}), {5, 4, 1, 0}),
       cone_on({{20, 0, 0}, {29, 0, 0}, {20, 9, 0}}, {22, 2, 9}),
       cone_on({{21, 1, 0}, {21, 3, 0}, {23, 1, 0}}, {22, 2, 1})});
  for (const double limit : {-1.0, -HUGE_VAL, std::nan("")}) {
    const auto out =
        clean_mesh(given.view(), closing_up_to(limit), support::arena_allocator<>(memory));
    REQUIRE_FALSE(out);
    CHECK(out.error().code == errc::invalid_argument);
  }
  std::swap(given.triangles[0][1], given.triangles[0][2]);
  support::fail_each_allocation(
      [&](const auto& allocator) { return clean_mesh(given.view(), closing, allocator); });
}

TEST_CASE("close: reference meshes", "[.data]") {
  const auto closed_file = [](const std::string& name) {
    const std::string bytes = support::read_whole_file(support::data_path(name));
    const auto file = read_model<dvec3>(bytes.data(), bytes.size());
    REQUIRE(file);
    return closed(copy_of(file->mesh()));
  };
  CHECK(volume_of(closed_file("meshes/imperfect/t_junction.obj")) == 1);
  const outcome pinhole = closed_file("meshes/imperfect/pinhole.obj");
  CHECK(volume_of(pinhole) == Approx(1 - 1e-9).epsilon(1e-12));
  CHECK(pinhole.closing.added_area == Approx(1e-6));
  // By a separate program that caps each rim with a fan from its centroid. The rocks' are bent.
  CHECK(volume_of(closed_file("props/chair.b3collider")) == Approx(0.24720145).epsilon(1e-6));
  CHECK(volume_of(closed_file("props/link.b3collider")) == Approx(1.1146166e-4).epsilon(1e-6));
  CHECK(volume_of(closed_file("props/rocks.b3collider")) == Approx(34.146).epsilon(1e-3));
}

}  // namespace clean_test
