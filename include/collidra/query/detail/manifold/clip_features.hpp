// The contact points of two features: the incident one is clipped to the reference face, as seen
// along the normal (Sutherland and Hodgman 1974). Each point is named after the vertex, or the two
// edges, that it comes from (Catto, "Contact manifolds", 2007).
#pragma once

#include <cstdint>
#include <utility>

#include "feature.hpp"
#include "patch.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The `owner`s of features. A triangle's is its id.
inline constexpr std::uint32_t shape_owner = no_id - 1, target_owner = no_id;

inline std::uint32_t next_corner(std::uint32_t i, std::uint32_t count) {
  return i + 1 == count ? 0 : i + 1;
}

/// The same either way round, and from either face.
inline std::uint32_t edge_name(const feature& face, std::uint32_t i) {
  return face.names[i] + face.names[next_corner(i, face.count)];
}

inline std::uint32_t crossing_name(std::uint32_t first, std::uint32_t second) {
  return name_of(minimum(first, second), maximum(first, second));
}

/// Both features are measured from the shape's centre.
class feature_clipper {
public:
  /// A point within this part of the smaller face's size from a vertex of the shape takes its name.
  static constexpr double naming_distance = 0x1p-6;

  struct side {
    const feature& face;
    double radius;
    /// Of the surface across the feature: the radius, or a cylinder's.
    double curvature_radius;
  };

  feature_clipper(const side& target, const side& shape, double margin, std::uint32_t triangle,
                  patch& out)
      : target_(target), shape_(shape), margin_(margin), triangle_(triangle), out_(out) {}

  const feature& target() const { return target_.face; }
  const feature& shape() const { return shape_.face; }
  const dvec3& normal() const { return out_.normal; }
  /// Lengths below this are rounding.
  double slack() const { return mul(out_.tolerance(), 0x1p-20); }

  /// Whether `run` would clip a face of up to four corners to a triangle, with neither near
  /// edge-on.
  bool has_small_faces() const {
    const double shape_facing = abs(dot(shape_.face.normal, out_.normal));
    return target_.face.count == 3 && shape_.face.count <= 4 && shape_facing > 0.25 &&
           2 * abs(dot(target_.face.normal, out_.normal)) >= shape_facing;
  }

  /// Adds the points that are within the margin.
  COLLIDRA_NOINLINE void run() {
    const double target_facing = abs(dot(target_.face.normal, out_.normal));
    const double shape_facing = abs(dot(shape_.face.normal, out_.normal));
    // Either gives the same points, so the choice is made far from where both face the normal.
    if (maximum(target_facing, shape_facing) > least_facing) {
      clip_to(2 * target_facing >= shape_facing);
    } else if (target_.face.count == 2 && shape_.face.count == 2) {
      clip_parallel_edges();
    }
  }

  /// Adds a point on the target that clipping did not find.
  void add_witness(const dvec3& on_target, double depth) {
    add(on_target, depth, name_of(triangle_, no_id), place::maybe_near_vertex);
  }

  /// What is known of a point's place on the shape's face.
  enum class place { at_vertex, maybe_near_vertex, far_from_vertices };

  /// Adds a point if it is within the margin. `gap` is between the cores.
  COLLIDRA_INLINE void add_between(const dvec3& on_core, double gap, std::uint32_t name,
                                   place where) {
    const double depth = target_.radius + shape_.radius - gap;
    if (depth >= -margin_ - slack()) {
      add(on_core + out_.normal * target_.radius, maximum(depth, 0 - margin_), name, where);
    }
  }

private:
  /// Depths to a face that is more nearly edge-on than this would be mostly rounding.
  static constexpr double least_facing = 0x1p-6;

  struct vertex {
    dvec3 at;
    std::uint32_t name, edge;  ///< The edge is the one to the next vertex.
    bool is_original;
  };

  static place place_of(bool is_vertex) {
    return is_vertex ? place::at_vertex : place::maybe_near_vertex;
  }

  void load(const feature& incident) {
    count_ = incident.count;
    is_closed_ = count_ > 2;
    for (std::uint32_t i = 0; i < count_; ++i) {
      now_[i] = {incident.points[i], incident.names[i], edge_name(incident, i), true};
    }
  }

  /// Keeps the side of a plane that `inward` points to. What lies in it but for rounding stays.
  COLLIDRA_INLINE void clip(const dvec3& corner, const dvec3& inward, std::uint32_t edge) {
    const double level = dot(inward, corner) - mul(max_abs(inward), slack());
    double heights[capacity];
    bool is_cut = false;
    for (std::uint32_t i = 0; i < count_; ++i) {
      heights[i] = dot(inward, now_[i].at) - level;
      is_cut |= heights[i] < 0;
    }
    if (!is_cut) return;

    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < count_ && kept + 2 <= capacity; ++i) {
      const std::uint32_t next = next_corner(i, count_);
      const vertex& from = now_[i];
      const bool is_in = heights[i] >= 0;
      if (is_in) spare_[kept++] = from;
      if (is_in == (heights[next] >= 0) || (next == 0 && !is_closed_)) continue;
      const dvec3 at =
          from.at + (now_[next].at - from.at) * (heights[i] / (heights[i] - heights[next]));
      spare_[kept++] = {at, crossing_name(from.edge, edge), is_in && is_closed_ ? edge : from.edge,
                        false};
    }
    count_ = kept;
    std::swap(now_, spare_);
  }

  void clip_to(bool is_target) {
    const feature& reference = (is_target ? target_ : shape_).face;
    load((is_target ? shape_ : target_).face);
    const dvec3& normal = out_.normal;
    const double facing = dot(reference.normal, normal);
    const dvec3 up = facing < 0 ? -normal : normal;
    for (std::uint32_t i = 0; i < reference.count && count_ != 0; ++i) {
      const dvec3& corner = reference.points[i];
      clip(corner, cross(up, reference.points[next_corner(i, reference.count)] - corner),
           edge_name(reference, i));
    }
    const dvec3 rate = reference.normal * (1 / facing);
    for (std::uint32_t i = 0; i < count_; ++i) {
      const dvec3& at = now_[i].at;
      const double height = dot(rate, at - reference.points[0]);
      add_between(is_target ? at - normal * height : at, is_target ? height : -height, now_[i].name,
                  place_of(is_target && now_[i].is_original));
    }
  }

  /// Two round sides that lie along each other touch at both ends of what they share.
  void clip_parallel_edges() {
    const dvec3 &from = target_.face.points[0], &to = target_.face.points[1], edge = to - from;
    load(shape_.face);
    clip(from, edge, target_.face.names[0]);
    clip(to, -edge, target_.face.names[1]);
    // So far to one side, the gap between the surfaces is wrong by 2^-13 of their radii.
    const double radii = target_.curvature_radius + shape_.curvature_radius;
    const double widest = mul(radii, 0x1p-6) + out_.tolerance();
    // The surfaces are nearest where the line between their axes passes through them.
    const double share = radii > 0 ? target_.curvature_radius / radii : 0;
    const dvec3 across = normalized(cross(edge, out_.normal));
    for (std::uint32_t i = 0; i < count_; ++i) {
      const dvec3 on_edge = from + edge * (dot(now_[i].at - from, edge) / dot(edge, edge));
      const dvec3 offset = now_[i].at - on_edge;
      if (length(cross(offset, out_.normal)) <= widest) {
        add_between(on_edge + across * mul(dot(offset, across), share), dot(offset, out_.normal),
                    now_[i].name, place_of(now_[i].is_original));
      }
    }
  }

  COLLIDRA_INLINE void add(const dvec3& at, double depth, std::uint32_t name, place where) {
    patch_point point{at, depth, name, triangle_, where == place::at_vertex ? 0 : infinity<double>};
    if (where == place::maybe_near_vertex) name_after_near_vertex(point);
    out_.add(point);
  }

  /// A corner that rests on an edge is on either side of it by chance. It keeps its name on both.
  void name_after_near_vertex(patch_point& point) {
    if (near_squared_ < 0) {
      const double near_by = mul(minimum(target_.face.size(), shape_.face.size()), naming_distance);
      near_squared_ = mul(near_by, near_by);
    }
    for (std::uint32_t i = 0; i < shape_.face.count; ++i) {
      const dvec3 offset = point.at - shape_.face.points[i];
      const double height = dot(offset, out_.normal);
      const double squared = dot(offset, offset) - mul(height, height);
      if (squared > near_squared_ || squared >= point.off_vertex) continue;
      point.id = shape_.face.names[i];
      point.off_vertex = squared;
    }
  }

  static constexpr std::uint32_t capacity = 2 * feature::capacity + 2;

  side target_, shape_;
  double margin_, near_squared_ = -1;
  std::uint32_t triangle_;
  patch& out_;
  vertex vertices_[2][capacity];
  vertex *now_ = vertices_[0], *spare_ = vertices_[1];
  std::uint32_t count_ = 0;
  bool is_closed_ = false;
};

inline feature_clipper::side side_of(const convex& shape, const feature& face) {
  return {face, shape.radius,
          shape.kind == convex_kind::cone ? 0 : shape.curved_radius() + shape.radius};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
