// Islands: rims that lie within a hole and run the other way, as at the end of a pipe.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../../triangulate/sweep.hpp"
#include "../containing_boxes.hpp"
#include "rim_tree.hpp"
#include "rims.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Drops the axis that a rim faces most, so that it runs anticlockwise.
struct rim_projection {
  int across, up;

  explicit rim_projection(const rim& loop) {
    const int axis = max_axis(abs(loop.area));
    across = (axis + (loop.area[axis] < 0 ? 2 : 1)) % 3;
    up = 3 - axis - across;
  }

  outline_node operator()(const dvec3& point) const { return {point[across], point[up], 0, 0, 0}; }
};

template <class Alloc>
class island_finder {
public:
  explicit island_finder(const rim_set<Alloc>& set)
      : set_(set), tree_(set), links_(set.edges.get_allocator()) {}

  /// Call it once. Returns `false` when memory runs out.
  [[nodiscard]] bool find() {
    const auto& rims = set_.rims;
    if (!links_.resize(rims.size())) return false;
    if (rims.size() < 2 || std::all_of(rims.begin(), rims.end(), is_outline)) return true;
    buffer<std::uint32_t, Alloc> order(links_.get_allocator());
    buffer<bounds<double>, Alloc> boxes(links_.get_allocator());
    if (!order.reserve(rims.size()) || !boxes.reserve(rims.size())) return false;
    for (std::uint32_t id = 0; id < rims.size(); ++id) order.push_reserved(id);
    std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
      const double first = dot(rims[a].area, rims[a].area),
                   second = dot(rims[b].area, rims[b].area);
      return first != second ? first > second : a < b;
    });
    for (const std::uint32_t id : order) {
      const dvec3 margin = dvec3{1, 1, 1} * thickness_of(rims[id]);
      boxes.push_reserved({rims[id].box.lo - margin, rims[id].box.hi + margin});
    }
    containing_boxes<Alloc> larger(links_.get_allocator());
    if (!larger.build(boxes)) return false;
    if (std::any_of(rims.begin(), rims.end(), is_long) && !tree_.build()) return false;
    for (const std::uint32_t id : order) {
      const std::uint32_t found = larger.find_last(
          rims[id].box, [&](std::uint32_t place) { return surrounds(order[place], rims[id]); });
      larger.add_next();
      if (found == no_id) continue;
      links& hole = links_[order[found]];
      const rim& outer = rims[order[found]];
      if (hole.is_island || is_outline(outer) || dot(outer.area, rims[id].area) > 0) continue;
      links_[id].is_island = true;
      links_[id].next = std::exchange(hole.next, id);
    }
    return true;
  }

  bool is_island(std::uint32_t id) const { return links_[id].is_island; }
  /// From a hole to its first island, and from there to the next, until `no_id`.
  std::uint32_t next(std::uint32_t id) const { return links_[id].next; }

private:
  struct links {
    std::uint32_t next = no_id;
    bool is_island = false;
  };

  /// Within the outline of a flat sheet, rims are its holes.
  static bool is_outline(const rim& loop) { return loop.is_outline(); }

  /// A short rim's edges are quicker to walk than to find among all the others.
  static bool is_long(const rim& loop) { return loop.count > 64; }

  /// How far from a hole's plane its islands may lie.
  static double thickness_of(const rim& hole) { return mul(hole.bend, 2) + hole.noise; }

  bool surrounds(std::uint32_t id, const rim& inner) const {
    const rim& outer = set_.rims[id];
    const dvec3 normal = unit_or_zero(outer.area);
    const rim_edge& first = set_.edges[inner.first];
    const dvec3 point = set_.points[first.from] + set_.along(first) * 0.5;
    const double height = abs(dot(point - set_.points[set_.edges[outer.first].from], normal));
    if (height > thickness_of(outer) || inner.bend > thickness_of(outer) ||
        abs(dot(normal, unit_or_zero(inner.area))) < 0.7) {
      return false;
    }
    // Counts the crossings of a ray, in the projection.
    const rim_projection project(outer);
    const outline_node from = project(point);
    bounds<double> ray = outer.box;
    ray.lo[project.across] = from.x;
    ray.lo[project.up] = ray.hi[project.up] = from.y;
    bool is_inside = false;
    const auto cross_edge = [&](std::uint32_t edge) {
      if (set_.rim_of_edge[edge] != id) return;
      const outline_node a = project(set_.points[set_.edges[edge].from]);
      const outline_node b = project(set_.points[set_.edges[edge].to]);
      if ((a.y > from.y) != (b.y > from.y) && (orient2d(a, b, from) > 0) == (b.y > a.y)) {
        is_inside = !is_inside;
      }
    };
    if (is_long(outer)) {
      tree_.for_each_edge_in(ray, cross_edge);
    } else {
      for (std::uint32_t i = 0; i < outer.count; ++i) cross_edge(outer.first + i);
    }
    return is_inside;
  }

  const rim_set<Alloc>& set_;
  rim_tree<Alloc> tree_;
  buffer<links, Alloc> links_;
};

/// Triangulates between a hole's rim and its islands, into `shape`, with edges' numbers for
/// corners. Leaves no triangles if the rims cross. Returns `false` when memory runs out.
template <class Alloc>
[[nodiscard]] bool cut_around_islands(const rim_set<Alloc>& set,
                                      const island_finder<Alloc>& islands, std::uint32_t hole,
                                      outline<Alloc>& shape) {
  const rim_projection project(set.rims[hole]);
  shape.nodes.clear();
  shape.triangles.clear();
  shape.has_flipped_triangle = false;
  for (std::uint32_t id = hole; id != no_id; id = islands.next(id)) {
    const rim& loop = set.rims[id];
    const auto first = static_cast<std::uint32_t>(shape.nodes.size());
    for (std::uint32_t i = 0; i < loop.count; ++i) {
      const outline_node at = project(set.points[set.edges[loop.first + i].from]);
      if (!shape.nodes.push_back({at.x, at.y, loop.first + i,
                                  first + (i + loop.count - 1) % loop.count,
                                  first + (i + 1) % loop.count})) {
        return false;
      }
    }
  }
  for (std::uint32_t id = 0; id < shape.nodes.size(); ++id) {
    if (shape.is_spike(id)) return true;
  }
  if (!outline_sweep<Alloc>(shape.nodes.get_allocator()).run(shape)) return false;
  if (shape.has_flipped_triangle) shape.triangles.clear();
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
