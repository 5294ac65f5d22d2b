// What cleaning is asked to do, and what it did.
#pragma once

#include <cstdint>
#include <optional>

namespace collidra {

/// The steps of `clean_mesh`. All are off by default. None opens a closed mesh.
struct clean_options {
  /// Merges each point into the nearest earlier one that stays, if that is at most this far away.
  /// 0 merges equal positions. Points are never averaged, so none moves farther than this.
  std::optional<double> weld_distance;
  /// Drops triangles that use a point twice, as welding can make them do.
  bool drop_collapsed = false;
  /// Drops triangles whose area is exactly zero, collapsed ones included, except those that
  /// close the surface, as at a T-junction.
  bool drop_zero_area = false;
  /// Drops triangles with the positions and the winding of an earlier one, except those that close
  /// the surface.
  bool drop_repeated = false;
  /// Drops points that no remaining triangle uses.
  bool drop_unused_points = false;
  /// Makes each shell's winding consistent. Closed shells face out of the solid, so into a cavity.
  bool fix_winding = false;
  /// Adds triangles that stitch cracks and T-junctions and fill holes, and moves no point. It first
  /// flips triangles that clearly face the wrong way. With no limit, the result is closed.
  bool close_holes = false;
  /// `close_holes` leaves open each hole that takes more area than this to fill, but no crack.
  /// Infinity is no limit.
  std::optional<double> max_hole_area = std::nullopt;
};

/// What each step did. Whatever is removed is counted once, under the first heading that applies.
struct clean_report {
  std::uint32_t welded_points = 0;
  std::uint32_t unused_points = 0;
  std::uint32_t collapsed_triangles = 0;
  std::uint32_t zero_area_triangles = 0;
  std::uint32_t repeated_triangles = 0;
  std::uint32_t flipped_triangles = 0;  ///< Of those that remain.

  // The shells that `fix_winding` found.
  std::uint32_t closed_shells = 0;
  std::uint32_t cavities = 0;               ///< The closed shells that now face inward.
  std::uint32_t open_shells = 0;            ///< Or flat. Each faces as most of its area did.
  std::uint32_t non_orientable_shells = 0;  ///< Such as a Moebius strip. Left as they were.
};

/// What `close_holes` found and did, after the other steps and its own flips.
struct closing_report {
  std::uint32_t open_edges = 0;  ///< Before closing. An edge counts once for each partner it lacks.
  double open_length = 0;        ///< Of those edges.
  std::uint32_t cracks = 0;      ///< Stitched, T-junctions included. Cracks that meet count as one.
  std::uint32_t holes = 0;       ///< Filled.
  std::uint32_t holes_left = 0;  ///< Over `max_hole_area`.
  std::uint32_t added_triangles = 0;
  double added_area = 0;
};

}  // namespace collidra
