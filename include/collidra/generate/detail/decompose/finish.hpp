// Gives a piece its final corners: within the budget, never flat, and enclosing it if asked.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../solid/build_hull.hpp"
#include "polytope.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct finish_settings {
  std::size_t most_points;
  double rounding;  ///< More than a corner moves on its way to the host's type, in the unit frame.
  bool encloses;
};

/// Its methods return false when memory runs out.
template <class Alloc>
class piece_finisher {
public:
  piece_finisher(const finish_settings& settings, const Alloc& allocator)
      : settings_(settings),
        hulls_(allocator),
        hull_(allocator),
        points_(allocator),
        planes_(allocator),
        dual_(allocator) {}

  [[nodiscard]] bool finish(span<const piece_point> points, buffer<dvec3, Alloc>& corners) {
    const std::size_t most = settings_.encloses ? SIZE_MAX : settings_.most_points;
    if (!hulls_.build(points, most, enough(), hull_) || !thicken(most)) return false;
    corners.clear();
    if (settings_.encloses) return enclose(points, corners);
    for (const piece_point& corner : hull_.points) {
      if (!corners.push_back(corner.at)) return false;
    }
    return true;
  }

private:
  double enough() const { return settings_.encloses ? negligible_error / 2 : 0x1p-16; }

  struct slab {
    dvec3 normal;
    double middle, width;
  };

  slab slab_along(const dvec3& normal) const {
    double lo = infinity<double>, hi = -infinity<double>;
    for (const piece_point& point : hull_.points) {
      lo = minimum(lo, dot(normal, point.at));
      hi = maximum(hi, dot(normal, point.at));
    }
    return {normal, mul(lo + hi, 0.5), hi - lo};
  }

  /// Among the faces' normals, and two directions across a long chord, which serve for a needle.
  slab thinnest_slab() const {
    dvec3 along{0x1p-40, 0, 0};
    for (const piece_point& point : hull_.points) {
      const dvec3 chord = point.at - hull_.points[0].at;
      if (dot(chord, chord) > dot(along, along)) along = chord;
    }
    dvec3 axis{0, 0, 0};
    axis[max_axis(-abs(along))] = 1;
    slab thinnest = slab_along(normalized(cross(along, axis)));
    const auto consider = [&](const dvec3& normal) {
      const slab other = slab_along(normalized(normal));
      if (max_abs(normal) > 0 && other.width < thinnest.width) thinnest = other;
    };
    consider(cross(along, thinnest.normal));
    for (const triangle_indices& face : hull_.faces) consider(area_normal(hull_.triangle(face)));
    return thinnest;
  }

  /// A point needs three rounds, a needle two and a sheet one.
  bool thicken(std::size_t most_points) {
    const double least = maximum(2 * negligible_error, 8 * settings_.rounding);
    for (int round = 0; round < 3; ++round) {
      const slab thinnest = thinnest_slab();
      if (thinnest.width >= mul(least, 0.5)) break;
      points_.clear();
      for (const piece_point& point : hull_.points) {
        const double height = dot(thinnest.normal, point.at) - thinnest.middle;
        for (const double side : {-least / 2, least / 2}) {
          if (!points_.push_back({point.at + thinnest.normal * (side - height), false}))
            return false;
        }
      }
      if (!hulls_.build(points_, most_points, 0x1p-16, hull_)) return false;
    }
    return true;
  }

  /// Adds the plane with this normal that clears all the points, and its pole about `center`.
  bool add_plane(const dvec3& normal, span<const piece_point> points, const dvec3& center,
                 double margin) {
    double offset = 0;
    for (const span<const piece_point> some : {points, span<const piece_point>(hull_.points)}) {
      for (const piece_point& point : some)
        offset = maximum(offset, dot(normal, point.at - center));
    }
    offset += margin;
    const auto number = static_cast<std::uint32_t>(planes_.size());
    return planes_.push_back({normal, offset}) &&
           dual_.points.push_back({normal / offset, number, no_id, no_id});
  }

  /// Starts from a tetrahedron around the points, and cuts off the corner that is furthest out by
  /// one of their hull's planes, again and again. In the polar dual that adds a point to a hull,
  /// whose faces are the corners.
  bool enclose(span<const piece_point> points, buffer<dvec3, Alloc>& corners) {
    dual_.points.clear();
    for (const piece_point& point : hull_.points) {
      if (!dual_.points.push_back({point.at, 0, no_id, no_id})) return false;
    }
    const hull_simplex inner = find_simplex(dual_.points, {1, bounds_of_piece(hull_.points)});
    const dvec3 a = dual_.at(inner.corner[0]), b = dual_.at(inner.corner[1]),
                c = dual_.at(inner.corner[2]), d = dual_.at(inner.corner[3]);
    const dvec3 center = (a + b + c + d) * 0.25;
    dual_.points.clear();
    planes_.clear();
    using triangle = detail::corners<double>;
    for (const triangle& side : {triangle{a, c, b}, {a, b, d}, {b, c, d}, {c, a, d}}) {
      if (!add_plane(normalized(area_normal(side)), points, center, 4 * settings_.rounding))
        return false;
    }
    for (const triangle_indices& face : hull_.faces) {
      const dvec3 normal = normalized(area_normal(hull_.triangle(face)));
      if (max_abs(normal) > 0 && !add_plane(normal, points, center, settings_.rounding))
        return false;
    }
    bounds<double> box = no_bounds<double>;
    for (const hull_point& pole : dual_.points) box = merged(box, {pole.at, pole.at});
    const bool is_in_front = height_over(dual_.at(0), dual_.at(1), dual_.at(2), dual_.at(3)) > 0;
    if (!dual_.start({3, {is_in_front ? 0U : 1U, is_in_front ? 1U : 0U, 2, 3}}, {1, box}))
      return false;
    // Each plane adds at most two corners.
    for (;;) {
      corners.clear();
      std::uint32_t best = no_id;
      double furthest = settings_.rounding;
      for (const hull_face& face : dual_.faces) {
        if (face.is_removed()) continue;
        const dvec3 normal = area_normal(dual_.triangle(face));
        const dvec3 corner = normal / dot(normal, dual_.at(face.corner[0]));
        if (!corners.push_back(center + corner)) return false;
        for (std::uint32_t i = 0; i < planes_.size(); ++i) {
          if (dual_.points[i].face == no_id || planes_[i].height_of(corner) <= furthest) continue;
          furthest = planes_[i].height_of(corner);
          best = i;
        }
      }
      if (best == no_id || corners.size() + 2 > settings_.most_points) return true;
      if (!dual_.add(best)) return false;
    }
  }

  finish_settings settings_;
  inner_hull_builder<Alloc> hulls_;
  piece_hull<Alloc> hull_;
  buffer<piece_point, Alloc> points_;
  buffer<cut_plane, Alloc> planes_;
  hull_surface<Alloc> dual_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
