// Which rims are the sides of one crack or seam. Those that only touch or cross are closed alone.
#pragma once

#include <cstdint>
#include <utility>

#include "../../topology/shells.hpp"
#include "rim_tree.hpp"
#include "rims.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Whether a rim is nearly flat and its surface stands off from it, as with a box that lacks a
/// face. The outline of a sheet is no mouth: closed alone, it encloses nothing.
inline bool is_mouth(const rim& loop) { return loop.bend <= loop.size / 8 && loop.facing < 0.5; }

template <class Alloc>
class rim_grouper {
public:
  rim_grouper(rim_set<Alloc>& set, const rim_tree<Alloc>& tree)
      : set_(set),
        tree_(tree),
        middles_(set),
        groups_(set.edges.get_allocator()),
        across_(set.edges.get_allocator()) {}

  /// Call it once, to set each edge's `group`. Returns `false` when memory runs out.
  [[nodiscard]] bool run() {
    const auto count = static_cast<std::uint32_t>(set_.rims.size());
    if (count < 2) return true;
    buffer<std::uint32_t, Alloc> sizes(across_.get_allocator());
    if (!groups_.start(count) || !sizes.resize(count, 0)) return false;
    // In the tree's order, one search leaves in the cache what the next one reads.
    bounds<double> all = no_bounds<double>;
    for (const rim& loop : set_.rims) all = merged(all, loop.box);
    bool fits = true;
    tree_.for_each_edge_in(all, [&](std::uint32_t edge) {
      const std::uint32_t id = set_.rim_of_edge[edge];
      if (set_.rims[id].first == edge) fits = fits && join_to_others(id);
    });
    if (!fits) return false;
    for (std::uint32_t id = 0; id < count; ++id) ++sizes[groups_.root_of(id)];
    for (std::uint32_t id = 0; id < set_.edges.size(); ++id) {
      const std::uint32_t root = groups_.root_of(set_.rim_of_edge[id]);
      if (sizes[root] > 1) set_.edges[id].group = root;
    }
    return true;
  }

private:
  /// The length over which one edge runs beside another, and the widest gap there.
  struct stretch {
    double overlap, gap;
  };

  struct crowded_edge {
    dvec3 middle;
    double size;
  };

  stretch stretch_of(const rim_edge& edge, const rim_edge& other) const {
    const dvec3 first = set_.nearest_on(edge, set_.points[other.from]);
    const dvec3 last = set_.nearest_on(edge, set_.points[other.to]);
    return {length(last - first), maximum(length(set_.nearest_on(other, first) - first),
                                          length(set_.nearest_on(other, last) - last))};
  }

  /// `found` comes in as the answer for the edge before. Returns `false` when memory runs out.
  bool find_opposite(std::uint32_t id, edge_point& found) {
    const rim& loop = set_.rims[set_.rim_of_edge[id]];
    const dvec3 along = set_.along(set_.edges[id]);
    const dvec3 middle = set_.points[set_.edges[id].from] + along * 0.5;
    const double size = length(along), own_reach = loop.is_flat() ? -1 : size / 8;
    // The cards around one that is in a crowd are in it too.
    if (loop.is_flat() && size > crowd_.size / 2 &&
        length(middle - crowd_.middle) < 2 * crowd_.size) {
      found = middles_.nearest_opposite(id, own_reach, found.edge);
      return true;
    }
    found = tree_.nearest_opposite(id, own_reach, found.edge);
    if (!found.is_crowded) return true;
    if (!std::exchange(has_middles_, true) && !middles_.build(edge_extent::middle)) return false;
    // An edge end to end with this one is better evidence than a nearer one that crosses it.
    const edge_point twin = middles_.nearest_opposite(id, own_reach, no_id);
    if (twin.edge != no_id) found = twin;
    if (found.edge == no_id && loop.is_flat() && loop.is_outline()) crowd_ = {middle, size};
    return true;
  }

  bool join_to_others(std::uint32_t own) {
    const rim& loop = set_.rims[own];
    double cracked = 0;
    edge_point found{};
    across_.clear();
    for (std::uint32_t id = loop.first; id < loop.first + loop.count; ++id) {
      if (!find_opposite(id, found)) return false;
      if (found.edge == no_id) continue;
      const std::uint32_t other_id = set_.rim_of_edge[found.edge];
      const rim& other = set_.rims[other_id];
      const double widest = mul(minimum(loop.size, other.size), widest_crack);
      const auto [overlap, gap] = stretch_of(set_.edges[id], set_.edges[found.edge]);
      // The sides of a crack face each other. Mouths that face one way stand side by side.
      const bool is_beside =
          other_id != own && is_mouth(loop) && is_mouth(other) && dot(loop.area, other.area) > 0;
      if (gap > widest || is_beside) continue;
      cracked += length(set_.along(set_.edges[id]));
      // Sheets need each other to enclose anything, so a short seam joins them if it is too tight
      // to be chance.
      if (!is_mouth(loop) && !is_mouth(other) && gap <= minimum(widest, overlap) / 64) {
        groups_.join(own, other_id);
      } else if ((across_.empty() || across_.back() != other_id) && !across_.push_back(other_id)) {
        return false;
      }
    }
    // Clear of a half, which is two sides of a square.
    if (cracked > mul(loop.perimeter, 0.55)) {
      for (const std::uint32_t other : across_) groups_.join(own, other);
    }
    return true;
  }

  rim_set<Alloc>& set_;
  const rim_tree<Alloc>& tree_;
  rim_tree<Alloc> middles_;  // Built when first needed.
  bool has_middles_ = false;
  crowded_edge crowd_{};  // The latest on a flat sheet that had no partner.
  disjoint_sets<Alloc> groups_;
  buffer<std::uint32_t, Alloc> across_;  // The rims that the current one runs beside.
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
