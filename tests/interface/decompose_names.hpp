// Convex decomposition.
#pragma once

#include "pins.hpp"

namespace public_names {

static_assert(has_members<size_t, size_t, double, bool, parallel_for, progress_callback>(
    &decompose_options::max_pieces, &decompose_options::max_points, &decompose_options::tolerance,
    &decompose_options::encloses_source, &decompose_options::threads,
    &decompose_options::progress));
constexpr decompose_options plain_pieces{};
static_assert(plain_pieces.max_pieces == 16 && plain_pieces.max_points == 32 &&
              plain_pieces.tolerance == 0 && !plain_pieces.encloses_source);
static_assert(std::is_convertible_v<bool (*&)(double), progress_callback> &&
              all_are<bool, std::invoke_result_t<const progress_callback&, double>>);

inline void decomposing(mesh_view<vec> mesh, decompose_options options,
                        const decomposition<vec>& made) {
  are<size_t>(options.max_pieces, options.max_points);
  are<double>(options.tolerance, made.excess(), made.missing(), made.distance());
  are<bool>(options.encloses_source);
  are<parallel_for>(options.threads);
  are<progress_callback>(options.progress);
  are<span<const convex_hull<vec>>>(made.pieces());
  are<result<decomposition<vec>>>(decompose(mesh, options));
  static_assert(all_are<result<decomposition<vec, heap>>, decltype(decompose(mesh)),
                        decltype(decompose(mesh, options, heap()))>);
  static_assert(all_are<vec, decomposition<vec>::vector_type>);
}

}  // namespace public_names
