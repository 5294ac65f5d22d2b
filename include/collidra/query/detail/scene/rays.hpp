// Rays against the convex pieces of a scene.
#pragma once

#include <optional>

#include "pieces.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Where a ray's pieces are sought.
template <class T>
struct ray_path {
  swept_box<T> path;
  double length;  ///< Negative if the ray can hit nothing.
};

template <class Vec, class T = scalar_t<Vec>>
ray_path<T> path_of(const ray<Vec>& probe, double max_distance) {
  ray_range<T> range;
  if (!range.start(probe, max_distance)) return {{}, -1};
  if (range.min_t >= 0) return {{range.origin, range.direction, {0, 0, 0}}, range.max_t};
  // A ray that starts behind its origin is rare, and is sought by the box around all of it.
  const dvec3 reach = abs(widen(range.direction)) * maximum<double>(-range.min_t, range.max_t);
  const bounds<T> box = bounds_around<T>({0, 0, 0}, reach);
  constexpr T most = largest<T> / 4;
  return {{range.origin, {0, 0, 0}, min_each(box.hi, {most, most, most})}, 1};
}

template <class Vec, class T>
COLLIDRA_INLINE std::optional<ray_hit<Vec>> raycast_piece(const found_piece<T>& piece,
                                                          const ray<Vec>& probe,
                                                          const scene_options& options) {
  return raycast(piece.template shape<Vec>(), probe, with_filter(options, keep_all{}));
}

/// Calls `visit(scene_hit)` for each piece that the ray hits. False if it stopped.
template <class Vec, class T, class Visitor>
bool report_piece_hits(const scene_meshes<T>& source, const ray<Vec>& probe,
                       const scene_options& options, Visitor& visit) {
  if (source.members.convex_count == 0) return true;
  const ray_path<T> line = path_of(probe, options.max_distance);
  return line.length < 0 || find_pieces(source, options.filter, line.path, line.length,
                                        [&](const found_piece<T>& piece) {
                                          const auto hit = raycast_piece(piece, probe, options);
                                          return !hit || report(visit, piece.locate(*hit));
                                        });
}

template <class Vec, class T>
std::optional<scene_hit<ray_hit<Vec>>> cast_into_scene(const scene_meshes<T>& source,
                                                       const ray<Vec>& probe,
                                                       const scene_options& options) {
  auto best = cast_ray(source, probe, options);
  if (source.members.convex_count == 0) return best;
  const ray_path<T> line = path_of(probe, options.max_distance);
  if (line.length < 0) return best;
  find_best_piece(
      source, options.filter, line.path, line.length, best,
      [&](const found_piece<T>& piece) { return raycast_piece(piece, probe, options); },
      [](const ray_hit<Vec>& hit) { return double{hit.t}; });
  return best;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
