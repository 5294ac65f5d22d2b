// A whole binary tree by the surface area heuristic. The work is cut up the same way whether or not
// there are threads, so the tree is the same too.
#pragma once

#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/insertion_sort.hpp"
#include "../../../core/parallel_for.hpp"
#include "reinsertion.hpp"
#include "sah_split.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A run that is yet to be split, which owns the nodes from `root` to `root + run.count() - 2`.
struct sah_task {
  item_run run;
  std::uint32_t root;
  unsigned depth;
};

class sah_splitter {
public:
  static constexpr std::uint32_t most_tasks = 64;

  sah_splitter(build_item* items, binary_node* nodes, std::uint32_t* ids)
      : items_(items), nodes_(nodes), ids_(ids) {}

  /// Splits the longest runs a level at a time, until there are enough tasks for the threads. Each
  /// task ends by writing its `ids`.
  void split_all(const item_run& whole, const parallel_for& threads) const {
    // Each level makes the threads wait for one another, which only a long run is worth.
    const std::uint32_t longest_task = maximum<std::uint32_t>(whole.count() / 24, 1 << 14);
    sah_task tasks[most_tasks], sides[most_tasks];
    sides[0] = {whole, 0, 0};
    std::uint32_t task_count = 0;
    for (std::uint32_t side_count = 1;;) {
      // Longest first, so that no thread is left with a long one at the end.
      for (std::uint32_t i = 0; i < side_count; ++i) {
        insert_sorted(tasks, task_count++, sides[i], [](const sah_task& a, const sah_task& b) {
          return a.run.count() > b.run.count();
        });
      }
      std::uint32_t long_count = 0;
      while (long_count < task_count && tasks[long_count].run.count() > longest_task) ++long_count;
      if (long_count == 0 || task_count + long_count > most_tasks) break;
      share_out(threads, long_count, [&](std::uint32_t i) { split_once(tasks[i], &sides[2 * i]); });
      side_count = 2 * long_count;
      task_count -= long_count;
      for (std::uint32_t i = 0; i < task_count; ++i) tasks[i] = tasks[i + long_count];
    }
    share_out(threads, task_count, [&](std::uint32_t i) {
      const item_run& run = tasks[i].run;
      if (run.count() > tree_width) split_fully(tasks[i]);
      for (std::uint32_t at = run.begin, end = run.end; at < end; ++at) ids_[at] = items_[at].id();
    });
  }

private:
  /// Splits once, and leaves the two sides as tasks; one with at most eight items is done.
  COLLIDRA_NOINLINE void split_once(const sah_task& task, sah_task* sides) const {
    const std::uint32_t middle = split_run(items_, task.run, task.depth);
    nodes_[task.root] = {middle, {0, 0}, half_area(task.run.box)};
    const std::uint32_t ends[] = {task.run.begin, middle, task.run.end};
    const std::uint32_t roots[] = {task.root + 1, task.root + (middle - task.run.begin)};
    for (int side = 0; side < 2; ++side) {
      sides[side] = {{ends[side], ends[side + 1], no_build_box(), no_build_box()},
                     roots[side],
                     task.depth + 1};
      if (sides[side].run.count() <= tree_width) continue;
      sides[side].run = bound_run(items_, ends[side], ends[side + 1]);
      nodes_[task.root].children[side] = roots[side];
    }
  }

  /// Splits all the way down. Its nodes are consecutive; returns the next free one.
  COLLIDRA_NOINLINE std::uint32_t split_fully(const sah_task& task) const {
    sah_task sides[2];
    split_once(task, sides);
    std::uint32_t next = task.root + 1;
    for (int side = 0; side < 2; ++side) {
      if (sides[side].run.count() <= tree_width) continue;
      nodes_[task.root].children[side] = sides[side].root = next;
      next = split_fully(sides[side]);
    }
    return next;
  }

  build_item* items_;
  binary_node* nodes_;
  std::uint32_t* ids_;
};

/// Orders the primitives' `ids` and makes the `nodes` over them. False if memory runs out.
template <class Boxes, class Alloc>
bool make_sah_tree(const Boxes& boxes, buffer<std::uint32_t, Alloc>& ids,
                   buffer<binary_node, Alloc>& nodes, const parallel_for& threads) {
  using scalar = typename Boxes::scalar_type;
  const std::uint32_t count = boxes.size();
  if (count == 0) return true;
  buffer<build_item, Alloc> items(ids.get_allocator());
  if (!items.resize(count) || !ids.resize(count) || !nodes.resize(count > tree_width ? count : 0))
    return false;

  // Items are floats, so boxes in double are taken relative to a point among them.
  const vec3<scalar> origin = sizeof(scalar) > sizeof(float) ? boxes.any_point() : vec3<scalar>{};
  const bounds<scalar> enclosing = boxes.enclosing_box();
  const scalar scale =
      1 / maximum(smallest_normal<scalar>, maximum(max_abs(enclosing.lo), max_abs(enclosing.hi)));
  item_run parts[sah_splitter::most_tasks];
  const std::uint32_t length =
      maximum<std::uint32_t>(count / sah_splitter::most_tasks + 1, 1 << 12);
  const std::uint32_t part_count = (count + length - 1) / length;
  share_out(threads, part_count, [&](std::uint32_t i) {
    const std::uint32_t first = i * length, last = minimum(first + length, count);
    make_items(boxes, origin, scale, first, last, items.data());
    parts[i] = bound_run(items.data(), first, last);
  });
  item_run& whole = parts[0];
  whole.end = count;
  for (std::uint32_t i = 1; i < part_count; ++i) {
    whole.box = merged(whole.box, parts[i].box);
    whole.centroids = merged(whole.centroids, parts[i].centroids);
  }
  sah_splitter(items.data(), nodes.data(), ids.data()).split_all(whole, threads);
  return improve_top(items.data(), whole, nodes.data(), ids);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
