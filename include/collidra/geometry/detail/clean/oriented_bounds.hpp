// Oriented bounding boxes (OBBs), which stay tight around long, thin triangles at any angle
// (Gottschalk, Lin and Manocha, "OBBTree", 1996).
#pragma once

#include "../../../core/mesh_view.hpp"
#include "../../../core/vec3.hpp"
#include "../bounds.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A box in the image of a linear map. Any such map keeps what touches touching, so a poor choice
/// of axes costs only time.
class oriented_bounds {
public:
  /// Around the triangles that `for_each(visit)` visits. `reach` is at least the size of any
  /// coordinate, theirs or a query's.
  template <class ForEach>
  oriented_bounds(const ForEach& for_each, double reach) {
    dvec3 normal{0, 0, 0}, longest{0, 0, 0};
    for_each([&](const corners<double>& triangle) {
      const dvec3 ab = triangle.b - triangle.a, ac = triangle.c - triangle.a, own = cross(ab, ac);
      normal = dot(normal, own) < 0 ? normal - own : normal + own;
      for (const dvec3& edge : {ab, ac}) {
        if (dot(edge, edge) > dot(longest, longest)) longest = edge;
      }
    });
    axes_[0] = normalized(normal);
    axes_[1] = normalized(cross(axes_[0], longest));
    axes_[2] = cross(axes_[0], axes_[1]);

    bounds<double> box = no_bounds<double>;
    for_each([&](const corners<double>& triangle) {
      box = merged(box,
                   bounds_of<double>({mapped(triangle.a), mapped(triangle.b), mapped(triangle.c)}));
    });
    const double padding = mul(reach, rounding_allowance);
    center_ = (box.lo + box.hi) * 0.5;
    half_extent_ = (box.hi - box.lo) * 0.5 + dvec3{padding, padding, padding};
  }

  /// The separating axis test. It is true of whatever touches, and the triangle may be degenerate.
  bool may_touch(const corners<double>& triangle) const {
    const dvec3 a = mapped(triangle.a) - center_, b = mapped(triangle.b) - center_,
                c = mapped(triangle.c) - center_;
    if (!boxes_overlap(bounds_of<double>({a, b, c}), {-half_extent_, half_extent_})) return false;
    const auto separates = [&](const dvec3& axis) {
      const double radius = dot(abs(axis), half_extent_) + smallest_normal<double>;
      const double p = dot(axis, a), q = dot(axis, b), r = dot(axis, c);
      return minimum(minimum(p, q), r) > radius || maximum(maximum(p, q), r) < -radius;
    };
    for (const dvec3& edge : {b - a, c - b, a - c}) {
      if (separates({0, edge.z, -edge.y}) || separates({-edge.z, 0, edge.x}) ||
          separates({edge.y, -edge.x, 0}))
        return false;
    }
    return !separates(cross(b - a, c - a));
  }

private:
  /// Mapping both sides and projecting take under 32 roundings of 2^-53, each of a number below
  /// four times the reach.
  static constexpr double rounding_allowance = 0x1p-46;

  dvec3 mapped(const dvec3& point) const {
    return {dot(axes_[0], point), dot(axes_[1], point), dot(axes_[2], point)};
  }

  dvec3 axes_[3], center_, half_extent_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
