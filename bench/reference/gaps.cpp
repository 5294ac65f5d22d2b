#include "gaps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace bench::reference {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

double distance_to_segment(const dvec3& a, const dvec3& b, const dvec3& p) {
  const dvec3 along = b - a;
  const double squared = dot(along, along);
  const double share = squared > 0 ? std::clamp(dot(p - a, along) / squared, 0.0, 1.0) : 0;
  return length(a + along * share - p);
}

dvec3 normal_of(const wide_triangle& corners) {
  return cross(corners[1] - corners[0], corners[2] - corners[0]);
}

double gap_to(const sphere& body, const wide_triangle& corners) {
  return distance_to(corners, wide(body.center)) - body.radius;
}

/// The axis is nearest at an end, or where it meets the plane, or passes a corner or an edge.
double gap_to(const capsule& body, const wide_triangle& corners) {
  const dvec3 start = wide(body.a), axis = wide(body.b) - start;
  double least = std::min(distance_to(corners, start), distance_to(corners, start + axis));
  const auto try_plane = [&](const dvec3& through, const dvec3& normal) {
    const double rate = dot(axis, normal);
    if (rate == 0) return;
    const double share = dot(through - start, normal) / rate;
    if (share > 0 && share < 1) least = std::min(least, distance_to(corners, start + axis * share));
  };
  try_plane(corners[0], normal_of(corners));
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 edge = corners[(i + 1) % 3] - corners[i];
    try_plane(corners[i], axis);
    try_plane(corners[i], cross(edge, cross(edge, axis)));
  }
  return least - body.radius;
}

wide_triangle in_frame(const wide_triangle& corners, const point& center,
                       const collidra::quat<float>& rotation) {
  const dvec3 back = -wide({rotation.x, rotation.y, rotation.z});
  const double w = rotation.w;
  wide_triangle local{};
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 p = corners[i] - wide(center);
    local[i] = p + cross(back, cross(back, p) + p * w) * (2 / (dot(back, back) + w * w));
  }
  return local;
}

/// The widest gap along the thirteen axes that can separate a box from a triangle.
double gap_to(const oriented_box& body, const wide_triangle& corners) {
  const wide_triangle local = in_frame(corners, body.center, body.rotation);
  double widest = -endless;
  const auto try_axis = [&](const dvec3& n) {
    if (length(n) == 0) return;
    const double reach =
        dot(wide(body.half_extents), {std::abs(n.x), std::abs(n.y), std::abs(n.z)});
    const auto [lo, hi] = std::minmax({dot(local[0], n), dot(local[1], n), dot(local[2], n)});
    widest = std::max(widest, (std::max(lo, -hi) - reach) / length(n));
  };
  try_axis(normal_of(local));
  for (const dvec3& side : {dvec3{1, 0, 0}, dvec3{0, 1, 0}, dvec3{0, 0, 1}}) {
    try_axis(side);
    for (std::size_t i = 0; i < 3; ++i) try_axis(cross(side, local[(i + 1) % 3] - local[i]));
  }
  return widest;
}

/// The directions of a hull's faces and edges.
struct hull_directions {
  std::vector<dvec3> points, normals, edges;

  /// A face is three points with no other above them. No four of these points lie in a plane.
  explicit hull_directions(float size) {
    for (const point& p : hull_points(size)) points.push_back(wide(p));
    for (std::size_t i = 0; i < points.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        const std::size_t known = normals.size();
        for (const dvec3& third : points) add_if_face(points[i], points[j], third);
        if (normals.size() > known) edges.push_back(points[i] - points[j]);
      }
    }
  }

  void add_if_face(const dvec3& a, const dvec3& b, const dvec3& c) {
    const dvec3 normal = cross(b - a, c - a);
    const auto is_above = [&](const dvec3& p) { return dot(normal, p - a) > 1e-12; };
    if (length(normal) > 1e-12 && std::none_of(points.begin(), points.end(), is_above))
      normals.push_back(normal);
  }
};

/// The widest gap along any axis that can separate a hull from a triangle.
double gap_to(const oriented_hull& body, const wide_triangle& corners) {
  static std::map<float, hull_directions> by_size;
  const hull_directions& hull = by_size.try_emplace(body.size, body.size).first->second;
  const wide_triangle local = in_frame(corners, body.center, body.rotation);
  double widest = -endless;
  const auto try_axis = [&](const dvec3& n) {
    if (length(n) == 0) return;
    double bottom = endless, top = -endless;
    for (const dvec3& p : hull.points) {
      bottom = std::min(bottom, dot(p, n));
      top = std::max(top, dot(p, n));
    }
    const auto [lo, hi] = std::minmax({dot(local[0], n), dot(local[1], n), dot(local[2], n)});
    widest = std::max(widest, std::max(lo - top, bottom - hi) / length(n));
  };
  try_axis(normal_of(local));
  for (const dvec3& normal : hull.normals) try_axis(normal);
  for (const dvec3& edge : hull.edges) {
    for (std::size_t i = 0; i < 3; ++i) try_axis(cross(edge, local[(i + 1) % 3] - local[i]));
  }
  return widest;
}

/// The least of a convex function on [0, 1], by golden section search.
template <class Function>
double least_of(const Function& height) {
  constexpr double ratio = 0.6180339887498949;
  double from = 0, to = 1, best = ratio, least = height(best);
  for (int step = 0; step < 36; ++step) {
    const double next = to + (from - to) * ratio, value = height(next);
    if (value < least) {
      to = std::exchange(best, next);
      least = value;
    } else {
      from = std::exchange(to, next);
    }
  }
  return least;
}

/// The least, over the triangle, of a point's height above the ends and the side of a frustum.
double gap_to_frustum(const point& from, const point& to, double from_radius, double to_radius,
                      const wide_triangle& corners) {
  const double height = length(wide(to) - wide(from)), slope = (to_radius - from_radius) / height;
  const dvec3 axis = (wide(to) - wide(from)) / height;
  const double cosine = 1 / std::hypot(1.0, slope);
  return least_of([&](double u) {
    const dvec3 start = corners[0] + (corners[1] - corners[0]) * u - wide(from);
    return least_of([&](double v) {
      const dvec3 p = start + (corners[2] - corners[1]) * (u * v);
      const double along = dot(p, axis), aside = length(p - axis * along);
      return std::max({-along, along - height, (aside - from_radius - slope * along) * cosine});
    });
  });
}

double gap_to(const cylinder& body, const wide_triangle& corners) {
  return gap_to_frustum(body.a, body.b, body.radius, body.radius, corners);
}

double gap_to(const cone& body, const wide_triangle& corners) {
  return gap_to_frustum(body.base, body.tip, body.radius, 0, corners);
}

sphere around(const point& a, const point& b, float radius) {
  return {(a + b) * 0.5F, length(b - a) / 2 + radius};
}

sphere sphere_of(const sphere& body) { return body; }
sphere sphere_of(const oriented_box& body) { return {body.center, length(body.half_extents)}; }
sphere sphere_of(const oriented_hull& body) { return {body.center, body.size}; }
sphere sphere_of(const capsule& body) { return around(body.a, body.b, body.radius); }
sphere sphere_of(const cylinder& body) { return around(body.a, body.b, body.radius); }
sphere sphere_of(const cone& body) { return around(body.base, body.tip, body.radius); }

}  // namespace

double distance_to(const wide_triangle& corners, const dvec3& p) {
  const dvec3 normal = normal_of(corners);
  bool is_over_face = true;
  double to_edge = endless;
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 &from = corners[i], &to = corners[(i + 1) % 3];
    is_over_face = is_over_face && dot(cross(to - from, p - from), normal) > 0;
    to_edge = std::min(to_edge, distance_to_segment(from, to, p));
  }
  return is_over_face ? std::abs(dot(p - corners[0], normal)) / length(normal) : to_edge;
}

double gap(const shape& body, const wide_triangle& corners) {
  return std::visit([&](const auto& one) { return gap_to(one, corners); }, body);
}

sphere bounding_sphere(const shape& body) {
  return std::visit([](const auto& one) { return sphere_of(one); }, body);
}

aabb loose_bounds(const shape& body) {
  const auto [center, radius] = bounding_sphere(body);
  const point half{radius, radius, radius};
  return {center - half, center + half};
}

}  // namespace bench::reference
