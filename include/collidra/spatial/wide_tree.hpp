// The storage of an 8-wide tree: making it from a binary tree, and fitting it to the mesh.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../core/buffer.hpp"
#include "../core/parallel_for.hpp"
#include "../core/result.hpp"
#include "../core/span.hpp"
#include "../core/validate_mesh.hpp"
#include "blocks.hpp"
#include "collapse.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Vec>
result<void> validate_for_index(const mesh_view<Vec>& mesh) {
  if (mesh.triangle_count() > max_indexed_triangles) {
    return fail(errc::limit_exceeded, nowhere, "the mesh has ", mesh.triangle_count(),
                " triangles, and an index takes at most ", max_indexed_triangles);
  }
  return validate_mesh(mesh);
}

template <class Vec>
tree_source<scalar_t<Vec>> source_of(const void* blocks, const mesh_view<Vec>& mesh,
                                     bool has_full_leaves) {
  return {blocks, &mesh, gather_triangles<Vec>, has_full_leaves};
}

template <class T>
bounds<T> bounds_of(const triangles8<T>& triangles) {
  using pack = baseline::pack<T, 4>;
  T lo[3][4], hi[3][4];
  for (int axis = 0; axis < 3; ++axis) {
    pack low = pack::load(triangles.points[0][axis]), high = low;
    for (int half = 1; half < 6; ++half) {
      const pack values = pack::load(triangles.points[half / 2][axis] + half % 2 * 4);
      low = lesser(low, values);
      high = greater(high, values);
    }
    low.store(lo[axis]);
    high.store(hi[axis]);
  }
  bounds<T> box = no_bounds<T>;
  for (int i = 0; i < 4; ++i) {
    box = merged(box, {{lo[0][i], lo[1][i], lo[2][i]}, {hi[0][i], hi[1][i], hi[2][i]}});
  }
  return box;
}

/// Brings the corners and boxes from `link` down in line with the mesh, and returns their bounds.
/// Nodes that are `levels` below it are taken to be done.
template <class T>
COLLIDRA_NOINLINE bounds<T> fit_subtree(void* blocks, const tree_source<T>& source, tree_link link,
                                        unsigned levels) {
  if (link == no_link) return no_bounds<T>;
  if (is_leaf(link)) {
    triangles8<T> scratch;
    triangles8<T>& triangles =
        source.has_full_leaves ? block_at<full_leaf<T>>(blocks, link).triangles : scratch;
    source.gather(source.mesh, block_at<leaf_ids>(blocks, link).ids, triangles);
    return bounds_of(triangles);
  }
  node<T>& parent = block_at<node<T>>(blocks, link);
  auto& [lows, highs] = parent.boxes.sides;
  bounds<T> whole = no_bounds<T>;
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    if (levels != 0) {
      const bounds<T> box = fit_subtree(blocks, source, parent.links[lane], levels - 1);
      set_lane(lows, lane, box.lo);
      set_lane(highs, lane, box.hi);
    }
    whole = merged(whole, {lane_of(lows, lane), lane_of(highs, lane)});
  }
  return whole;
}

/// The root's grandchildren are shared out, and then the top is fitted over them.
template <class T>
void fit_tree(void* blocks, const tree_source<T>& source, const parallel_for& threads) {
  if (threads) {
    share_out(threads, tree_width * tree_width, [&](std::uint32_t number) {
      const tree_link child = block_at<node<T>>(blocks, root_link).links[number / tree_width];
      if (is_leaf(child)) return;
      const tree_link grandchild = block_at<node<T>>(blocks, child).links[number % tree_width];
      if (!is_leaf(grandchild)) fit_subtree(blocks, source, grandchild, max_tree_depth);
    });
  }
  fit_subtree(blocks, source, root_link, threads ? 2 : max_tree_depth);
}

template <class T>
constexpr tree_writer::sizes block_sizes(bool has_full_leaves) {
  if (!has_full_leaves) return {sizeof(node<T>), sizeof(leaf_ids)};
  // Whole cache lines, so that no block touches one more than it must.
  constexpr std::size_t line = sizeof(cache_line);
  return {(sizeof(node<T>) + line - 1) / line * line, sizeof(full_leaf<T>)};
}

/// The blocks for a binary tree over the triangles `ids`, yet to be fitted.
template <class Alloc>
result<buffer<cache_line, Alloc>> lay_out_tree(span<const binary_fork> forks,
                                               span<const std::uint32_t> ids,
                                               tree_writer::sizes sizes,
                                               const parallel_for& threads,
                                               const Alloc& allocator) {
  buffer<cache_line, Alloc> blocks(allocator);
  if (ids.empty()) return blocks;

  buffer<fork_plan, Alloc> plans(allocator);
  if (!plans.resize(forks.size())) return out_of_memory();
  if (!forks.empty()) plan_forks(forks.data(), 0, plans.data());

  const auto write = [&](void* to) {
    return tree_writer(forks.data(), plans.data(), ids.data(), sizes, to)
        .write(static_cast<std::uint32_t>(ids.size()));
  };
  const std::uint64_t bytes = write(nullptr);
  if (bytes > max_tree_bytes) {
    return fail(errc::limit_exceeded, nowhere, "the tree needs ", bytes,
                " bytes, and links reach only ", max_tree_bytes, "; use the compact layout");
  }
  const auto lines = (bytes + sizeof(cache_line) - 1) / sizeof(cache_line);
  if (!blocks.resize(static_cast<std::size_t>(lines))) return out_of_memory();
  // The first touch of a page is slow, and is work that threads can share.
  in_stretches(threads, static_cast<std::uint32_t>(lines),
               [&](std::uint32_t first, std::uint32_t last) {
                 for (std::uint32_t line = first; line < last; line += 64) blocks[line] = {};
               });
  blocks.back() = {};
  write(blocks.data());
  return blocks;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
