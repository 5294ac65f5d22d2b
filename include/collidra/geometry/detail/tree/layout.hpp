// How an 8-wide tree lies in memory: one array, of all the nodes and then all the leaves. Kept
// together, the nodes of a large tree can stay in the cache.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/span.hpp"
#include "../bounds.hpp"

namespace collidra::detail {

inline constexpr unsigned tree_width = 8;
/// No path from the root passes more nodes, so that a walk's stack can have a fixed size.
inline constexpr unsigned max_tree_depth = 64;
inline constexpr unsigned walk_stack_size = max_tree_depth * (tree_width - 1) + 1;

/// Eight boxes, as [low or high][axis][lane].
template <class T>
struct boxes8 {
  T sides[2][3][8];
};

/// Refers to a node or a leaf. The high 28 bits are its offset in 32-byte units, and the low four
/// are a leaf's number of primitives, or `node_mark`.
using tree_link = std::uint32_t;

inline constexpr unsigned node_mark = 15;
inline constexpr tree_link root_link = node_mark;
/// In an unused lane: a leaf with no primitives, in case an overflow lets a query open it.
inline constexpr tree_link no_link = 0;

inline constexpr std::size_t link_unit = 32;
inline constexpr std::uint64_t max_tree_bytes = std::uint64_t{link_unit} << 28;

/// An unused lane has `no_bounds`.
template <class T>
struct node {
  tree_link links[8];
  boxes8<T> boxes;
};

/// Unused lanes repeat the last primitive, so that arithmetic on them is harmless.
struct leaf_ids {
  std::uint32_t ids[8];
};

struct alignas(64) cache_line {
  unsigned char bytes[64];
};

inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE constexpr tree_link make_link(std::size_t offset, unsigned primitive_count) {
  return static_cast<tree_link>(offset / link_unit << 4 | primitive_count);
}
COLLIDRA_INLINE constexpr unsigned leaf_size(tree_link link) { return link & 15; }
COLLIDRA_INLINE constexpr bool is_leaf(tree_link link) { return leaf_size(link) != node_mark; }
/// Whether it is a leaf of one to eight primitives: not a node, and not `no_link`.
COLLIDRA_INLINE constexpr bool is_filled_leaf(tree_link link) {
  return leaf_size(link) - 1 < tree_width;
}
COLLIDRA_INLINE constexpr std::size_t offset_of(tree_link link) {
  return std::size_t{link & ~15U} * (link_unit / 16);
}

template <class Block>
COLLIDRA_INLINE const Block& block_at(const void* blocks, tree_link link) {
  return *static_cast<const Block*>(
      static_cast<const void*>(static_cast<const unsigned char*>(blocks) + offset_of(link)));
}

template <class Block>
COLLIDRA_INLINE Block& block_at(void* blocks, tree_link link) {
  return const_cast<Block&>(block_at<Block>(static_cast<const void*>(blocks), link));
}

template <class T>
COLLIDRA_INLINE vec3<T> lane_of(const T (&axes)[3][8], unsigned lane) {
  return {axes[0][lane], axes[1][lane], axes[2][lane]};
}

template <class T>
COLLIDRA_INLINE void set_lane(T (&axes)[3][8], unsigned lane, const vec3<T>& v) {
  axes[0][lane] = v.x;
  axes[1][lane] = v.y;
  axes[2][lane] = v.z;
}

template <class T>
COLLIDRA_INLINE bounds<T> lane_of(const boxes8<T>& boxes, unsigned lane) {
  return {lane_of(boxes.sides[0], lane), lane_of(boxes.sides[1], lane)};
}

COLLIDRA_INLINE span<const std::uint32_t> ids_in_leaf(const void* blocks, tree_link link) {
  return {block_at<leaf_ids>(blocks, link).ids, leaf_size(link)};
}

template <class T>
COLLIDRA_INLINE T least_of(const T (&row)[8]) {
  return minimum(minimum(minimum(row[0], row[1]), minimum(row[2], row[3])),
                 minimum(minimum(row[4], row[5]), minimum(row[6], row[7])));
}

template <class T>
COLLIDRA_INLINE T greatest_of(const T (&row)[8]) {
  return maximum(maximum(maximum(row[0], row[1]), maximum(row[2], row[3])),
                 maximum(maximum(row[4], row[5]), maximum(row[6], row[7])));
}

/// Of all eight. Unused lanes change nothing.
template <class T>
COLLIDRA_INLINE bounds<T> enclosing(const boxes8<T>& boxes) {
  const auto& [lo, hi] = boxes.sides;
  return {{least_of(lo[0]), least_of(lo[1]), least_of(lo[2])},
          {greatest_of(hi[0]), greatest_of(hi[1]), greatest_of(hi[2])}};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
