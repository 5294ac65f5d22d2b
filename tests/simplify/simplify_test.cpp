#include <collidra/threads.hpp>

#include <cstring>
#include <string>

#include "../support/failing_allocations.hpp"
#include "checks.hpp"

namespace simplify_test {

TEST_CASE("a simplified mesh is within the bound both ways, and closed") {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    CAPTURE(seed);
    const double distance = 0.04 * static_cast<double>(seed);
    const auto out = simplified(support::rough_ball(3, 0.05, seed), {distance});
    CHECK(out.triangles.size() < 256);
    CHECK(out.points.size() == out.triangles.size() / 2 + 2);  // Euler's formula for a sphere.
  }
  CHECK(simplified(hills(12), {0.1}).triangles.size() < 100);
  simplified(support::triangle_soup(30, 1), {0.3});
}

TEST_CASE("the bound holds after rounding, far from the origin") {
  // Floats are 1/32 apart here, which is half of the distance.
  const auto far_away = support::moved<float>(support::rough_ball(3, 0, 1), 1, {3e5, -3e5, 3e5});
  CHECK(simplified(far_away, {0.06}).triangles.size() < 400);
}

TEST_CASE("a double mesh simplifies alike at any scale") {
  const auto ball = support::rough_ball<double>(2, 0.05, 4);
  const auto plain = simplified(ball, {0.15});
  CHECK(plain.triangles.size() < 100);
  for (const double scale : {0x1p-900, 0x1p900}) {
    const auto scaled = support::moved<double>(ball, scale);
    const auto out = collidra::simplify(scaled.view(), {0.15 * scale});
    REQUIRE(out.has_value());
    CHECK(out->triangles.size() == plain.triangles.size());
    CHECK(out->distance == plain.distance * scale);
  }
}

TEST_CASE("a finely cut floor becomes two triangles, even within a tiny distance") {
  for (const double distance : {1e-6, 0.1}) {
    const auto out = simplified(floor_of(12), {distance});
    CHECK(out.triangles.size() == 2);
    for (const auto& point : out.points) CHECK(point.y == 0.1F);
  }
}

TEST_CASE("a spike that is thinner than the distance keeps its tip") {
  auto source = floor_of(8);
  source.points[40].y = 100;
  const auto out = simplified(source, {2});
  CHECK(std::any_of(out.points.begin(), out.points.end(), [](const auto& p) { return p.y >= 98; }));
}

TEST_CASE("a distance of zero moves nothing") {
  const auto out = simplified(hills(4), {0});
  CHECK(edge_uses(out) == edge_uses(hills(4)));
  CHECK(out.distance == 0);
}

TEST_CASE("a budget is met, with a bound") {
  const auto ball = support::rough_ball(3, 0.01, 2);
  simplify_options options;
  options.max_triangles = 100;
  const auto out = simplified(ball, options);
  CHECK(out.triangles.size() == 100);
  CHECK(out.distance < 0.1);  // 100 equal triangles with corners on the sphere sag by 0.05.

  options.max_triangles = 512;
  CHECK(simplified(ball, options).distance == 0);
  options.max_triangles = 4;
  CHECK(simplified(support::rough_ball(2, 0, 1), options).triangles.size() == 4);
}

TEST_CASE("with both limits, the distance holds and the budget ends the work") {
  const auto ball = support::rough_ball(2, 0, 1);
  CHECK(simplified(ball, {0.5, 60}).triangles.size() == 60);
  CHECK(simplified(ball, {0.05, 4}).triangles.size() > 20);
}

TEST_CASE("simplify refuses what it cannot do") {
  const auto refuses = [](const test_mesh<>& mesh, const simplify_options& options, errc code,
                          const char* words) {
    const auto out = collidra::simplify(mesh.view(), options);
    REQUIRE_FALSE(out.has_value());
    CHECK(out.error().code == code);
    CHECK(std::strstr(out.error().message(), words) != nullptr);
  };
  auto ball = support::octahedron();
  const numbers too_few = {1, 2};
  refuses({}, {1}, errc::no_triangles, "no triangles");
  refuses({{{0, 0, 0}, {1, 0, 0}}, {{0, 1, 1}}}, {1}, errc::no_triangles, "three different");
  refuses(ball, {}, errc::invalid_argument, "give max_distance");
  refuses(ball, {-1}, errc::invalid_argument, "zero or more");
  refuses(ball, {std::nan(""), 4}, errc::invalid_argument, "zero or more");
  refuses(ball, {1, 0, too_few}, errc::count_mismatch, "2 triangle_groups for 8");
  refuses(ball, {HUGE_VAL, 3}, errc::limit_exceeded, "took 4 triangles");
  ball.triangles[5][1] = 9;
  refuses(ball, {1}, errc::bad_index, "triangle 5");
  ball.points[2].x = HUGE_VALF;
  refuses(ball, {1}, errc::non_finite, "point 2");
}

TEST_CASE("simplify tells its progress, and can be cancelled at each report") {
  const auto source = hills(8);
  std::vector<double> told;
  std::size_t last = SIZE_MAX;
  auto listen = [&](double done) {
    told.push_back(done);
    return told.size() != last;
  };
  simplify_options options{0.3};
  options.progress = listen;
  REQUIRE(collidra::simplify(source.view(), options).has_value());
  CHECK(told.front() == 0);
  CHECK(told.back() == 1);
  CHECK(std::is_sorted(told.begin(), told.end()));
  REQUIRE(told.size() > 2);
  for (last = told.size(); last > 0; --last) {
    told.clear();
    const auto out = collidra::simplify(source.view(), options);
    REQUIRE_FALSE(out.has_value());
    CHECK(out.error().code == errc::cancelled);
    CHECK(told.size() == last);
  }
}

TEST_CASE("threads change no bit of a simplified mesh") {
  const auto source = hills(100);
  const collidra::thread_runner runner(3);
  simplify_options options{1, 19900};
  const auto alone = collidra::simplify(source.view(), options);
  options.threads = runner;
  const auto shared = collidra::simplify(source.view(), options);
  CHECK(std::equal(alone->points.begin(), alone->points.end(), shared->points.begin(),
                   shared->points.end()));
  CHECK(std::equal(alone->triangles.begin(), alone->triangles.end(), shared->triangles.begin(),
                   shared->triangles.end()));
  CHECK(alone->distance == shared->distance);
}

TEST_CASE("simplify survives each failed allocation") {
  auto source = support::rough_ball(1, 0.1, 1);
  source.triangles.push_back(source.triangles[0]);
  source.add({5, 5, 5}, {5, 5, 5}, {6, 5, 5});
  support::fail_each_allocation(
      [&](const auto& allocator) { return collidra::simplify(source.view(), {0.5}, allocator); });
}

}  // namespace simplify_test
