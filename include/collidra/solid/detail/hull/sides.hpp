// Finds a hull's sides. A barrel whose end is dozens of slivers, each at a slight angle to the
// next, would rock on one after another, so a manifold takes them as one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <utility>

#include "../../../geometry/detail/convex/convex.hpp"
#include "outline.hpp"
#include "parts.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// As a part of the square of the hull's radius.
COLLIDRA_LAZY double relative_area(const hull_view& hull, std::uint32_t face) {
  const span<const std::uint32_t> corners = hull.corners[face];
  double twice = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    twice += dot(hull.facets[face].normal,
                 area_normal({hull.points[corners[0]], hull.points[corners[i - 1]],
                              hull.points[corners[i]]}));
  }
  return twice / mul(2 * hull.radius, hull.radius);
}

/// Makes a side of the points that lie all but in the plane of a face, its seed.
template <class Alloc>
class side_maker {
public:
  side_maker(hull_tables<Alloc>& tables, const hull_view& hull)
      : tables_(tables),
        hull_(hull),
        members_(tables.points.get_allocator()),
        last_seeds_(tables.points.get_allocator()) {}

  [[nodiscard]] bool start() {
    return last_seeds_.resize(hull_.point_count, no_facet) &&
           tables_.side_of.resize(hull_.facet_count, no_facet) &&
           tables_.side_corners.starts.push_back(0);
  }

  /// Adds none if the face would gain nothing. False if memory ran out.
  [[nodiscard]] bool add(std::uint32_t seed) {
    if (tables_.side_of[seed] != no_facet) return true;
    hull_side side{seed, 0};
    if (!gather(side)) return false;
    if (members_.size() == hull_.corners[seed].size()) return true;
    for (const hull_point& member : members_) {
      for (const std::uint32_t face : hull_.faces[member.source]) {
        if (is_part(face, seed))
          tables_.side_of[face] = static_cast<std::uint32_t>(tables_.sides.size());
      }
    }
    return tables_.sides.push_back(side) && add_corners();
  }

private:
  /// The points above any height are connected. Each is put in the axes of the seed's plane.
  bool gather(hull_side& side) {
    const hull_facet& plane = hull_.facets[side.facet];
    const dvec3 u = perpendicular_to(plane.normal), v = cross(plane.normal, u);
    const auto offer = [&](std::uint32_t number) {
      const dvec3& at = hull_.points[number];
      const double depth = plane.offset - dot(plane.normal, at);
      if (last_seeds_[number] == side.facet || depth > mul(hull_.radius, manifold_precision))
        return true;
      last_seeds_[number] = side.facet;
      side.unevenness = maximum(side.unevenness, depth);
      hull_point member{};
      member.at = {dot(u, at), dot(v, at), 0};
      member.source = number;
      return members_.push_back(member);
    };
    members_.clear();
    bool had_room = offer(plane.point);
    for (std::size_t i = 0; i < members_.size(); ++i) {
      for (const std::uint32_t neighbor : hull_.neighbors[members_[i].source])
        had_room &= offer(neighbor);
    }
    return had_room;
  }

  /// A sliver along an edge lies in both its sides, and goes to the one that it faces more nearly.
  bool is_part(std::uint32_t face, std::uint32_t seed) const {
    const std::uint32_t side = tables_.side_of[face];
    if (side == tables_.sides.size()) return true;
    const dvec3& normal = hull_.facets[face].normal;
    const double least =
        side == no_facet ? 0 : dot(normal, hull_.facets[tables_.sides[side].facet].normal);
    if (dot(normal, hull_.facets[seed].normal) <= least) return false;
    for (const std::uint32_t corner : hull_.corners[face]) {
      if (last_seeds_[corner] != seed) return false;
    }
    return true;
  }

  bool add_corners() {
    auto& [starts, numbers] = tables_.side_corners;
    if (!keep_outline(members_, 2)) return false;
    for (const hull_point& corner : members_) {
      if (!numbers.push_back(corner.source)) return false;
    }
    return starts.push_back(static_cast<std::uint32_t>(numbers.size()));
  }

  hull_tables<Alloc>& tables_;
  const hull_view& hull_;
  buffer<hull_point, Alloc> members_;
  buffer<std::uint32_t, Alloc> last_seeds_;  ///< For each point, of the sides that took it.
};

/// Lists the faces that touch a tiny edge, or one with all but no bend.
template <class Alloc>
[[nodiscard]] bool list_side_seeds(const hull_view& hull, buffer<ranked, Alloc>& seeds) {
  buffer<bool, Alloc> is_seen(seeds.get_allocator());  // Each face, and then each point.
  for (const hull_edge& edge : span<const hull_edge>(hull.edges, hull.edge_count)) {
    const dvec3 bend = hull.facets[edge.left].normal - hull.facets[edge.right].normal;
    if (max_abs(bend) > 16 * manifold_precision &&
        !(hull.has_tiny_edges && hull.all_but_coincide(edge.a, edge.b)))
      continue;
    if (!is_seen.resize(hull.point_count + std::size_t{hull.facet_count}, false)) return false;
    for (const std::uint32_t point : {edge.a, edge.b}) {
      if (std::exchange(is_seen[hull.facet_count + point], true)) continue;
      for (const std::uint32_t face : hull.faces[point]) {
        if (std::exchange(is_seen[face], true)) continue;
        // The plane of a small face says little about the points around it.
        const double area = relative_area(hull, face);
        if (area > 0x1p-10 && !seeds.push_back({area, face})) return false;
      }
    }
  }
  return true;
}

/// The largest faces go first, as rounding has tilted them least. False if memory ran out.
template <class Alloc>
[[nodiscard]] bool write_sides(hull_tables<Alloc>& tables, hull_view& hull) {
  buffer<ranked, Alloc> seeds(tables.points.get_allocator());
  if (hull.facet_count >= 4 && !list_side_seeds(hull, seeds)) return false;
  if (seeds.empty()) return true;
  std::sort(seeds.begin(), seeds.end());
  side_maker<Alloc> maker(tables, hull);
  if (!maker.start()) return false;
  for (std::size_t i = seeds.size(); i-- > 0;) {
    if (!maker.add(seeds[i].number)) return false;
  }
  hull.sides = {tables.sides.data(), tables.sides.size()};
  hull.side_of = tables.side_of.data();
  hull.side_corners = tables.side_corners.view();
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
