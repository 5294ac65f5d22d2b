// The manifolds of a shape and a scene. Each is on one member, and is smoothed against them all.
#pragma once

#include <cstdint>

#include "../../manifold.hpp"
#include "piece_joints.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// False if they are more than `margin` apart, or if a neighbour takes the whole contact.
template <class T>
bool find_piece_patch(const scene_meshes<T>& source, const scene_options& options,
                      const convex& piece, const convex& shape, patch& out) {
  const minkowski_difference pair(piece, shape);
  if (!find_patch(pair, options.margin, out)) return false;
  const double depth = out.deepest().depth;
  const piece_contact cover =
      find_cover_of_piece(source, options.filter, shape, {&piece, out.normal, depth});
  if (cover.piece != &piece) {
    patch turned;
    clip_pair(pair, cover.normal, options.margin, nullptr, turned);
    // On a joint, rounding lets each piece cover the other. The deeper must keep its point.
    const bool is_alike = dot(cover.normal, out.normal) > 0.99;
    if (turned.count != 0 || !is_alike || cover.depth > depth + out.tolerance()) out = turned;
  }
  out.reduce();
  return out.count != 0;
}

/// Calls `take(patch, instance, piece)` for each, until it returns false.
template <class T, class Shape, class Take>
void find_scene_patches(const scene_meshes<T>& source, const Shape& shape,
                        const scene_options& options, const Take& take) {
  const bounds<T> reach = bounds_within<T>(shape, options.margin);
  const surroundings<scene_meshes<T>> around{source, options.seam_degrees, options.filter};
  const auto in_mesh = [&](const auto& mesh, std::uint32_t instance) {
    auto take_own = [&](const patch& found) { return take(found, instance, 0); };
    return find_manifolds(mesh, mesh, around, shape, options.margin, erase_visitor(take_own),
                          instance);
  };
  if (!find_meshes(source, reach, 0, in_mesh)) return;
  const convex solid = as_convex(shape);
  find_pieces(source, options.filter, reach, 0, [&](const found_piece<T>& piece) {
    patch found;
    return !find_piece_patch(source, options, piece.placed.world, solid, found) ||
           take(found, piece.instance, piece.piece);
  });
}

/// Like members have like features, so each gets ids of its own.
template <class Vec>
scene_hit<manifold<Vec>> locate_manifold(manifold<Vec> found, std::uint32_t instance,
                                         std::uint32_t piece) {
  for (manifold_point<Vec>& point : found.points)
    point.id += instance * 0x9E3779B1 + piece * 0x85EBCA6B;
  return {found, instance, piece};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
