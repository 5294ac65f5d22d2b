// Adding to a plan the flips and the triangles that close the mesh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../core/detail/counting_sort.hpp"
#include "holes/close.hpp"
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
[[nodiscard]] bool rewind_shape(planned_shape<Alloc>& shape, winding_goal goal,
                                clean_plan<Alloc>& plan) {
  auto& triangles = shape.by_position.triangles;
  buffer<triangle_action, Alloc> flips(triangles.get_allocator());
  clean_report shells{};
  if (!flips.resize(triangles.size(), triangle_action::kept) ||
      !choose_winding(shape.by_position.points, triangles, shape.given, goal, flips, shells,
                      flips.get_allocator())) {
    return false;
  }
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
  if (goal == winding_goal::outward) {
    plan.report.closed_shells = shells.closed_shells;
    plan.report.cavities = shells.cavities;
    plan.report.open_shells = shells.open_shells;
    plan.report.non_orientable_shells = shells.non_orientable_shells;
  }
  return true;
}

/// Lists each open edge as often as it lacks a partner.
template <class Alloc>
[[nodiscard]] bool list_open_edges(planned_shape<Alloc>& shape, bool may_flip,
                                   clean_plan<Alloc>& plan, buffer<directed_edge, Alloc>& open) {
  const owned_mesh<dvec3, Alloc>& mesh = shape.by_position;
  triangle_fans<Alloc> fans(open.get_allocator());
  bool fits = true, is_miswound = false;
  const auto add = [&](const directed_edge& edge, std::int64_t excess) {
    fits = fits && open.resize(open.size() + static_cast<std::size_t>(excess), edge);
    is_miswound = is_miswound || excess > 1;
  };
  open.clear();
  if (!fans.build(mesh.triangles, mesh.points.size()) ||
      !for_each_unbalanced_edge(mesh.triangles, mesh.points.size(), fans, open.get_allocator(),
                                add) ||
      !fits) {
    return false;
  }
  // A triangle that faces the wrong way has open edges too, but is no hole.
  if (!is_miswound || !may_flip) return true;
  return rewind_shape(shape, winding_goal::consistent, plan) &&
         list_open_edges(shape, false, plan, open);
}

template <class Alloc>
[[nodiscard]] bool close_shape(planned_shape<Alloc>& shape, const clean_options& options,
                               clean_plan<Alloc>& plan) {
  buffer<directed_edge, Alloc> open(plan.actions.get_allocator());
  if (!list_open_edges(shape, !options.fix_winding, plan, open)) return false;
  if (open.empty()) return true;
  hole_closer<Alloc> closer(open.get_allocator());
  const double max_area = options.max_hole_area ? *options.max_hole_area : infinity<double>;
  if (!closer.run(shape.by_position.mesh(), shape.given, open, max_area)) return false;
  plan.added = std::move(closer.added);
  plan.closing = closer.report;
  // In the order of the parts that they join.
  const auto source_of = [](const added_triangle& triangle) { return triangle.source; };
  if (!counting_sort(plan.added, plan.actions.size(), source_of)) return false;
  if (plan.added.size() >= no_id - plan.actions.size()) return false;
  if (!options.fix_winding || plan.added.empty()) return true;

  // Only now do the shells that were open have an outside.
  for (const added_triangle& triangle : plan.added) {
    const auto [a, b, c] = triangle.corners;
    const auto& at = plan.positions;
    if (!shape.given.push_back(triangle.corners) ||
        !shape.by_position.triangles.push_back({at[a], at[b], at[c]})) {
      return false;
    }
  }
  return rewind_shape(shape, winding_goal::outward, plan);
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
    shape.by_position.points.push_reserved(widen(from_host(mesh.point(number))));
  }
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    const bool is_dropped = plan.actions[id] == triangle_action::dropped;
    const auto [a, b, c] = with_action(mesh.triangle(id), plan.actions[id]);
    shape.given.push_reserved({a, b, c});
    shape.by_position.triangles.push_reserved({at[a], at[is_dropped ? a : b], at[c]});
  }
  return close_shape(shape, options, plan);
}

/// All the steps that `options` ask for.
template <class Vec, class Alloc>
result<clean_plan<Alloc>> plan_cleaning(const mesh_view<Vec>& mesh, const clean_options& options,
                                        const Alloc& allocator) {
  if (options.max_hole_area && (!is_finite(*options.max_hole_area) || *options.max_hole_area < 0)) {
    return fail(errc::invalid_argument, nowhere,
                "the limit on a hole's area is negative or not finite");
  }
  auto plan = plan_given_triangles(mesh, options, allocator);
  if (plan && options.close_holes && !plan_closing(mesh, options, *plan)) return out_of_memory();
  return plan;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
