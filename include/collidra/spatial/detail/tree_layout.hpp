// What a tree over a mesh adds to the layout of geometry/detail/tree/layout.hpp: leaves of
// triangles, and the view of the tree that a walk takes.
#pragma once

#include <cstdint>
#include <utility>

#include "../../core/mesh_view.hpp"
#include "../../geometry/detail/tree/layout.hpp"
#include "../../geometry/detail/tree/packed_box.hpp"
#include "../blocks.hpp"

namespace collidra::detail {

/// Eight triangles, as [corner][axis][lane].
template <class T>
struct triangles8 {
  T points[3][3][8];
};

/// A leaf that has its own copy of the corners.
template <class T>
struct full_leaf {
  leaf_ids head;
  triangles8<T> triangles;
};

/// A triangle's id in the low half, and in a scene its member's in the high half. Ties between
/// triangles go to the lowest key.
using triangle_key = std::uint64_t;
inline constexpr triangle_key no_key = UINT64_MAX;

/// A leaf as a query sees it, wherever its corners came from.
template <class T>
struct leaf_view {
  const triangles8<T>& triangles;
  const std::uint32_t* ids;
  unsigned used;  ///< A bit for each lane that holds a triangle.
  std::uint32_t instance = 0;

  COLLIDRA_INLINE triangle_key key(unsigned lane) const {
    return triangle_key{instance} << 32 | ids[lane];
  }
};

/// Whether a source's leaves come without a cache miss each.
template <class Source>
inline constexpr bool has_cheap_leaves = false;

/// Room for a leaf that its source does not store.
template <class T>
struct leaf_scratch {
  triangles8<T> triangles;
  leaf_ids ids;
};

inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE std::uint32_t triangle_in(triangle_key key) {
  return static_cast<std::uint32_t>(key);
}
COLLIDRA_INLINE std::uint32_t instance_in(triangle_key key) { return triangle_in(key >> 32); }

template <class T>
COLLIDRA_INLINE corners<T> lane_of(const triangles8<T>& triangles, unsigned lane) {
  return {lane_of(triangles.points[0], lane), lane_of(triangles.points[1], lane),
          lane_of(triangles.points[2], lane)};
}

template <class T>
COLLIDRA_INLINE void set_lane(triangles8<T>& triangles, unsigned lane, const corners<T>& triangle) {
  set_lane(triangles.points[0], lane, triangle.a);
  set_lane(triangles.points[1], lane, triangle.b);
  set_lane(triangles.points[2], lane, triangle.c);
}

/// Stores one corner of four triangles, from `lane` on, with one write for each axis.
template <class Vec, class T>
COLLIDRA_INLINE void gather_corner(const mesh_view<Vec>& mesh, const triangle_indices (&numbers)[4],
                                   unsigned corner, unsigned lane, triangles8<T>& out) {
  const vec3<T> a = from_host(mesh.point(numbers[0][corner]));
  const vec3<T> b = from_host(mesh.point(numbers[1][corner]));
  const vec3<T> c = from_host(mesh.point(numbers[2][corner]));
  const vec3<T> d = from_host(mesh.point(numbers[3][corner]));
  four_of<T>::of(a.x, b.x, c.x, d.x).store(out.points[corner][0] + lane);
  four_of<T>::of(a.y, b.y, c.y, d.y).store(out.points[corner][1] + lane);
  four_of<T>::of(a.z, b.z, c.z, d.z).store(out.points[corner][2] + lane);
}

/// Reads eight triangles from the `mesh_view<Vec>` at `mesh`. The view's type is erased so that
/// walks depend on the scalar type alone.
template <class Vec>
COLLIDRA_NOINLINE void gather_triangles(const void* mesh, const std::uint32_t* ids,
                                        triangles8<scalar_t<Vec>>& out) {
  const mesh_view<Vec> view = *static_cast<const mesh_view<Vec>*>(mesh);
  for (unsigned lane = 0; lane < tree_width; lane += 4) {
    const triangle_indices numbers[4] = {view.triangle(ids[lane]), view.triangle(ids[lane + 1]),
                                         view.triangle(ids[lane + 2]),
                                         view.triangle(ids[lane + 3])};
    for (unsigned corner = 0; corner < 3; ++corner) gather_corner(view, numbers, corner, lane, out);
  }
}

/// Starts to load what `gather_triangles` will read for these ids. A leaf's triangles are mostly
/// neighbours in the mesh's arrays, so a few of them bring in the rest.
template <class Vec>
void prefetch_triangles(const void* mesh, span<const std::uint32_t> ids) {
  const mesh_view<Vec> view = *static_cast<const mesh_view<Vec>*>(mesh);
  for (std::size_t i = 0; i < ids.size(); i += 4)
    prefetch(view.point_address(view.triangle(ids[i])[0]));
}

}  // namespace COLLIDRA_ISA

/// Those two, for one type of mesh.
template <class T>
struct triangle_reader {
  void (*gather)(const void* mesh, const std::uint32_t* ids, triangles8<T>& out);
  void (*prefetch)(const void* mesh, span<const std::uint32_t> ids);
};

/// The source of a stored tree.
template <class T>
struct tree_source {
  using scalar_type = T;

  const void* blocks;  ///< Null for a mesh with no triangles.
  const void* mesh;
  const triangle_reader<T>* reader;
  bool has_full_leaves;
  /// Whether a walk gets each triangle with its second and third corner swapped.
  bool is_mirrored = false;
  /// The cache line where the table of oriented_slabs.hpp starts, or 0 if there is none.
  std::uint32_t slab_table = 0;
};

inline namespace COLLIDRA_ISA {

template <class T>
COLLIDRA_INLINE bool is_empty(const tree_source<T>& source) {
  return source.blocks == nullptr;
}

template <class T>
COLLIDRA_INLINE const tree_link* links_in(const tree_source<T>& source, tree_link link) {
  return block_at<node<T>>(source.blocks, link).links;
}

template <class T>
COLLIDRA_INLINE const std::uint32_t* ids_in(const tree_source<T>& source, tree_link link,
                                            leaf_ids& /*scratch*/) {
  return block_at<leaf_ids>(source.blocks, link).ids;
}

/// Prefetches five cache lines: the size of a full leaf in `float`.
template <class T>
COLLIDRA_INLINE void prefetch_link(const tree_source<T>& source, tree_link link) {
  const unsigned char* const start = &block_at<unsigned char>(source.blocks, link);
  prefetch(start);
  prefetch(start + 64);
  prefetch(start + 128);
  prefetch(start + 192);
  prefetch(start + 256);
}

}  // namespace COLLIDRA_ISA

template <class Source>
using links_t = decltype(links_in(std::declval<const Source&>(), root_link));

}  // namespace collidra::detail
