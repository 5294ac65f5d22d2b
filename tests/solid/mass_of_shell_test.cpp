#include <collidra/solid/mass_of_shell.hpp>

#include <cmath>

#include "../support/catch.hpp"
#include "../support/meshes.hpp"

namespace mass_of_shell_test {

using namespace collidra;
using support::dvec3;
using mesh = support::test_mesh<double>;

mass_properties<dvec3> weighed(const mesh& sheet, double thickness, double density) {
  const auto found = mass_of_shell(sheet.view(), thickness, density);
  REQUIRE(found);
  return *found;
}

Approx closely(double value) { return Approx(value).epsilon(1e-12); }

TEST_CASE("mass_of_shell: a plate weighs as a box, however it is wound, turned or placed") {
  // 5 by 2 by 0.5, with its long side along (0.6, 0.8, 0) and its short one along z.
  const mesh plate{{{0, 0, 0}, {3, 4, 0}, {3, 4, 2}, {0, 0, 2}}, {{0, 1, 2}, {0, 3, 2}, {1, 1, 2}}};
  for (const double offset : {0.0, 1e9}) {
    const auto body = weighed(support::moved<double>(plate, 1, {offset, 0, 0}), 0.5, 12);
    CHECK(body.volume == closely(5));
    CHECK(body.mass == closely(60));
    CHECK(body.center.x == closely(offset + 1.5));
    CHECK(body.center.z == closely(1));
    const double about_length = 5 * (4 + 0.25), about_normal = 5 * (25 + 4);
    CHECK(body.inertia.zz == closely(5 * (25 + 0.25)));
    CHECK(body.inertia.xx == closely(0.36 * about_length + 0.64 * about_normal));
    CHECK(body.inertia.xy == closely(0.48 * (about_length - about_normal)));
  }
}

TEST_CASE("mass_of_shell: a box's walls, and a hollow sphere") {
  // Six plates of mass 0.4: two across the axis, and four along it at a distance of 1.
  const auto walls = weighed(support::moved<double>(support::unit_cube(), 2), 0.1, 1);
  CHECK(walls.mass == closely(2.4));
  CHECK(walls.inertia.yy == closely(0.4 * (2 * 8 / 12.0 + 4 * (4.01 / 12 + 1))));

  const auto ball = weighed(support::rough_ball<double>(5, 0, 1), 0.01, 1);
  const double pi = std::acos(-1.0);
  const auto between_radii = [](int power) {
    return std::pow(1.005, power) - std::pow(0.995, power);
  };
  CHECK(ball.mass == Approx(4 * pi / 3 * between_radii(3)).epsilon(2e-3));
  CHECK(ball.inertia.xx == Approx(8 * pi / 15 * between_radii(5)).epsilon(3e-3));
}

TEST_CASE("mass_of_shell: density zero, and what is refused") {
  const auto quad = support::quad<double>();
  CHECK(weighed(quad, 2, 0).mass == 0);
  CHECK(weighed(quad, 2, 0).volume == 32);
  const auto refusal = [](const mesh& sheet, double thickness, double density) {
    const auto found = mass_of_shell(sheet.view(), thickness, density);
    REQUIRE_FALSE(found);
    return found.error().code;
  };
  CHECK(refusal({{{0, 0, 0}}, {{0, 0, 1}}}, 1, 1) == errc::bad_index);
  CHECK(refusal(quad, std::nan(""), 1) == errc::non_finite);
  CHECK(refusal(quad, 1, HUGE_VAL) == errc::non_finite);
  CHECK(refusal(quad, -1, 1) == errc::invalid_argument);
  CHECK(refusal(quad, 1, -1) == errc::invalid_argument);
  CHECK(refusal({}, 1, 1) == errc::no_triangles);
  CHECK(refusal(quad, 0, 1) == errc::no_volume);
  CHECK(refusal({{{0, 0, 0}, {1, 1, 1}, {3, 3, 3}}, {{0, 1, 2}}}, 1, 1) == errc::no_volume);
  CHECK(refusal(quad, 1, 1e308) == errc::not_representable);
  CHECK(refusal(support::moved<double>(quad, 1e200), 1, 1) == errc::not_representable);
}

}  // namespace mass_of_shell_test
