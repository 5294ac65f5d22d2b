// Which face a hull turns toward a contact: the best aligned of those along the most level edge at
// the support vertex. The best of all faces there need not hold an edge that the hull lies on.
#pragma once

#include <algorithm>
#include <cstdint>

#include "../../../geometry/detail/convex/convex.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE double levelness(const dvec3& edge, const dvec3& up) {
  const double drop = dot(up, edge);
  return -mul(drop, drop) / dot(edge, edge);
}

struct supporting_face {
  std::uint32_t facet;                ///< It has the normal.
  span<const std::uint32_t> corners;  ///< Anticlockwise.
};

struct supporting_face_search {
  const convex& shape;
  const dvec3 &local, &direction;  ///< In the hull's axes, and in the world.
  std::uint32_t top;               ///< The support vertex.
  const hull_view& hull = *shape.hull;

  /// The face's whole side, if it has one that is flat enough for a shape of `size`.
  COLLIDRA_LAZY supporting_face find(double size) const {
    const std::uint32_t face = find_face();
    const std::uint32_t number = hull.sides.empty() ? no_facet : hull.side_of[face];
    if (COLLIDRA_UNLIKELY(number != no_facet)) {
      const auto& [facet, unevenness] = hull.sides[number];
      const auto& [x, y, z] = shape.axes;
      const double scale = max_abs(dvec3{length(x), length(y), length(z)});
      // Depths are taken along the contact's normal, so a slope magnifies their error.
      if (mul(unevenness, scale) <= mul(mul(size, manifold_precision), alignment(facet)))
        return {facet, hull.side_corners[number]};
    }
    return {face, hull.corners[face]};
  }

  COLLIDRA_LAZY std::uint32_t find_face() const {
    if (COLLIDRA_UNLIKELY(hull.has_tiny_edges)) {
      const std::uint32_t face = find_past_tiny_edges();
      if (face != no_facet) return face;
    }
    highest_score level{top}, aligned{hull.faces[top][0]};
    for (const std::uint32_t end : hull.neighbors[top]) level.offer(end, levelness_to(end));
    for (const std::uint32_t face : hull.faces[top]) {
      if (holds(face, level.number)) aligned.offer(face, alignment(face));
    }
    return aligned.number;
  }

  /// Corners that all but coincide count as one, since rounding chose the edges and slivers between
  /// them. It finds none if no other edge is near level, as the hull then stands on that corner.
  COLLIDRA_LAZY COLLIDRA_NOINLINE std::uint32_t find_past_tiny_edges() const {
    constexpr double most_squared_slope = 0x1p-6, sliver_handicap = 0x1p-10;
    highest_score level{top}, aligned{no_facet};
    for (const hull_edge& edge : span<const hull_edge>(hull.edges, hull.edge_count)) {
      const bool is_from_a = hull.all_but_coincide(edge.a, top);
      const std::uint32_t end = is_from_a ? edge.b : edge.a;
      if (is_from_a != hull.all_but_coincide(edge.b, top)) level.offer(end, levelness_to(end));
    }
    if (level.score < -mul(dot(local, local), most_squared_slope)) return no_facet;
    for (std::uint32_t face = 0; face < hull.facet_count; ++face) {
      bool has_top = holds(face, top), has_end = holds(face, level.number), is_wide = false;
      for (const std::uint32_t corner : hull.corners[face]) {
        const bool is_top = hull.all_but_coincide(corner, top),
                   is_end = hull.all_but_coincide(corner, level.number);
        has_top |= is_top;
        has_end |= is_end;
        is_wide |= !is_top && !is_end;
      }
      if (has_top && has_end)
        aligned.offer(face, alignment(face) - (is_wide ? 0 : sliver_handicap));
    }
    return aligned.number;
  }

  COLLIDRA_INLINE double levelness_to(std::uint32_t point) const {
    return levelness(hull.points[point] - hull.points[top], local);
  }

  COLLIDRA_INLINE double alignment(std::uint32_t face) const {
    const dvec3& own = hull.facets[face].normal;
    return shape.is_rigid ? dot(own, local) : dot(shape.world_normal(own), direction);
  }

  COLLIDRA_INLINE bool holds(std::uint32_t face, std::uint32_t point) const {
    const span<const std::uint32_t> faces = hull.faces[point];
    return std::binary_search(faces.begin(), faces.end(), face, ascending{});
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
