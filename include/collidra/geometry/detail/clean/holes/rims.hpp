// The open edges of a mesh, linked into the loops (rims) that run round its holes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../../core/buffer.hpp"
#include "../../../../core/detail/id_table.hpp"
#include "../../../../core/span.hpp"
#include "../../bounds.hpp"

namespace collidra::detail {

/// The widest crack, as a part of the size of the smaller rim. A circle and a polygon of 24 sides
/// in it are closer than this.
inline constexpr double widest_crack = 1.0 / 256;

/// An open edge, directed as its triangle winds.
struct rim_edge {
  std::uint32_t from, to, triangle;
  std::uint32_t group;  ///< Shared by the rims that are stitched together, or else `no_id`.
  dvec3 normal;         ///< The triangle's: of unit length, or zero.
  double depth;         ///< The triangle's height over this edge.
};

/// A loop of open edges that passes no point twice.
struct rim {
  std::uint32_t first, count;  ///< Its edges, in order.
  bounds<double> box = no_bounds<double>;
  double size = 0;  ///< The diagonal of `box`.
  double perimeter = 0;
  dvec3 area{};      ///< The vector area of any surface that it bounds.
  double bend = 0;   ///< How far it strays from the plane across `area` through its first point.
  double noise = 0;  ///< The bend that rounding its points to `float` can explain.
  /// The mean cosine of its triangles' normals with `area`: 1 round a flat sheet, -1 round a hole
  /// in one.
  double facing = 0;

  COLLIDRA_INLINE bool is_flat() const { return bend <= noise; }
  COLLIDRA_INLINE bool is_outline() const { return facing > 0.9; }  ///< Of a sheet.
};

/// A triangle that closes the mesh, and a given triangle beside it.
struct added_triangle {
  triangle_indices corners;
  std::uint32_t source;
};

inline namespace COLLIDRA_ISA {

inline dvec3 unit_or_zero(const dvec3& v) {
  const double size = length(v);
  return size > 0 ? v / size : dvec3{};
}

inline double triangle_area(const dvec3& a, const dvec3& b, const dvec3& c) {
  return mul(length(cross(b - a, c - a)), 0.5);
}

/// Rises with the angle of (x, y), from -1 to 3, without trigonometry.
inline double pseudo_angle(double x, double y) {
  const double sum = abs(x) + abs(y), slope = sum > 0 ? y / sum : 0;
  return x < 0 ? 2 - slope : slope;
}

/// As many edges leave each point as arrive, since they are what is left of whole triangles.
template <class Alloc>
class rim_set {
public:
  buffer<dvec3, Alloc> points;             ///< Scaled to about 1, so that no product overflows.
  buffer<std::uint32_t, Alloc> positions;  ///< Equal for points of different pieces that coincide.
  bool has_twins = false;                  ///< If not, none do.
  buffer<rim_edge, Alloc> edges;
  buffer<rim, Alloc> rims;
  buffer<std::uint32_t, Alloc> rim_of_edge;

  explicit rim_set(const Alloc& allocator)
      : points(allocator),
        positions(allocator),
        edges(allocator),
        rims(allocator),
        rim_of_edge(allocator) {}

  span<const rim_edge> edges_of(const rim& loop) const { return {&edges[loop.first], loop.count}; }
  dvec3 along(const rim_edge& edge) const { return points[edge.to] - points[edge.from]; }

  /// How far along an edge the nearest point to `point` is, from 0 to 1.
  double fraction_of(const rim_edge& edge, const dvec3& point) const {
    const dvec3 step = along(edge);
    const double square = dot(step, step);
    return square > 0 ? clamped(dot(point - points[edge.from], step) / square, 0, 1) : 0;
  }

  dvec3 nearest_on(const rim_edge& edge, const dvec3& point) const {
    return points[edge.from] + along(edge) * fraction_of(edge, point);
  }

  /// Reorders the edges rim by rim, and measures the rims. Returns `false` when memory runs out.
  [[nodiscard]] bool link() {
    buffer<std::uint32_t, Alloc> next(edges.get_allocator());
    rims.clear();
    rim_of_edge.clear();
    if (!pair_edges(next) || !trace(next)) return false;
    for (rim& loop : rims) measure(loop);
    return true;
  }

private:
  struct edge_end {
    std::uint32_t point, edge;
    bool is_leaving;
    double angle;
  };

  /// Gives each edge the one that follows it.
  bool pair_edges(buffer<std::uint32_t, Alloc>& next) const {
    buffer<edge_end, Alloc> ends(edges.get_allocator());
    buffer<std::uint32_t, Alloc> starts(edges.get_allocator()), waiting(edges.get_allocator());
    if (!ends.resize(2 * edges.size()) || !starts.resize(points.size() + 1, 0) ||
        !next.resize(edges.size()) || !waiting.reserve(edges.size())) {
      return false;
    }
    for (const rim_edge& edge : edges) starts[edge.from] += 2;
    for (std::size_t point = 0; point < points.size(); ++point) starts[point + 1] += starts[point];
    for (std::uint32_t id = 0; id < edges.size(); ++id) {
      ends[--starts[edges[id].from]] = {edges[id].from, id, true, 0};
      ends[--starts[edges[id].to]] = {edges[id].to, id, false, 0};
    }
    for (std::size_t point = 0; point < points.size(); ++point) {
      const span<edge_end> star(ends.data() + starts[point], starts[point + 1] - starts[point]);
      if (star.size() > 2) sort_by_angle(star);
      // A hole spans anticlockwise from an edge that arrives to one that leaves, so they match as
      // brackets do. The second turn is for those that wrap round.
      for (int turn = 0; turn < 2; ++turn) {
        for (edge_end& end : star) {
          if (!end.is_leaving && turn == 0) waiting.push_reserved(end.edge);
          if (!end.is_leaving || end.edge == no_id || waiting.empty()) continue;
          next[waiting.back()] = std::exchange(end.edge, no_id);
          waiting.pop_back();
        }
      }
    }
    return true;
  }

  void sort_by_angle(span<edge_end> star) const {
    dvec3 normal{};
    for (const edge_end& end : star) normal = normal + edges[end.edge].normal;
    const dvec3 y = cross(unit_or_zero(normal), along(edges[star[0].edge]));
    const dvec3 x = cross(y, unit_or_zero(normal));
    for (edge_end& end : star) {
      const dvec3 away = along(edges[end.edge]) * (end.is_leaving ? 1.0 : -1.0);
      end.angle = pseudo_angle(dot(away, x), dot(away, y));
    }
    std::sort(star.begin(), star.end(), [](const edge_end& a, const edge_end& b) {
      if (a.angle != b.angle) return a.angle < b.angle;
      return a.is_leaving != b.is_leaving ? b.is_leaving : b.edge > a.edge;
    });
  }

  /// Follows the edges, and cuts off a rim whenever the path returns to one of its points.
  bool trace(buffer<std::uint32_t, Alloc>& next) {
    buffer<rim_edge, Alloc> ordered(edges.get_allocator());
    buffer<std::uint32_t, Alloc> path(edges.get_allocator()), place(edges.get_allocator());
    if (!ordered.reserve(edges.size()) || !path.reserve(edges.size()) ||
        !place.resize(points.size(), no_id) || !rim_of_edge.reserve(edges.size())) {
      return false;
    }
    for (std::uint32_t start = 0; start < edges.size(); ++start) {
      for (std::uint32_t id = start; next[id] != no_id; id = std::exchange(next[id], no_id)) {
        place[edges[id].from] = static_cast<std::uint32_t>(path.size());
        path.push_reserved(id);
        const std::uint32_t first = place[edges[id].to];
        if (first == no_id) continue;
        const auto count = static_cast<std::uint32_t>(path.size() - first);
        if (!rims.push_back({static_cast<std::uint32_t>(ordered.size()), count})) return false;
        for (std::size_t i = first; i < path.size(); ++i) {
          ordered.push_reserved(edges[path[i]]);
          rim_of_edge.push_reserved(static_cast<std::uint32_t>(rims.size() - 1));
          place[edges[path[i]].from] = no_id;
        }
        path.truncate(first);
      }
    }
    edges = std::move(ordered);
    return true;
  }

  void measure(rim& loop) const {
    const dvec3 origin = points[edges[loop.first].from];
    for (const rim_edge& edge : edges_of(loop)) {
      const dvec3& point = points[edge.from];
      loop.box = merged(loop.box, {point, point});
      loop.perimeter += length(along(edge));
      loop.area = loop.area + cross(point - origin, along(edge)) * 0.5;
    }
    loop.size = length(loop.box.hi - loop.box.lo);
    const dvec3 normal = unit_or_zero(loop.area);
    for (const rim_edge& edge : edges_of(loop)) {
      loop.bend = maximum(loop.bend, abs(dot(points[edge.from] - origin, normal)));
      loop.facing += mul(dot(edge.normal, normal), length(along(edge)));
    }
    if (loop.perimeter > 0) loop.facing /= loop.perimeter;
    // Files round to six digits or so. Far from the origin that must not make every rim flat.
    const double reach = maximum(max_abs(loop.box.lo), max_abs(loop.box.hi));
    loop.noise = minimum(mul(reach, 0x1p-16), mul(loop.size, 0x1p-8));
    if (normal == dvec3{}) loop.bend = loop.size;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
