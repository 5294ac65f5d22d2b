// Builds what queries read of a hull, from its points, facets and edges.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "../../../core/detail/tolerances.hpp"
#include "../../convex_hull.hpp"
#include "outline.hpp"
#include "sides.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// `list_all(add)` calls `add(list, number)` for each number, in the same order each time.
template <class Alloc, class ListAll>
[[nodiscard]] bool fill_lists(owned_lists<Alloc>& lists, std::size_t count,
                              const ListAll& list_all) {
  auto& starts = lists.starts;
  starts.clear();
  if (!starts.reserve(count + 2) || !starts.resize(count + 2, 0)) return false;
  list_all([&](std::uint32_t list, std::uint32_t /*number*/) { ++starts[list + 2]; });
  for (std::size_t i = 2; i < starts.size(); ++i) starts[i] += starts[i - 1];
  if (!lists.numbers.reserve(starts.back()) || !lists.numbers.resize(starts.back())) return false;
  list_all([&](std::uint32_t list, std::uint32_t number) {
    lists.numbers[starts[list + 1]++] = number;
  });
  starts.pop_back();
  return true;
}

template <class Vec, class Alloc>
[[nodiscard]] bool write_support_points(hull_parts<Vec, Alloc>& hull, hull_view& view) {
  auto& tables = hull.tables;
  view.point_count = static_cast<std::uint32_t>(hull.points.size());
  view.stride = (view.point_count + most_scanned_points - 1) / most_scanned_points;
  view.block_count = (view.point_count + 8 * view.stride - 1) / (8 * view.stride);
  if (!tables.points.reserve(view.point_count) || !tables.blocks.resize(view.block_count))
    return false;
  for (const Vec& point : hull.points)
    tables.points.push_reserved(widen(from_host(point)) - hull.interior);
  for (std::uint32_t slot = 0; slot < 8 * view.block_count; ++slot) {
    const std::uint32_t point = slot * view.stride < view.point_count ? slot * view.stride : 0;
    for (int axis = 0; axis < 3; ++axis) {
      tables.blocks[slot / 8].axes[axis][slot % 8] = tables.points[point][axis];
    }
  }
  return true;
}

template <class Vec, class Alloc>
void write_plane_offsets(hull_parts<Vec, Alloc>& hull, hull_view& view) {
  const auto& points = hull.tables.points;
  for (const dvec3& point : points) view.radius = maximum(view.radius, length(point));
  for (hull_facet& facet : hull.facets) facet.offset = dot(facet.normal, points[facet.point]);
  if (view.facet_count < 4 || view.stride != 1) return;
  const auto holds = [&](const hull_facet& facet, std::uint32_t point) {
    return abs(dot(facet.normal, points[point]) - facet.offset) <=
           mul(view.radius, relative_noise / 16);
  };
  view.bluntness = 2;
  for (const hull_edge& edge : hull.edges) {
    const hull_facet &left = hull.facets[edge.left], &right = hull.facets[edge.right];
    const bool is_accurate =
        holds(left, edge.a) && holds(left, edge.b) && holds(right, edge.a) && holds(right, edge.b);
    view.bluntness = minimum(view.bluntness, is_accurate ? length(left.normal + right.normal) : 0);
  }
}

template <class Vec, class Alloc>
[[nodiscard]] bool write_plane_blocks(hull_parts<Vec, Alloc>& hull, hull_view& view) {
  bool is_stout = view.bluntness > 0;
  for (const hull_facet& facet : hull.facets) is_stout &= 16 * facet.offset >= view.radius;
  if (!is_stout) return true;
  auto& planes = hull.tables.planes;
  if (!planes.resize((view.facet_count + 3) / 4)) return false;
  for (std::size_t slot = 0; slot < 4 * planes.size(); ++slot) {
    const hull_facet& facet = hull.facets[slot < view.facet_count ? slot : 0];
    plane_block& block = planes[slot / 4];
    for (int axis = 0; axis < 3; ++axis) block.normals[axis][slot % 4] = facet.normal[axis];
    block.offsets[slot % 4] = facet.offset;
  }
  view.planes = {planes.data(), planes.size()};
  return true;
}

inline edge_star star_around(const hull_view& view, std::uint32_t point) {
  const span<const std::uint32_t> ends = view.neighbors[point];
  const std::size_t count = minimum(ends.size(), 8);
  edge_star star{{}, {}, count < ends.size()};
  dvec3 sum{0, 0, 0};
  for (std::size_t lane = 0; lane < 8; ++lane) {
    const std::uint32_t end = ends[lane < count ? lane : 0];
    const dvec3 along = lane < count ? normalized(view.points[end] - view.points[point])
                                     : sum / static_cast<double>(count);
    if (lane < count) sum = sum + along;
    star.is_partial |= view.all_but_coincide(end, point);
    for (int axis = 0; axis < 3; ++axis)
      star.directions[axis][lane] = static_cast<std::int16_t>(along[axis] * edge_star::unit);
    star.ends[lane] = static_cast<std::uint8_t>(end);
  }
  return star;
}

/// What two hulls need to meet without a general search.
template <class Alloc>
[[nodiscard]] bool write_pair_tables(hull_tables<Alloc>& tables, hull_view& view) {
  if (view.planes.empty()) return true;
  if (!tables.outlines.resize(view.facet_count, edge_set{}) ||
      !tables.stars.resize(8 * view.block_count))
    return false;
  for (std::uint32_t edge = 0; edge < view.edge_count; ++edge) {
    for (const std::uint32_t facet : {view.edges[edge].left, view.edges[edge].right})
      tables.outlines[facet].words[edge / 64] |= std::uint64_t{1} << edge % 64;
  }
  for (std::uint32_t slot = 0; slot < 8 * view.block_count; ++slot)
    tables.stars[slot] = star_around(view, slot < view.point_count ? slot : 0);
  view.outlines = tables.outlines.data();
  view.stars = tables.stars.data();
  return true;
}

/// A sliver is left out, as its corners do not give its normal to the last few bits.
inline triangle_fan fan_around(const hull_view& view, std::uint32_t point) {
  const span<const std::uint32_t> faces = view.faces[point];
  if (faces.size() > triangle_fan::capacity || faces.size() != view.neighbors[point].size())
    return {};
  std::uint8_t after[most_scanned_points] = {};
  std::uint64_t starts = 0;
  triangle_fan fan{static_cast<std::uint8_t>(faces.size()), {}};
  for (const std::uint32_t face : faces) {
    const span<const std::uint32_t> corners = view.corners[face];
    if (corners.size() != 3) return {};
    const unsigned own = corners[0] == point ? 0 : corners[1] == point ? 1 : 2;
    const std::uint32_t from = corners[(own + 1) % 3], to = corners[(own + 2) % 3];
    const dvec3& at = view.points[point];
    const dvec3 normal = normalized(cross(view.points[from] - at, view.points[to] - at));
    if (corners[own] != point || max_abs(normal - view.facets[face].normal) > relative_noise / 16)
      return {};
    after[from] = fan.ring[0] = static_cast<std::uint8_t>(to);
    starts |= std::uint64_t{1} << from;
  }
  // Faces that were merged can overlap or leave a gap, so the ring must use each once, and close.
  for (unsigned i = 0; i < fan.count; ++i) {
    if ((starts >> fan.ring[i] & 1) == 0) return {};
    starts ^= std::uint64_t{1} << fan.ring[i];
    fan.ring[i + 1] = after[fan.ring[i]];
  }
  fan.ring[fan.count + 1] = fan.ring[1];
  return fan.ring[fan.count] == fan.ring[0] ? fan : triangle_fan{};
}

template <class Alloc>
[[nodiscard]] bool write_fans(hull_tables<Alloc>& tables, hull_view& view) {
  if (!(view.bluntness > 0) || view.has_tiny_edges || !view.sides.empty()) return true;
  for (std::uint32_t face = 0; face < view.facet_count; ++face) {
    if (!view.corners[face].empty() && !(relative_area(view, face) > 0x1p-20)) return true;
  }
  if (!tables.fans.resize(view.point_count)) return false;
  for (std::uint32_t point = 0; point < view.point_count; ++point)
    tables.fans[point] = fan_around(view, point);
  view.fans = tables.fans.data();
  return true;
}

/// Appends the outline of a face's points to `corners`, anticlockwise about its normal.
template <class Alloc>
[[nodiscard]] bool append_outline(span<const std::uint32_t> members, const dvec3* points,
                                  const dvec3& normal, buffer<std::uint32_t, Alloc>& corners) {
  if (members.size() == 3) {
    const dvec3& a = points[members[0]];
    const bool is_reversed = dot(normal, cross(points[members[1]] - a, points[members[2]] - a)) < 0;
    std::uint32_t ordered[] = {members[0], members[1 + is_reversed], members[2 - is_reversed]};
    // The lowest number comes first, as it does from a fan.
    std::rotate(ordered, std::min_element(ordered, ordered + 3, ascending{}), ordered + 3);
    return corners.append(ordered, 3);
  }
  buffer<hull_point, Alloc> outline(corners.get_allocator());
  for (const std::uint32_t member : members) {
    hull_point point{};
    point.at = points[member];
    point.source = member;
    if (!outline.push_back(point)) return false;
  }
  const int axis = max_axis(abs(normal));
  if (!outline.empty() && !keep_outline(outline, axis)) return false;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    if (!corners.push_back(outline[normal[axis] > 0 ? i : outline.size() - 1 - i].source))
      return false;
  }
  return true;
}

/// `planes` lists, for each facet, the faces that it is a part of: more than one for a sliver along
/// an edge. False if memory ran out.
template <class Vec, class Alloc>
[[nodiscard]] bool write_query_tables(hull_parts<Vec, Alloc>& hull, number_lists planes) {
  auto& tables = hull.tables;
  hull_view view{};
  view.edge_count = static_cast<std::uint32_t>(hull.edges.size());
  view.facet_count = static_cast<std::uint32_t>(hull.facets.size());
  const auto list_neighbors = [&](const auto& add) {
    for (const hull_edge& edge : hull.edges) {
      add(edge.a, edge.b);
      add(edge.b, edge.a);
    }
  };
  const auto list_members = [&](const auto& add) {
    if (hull.facets.empty()) return;
    for (const hull_edge& edge : hull.edges) {
      for (const std::uint32_t face : planes[edge.left]) add(face, edge.a);
      for (const std::uint32_t face : planes[edge.right]) add(face, edge.b);
    }
  };
  owned_lists<Alloc> members(hull.points.get_allocator());
  const auto list_faces = [&](const auto& add) {
    for (std::uint32_t face = 0; face < view.facet_count; ++face) {
      for (const std::uint32_t point : members.view()[face]) add(point, face);
    }
  };
  if (!write_support_points(hull, view) ||
      !fill_lists(tables.neighbors, view.point_count, list_neighbors) ||
      !fill_lists(members, view.facet_count, list_members) ||
      !fill_lists(tables.faces, view.point_count, list_faces) ||
      !tables.corners.starts.reserve(view.facet_count + 1) ||
      !tables.corners.numbers.reserve(members.numbers.size())) {
    return false;
  }
  tables.corners.starts.push_reserved(0);
  for (std::uint32_t face = 0; face < view.facet_count; ++face) {
    if (!append_outline(members.view()[face], tables.points.data(), hull.facets[face].normal,
                        tables.corners.numbers)) {
      return false;
    }
    tables.corners.starts.push_reserved(static_cast<std::uint32_t>(tables.corners.numbers.size()));
  }

  write_plane_offsets(hull, view);
  view.points = tables.points.data();
  view.blocks = tables.blocks.data();
  view.edges = hull.edges.data();
  view.facets = hull.facets.data();
  view.neighbors = tables.neighbors.view();
  view.faces = tables.faces.view();
  view.corners = tables.corners.view();
  for (const hull_edge& edge : hull.edges)
    view.has_tiny_edges |= view.all_but_coincide(edge.a, edge.b);
  if (!write_plane_blocks(hull, view) || !write_pair_tables(tables, view) ||
      !write_sides(tables, view) || !write_fans(tables, view))
    return false;
  tables.view = view;
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
