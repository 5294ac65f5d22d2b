// Searches among the open edges of a mesh.
#pragma once

#include <cstdint>
#include <utility>

#include "../../../../core/detail/insertion_sort.hpp"
#include "../../tree/box_array.hpp"
#include "rims.hpp"

namespace collidra::detail {

/// The point `fraction` of the way along an edge.
struct edge_point {
  std::uint32_t edge = no_id;
  double fraction = 0, distance = 0;
  bool is_crowded = false;  ///< The search stopped early, so a nearer edge may exist.
};

/// What of each edge a tree's boxes hold. Those of long edges can overlap by the thousand, as in a
/// field of grass. Those of their middles do not, but find only edges that lie end to end.
enum class edge_extent : std::uint8_t { whole, middle };

/// Where few boxes overlap, a search opens two or three leaves.
inline constexpr std::uint32_t most_crowded_leaves = 8;

inline namespace COLLIDRA_ISA {

template <class Alloc>
class rim_tree {
public:
  explicit rim_tree(const rim_set<Alloc>& set)
      : set_(set),
        boxes_(set.edges.get_allocator()),
        blocks_(set.edges.get_allocator()),
        summaries_(set.edges.get_allocator()) {}

  /// Call it, with at least one rim, whenever the edges change. Returns `false` when memory runs
  /// out.
  [[nodiscard]] bool build(edge_extent extent = edge_extent::whole) {
    boxes_.clear();
    if (!boxes_.reserve(set_.edges.size())) return false;
    for (const rim_edge& edge : set_.edges) {
      const dvec3 &a = set_.points[edge.from], &b = set_.points[edge.to];
      const dvec3 middle = (a + b) * 0.5;
      boxes_.push_reserved(extent == edge_extent::whole
                               ? bounds<double>{min_each(a, b), max_each(a, b)}
                               : bounds<double>{middle, middle});
    }
    auto tree = build_tree_over(box_array<double>{boxes_}, boxes_.get_allocator());
    if (!tree) return false;
    blocks_ = std::move(*tree);
    if (!summaries_.resize(blocks_.size() * (sizeof(cache_line) / link_unit))) return false;
    summarise(root_link);
    return true;
  }

  template <class Visit>
  void for_each_edge_in(const bounds<double>& region, const Visit& visit) const {
    for_each_overlap(blocks_.data(), root_link, box_array<double>{boxes_}, region, visit);
  }

  /// The nearest edge in its group to the start of `edge` that does not end there and is no farther
  /// than the widest crack. On its own rim it is also within `own_reach`, which may be negative.
  /// `guess` is the answer for the edge before, or `no_id`.
  edge_point nearest_to(std::uint32_t edge, double own_reach, std::uint32_t guess) const {
    return nearest(edge, false, own_reach, guess);
  }

  /// The same for the middle of `edge`, among the edges of any group that run against it. It gives
  /// up where many boxes overlap.
  edge_point nearest_opposite(std::uint32_t edge, double own_reach, std::uint32_t guess) const {
    return nearest(edge, true, own_reach, guess);
  }

private:
  // Within a search, distances and reaches are squared.
  struct query {
    const rim_edge& edge;
    bool is_for_middle;
    dvec3 point, along;
    std::uint32_t own_rim;
    double own_reach;
  };
  struct child {
    tree_link link;
    double distance;
  };
  /// Of the edges in a subtree, so that a search can skip its own rim and small ones.
  struct summary {
    std::uint32_t largest_rim = no_id;
    double reach = -1, others_reach = -1;  // That of the largest rim, and of the next.

    bool reaches(const query& from, double distance) const {
      if (distance <= others_reach) return true;
      return distance <= reach && (largest_rim != from.own_rim || distance <= from.own_reach);
    }

    void add(const summary& part) {
      others_reach = maximum(others_reach, part.others_reach);
      if (part.largest_rim == largest_rim) return;
      others_reach = maximum(others_reach, minimum(reach, part.reach));
      if (part.reach > reach) largest_rim = part.largest_rim;
      reach = maximum(reach, part.reach);
    }
  };

  summary summary_of(std::uint32_t rim_id) const {
    const double reach = mul(set_.rims[rim_id].size, widest_crack);
    return {rim_id, mul(reach, reach)};
  }

  summary summarise(tree_link link) {
    summary all;
    if (is_leaf(link)) {
      for (const std::uint32_t id : ids_in_leaf(blocks_.data(), link)) {
        all.add(summary_of(set_.rim_of_edge[id]));
      }
    } else {
      for (const tree_link below : block_at<node<double>>(blocks_.data(), link).links) {
        if (below != no_link) all.add(summarise(below));
      }
    }
    return summaries_[offset_of(link) / link_unit] = all;
  }

  edge_point nearest(std::uint32_t id, bool is_for_middle, double own_reach,
                     std::uint32_t guess) const {
    const rim_edge& edge = set_.edges[id];
    const dvec3 along = set_.along(edge);
    const dvec3 point = set_.points[edge.from] + along * (is_for_middle ? 0.5 : 0.0);
    const query from{edge,  is_for_middle,        point,
                     along, set_.rim_of_edge[id], mul(own_reach, abs(own_reach))};
    edge_point best{no_id, 0, summary_of(from.own_rim).reach};
    // The other side of a crack runs backwards, and a near edge spares most of the search.
    if (guess != no_id) try_edge(guess, from, best);
    if (guess != no_id && guess > 0) try_edge(guess - 1, from, best);
    std::uint32_t leaves_left = is_for_middle ? most_crowded_leaves : UINT32_MAX;
    search(root_link, from, best, leaves_left);
    best.is_crowded = leaves_left == 0;
    best.distance = square_root(best.distance);
    return best;
  }

  bool admits(const query& from, std::uint32_t id) const {
    const rim_edge& edge = set_.edges[id];
    if (from.is_for_middle) return dot(set_.along(edge), from.along) < 0;
    if (edge.from == from.edge.from || edge.to == from.edge.from) return false;
    return (edge.group != no_id && edge.group == from.edge.group) ||
           set_.rim_of_edge[id] == from.own_rim;
  }

  void try_edge(std::uint32_t id, const query& from, edge_point& best) const {
    if (!admits(from, id)) return;
    const rim_edge& edge = set_.edges[id];
    const double fraction = set_.fraction_of(edge, from.point);
    const dvec3 gap = from.point - set_.points[edge.from] - set_.along(edge) * fraction;
    const double distance = dot(gap, gap);
    if (distance < best.distance && summary_of(set_.rim_of_edge[id]).reaches(from, distance)) {
      best = {id, fraction, distance};
    }
  }

  void search(tree_link link, const query& from, edge_point& best,
              std::uint32_t& leaves_left) const {
    if (is_leaf(link)) {
      --leaves_left;
      for (const std::uint32_t id : ids_in_leaf(blocks_.data(), link)) try_edge(id, from, best);
      return;
    }
    const auto& parent = block_at<node<double>>(blocks_.data(), link);
    const dvec3& point = from.point;
    child children[tree_width];
    unsigned count = 0;
    for (unsigned lane = 0; lane < tree_width && parent.links[lane] != no_link; ++lane) {
      const bounds<double> box = lane_of(parent.boxes, lane);
      const dvec3 gap = point - min_each(max_each(point, box.lo), box.hi);
      const double distance = dot(gap, gap);
      if (distance >= best.distance ||
          !summaries_[offset_of(parent.links[lane]) / link_unit].reaches(from, distance)) {
        continue;
      }
      insert_sorted(children, count++, child{parent.links[lane], distance},
                    [](const child& a, const child& b) { return a.distance < b.distance; });
    }
    for (unsigned i = 0; i < count && leaves_left > 0 && children[i].distance < best.distance;
         ++i) {
      search(children[i].link, from, best, leaves_left);
    }
  }

  const rim_set<Alloc>& set_;
  buffer<bounds<double>, Alloc> boxes_;
  buffer<cache_line, Alloc> blocks_;
  buffer<summary, Alloc> summaries_;  // By a block's offset, in link units.
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
