// Simplifying meshes and models.
#pragma once

#include "pins.hpp"

namespace public_names {

static_assert(has_members<double, size_t, span<const uint32_t>, parallel_for, progress_callback>(
    &simplify_options::max_distance, &simplify_options::max_triangles,
    &simplify_options::triangle_groups, &simplify_options::threads, &simplify_options::progress));
static_assert(simplify_options{}.max_distance > 1e308 && simplify_options{}.max_triangles == 0);
static_assert(std::is_base_of_v<owned_mesh<vec>, simplified_mesh<vec, heap>>);

inline void simplifying(const model<vec>& source, simplify_options options,
                        const simplified_mesh<vec>& fewer) {
  are<double>(options.max_distance, fewer.distance);
  are<size_t>(options.max_triangles);
  are<span<const uint32_t>>(options.triangle_groups);
  are<parallel_for>(options.threads);
  are<progress_callback>(options.progress);
  are<buffer<vec>>(fewer.points);
  are<buffer<triangle_indices>>(fewer.triangles);
  are<buffer<uint32_t>>(fewer.source_triangles);
  are<result<simplified_mesh<vec>>>(simplify(source.mesh(), options));
  are<result<buffer<uint32_t>>>(group_triangles(source));
  are<result<model<vec>>>(replace_mesh(source, fewer.mesh(), fewer.source_triangles));
  static_assert(all_are<result<simplified_mesh<vec>>, decltype(simplify(view(), options, heap()))>);
  static_assert(all_are<result<buffer<uint32_t>>, decltype(group_triangles(source, heap()))>);
  static_assert(all_are<result<model<vec>>, decltype(replace_mesh(source, view(), {}, heap()))>);
}

}  // namespace public_names
