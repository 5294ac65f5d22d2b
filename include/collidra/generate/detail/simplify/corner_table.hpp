// A mesh whose edges can collapse, as a corner table (Rossignac 2001) that allows any topology.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/detail/id_table.hpp"
#include "../../../geometry/detail/topology/triangle_fans.hpp"

namespace collidra::detail::simplifying {
inline namespace COLLIDRA_ISA {

// Triangle t has corners 3t to 3t + 2. A corner also names the edge from it to the next.
COLLIDRA_INLINE std::uint32_t next_corner(std::uint32_t c) { return c % 3 == 2 ? c - 2 : c + 1; }
COLLIDRA_INLINE std::uint32_t previous_corner(std::uint32_t c) {
  return c % 3 == 0 ? c + 2 : c - 1;
}

/// An edge is a border unless it has just two triangles, of one kind, that run it opposite ways.
enum class freedom : std::uint8_t { anywhere, along_border, fixed };

template <class Alloc>
struct corner_table {
  struct corner {
    std::uint32_t vertex;  ///< `no_id` once the triangle is gone.
    std::uint32_t twin;    ///< The same edge in the neighbour, or `no_id` at a border.
    std::uint32_t next_at_vertex, previous_at_vertex;
  };
  struct vertex {
    dvec3 position;
    std::uint32_t first_corner = no_id, valence = 0;
    freedom moves = freedom::anywhere;
  };

  buffer<corner, Alloc> corners;
  buffer<vertex, Alloc> vertices;

  explicit corner_table(const Alloc& allocator) : corners(allocator), vertices(allocator) {}

  /// Returns `false` when memory runs out.
  [[nodiscard]] bool build(span<const dvec3> points, span<const triangle_indices> triangles,
                           span<const std::uint32_t> kinds) {
    if (!vertices.resize(points.size()) || !corners.resize(3 * triangles.size())) return false;
    for (std::size_t v = 0; v < points.size(); ++v) vertices[v].position = points[v];
    for (std::uint32_t c = 0; c < corners.size(); ++c) {
      corners[c].twin = no_id;
      attach(c, triangles[c / 3][c % 3]);
    }
    return find_twins(kinds);
  }

  COLLIDRA_INLINE std::uint32_t start_of(std::uint32_t c) const { return corners[c].vertex; }
  COLLIDRA_INLINE std::uint32_t end_of(std::uint32_t c) const { return start_of(next_corner(c)); }
  COLLIDRA_INLINE std::uint32_t apex_of(std::uint32_t c) const {
    return start_of(previous_corner(c));
  }
  COLLIDRA_INLINE std::uint32_t twin_of(std::uint32_t c) const { return corners[c].twin; }
  COLLIDRA_INLINE const dvec3& position_at(std::uint32_t c) const {
    return vertices[start_of(c)].position;
  }
  COLLIDRA_INLINE detail::corners<double> shape_of(std::uint32_t t) const {
    return {position_at(3 * t), position_at(3 * t + 1), position_at(3 * t + 2)};
  }

  /// `visit` may detach the corner that it is given.
  template <class Visit>
  COLLIDRA_INLINE void for_each_corner(std::uint32_t v, Visit visit) const {
    for (std::uint32_t c = vertices[v].first_corner, next = 0; c != no_id; c = next) {
      next = corners[c].next_at_vertex;
      visit(c);
    }
  }

  /// Whether a triangle has the vertices `a`, `b` and `c`, where `c` may repeat `b`.
  bool has_triangle_with(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
    for (std::uint32_t at = vertices[a].first_corner; at != no_id;
         at = corners[at].next_at_vertex) {
      const std::uint32_t end = end_of(at), apex = apex_of(at);
      if ((end == b || apex == b) && (end == c || apex == c)) return true;
    }
    return false;
  }

  /// Removes the triangle of edge `c`, and joins the neighbours at its other two edges.
  void remove_at_edge(std::uint32_t c) {
    const std::uint32_t one = twin_of(next_corner(c)), other = twin_of(previous_corner(c));
    if (one != no_id) corners[one].twin = other;
    if (other != no_id) corners[other].twin = one;
    for (const std::uint32_t each : {c, next_corner(c), previous_corner(c)}) detach(each);
  }

  void merge(std::uint32_t from, std::uint32_t to) {
    for_each_corner(from, [&](std::uint32_t c) {
      detach(c);
      attach(c, to);
    });
  }

private:
  void attach(std::uint32_t c, std::uint32_t v) {
    vertex& at = vertices[v];
    corners[c] = {v, corners[c].twin, at.first_corner, no_id};
    if (at.first_corner != no_id) corners[at.first_corner].previous_at_vertex = c;
    at.first_corner = c;
    ++at.valence;
  }

  void detach(std::uint32_t c) {
    vertex& at = vertices[start_of(c)];
    const std::uint32_t next = corners[c].next_at_vertex, previous = corners[c].previous_at_vertex;
    (previous == no_id ? at.first_corner : corners[previous].next_at_vertex) = next;
    if (next != no_id) corners[next].previous_at_vertex = previous;
    --at.valence;
    corners[c].vertex = no_id;
  }

  bool find_twins(span<const std::uint32_t> kinds) {
    struct edge_uses {
      std::uint32_t count = 0, outward = no_id, inward = no_id;
    };
    buffer<edge_uses, Alloc> uses(corners.get_allocator());  // Of the edge from `v` to each vertex.
    if (!uses.resize(vertices.size())) return false;
    for (std::uint32_t v = 0; v < vertices.size(); ++v) {
      for_each_corner(v, [&](std::uint32_t c) {
        edge_uses &out = uses[end_of(c)], &in = uses[apex_of(c)];
        ++out.count;
        ++in.count;
        out.outward = c;
        in.inward = previous_corner(c);
      });
      std::uint32_t borders = 0;
      const auto settle = [&](edge_uses& edge) {
        if (edge.count == 2 && edge.outward != no_id && edge.inward != no_id &&
            kinds[edge.outward / 3] == kinds[edge.inward / 3]) {
          corners[edge.outward].twin = edge.inward;
        } else if (edge.count != 0) {
          ++borders;
        }
        edge = {};
      };
      for_each_corner(v, [&](std::uint32_t c) {
        settle(uses[end_of(c)]);
        settle(uses[apex_of(c)]);
      });
      if (borders != 0) vertices[v].moves = borders == 2 ? freedom::along_border : freedom::fixed;
    }
    return true;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
