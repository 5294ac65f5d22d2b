// The storage of an 8-wide tree: making it from a binary tree, and fitting its boxes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/parallel_for.hpp"
#include "../../../core/result.hpp"
#include "../../../core/span.hpp"
#include "layout.hpp"
#include "tree_writer.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Refits the boxes from `link` down, and returns their bounds. Nodes that are `levels` below it
/// are taken to be fitted already.
template <class T, class FitLeaf>
COLLIDRA_NOINLINE bounds<T> fit_subtree(void* blocks, const FitLeaf& fit_leaf, tree_link link,
                                        unsigned levels) {
  if (link == no_link) return no_bounds<T>;
  if (is_leaf(link)) return fit_leaf(link);
  node<T>& parent = block_at<node<T>>(blocks, link);
  auto& [lows, highs] = parent.boxes.sides;
  bounds<T> whole = no_bounds<T>;
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    if (levels != 0) {
      const bounds<T> box = fit_subtree<T>(blocks, fit_leaf, parent.links[lane], levels - 1);
      set_lane(lows, lane, box.lo);
      set_lane(highs, lane, box.hi);
    }
    whole = merged(whole, {lane_of(lows, lane), lane_of(highs, lane)});
  }
  return whole;
}

/// Fits every node's boxes, bottom up, and returns the whole tree's bounds. `fit_leaf(link)`
/// returns a leaf's. Threads take the root's grandchildren, and then the top is fitted over those.
template <class T, class FitLeaf>
bounds<T> fit_tree(void* blocks, const FitLeaf& fit_leaf, const parallel_for& threads) {
  if (threads) {
    share_out(threads, tree_width * tree_width, [&](std::uint32_t number) {
      const tree_link child = block_at<node<T>>(blocks, root_link).links[number / tree_width];
      if (is_leaf(child)) return;
      const tree_link grandchild = block_at<node<T>>(blocks, child).links[number % tree_width];
      if (!is_leaf(grandchild)) fit_subtree<T>(blocks, fit_leaf, grandchild, max_tree_depth);
    });
  }
  return fit_subtree<T>(blocks, fit_leaf, root_link, threads ? 2 : max_tree_depth);
}

/// The blocks for a binary tree over the primitives `ids`, yet to be fitted.
template <class Alloc>
result<buffer<cache_line, Alloc>> lay_out_tree(span<const binary_node> binary_nodes,
                                               span<const std::uint32_t> ids,
                                               tree_writer::sizes sizes,
                                               const parallel_for& threads,
                                               const Alloc& allocator) {
  buffer<cache_line, Alloc> blocks(allocator);
  if (ids.empty()) return blocks;

  buffer<collapse_plan, Alloc> plans(allocator);
  if (!plans.resize(binary_nodes.size())) return out_of_memory();
  const auto count = static_cast<std::uint32_t>(ids.size());
  if (!plans.empty()) collapse_planner(binary_nodes.data(), plans.data()).plan_all(count, threads);
  // Even a single leaf has a node above it.
  const collapse_plan whole = plans.empty() ? collapse_plan{{}, 1, 1} : plans[0];
  const std::uint64_t node_bytes = std::uint64_t{whole.nodes} * sizes.node;
  const std::uint64_t bytes = node_bytes + std::uint64_t{whole.leaves} * sizes.leaf;
  if (bytes > max_tree_bytes) {
    return fail(errc::limit_exceeded, nowhere, "the tree needs ", bytes,
                " bytes, and links reach only ", max_tree_bytes, "; use the compact layout");
  }
  const auto lines = (bytes + sizeof(cache_line) - 1) / sizeof(cache_line);
  if (!blocks.resize(static_cast<std::size_t>(lines))) return out_of_memory();
  blocks.back() = {};
  tree_writer(binary_nodes.data(), plans.data(), ids.data(), sizes, blocks.data())
      .write(count, static_cast<std::size_t>(node_bytes), threads);
  return blocks;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
