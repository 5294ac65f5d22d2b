// From a binary tree to the 8-wide one whose nodes have the least total area, by the dynamic
// programme of Ylitie, Karras and Laine, "Efficient incoherent ray traversal on GPUs through
// compressed wide BVHs" (2017).
#pragma once

#include <cstdint>
#include <cstring>

#include "../../../core/parallel_for.hpp"
#include "binary_tree.hpp"
#include "layout.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// How best to distribute a binary subtree over the lanes of a wide node.
struct collapse_plan {
  /// For n + 1 lanes: how many go to the first side, or 0 if it is best as a wide node itself.
  std::uint8_t first_lanes[tree_width];
  std::uint32_t nodes, leaves;  ///< How many it comes to, as a wide node.
};

/// The cost of a binary subtree. The default is that of a leaf.
struct subtree_costs {
  /// For n + 1 lanes: the least total area of its wide nodes, and their number.
  float for_lanes[tree_width] = {};
  std::uint32_t nodes[tree_width] = {};
  std::uint32_t leaves = 1;
};

/// Picks subtrees to be the threads' tasks. None lies in another, so their least size bounds their
/// number. The caller does the nodes above them, and any smaller subtrees beside them.
class subtree_tasks {
public:
  static constexpr std::uint32_t most = 128;

  /// Picks none.
  subtree_tasks() = default;
  explicit subtree_tasks(std::uint32_t total)
      : least_(maximum<std::uint32_t>(total / most, 256)), most_(total / 12) {}

  bool is_task(const binary_subtree& part) const {
    return least_ < part.count() && !is_above(part);
  }
  bool is_above(const binary_subtree& part) const { return part.count() > most_; }

private:
  std::uint32_t least_ = 0, most_ = 0;
};

/// Plans a node of the given area from the costs of its two sides, and returns its own.
COLLIDRA_NOINLINE inline subtree_costs plan_node(const subtree_costs& a, const subtree_costs& b,
                                                 float area, collapse_plan& out) {
  // A node with no area still costs memory.
  const float own_cost = maximum(area, 0x1p-100F);
  if (a.leaves + b.leaves == 2) {
    out = {{0, 1, 1, 1, 1, 1, 1, 1}, 1, 2};
    return {{own_cost}, {1}, 2};
  }
  subtree_costs costs;
  costs.leaves = a.leaves + b.leaves;
  // With a lane for each leaf, it costs nothing.
  std::memset(out.first_lanes, static_cast<int>(a.leaves), tree_width);
  out.first_lanes[0] = 0;
  const unsigned crowded = minimum(costs.leaves - 1, tree_width);
  for (unsigned lanes = 2; lanes <= crowded; ++lanes) {
    float best = infinity<float>;
    unsigned best_first = 1;
    for (unsigned first = 1; first < lanes; ++first) {
      const float cost = a.for_lanes[first - 1] + b.for_lanes[lanes - first - 1];
      best_first = cost < best ? first : best_first;
      best = minimum(best, cost);
    }
    costs.for_lanes[lanes - 1] = best;
    costs.nodes[lanes - 1] = a.nodes[best_first - 1] + b.nodes[lanes - best_first - 1];
    out.first_lanes[lanes - 1] = static_cast<std::uint8_t>(best_first);
  }

  costs.for_lanes[0] = costs.for_lanes[tree_width - 1] + own_cost;
  costs.nodes[0] = costs.nodes[tree_width - 1] + 1;
  for (unsigned lanes = 2; lanes < tree_width; ++lanes) {
    if (costs.for_lanes[0] < costs.for_lanes[lanes - 1]) {
      costs.for_lanes[lanes - 1] = costs.for_lanes[0];
      costs.nodes[lanes - 1] = costs.nodes[0];
      out.first_lanes[lanes - 1] = 0;
    }
  }
  out.nodes = costs.nodes[0];
  out.leaves = costs.leaves;
  return costs;
}

/// Fills in a plan for each node of a binary tree.
class collapse_planner {
public:
  collapse_planner(const binary_node* nodes, collapse_plan* plans) : nodes_(nodes), plans_(plans) {}

  void plan_all(std::uint32_t primitive_count, const parallel_for& threads) const {
    const binary_subtree whole{0, primitive_count, 0};
    task tasks[subtree_tasks::most + 1];
    task* const end = threads ? list_tasks(whole, subtree_tasks(primitive_count), tasks) : tasks;
    end->root = 0;
    share_out(threads, static_cast<std::uint32_t>(end - tasks), [&](std::uint32_t i) {
      const task* none = end;
      tasks[i].costs = plan(tasks[i].root, none);
    });
    const task* done = tasks;
    plan(0, done);
  }

private:
  struct task {
    std::uint32_t root;
    subtree_costs costs;
  };

  /// In the order in which `plan` comes to them. Returns the end of the list.
  COLLIDRA_NOINLINE task* list_tasks(const binary_subtree& part, subtree_tasks sizes,
                                     task* out) const {
    if (sizes.is_task(part)) out++->root = part.root;
    if (part.is_leaf() || !sizes.is_above(part)) return out;
    return list_tasks(part.side(nodes_, 1), sizes, list_tasks(part.side(nodes_, 0), sizes, out));
  }

  /// `done` lists the subtrees that are planned already, up to one whose root is 0.
  COLLIDRA_NOINLINE subtree_costs plan(std::uint32_t number, const task*& done) const {
    const binary_node& parent = nodes_[number];
    const auto plan_side = [&](std::uint32_t side) {
      return side == 0 ? subtree_costs{} : side == done->root ? done++->costs : plan(side, done);
    };
    const subtree_costs sides[2] = {plan_side(parent.children[0]), plan_side(parent.children[1])};
    return plan_node(sides[0], sides[1], parent.area, plans_[number]);
  }

  const binary_node* nodes_;
  collapse_plan* plans_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
