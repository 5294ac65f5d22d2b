// Choosing a plane by the binned surface area heuristic (Wald, "On fast construction of SAH-based
// bounding volume hierarchies", 2007), with cost counted in whole leaves so that they fill up.
#pragma once

#include <cstdint>

#include "binary_tree.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct split_plane {
  int axis;
  float position;  ///< In the units of `build_item::center`.
};

/// Items binned by centroid along each axis.
class sah_bins {
public:
  static constexpr std::uint32_t most_bins = 64, batch_size = 64;

  /// `centroids` holds `lo + hi` of each of the items, which stand for a run of `length`.
  COLLIDRA_INLINE sah_bins(const build_box& centroids, std::uint32_t length)
      : count_(bins_for(length)), start_(centroids.lo) {
    const float4 extent = centroids.hi - centroids.lo, tiny = float4::all(0x1p-100F);
    scale_ =
        select(tiny < extent, float4::all(float(count_)) / maximum(extent, tiny), float4::all(0));
    const build_box none = no_build_box();
    for (bin_totals *bin = bins_, *end = bins_ + count_; bin != end; ++bin) {
      bin->boxes.of[0] = bin->boxes.of[1] = bin->boxes.of[2] = none;
      bin->counts[0] = bin->counts[1] = bin->counts[2] = bin->counts[3] = 0;
    }
  }

  /// Adds up to `batch_size` items, each of which counts as `weight`. Their bins are found and
  /// read ahead, as some processors hold up every load until the stores before it have addresses.
  COLLIDRA_NOINLINE void add(const build_item* items, std::uint32_t count, std::uint32_t weight) {
    std::int32_t places[batch_size + 1][4];
    const float4 start = start_, scale = scale_, last = float4::all(float(count_ - 1));
    for (std::uint32_t i = 0; i < count; ++i) {
      const build_box box = items[i].box();
      const float4 place = (box.lo + box.hi - start) * scale;
      // The highest centroid lands past the last bin. Under -ffast-math the lowest could stray too.
      store_truncated(minimum(last, maximum(float4::all(0), place)), places[i]);
    }
    store_truncated(float4::all(0), places[count]);
    std::int32_t x = places[0][0], y = places[0][1], z = places[0][2];
    for (std::uint32_t i = 0; i < count; ++i) {
      const build_box box = items[i].box();
      const std::int32_t* const next = places[i + 1];
      const std::int32_t next_x = next[0], next_y = next[1], next_z = next[2];
      bins_[x].add(0, box, weight);
      bins_[y].add(1, box, weight);
      bins_[z].add(2, box, weight);
      x = next_x;
      y = next_y;
      z = next_z;
    }
    total_ += count * weight;
  }

  /// If the bins do not separate the items, no item is below it.
  COLLIDRA_NOINLINE split_plane cheapest_plane() const {
    float4 upper_areas[most_bins];
    axis_boxes upper = bins_[count_ - 1].boxes;
    for (std::uint32_t bin = count_ - 1; bin > 0; --bin) {
      upper_areas[bin] = upper.half_areas();
      upper.add(bins_[bin - 1].boxes);
    }
    axis_boxes lower = bins_[0].boxes;
    std::uint32_t below[4] = {};
    float4 least = float4::all(largest<float>), best = float4::all(0), plane = best;
    for (std::uint32_t bin = 1; bin < count_; ++bin) {
      float lower_leaves[4], upper_leaves[4];
      for (int axis = 0; axis < 4; ++axis) {
        below[axis] += bins_[bin - 1].counts[axis];
        lower_leaves[axis] = float(static_cast<std::int32_t>(leaves_for(below[axis])));
        upper_leaves[axis] = float(static_cast<std::int32_t>(leaves_for(total_ - below[axis])));
      }
      // An empty side has an infinite area, which makes the cost NaN and never the best.
      const float4 cost = lower.half_areas() * float4::load(lower_leaves) +
                          upper_areas[bin] * float4::load(upper_leaves);
      plane = plane + float4::all(1);
      best = select(cost < least, plane, best);
      least = minimum(least, cost);
      lower.add(bins_[bin].boxes);
    }
    const auto [x, y, z] = first_three(least);
    const int axis = maximum(int{y < x}, 2 * int{z < minimum(x, y)});
    float positions[4];
    (start_ + best / maximum(scale_, float4::all(0x1p-100F))).store(positions);
    return {axis, positions[axis]};
  }

private:
  /// A sweep of the bins should cost less than filling them.
  static constexpr std::uint32_t bins_for(std::uint32_t length) {
    return length > 4096 ? most_bins : minimum(4 + length / 8, most_bins / 2);
  }

  /// A box for each axis, so that one sweep over the bins serves all three, an axis in each lane.
  struct axis_boxes {
    build_box of[3];

    COLLIDRA_INLINE void add(const axis_boxes& other) {
      of[0] = merged(of[0], other.of[0]);
      of[1] = merged(of[1], other.of[1]);
      of[2] = merged(of[2], other.of[2]);
    }

    COLLIDRA_INLINE float4 half_areas() const {
      float4 x = of[0].hi - of[0].lo, y = of[1].hi - of[1].lo, z = of[2].hi - of[2].lo, spare = z;
      transpose(x, y, z, spare);
      return x * (y + z) + y * z;
    }
  };

  struct bin_totals {
    axis_boxes boxes;
    std::uint32_t counts[8];  ///< One for each axis, padded to a size that is quick to index by.

    COLLIDRA_INLINE void add(int axis, const build_box& box, std::uint32_t weight) {
      boxes.of[axis] = merged(box, boxes.of[axis]);
      counts[axis] += weight;
    }
  };

  std::uint32_t count_, total_ = 0;
  float4 start_, scale_;
  bin_totals bins_[most_bins];
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
