// The heuristics of a scene's tree: which child takes a new member, and how a full node splits.
#pragma once

#include <cstdint>

#include "../../../core/detail/insertion_sort.hpp"
#include "../traverse/walk.hpp"
#include "tree_nodes.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// What a lane holds.
template <class T>
struct tree_child {
  bounds<T> box;
  tree_link link;
  std::uint32_t count;
  std::uint8_t height;
};

/// Stands in for the surface area, and unlike it tells apart boxes that are thin as lines.
template <class T>
COLLIDRA_INLINE T box_cost(const bounds<T>& box) {
  const vec3<T> size = box.hi - box.lo;
  const T girth = size.x + size.y + size.z;
  return mul(girth, girth);
}

/// The cost of a lane is its growth, an estimate of what the member adds further down, and the
/// member's distance from its centre. By growth alone a box would keep whatever drifts about
/// within it, and so could only ever grow.
template <class T>
unsigned cheapest_lane(const counted_node<T>& parent, const bounds<T>& box) {
  using namespace baseline;
  const vec8<T> lo = load(parent.boxes.sides[0]), hi = load(parent.boxes.sides[1]);
  const vec8<T> size = hi - lo, grown = maximum(hi, splat(box.hi)) - minimum(lo, splat(box.lo));
  const lanes<T> before = size.x + size.y + size.z, after = grown.x + grown.y + grown.z;
  T counts[tree_width], costs[tree_width];
  for (unsigned lane = 0; lane < tree_width; ++lane)
    counts[lane] = static_cast<T>(static_cast<std::int32_t>(parent.counts[lane]));
  const vec8<T> off_center = lo + hi - splat(box.lo + box.hi);
  (after * after - before * before + before * before / lanes<T>::load(counts) +
   dot(off_center, off_center) * splat<T>(2))
      .store(costs);
  unsigned best = 0;
  T least = costs[0];
  for (unsigned lane = 1; lane < tree_width; ++lane) {
    const T cost = parent.links[lane] != no_link ? costs[lane] : least;
    best = cost < least ? lane : best;
    least = minimum(least, cost);
  }
  return best;
}

/// Reorders nine children into the two cheapest groups, by the order of their centres on an axis
/// or of their sizes. Returns the size of the first group, which is the larger.
template <class T>
unsigned split_children(tree_child<T> (&children)[tree_width + 1]) {
  constexpr unsigned count = tree_width + 1;
  struct keyed {
    T key;
    unsigned index;
  };
  keyed order[4][count];
  unsigned best_order = 0, best_middle = count / 2;
  T least = infinity<T>;
  for (unsigned way = 0; way < 4; ++way) {
    keyed* const sorted = order[way];
    for (unsigned i = 0; i < count; ++i) {
      const bounds<T>& box = children[i].box;
      const T key = way == 3 ? box_cost(box) : (box.lo + box.hi)[static_cast<int>(way)];
      insert_sorted(sorted, i, keyed{key, i},
                    [](const keyed& a, const keyed& b) { return a.key < b.key; });
    }
    T costs[count] = {};
    bounds<T> below = no_bounds<T>, above = no_bounds<T>;
    for (unsigned i = 1; i < count; ++i) {
      below = merged(below, children[sorted[i - 1].index].box);
      above = merged(above, children[sorted[count - i].index].box);
      costs[i] += mul(box_cost(below), T(i));
      costs[count - i] += mul(box_cost(above), T(i));
    }
    // Even splits win ties, and a very uneven one must gain much, since it soon needs another.
    constexpr T penalties[] = {T(1.4), T(1.4), T(1.01), 1};
    for (unsigned middle = 1; middle < count; ++middle) {
      const T cost =
          (costs[middle] + smallest_normal<T>)*penalties[minimum(middle, count - middle) - 1];
      if (!(cost < least)) continue;
      least = cost;
      best_order = way;
      best_middle = middle;
    }
  }
  const bool is_reversed = 2 * best_middle < count;
  tree_child<T> sorted[count];
  for (unsigned i = 0; i < count; ++i)
    sorted[is_reversed ? count - 1 - i : i] = children[order[best_order][i].index];
  for (unsigned i = 0; i < count; ++i) children[i] = sorted[i];
  return is_reversed ? count - best_middle : best_middle;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
