// Convex decomposition.
#pragma once

#include "pins.hpp"

namespace public_names {

inline void decomposing(mesh_view<vec> mesh, decompose_options options,
                        const decomposition<vec>& made) {
  are<size_t>(options.max_pieces, options.max_points);
  are<double>(options.tolerance, made.excess(), made.missing(), made.error());
  are<bool>(options.encloses_source);
  are<parallel_for>(options.threads);
  are<progress_callback>(options.progress);
  are<span<const convex_hull<vec>>>(made.pieces());
  are<result<decomposition<vec>>>(decompose(mesh, options));
}

}  // namespace public_names
