// Stitching cracks. Open edges are rerouted through the points across the crack, where the two
// sides cancel, and slivers fill the space between each edge and its new route. This is the
// vertex-edge contraction of Borodin, Novotni and Klein (2002), with triangles added in place of
// points moved.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../../../../core/detail/counting_sort.hpp"
#include "../../topology/position_numbers.hpp"
#include "groups.hpp"
#include "pieces.hpp"
#include "rim_tree.hpp"
#include "rims.hpp"

namespace collidra::detail {

/// Where many cracks meet, each round joins their ends in pairs or more. What is left is filled.
inline constexpr int most_stitching_rounds = 8;

inline namespace COLLIDRA_ISA {

template <class Alloc>
class crack_stitcher {
public:
  /// `widths` gets, for each point, the widest gap that was crossed at it.
  crack_stitcher(rim_set<Alloc>& set, buffer<added_triangle, Alloc>& added, span<double> widths)
      : set_(set),
        added_(added),
        widths_(widths),
        tree_(set),
        targets_(added.get_allocator()),
        splits_(added.get_allocator()),
        routes_(added.get_allocator()) {}

  /// Leaves the rims of what is still open. Returns `false` when memory runs out.
  [[nodiscard]] bool run() {
    if (!tree_.build() || !rim_grouper<Alloc>(set_, tree_).run()) return false;
    if (set_.has_twins && (!merge_twins() || !take_routes())) return false;
    for (int round = 0; round < most_stitching_rounds && !set_.edges.empty(); ++round) {
      if (!match_points()) return false;
      if (!has_match_) break;
      if (!reroute() || !take_routes()) return false;
    }
    return true;
  }

private:
  struct split {
    std::uint32_t edge, point;
    double fraction;
  };

  std::uint32_t target_of(std::uint32_t point) const {
    return targets_[point] == no_id ? point : targets_[point];
  }

  /// Within a group, seams between pieces cancel with no triangle added.
  bool merge_twins() {
    point_merger<Alloc> merger(added_.get_allocator());
    if (!merger.start(set_.edges.size()) || !routes_.reserve(set_.edges.size())) return false;
    for (rim_edge edge : set_.edges) {
      if (edge.group != no_id) {
        edge.from = merger.number_of(edge.from, edge.group, set_.positions[edge.from]);
        edge.to = merger.number_of(edge.to, edge.group, set_.positions[edge.to]);
      }
      routes_.push_reserved(edge);
    }
    return true;
  }

  bool take_routes() {
    return cancel_routes() && set_.link() && (set_.edges.empty() || tree_.build());
  }

  bool match_points() {
    targets_.clear();
    splits_.clear();
    has_match_ = false;
    if (!targets_.resize(set_.points.size(), no_id) || !splits_.reserve(set_.edges.size())) {
      return false;
    }
    for (const rim& loop : set_.rims) {
      edge_point found{};
      std::uint32_t before = loop.first + loop.count - 1;
      for (std::uint32_t id = loop.first; id < loop.first + loop.count; before = id++) {
        // A flat rim is covered exactly as it is, and a point's neighbours are not across a crack.
        if (loop.is_flat() && set_.edges[id].group == no_id) continue;
        const double spacing =
            minimum(length(set_.along(set_.edges[before])), length(set_.along(set_.edges[id])));
        found = tree_.nearest_to(id, loop.is_flat() ? -1 : spacing / 8, found.edge);
        if (found.edge != no_id) match(set_.edges[before], set_.edges[id], found);
      }
    }
    return true;
  }

  /// Whether `offset` leads back over the edge's own triangle, as across a narrow band.
  bool leads_over_surface(const rim_edge& edge, const dvec3& offset) const {
    const double inward = dot(offset, cross(edge.normal, unit_or_zero(set_.along(edge))));
    return inward > maximum(edge.depth, length(offset)) / 2;
  }

  /// Joins the point between two edges to an end of the edge across, or splits that edge at it.
  void match(const rim_edge& arriving, const rim_edge& leaving, const edge_point& found) {
    const std::uint32_t point = leaving.from;
    const rim_edge& across = set_.edges[found.edge];
    const dvec3 along = set_.along(across);
    const dvec3 offset = set_.points[across.from] + along * found.fraction - set_.points[point];
    if (target_of(point) != point || leads_over_surface(arriving, offset) ||
        leads_over_surface(leaving, offset) || leads_over_surface(across, -offset)) {
      return;
    }
    // The two sides of a crack run opposite ways.
    if (dot(set_.along(arriving), along) >= 0 && dot(set_.along(leaving), along) >= 0) return;
    const double to_end = minimum(found.fraction, 1 - found.fraction);
    if (to_end < 0x1p-10 || to_end * length(along) <= 2 * found.distance) {
      // A point that others were joined to stays, or joins would chain along the crack.
      const std::uint32_t target = target_of(found.fraction < 0.5 ? across.from : across.to);
      if (targets_[point] != no_id) return;
      targets_[point] = targets_[target] = target;
      const double gap = length(set_.points[target] - set_.points[point]);
      widths_[target] = maximum(maximum(widths_[target], widths_[point]), gap);
    } else {
      targets_[point] = point;
      splits_.push_reserved({found.edge, point, found.fraction});
      widths_[point] = maximum(widths_[point], found.distance);
    }
    has_match_ = true;
  }

  /// The edges from each point to its target cancel, since as many edges arrive there as leave.
  bool reroute() {
    std::sort(splits_.begin(), splits_.end(), [](const split& a, const split& b) {
      if (a.edge != b.edge) return b.edge > a.edge;
      return a.fraction != b.fraction ? a.fraction < b.fraction : b.point > a.point;
    });
    routes_.clear();
    if (!routes_.reserve(set_.edges.size() + splits_.size())) return false;
    const split* next = splits_.begin();
    for (std::uint32_t id = 0; id < set_.edges.size(); ++id) {
      const rim_edge& edge = set_.edges[id];
      const auto add = [&](const triangle_indices& sliver) {
        return is_collapsed(sliver) || added_.push_back({sliver, edge.triangle});
      };
      std::uint32_t last = target_of(edge.from);
      const auto go_to = [&](std::uint32_t point) {
        if (point != last) {
          routes_.push_reserved({last, point, edge.triangle, edge.group, edge.normal, edge.depth});
        }
        return add({edge.from, std::exchange(last, point), point});
      };
      for (; next != splits_.end() && next->edge == id; ++next) {
        if (!go_to(next->point)) return false;
      }
      if (!go_to(target_of(edge.to)) || !add({edge.from, last, edge.to})) return false;
    }
    return true;
  }

  /// Keeps the routes that no other runs back along.
  bool cancel_routes() {
    const auto lower = [](const rim_edge& edge) { return minimum(edge.from, edge.to); };
    const auto upper = [](const rim_edge& edge) { return maximum(edge.from, edge.to); };
    if (!counting_sort(routes_, set_.points.size(), upper) ||
        !counting_sort(routes_, set_.points.size(), lower)) {
      return false;
    }
    auto& edges = set_.edges;
    edges.clear();
    if (!edges.reserve(routes_.size())) return false;
    for (const rim_edge& route : routes_) {
      if (!edges.empty() && edges.back().from == route.to && edges.back().to == route.from) {
        edges.pop_back();
      } else {
        edges.push_reserved(route);
      }
    }
    return true;
  }

  rim_set<Alloc>& set_;
  buffer<added_triangle, Alloc>& added_;
  span<double> widths_;
  rim_tree<Alloc> tree_;
  buffer<std::uint32_t, Alloc> targets_;  // `no_id` for a point that is not matched.
  buffer<split, Alloc> splits_;
  buffer<rim_edge, Alloc> routes_;
  bool has_match_ = false;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
