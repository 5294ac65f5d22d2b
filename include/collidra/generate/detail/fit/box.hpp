// A box of nearly least volume. Each start is the best box with one given axis, which has a side
// along an edge of the points' outline (Freeman and Shapira 1975). Nelder-Mead then refines the
// rotation, as in Chang, Gorissen and Melchior, "Fast oriented bounding box optimization on the
// rotation group SO(3, R)" (2011), since the smallest box need not lie flat on any face.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../geometry/detail/convex/convex.hpp"
#include "../../../geometry/transform.hpp"
#include "nelder_mead.hpp"
#include "search.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct fitted_box {
  matrix3<double> axes;
  bounds<double> extent;  ///< Along the axes.
  double volume;

  static fitted_box along(const matrix3<double>& turn, fit_points points, double grain) {
    bounds<double> box = no_bounds<double>;
    for (const dvec3& point : points) {
      const dvec3 local = transposed_times(turn, point);
      box = merged(box, {local, local});
    }
    const dvec3 size = box.hi - box.lo;
    return {turn, box, (size.x + grain) * (size.y + grain) * (size.z + grain)};
  }

  fitted_box around(fit_points points, double grain) const { return along(axes, points, grain); }

  fitted_box refined(fit_points points, double grain, int runs) const {
    // A turn that mixes a long side with a short one changes the volume fast, so it is slowed.
    const dvec3 size = extent.hi - extent.lo + dvec3{grain, grain, grain};
    const auto rate = [](double a, double b) { return minimum(a, b) / maximum(a, b); };
    const dvec3 rates{rate(size.y, size.z), rate(size.z, size.x), rate(size.x, size.y)};
    const auto turned = [&](const double* x) {
      const matrix3<double> turn =
          rotation_matrix({mul(x[0], rates.x), mul(x[1], rates.y), mul(x[2], rates.z), 1});
      return along({times(axes, turn.x), times(axes, turn.y), times(axes, turn.z)}, points, grain);
    };
    return turned(minimize<3>(runs, [&](const double* x) { return turned(x).volume; }).x);
  }

  double distance_outside(const dvec3& point) const {
    const dvec3 local = transposed_times(axes, point);
    const dvec3 beyond = max_each(extent.lo - local, local - extent.hi);
    return beyond[max_axis(beyond)];
  }

  /// To within 4 degrees, whichever axis is called which.
  bool is_turned_like(const fitted_box& other) const {
    return max_abs(transposed_times(axes, other.axes.x)) > 0.9975 &&
           max_abs(transposed_times(axes, other.axes.y)) > 0.9975;
  }
};

/// Adds the smallest box with the axis `up`. Returns false if memory ran out.
template <class Alloc>
bool add_box_start(fit_search<fitted_box, Alloc>& search, const fit_cloud<Alloc>& cloud,
                   const dvec3& up) {
  const dvec3 u = perpendicular_to(up), v = cross(up, u);
  buffer<hull_point, Alloc> outline(cloud.points.get_allocator());
  if (!outline.reserve(cloud.coreset.size())) return false;
  for (const dvec3& point : cloud.coreset) {
    const auto number = static_cast<std::uint32_t>(outline.size());
    outline.push_reserved({{dot(point, u), dot(point, v), 0}, number, no_id, no_id});
  }
  if (!keep_outline(outline, 2)) return false;

  const double grain = cloud.frame.grain;
  dvec3 side = u;
  double least = infinity<double>;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const dvec3 edge = normalized(outline[(i + 1) % outline.size()].at - outline[i].at);
    bounds<double> box = no_bounds<double>;
    for (const hull_point& corner : outline) {
      const dvec3 local{dot(edge, corner.at), cross(edge, corner.at).z, 0};
      box = merged(box, {local, local});
    }
    const double area = (box.hi.x - box.lo.x + grain) * (box.hi.y - box.lo.y + grain);
    if (area < least && max_abs(edge) > 0) {
      least = area;
      side = u * edge.x + v * edge.y;
    }
  }
  return search.add_start(fitted_box::along({side, cross(up, side), up}, cloud.coreset, grain));
}

/// Of the 24 rotations that give the same box, the one that turns least.
inline matrix3<double> least_turn(const matrix3<double>& axes) {
  const dvec3 choices[] = {axes.x, axes.y, axes.z, -axes.x, -axes.y, -axes.z};
  const auto trace = [](const matrix3<double>& m) { return m.x.x + m.y.y + m.z.z; };
  matrix3<double> best = axes;
  for (int i = 0; i < 6; ++i) {
    for (int j = 0; j < 6; ++j) {
      const matrix3<double> tried{choices[i], choices[j], cross(choices[i], choices[j])};
      if (i % 3 != j % 3 && trace(tried) > trace(best)) best = tried;
    }
  }
  return best;
}

template <class Alloc>
result<matrix3<double>> find_box_axes(fit_cloud<Alloc>& cloud) {
  const auto hull = cloud.start_coreset();
  if (!hull) return hull.error();
  fit_search<fitted_box, Alloc> search(cloud);
  bool had_room = add_box_start(search, cloud, diameter_direction(cloud.coreset));
  for (const plane<dvec3>& face : hull->planes()) {
    had_room = had_room && add_box_start(search, cloud, face.normal);
  }
  for (int number = 0; number < grid_direction_count; ++number) {
    had_room = had_room && add_box_start(search, cloud, grid_direction(number));
  }
  if (!had_room) return out_of_memory();
  const result<fitted_box> best = search.run(24);
  if (!best) return best.error();

  // A turn that gains no more than rounding is not worth having.
  const matrix3<double> unturned{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  const double plain = fitted_box::along(unturned, cloud.points, cloud.frame.grain).volume;
  return plain <= mul(best->volume, 1 + 0x1p-30) ? unturned : least_turn(best->axes);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
