// Points to fit, and measures of a fit that share no code with the library.
#pragma once

#include <collidra/geometry/shapes.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "../support/random.hpp"

namespace clouds {

using dvec = collidra::vec3<double>;
using fvec = collidra::vec3<float>;
using cloud = std::vector<dvec>;
using wide = long double;
using wide_vec = std::array<wide, 3>;

template <class Vec>
wide_vec offset(const Vec& to, const Vec& from) {
  return {wide{to.x} - from.x, wide{to.y} - from.y, wide{to.z} - from.z};
}

inline wide inner(const wide_vec& a, const wide_vec& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline std::array<wide_vec, 3> axes_of(const collidra::quat<double>& q) {
  const wide x = q.x, y = q.y, z = q.z, w = q.w, s = 2 / (x * x + y * y + z * z + w * w);
  return {{{1 - s * (y * y + z * z), s * (x * y + w * z), s * (x * z - w * y)},
           {s * (x * y - w * z), 1 - s * (x * x + z * z), s * (y * z + w * x)},
           {s * (x * z + w * y), s * (y * z - w * x), 1 - s * (x * x + y * y)}}};
}

/// Evenly among all rotations.
inline collidra::quat<double> any_rotation(support::random& random) {
  for (;;) {
    const dvec v = random.in_cube(-1, 1);
    const double w = random.between(-1, 1), squared = dot(v, v) + w * w;
    if (squared > 0.01 && squared <= 1) return {v.x, v.y, v.z, w};
  }
}

inline cloud turned(cloud points, const collidra::quat<double>& rotation, const dvec& shift = {}) {
  const auto axes = axes_of(rotation);
  for (dvec& point : points) {
    const auto along = [&](std::size_t axis) {
      return static_cast<double>(inner(axes[axis], {point.x, point.y, point.z}));
    };
    point = dvec{along(0), along(1), along(2)} + shift;
  }
  return points;
}

inline std::vector<fvec> as_floats(const cloud& points) {
  std::vector<fvec> out;
  for (const dvec& point : points) out.push_back(collidra::detail::convert<float>(point));
  return out;
}

inline cloud box_corners(const dvec& half, const dvec& center = {}) {
  cloud points;
  for (const double x : {-half.x, half.x}) {
    for (const double y : {-half.y, half.y}) {
      for (const double z : {-half.z, half.z}) points.push_back(center + dvec{x, y, z});
    }
  }
  return points;
}

/// On an ellipsoid of random proportions.
inline cloud pebble(int count, support::random& random) {
  const dvec size = random.in_cube(0.3, 1);
  cloud points;
  for (int i = 0; i < count; ++i) {
    const dvec at = random.direction();
    points.push_back({at.x * size.x, at.y * size.y, at.z * size.z});
  }
  return turned(points, any_rotation(random));
}

template <class Vec>
wide distance_outside(const collidra::capsule<Vec>& shape, const Vec& point) {
  const wide_vec axis = offset(shape.b, shape.a);
  wide_vec from = offset(point, shape.a);
  const wide squared = inner(axis, axis);
  const wide share = squared > 0 ? std::clamp<wide>(inner(from, axis) / squared, 0, 1) : 0;
  for (std::size_t i = 0; i < 3; ++i) from[i] -= axis[i] * share;
  return std::sqrt(inner(from, from)) - shape.radius;
}

template <class Vec>
wide distance_outside(const collidra::sphere<Vec>& shape, const Vec& point) {
  return distance_outside(collidra::capsule<Vec>{shape.center, shape.center, shape.radius}, point);
}

template <class Vec>
wide distance_outside(const collidra::box<Vec>& shape, const Vec& point) {
  const auto axes = axes_of(shape.rotation);
  const wide_vec from = offset(point, shape.center);
  return std::max({std::abs(inner(axes[0], from)) - shape.half_extents.x,
                   std::abs(inner(axes[1], from)) - shape.half_extents.y,
                   std::abs(inner(axes[2], from)) - shape.half_extents.z});
}

inline double volume_of(const collidra::box<dvec>& shape) {
  return 8 * shape.half_extents.x * shape.half_extents.y * shape.half_extents.z;
}

inline double volume_of(const collidra::capsule<dvec>& shape) {
  return std::acos(-1.0) * shape.radius * shape.radius *
         (length(shape.b - shape.a) + 4 * shape.radius / 3);
}

inline double box_volume(const cloud& points, const collidra::quat<double>& rotation) {
  double volume = 1;
  for (const wide_vec& axis : axes_of(rotation)) {
    const double x = static_cast<double>(axis[0]), y = static_cast<double>(axis[1]),
                 z = static_cast<double>(axis[2]);
    double lo = HUGE_VAL, hi = -HUGE_VAL;
    for (const dvec& point : points) {
      const double height = x * point.x + y * point.y + z * point.z;
      lo = height < lo ? height : lo;
      hi = height > hi ? height : hi;
    }
    volume *= hi - lo;
  }
  return volume;
}

/// The least volume over `tries` random rotations, and as many ever smaller steps from the best.
inline double brute_force_box(const cloud& points, int tries, support::random& random) {
  collidra::quat<double> best;
  double least = HUGE_VAL;
  for (int i = -tries; i < tries; ++i) {
    collidra::quat<double> q = any_rotation(random);
    if (i >= 0) {
      const double step = 0.1 * std::pow(1e-5, static_cast<double>(i) / tries);
      q = {best.x + q.x * step, best.y + q.y * step, best.z + q.z * step, best.w + q.w * step};
    }
    if (const double volume = box_volume(points, q); volume < least) {
      least = volume;
      best = q;
    }
  }
  return least;
}

/// The least volume that differential evolution of the two ends finds (Storn and Price 1997).
inline double brute_force_capsule(const cloud& points, int generations, support::random& random) {
  using shape = collidra::capsule<dvec>;
  const auto around = [&](const dvec& a, const dvec& b) {
    wide radius = 0;
    for (const dvec& point : points) {
      radius = std::max(radius, distance_outside(shape{a, b, 0}, point));
    }
    return shape{a, b, static_cast<double>(radius)};
  };
  const auto any_of = [&](const auto& all) { return all[random.below(all.size())]; };
  std::vector<shape> population(30);
  for (shape& each : population) {
    each = around(any_of(points) * 0.7 + any_of(points) * 0.3,
                  any_of(points) * 0.7 + any_of(points) * 0.3);
  }
  double least = HUGE_VAL;
  for (int generation = 0; generation < generations; ++generation) {
    for (shape& each : population) {
      const shape base = any_of(population), to = any_of(population), from = any_of(population);
      const double step = random.between(0.3, 0.9);
      const shape tried = around(base.a + (to.a - from.a) * step, base.b + (to.b - from.b) * step);
      if (volume_of(tried) < volume_of(each)) each = tried;
      least = std::min(least, volume_of(each));
    }
  }
  return least;
}

}  // namespace clouds
