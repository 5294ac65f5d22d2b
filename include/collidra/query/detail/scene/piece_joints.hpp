// Removes ghost contacts where a convex piece meets another or a mesh, as the tiles of a floor do.
// A contact is one if a neighbour covers it: the shape is as deep in that, and clearing it clears
// this piece too.
#pragma once

#include <cstdint>
#include <optional>

#include "pieces.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A piece, and the normal and depth of its own contact with a shape.
struct piece_contact {
  const convex* piece;
  dvec3 normal;
  double depth;
};

/// How far a shape must move along `up` to clear a piece.
inline double depth_along(const convex& piece, const convex& shape, const dvec3& up) {
  return dot(up, piece.center - shape.center) + piece.support_distance(up) +
         shape.support_distance(-up);
}

/// Looks among the neighbours of `own.piece` for the deepest that covers it with another normal.
template <class T>
class cover_search {
public:
  cover_search(const convex& shape, const piece_contact& own)
      : shape_(shape),
        piece_(*own.piece),
        slack_(mul(4 * meeting_rounding<T>, max_abs(abs(piece_.center) + piece_.reach()))),
        gap_(maximum(0.0, -own.depth) + slack_),
        covered_(own),
        best_(own) {
    const bounds<T> a = bounds_within<T>(piece_, slack_), b = bounds_within<T>(shape, gap_);
    area_ = {max_each(a.lo, b.lo), min_each(a.hi, b.hi)};
  }

  /// The cover, or else `own`. A triangle that is one has a null `piece`.
  const piece_contact& best() const { return best_; }

  COLLIDRA_NOINLINE void try_pieces(const scene_meshes<T>& source, any_filter filter) {
    // Where depths tie, as at rest, a cover may be covered in its turn.
    for (int hop = 0; hop < 3; ++hop) {
      find_pieces(source, filter, area_, 0, [&](const found_piece<T>& other) {
        const convex& cover = other.placed.world;
        if (&cover == &piece_ || &cover == covered_.piece) return true;
        const proximity found = find_proximity({cover, shape_}, gap_);
        const bool is_first = best_.piece == covered_.piece;
        if ((is_first || -found.gap >= best_.depth) && is_cover(found))
          best_ = {&cover, found.normal, -found.gap};
        return true;
      });
      if (best_.piece == covered_.piece) break;
      covered_ = best_;
    }
  }

  /// Comes last. Of equally deep triangles, the one with the lowest key is taken.
  COLLIDRA_NOINLINE void try_triangles(const scene_meshes<T>& source, any_filter filter) {
    triangle_key best_key = no_key;
    const auto take = [&](const leaf_view<T>& leaf, unsigned lane) {
      const triangle_key key = leaf.key(lane);
      if (!keeps(filter, key)) return true;
      const convex cover = as_convex(widen(lane_of(leaf.triangles, lane)));
      const proximity found = find_proximity({cover, shape_}, gap_);
      const double depth = -found.gap;
      if ((best_key == no_key || depth > best_.depth || (depth == best_.depth && key < best_key)) &&
          is_cover(found)) {
        best_ = {nullptr, found.normal, depth};
        best_key = key;
      }
      return true;
    };
    on_active_backend([&](auto tag) { find_candidates(tag, source, area_, take); });
  }

private:
  bool is_cover(const proximity& found) const {
    const double most = slack_ - found.gap;
    return most >= covered_.depth && dot(found.normal, covered_.normal) < 1 - 0x1p-40 &&
           depth_along(piece_, shape_, found.normal) <= most &&
           depth_along(*covered_.piece, shape_, found.normal) <= most;
  }

  const convex &shape_, &piece_;
  double slack_, gap_;
  bounds<T> area_;
  piece_contact covered_, best_;
};

/// The piece or triangle that covers `own`, or else `own`.
template <class T>
piece_contact find_cover_of_piece(const scene_meshes<T>& source, any_filter filter,
                                  const convex& shape, const piece_contact& own) {
  cover_search<T> search(shape, own);
  search.try_pieces(source, filter);
  search.try_triangles(source, filter);
  return search.best();
}

/// The contact with a piece that covers a triangle's. Its normal is zero if there is none.
template <class T, class Shape>
penetration contact_with_solid_cover(const scene_meshes<T>& source, const Shape& shape,
                                     const corners<double>& triangle, const penetration& found,
                                     any_filter filter) {
  if (source.members.convex_count == 0) return {};
  const convex face = as_convex(triangle), solid = as_convex(shape);
  cover_search<T> search(solid, {&face, found.normal, found.depth});
  search.try_pieces(source, filter);
  if (search.best().piece == &face) return {};
  search.try_triangles(source, filter);
  return {found.point, search.best().normal, search.best().depth};
}

/// The contact of `shape` with a piece, along the normal of a neighbour that covers it if one does.
template <class T>
penetration smooth_joint(const scene_meshes<T>& source, any_filter filter, const convex& piece,
                         const convex& shape, const penetration& found) {
  const piece_contact cover =
      find_cover_of_piece(source, filter, shape, {&piece, found.normal, found.depth});
  if (cover.piece == &piece) return found;
  return {found.point, without_minus_zero(cover.normal),
          found.depth < 0 ? found.depth : maximum(0.0, depth_along(piece, shape, cover.normal))};
}

/// A shape's contact with a piece, with joints smoothed if the options say so.
template <class Vec, class T>
std::optional<contact<Vec>> touch_piece(const scene_meshes<T>& source, const scene_options& options,
                                        const convex& piece, const convex& shape) {
  penetration found;
  if (!find_penetration(piece, shape, options.margin, found)) return std::nullopt;
  if (options.seams == seam_handling::smooth)
    found = smooth_joint(source, options.filter, piece, shape, found);
  return make_contact<Vec>(found, no_triangle);
}

/// The first touch of a moving shape with a piece, with joints smoothed if the options say so.
template <class Vec, class T>
std::optional<sweep_hit<Vec>> sweep_piece(const scene_meshes<T>& source,
                                          const scene_options& options, const convex& piece,
                                          convex moved, const dvec3& path, double limit) {
  const sweep_motion motion = make_motion<T>(moved, path);
  const impact met = find_impact({piece, moved}, motion, limit);
  if (!(met.time <= limit)) return std::nullopt;
  penetration found{piece.center + met.on_target, met.normal, maximum(0.0, -met.time)};
  if (options.seams == seam_handling::smooth) {
    moved.center = moved.center + path * maximum(met.time, 0);
    found = smooth_joint(source, options.filter, piece, moved, found);
    if (met.time >= 0 && dot(found.normal, path) >= -motion.least_approach) return std::nullopt;
  }
  return make_sweep_hit<Vec>(met.time, found, no_triangle);
}

template <class Vec, class T, class Shape>
std::optional<scene_hit<sweep_hit<Vec>>> sweep_scene(const scene_meshes<T>& source,
                                                     const Shape& shape, const dvec3& path,
                                                     const scene_options& options) {
  auto best = sweep_in<Vec>(source, shape, path, options);
  if (source.members.convex_count == 0) return best;
  const double limit = last_sweep_time(options.max_distance, path);
  if (!shape.is_valid() || !is_finite(path) || limit < 0) return best;
  const convex moved = as_convex(shape);
  const auto ask = [&](const found_piece<T>& piece) {
    return sweep_piece<Vec>(source, options, piece.placed.world, moved, path, limit);
  };
  const swept_box<T> swept{convert<T>(shape.center), convert<T>(path),
                           convert<T>(shape.reach() * (1 + 0x1p-20))};
  find_best_piece(source, options.filter, swept, limit, best, ask,
                  [](const sweep_hit<Vec>& hit) { return double{hit.t - hit.depth}; });
  return best;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
