// All that a hull holds.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/mesh_view.hpp"
#include "../../../geometry/detail/convex/hull_view.hpp"
#include "../../../geometry/shapes.hpp"

namespace collidra::detail {

template <class Alloc>
struct owned_lists {
  COLLIDRA_INLINE explicit owned_lists(const Alloc& allocator)
      : starts(allocator), numbers(allocator) {}
  COLLIDRA_DEFAULT_MOVES(owned_lists);

  COLLIDRA_INLINE number_lists view() const { return {starts.data(), numbers.data()}; }
  COLLIDRA_INLINE std::size_t memory_bytes() const {
    return starts.memory_bytes() + numbers.memory_bytes();
  }

  buffer<std::uint32_t, Alloc> starts, numbers;
};

/// The arrays behind a `hull_view`.
template <class Alloc>
struct hull_tables {
  COLLIDRA_INLINE explicit hull_tables(const Alloc& allocator)
      : points(allocator),
        blocks(allocator),
        planes(allocator),
        outlines(allocator),
        stars(allocator),
        fans(allocator),
        sides(allocator),
        side_of(allocator),
        neighbors(allocator),
        faces(allocator),
        corners(allocator),
        side_corners(allocator) {}
  COLLIDRA_DEFAULT_MOVES(hull_tables);

  COLLIDRA_INLINE std::size_t memory_bytes() const {
    return points.memory_bytes() + blocks.memory_bytes() + planes.memory_bytes() +
           outlines.memory_bytes() + stars.memory_bytes() + fans.memory_bytes() +
           neighbors.memory_bytes() + faces.memory_bytes() + corners.memory_bytes() +
           sides.memory_bytes() + side_of.memory_bytes() + side_corners.memory_bytes();
  }

  buffer<dvec3, Alloc> points;
  buffer<point_block, Alloc> blocks;
  buffer<plane_block, Alloc> planes;
  buffer<edge_set, Alloc> outlines;
  buffer<edge_star, Alloc> stars;
  buffer<triangle_fan, Alloc> fans;
  buffer<hull_side, Alloc> sides;
  buffer<std::uint32_t, Alloc> side_of;
  owned_lists<Alloc> neighbors, faces, corners, side_corners;
  hull_view view{};
};

/// A flat hull has two opposite facets and its outline's edges. A line has
/// no facets, and one edge whose `left` and `right` mean nothing.
template <class Vec, class Plane, class Alloc>
struct hull_storage {
  COLLIDRA_INLINE explicit hull_storage(const Alloc& allocator)
      : points(allocator),
        triangles(allocator),
        planes(allocator),
        facets(allocator),
        edges(allocator),
        tables(allocator) {}
  COLLIDRA_DEFAULT_MOVES(hull_storage);

  buffer<Vec, Alloc> points;
  buffer<triangle_indices, Alloc> triangles;
  buffer<Plane, Alloc> planes;
  buffer<hull_facet, Alloc> facets;
  buffer<hull_edge, Alloc> edges;
  hull_tables<Alloc> tables;
  aabb<dvec3> bounds{};
  dvec3 interior{};  ///< The mean of the points.
  int dimension = 0;
  scalar_t<Vec> distance_outside = 0;
  scalar_t<Vec> volume_kept = 1;
};

}  // namespace collidra::detail
