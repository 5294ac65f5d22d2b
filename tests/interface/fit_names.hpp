// Fitted primitives, and colliders of several pieces.
#pragma once

#include "pins.hpp"

namespace public_names {

static_assert(has_members<progress_callback>(&fit_options::progress));

inline void fits(mesh_view<vec> mesh, span<const vec> points, span<const convex_hull<vec>> hulls,
                 span<const model_part> parts, progress_callback progress) {
  fit_options options{};
  options.progress = progress;
  const default_allocator<> allocator;
  are<result<box<vec>>>(fit_box(mesh), fit_box(points, options, allocator));
  are<result<sphere<vec>>>(fit_sphere(mesh), fit_sphere(points, options, allocator));
  are<result<capsule<vec>>>(fit_capsule(mesh), fit_capsule(points, options, allocator));
  are<result<buffer<convex_hull<vec>>>>(build_hulls(mesh), build_hulls(mesh, allocator));
  are<result<mass_properties<vec>>>(mass_of_union(hulls, 1), mass_of_union(hulls, 1, allocator));
  are<result<model<vec>>>(make_model(mesh, parts), make_model(mesh, parts, allocator));
  const float scalars[9] = {};
  const int numbers[3] = {};
  are<result<model<vec3<float>>>>(make_model(view_mesh(scalars, numbers), parts));
}

}  // namespace public_names
