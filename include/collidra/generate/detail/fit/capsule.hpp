// A capsule of nearly least volume. Each start takes the smallest circle across a direction, and
// pulls the ends in. Nelder-Mead then refines the axis and the radius: a little more radius than
// the points need often saves more in length.
#pragma once

#include <cstddef>

#include "../../../geometry/detail/convex/convex.hpp"
#include "nelder_mead.hpp"
#include "search.hpp"
#include "sphere.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct fitted_capsule {
  dvec3 center, axis;  ///< The axis has length 1.
  double half_length, radius;
  double volume;  ///< Over pi.

  /// The shortest on a line, with a radius of `least_radius` or else the least that will do.
  static fitted_capsule on_line(const dvec3& origin, const dvec3& direction, double least_radius,
                                fit_points points, double grain) {
    const auto squared_distance = [&](const dvec3& point) {
      const dvec3 across = cross(point - origin, direction);
      return dot(across, across);
    };
    double squared = mul(least_radius, least_radius);
    for (const dvec3& point : points) squared = maximum(squared, squared_distance(point));
    double top = -infinity<double>, bottom = infinity<double>;
    for (const dvec3& point : points) {
      const double height = dot(point - origin, direction);
      const double cap = square_root(squared - squared_distance(point));
      top = maximum(top, height - cap);
      bottom = minimum(bottom, height + cap);
    }
    const double half = maximum(top - bottom, 0) / 2, r = square_root(squared), padded = r + grain;
    return {origin + direction * ((top + bottom) / 2), direction, half, r,
            padded * padded * (mul(half, 2) + padded * 4 / 3)};
  }

  static fitted_capsule along(const dvec3& direction, fit_points points, double grain) {
    const dvec3 u = perpendicular_to(direction), v = cross(direction, u);
    const auto projected = [&](std::size_t i) {
      return dvec3{dot(points[i], u), dot(points[i], v), 0};
    };
    const dvec3 at = smallest_ball(points.size(), projected, [](double) { return true; }).center;
    return on_line(u * at.x + v * at.y, direction, 0, points, grain);
  }

  fitted_capsule around(fit_points points, double grain) const {
    return on_line(center, axis, radius, points, grain);
  }

  fitted_capsule refined(fit_points points, double grain, int runs) const {
    const dvec3 u = perpendicular_to(axis), v = cross(axis, u);
    const double size = radius + grain, tilt = size / (size + half_length);
    const auto changed = [&](const double* x) {
      return on_line(center + (u * x[0] + v * x[1]) * size,
                     normalized(axis + (u * x[2] + v * x[3]) * tilt), radius + mul(x[4], size),
                     points, grain);
    };
    // A radius below what the points need has no effect. The penalty keeps the simplex off that
    // plateau.
    const auto cost = [&](const double* x) {
      const fitted_capsule tried = changed(x);
      const double lack = (tried.radius - radius) / size - x[4];
      return mul(tried.volume, 1 + mul(lack, lack));
    };
    return changed(minimize<5>(runs, cost).x);
  }

  double distance_outside(const dvec3& point) const {
    const dvec3 offset = point - center;
    return length(offset - axis * clamped(dot(offset, axis), -half_length, half_length)) - radius;
  }

  /// To within 10 degrees.
  bool is_turned_like(const fitted_capsule& other) const {
    return abs(dot(axis, other.axis)) > 0.985;
  }
};

template <class Alloc>
result<fitted_capsule> find_capsule(fit_cloud<Alloc>& cloud) {
  if (const auto hull = cloud.start_coreset(); !hull) return hull.error();
  const double grain = cloud.frame.grain;
  fit_search<fitted_capsule, Alloc> search(cloud);
  bool had_room = true;
  const auto add = [&](const dvec3& direction) {
    had_room = had_room && search.add_start(fitted_capsule::along(direction, cloud.coreset, grain));
  };
  for (const dvec3& axis : {dvec3{0, 1, 0}, dvec3{0, 0, 1}, dvec3{1, 0, 0}}) add(axis);
  add(diameter_direction(cloud.coreset));
  for (int number = 0; number < grid_direction_count; ++number) add(grid_direction(number));
  if (!had_room) return out_of_memory();
  const result<fitted_capsule> best = search.run(12);
  if (!best) return best.error();

  // The smallest sphere is a capsule too, and one that a search only approaches.
  const fitted_ball ball = smallest_ball(
      cloud.points.size(), [&](std::size_t i) { return cloud.points[i]; },
      [](double) { return true; });
  const double radius = square_root(ball.squared_radius), padded = radius + grain;
  const fitted_capsule round{ball.center, {0, 1, 0}, 0, radius, padded * padded * padded * 4 / 3};
  return round.volume <= mul(best->volume, 1 + 0x1p-30) ? round : *best;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
