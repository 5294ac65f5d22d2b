// The proof that every point of a triangle is within a tolerance of a set of triangles.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/mesh_view.hpp"
#include "../../../core/vec3.hpp"

namespace collidra::detail::simplifying {

/// Coordinates are scaled to below 1, so each cut of a polygon and each distance is off by a few
/// times 2^-53. This covers the sum of them over the deepest proof, many times over.
inline constexpr double proof_rounding = 0x1p-42;

inline namespace COLLIDRA_ISA {

/// The way from a triangle to a point.
struct triangle_offset {
  dvec3 offset;
  double squared;
};

/// A triangle that is set up for many distances. Each is measured to a point that is on the
/// triangle, so even for a sliver it is never too small.
struct target_triangle {
  dvec3 a, ab, ac;
  dvec3 normal;      ///< Of any length.
  dvec3 to_u, to_v;  ///< The gradients of the barycentric coordinates, times the normal squared.
  double over_normal_squared;  ///< Zero without area.

  /// A point in barycentric coordinates.
  struct projection {
    dvec3 from_a;
    double u, v;

    COLLIDRA_INLINE double least_weight() const { return minimum(minimum(u, v), 1 - (u + v)); }
    /// The edge that it lies farthest beyond.
    COLLIDRA_INLINE std::uint32_t exit() const {
      return v == least_weight() ? 0 : u == least_weight() ? 2 : 1;
    }
  };

  COLLIDRA_INLINE void set(const corners<double>& t) {
    a = t.a;
    ab = t.b - t.a;
    ac = t.c - t.a;
    normal = cross(ab, ac);
    const double squared = dot(normal, normal);
    over_normal_squared = squared > 0x1p-600 ? 1 / squared : 0;
    to_u = cross(ac, normal);
    to_v = cross(normal, ab);
  }

  COLLIDRA_INLINE projection project(const dvec3& point) const {
    const dvec3 from_a = point - a;
    return {from_a, mul(dot(from_a, to_u), over_normal_squared),
            mul(dot(from_a, to_v), over_normal_squared)};
  }

  COLLIDRA_INLINE bool is_under(const projection& point) const {
    return point.least_weight() >= 0 && over_normal_squared != 0;
  }

  COLLIDRA_INLINE triangle_offset offset_to(const projection& point) const {
    if (!is_under(point)) return offset_from_edges(point);
    const dvec3 offset = point.from_a - ab * point.u - ac * point.v;
    return {offset, dot(offset, offset)};
  }

  COLLIDRA_INLINE triangle_offset offset_to(const dvec3& point) const {
    return offset_to(project(point));
  }

private:
  triangle_offset offset_from_edges(const projection& point) const {
    triangle_offset best{point.from_a, infinity<double>};
    const auto try_edge = [&](const dvec3& from_start, const dvec3& edge) {
      const double along = dot(from_start, edge) / maximum(dot(edge, edge), 0x1p-600);
      const dvec3 offset =
          from_start - edge * minimum(fp_barrier(maximum(along, 0)), fp_barrier(1.0));
      const double squared = dot(offset, offset);
      if (squared < best.squared) best = {offset, squared};
    };
    const bool is_line = over_normal_squared == 0;
    if (point.v < 0 || is_line) try_edge(point.from_a, ab);
    if (point.u + point.v > 1 || is_line) try_edge(point.from_a - ab, ac - ab);
    if (point.u < 0 || is_line) try_edge(point.from_a, ac);
    return best;
  }
};

/// What a proof may use, and what it has used. Both are squared distances.
struct proof_limit {
  double allowed = 0, reached = 0;

  COLLIDRA_INLINE bool accepts(double squared) {
    if (!(squared <= allowed)) return false;
    reached = maximum(reached, squared);
    return true;
  }
};

/// Distance to a triangle is convex, so a polygon is within the tolerance of one if its corners
/// are. Any other polygon is cut in two, where the triangle under its centre ends. `Targets` has
/// `locate(point)`, which gives a triangle within the tolerance or null, and `keep()`, which
/// hears that the proof rests on the last one given.
template <class Targets>
class cover_proof {
public:
  /// Gives up after `most_steps` polygons.
  cover_proof(Targets& targets, proof_limit& limit, std::size_t most_steps)
      : targets_(targets), limit_(limit), steps_left_(most_steps) {}

  bool covers(const corners<double>& triangle) {
    polygon whole;
    for (const dvec3& point : {triangle.a, triangle.b, triangle.c}) whole.add(point);
    return covers(whole, 0);
  }

private:
  static constexpr int most_depth = 40, most_corners = 8;

  struct polygon {
    // Rounding can put corners on alternate sides of a cut, which then adds half as many again.
    dvec3 points[most_corners * 3 / 2];
    int count = 0;

    std::uint32_t near_corners = 0;  ///< A bit for each that is known to be near the target.

    COLLIDRA_INLINE void add(const dvec3& point, std::uint32_t is_near = 0) {
      near_corners |= is_near << count;
      points[count++] = point;
    }
  };

  /// `target` is null, or the last triangle located, which `near_corners` then refers to.
  // NOLINTNEXTLINE(misc-no-recursion): the depth is capped.
  bool covers(polygon& patch, int depth, const target_triangle* target = nullptr) {
    if (depth > most_depth || steps_left_ == 0) return false;
    --steps_left_;
    polygon inner, outer;
    if (patch.count > most_corners) {
      for (int i = 0; i <= patch.count / 2; ++i) inner.add(patch.points[i]);
      for (int i = patch.count / 2; i <= patch.count; ++i) outer.add(patch.points[i % patch.count]);
      return covers(inner, depth + 1) && covers(outer, depth + 1);
    }
    dvec3 center = patch.points[0];
    for (int i = 1; i < patch.count; ++i) center = center + patch.points[i];
    center = center * (1.0 / patch.count);
    if (target == nullptr) {
      patch.near_corners = 0;
      target = targets_.locate(center);
      if (target == nullptr) return false;
    }
    triangle_offset way{};
    int beyond_at = 0;
    for (; beyond_at < patch.count; ++beyond_at) {
      if ((patch.near_corners >> beyond_at & 1) != 0) continue;
      way = target->offset_to(patch.points[beyond_at]);
      if (!limit_.accepts(way.squared)) break;
      patch.near_corners |= 1U << beyond_at;
    }
    if (beyond_at == patch.count) return targets_.keep();
    const dvec3& corner = patch.points[beyond_at];

    // Cut parallel to the target's rim, and as far beyond it as the tolerance has room for.
    const double rise = dot(way.offset, target->normal),
                 steps = mul(rise, target->over_normal_squared);
    const double room = limit_.allowed - mul(rise, steps);
    dvec3 across = way.offset - target->normal * steps;
    const double beyond = dot(across, across);
    const bool is_beyond = beyond > way.squared * 0x1p-20;
    dvec3 origin = corner - way.offset;
    if (is_beyond && room > 0) origin = origin + across * mul(0.7, square_root(room / beyond));
    if (!is_beyond || !(dot(center - origin, across) < 0)) {
      // The rim does not part the corner from the centre, so halve the polygon instead.
      across = corner - center;
      origin = center;
      target = nullptr;
      if (dot(across, across) < limit_.allowed / 64) return false;
    }
    if (room < 0) {
      if (targets_.locate(corner) == nullptr) return false;
      target = nullptr;
    }
    cut(patch, origin, across, inner, outer);
    return (inner.count == 0 || covers(inner, depth + 1, target)) &&
           (outer.count == 0 || covers(outer, depth + 1));
  }

  static void cut(const polygon& patch, const dvec3& origin, const dvec3& across, polygon& inner,
                  polygon& outer) {
    dvec3 from = patch.points[patch.count - 1];
    double from_side = dot(from - origin, across);
    for (int i = 0; i < patch.count; ++i) {
      const dvec3& to = patch.points[i];
      const double to_side = dot(to - origin, across);
      if ((from_side > 0) != (to_side > 0)) {
        const dvec3 crossing = from + (to - from) * (from_side / (from_side - to_side));
        inner.add(crossing);
        outer.add(crossing);
      }
      (to_side > 0 ? outer : inner).add(to, patch.near_corners >> i & 1);
      from = to;
      from_side = to_side;
    }
  }

  Targets& targets_;
  proof_limit& limit_;
  std::size_t steps_left_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
