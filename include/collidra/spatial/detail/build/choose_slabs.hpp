// Decides which nodes of a fitted tree get oriented slabs, and makes room for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../../../core/buffer.hpp"
#include "../oriented_slabs.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A line through a box enters one inside it about as often as their areas say. So the area of the
/// loose leaves below a node, over its own, is how many of them a ray opens for nothing.
template <class T>
class slab_survey {
public:
  /// `whole` bounds the tree. With a `table`, it also gives each chosen node its line, from
  /// `first_line` on.
  slab_survey(const tree_source<T>& tree, const bounds<T>& whole, std::uint32_t* table = nullptr,
              std::uint32_t first_line = 0)
      : tree_(tree), table_(table), first_line_(first_line) {
    loose_area_below(root_link, half_area_of(whole));
  }

  /// Whether any part of the tree is slow enough to be worth the table.
  bool is_crowded() const { return is_crowded_; }
  /// The leaves start where the nodes end.
  std::size_t table_lines() const { return slab_table_lines(offset_of(first_leaf_)); }
  std::size_t slab_lines() const { return slab_lines_; }

private:
  static constexpr T overlapping = 3, loose = 16, worth_slabs = 2, crowded = 24;

  static COLLIDRA_INLINE T half_area_of(const bounds<T>& box) {
    const vec3<T> size = box.hi - box.lo;
    return dot(size, vec3<T>{size.y, size.z, size.x});
  }

  /// Judged by one triangle, since the leaves are no longer in the cache.
  bool is_loose(tree_link leaf) const {
    triangles8<T> triangles;
    tree_.reader->gather(tree_.mesh, block_at<leaf_ids>(tree_.blocks, leaf).ids, triangles);
    const corners<T> first = lane_of(triangles, 0);
    return half_area_of(bounds_of(first)) >
           loose / 2 * length(cross(first.b - first.a, first.c - first.a));
  }

  COLLIDRA_NOINLINE T loose_area_below(tree_link link, T area) {
    const node<T>& parent = block_at<node<T>>(tree_.blocks, link);
    T below = 0, of_leaves = 0;
    tree_link leaf = no_link;
    for (unsigned lane = 0; lane < tree_width; ++lane) {
      const tree_link child = parent.links[lane];
      if (child == no_link) continue;
      const T own = half_area_of(lane_of(parent.boxes, lane));
      if (is_leaf(child)) {
        of_leaves += own;
        leaf = child;
        first_leaf_ = minimum(first_leaf_, child);
      } else {
        below += loose_area_below(child, own);
      }
    }
    if (of_leaves > overlapping * area && is_loose(leaf)) below += of_leaves;
    if (below > worth_slabs * area) choose(link);
    if (below > crowded * area) is_crowded_ = true;
    return below;
  }

  void choose(tree_link link) {
    if (table_ != nullptr) {
      table_[offset_of(link) / bytes_per_slab_entry] =
          static_cast<std::uint32_t>(first_line_ + slab_lines_);
    }
    slab_lines_ += sizeof(slabs8<T>) / sizeof(cache_line);
  }

  const tree_source<T>& tree_;
  std::uint32_t* table_;
  std::uint32_t first_line_;
  tree_link first_leaf_ = ~no_link;
  std::size_t slab_lines_ = 0;
  bool is_crowded_ = false;
};

/// Appends the table and room for the slabs to the `blocks` of `tree`, which is not empty, if it
/// needs them, and sets `table` to the table's line. False if memory ran out.
template <class T, class Alloc>
bool make_room_for_slabs(tree_source<T> tree, const bounds<T>& whole,
                         buffer<cache_line, Alloc>& blocks, std::uint32_t& table) {
  const slab_survey<T> found(tree, whole);
  if (!found.is_crowded()) return true;
  const std::size_t tree_lines = blocks.size(), first_line = tree_lines + found.table_lines();
  const std::size_t lines = first_line + found.slab_lines();
  if (!blocks.reserve(lines) || !blocks.resize(lines)) return false;
  void* const entries = blocks.data() + tree_lines;
  std::memset(entries, 0, (lines - tree_lines) * sizeof(cache_line));
  table = static_cast<std::uint32_t>(tree_lines);
  tree.blocks = blocks.data();
  const slab_survey<T> chosen(tree, whole, static_cast<std::uint32_t*>(entries),
                              static_cast<std::uint32_t>(first_line));
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
