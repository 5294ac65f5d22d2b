// Deciding what becomes of each point and triangle, before any is copied.
#pragma once

#include <cstdint>
#include <utility>

#include "../../../core/owned_mesh.hpp"
#include "../../../core/validate_mesh.hpp"
#include "../../clean_options.hpp"
#include "drops.hpp"
#include "holes/rims.hpp"
#include "weld.hpp"
#include "winding.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// By the numbers and ids of the mesh as given.
template <class Alloc>
struct clean_plan {
  buffer<std::uint32_t, Alloc> targets;  ///< The point that each is welded into, or itself.
  buffer<triangle_action, Alloc> actions;
  buffer<added_triangle, Alloc> added;
  /// For `added`: one number for all the points that end at one position.
  buffer<std::uint32_t, Alloc> positions;
  bool drops_unused_points = false;
  clean_report report = {};  ///< Points are counted later, as they are copied.
  closing_report closing = {};

  triangle_indices welded(const triangle_indices& triangle) const {
    return {targets[triangle[0]], targets[triangle[1]], targets[triangle[2]]};
  }
};

/// The plan that leaves every point alone, and does the same to every triangle.
template <class Vec, class Alloc>
result<clean_plan<Alloc>> uniform_plan(const mesh_view<Vec>& mesh, triangle_action action,
                                       const Alloc& allocator) {
  clean_plan<Alloc> plan{
      buffer<std::uint32_t, Alloc>(allocator), buffer<triangle_action, Alloc>(allocator),
      buffer<added_triangle, Alloc>(allocator), buffer<std::uint32_t, Alloc>(allocator)};
  if (!plan.targets.reserve(mesh.point_count()) ||
      !plan.actions.resize(mesh.triangle_count(), action)) {
    return out_of_memory();
  }
  for (std::uint32_t i = 0; i < mesh.point_count(); ++i) plan.targets.push_reserved(i);
  return plan;
}

/// The welded mesh in `double`, with one number for each position. Whatever the host's types, the
/// steps that look at shapes need only this.
template <class Vec, class Alloc>
result<owned_mesh<dvec3, Alloc>> welded_shape(const mesh_view<Vec>& mesh,
                                              const clean_plan<Alloc>& plan,
                                              const Alloc& allocator) {
  auto triangles = triangles_by_position(mesh, allocator);
  owned_mesh<dvec3, Alloc> shape(allocator);
  if (!triangles || !shape.points.reserve(mesh.point_count())) return out_of_memory();
  for (std::uint32_t number = 0; number < mesh.point_count(); ++number) {
    shape.points.push_reserved(widen(from_host(mesh.point(number))));
  }
  shape.triangles = std::move(*triangles);
  for (triangle_indices& triangle : shape.triangles) triangle = plan.welded(triangle);
  return shape;
}

inline bool has_zero_area(const corners<double>& triangle) {
  // An exact change of scale, so that the products of tiny or huge coordinates stay in range.
  const bounds<double> box = bounds_of(triangle);
  const dvec3 size = max_each(abs(box.lo), abs(box.hi));
  corners<double> scaled = triangle;
  for (int axis = 0; axis < 3; ++axis) {
    const double scale = power_of_two_near(size[axis]);
    for (dvec3* corner : {&scaled.a, &scaled.b, &scaled.c}) (*corner)[axis] /= scale;
  }
  return area_normal(scaled) == dvec3{};
}

/// A canonical form: the same for all three rotations of a triangle's corners.
COLLIDRA_LAZY triangle_indices least_rotation(const triangle_indices& triangle) {
  const auto [a, b, c] = triangle;
  return minimum(minimum(triangle, {b, c, a}), {c, a, b});
}

template <class Alloc>
void drop_triangle(clean_plan<Alloc>& plan, std::uint32_t id, std::uint32_t& count) {
  if (plan.actions[id] == triangle_action::dropped) return;
  if (plan.actions[id] == triangle_action::flipped) --plan.report.flipped_triangles;
  plan.actions[id] = triangle_action::dropped;
  ++count;
}

/// Lists duplicates: triangles with the positions and the winding of an earlier one.
template <class Alloc>
[[nodiscard]] bool find_repeats(span<const triangle_indices> triangles,
                                span<const triangle_action> actions,
                                buffer<drop_candidate, Alloc>& repeats) {
  const auto hash_of_key = [](const triangle_indices& key) {
    return mix_hash(mix_hash(mix_hash(0, key[0]), key[1]), key[2]);
  };
  const auto hash_of = [&](std::uint32_t id) { return hash_of_key(least_rotation(triangles[id])); };
  const auto has_key = [&](const triangle_indices& key) {
    return [&, key](std::uint32_t id) { return least_rotation(triangles[id]) == key; };
  };
  id_table<Alloc> seen(repeats.get_allocator());
  buffer<std::uint32_t, Alloc> copies(repeats.get_allocator());  // By the id of the first.
  if (!seen.reserve(triangles.size(), hash_of) || !copies.resize(triangles.size(), 0)) return false;
  for (std::uint32_t id = 0; id < triangles.size(); ++id) {
    // One dropped for its point numbers cannot stand in for another at its positions.
    if (actions[id] == triangle_action::dropped) continue;
    const triangle_indices key = least_rotation(triangles[id]);
    const std::uint32_t first = seen.find_or_insert(hash_of_key(key), id, has_key(key));
    ++copies[first];
    if (first != id && !repeats.push_back({id})) return false;
  }

  const auto copies_of = [&](const triangle_indices& triangle) {
    const triangle_indices key = least_rotation(triangle);
    const std::uint32_t first = seen.find(hash_of_key(key), has_key(key));
    return first == no_id ? 0 : copies[first];
  };
  for (drop_candidate& repeat : repeats) {
    const std::uint32_t backs =
        copies_of(with_action(triangles[repeat.id], triangle_action::flipped));
    repeat.holds_volume = backs != 0 && backs != copies_of(triangles[repeat.id]);
  }
  return true;
}

/// Also collapses the dropped ones in `shape`, where they would split the shell that they lie on.
template <class Alloc>
[[nodiscard]] bool drop_repeats(owned_mesh<dvec3, Alloc>& shape, const clean_options& options,
                                clean_plan<Alloc>& plan) {
  buffer<drop_candidate, Alloc> repeats(plan.actions.get_allocator());
  if (!find_repeats(shape.triangles, plan.actions, repeats) ||
      !drop_chooser<Alloc>(shape.triangles, repeats.get_allocator()).choose(repeats)) {
    return false;
  }
  for (const drop_candidate& repeat : repeats) {
    if (!repeat.can_drop) continue;
    const bool is_flat =
        options.drop_zero_area && has_zero_area(corners_of(shape.mesh(), repeat.id));
    drop_triangle(plan, repeat.id,
                  is_flat ? plan.report.zero_area_triangles : plan.report.repeated_triangles);
    shape.triangles[repeat.id] = {};
  }
  return true;
}

/// Also flips in `shape` what the plan flips.
template <class Alloc>
[[nodiscard]] bool drop_zero_areas(owned_mesh<dvec3, Alloc>& shape, clean_plan<Alloc>& plan) {
  buffer<drop_candidate, Alloc> flat(plan.actions.get_allocator());
  for (std::uint32_t id = 0; id < shape.triangles.size(); ++id) {
    if (plan.actions[id] == triangle_action::dropped) continue;
    shape.triangles[id] = with_action(shape.triangles[id], plan.actions[id]);
    if (has_zero_area(corners_of(shape.mesh(), id)) && !flat.push_back({id})) return false;
  }
  if (!drop_chooser<Alloc>(shape.triangles, flat.get_allocator()).choose(flat)) return false;
  for (const drop_candidate& candidate : flat) {
    if (candidate.can_drop) drop_triangle(plan, candidate.id, plan.report.zero_area_triangles);
  }
  return true;
}

/// Zero areas go last: only once the winding is right can we tell which of them close a shell.
template <class Vec, class Alloc>
result<void> plan_by_shape(const mesh_view<Vec>& mesh, owned_mesh<dvec3, Alloc>& shape,
                           const clean_options& options, clean_plan<Alloc>& plan) {
  if (options.drop_repeated && !drop_repeats(shape, options, plan)) return out_of_memory();
  if (options.fix_winding) {
    buffer<triangle_indices, Alloc> given(plan.actions.get_allocator());
    if (!given.reserve(mesh.triangle_count())) return out_of_memory();
    for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
      given.push_reserved(mesh.triangle(id));
    }
    auto done = choose_winding(shape.points, shape.triangles, given, plan.actions, plan.report,
                               given.get_allocator());
    if (!done) return done;
  }
  if (options.drop_zero_area && !drop_zero_areas(shape, plan)) return out_of_memory();
  return {};
}

/// The steps that add no triangle.
template <class Vec, class Alloc>
result<clean_plan<Alloc>> plan_given_triangles(const mesh_view<Vec>& mesh,
                                               const clean_options& options,
                                               const Alloc& allocator) {
  const double distance = options.weld_distance ? *options.weld_distance : 0;
  if (!is_finite(distance) || distance < 0) {
    return fail(errc::invalid_argument, nowhere, "the weld distance is negative or not finite");
  }
  if (auto valid = validate_mesh(mesh); !valid) return valid.error();
  auto plan = uniform_plan(mesh, triangle_action::kept, allocator);
  if (!plan) return plan;
  plan->drops_unused_points = options.drop_unused_points;

  if (options.weld_distance) {
    auto targets = find_weld_targets(mesh, distance, allocator);
    if (!targets) return targets.error();
    plan->targets = std::move(*targets);
  }
  for (std::uint32_t id = 0; options.drop_collapsed && id < mesh.triangle_count(); ++id) {
    if (!is_collapsed(plan->welded(mesh.triangle(id)))) continue;
    drop_triangle(*plan, id, plan->report.collapsed_triangles);
  }
  if (options.drop_zero_area || options.drop_repeated || options.fix_winding) {
    auto shape = welded_shape(mesh, *plan, allocator);
    if (!shape) return shape.error();
    if (auto done = plan_by_shape(mesh, *shape, options, *plan); !done) return done.error();
  }
  return plan;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
