// Collects and checks manifolds.
#pragma once

#include <collidra/query/manifold.hpp>

#include <algorithm>
#include <set>
#include <vector>

#include "pairs.hpp"

namespace convex_tests {

using manifolds = std::vector<manifold<vec3<float>>>;
using point = vec3<float>;
inline constexpr point up{0, 1, 0};

template <class Vec>
struct manifold_list {
  std::vector<manifold<Vec>> all;
  void operator()(const manifold<Vec>& found) { all.push_back(found); }
};

template <class Vec = point, class Target, class Shape>
std::vector<manifold<Vec>> manifolds_of(const Target& target, const Shape& shape,
                                        double margin = 0) {
  manifold_list<Vec> found;
  query_options options;
  options.margin = margin;
  for_each_manifold(target, shape, found, options);
  return found.all;
}

inline std::multiset<std::uint32_t> ids_in(const manifolds& all) {
  std::multiset<std::uint32_t> ids;
  for (const auto& one : all) {
    for (std::uint32_t i = 0; i < one.count; ++i) ids.insert(one.points[i].id);
  }
  return ids;
}

/// Checks that a manifold has just these points, in any order.
inline void expect_points(const manifold<point>& found, const point& normal, double depth,
                          const std::vector<point>& expected, double tolerance = 1e-5) {
  CHECK(length(found.normal - normal) < tolerance);
  REQUIRE(found.count == expected.size());
  for (const point& wanted : expected) {
    CAPTURE(wanted.x, wanted.y, wanted.z);
    CHECK(std::count_if(found.points, found.points + found.count, [&](const auto& one) {
            return length(one.point - wanted) < tolerance;
          }) == 1);
  }
  for (std::uint32_t i = 0; i < found.count; ++i)
    CHECK(found.points[i].depth == Approx(depth).margin(tolerance));
}

inline void expect_points(const manifolds& found, const point& normal, double depth,
                          const std::vector<point>& expected) {
  REQUIRE(found.size() == 1);
  expect_points(found[0], normal, depth, expected);
}

inline std::vector<point> rectangle(float x0, float z0, float x1, float z1) {
  return {{x0, 0, z0}, {x1, 0, z0}, {x0, 0, z1}, {x1, 0, z1}};
}

}  // namespace convex_tests
