// Adding to a plan the flips and the triangles that close the mesh.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../core/detail/counting_sort.hpp"
#include "holes/close.hpp"
#include "holes/flips.hpp"
#include "holes/pieces.hpp"
#include "plan.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The mesh as a plan leaves it so far, under its own ids, and then the added triangles.
template <class Alloc>
struct planned_shape {
  owned_mesh<dvec3, Alloc> by_position;  ///< Dropped triangles are collapsed.
  buffer<triangle_indices, Alloc> given;
};

/// Flips triangles in both the shape and the plan, where a second flip undoes the first.
template <class Alloc>
void apply_flips(planned_shape<Alloc>& shape, span<const triangle_action> flips,
                 clean_plan<Alloc>& plan) {
  auto& triangles = shape.by_position.triangles;
  for (std::size_t id = 0; id < triangles.size(); ++id) {
    if (flips[id] == triangle_action::kept) continue;
    triangles[id] = with_action(triangles[id], flips[id]);
    shape.given[id] = with_action(shape.given[id], flips[id]);
    if (id >= plan.actions.size()) {
      plan.added[id - plan.actions.size()].corners = shape.given[id];
    } else if (plan.actions[id] == triangle_action::kept) {
      plan.actions[id] = triangle_action::flipped;
      ++plan.report.flipped_triangles;
    } else {
      plan.actions[id] = triangle_action::kept;
      --plan.report.flipped_triangles;
    }
  }
}

/// Lists each open edge as often as it lacks a partner.
template <class Alloc>
[[nodiscard]] bool list_open_edges(span<const triangle_indices> triangles, std::size_t point_count,
                                   buffer<directed_edge, Alloc>& open) {
  triangle_fans<Alloc> fans(open.get_allocator());
  bool fits = true;
  const auto add = [&](const directed_edge& edge, std::int64_t excess) {
    fits = fits && open.resize(open.size() + static_cast<std::size_t>(excess), edge);
  };
  open.clear();
  return fans.build(triangles, point_count) &&
         for_each_unbalanced_edge(triangles, point_count, fans, open.get_allocator(), add) && fits;
}

/// A triangle that faces the wrong way has open edges too, each listed twice, but is no hole.
template <class Alloc>
[[nodiscard]] bool flip_miswound(planned_shape<Alloc>& shape, const clean_options& options,
                                 clean_plan<Alloc>& plan, buffer<directed_edge, Alloc>& open) {
  const auto is_repeat = [](const directed_edge& a, const directed_edge& b) {
    return a.from == b.from && a.to == b.to;
  };
  if (std::adjacent_find(open.begin(), open.end(), is_repeat) == open.end()) return true;
  const owned_mesh<dvec3, Alloc>& mesh = shape.by_position;
  buffer<triangle_action, Alloc> flips(open.get_allocator());
  if (!flips.resize(mesh.triangles.size(), triangle_action::kept) ||
      !choose_evident_flips(mesh.mesh(), mesh.triangles, shape.given, options.fix_winding, flips,
                            open.get_allocator())) {
    return false;
  }
  apply_flips(shape, flips, plan);
  return list_open_edges(mesh.triangles, mesh.points.size(), open);
}

template <class Alloc>
[[nodiscard]] bool close_shape(planned_shape<Alloc>& shape, const clean_options& options,
                               clean_plan<Alloc>& plan) {
  const Alloc allocator = plan.actions.get_allocator();
  const owned_mesh<dvec3, Alloc>& mesh = shape.by_position;
  buffer<directed_edge, Alloc> open(allocator);
  if (!list_open_edges(mesh.triangles, mesh.points.size(), open) ||
      !flip_miswound(shape, options, plan, open)) {
    return false;
  }
  if (open.empty()) return true;

  hole_closer<Alloc> closer(allocator);
  closer.measure(mesh.mesh(), open);
  const auto by_piece = triangles_by_piece(mesh.triangles, shape.given, plan.positions, allocator);
  if (!by_piece) return false;
  if (!by_piece->empty() && !list_open_edges(*by_piece, mesh.points.size(), open)) return false;
  const double max_area = options.max_hole_area ? *options.max_hole_area : infinity<double>;
  if (!closer.run(view_mesh(mesh.points, by_piece->empty() ? mesh.triangles : *by_piece),
                  shape.given, plan.positions, open, max_area)) {
    return false;
  }
  plan.added = std::move(closer.added);
  plan.closing = closer.report;
  // In the order of the parts that they join.
  const auto source_of = [](const added_triangle& triangle) { return triangle.source; };
  return counting_sort(plan.added, plan.actions.size(), source_of) &&
         plan.added.size() < no_id - plan.actions.size();
}

/// Does the work of `fix_winding`, once the shells that were open have an outside.
template <class Alloc>
[[nodiscard]] bool face_outward(planned_shape<Alloc>& shape, clean_plan<Alloc>& plan) {
  auto& triangles = shape.by_position.triangles;
  for (const added_triangle& triangle : plan.added) {
    const auto [a, b, c] = triangle.corners;
    const auto& at = plan.positions;
    if (!shape.given.push_back(triangle.corners) || !triangles.push_back({at[a], at[b], at[c]})) {
      return false;
    }
  }
  buffer<triangle_action, Alloc> flips(triangles.get_allocator());
  const std::uint32_t flipped = plan.report.flipped_triangles;
  if (!flips.resize(triangles.size(), triangle_action::kept) ||
      !choose_winding(shape.by_position.points, triangles, shape.given, flips, plan.report,
                      flips.get_allocator())) {
    return false;
  }
  plan.report.flipped_triangles = flipped;  // Added triangles and second flips do not count.
  apply_flips(shape, flips, plan);
  return true;
}

template <class Vec, class Alloc>
[[nodiscard]] bool plan_closing(const mesh_view<Vec>& mesh, const clean_options& options,
                                clean_plan<Alloc>& plan) {
  const Alloc allocator = plan.actions.get_allocator();
  planned_shape<Alloc> shape{owned_mesh<dvec3, Alloc>(allocator),
                             buffer<triangle_indices, Alloc>(allocator)};
  auto positions = number_by_position(mesh, allocator);
  if (!positions || !shape.given.reserve(mesh.triangle_count()) ||
      !shape.by_position.triangles.reserve(mesh.triangle_count()) ||
      !shape.by_position.points.reserve(mesh.point_count())) {
    return false;
  }
  auto& at = plan.positions = std::move(*positions);
  for (std::uint32_t number = 0; number < mesh.point_count(); ++number) {
    at[number] = plan.targets[at[number]];
    shape.by_position.points.push_reserved(widen(from_host(mesh.point(at[number]))));
  }
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    const bool is_dropped = plan.actions[id] == triangle_action::dropped;
    const auto [a, b, c] = with_action(mesh.triangle(id), plan.actions[id]);
    shape.given.push_reserved({a, b, c});
    shape.by_position.triangles.push_reserved({at[a], at[is_dropped ? a : b], at[c]});
  }
  return close_shape(shape, options, plan) && (!options.fix_winding || face_outward(shape, plan));
}

/// All the steps that `options` ask for.
template <class Vec, class Alloc>
result<clean_plan<Alloc>> plan_cleaning(const mesh_view<Vec>& mesh, const clean_options& options,
                                        const Alloc& allocator) {
  if (options.max_hole_area && !(*options.max_hole_area >= 0)) {
    return fail(errc::invalid_argument, nowhere,
                "the limit on a hole's area is negative or not a number");
  }
  clean_options first = options;
  first.fix_winding = options.fix_winding && !options.close_holes;
  auto plan = plan_given_triangles(mesh, first, allocator);
  if (plan && options.close_holes && !plan_closing(mesh, options, *plan)) return out_of_memory();
  return plan;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
