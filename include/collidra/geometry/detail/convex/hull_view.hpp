// A hull as queries read it: in double, measured from a point inside it.
#pragma once

#include <cstdint>

#include "../../../core/span.hpp"
#include "../../../core/vec3.hpp"

namespace collidra::detail {

/// A face whose points lie exactly in one plane.
struct hull_facet {
  dvec3 normal;         ///< Outward, and unit length.
  double offset;        ///< The height of its plane along the normal.
  std::uint32_t point;  ///< One of its corners.
};

inline constexpr std::uint32_t no_facet = ~std::uint32_t{0};

/// Seen from outside, going from point `a` to point `b`, facet `left` is on the left.
struct hull_edge {
  std::uint32_t a, b, left, right;
};

/// As a part of a shape's size, the detail that a manifold may overlook.
inline constexpr double manifold_precision = 0x1p-14;

/// Faces that are all but coplanar, as a flat side is once a file has rounded its corners.
struct hull_side {
  std::uint32_t facet;  ///< The largest, which gives the normal.
  double unevenness;    ///< How far below that one's plane its lowest point is.
};

/// Lists of numbers, end to end.
struct number_lists {
  const std::uint32_t* starts;  ///< One more than there are lists.
  const std::uint32_t* numbers;

  COLLIDRA_INLINE span<const std::uint32_t> operator[](std::uint32_t list) const {
    return {numbers + starts[list], starts[list + 1] - starts[list]};
  }
};

/// Eight points, as [axis][lane].
struct alignas(64) point_block {
  double axes[3][8];

  COLLIDRA_INLINE dvec3 point(unsigned lane) const {
    return {axes[0][lane], axes[1][lane], axes[2][lane]};
  }
};

/// The planes of four facets, with the normals as [axis][lane].
struct alignas(32) plane_block {
  double normals[3][4], offsets[4];
};

/// The neighbours of a point whose faces are all triangles, anticlockwise from outside. With the
/// `blocks` it gives those faces in one cache miss, where the lists of a `hull_view` take seven.
struct alignas(16) triangle_fan {
  static constexpr unsigned capacity = 13;

  std::uint8_t count;               ///< 0 if the point has no such fan.
  std::uint8_t ring[capacity + 2];  ///< The first two come again at the end.
};

/// Up to eight of the edges from a point. Spare lanes hold their mean, which is never the steepest.
struct alignas(64) edge_star {
  static constexpr double unit = 32767;

  std::int16_t directions[3][8];  ///< Of length `unit`, as [axis][lane].
  std::uint8_t ends[8];
  bool is_partial;  ///< Whether the point has more, or one too short to have a sure direction.
};

/// A support search tries up to this many points, and climbs from the best if there are more.
inline constexpr std::uint32_t most_scanned_points = 64;

/// A bit for each edge of a hull of that many points, which has at most 186.
struct edge_set {
  std::uint64_t words[3];
};

/// The doubles whose bits are 0, 1, 2 and so on.
struct number_table {
  double of[most_scanned_points] = {};

  constexpr number_table() {
    for (std::uint32_t i = 0; i < most_scanned_points; ++i) of[i] = i * nearest_to_zero<double>;
  }
};
alignas(64) inline constexpr number_table scanned_numbers;

struct hull_view {
  const dvec3* points;
  /// The points 0, `stride`, 2 `stride` and so on. Spare lanes repeat the first.
  const point_block* blocks;
  const hull_edge* edges;
  const hull_facet* facets;
  /// Spare lanes repeat the first facet. It is empty unless the hull has `bluntness`, and is stout
  /// enough that a point which is all but behind its planes is all but within it.
  span<const plane_block> planes;
  const edge_set* outlines;  ///< The edges of each facet. Null unless it has `planes`.
  const edge_star* stars;    ///< For each lane of the `blocks`. Null unless it has `planes`.
  number_lists neighbors;    ///< Of each point: the other ends of its edges.
  /// Facets that are coplanar but for rounding make one face, which has the number of one of them.
  /// These are the faces that each point lies in, rising, and each face's corners, anticlockwise.
  number_lists faces, corners;
  span<const hull_side> sides;
  const std::uint32_t* side_of;  ///< Each face's side, or `no_facet`, if it has `sides`.
  number_lists side_corners;     ///< Anticlockwise.
  const triangle_fan* fans;      ///< Of each point. Null unless the hull `is_plain`.
  std::uint32_t point_count, block_count, stride, edge_count, facet_count;
  double radius;  ///< No point is farther from the origin.
  /// The shortest sum of the normals at an edge, which is near 0 at a knife's edge. It is 0 unless
  /// the hull is solid, all its points are scanned, and its planes are right but for rounding.
  double bluntness;
  bool has_tiny_edges;  ///< Whether the ends of any edge all but coincide.

  /// Whether a manifold can take any face as it stands: the hull has `bluntness`, and no tiny edge,
  /// side or sliver.
  COLLIDRA_INLINE bool is_plain() const { return fans != nullptr; }

  COLLIDRA_INLINE bool all_but_coincide(std::uint32_t a, std::uint32_t b) const {
    return max_abs(points[a] - points[b]) <= mul(radius, manifold_precision);
  }

  /// The same as `points[number]` if `stride` is 1, and in the cache after a search.
  COLLIDRA_INLINE dvec3 scanned_point(std::uint32_t number) const {
    return blocks[number / 8].point(number % 8);
  }

  /// The same as `facets[number].normal`, from the `planes`.
  COLLIDRA_INLINE dvec3 plane_normal(std::uint32_t number) const {
    const auto& [x, y, z] = planes.data()[number / 4].normals;
    return {x[number % 4], y[number % 4], z[number % 4]};
  }
  COLLIDRA_INLINE double plane_offset(std::uint32_t number) const {
    return planes.data()[number / 4].offsets[number % 4];
  }
};

}  // namespace collidra::detail
