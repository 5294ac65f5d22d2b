// Edited copies of a model, whose parts, materials and textures stay right.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../core/result.hpp"
#include "../core/validate_mesh.hpp"
#include "../geometry/clean.hpp"
#include "../geometry/transform.hpp"
#include "model.hpp"

namespace collidra {

/// What `clean_model` makes.
template <class Vec, class Alloc = default_allocator<>>
struct cleaned_model {
  collidra::model<Vec, Alloc> model;
  /// For each triangle, the id that it had. An added one has that of a triangle at its hole's rim.
  buffer<std::uint32_t, Alloc> source_triangles;
  clean_report report;

  COLLIDRA_AGGREGATE_MOVES(cleaned_model);
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// Copies all materials, and gives each triangle that of its entry in `source_ids`.
template <class Vec, class From, class Alloc>
[[nodiscard]] bool copy_materials(const model<Vec, From>& source,
                                  span<const std::uint32_t> source_ids,
                                  model_data<Vec, Alloc>& data) {
  for (model_material material : source.materials()) {
    if (!keep_name(data, material.name, material.name) ||
        !keep_name(data, material.bitmap, material.bitmap) || !data.materials.push_back(material)) {
      return false;
    }
  }
  for (std::size_t id = 0; id < source_ids.size(); ++id) {
    const std::uint32_t material = source.triangle_material(source_ids[id]);
    if (material == no_material) continue;
    if (!data.triangle_materials.resize(id + 1, no_material)) return false;
    data.triangle_materials[id] = material;
  }
  return true;
}

/// Copies all materials and texture points, and what the triangles `source_ids` have of them.
template <class Vec, class From, class Alloc>
[[nodiscard]] bool copy_surfaces(const model<Vec, From>& source,
                                 span<const std::uint32_t> source_ids,
                                 span<const triangle_action> actions,
                                 model_data<Vec, Alloc>& data) {
  if (!copy_materials(source, source_ids, data)) return false;
  std::uint32_t end_id = 0;
  for (std::size_t id = 0; id < source_ids.size(); ++id) {
    const std::uint32_t old_id = source_ids[id];
    if (old_id < end_id) continue;  // An added triangle, which has no texture corners.
    end_id = old_id + 1;
    if (const auto texture = source.texture_triangle(old_id)) {
      if (!data.texture_triangles.resize(id + 1, untextured)) return false;
      data.texture_triangles[id] = with_action(*texture, actions[old_id]);
    }
  }
  return data.texture_points.append(source.texture_points().data(), source.texture_points().size());
}

/// Carries out a plan on the parts that `keep` accepts. `mesh` stands in for the model's own.
template <class Vec, class From, class Alloc, class Keep>
result<cleaned_model<Vec, Alloc>> copy_model(const model<Vec, From>& source,
                                             const mesh_view<vector_t<Vec>>& mesh,
                                             const result<clean_plan<Alloc>>& plan, Keep&& keep,
                                             const Alloc& allocator) {
  if (!plan) return plan.error();
  plan_copier<vector_t<Vec>, Alloc> copier(mesh, *plan, allocator);
  if (!copier.reserve()) return out_of_memory();
  auto& copy = copier.copy;
  model_data<Vec, Alloc> data(allocator);
  for (const model_part& old : source.parts()) {
    if (!keep(old)) continue;
    model_part part = old;
    part.first_point = static_cast<std::uint32_t>(copy.points.size());
    part.first_triangle = static_cast<std::uint32_t>(copy.triangles.size());
    if (!copier.add_piece({old.first_point, old.first_point + old.point_count},
                          {old.first_triangle, old.first_triangle + old.triangle_count})) {
      return out_of_memory();
    }
    part.point_count = static_cast<std::uint32_t>(copy.points.size() - part.first_point);
    part.triangle_count = static_cast<std::uint32_t>(copy.triangles.size() - part.first_triangle);
    if (!keep_name(data, old.name, part.name) || !data.parts.push_back(part))
      return out_of_memory();
  }
  if (!copy_surfaces(source, copy.source_triangles, plan->actions, data)) return out_of_memory();
  data.mesh.points = std::move(copy.points);
  data.mesh.triangles = std::move(copy.triangles);
  return cleaned_model<Vec, Alloc>{
      private_access::make<model<Vec, Alloc>>(source.format(), std::move(data)),
      std::move(copy.source_triangles), copy.report};
}

inline bool every_part(const model_part& /*part*/) { return true; }

template <class Vec, class Alloc>
result<model<Vec, Alloc>> model_alone(result<cleaned_model<Vec, Alloc>> copy) {
  if (!copy) return copy.error();
  return std::move(copy->model);
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// A model of your own mesh, for the writers that give each part a name. It copies both arguments,
/// has no materials, and gives its format as `obj`. Fails as `validate_mesh` does, with
/// `count_mismatch` unless the parts cover the mesh in order, or with `bad_index` for a triangle
/// that uses another part's point.
template <class Vec, class Alloc = default_allocator<>>
result<model<vector_t<Vec>, Alloc>> make_model(const mesh_view<Vec>& mesh,
                                               span<const model_part> parts,
                                               const Alloc& allocator = Alloc()) {
  using namespace detail;
  if (const auto valid = validate_mesh(mesh); !valid) return valid.error();
  model_data<vector_t<Vec>, Alloc> data(allocator);
  std::uint64_t points = 0, triangles = 0;
  for (model_part part : parts) {
    if (part.first_point != points || part.first_triangle != triangles) {
      return fail(errc::count_mismatch, nowhere, "part ", data.parts.size(),
                  " must start at point ", points, " and triangle ", triangles);
    }
    points += part.point_count;
    triangles += part.triangle_count;
    for (std::size_t id = part.first_triangle; id < triangles && id < mesh.triangle_count(); ++id) {
      for (const std::uint32_t number : mesh.triangle(id)) {
        if (number >= part.first_point && number < points) continue;
        return fail(errc::bad_index, at_triangle(id), "point ", number, " is not of its part");
      }
    }
    part.material = no_material;
    if (!keep_name(data, part.name, part.name) || !data.parts.push_back(part)) {
      return out_of_memory();
    }
  }
  if (points != mesh.point_count() || triangles != mesh.triangle_count()) {
    return fail(errc::count_mismatch, nowhere, "the parts have ", points, " points and ", triangles,
                " triangles, but the mesh has ", mesh.point_count(), " and ",
                mesh.triangle_count());
  }
  auto copy = copy_mesh(mesh, allocator);
  if (!copy) return copy.error();
  data.mesh.points = std::move(copy->points);
  data.mesh.triangles = std::move(copy->triangles);
  return private_access::make<model<vector_t<Vec>, Alloc>>(model_format::obj, std::move(data));
}

/// The parts for which `keep(part)` is true, in order; there may be none. Materials and texture
/// points all stay, under the same numbers.
template <class Vec, class From, class Keep, class Alloc = default_allocator<>>
result<model<Vec, Alloc>> select_parts(const model<Vec, From>& source, Keep&& keep,
                                       const Alloc& allocator = Alloc()) {
  using namespace detail;
  static_assert(std::is_invocable_r_v<bool, Keep&, const model_part&>,
                "keep must be callable as bool(const model_part&)");
  const auto plan = uniform_plan(source.mesh(), triangle_action::kept, allocator);
  return model_alone(copy_model(source, source.mesh(), plan, keep, allocator));
}

/// Moves every point, to where `place` would see it. A mirroring transform also flips every
/// triangle, so that fronts stay outward. Fails if the transform is singular, is not finite, or
/// takes a point out of range.
template <class Vec, class From, class Axis, class Alloc = default_allocator<>>
result<model<Vec, Alloc>> transform_model(const model<Vec, From>& source,
                                          const affine<Axis>& transform,
                                          const Alloc& allocator = Alloc()) {
  using namespace detail;
  static_assert(std::is_same_v<scalar_t<Axis>, scalar_t<Vec>>,
                "the transform must have the model's scalar type");
  const matrix3<scalar_t<Vec>> axes{from_host(transform.x_axis), from_host(transform.y_axis),
                                    from_host(transform.z_axis)};
  const auto origin = from_host(transform.origin);
  if (!is_finite(axes) || !is_finite(origin)) {
    return fail(errc::non_finite, nowhere, "the transform is not finite");
  }
  const double handedness = robust_determinant(widen(axes.x), widen(axes.y), widen(axes.z));
  if (handedness == 0) {
    return fail(errc::singular_transform, nowhere, "the transform flattens the model");
  }

  auto moved = copy_mesh(source.mesh(), allocator);
  if (!moved) return moved.error();
  for (std::size_t number = 0; number < moved->points.size(); ++number) {
    const auto point = times(axes, from_host(moved->points[number])) + origin;
    if (!is_finite(point)) {
      return fail(errc::not_representable, at_point(number), "the transform takes it out of range");
    }
    moved->points[number] = to_host<Vec>(point);
  }
  const triangle_action action = handedness < 0 ? triangle_action::flipped : triangle_action::kept;
  const auto plan = uniform_plan(source.mesh(), action, allocator);
  return model_alone(copy_model(source, moved->mesh(), plan, every_part, allocator));
}

/// `clean_mesh` on all parts together. Points welded across parts get one position, but each part
/// keeps a point of its own there, which is not counted as welded. A part left empty stays.
/// An added triangle goes last in the part of its source triangle, whose material it takes. On
/// success `closing` says what `close_holes` did.
template <class Vec, class From, class Alloc = default_allocator<>>
result<cleaned_model<Vec, Alloc>> clean_model(const model<Vec, From>& source,
                                              const clean_options& options, closing_report& closing,
                                              const Alloc& allocator = Alloc()) {
  using namespace detail;
  const auto plan = plan_cleaning(source.mesh(), options, allocator);
  auto copy = copy_model(source, source.mesh(), plan, every_part, allocator);
  if (copy) closing = plan->closing;
  return copy;
}

/// The same, without the report on closing.
template <class Vec, class From, class Alloc = default_allocator<>>
result<cleaned_model<Vec, Alloc>> clean_model(const model<Vec, From>& source,
                                              const clean_options& options,
                                              const Alloc& allocator = Alloc()) {
  closing_report closing{};
  return clean_model(source, options, closing, allocator);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
