// Simplifying meshes and models.
#pragma once

#include "pins.hpp"

namespace public_names {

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
}

}  // namespace public_names
