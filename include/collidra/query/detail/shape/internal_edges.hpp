// Removes ghost contacts on internal edges (seams). A contact on a triangle's edge or corner has a
// normal that leans out over that edge. If the surface carries on smoothly that way, the edge is no
// obstacle and the lean is taken out. Neighbours are found by asking the index for what passes
// through the contact, so no adjacency is stored, and T-junctions, filters and placements need no
// special care.
#pragma once

#include <optional>
#include <type_traits>

#include "../../../core/detail/lazy_optional.hpp"
#include "../../../geometry/detail/convex/convex.hpp"
#include "../../../geometry/detail/narrow_phase/shape_triangle.hpp"
#include "../../candidates.hpp"
#include "internal_edge_test.hpp"
#include "nearby_triangles.hpp"

#define COLLIDRA_KERNEL "../../query/detail/shape/neighbors.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct smoothing {
  any_filter filter;
  double seam_sine;
  /// How many triangles a surface is followed over, in search of its end.
  int most_steps = 256;

  smoothing(any_filter kept, double seam_degrees)
      : filter(kept), seam_sine(cosine_of_degrees(90 - clamped(seam_degrees, 0, 90))) {}
};

template <class Source, class Test>
COLLIDRA_NOINLINE void look_around(const Source& source, Test& test, any_filter filter) {
  on_active_backend([&](auto tag) { find_neighbors(tag, source, test, filter); });
}

/// How far a point of a triangle can move along a unit vector in its plane and stay within it.
inline double distance_to_leave(const corners<double>& triangle, const dvec3& from,
                                const dvec3& way) {
  const dvec3 across = area_normal(triangle),
              points[] = {triangle.a, triangle.b, triangle.c, triangle.a};
  double least = infinity<double>;
  for (int i = 0; i < 3; ++i) {
    const dvec3 inward = cross(across, points[i + 1] - points[i]);
    const double rate = dot(inward, way);
    if (rate < 0 && rate < mul(length(inward), -0x1p-20))
      least = minimum(least, dot(inward, points[i] - from) / rate);
  }
  return maximum(0.0, least);
}

/// A real edge, and the triangle that has it.
struct surface_end {
  corners<double> triangle;
  internal_edge_test edge;
};

/// Follows the surface from a point of a triangle toward `goal`. Nothing if it carries on.
template <class Source>
COLLIDRA_NOINLINE lazy_optional<surface_end, Source> find_surface_end(const Source& source,
                                                                      corners<double> triangle,
                                                                      dvec3 at, const dvec3& goal,
                                                                      const dvec3& shape_center,
                                                                      const smoothing& how) {
  for (int step = 0; step < how.most_steps; ++step) {
    const double slack = meeting_slack(triangle, meeting_rounding<typename Source::scalar_type>);
    const dvec3 front = normalized(area_normal(triangle));
    const dvec3 ahead = goal - at - front * dot(front, goal - at), way = normalized(ahead);
    const double distance = distance_to_leave(triangle, at, way);
    if (distance + slack >= length(ahead)) break;
    const auto test_at = [&](const dvec3& point, neighbor_search search) {
      internal_edge_test test(front, point, way, shape_center, slack, how.seam_sine, search);
      look_around(source, test, how.filter);
      return test;
    };
    // One look at the goal spares a flat floor of small tiles a long walk.
    if (step == 2 && test_at(at + ahead, neighbor_search::quick).is_internal()) break;
    at = at + way * distance;
    const internal_edge_test test = test_at(at, neighbor_search::full);
    if (!test.is_internal()) return surface_end{triangle, test};
    triangle = test.neighbor();
  }
  return std::nullopt;
}

template <class Shape>
penetration contact_with(const Shape& shape, const corners<double>& triangle) {
  penetration found =
      on_active_backend([&](auto tag) { return penetration_in(tag, shape, triangle); });
  found.point = found.point + shape.center;
  return found;
}

struct smoothed_normal {
  dvec3 normal;
  /// It is that of another triangle's contact, and clearing that one clears this one too.
  bool is_covered = false;
};

/// A shape that hangs over a ledge touches internal edges of the wall below, and reaches far behind
/// that wall's plane. So where smoothing makes a contact much deeper, and the surface ends before
/// it is under the shape's centre and its deepest point, the way out over that end may be shorter.
template <class Source, class Shape>
COLLIDRA_NOINLINE smoothed_normal smooth_normal(const Source& source, const Shape& shape,
                                                const corners<double>& triangle, const dvec3& front,
                                                const penetration& found, const smoothing& how) {
  constexpr double rounding = meeting_rounding<typename Source::scalar_type>;
  const double slack = meeting_slack(triangle, rounding);
  internal_edge_test test(front, supporting_point(triangle, found, slack), found.normal,
                          shape.center, slack, how.seam_sine, neighbor_search::quick);
  if (test.is_on_face()) return {found.normal};
  look_around(source, test, how.filter);
  const dvec3 normal = test.normal();
  if (normal == found.normal || normal == dvec3{0, 0, 0} || found.depth < 0) return {normal};
  if (how.most_steps == 0 && test.is_internal()) return {normal};

  // The allowance spares a shape that rests on a floor the search.
  const double size = max_abs(shape.reach()), depth = penetration_along(shape, triangle, normal);
  if (dot(normal, found.normal) > 0.5 && depth <= 2 * found.depth + mul(size, 0x1p-6))
    return {normal};

  const dvec3 deepest = shape.center + as_convex(shape).support(-normal);
  // From the far end of a long shape, the lines to its centre and its deepest point run along a
  // ledge rather than over it.
  const dvec3 just_past = test.point() + test.lean() * (found.depth + mul(size, 0x1p-4));
  for (const dvec3& goal : {just_past, shape.center, deepest}) {
    const auto end = test.is_internal()
                         ? find_surface_end(source, triangle, test.point(), goal, shape.center, how)
                         : lazy_optional<surface_end, Source>(surface_end{triangle, test});
    if (!end) continue;
    const dvec3 out = contact_with(shape, end->edge.half_plane(16 * size)).normal;
    if (!(penetration_along(shape, triangle, out) < depth - 2 * slack - mul(size, 0x1p-16))) {
      if (!test.is_internal()) break;
      continue;
    }
    const penetration other = contact_with(shape, end->triangle);
    return {out, other.depth > found.depth && length(other.normal - out) < 0x1p-16 &&
                     is_below(triangle, end->triangle, out, rounding)};
  }
  return {normal};
}

/// Only a scene has solids beside its triangles, and overloads this.
template <class Source, class Shape>
penetration contact_with_solid_cover(const Source& /*source*/, const Shape& /*shape*/,
                                     const corners<double>& /*triangle*/,
                                     const penetration& /*found*/, any_filter /*filter*/) {
  return {};
}

/// The contact with the surface that a triangle is buried under. Its normal is zero if there is
/// none. Only the `faces` of a cover count.
template <class Source, class Shape>
penetration contact_with_cover(const Source& source, const Shape& shape,
                               const corners<double>& triangle, dvec3 front, penetration found,
                               face_sides faces, const smoothing& how) {
  constexpr double rounding = meeting_rounding<typename Source::scalar_type>;
  // A cover may be buried in its turn, as where four blocks meet.
  constexpr int most_covers = 8;
  corners<double> top = triangle;
  int covers = 0;
  for (; covers < most_covers; ++covers) {
    burial_test test(top, front, found, shape.center, rounding, faces);
    if (!test.is_possible()) break;
    if (covers == 0) {
      const penetration solid = contact_with_solid_cover(source, shape, top, found, how.filter);
      if (solid.normal != dvec3{0, 0, 0}) return solid;
    }
    look_around(source, test, how.filter);
    if (!test.is_covered()) break;
    top = test.cover();
    // The faces of a crease that is all but flat can lie under each other. Then neither is buried.
    if (top.a == triangle.a && top.b == triangle.b && top.c == triangle.c) return {};
    front = normalized(area_normal(top));
    found = contact_with(shape, top);
  }
  if (covers == 0) return {};
  const dvec3 normal = smooth_normal(source, shape, top, front, found, how).normal;
  if (!is_below(triangle, top, normal, rounding)) return {};
  return {found.point, normal, penetration_along(shape, top, normal)};
}

/// The contact without any lean over an internal edge. Its normal is zero if it should not be
/// reported.
template <class Source, class Shape, class Filter>
COLLIDRA_NOINLINE penetration smooth_contact(const Source& source, const Shape& shape,
                                             const corners<double>& triangle, penetration found,
                                             query_options<Filter> options) {
  const smoothing how(erase_filter(options), options.seam_degrees);
  const dvec3 front = normalized(area_normal(triangle));
  const penetration cover =
      contact_with_cover(source, shape, triangle, front, found, options.faces, how);
  const bool is_buried = cover.normal != dvec3{0, 0, 0};
  const dvec3 normal =
      is_buried ? cover.normal : smooth_normal(source, shape, triangle, front, found, how).normal;
  if (normal == found.normal) return found;
  // A buried triangle is no deeper than its cover, though rounding may lift its far corners.
  const double depth = minimum(penetration_along(shape, triangle, normal),
                               is_buried ? cover.depth : infinity<double>);
  if (found.depth >= 0) return {found.point, without_minus_zero(normal), maximum(0.0, depth)};
  // A triangle that is only within the margin keeps its distance. If the shape is beside it, and
  // not over its plane, it is in the way of nothing.
  return {found.point, depth > 0 ? dvec3{0, 0, 0} : without_minus_zero(normal), found.depth};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
