// The points that a hull is built from, exact orientation tests, and the initial simplex.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/id_table.hpp"
#include "../../../core/validate_mesh.hpp"
#include "../../../geometry/detail/bounds.hpp"
#include "../../../geometry/detail/predicates/exact.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct hull_point {
  dvec3 at;              ///< Times the `hull_frame`'s scale.
  std::uint32_t source;  ///< Its number in the input.
  std::uint32_t face;    ///< One that it lies strictly outside of, or `no_id`.
  std::uint32_t next;    ///< The next point outside the same face.
};

struct hull_frame {
  double scale;        ///< A power of two.
  bounds<double> box;  ///< Of the scaled points.
};

/// Scales the largest coordinate to about 2^200 and takes those below 2^-250 as zero, which no
/// `float` is. Then no product of four overflows, and no bit of a product of three underflows.
template <class Vec, class Alloc>
result<hull_frame> load_hull_points(const mesh_view<Vec>& input,
                                    buffer<hull_point, Alloc>& points) {
  if (!points.reserve(input.point_count())) return out_of_memory();
  bounds<double> box = no_bounds<double>;
  for (std::uint32_t number = 0; number < input.point_count(); ++number) {
    const dvec3 at = widen(from_host(input.point(number)));
    if (!is_finite(at)) return non_finite_point(number);
    box = merged(box, {at, at});
    points.push_reserved({at, number, no_id, no_id});
  }
  int exponent = 0;
  ::frexp(maximum(max_abs(box.lo), max_abs(box.hi)), &exponent);
  const double scale = ::ldexp(1.0, minimum(200 - exponent, 1000));
  const auto scaled = [scale](const dvec3& v) {
    const auto kept = [](double x) { return abs(x) < 0x1p-250 ? 0 : x; };
    return dvec3{kept(v.x * scale), kept(v.y * scale), kept(v.z * scale)};
  };
  for (hull_point& point : points) point.at = scaled(point.at);
  return hull_frame{scale, {scaled(box.lo), scaled(box.hi)}};
}

inline double distance_to_segment(const dvec3& a, const dvec3& b, const dvec3& point) {
  const dvec3 along = b - a, offset = point - a;
  const double share = a == b ? 0 : clamped(dot(offset, along) / dot(along, along), 0, 1);
  return length(offset - along * share);
}

inline double distance_to_triangle(const corners<double>& triangle, const dvec3& point) {
  const auto& [a, b, c] = triangle;
  const dvec3 normal = normalized(area_normal(triangle));
  const auto is_within = [&](const dvec3& from, const dvec3& to) {
    return dot(cross(to - from, point - from), normal) > 0;
  };
  if (is_within(a, b) && is_within(b, c) && is_within(c, a)) {
    return abs(dot(point - a, normal));
  }
  return minimum(minimum(distance_to_segment(a, b, point), distance_to_segment(b, c, point)),
                 distance_to_segment(c, a, point));
}

/// The first point with the greatest `score(position)`.
template <class Score>
std::uint32_t best_point(span<const hull_point> points, Score score) {
  std::uint32_t best = 0;
  double best_score = -infinity<double>;
  for (std::uint32_t number = 0; number < points.size(); ++number) {
    const double value = score(points[number].at);
    if (value > best_score) {
      best = number;
      best_score = value;
    }
  }
  return best;
}

/// The first `dimension + 1` corners span all the points. Those of a line are its ends, and the
/// last of a solid's is in front of the other three.
struct hull_simplex {
  int dimension;
  std::uint32_t corner[4];
};

/// Quickhull's initial simplex, chosen to be large. Its dimension is exact.
inline hull_simplex find_simplex(span<const hull_point> points, const hull_frame& frame) {
  const int axis = max_axis(frame.box.hi - frame.box.lo);
  const std::uint32_t first = best_point(points, [axis](const dvec3& p) { return -p[axis]; });
  const dvec3 a = points[first].at;
  const std::uint32_t second = best_point(points, [axis](const dvec3& p) { return p[axis]; });
  const dvec3 b = points[second].at;
  if (a == b) return {0, {first}};

  const auto width = [&](const dvec3& p) { return max_abs(area_normal({a, b, p})); };
  const std::uint32_t third = best_point(points, width);
  const dvec3 c = points[third].at;
  if (width(c) == 0) return {1, {first, second}};

  const dvec3 normal = area_normal({a, b, c});
  const auto height = [&](const dvec3& p) { return height_over(a, b, c, p); };
  std::uint32_t fourth =
      best_point(points, [&](const dvec3& p) { return abs(dot(normal, p - a)); });
  if (height(points[fourth].at) == 0) {
    fourth = best_point(points, [&](const dvec3& p) { return abs(height(p)); });
  }
  const double side = height(points[fourth].at);
  if (side == 0) return {2, {first, second, third}};
  if (side < 0) return {3, {second, first, third, fourth}};
  return {3, {first, second, third, fourth}};
}

/// The error of a simplified hull.
struct hull_loss {
  double distance = 0;  ///< Scaled, as the points are.
  double share_kept = 1;
};

/// A point or facet by its size. No two are equal, so every standard library orders them alike.
struct ranked {
  double size;
  std::uint32_t number;

  bool operator<(const ranked& other) const {
    return size != other.size ? size < other.size : number > other.number;
  }
};

template <class Alloc>
[[nodiscard]] bool push_ranked(buffer<ranked, Alloc>& heap, ranked entry) {
  if (!heap.push_back(entry)) return false;
  std::push_heap(heap.begin(), heap.end());
  return true;
}

template <class Alloc>
std::uint32_t pop_largest(buffer<ranked, Alloc>& heap) {
  std::pop_heap(heap.begin(), heap.end());
  const std::uint32_t number = heap.back().number;
  heap.pop_back();
  return number;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
