// Long triangles that lie across the axes, as in a turned pipe, have boxes that are nearly empty
// and that all overlap. A node above them also bounds each child by two slabs that run along its
// triangles (Kay and Kajiya, "Ray tracing complex scenes", 1986).
//
// The slabs follow the tree's leaves: a table, and then a `slabs8` for each node that has them.
// Most trees have neither.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tree_layout.hpp"

namespace collidra::detail {

/// For each child, the points `p` with `lo <= dot(axis, p) <= hi`.
template <class T>
struct slab8 {
  T axis[3][8], lo[8], hi[8];
};

/// The two axes of a child are perpendicular and of unit length, or both zero.
template <class T>
struct slabs8 {
  slab8<T> each[2];
};

/// The table has a `std::uint32_t` for so many bytes of nodes: the number of the cache line where
/// the slabs of the node that starts there are, or 0.
inline constexpr std::size_t bytes_per_slab_entry = 128;

/// Slabs are fitted and tested only while no length is above this, or below its reciprocal, so that
/// nothing overflows and what underflows is far less than their padding.
inline constexpr double slab_range = 0x1p40;

/// The rounding of a projection, as a share of the largest coordinate. A slab is padded for that of
/// its triangles, and a query for its own.
template <class T>
inline constexpr T slab_rounding = 16 * epsilon<T>;

inline namespace COLLIDRA_ISA {

/// The lines of a table for the nodes in the first `node_bytes`.
COLLIDRA_INLINE constexpr std::size_t slab_table_lines(std::size_t node_bytes) {
  constexpr std::size_t per_line =
      sizeof(cache_line) / sizeof(std::uint32_t) * bytes_per_slab_entry;
  return (node_bytes + per_line - 1) / per_line;
}

template <class Block>
COLLIDRA_INLINE const Block* block_at_line(const void* blocks, std::uint32_t line) {
  return static_cast<const Block*>(static_cast<const void*>(
      static_cast<const unsigned char*>(blocks) + std::size_t{line} * sizeof(cache_line)));
}

COLLIDRA_INLINE const std::uint32_t& slab_entry(const void* blocks, std::uint32_t table,
                                                tree_link link) {
  return block_at_line<std::uint32_t>(blocks, table)[offset_of(link) / bytes_per_slab_entry];
}

template <class T>
COLLIDRA_INLINE bool has_slabs(const tree_source<T>& source, tree_link link) {
  return COLLIDRA_UNLIKELY(source.slab_table != 0) &&
         slab_entry(source.blocks, source.slab_table, link) != 0;
}

template <class T>
COLLIDRA_INLINE const slabs8<T>& slabs_in(const tree_source<T>& source, tree_link link) {
  return *block_at_line<slabs8<T>>(source.blocks,
                                   slab_entry(source.blocks, source.slab_table, link));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
