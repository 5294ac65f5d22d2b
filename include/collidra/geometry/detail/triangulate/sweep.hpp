// Triangulates an outline in one upward sweep, after Hertel and Mehlhorn, "Fast triangulation of
// simple polygons" (1983). Below the sweep line, all is triangulated except one reflex chain for
// each interval of the line that lies inside the polygon.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "order.hpp"
#include "outline.hpp"

namespace collidra::detail {

/// Corners at one position are taken in this order, so that intervals which touch stay apart.
enum class sweep_event : std::uint8_t { end, merge, side, split, start };

inline namespace COLLIDRA_ISA {

template <class Alloc>
class outline_sweep {
public:
  explicit outline_sweep(const Alloc& allocator)
      : events_(allocator), arrivals_(allocator), intervals_(allocator), order_(allocator) {}

  /// Sweeps the rings, which have no spikes; false if memory runs out. An outline
  /// that crosses itself may get flipped triangles, or the wrong number of them.
  [[nodiscard]] bool run(outline<Alloc>& shape) {
    if (!prepare(shape)) return false;
    for (const event& next : events_) {
      if (next.kind < sweep_event::split) {
        arrive(shape, next.node);
      } else if (!open(shape, next)) {
        shape.triangles.clear();
        break;
      }
    }
    return true;
  }

private:
  struct event {
    double x, y;
    std::uint32_t node;
    sweep_event kind;
  };

  /// The intervals whose edges lead up to a node.
  struct arrival {
    std::uint32_t by_left_edge = no_id, by_right_edge = no_id;
  };

  /// The nodes at the tops of its two edges, and the highest of its chain.
  struct interval {
    std::uint32_t left, right, chain_top;
  };

  static sweep_event kind_of(const outline<Alloc>& shape, std::uint32_t id) {
    const bool from_below = is_below(shape.nodes[shape.previous(id)], shape.nodes[id]);
    if (from_below != is_below(shape.nodes[shape.next(id)], shape.nodes[id])) {
      return sweep_event::side;
    }
    if (shape.orientation_at(id) > 0) return from_below ? sweep_event::end : sweep_event::start;
    return from_below ? sweep_event::merge : sweep_event::split;
  }

  [[nodiscard]] bool prepare(outline<Alloc>& shape) {
    const std::size_t count = shape.nodes.size();
    events_.clear();
    arrivals_.clear();
    intervals_.clear();
    if (!events_.reserve(count) || !arrivals_.resize(count)) return false;
    std::size_t openings = 0;
    for (std::uint32_t id = 0; id < count; ++id) {
      if (shape.next(shape.previous(id)) != id) continue;  // Clipped.
      events_.push_reserved({shape.nodes[id].x, shape.nodes[id].y, id, kind_of(shape, id)});
      if (events_.back().kind >= sweep_event::split) ++openings;
    }
    std::sort(events_.begin(), events_.end(), [](const event& a, const event& b) {
      if (a.y != b.y) return a.y < b.y;
      if (a.x != b.x) return a.x < b.x;
      // Not `a.node <`, which Clang reads as the tree's node template.
      return a.kind != b.kind ? a.kind < b.kind : b.node > a.node;
    });
    const std::size_t most_nodes = count + 2 * openings;
    return intervals_.reserve(openings) && order_.reset(openings) &&
           shape.nodes.reserve(most_nodes) && shape.triangles.reserve(most_nodes);
  }

  /// Clips the part visible from `top` of the chain that starts at its neighbour and ends before
  /// `stop`.
  static void clip_chain(outline<Alloc>& shape, std::uint32_t top,
                         std::uint32_t outline_node::*along, std::uint32_t stop) {
    const auto& nodes = shape.nodes;
    for (std::uint32_t id = nodes[top].*along; nodes[id].*along != stop; id = nodes[top].*along) {
      const bool descends =
          is_below(nodes[id], nodes[top]) && is_below(nodes[nodes[id].*along], nodes[id]);
      if (descends && shape.orientation_at(id) <= 0) return;
      shape.clip(id);
    }
  }

  void set_left(outline<Alloc>& shape, std::uint32_t id, std::uint32_t bottom) {
    intervals_[id].left = shape.previous(bottom);
    intervals_[id].chain_top = bottom;
    arrivals_[shape.previous(bottom)].by_left_edge = id;
  }

  void set_right(std::uint32_t id, std::uint32_t top, std::uint32_t chain_top) {
    intervals_[id].right = top;
    intervals_[id].chain_top = chain_top;
    arrivals_[top].by_right_edge = id;
  }

  void arrive(outline<Alloc>& shape, std::uint32_t node) {
    const auto [on_right, on_left] = arrivals_[node];
    if (on_left == on_right) {
      while (!shape.is_fully_clipped(node)) shape.clip(shape.next(node));
      order_.erase(on_left);
      return;
    }
    if (on_left != no_id)
      clip_chain(shape, node, &outline_node::previous, intervals_[on_left].left);
    if (on_right != no_id) clip_chain(shape, node, &outline_node::next, intervals_[on_right].right);
    if (on_left == no_id) {
      set_left(shape, on_right, node);
    } else if (on_right == no_id) {
      set_right(on_left, shape.next(node), node);
    } else {
      set_right(on_left, intervals_[on_right].right, node);
      order_.erase(on_right);
    }
  }

  /// Begins an interval at a node whose edges both rise. False if it should split one, but is in
  /// none.
  bool open(outline<Alloc>& shape, const event& at) {
    const auto& nodes = shape.nodes;
    const auto id = static_cast<std::uint32_t>(intervals_.size());
    intervals_.push_reserved({});
    const std::uint32_t around = order_.insert(id, [&](std::uint32_t other) {
      const outline_node& top = nodes[intervals_[other].left];
      const double side = orient2d(top, nodes[top.next], nodes[at.node]);
      if (side != 0) return side > 0;
      return orient2d(top, nodes[top.next], nodes[shape.previous(at.node)]) >= 0;
    });
    if (at.kind == sweep_event::start) {
      set_left(shape, id, at.node);
      set_right(id, shape.next(at.node), at.node);
    } else if (around != no_id) {
      split(shape, at.node, around, id);
    }
    return at.kind == sweep_event::start || around != no_id;
  }

  /// Adds a diagonal from `node` down to the chain top of `left`. Copies of both go to the side of
  /// `right`.
  void split(outline<Alloc>& shape, std::uint32_t node, std::uint32_t left, std::uint32_t right) {
    const interval whole = intervals_[left];
    const auto copy = static_cast<std::uint32_t>(shape.nodes.size());
    shape.nodes.push_reserved(shape.nodes[node]);
    shape.nodes.push_reserved(shape.nodes[whole.chain_top]);
    shape.link(shape.previous(node), copy);
    shape.link(copy, copy + 1);
    shape.link(copy + 1, shape.next(whole.chain_top));
    shape.link(whole.chain_top, node);
    clip_chain(shape, node, &outline_node::previous, whole.left);
    clip_chain(shape, copy, &outline_node::next, whole.right);
    set_right(left, shape.next(node), node);
    set_left(shape, right, copy);
    set_right(right, whole.right, copy);
  }

  buffer<event, Alloc> events_;
  buffer<arrival, Alloc> arrivals_;
  buffer<interval, Alloc> intervals_;
  sweep_status<Alloc> order_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
