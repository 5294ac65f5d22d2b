// Where two blocks of a level touch, their sides lie under the surface that they make together. A
// shape that sinks into that surface touches those sides too, and they would push it along it.
#pragma once

#include "../../../geometry/detail/bounds.hpp"
#include "../../../geometry/detail/convex/shapes.hpp"
#include "../../../spatial/detail/tree_layout.hpp"
#include "../../options.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// As a part of their largest coordinate, how far apart rounding may leave two things that meet.
template <class T>
inline constexpr double meeting_rounding = maximum(2 * double{epsilon<T>}, 0x1p-40);

/// A normal that leans less than this from a face's is that face's: half the digits of a double.
inline constexpr double least_lean = 0x1p-26;

inline double meeting_slack(const corners<double>& triangle, double rounding) {
  return mul(rounding,
             max_abs(max_each(max_each(abs(triangle.a), abs(triangle.b)), abs(triangle.c))));
}

inline double highest_corner(const corners<double>& triangle, const dvec3& from, const dvec3& up) {
  return maximum(maximum(dot(up, triangle.a - from), dot(up, triangle.b - from)),
                 dot(up, triangle.c - from));
}

inline double diagonal_of(const corners<double>& triangle) {
  const bounds<double> box = bounds_of(triangle);
  return length(box.hi - box.lo);
}

/// However thin a cover is, rounding is taken to tilt it by no more than half a degree.
inline constexpr double most_cover_tilt = 0x1p-7;

/// Whether a shape that clears `cover` along the unit vector `up` clears `triangle` too.
inline bool is_below(const corners<double>& triangle, const corners<double>& cover, const dvec3& up,
                     double rounding) {
  const double rise = highest_corner(triangle, cover.a, up) - highest_corner(cover, cover.a, up);
  if (rise <= 0) return true;
  const double slack = maximum(meeting_slack(triangle, rounding), meeting_slack(cover, rounding));
  // Rounding tilts the cover by its slack over its width.
  const double width = length(area_normal(cover)) / diagonal_of(cover);
  const double tilt = minimum(most_cover_tilt, slack / width);
  return rise <= 2 * slack + mul(tilt, diagonal_of(triangle));
}

/// Looks for another triangle, the cover, that hides a contact from the shape's centre.
class burial_test {
public:
  /// `front` is the triangle's unit normal. Only the `faces` of a cover count.
  burial_test(const corners<double>& triangle, const dvec3& front, const penetration& found,
              const dvec3& shape_center, double rounding, face_sides faces)
      : triangle_(triangle),
        point_(found.point),
        normal_(found.normal),
        center_(shape_center),
        face_(front),
        side_(face_ * (dot(face_, center_ - point_) < 0 ? -1 : 1)),
        rounding_(rounding),
        slack_(meeting_slack(triangle, rounding)),
        most_rise_(mul(diagonal_of(triangle), 2 * most_cover_tilt)),
        faces_(faces) {}

  const corners<double>& triangle() const { return triangle_; }
  const dvec3& point() const { return point_; }
  const dvec3& center() const { return center_; }
  /// The triangle's unit normal on the centre's side.
  const dvec3& side() const { return side_; }
  double rounding() const { return rounding_; }
  double slack() const { return slack_; }
  /// Slack apart, a triangle that rises more than this above a cover is plainly not below it.
  double most_rise() const { return most_rise_; }
  bool counts_side(bool is_front) const { return side_counts(faces_, is_front); }

  /// Not for a triangle of no area, nor for a contact on a face that the centre is squarely over.
  bool is_possible() const {
    if (face_ == dvec3{0, 0, 0}) return false;
    const auto is_within = [&](const dvec3& from, const dvec3& to) {
      return dot(cross(face_, to - from), center_ - from) > 0;
    };
    const auto& [a, b, c] = triangle_;
    return length(cross(face_, normal_)) > least_lean ||
           !(is_within(a, b) && is_within(b, c) && is_within(c, a));
  }

  /// Takes a triangle that lies between the contact and the centre.
  void add_cover(const corners<double>& cover, bool is_center_in_front, triangle_key key) {
    if (key >= cover_key_) return;
    const dvec3 front = normalized(area_normal(cover));
    if (!is_below(triangle_, cover, is_center_in_front ? front : -front, rounding_)) return;
    cover_ = cover;
    cover_key_ = key;
  }

  bool is_covered() const { return cover_key_ != no_key; }
  /// Of those that cover it, the one with the lowest key.
  const corners<double>& cover() const { return cover_; }

private:
  corners<double> triangle_, cover_ = {};
  dvec3 point_, normal_, center_, face_, side_;
  double rounding_, slack_, most_rise_;
  face_sides faces_;
  triangle_key cover_key_ = no_key;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
