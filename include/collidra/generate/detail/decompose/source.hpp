// The mesh to decompose, moved to the origin and scaled, and how far a point is from its solid.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "../../../query/closest_point.hpp"
#include "../../../query/point/winding_number.hpp"
#include "../../../spatial/bvh.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// In this frame the source's diagonal is between 1/2 and 1, so lengths can be constants.
struct unit_frame {
  dvec3 center;
  double scale;  ///< A power of two.

  dvec3 to_unit(const dvec3& point) const { return (point - center) * scale; }
  dvec3 from_unit(const dvec3& point) const { return point / scale + center; }
};

/// No piece is spent on a smaller error than this, in the unit frame.
inline constexpr double negligible_error = 0x1p-11;

template <class Alloc>
class source_solid {
public:
  using tree = bvh<vec3<float>, Alloc>;

  struct nearest {
    double distance;
    dvec3 point;
    std::uint32_t triangle;
  };

  explicit source_solid(const winding_solid<tree, Alloc>& solid) : solid_(solid) {
    double volume = 0;
    for (std::uint32_t id = 0; id < solid.index().mesh().triangle_count(); ++id) {
      const auto [a, b, c] = triangle(id);
      volume += dot(a, cross(b, c));
    }
    is_inside_out_ = volume < 0;
  }

  corners<double> triangle(std::uint32_t id) const {
    return widen(corners_of(solid_.index().mesh(), id));
  }

  nearest nearest_to(const dvec3& point) const {
    ++query_count_;
    const auto hit = closest_point(solid_.index(), convert<float>(point));
    return hit ? nearest{double{hit->distance}, widen(hit->point), hit->triangle}
               : nearest{0, point, 0};
  }

  /// A measure of the time spent so far that is the same on every machine.
  std::uint64_t query_count() const { return query_count_; }

  /// A tiny step keeps the ray off the edges of boxes, where it would need exact arithmetic.
  bool contains(const dvec3& point) const {
    return is_inside(solid_, convert<float>(point + dvec3{0x1.3p-20, 0x1.dp-20, 0x1.7p-19}));
  }

  bool is_closed() const { return solid_.open_edge_count() == 0; }
  bool is_inside_out() const { return is_inside_out_; }

  /// Then `contains` costs much more than `nearest_to`, since it visits each of them.
  bool has_many_open_edges() const { return solid_.open_edge_count() > 1024; }

  /// Zero in the solid, and else the distance to it. It serves only to propose cuts and merges.
  double rough_depth(const dvec3& point) const {
    const nearest hit = nearest_to(point);
    return hit.distance < negligible_error || seems_inside(point, hit) ? 0 : hit.distance;
  }

  bool is_well_inside(const dvec3& point) const {
    if (!has_many_open_edges() && !contains(point)) return false;
    const nearest hit = nearest_to(point);
    return hit.distance > 8 * negligible_error &&
           (!has_many_open_edges() || (seems_inside(point, hit) && contains(point)));
  }

private:
  bool seems_inside(const dvec3& point, const nearest& hit) const {
    if (!has_many_open_edges()) return contains(point);
    return (dot(area_normal(triangle(hit.triangle)), point - hit.point) < 0) != is_inside_out_;
  }

  const winding_solid<tree, Alloc>& solid_;
  bool is_inside_out_ = false;
  mutable std::uint64_t query_count_ = 0;
};

/// The same numbers on every platform.
class random_sequence {
public:
  std::uint64_t bits() { return mix_hash(0, state_++); }
  std::uint32_t below(std::size_t count) {
    return static_cast<std::uint32_t>((bits() >> 32) * count >> 32);
  }
  /// From 0 up to, but not including, 1.
  double fraction() { return mul(static_cast<double>(below(1U << 30)), 0x1p-30); }

private:
  std::uint64_t state_ = 0;
};

inline double fourth_power(double value) { return mul(value * value, value * value); }

inline dvec3 midpoint_of(const dvec3& a, const dvec3& b) { return (a + b) * 0.5; }

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
