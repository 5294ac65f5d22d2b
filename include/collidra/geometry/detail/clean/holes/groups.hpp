// Which rims are the sides of one crack or seam. Those that only touch or cross are closed alone.
#pragma once

#include <cstdint>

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
        groups_(set.edges.get_allocator()),
        across_(set.edges.get_allocator()) {}

  /// Call it once, to set each edge's `group`. Returns `false` when memory runs out.
  [[nodiscard]] bool run() {
    const auto count = static_cast<std::uint32_t>(set_.rims.size());
    if (count < 2) return true;
    buffer<std::uint32_t, Alloc> sizes(across_.get_allocator());
    if (!groups_.start(count) || !sizes.resize(count, 0)) return false;
    for (std::uint32_t id = 0; id < count; ++id) {
      if (!join_to_others(id)) return false;
    }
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

  stretch stretch_of(const rim_edge& edge, const rim_edge& other) const {
    const dvec3 first = set_.nearest_on(edge, set_.points[other.from]);
    const dvec3 last = set_.nearest_on(edge, set_.points[other.to]);
    return {length(last - first), maximum(length(set_.nearest_on(other, first) - first),
                                          length(set_.nearest_on(other, last) - last))};
  }

  bool join_to_others(std::uint32_t own) {
    const rim& loop = set_.rims[own];
    double cracked = 0;
    edge_point found{};
    across_.clear();
    for (std::uint32_t id = loop.first; id < loop.first + loop.count; ++id) {
      const double size = length(set_.along(set_.edges[id]));
      found = tree_.nearest_opposite(id, loop.is_flat() ? -1 : size / 8, found.edge);
      if (found.edge == no_id) continue;
      const std::uint32_t other_id = set_.rim_of_edge[found.edge];
      const rim& other = set_.rims[other_id];
      const double widest = mul(minimum(loop.size, other.size), widest_crack);
      const auto [overlap, gap] = stretch_of(set_.edges[id], set_.edges[found.edge]);
      // The sides of a crack face each other. Mouths that face one way stand side by side.
      const bool is_beside =
          other_id != own && is_mouth(loop) && is_mouth(other) && dot(loop.area, other.area) > 0;
      if (gap > widest || is_beside) continue;
      cracked += size;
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
  disjoint_sets<Alloc> groups_;
  buffer<std::uint32_t, Alloc> across_;  // The rims that the current one runs beside.
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
