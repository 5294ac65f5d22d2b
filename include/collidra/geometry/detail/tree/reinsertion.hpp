// Improves the top of a binary tree by taking each subtree out and putting it back where it adds
// least area (Bittner, Hapala and Havran, "Fast insertion-based optimization of bounding volume
// hierarchies", 2013). Splitting from the top leaves a room's walls among its furniture, where they
// swell every box above them.
#pragma once

#include <cstdint>

#include "../../../core/buffer.hpp"
#include "sah_split.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A node of the top, or one of the whole subtrees that hang from it.
struct top_node {
  build_box box;
  float area;
  std::uint32_t parent, children[2];  ///< A subtree has no children.
  std::uint32_t height;
  binary_subtree was;  ///< Where it lay in the tree as built.
};

class tree_top {
public:
  /// The top has one node for so many items. More gain little.
  static constexpr std::uint32_t items_per_node = 512;

  /// `room` holds one more than twice the top's nodes.
  tree_top(const build_item* items, binary_node* nodes, span<top_node> room)
      : items_(items), nodes_(nodes), top_(room.data()), room_(size_of(room)) {}

  /// Rewrites the nodes and the `ids` to match.
  void improve(std::uint32_t item_count, std::uint32_t* ids) {
    take_largest_nodes(item_count);
    for (int pass = 0; pass < 2; ++pass) {
      for (std::uint32_t number = 1; number < count_; ++number) reinsert(number);
    }
    // The root must keep the number 0.
    top_[0].was.root = top_[root_].was.root;
    top_[root_].was.root = 0;
    std::uint32_t written = 0;
    write(root_, ids, written);
  }

private:
  static constexpr std::uint32_t none = UINT32_MAX;
  /// Bounds the work where all boxes overlap.
  static constexpr int most_search_steps = 128;

  struct search {
    const top_node& moved;
    std::uint32_t best;
    float least_cost;
    int steps_left;
  };

  static bool is_subtree(const top_node& at) { return at.children[0] == none; }

  void add_subtree(const binary_subtree& part, std::uint32_t parent) {
    top_node& added = top_[count_++];
    added.parent = parent;
    added.children[0] = none;
    added.was = part;
  }

  COLLIDRA_NOINLINE std::uint32_t height_of(std::uint32_t number) const {
    std::uint32_t below = 0;
    for (const std::uint32_t child : nodes_[number].children) {
      if (child != 0) below = maximum(below, height_of(child));
    }
    return below + 1;
  }

  COLLIDRA_NOINLINE void take_largest_nodes(std::uint32_t item_count) {
    add_subtree({0, item_count, 0}, none);
    for (float least = nodes_[0].area; count_ < room_ && least > 0; least /= 2) {
      for (std::uint32_t number = 0; number < count_ && count_ < room_; ++number) {
        top_node& at = top_[number];
        if (!is_subtree(at) || at.was.is_leaf() || nodes_[at.was.root].area < least) continue;
        for (int side = 0; side < 2; ++side) {
          at.children[side] = count_;
          add_subtree(at.was.side(nodes_, side), number);
        }
      }
    }
    for (std::uint32_t number = count_; number-- != 0;) {
      top_node& at = top_[number];
      if (is_subtree(at)) {
        at.box = bound_run(items_, at.was.begin, at.was.end).box;
        at.area = half_area(at.box);
        at.height = at.was.is_leaf() ? 0 : height_of(at.was.root);
      } else {
        fit(at);
      }
    }
  }

  COLLIDRA_NOINLINE void fit(top_node& at) const {
    const top_node &a = top_[at.children[0]], &b = top_[at.children[1]];
    at.box = merged(a.box, b.box);
    at.area = half_area(at.box);
    at.height = maximum(a.height, b.height) + 1;
  }

  /// Puts `other` in the place of `number`, refits what is above it, and returns the area lost.
  COLLIDRA_NOINLINE float replace(std::uint32_t number, std::uint32_t parent, std::uint32_t other) {
    top_[other].parent = parent;
    (parent == none ? root_ : top_[parent].children[top_[parent].children[1] == number]) = other;
    float lost = 0;
    for (; parent != none; parent = top_[parent].parent) {
      const float before = top_[parent].area;
      fit(top_[parent]);
      lost += before - top_[parent].area;
    }
    return lost;
  }

  /// Branch and bound. `above` is the area that the nodes above this one would gain.
  COLLIDRA_NOINLINE void find_sibling(search& wanted, std::uint32_t number, unsigned depth,
                                      float above) const {
    const top_node& at = top_[number];
    const float cost = above + half_area(merged(at.box, wanted.moved.box));
    if (cost < wanted.least_cost &&
        depth + maximum(at.height, wanted.moved.height) < max_tree_depth) {
      wanted.best = number;
      wanted.least_cost = cost;
    }
    if (is_subtree(at) || --wanted.steps_left < 0) return;
    for (const std::uint32_t child : at.children) {
      if (cost - at.area + wanted.moved.area < wanted.least_cost)
        find_sibling(wanted, child, depth + 1, cost - at.area);
    }
  }

  COLLIDRA_NOINLINE void reinsert(std::uint32_t number) {
    const std::uint32_t joint = top_[number].parent;
    if (joint == none) return;
    top_node& parent = top_[joint];
    const std::uint32_t sibling = parent.children[parent.children[0] == number];
    const float cost = parent.area + replace(joint, parent.parent, sibling);
    search wanted{top_[number], sibling, cost, most_search_steps};
    find_sibling(wanted, root_, 0, 0);

    const std::uint32_t above = top_[wanted.best].parent;
    top_[wanted.best].parent = joint;
    parent.children[parent.children[0] == number] = wanted.best;
    fit(parent);
    replace(wanted.best, above, joint);
  }

  COLLIDRA_NOINLINE void shift(std::uint32_t number, std::uint32_t by) const {
    nodes_[number].middle += by;
    for (const std::uint32_t child : nodes_[number].children) {
      if (child != 0) shift(child, by);
    }
  }

  /// Returns the binary node's number, or 0 for a leaf.
  COLLIDRA_NOINLINE std::uint32_t write(std::uint32_t number, std::uint32_t* ids,
                                        std::uint32_t& written) const {
    const top_node& at = top_[number];
    const std::uint32_t begin = written;
    if (is_subtree(at)) {
      if (!at.was.is_leaf()) shift(at.was.root, begin - at.was.begin);
      for (std::uint32_t i = 0, count = at.was.count(); i < count; ++i)
        ids[begin + i] = items_[at.was.begin + i].id();
      written += at.was.count();
    } else {
      const std::uint32_t first = write(at.children[0], ids, written), middle = written;
      nodes_[at.was.root] = {middle, {first, write(at.children[1], ids, written)}, at.area};
    }
    return written - begin > tree_width ? at.was.root : 0;
  }

  const build_item* items_;
  binary_node* nodes_;
  top_node* top_;
  std::size_t room_;
  std::uint32_t count_ = 0, root_ = 0;
};

/// False if memory runs out. A mesh whose items are all small beside the top's nodes, such as a
/// terrain, has nothing to gain.
template <class Alloc>
bool improve_top(const build_item* items, const item_run& whole, binary_node* nodes,
                 buffer<std::uint32_t, Alloc>& ids) {
  const std::uint32_t node_count = whole.count() / tree_top::items_per_node;
  const float size = largest_item(whole.box);
  if (node_count < 2 || size * size * float(8 * node_count) < nodes[0].area) return true;
  buffer<top_node, Alloc> room(ids.get_allocator());
  if (!room.resize(2 * node_count + 1)) return false;
  tree_top(items, nodes, room).improve(whole.count(), ids.data());
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
