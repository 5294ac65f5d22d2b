// A solid convex piece as planes and triangles, for distances to it.
#pragma once

#include <cstddef>

#include "piece.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Alloc>
class polytope {
public:
  struct face {
    cut_plane plane;
    corners<double> triangle;
  };

  explicit polytope(const Alloc& allocator) : faces_(allocator) {}

  [[nodiscard]] bool add(const corners<double>& triangle) {
    const dvec3 normal = normalized(area_normal(triangle));
    for (const dvec3& at : {triangle.a, triangle.b, triangle.c}) box_ = merged(box_, {at, at});
    return faces_.push_back({{normal, dot(normal, triangle.a)}, triangle});
  }

  span<const face> faces() const { return faces_; }

  bool contains(const dvec3& point) const {
    if (box_distance(point) > 0) return false;
    for (const face& side : faces_) {
      if (side.plane.height_of(point) > 0) return false;
    }
    return true;
  }

  /// Exact between `floor` and `ceiling`. Otherwise it is on the same side of them as the truth.
  double distance(const dvec3& point, double floor, double ceiling) const {
    if (box_distance(point) >= ceiling) return ceiling;
    const face* highest = nullptr;
    double height = 0;
    for (const face& side : faces_) {
      const double own = side.plane.height_of(point);
      highest = own > height ? &side : highest;
      height = maximum(height, own);
    }
    if (highest == nullptr || height >= ceiling) return height;
    double least = distance_to_triangle(highest->triangle, point);
    for (const face& side : faces_) {
      if (least <= maximum(floor, height + rounding)) break;
      if (side.plane.height_of(point) > -rounding)
        least = minimum(least, distance_to_triangle(side.triangle, point));
    }
    return least;
  }

private:
  /// Of a height. Coplanar triangles may disagree by this on whether a point is above them.
  static constexpr double rounding = 0x1p-40;

  double box_distance(const dvec3& point) const {
    return max_abs(max_each(max_each(box_.lo - point, point - box_.hi), {0, 0, 0}));
  }

  buffer<face, Alloc> faces_;
  bounds<double> box_ = no_bounds<double>;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
