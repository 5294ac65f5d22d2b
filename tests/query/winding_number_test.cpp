// Winding numbers against the sum of every triangle's solid angle.
#include <collidra/query/bounds_of.hpp>
#include <collidra/query/point/signed_closest_point.hpp>
#include <collidra/threads.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "../support/failing_allocations.hpp"
#include "../support/indexes.hpp"
#include "../support/meshes.hpp"

namespace winding_number_tests {
namespace {

using namespace collidra;
using vec = vec3<float>;
using detail::dvec3;
using detail::widen;

template <class Index>
double summed_solid_angles(const Index& index, const vec& point) {
  double sum = 0;
  for (std::uint32_t id = 0; id < index.mesh().triangle_count(); ++id) {
    const auto corners = triangle_corners(index, id);
    const auto toward = [&](std::size_t i) {
      const dvec3 offset = widen(corners[i]) - widen(point);
      return offset / length(offset);
    };
    const dvec3 a = toward(0), b = toward(1), c = toward(2);
    sum += 2 * std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return sum / (4 * detail::pi);
}

}  // namespace

TEST_CASE("the winding number is the mesh's solid angle, also in line with edges and corners") {
  // On a lattice, the ray meets corners and runs along edges all the time.
  support::random numbers(16);
  const auto on_lattice = [&] {
    const auto one = [&] { return static_cast<float>(numbers.below(5)); };
    return vec{one(), one(), one()};
  };
  int compared = 0;
  for (int round = 0; round < 60; ++round) {
    support::test_mesh<float> mesh;
    for (int i = 0; i < 7; ++i) mesh.points.push_back(on_lattice());
    for (int i = 0; i < 6; ++i)
      mesh.triangles.push_back({numbers.below(7), numbers.below(7), numbers.below(7)});
    const auto tree = build_bvh(mesh.view());
    const auto solid = build_winding_solid(*tree);
    support::for_each_backend([&] {
      for (int i = 0; i < 40; ++i) {
        const vec point = on_lattice() - vec{0.5F * static_cast<float>(i % 4), 0, 0};
        INFO("round " << round << " at " << point.x << ' ' << point.y << ' ' << point.z);
        const auto winding = winding_number(*solid, point);
        if (closest_point(*tree, point)->distance < 1e-6) continue;
        REQUIRE(winding);
        REQUIRE(*winding == Approx(summed_solid_angles(*tree, point)).epsilon(0).margin(1e-12));
        ++compared;
      }
    });
  }
  CHECK(compared > 4000);
}

TEST_CASE("a few missing triangles change no sign away from their holes") {
  const auto whole = support::rough_ball<float>(3, 0.05, 2);
  auto holed = support::unshared(whole);
  for (const int id : {400, 300, 200, 100, 0}) holed.triangles.erase(holed.triangles.begin() + id);
  const auto closed_tree = build_bvh(whole.view()), tree = build_bvh(holed.view());
  const auto solid = build_winding_solid(*tree);
  CHECK(solid->open_edge_count() == 15);
  CHECK(build_winding_solid(*closed_tree)->open_edge_count() == 0);

  support::random numbers(3);
  int wrong_by_one_ray = 0;
  for (int i = 0; i < 3000; ++i) {
    const vec point = detail::convert<float>(numbers.in_cube(-1.1, 1.1));
    const float expected = *signed_distance(*closed_tree, point);
    if (std::abs(expected) < 0.05) continue;
    wrong_by_one_ray += is_inside(*tree, point) != (expected < 0);
    REQUIRE((*signed_distance(*solid, point) < 0) == (expected < 0));
  }
  CHECK(wrong_by_one_ray > 0);
}

TEST_CASE("a placed solid winds as its triangles do in the world, and a mirror keeps its inside") {
  auto mesh = support::rough_ball<float>(1, 0.2, 5);
  mesh.triangles.resize(27);
  const auto tree = build_bvh(mesh.view());
  const auto placed = place(*tree, pose<vec>{{5000, 0, 0}, {1, 2, 3, 4}}, {-2, 1, 3});
  const auto solid = build_winding_solid(*placed);
  support::random numbers(4);
  for (int i = 0; i < 200; ++i) {
    const vec point = vec{5000, 0, 0} + detail::convert<float>(numbers.in_cube(-2, 2));
    // The corners come in the mesh's own order, which a mirror makes clockwise.
    REQUIRE(*winding_number(*solid, point) ==
            Approx(-summed_solid_angles(*placed, point)).margin(1e-10));
  }
  CHECK(*winding_number(*solid, {5000, 0, 0}) > 0.5);
}

TEST_CASE("a box without a lid has known winding numbers, and bad input finds nothing") {
  auto mesh = support::unit_cube<float>();
  const auto is_lid = [&](const triangle_indices& t) {
    return mesh.points[t[0]].y + mesh.points[t[1]].y + mesh.points[t[2]].y == 3;
  };
  mesh.triangles.erase(std::remove_if(mesh.triangles.begin(), mesh.triangles.end(), is_lid),
                       mesh.triangles.end());
  const auto tree = build_bvh(mesh.view());
  const auto solid = build_winding_solid(*tree);
  CHECK(*winding_number(*solid, {0.5F, 0.5F, 0.5F}) == Approx(5.0 / 6).epsilon(1e-14));
  CHECK(*winding_number(*solid, {0.5F, 1.5F, 0.5F}) == Approx(1.0 / 6).epsilon(1e-14));
  CHECK(is_inside(*solid, {0.5F, 0.999F, 0.5F}));
  CHECK_FALSE(is_inside(*solid, {0.5F, 1.001F, 0.5F}));
  CHECK_FALSE(winding_number(*solid, {0, 0.5F, 0.25F}));
  CHECK(is_inside(*solid, {0, 0.5F, 0.25F}));
  const vec bad{NAN, 0, 0};
  CHECK_FALSE(winding_number(*solid, bad));
  CHECK_FALSE(is_inside(*solid, bad));
  CHECK_FALSE(signed_closest_point(*solid, bad));
  support::fail_each_allocation(
      [&](const auto& allocator) { return build_winding_solid(*tree, allocator); });
}

TEST_CASE("a signed hit points out of the solid, alone and in a batch on threads") {
  const auto cube = support::unit_cube<float>();
  const auto tree = build_bvh(cube.view());
  const auto solid = build_winding_solid(*tree);
  std::vector<vec> points;
  for (int i = 0; i <= 320; ++i) points.push_back({static_cast<float>(i) / 256 - 1, 0.5F, 0.375F});
  std::vector<std::optional<signed_hit<vec>>> hits(points.size());
  thread_runner runner(3);
  query_options band;
  band.max_distance = 0.75;
  signed_closest_point_batch(*solid, points, hits, runner, band);
  for (std::size_t i = 0; i < points.size(); ++i) {
    INFO("x " << points[i].x);
    REQUIRE(hits[i].has_value() == (points[i].x >= -0.75F));
    if (!hits[i]) continue;
    REQUIRE(hits[i]->distance == -points[i].x);
    REQUIRE(hits[i]->point == vec{0, 0.5F, 0.375F});
    REQUIRE(hits[i]->direction == vec{-1, 0, 0});
    REQUIRE(signed_closest_point(*tree, points[i])->distance == -points[i].x);
  }
  const vec past_edge = signed_closest_point(*tree, {4, 5, 0.5F})->direction;
  CHECK(past_edge == vec{0.6F, 0.8F, 0});
}

}  // namespace winding_number_tests
