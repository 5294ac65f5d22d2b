// The points that a shape is fitted to, and the few of them that its search works on (a coreset).
#pragma once

#include <cmath>
#include <cstddef>

#include "../../../core/buffer.hpp"
#include "../../../core/progress.hpp"
#include "../../../core/validate_mesh.hpp"
#include "../../../geometry/detail/bounds.hpp"
#include "../../../solid/build_hull.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

using fit_points = span<const dvec3>;

/// A search works in a frame where the points reach to about 1, so that nothing overflows.
struct fit_frame {
  dvec3 origin;
  double scale;  ///< A power of two.
  dvec3 reach;   ///< The half extents of the points' bounds, scaled.
  /// The rounding of the input's coordinates, scaled. Every width counts as this much more, so that
  /// flat shapes compare by area, and lines by length.
  double grain;

  dvec3 to_input(const dvec3& point) const { return origin + point * (1 / scale); }
};

template <class Alloc>
class fit_cloud {
public:
  fit_cloud(const progress_callback& progress, const Alloc& allocator)
      : points(allocator), coreset(allocator), progress_(progress) {}

  buffer<dvec3, Alloc> points, coreset;
  fit_frame frame{};

  template <class Vec>
  result<void> load(const mesh_view<Vec>& input) {
    if (input.point_count() == 0) return fail(errc::too_few_points, nowhere, "a fit needs a point");
    if (!points.reserve(input.point_count())) return out_of_memory();
    bounds<double> box = no_bounds<double>;
    for (std::size_t number = 0; number < input.point_count(); ++number) {
      const dvec3 at = widen(from_host(input.point(number)));
      if (!is_finite(at)) return non_finite_point(number);
      box = merged(box, {at, at});
      points.push_reserved(at);
    }
    const dvec3 middle = box.lo * 0.5 + box.hi * 0.5, half = box.hi * 0.5 - box.lo * 0.5;
    int exponent = 0;
    ::frexp(max_abs(half), &exponent);
    const double scale = ::ldexp(1.0, clamped(-exponent, -1000, 1000));
    const double size = max_abs(middle) * scale;
    frame = {middle, scale, half * scale, mul(minimum(size, 1e20) + 1, epsilon<scalar_t<Vec>>)};
    for (dvec3& point : points) point = (point - middle) * scale;
    return report(0);
  }

  result<void> report(double share) const {
    if (!progress_(share)) return cancelled();
    return {};
  }

  /// Starts the coreset as a simplified hull, which it returns. The points are taken in batches, so
  /// that there may be any number and the host can cancel. This is the first half of the progress.
  result<convex_hull<dvec3, Alloc>> start_coreset() {
    constexpr std::size_t batch = 8192, most_corners = 128;
    for (std::size_t done = 0;;) {
      const std::size_t count = minimum(batch, points.size() - done);
      if (!coreset.append(points.data() + done, count)) return out_of_memory();
      auto hull = build_hull(coreset, {most_corners, 0}, points.get_allocator());
      if (!hull) return hull;
      coreset.clear();
      for (const dvec3& corner : hull->points()) coreset.push_reserved(corner);
      done += count;
      const double share = static_cast<double>(done) / static_cast<double>(2 * points.size());
      if (const auto going = report(share); !going) return going.error();
      if (done == points.size()) return hull;
    }
  }

  /// Adds to the coreset the point of greatest `distance_outside` in each of 27 parts of the
  /// bounds. Returns false if memory ran out.
  template <class Distance>
  [[nodiscard]] bool add_outliers(const Distance& distance_outside) {
    const dvec3* outliers[27] = {};
    double furthest[27] = {};
    const dvec3 third = frame.reach / 3;
    for (const dvec3& point : points) {
      const double distance = distance_outside(point);
      if (!(distance > 0x1p-40)) continue;
      int part = 0;
      for (int axis = 0; axis < 3; ++axis) {
        part = 3 * part + int{point[axis] > -third[axis]} + int{point[axis] > third[axis]};
      }
      if (distance <= furthest[part]) continue;
      furthest[part] = distance;
      outliers[part] = &point;
    }
    for (const dvec3* const outlier : outliers) {
      if (outlier != nullptr && !coreset.push_back(*outlier)) return false;
    }
    return true;
  }

private:
  const progress_callback& progress_;
};

/// Along the two points that are furthest apart, or x if all are one.
inline dvec3 diameter_direction(fit_points points) {
  dvec3 longest{0, 0, 0};
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const dvec3 across = points[i] - points[j];
      if (dot(across, across) > dot(longest, longest)) longest = across;
    }
  }
  return max_abs(longest) > 0 ? normalized(longest) : dvec3{1, 0, 0};
}

/// Directions through a 6 x 6 grid on three faces of a cube. Any line is within 14 degrees of one.
inline constexpr int grid_direction_count = 108;

inline dvec3 grid_direction(int number) {
  const int axis = number / 36, row = number / 6 % 6, column = number % 6;
  dvec3 direction{};
  direction[axis] = 6;
  direction[(axis + 1) % 3] = 2 * row - 5;
  direction[(axis + 2) % 3] = 2 * column - 5;
  return normalized(direction);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
