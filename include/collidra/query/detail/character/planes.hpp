// Clipping a motion against contact planes, and the slope limit that tells floors from walls.
#pragma once

#include "../../../core/detail/scalar.hpp"
#include "../../../core/vec3.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// In each pass of a move. A slide adds up to two planes.
inline constexpr int max_slides = 24;

/// Half-space constraints on a motion `m`, each of the form `dot(normal, m) >= least`.
class clip_planes {
public:
  static constexpr int capacity = 2 * max_slides;

  void add(const dvec3& unit_normal, double least = 0) {
    COLLIDRA_ASSERT(count_ < capacity);
    planes_[count_++] = {unit_normal, least};
  }

  bool is_full() const { return count_ == capacity; }
  void clear() { count_ = 0; }

  /// Replaces `motion` with the nearest that is allowed. False if none is.
  COLLIDRA_LAZY bool project(dvec3& motion) const {
    dvec3 basis[3] = {};
    return project<0>(motion, count_, basis, mul(max_abs(motion), 0x1p-40));
  }

  /// For planes through the origin, which always allow it to stand still.
  COLLIDRA_LAZY dvec3 clip(dvec3 motion) const { return project(motion) ? motion : dvec3{0, 0, 0}; }

private:
  struct plane {
    dvec3 normal;
    double least;
  };

  // If the solution for the first planes violates the next, the new solution lies in that plane,
  // which leaves a problem of one dimension fewer (Seidel 1991). `basis` is an orthonormal basis of
  // the `Constrained` directions that are already constrained.
  template <int Constrained>
  bool project(dvec3& best, int count, dvec3 (&basis)[3], double slack) const {
    [[maybe_unused]] const dvec3 wanted = best;
    for (int i = 0; i < count; ++i) {
      const auto& [normal, least] = planes_[i];
      if (dot(normal, best) >= least - slack - mul(abs(least), 0x1p-20)) continue;
      if constexpr (Constrained == 3) {
        return false;
      } else {
        dvec3 way = normal;
        for (int k = 0; k < Constrained; ++k) way = way - basis[k] * dot(basis[k], way);
        const double rate = length(way);
        // Normals are rounded to float, so planes this close to parallel are parallel.
        if (rate < 0x1p-18) {
          if (least > 0) return false;
          continue;
        }
        basis[Constrained] = way / rate;
        best = wanted + basis[Constrained] * ((least - dot(normal, wanted)) / rate);
        if (!project<Constrained + 1>(best, i, basis, slack)) return false;
      }
    }
    return true;
  }

  plane planes_[capacity];
  int count_ = 0;
};

/// Classifies surfaces as floors, steep slopes or walls, by their unit normals.
class slope_limit {
public:
  slope_limit(const dvec3& up_direction, double degrees)
      : up_(normalized(up_direction)),
        // The allowance keeps a ramp built at the very limit walkable once its corners are rounded.
        least_rise_(cosine_of_degrees(clamped(degrees, 1, 89) + 0.02)) {}

  const dvec3& up() const { return up_; }
  double least_rise() const { return least_rise_; }

  double rise(const dvec3& v) const { return dot(v, up_); }
  dvec3 horizontal(const dvec3& v) const { return v - up_ * rise(v); }

  bool is_floor(const dvec3& normal) const { return rise(normal) >= least_rise_; }
  bool is_steep(const dvec3& normal) const { return rise(normal) > 0 && !is_floor(normal); }

  /// The rise that keeps a horizontal motion out of a floor.
  double climb(const dvec3& across, const dvec3& floor) const {
    return -minimum(dot(across, floor) / rise(floor), 0);
  }

  /// The direction in which to push off a surface, chosen so that the body neither creeps down a
  /// floor nor climbs a steep slope.
  dvec3 push_direction(const dvec3& normal) const {
    if (is_floor(normal)) return up_;
    return is_steep(normal) ? normalized(horizontal(normal)) : normal;
  }

private:
  dvec3 up_;
  double least_rise_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
