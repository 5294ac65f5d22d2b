#include <collidra/generate/fit.hpp>
#include <collidra/query/convex_target.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include "../support/failing_allocations.hpp"
#include "clouds.hpp"

namespace fit_test {

using namespace clouds;
using collidra::errc, collidra::fit_box, collidra::fit_capsule, collidra::fit_sphere;

template <class Shape, class Vec>
void check_holds(const collidra::result<Shape>& shape, const std::vector<Vec>& points) {
  REQUIRE(shape.has_value());
  wide furthest = -HUGE_VALL;
  for (const Vec& point : points) furthest = std::max(furthest, distance_outside(*shape, point));
  CHECK(furthest <= 0);
  CHECK(std::all_of(points.begin(), points.end(),
                    [&](const Vec& point) { return collidra::is_inside(*shape, point); }));
}

template <class Vec>
void check_all_hold(const std::vector<Vec>& points) {
  check_holds(fit_box(points), points);
  check_holds(fit_sphere(points), points);
  check_holds(fit_capsule(points), points);
}

void check_sizes(const dvec& half, const std::array<double, 3>& ascending, double margin) {
  std::array<double, 3> found{half.x, half.y, half.z};
  std::sort(found.begin(), found.end());
  for (std::size_t i = 0; i < 3; ++i) CHECK(std::abs(found[i] - ascending[i]) <= margin);
}

/// The smallest sphere has two to four of the points on it, so this tries every such set.
double brute_force_radius(const cloud& points) {
  double least = HUGE_VAL;
  const auto consider = [&](const dvec& center) {
    if (!std::isfinite(length(center))) return;
    double radius = 0;
    for (const dvec& point : points) radius = std::max(radius, length(point - center));
    least = std::min(least, radius);
  };
  for (std::size_t i = 0; i < points.size(); ++i) {
    const dvec o = points[i];
    for (std::size_t j = 0; j < i; ++j) {
      const dvec a = points[j] - o;
      consider(o + a / 2);
      for (std::size_t k = 0; k < j; ++k) {
        const dvec b = points[k] - o, n = cross(a, b);
        const dvec in_plane = o + cross(b * dot(a, a) - a * dot(b, b), n) / (2 * dot(n, n));
        consider(in_plane);
        for (std::size_t l = 0; l < k; ++l) {
          const dvec to_last = points[l] - in_plane, to_first = o - in_plane;
          consider(in_plane +
                   n * (dot(to_last, to_last) - dot(to_first, to_first)) / (2 * dot(n, to_last)));
        }
      }
    }
  }
  return least;
}

TEST_CASE("each fit holds every point, near the origin and 5 km from it") {
  support::random random(1);
  for (const int count : {1, 2, 3, 5, 20}) {
    for (const double away : {0.0, 5000.0}) {
      CAPTURE(count, away);
      const cloud points = turned(pebble(count, random), {}, random.direction() * away);
      check_all_hold(points);
      check_all_hold(as_floats(points));
    }
  }
}

TEST_CASE("a fit holds and hugs the points that its coreset leaves out") {
  // A cylinder of 600 corners, and enough points within it for a second batch.
  support::random random(2);
  cloud points;
  for (int i = 0; i < 8000; ++i) points.push_back(random.in_cube(-0.5, 0.5));
  for (int i = 0; i < 300; ++i) {
    const double angle = std::acos(-1.0) * i / 150;
    for (const double y : {-3.0, 3.0}) points.push_back({std::cos(angle), y, std::sin(angle)});
  }
  points = turned(points, any_rotation(random));
  const auto box = fit_box(points);
  check_holds(box, points);
  check_sizes(box->half_extents, {1, 1, 3}, 1e-4);

  double least = HUGE_VAL;
  for (int step = 0; step < 5000; ++step) {
    const double r = 1 + step * 1e-4, half = 3 - std::sqrt(r * r - 1);
    least = std::min(least, volume_of(collidra::capsule<dvec>{{0, -half, 0}, {0, half, 0}, r}));
  }
  const auto capsule = fit_capsule(points);
  check_holds(capsule, points);
  CHECK(std::abs(volume_of(*capsule) / least - 1) < 1e-3);
}

TEST_CASE("a box along the axes gets exactly itself back") {
  const auto box = fit_box(as_floats(box_corners({0.5, 2, 1.25}, {5000, -3, 0.25})));
  REQUIRE(box.has_value());
  CHECK(box->center == fvec{5000, -3, 0.25F});
  CHECK(box->half_extents == fvec{0.5F, 2, 1.25F});
  CHECK(box->rotation.w == 1);
}

TEST_CASE("a turned cube, plank or rod gets itself back") {
  support::random random(3);
  for (const dvec& half : {dvec{1, 1, 1}, dvec{0.01, 0.3, 2}, dvec{0.001, 0.001, 3}}) {
    for (int round = 0; round < 3; ++round) {
      const cloud points = turned(box_corners(half), any_rotation(random), {1, 2, 3});
      const auto box = fit_box(points);
      REQUIRE(box.has_value());
      check_sizes(box->half_extents, {half.x, half.y, half.z}, 1e-11);
      CHECK(length(box->center - dvec{1, 2, 3}) < 1e-11);
      // No rotation is further than 62.8 degrees from the nearest of a cube's 24.
      CHECK(box->rotation.w > 0.853);
      const fvec rounded = fit_box(as_floats(points))->half_extents;
      check_sizes({rounded.x, rounded.y, rounded.z}, {half.x, half.y, half.z}, 2e-6);
    }
  }
}

TEST_CASE("a regular tetrahedron gets its cube, which lies flat on none of its faces") {
  support::random random(4);
  const cloud corners = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
  check_sizes(fit_box(turned(corners, any_rotation(random)))->half_extents, {1, 1, 1}, 1e-6);
}

TEST_CASE("boxes and capsules are as small as brute force finds") {
  support::random random(5);
  for (const int count : {4, 6, 9, 14, 30}) {
    CAPTURE(count);
    const cloud points = pebble(count, random);
    CHECK(volume_of(*fit_box(points)) <= 1.0001 * brute_force_box(points, 4000, random));
    CHECK(volume_of(*fit_capsule(points)) <= 1.001 * brute_force_capsule(points, 300, random));
  }
}

TEST_CASE("the sphere is the smallest, also for coplanar, cospherical and repeated points") {
  support::random random(6);
  for (int round = 0; round < 300; ++round) {
    CAPTURE(round);
    cloud points;
    for (int i = 0; i < 9; ++i) {
      const dvec at = random.direction(), flat{at.x, at.y, 0};
      const dvec kinds[] = {random.in_cube(-1, 1),
                            at,
                            flat,
                            flat / length(flat),
                            {std::round(at.x), std::round(at.y), std::round(at.z)},
                            {at.x, at.y, std::abs(at.z)}};
      points.push_back(kinds[round % 6]);
    }
    if (round % 12 >= 6) points = turned(points, any_rotation(random));
    CHECK(std::abs(fit_sphere(points)->radius - brute_force_radius(points)) < 1e-12);
  }
  const auto around_cube = fit_sphere(box_corners({1, 1, 1}, {7, 8, 9}));
  CHECK(length(around_cube->center - dvec{7, 8, 9}) < 1e-14);
  CHECK(std::abs(around_cube->radius - std::sqrt(3.0)) < 1e-13);
}

TEST_CASE("a turned capsule gets itself back, and a ball its sphere") {
  support::random random(7);
  cloud ball, pill;
  for (int i = 0; i < 60; ++i) {
    const dvec at = random.direction();
    ball.push_back(at);
    ball.push_back(-at);
    pill.push_back(at + dvec{0, at.y > 0 ? 2.0 : -2.0, 0});
    pill.push_back(dvec{at.x, 0, at.z} / std::hypot(at.x, at.z) + dvec{0, at.y * 2, 0});
  }
  const auto capsule = fit_capsule(turned(pill, any_rotation(random)));
  CHECK(std::abs(capsule->radius - 1) < 1e-4);
  CHECK(std::abs(length(capsule->b - capsule->a) - 4) < 1e-3);
  const auto round = fit_capsule(ball);
  CHECK(round->a == round->b);
  CHECK(std::abs(round->radius - 1) < 1e-12);
}

TEST_CASE("flat points get the least area, a line its length and a point no size") {
  support::random random(8);
  const auto turn = any_rotation(random);
  check_sizes(fit_box(turned(box_corners({0, 1, 2}), turn))->half_extents, {0, 1, 2}, 1e-9);
  check_sizes(fit_box(turned(box_corners({0, 1, 2}), {0.3, 0, 0, 1}))->half_extents, {0, 1, 2},
              1e-9);
  const cloud line = turned({{0, 0, -2}, {0, 0, 0.5}, {0, 0, 2}}, turn);
  check_sizes(fit_box(line)->half_extents, {0, 0, 2}, 1e-9);
  CHECK(fit_capsule(line)->radius < 1e-12);
  const cloud point(3, {1, 2, 3});
  CHECK(fit_box(point)->half_extents == dvec{0, 0, 0});
  CHECK(fit_sphere(point)->radius == 0);
  CHECK(fit_capsule(point)->radius == 0);
}

TEST_CASE("a fit works at any scale, and refuses a shape that overflows") {
  for (const double size : {1e-290, 1e290}) {
    const cloud points = turned(box_corners({size, size, size}), {1, 2, 3, 4});
    check_sizes(fit_box(points)->half_extents / size, {1, 1, 1}, 1e-11);
    CHECK(std::abs(fit_sphere(points)->radius / size - std::sqrt(3.0)) < 1e-12);
  }
  const auto huge = as_floats(box_corners({3e38, 3e38, 3e38}));
  CHECK(fit_box(huge).has_value());
  CHECK(fit_sphere(huge).error().code == errc::not_representable);
  CHECK(fit_capsule(huge).error().code == errc::not_representable);
}

template <class Fit>
void check_failures(const Fit& fit) {
  support::arena memory;
  const support::arena_allocator<> allocator(memory);
  CHECK(fit(cloud{}, {}, allocator).error().code == errc::too_few_points);
  const auto bad = fit(cloud{{0, 0, 0}, {1, std::nan(""), 0}}, {}, allocator);
  CHECK(bad.error().code == errc::non_finite);
  CHECK(bad.error().message() == std::string("point 1: a coordinate is not finite"));

  const cloud points = {{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 1, 3}};
  std::vector<double> shares;
  std::size_t allowed = SIZE_MAX;
  const auto watch = [&](double done) {
    shares.push_back(done);
    return shares.size() <= allowed;
  };
  REQUIRE(fit(points, {watch}, allocator).has_value());
  CHECK(std::is_sorted(shares.begin(), shares.end()));
  CHECK(shares.front() == 0);
  CHECK(shares.back() == 1);
  for (allowed = shares.size(); allowed-- > 0;) {
    shares.clear();
    CHECK(fit(points, {watch}, allocator).error().code == errc::cancelled);
    CHECK(shares.size() == allowed + 1);
  }
  CHECK(memory.live_bytes == 0);
  support::fail_each_allocation([&](const auto& failing) { return fit(points, {}, failing); });
}

TEST_CASE("a fit refuses bad input, can be cancelled, and survives running out of memory") {
  using collidra::fit_options;
  using allocator = support::arena_allocator<>;
  check_failures([](const cloud& points, const fit_options& options, const allocator& memory) {
    return fit_box(points, options, memory);
  });
  check_failures([](const cloud& points, const fit_options& options, const allocator& memory) {
    return fit_sphere(points, options, memory);
  });
  check_failures([](const cloud& points, const fit_options& options, const allocator& memory) {
    return fit_capsule(points, options, memory);
  });
}

}  // namespace fit_test
