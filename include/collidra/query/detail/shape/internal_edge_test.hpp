// Decides whether the surface carries on past the edge or corner that a contact is on.
#pragma once

#include "buried_faces.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A point of the triangle's supporting feature: its farthest corner or edge along the normal.
inline dvec3 supporting_point(const corners<double>& triangle, const penetration& found,
                              double slack) {
  const dvec3 points[] = {triangle.a, triangle.b, triangle.c};
  const dvec3 heights{0, dot(found.normal, triangle.b - triangle.a),
                      dot(found.normal, triangle.c - triangle.a)};
  const int top = max_axis(heights), next = (top + 1) % 3, last = (top + 2) % 3;
  const int second = heights[next] < heights[last] ? last : next;
  if (heights[top] - heights[second] > slack) return points[top];
  const dvec3 edge = points[second] - points[top];
  if (edge == dvec3{0, 0, 0}) return points[top];
  return points[top] + edge * clamped(dot(found.point - points[top], edge) / dot(edge, edge), 0, 1);
}

/// Only a `full` search settles which triangle is the `neighbor()`.
enum class neighbor_search : bool { quick, full };

/// Looks at the triangles around one contact. Their order does not matter.
class internal_edge_test {
public:
  /// `front` is the triangle's unit normal, and `slack` how far apart two things may be and still
  /// meet.
  internal_edge_test(const dvec3& front, const dvec3& at, const dvec3& normal,
                     const dvec3& shape_center, double slack, double seam_sine,
                     neighbor_search search)
      : at_(at),
        to_shape_(shape_center - at_),
        normal_(normal),

        slack_(slack),
        seam_sine_(seam_sine),
        search_(search) {
    // The centre tells the side: past an edge, a box's minimum translation can lead under the face.
    face_ = front * (dot(front, to_shape_) < 0 ? -1 : 1);
    const dvec3 lean = normal - front * dot(front, normal);
    const double size = length(lean);
    if (size > least_lean) lean_ = lean / size;
  }

  bool is_on_face() const { return lean_ == dvec3{0, 0, 0}; }
  bool has_area() const { return face_ != dvec3{0, 0, 0}; }
  const dvec3& point() const { return at_; }
  const dvec3& to_shape() const { return to_shape_; }
  const dvec3& own_normal() const { return normal_; }
  /// The triangle's unit normal on the shape's side.
  const dvec3& face() const { return face_; }
  /// The unit vector in its plane that the contact's normal leans toward.
  const dvec3& lean() const { return lean_; }
  double slack() const { return slack_; }
  double seam_sine() const { return seam_sine_; }

  bool is_internal() const { return neighbor_key_ != no_key; }
  /// The triangle that carries on past an internal edge.
  const corners<double>& neighbor() const { return neighbor_; }

  bool is_settled() const { return is_internal() && search_ == neighbor_search::quick; }

  /// Takes a triangle that carries on past the edge.
  void add_neighbor(const corners<double>& neighbor, triangle_key key) {
    if (key > neighbor_key_) return;
    neighbor_ = neighbor;
    neighbor_key_ = key;
  }

  /// Takes a corner of a triangle that meets the point, is about level, and does not carry on.
  void add_boundary(const dvec3& to_corner, triangle_key key) {
    const double distance = length(to_corner);
    // A point that is within the slack of two edges is farther than that from their corner.
    if (distance <= 4 * slack_) return;
    const dvec3 direction = to_corner / distance;
    const double lean = dot(direction, normal_);
    if (lean > boundary_lean_ || (lean == boundary_lean_ && key < boundary_key_)) {
      boundary_ = direction;
      boundary_lean_ = lean;
      boundary_key_ = key;
    }
  }

  /// The normal to report, or zero for a triangle of no area whose neighbours report instead.
  dvec3 normal() const {
    if (is_internal()) return face_;
    // A corner in the middle of a real edge acts as that edge.
    const dvec3 across_boundary = normal_ - boundary_ * boundary_lean_;
    return boundary_key_ == no_key             ? normal_
           : length(across_boundary) > 0x1p-20 ? normalized(across_boundary)
                                               : face_;
  }

  /// The surface behind a real edge, as a triangle that extends `size` from the point.
  corners<double> half_plane(double size) const {
    const dvec3 along = boundary_key_ == no_key ? cross(face_, lean_) : boundary_;
    const dvec3 outward = cross(along, face_);
    return {at_ - along * size, at_ + along * size,
            at_ + outward * (dot(outward, lean_) < 0 ? size : -size)};
  }

private:
  dvec3 at_, to_shape_, normal_, face_;
  dvec3 lean_ = {0, 0, 0};
  double slack_, seam_sine_;
  neighbor_search search_;
  /// The direction along the flat surface that the normal leans toward most.
  dvec3 boundary_ = {0, 0, 0};
  double boundary_lean_ = least_lean;
  triangle_key boundary_key_ = no_key;
  corners<double> neighbor_ = {};
  triangle_key neighbor_key_ = no_key;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
