// Lays out the nodes and leaves that a collapse has planned, with their links and ids but no
// geometry.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../../../core/detail/insertion_sort.hpp"
#include "collapse.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

class tree_writer {
public:
  struct sizes {
    std::size_t node, leaf;
  };

  tree_writer(const binary_node* binary_nodes, const collapse_plan* plans, const std::uint32_t* ids,
              sizes bytes, void* blocks)
      : binary_nodes_(binary_nodes), plans_(plans), ids_(ids), bytes_(bytes), blocks_(blocks) {}

  /// The leaves start at the byte `first_leaf`.
  void write(std::uint32_t primitive_count, std::size_t first_leaf, const parallel_for& threads) {
    task tasks[subtree_tasks::most];
    next_ = {0, first_leaf};
    next_task_ = tasks;
    if (threads) deferred_ = subtree_tasks(primitive_count);
    write_node({0, primitive_count, 0});

    deferred_ = {};
    share_out(threads, static_cast<std::uint32_t>(next_task_ - tasks), [&](std::uint32_t i) {
      tree_writer own = *this;
      own.next_ = tasks[i].start;
      own.write_node(tasks[i].part);
    });
  }

private:
  struct task {
    binary_subtree part;
    sizes start;
  };

  struct child {
    binary_subtree part;
    float size;
  };

  /// Adds the children that fill up to `lanes` lanes with `part` to the `count` that are `listed`,
  /// and returns the new count. Leaves come first, and then the nodes with the most area for each
  /// primitive. Those have the largest primitives, and end an any-hit ray soonest.
  COLLIDRA_NOINLINE unsigned list_children(const binary_subtree& part, unsigned lanes,
                                           child* listed, unsigned count) const {
    float size = largest<float>;
    if (!part.is_leaf()) {
      if (const unsigned first = plans_[part.root].first_lanes[lanes - 1]; first != 0) {
        count = list_children(part.side(binary_nodes_, 0), first, listed, count);
        return list_children(part.side(binary_nodes_, 1), lanes - first, listed, count);
      }
      size = binary_nodes_[part.root].area / float(part.count());
    }
    insert_sorted(listed, count, {part, size},
                  [](const child& a, const child& b) { return a.size > b.size; });
    return count + 1;
  }

  static tree_link allocate(std::size_t& next, std::size_t bytes, unsigned primitive_count) {
    const tree_link link = make_link(next, primitive_count);
    next += bytes;
    return link;
  }

  COLLIDRA_NOINLINE tree_link write_node(const binary_subtree& whole) {
    if (deferred_.is_task(whole)) return defer(whole);
    const tree_link link = allocate(next_.node, bytes_.node, node_mark);
    child children[tree_width];
    const unsigned count = list_children(whole, tree_width, children, 0);
    tree_link links[tree_width] = {};
    for (unsigned i = 0; i < count; ++i) {
      const binary_subtree& part = children[i].part;
      links[i] = part.is_leaf() ? write_leaf(part) : write_node(part);
    }
    // Its padding too, so that a saved tree is always the same bytes.
    std::memset(&block_at<tree_link>(blocks_, link), 0, bytes_.node);
    std::memcpy(&block_at<tree_link>(blocks_, link), links, sizeof links);
    return link;
  }

  /// Leaves room for a subtree, for a thread to fill.
  tree_link defer(const binary_subtree& part) {
    *next_task_++ = {part, next_};
    next_.leaf += plans_[part.root].leaves * bytes_.leaf;
    return allocate(next_.node, plans_[part.root].nodes * bytes_.node, node_mark);
  }

  tree_link write_leaf(const binary_subtree& leaf) {
    const tree_link link = allocate(next_.leaf, bytes_.leaf, leaf.count());
    for (unsigned lane = 0; lane < tree_width; ++lane) {
      block_at<leaf_ids>(blocks_, link).ids[lane] = ids_[minimum(leaf.begin + lane, leaf.end - 1)];
    }
    return link;
  }

  const binary_node* binary_nodes_;
  const collapse_plan* plans_;
  const std::uint32_t* ids_;
  sizes bytes_;
  void* blocks_;
  sizes next_{0, 0};  ///< The offsets of the next node and the next leaf.
  subtree_tasks deferred_;
  task* next_task_ = nullptr;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
