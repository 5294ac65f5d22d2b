// Choosing the side that each shell faces.
#pragma once

#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/result.hpp"
#include "../../clean_options.hpp"
#include "nesting.hpp"
#include "shells.hpp"

namespace collidra::detail {

enum class triangle_action : std::uint8_t { kept, flipped, dropped };

inline namespace COLLIDRA_ISA {

inline triangle_indices with_action(const triangle_indices& triangle, triangle_action action) {
  if (action != triangle_action::flipped) return triangle;
  return {triangle[0], triangle[2], triangle[1]};
}

/// Of a shell whose triangles are all wound like its first.
struct shell_measures {
  bounds<double> box = no_bounds<double>;
  double volume = 0;              ///< Times six.
  double volume_error_bound = 0;  ///< On its rounding error.
  double area_balance = 0;        ///< Twice the unflipped area minus the flipped.
  double area_error_bound = 0;

  /// False if rounding would decide.
  bool is_mostly_flipped() const { return area_balance < -area_error_bound; }
};

template <class Alloc>
shell_measures measure_shell(const mesh_view<dvec3>& mesh, span<const std::uint32_t> ids,
                             const shell_finder<Alloc>& finder) {
  shell_measures sum;
  const dvec3 apex = corners_of(mesh, ids[0]).a;
  for (const std::uint32_t id : ids) {
    const corners<double> triangle = corners_of(mesh, id);
    const dvec3 ab = triangle.b - triangle.a, ac = triangle.c - triangle.a;
    const dvec3 normal = cross(ab, ac), to_a = triangle.a - apex;
    const double sign = finder.needs_flip(id) ? -1 : 1;
    const double size = max_abs(ab) * max_abs(ac) * max_abs(to_a);
    sum.box = merged(sum.box, bounds_of(triangle));
    sum.volume += mul(sign, dot(to_a, normal));
    sum.volume_error_bound += mul(determinant_error, size) + mul(epsilon<double>, abs(sum.volume));
    sum.area_balance += mul(sign, length(normal));
    sum.area_error_bound += mul(determinant_error, max_abs(ab) * max_abs(ac)) +
                            mul(epsilon<double>, abs(sum.area_balance));
  }
  return sum;
}

/// Marks the triangles to flip, and counts the shells. In `triangles`, unlike in `given`, equal
/// positions have one number.
template <class Alloc>
result<void> choose_winding(span<const dvec3> points, span<const triangle_indices> triangles,
                            span<const triangle_indices> given, span<triangle_action> actions,
                            clean_report& report, const Alloc& allocator) {
  const mesh_view<dvec3> mesh = view_mesh(points, triangles);
  shell_finder<Alloc> finder(allocator);
  if (!finder.find(triangles, given)) return out_of_memory();
  const auto orient = [&](span<const std::uint32_t> ids, bool flips_first) {
    for (const std::uint32_t id : ids) {
      if (finder.needs_flip(id) == flips_first || actions[id] == triangle_action::dropped) continue;
      actions[id] = triangle_action::flipped;
      ++report.flipped_triangles;
    }
  };

  buffer<closed_shell, Alloc> closed(allocator);
  for (const mesh_shell& found : finder.shells()) {
    if (!found.is_orientable) {
      ++report.non_orientable_shells;
      continue;
    }
    const shell_measures measures = measure_shell(mesh, found.ids, finder);
    if (found.is_closed && abs(measures.volume) > measures.volume_error_bound) {
      if (!closed.push_back({found.ids, measures.box, measures.volume})) return out_of_memory();
    } else {
      // An open shell has no outside, so it keeps the winding that most of its area has. If
      // rounding would decide, it keeps that of its first triangle.
      ++report.open_shells;
      orient(found.ids, measures.is_mostly_flipped());
    }
  }

  buffer<triangle_indices, Alloc> consistent(allocator);
  if (!consistent.reserve(triangles.size())) return out_of_memory();
  for (std::uint32_t id = 0; id < triangles.size(); ++id) {
    const triangle_action action =
        finder.needs_flip(id) ? triangle_action::flipped : triangle_action::kept;
    consistent.push_reserved(with_action(triangles[id], action));
  }
  shell_nesting<Alloc> nesting(view_mesh(points, consistent), allocator);
  if (!nesting.mark_cavities(closed)) return out_of_memory();
  for (const closed_shell& shell : closed) {
    ++report.closed_shells;
    if (shell.is_cavity) ++report.cavities;
    orient(shell.ids, (shell.volume < 0) != shell.is_cavity);
  }
  return {};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
