// The binary tree that a builder makes: primitives in order, split until each run fits a leaf.
//
// Builders see primitives only as boxes, through a `Boxes` type that is cheap to copy and has:
//
//   scalar_type
//   std::uint32_t size()                       the ids run from 0 to below this
//   packed_box<scalar_type> operator[](id)     finite
//   bounds<scalar_type> enclosing_box()        holds them all, perhaps loosely
//   vec3<scalar_type> any_point()              in one of the boxes
#pragma once

#include <cstdint>

#include "layout.hpp"
#include "packed_box.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A box for costing splits. It need not be exact: the tree's own boxes are fitted afterwards.
using build_box = packed_box<float>;

COLLIDRA_INLINE build_box no_build_box() {
  return {float4::all(largest<float>), float4::all(-largest<float>)};
}

/// Half the surface area, which is proportional to the chance that a random ray hits the box.
COLLIDRA_INLINE float half_area(const build_box& box) {
  const auto [x, y, z] = first_three(box.hi - box.lo);
  return mul(x, y + z) + mul(y, z);
}

/// A primitive while the tree is built. Its id is stored in the fourth lane of `lo`, with a bias
/// that keeps those bits from being a subnormal number, which is slow. That of `hi` has its size.
struct build_item {
  float lo[4], hi[4];

  static constexpr std::uint32_t id_bias = 0x30000000;

  COLLIDRA_INLINE std::uint32_t id() const { return bit_cast<std::uint32_t>(lo[3]) - id_bias; }
  /// Twice the centroid, as only its order matters.
  COLLIDRA_INLINE float center(int axis) const { return lo[axis] + hi[axis]; }
  /// Its longest side.
  COLLIDRA_INLINE float size() const { return hi[3]; }
  COLLIDRA_INLINE build_box box() const { return {float4::load(lo), float4::load(hi)}; }
  COLLIDRA_INLINE void set(const build_box& from) {
    from.lo.store(lo);
    from.hi.store(hi);
  }
};

/// The greatest `size` of the items whose boxes were merged into `box`.
COLLIDRA_INLINE float largest_item(const build_box& box) {
  float lanes[4];
  box.hi.store(lanes);
  return lanes[3];
}

/// Fills `items[first]` to `items[last - 1]`, scaled so that areas stay within `float`'s range.
template <class Boxes, class T>
void make_items(const Boxes boxes, const vec3<T>& origin, T scale, std::uint32_t first,
                std::uint32_t last, build_item* items) {
  const auto factor = four_of<T>::all(scale), shift = packed(origin) * factor;
  const auto place = [&](const four_of<T>& corner, float(&to)[4]) {
    T lanes[4];
    (corner * factor - shift).store(lanes);
    float4::of(float(lanes[0]), float(lanes[1]), float(lanes[2]), float(lanes[3])).store(to);
  };
  for (std::uint32_t id = first; id < last; ++id) {
    const packed_box<T> box = boxes[id];
    build_item& item = items[id];
    place(box.lo, item.lo);
    place(box.hi, item.hi);
    const vec3<float> size = first_three(item.box().hi - item.box().lo);
    item.lo[3] = bit_cast<float>(id + build_item::id_bias);
    item.hi[3] = maximum(maximum(size.x, size.y), size.z);
  }
}

constexpr std::uint32_t leaves_for(std::uint32_t count) {
  return (count + tree_width - 1) / tree_width;
}

/// The split nearest to `middle` at which the two sides need no more leaves than the whole run.
constexpr std::uint32_t full_leaf_split(std::uint32_t begin, std::uint32_t middle,
                                        std::uint32_t end) {
  const std::uint32_t below = middle - begin, above = end - middle;
  if (leaves_for(below) + leaves_for(above) == leaves_for(end - begin)) return middle;
  const bool trims_below =
      above < tree_width || (below > tree_width && below % tree_width <= above % tree_width);
  return trims_below ? middle - below % tree_width : middle + above % tree_width;
}

constexpr std::uint32_t median_split(std::uint32_t begin, std::uint32_t end) {
  return begin + leaves_for(end - begin) / 2 * tree_width;
}

/// Whether a run at `depth` must be split at the median, to stay within `max_tree_depth`.
constexpr bool needs_median_split(std::uint32_t count, unsigned depth) {
  return leaves_for(count) > std::uint64_t{1} << (max_tree_depth - depth - 1);
}

/// An inner node, which splits a run of more than eight primitives at `middle`. A side with more
/// than eight has a node of its own. The root is node 0.
struct binary_node {
  std::uint32_t middle;
  std::uint32_t children[2];  ///< The number of each side's node, or 0 for a leaf.
  float area;                 ///< `half_area` of the whole run.
};

/// A run of primitives, and the binary node over them unless they are a leaf.
struct binary_subtree {
  std::uint32_t begin, end, root;

  std::uint32_t count() const { return end - begin; }
  bool is_leaf() const { return count() <= tree_width; }
  binary_subtree side(const binary_node* nodes, int which) const {
    const binary_node& parent = nodes[root];
    return {which == 0 ? begin : parent.middle, which == 0 ? parent.middle : end,
            parent.children[which]};
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
