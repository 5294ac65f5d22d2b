// Sorts a shape's contacts with a mesh into flat patches.
#pragma once

#include <cstdint>

#include "../../../geometry/detail/narrow_phase/convex_triangle.hpp"
#include "../../../simd/detail/triples.hpp"
#include "../shape/buried_faces.hpp"
#include "clip_features.hpp"

#define COLLIDRA_KERNEL "../../query/detail/manifold/clip_to_triangle.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A visitor of finished patches with its type hidden. It returns false to stop.
struct patch_visitor {
  void* visitor;
  bool (*call)(void* visitor, const patch& found);
};

/// A contact with one triangle, measured from the shape's centre.
struct triangle_contact {
  corners<double> triangle;
  std::uint32_t id;
  dvec3 front;      ///< The triangle's unit normal.
  double slack;     ///< How far rounding may have moved its corners.
  penetration own;  ///< As if the triangle were alone.
};

class mesh_patches {
public:
  /// Faces that differ by less than this angle, about a tenth of a degree, are one patch.
  static constexpr double least_bend = 0x1p-9;

  struct slot {
    patch points;
    dvec3 anchor;  ///< A point of its plane.
    bool is_face;  ///< Its normal is that of its triangles, not of the shape or of two edges.
    bool is_provisional;  ///< It stands in for a neighbour that may not turn up.
    bool holds_deepest;
    double depth;
    double cleared_level;  ///< Along the normal: what leaving this patch clears lies below.
  };

  mesh_patches(const convex& shape, double margin, double seam_degrees, patch_visitor visit)
      : shape_(shape),
        margin_(margin),
        size_(max_abs(shape.reach())),
        seam_cosine_(cosine_of_degrees(clamped(seam_degrees, 0, 90))),
        visit_(visit) {}

  double least_deep_depth() const { return mul(size_, least_deep); }
  span<const slot> slots() const { return {slots_, static_cast<std::size_t>(count_)}; }
  /// That of the deepest point so far.
  double depth() const { return deepest_; }
  bool is_deep() const { return deepest_ > least_deep_depth(); }
  bool has_tries_left() const { return deep_tries_ < most_deep_tries; }

  /// Deals with a triangle if that needs no contact, and so no look at its neighbours. `depth` is
  /// that of its contact if it is deep, and else zero. It `is_cleared` if it is no deeper than a
  /// deep patch, and below its `cleared_level`.
  COLLIDRA_LAZY COLLIDRA_NOINLINE bool settle_without_contact(const triangle_contact& found,
                                                              double depth, bool is_cleared) {
    bool is_coplanar = false;
    for (int i = 0; i < count_; ++i) {
      slot& other = slots_[i];
      if (other.is_face && is_parallel(found.front, other, found) &&
          is_in_plane(found.triangle.a, other, found)) {
        is_coplanar = true;
        if (!other.holds_deepest && other.depth <= least_deep_depth()) continue;
        // Whatever edges it has, leaving that patch leaves it too.
        clip(found, other.points, [](feature_clipper& clipper) { add_points(clipper); });
        return true;
      }
    }
    // A shape that is sunk in detailed ground has a few manifolds, and not hundreds.
    if (is_coplanar || !is_deep() || depth > deepest_) return false;
    return is_cleared || ++deep_tries_ > most_deep_tries;
  }

  /// `normal` is the contact's own, or what smoothing made of it. False if the visitor has stopped.
  COLLIDRA_LAZY COLLIDRA_NOINLINE bool add(const triangle_contact& found, const dvec3& normal) {
    slot made;
    start(made, found, normal);
    clip(found, made.points, [&](feature_clipper& clipper) {
      add_points(clipper);
      if (made.points.reaches(found.own.depth)) return;
      if (found.own.depth > unreached_.own.depth) {
        unreached_ = found;
        unreached_normal_ = normal;
      }
      // Past an internal edge it is the neighbour that the shape is over. On a ridge, or at a
      // corner along a real edge, it may be over neither.
      const bool is_smoothed = max_abs(cross(normal, found.own.normal)) > 0x1p-20;
      const bool may_stand_in =
          dot(normal, found.own.normal) >= seam_cosine_ || (!made.is_face && found.own.depth > 0);
      if (is_smoothed && (made.points.count != 0 || !may_stand_in)) return;
      made.is_provisional = is_smoothed;
      clipper.add_witness(witness_of(found), found.own.depth);
    });
    if (made.points.count == 0) return true;
    // A triangle that is only within the margin holds no part of the shape that is behind its
    // plane.
    const bool is_beside =
        found.own.depth < 0 && made.points.deepest().depth > made.points.tolerance();
    return is_beside || merge(made, found);
  }

  /// Reports the patches that are left. False if the visitor has stopped.
  COLLIDRA_LAZY COLLIDRA_NOINLINE bool finish() {
    if (!add_unreached()) return false;
    for (int i = 0; i < count_; ++i) {
      if (!is_redundant(i) && !report(i)) return false;
    }
    return true;
  }

private:
  /// With more, the shallowest is reported early, and its plane may be reported again.
  static constexpr int most_patches = 16;

  /// A patch is deep from this part of the shape's half size on, which no resting contact reaches.
  static constexpr double least_deep = 0x1p-4;
  /// Of a deep patch's depth, the part that may remain of a triangle that it stands for.
  static constexpr double uncleared_share = 0.25;

  /// In a deep overlap, no more triangles than this are tried as new patches.
  static constexpr int most_deep_tries = 8;

  void start(slot& made, const triangle_contact& found, const dvec3& normal) const {
    made.points.start(normal, size_);
    made.anchor = found.own.point;
    made.is_face = max_abs(cross(normal, found.front)) <= 0x1p-20;
    made.is_provisional = false;
  }

  /// No way out of a triangle is shorter than its own. Clipping still finds less where the shape's
  /// face is a polygon within a rim, or is thinned out, and no neighbour need make up for that.
  COLLIDRA_LAZY bool add_unreached() {
    const triangle_contact& found = unreached_;
    if (found.own.depth <= deepest_ + found.slack + mul(size_, manifold_precision)) return true;
    slot made;
    start(made, found, unreached_normal_);
    clip(found, made.points, [&](feature_clipper& clipper) {
      clipper.add_witness(witness_of(found), found.own.depth);
    });
    return merge(made, found);
  }

  template <class Use>
  void clip(const triangle_contact& found, patch& out, Use use) {
    if (!(out.normal == feature_normal_)) {
      feature_normal_ = out.normal;
      of_shape_.find(shape_, -out.normal, {0, 0, 0}, shape_owner, size_);
    }
    feature of_triangle(found.triangle, found.front, found.id);
    const auto& [a, b, c] = found.triangle;
    const double longest = maximum(max_abs(b - a), max_abs(c - a));
    if (COLLIDRA_UNLIKELY(max_abs(cross(b - a, c - a)) < mul(mul(longest, longest), 0x1p-16)))
      of_triangle.drop_detail(mul(size_, manifold_precision));
    feature_clipper clipper({of_triangle, 0, 0}, side_of(shape_, of_shape_), margin_, found.id,
                            out);
    use(clipper);
  }

  COLLIDRA_LAZY static void add_points(feature_clipper& clipper) {
    if (!clipper.has_small_faces()) return clipper.run();
    on_active_backend([&](auto tag) { clip_to_triangle(tag, clipper); });
  }

  /// A contact's point is within the shape, and so need not be the one over the deepest of a rim.
  COLLIDRA_LAZY dvec3 witness_of(const triangle_contact& found) const {
    if (!shape_.is_curved() || found.own.depth <= 0) return found.own.point;
    return proximity_to_triangle(shape_, found.triangle, infinity<double>).on_target;
  }

  static bool is_parallel(const dvec3& normal, const slot& home, const triangle_contact& found) {
    const double bend = max_abs(cross(normal, home.points.normal));
    if (bend <= least_bend) return normal != dvec3{0, 0, 0};
    // Rounding tilts a small triangle by its slack over its width.
    const auto& [a, b, c] = found.triangle;
    return bend <= 0x1p-5 && mul(bend, max_abs(cross(b - a, c - a))) <=
                                 mul(found.slack, maximum(max_abs(b - a), max_abs(c - a)));
  }

  static bool is_in_plane(const dvec3& point, const slot& home, const triangle_contact& found) {
    const dvec3 offset = point - home.anchor;
    return abs(dot(offset, home.points.normal)) <=
           2 * found.slack + mul(max_abs(offset), least_bend);
  }

  bool merge(const slot& made, const triangle_contact& found) {
    slot* home = slots_;
    for (; home != slots_ + count_; ++home) {
      if (dot(made.points.normal, home->points.normal) > 0 &&
          is_parallel(made.points.normal, *home, found) &&
          (is_in_plane(made.anchor, *home, found) || (!made.is_face && !home->is_face))) {
        break;
      }
    }
    if (home == slots_ + most_patches) {
      home = shallowest();
      if (!report(static_cast<int>(home - slots_))) return false;
      *home = made;
    } else if (home == slots_ + count_) {
      slots_[count_++] = made;
    } else if (home->is_provisional && !made.is_provisional) {
      *home = made;
    } else if (!home->is_provisional && !made.is_provisional) {
      for (int i = 0; i < made.points.count; ++i) home->points.add(made.points.points[i]);
      home->is_face = home->is_face || made.is_face;
    }
    const dvec3& normal = home->points.normal;
    const double reach = shape_.support_distance(-normal);
    home->depth = home->points.deepest().depth;
    deepest_ = maximum(deepest_, home->depth);
    home->cleared_level = home->depth + mul(home->depth, uncleared_share) - reach;
    home->holds_deepest =
        home->is_face && !home->is_provisional &&
        home->depth >= dot(normal, home->anchor) + reach - 2 * found.slack - mul(size_, least_bend);
    return true;
  }

  slot* shallowest() {
    slot* found = slots_;
    for (slot& other : slots_) {
      if (other.depth < found->depth) found = &other;
    }
    return found;
  }

  /// Whether a provisional patch has one beside it that is as deep, and better or earlier.
  bool is_redundant(int number) const {
    const slot& one = slots_[number];
    for (int i = 0; i < count_ && one.is_provisional; ++i) {
      const slot& other = slots_[i];
      if (i != number && (i < number || !other.is_provisional) &&
          dot(one.points.normal, other.points.normal) >= 2 * mul(seam_cosine_, seam_cosine_) - 1 &&
          other.points.reaches(one.points.deepest().depth)) {
        return true;
      }
    }
    return false;
  }

  /// A vertex of the shape is named with the rough direction of the surface, and not with a
  /// triangle. So it keeps its id as it slides over a floor, and has another against a wall.
  bool report(int number) {
    patch& found = slots_[number].points;
    found.reduce();
    std::uint32_t direction = 0;
    for (int axis = 0; axis < 3; ++axis) {
      direction = 16 * direction + static_cast<std::uint32_t>(mul(found.normal[axis], 3.7) + 4.5);
    }
    for (int i = 0; i < found.count; ++i) {
      patch_point& point = found.points[i];
      if (point.is_at_vertex()) point.id = name_of(point.id, direction);
      // A triangle is in one patch only, so its id sets apart a name that may be taken.
      if (reported_count_ == most_remembered || is_reported(point.id)) {
        point.id = name_of(point.id, point.triangle);
      } else {
        reported_[reported_count_++] = point.id;
      }
    }
    return visit_.call(visit_.visitor, found);
  }

  bool is_reported(std::uint32_t id) const {
    bool is_there = false;
    for (unsigned i = 0; i < reported_count_; ++i) is_there |= reported_[i] == id;
    return is_there;
  }

  static constexpr unsigned most_remembered = most_patches * patch::most_reported;

  const convex& shape_;
  double margin_, size_, seam_cosine_;
  patch_visitor visit_;
  feature of_shape_;
  dvec3 feature_normal_ = {0, 0, 0};
  slot slots_[most_patches];
  int count_ = 0, deep_tries_ = 0;
  double deepest_ = 0;
  /// The deepest contact that its clipped points fell short of.
  triangle_contact unreached_ = {};
  dvec3 unreached_normal_ = {0, 0, 0};
  std::uint32_t reported_[most_remembered];
  unsigned reported_count_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
