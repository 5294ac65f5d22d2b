// Splitting a run of items in two by the surface area heuristic.
#pragma once

#include <cstdint>
#include <utility>

#include "sah_bins.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Items that are yet to be split.
struct item_run {
  std::uint32_t begin, end;
  build_box box;
  build_box centroids;  ///< Holds `lo + hi` of each item.

  std::uint32_t count() const { return end - begin; }
};

/// The run is not empty.
COLLIDRA_NOINLINE inline item_run bound_run(const build_item* items, std::uint32_t begin,
                                            std::uint32_t end) {
  item_run run{begin, end, no_build_box(), no_build_box()};
  // Two at a time, and from both ends so that none is left over.
  for (const build_item *front = items + begin, *back = items + end; front < back;) {
    const build_box a = front++->box(), b = (--back)->box();
    const float4 p = a.lo + a.hi, q = b.lo + b.hi;
    run.box = merged(merged(a, b), run.box);
    run.centroids = merged({minimum(p, q), maximum(p, q)}, run.centroids);
  }
  return run;
}

/// Through registers, which takes less code than `std::swap` does.
COLLIDRA_INLINE void swap_items(build_item& a, build_item& b) {
  const build_box first = a.box(), second = b.box();
  a.set(second);
  b.set(first);
}

/// A run this short gets no more leaves than it must have, which keeps leaves about 90% full.
inline constexpr std::uint32_t longest_packed_run = 24;

/// Moves the items of one side's partly filled leaf to the other side, those nearest the split
/// first. Returns the new middle. It compiles sooner out of line, and runs no slower.
COLLIDRA_NOINLINE inline std::uint32_t rebalance_for_full_leaves(build_item* items,
                                                                 const item_run& run,
                                                                 std::uint32_t middle, int axis) {
  const std::uint32_t target = full_leaf_split(run.begin, middle, run.end);
  const bool moves_up = target < middle;
  const float toward = moves_up ? 1 : -1;
  while (middle != target) {
    const std::uint32_t first = moves_up ? run.begin : middle, last = moves_up ? middle : run.end;
    std::uint32_t nearest = first;
    float nearest_center = -largest<float>;
    for (std::uint32_t i = first; i < last; ++i) {
      const float center = items[i].center(axis) * toward;
      nearest = center > nearest_center ? i : nearest;
      nearest_center = maximum(nearest_center, center);
    }
    const std::uint32_t edge = moves_up ? --middle : middle++;
    swap_items(items[nearest], items[edge]);
  }
  return middle;
}

/// A bit for each of four items whose value is below `limit`.
template <class Value>
COLLIDRA_INLINE unsigned four_below(const build_item* items, const Value& value_of, float limit) {
  return bits(float4::of(value_of(items[0]), value_of(items[1]), value_of(items[2]),
                         value_of(items[3])) < float4::all(limit));
}

/// Bins one item from each `stride` of a run, to stand for them all. A few large items can decide a
/// plane, so every one of those is binned, and stands for itself.
inline void bin_sample(sah_bins& bins, const build_item* items, const item_run& run,
                       std::uint32_t stride) {
  // Large beside the run, and beside the items of an even surface across it.
  const float large = max_abs(first_three(run.box.hi - run.box.lo)) /
                      minimum(12.0F, square_root(float(run.count())) / 6);
  build_item batch[sah_bins::batch_size];
  std::uint32_t count = 0;
  const auto take = [&](const build_item& item, std::uint32_t weight) {
    batch[count++] = item;
    if (count == sah_bins::batch_size) bins.add(batch, std::exchange(count, 0), weight);
  };
  // Offsets step by the golden ratio, as a fixed one could fall in line with a grid's columns.
  std::uint32_t phase = 0;
  for (std::uint32_t first = run.begin; first + stride <= run.end; first += stride) {
    phase += 0x9E3779B9;
    const build_item& item = items[first + (std::uint64_t{phase} * stride >> 32)];
    if (item.size() < large) take(item, stride);
  }
  bins.add(batch, std::exchange(count, 0), stride);

  if (largest_item(run.box) < large) return;
  const auto size = [](const build_item& item) { return item.size(); };
  for (const build_item *item = items + run.begin, *end = items + run.end; item != end; ++item) {
    while (end - item > 4 && four_below(item, size, large) == 15) item += 4;
    if (item->size() >= large) take(*item, 1);
  }
  bins.add(batch, count, 1);
}

COLLIDRA_NOINLINE inline split_plane choose_plane(const build_item* items, const item_run& run,
                                                  std::uint32_t stride) {
  sah_bins bins(run.centroids, run.count());
  if (stride > 1) {
    bin_sample(bins, items, run, stride);
  } else {
    for (std::uint32_t first = run.begin; first < run.end; first += sah_bins::batch_size)
      bins.add(items + first, minimum(run.end - first, sah_bins::batch_size), 1);
  }
  return bins.cheapest_plane();
}

/// Moves the items below the plane to the front, and returns their end. Sides are found a block at
/// a time, so that nothing branches on one (Edelkamp and Weiss, "BlockQuicksort", 2016).
COLLIDRA_NOINLINE inline build_item* partition_items(build_item* first, build_item* last,
                                                     const split_plane plane) {
  constexpr int block = 16, beyond_cache = 1 << 15;
  const auto center = [plane](const build_item& item) { return item.center(plane.axis); };
  const auto below_in = [&](const build_item* from) {
    unsigned below = 0;
    for (int i = block - 4; i >= 0; i -= 4)
      below = below << 4 | four_below(from + i, center, plane.position);
    return below;
  };
  // The misplaced items of a block at each end change places.
  for (unsigned front = 0, back = 0; last - first >= 2 * block;) {
    if (front == 0) front = below_in(first) ^ ((1U << block) - 1);
    if (back == 0) back = below_in(last - block);
    while (front != 0 && back != 0)
      swap_items(first[take_lowest_bit(front)], (last - block)[take_lowest_bit(back)]);
    if (last - first > beyond_cache) {
      for (int i = 4 * block; i < 5 * block; i += 2) {
        prefetch(first + i);
        prefetch(last - i);
      }
    }
    if (front == 0) first += block;
    if (back == 0) last -= block;
  }
  // One mask holds the rest.
  unsigned below = 0, count = 0;
  for (const build_item* item = last; item != first;) {
    const bool is_below = center(*--item) < plane.position;
    below += below + is_below;
    count += is_below;
  }
  for (unsigned front = ~below, back = below >> count; back != 0;)
    swap_items(first[take_lowest_bit(front)], first[count + take_lowest_bit(back)]);
  return first + count;
}

/// Reorders a run of more than eight items, at `depth` below the root, into two sides that are not
/// empty. Returns where the second starts.
inline std::uint32_t split_run(build_item* items, const item_run& run, unsigned depth) {
  if (needs_median_split(run.count(), depth)) return median_split(run.begin, run.end);
  // A long run is judged by a sample, unless that fails to separate it.
  for (std::uint32_t stride = run.count() / (192 + run.count() / 32);; stride = 1) {
    const split_plane plane = choose_plane(items, run, stride);
    const auto middle = static_cast<std::uint32_t>(
        partition_items(items + run.begin, items + run.end, plane) - items);
    if (middle != run.begin && middle != run.end) {
      if (run.count() > longest_packed_run) return middle;
      return rebalance_for_full_leaves(items, run, middle, plane.axis);
    }
    if (stride <= 1) return median_split(run.begin, run.end);
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
