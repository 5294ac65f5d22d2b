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
  int exit;  ///< The edge that the point lies beyond, or -1 if it is over the face.
};

/// A triangle that is set up for many distances. Each is measured to a point that is on the
/// triangle, so even for a sliver it is never too small.
struct target_triangle {
  dvec3 a, ab, ac;
  dvec3 normal;      ///< Of any length.
  dvec3 to_u, to_v;  ///< The gradients of the barycentric coordinates; zero without area.
  bool has_area;

  COLLIDRA_INLINE void set(const corners<double>& t) {
    a = t.a;
    ab = t.b - t.a;
    ac = t.c - t.a;
    normal = cross(ab, ac);
    const double squared = dot(normal, normal);
    has_area = squared > 0x1p-600;
    const dvec3 scaled = normal * (has_area ? 1 / squared : 0);
    to_u = cross(ac, scaled);
    to_v = cross(scaled, ab);
  }

  COLLIDRA_INLINE triangle_offset offset_to(const dvec3& point) const {
    const dvec3 from_a = point - a;
    const double u = dot(from_a, to_u), v = dot(from_a, to_v);
    if (u >= 0 && v >= 0 && u + v <= 1 && has_area) {
      const dvec3 offset = from_a - ab * u - ac * v;
      return {offset, dot(offset, offset), -1};
    }
    return offset_from_edges(from_a, u, v);
  }

private:
  triangle_offset offset_from_edges(const dvec3& from_a, double u, double v) const {
    triangle_offset best{from_a, infinity<double>, 0};
    const auto try_edge = [&](const dvec3& from_start, const dvec3& edge, int number) {
      const double along = dot(from_start, edge), whole = dot(edge, edge);
      const dvec3 offset = from_start - edge * (along <= 0       ? 0
                                                : along >= whole ? 1
                                                                 : along / whole);
      const double squared = dot(offset, offset);
      if (squared < best.squared) best = {offset, squared, number};
    };
    if (v < 0 || !has_area) try_edge(from_a, ab, 0);
    if (u + v > 1 || !has_area) try_edge(from_a - ab, ac - ab, 1);
    if (u < 0 || !has_area) try_edge(from_a, ac, 2);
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

    COLLIDRA_INLINE void add(const dvec3& point) { points[count++] = point; }
  };

  // NOLINTNEXTLINE(misc-no-recursion): the depth is capped.
  bool covers(const polygon& patch, int depth) {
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
    const target_triangle* const target = targets_.locate(center);
    if (target == nullptr) return false;

    triangle_offset worst = target->offset_to(patch.points[0]);
    dvec3 corner = patch.points[0];
    for (int i = 1; i < patch.count; ++i) {
      const triangle_offset each = target->offset_to(patch.points[i]);
      if (each.squared <= worst.squared) continue;
      worst = each;
      corner = patch.points[i];
    }
    if (limit_.accepts(worst.squared)) return targets_.keep();

    // Cut parallel to the target's rim, and as far beyond it as the tolerance has room for.
    const dvec3 up = normalized(target->normal);
    const double height = dot(worst.offset, up), room = limit_.allowed - mul(height, height);
    dvec3 across = normalized(worst.offset - up * height);
    dvec3 origin = corner - worst.offset + across * mul(0.7, square_root(maximum(room, 0)));
    if (worst.exit < 0 || !(dot(center - origin, across) < 0) ||
        !(dot(corner - origin, across) > proof_rounding)) {
      // The rim does not part the corner from the centre, so halve the polygon instead.
      across = corner - center;
      origin = center;
      if (dot(across, across) < limit_.allowed / 256) return false;
    }
    if (room < 0 && targets_.locate(corner) == nullptr) return false;
    cut(patch, origin, across, inner, outer);
    return (outer.count == 0 || covers(outer, depth + 1)) &&
           (inner.count == 0 || covers(inner, depth + 1));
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
      (to_side > 0 ? outer : inner).add(to);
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
