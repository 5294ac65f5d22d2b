// A box, sphere or capsule that fits tightly around a set of points.
//
// Each function takes all of a mesh's points, whether or not a triangle uses them. Its shape holds
// every one, in exact arithmetic and as `is_inside` sees it. Points in a plane, on a line or at one
// place succeed, with sizes that are zero but for rounding. Each fails with `too_few_points` for
// none, `non_finite`, `not_representable` if the shape overflows the scalar type, or `cancelled`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../core/progress.hpp"
#include "../core/result.hpp"
#include "../geometry/shapes.hpp"
#include "detail/fit/box.hpp"
#include "detail/fit/capsule.hpp"
#include "detail/fit/enclose.hpp"
#include "detail/fit/sphere.hpp"

namespace collidra {

struct fit_options {
  progress_callback progress = {};
};

inline namespace COLLIDRA_ISA {

/// A box of nearly least volume, or of nearly least area for flat points. Of the rotations that
/// give this box it has the least, and none if the box along the axes is as small.
template <class Vec, class Alloc = default_allocator<>>
result<box<vector_t<Vec>>> fit_box(const mesh_view<Vec>& mesh, const fit_options& options = {},
                                   const Alloc& allocator = Alloc()) {
  using namespace detail;
  fit_cloud<Alloc> cloud(options.progress, allocator);
  if (const auto loaded = cloud.load(mesh); !loaded) return loaded.error();
  const auto axes = find_box_axes(cloud);
  if (!axes) return axes.error();
  if (const auto going = cloud.report(1); !going) return going.error();
  return enclosing_box(mesh, cloud.frame, cloud.points, *axes);
}

/// The smallest sphere, but for rounding.
template <class Vec, class Alloc = default_allocator<>>
result<sphere<vector_t<Vec>>> fit_sphere(const mesh_view<Vec>& mesh,
                                         const fit_options& options = {},
                                         const Alloc& allocator = Alloc()) {
  using namespace detail;
  fit_cloud<Alloc> cloud(options.progress, allocator);
  if (const auto loaded = cloud.load(mesh); !loaded) return loaded.error();
  result<void> going;
  const auto goes_on = [&](double share) {
    going = cloud.report(share);
    return going.has_value();
  };
  const auto point_at = [&](std::size_t number) { return cloud.points[number]; };
  const dvec3 center = smallest_ball(cloud.points.size(), point_at, goes_on).center;
  if (!going || !goes_on(1)) return going.error();
  const auto ball = enclosing_capsule(mesh, cloud.frame, center, center);
  if (!ball) return ball.error();
  return sphere<vector_t<Vec>>{ball->a, ball->radius};
}

/// A capsule of nearly least volume. It is the smallest sphere, with equal ends, if none is
/// smaller.
template <class Vec, class Alloc = default_allocator<>>
result<capsule<vector_t<Vec>>> fit_capsule(const mesh_view<Vec>& mesh,
                                           const fit_options& options = {},
                                           const Alloc& allocator = Alloc()) {
  using namespace detail;
  fit_cloud<Alloc> cloud(options.progress, allocator);
  if (const auto loaded = cloud.load(mesh); !loaded) return loaded.error();
  const auto found = find_capsule(cloud);
  if (!found) return found.error();
  if (const auto going = cloud.report(1); !going) return going.error();
  const dvec3 half_axis = found->axis * found->half_length;
  return enclosing_capsule(mesh, cloud.frame, found->center - half_axis, found->center + half_axis);
}

/// The same three, for a contiguous range of points.
template <class Points, class Alloc = default_allocator<>,
          std::enable_if_t<detail::is_range<const Points>, int> = 0>
auto fit_box(const Points& points, const fit_options& options = {},
             const Alloc& allocator = Alloc()) {
  return fit_box(view_mesh(points, span<const std::uint32_t>()), options, allocator);
}

template <class Points, class Alloc = default_allocator<>,
          std::enable_if_t<detail::is_range<const Points>, int> = 0>
auto fit_sphere(const Points& points, const fit_options& options = {},
                const Alloc& allocator = Alloc()) {
  return fit_sphere(view_mesh(points, span<const std::uint32_t>()), options, allocator);
}

template <class Points, class Alloc = default_allocator<>,
          std::enable_if_t<detail::is_range<const Points>, int> = 0>
auto fit_capsule(const Points& points, const fit_options& options = {},
                 const Alloc& allocator = Alloc()) {
  return fit_capsule(view_mesh(points, span<const std::uint32_t>()), options, allocator);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
