// Determinants without rounding error, for the few decisions that plain arithmetic cannot make.
// The error-free sums and products are from Shewchuk, "Adaptive precision floating-point
// arithmetic and fast robust geometric predicates" (1997). They hold while no product of three
// coordinates leaves the range of `double`, which those of `float` never do.
#pragma once

#include "../../../core/mesh_view.hpp"
#include "../../../core/vec3.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The number `value + error`, where `value` is that sum rounded.
struct two_terms {
  double value, error;
};

/// Knuth's two-sum.
inline two_terms exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Dekker's split: two parts of at most 26 bits each, so that their products are exact.
inline two_terms halves_of(double a) {
  const double spread = mul(a, 0x1p27 + 1);
  const double high = spread - (spread - a);
  return {high, a - high};
}

/// Dekker's two-product.
inline two_terms exact_product(double a, double b) {
  const double product = mul(a, b);
  const auto [a_high, a_low] = halves_of(a);
  const auto [b_high, b_low] = halves_of(b);
  return {product, a_low * b_low - (product - a_high * b_high - a_low * b_high - a_high * b_low)};
}

/// A vector whose components are two terms each.
struct exact_vec3 {
  two_terms axes[3];
};

COLLIDRA_NOINLINE inline exact_vec3 exact_difference(const dvec3& a, const dvec3& b) {
  return {{exact_sum(a.x, -b.x), exact_sum(a.y, -b.y), exact_sum(a.z, -b.z)}};
}

inline exact_vec3 as_exact(const dvec3& v) { return {{{v.x, 0}, {v.y, 0}, {v.z, 0}}}; }

/// A floating-point expansion: a sum kept as terms whose bits do not overlap, smallest first, with
/// room for one determinant.
class expansion {
public:
  COLLIDRA_NOINLINE void add_product(const two_terms& a, const two_terms& b, const two_terms& c,
                                     double sign) {
    for (int choice = 0; choice < 8; ++choice) {
      const double x = (choice & 1) != 0 ? a.error : a.value;
      const double y = (choice & 2) != 0 ? b.error : b.value;
      const double z = (choice & 4) != 0 ? c.error : c.value;
      if (x == 0 || y == 0 || z == 0) continue;
      const two_terms xy = exact_product(sign * x, y);
      add_product(xy.error, z);
      add_product(xy.value, z);
    }
  }

  /// Within a few roundings of the sum, and of exactly its sign.
  double estimate() const {
    double sum = 0;
    for (int i = 0; i < count_; ++i) sum += terms_[i];
    return sum;
  }

private:
  COLLIDRA_NOINLINE void add_product(double a, double b) {
    const two_terms product = exact_product(a, b);
    add(product.error);
    add(product.value);
  }

  COLLIDRA_NOINLINE void add(double carry) {
    if (carry == 0) return;
    int kept = 0;
    for (int i = 0; i < count_; ++i) {
      const two_terms sum = exact_sum(carry, terms_[i]);
      if (sum.error != 0) terms_[kept++] = sum.error;
      carry = sum.value;
    }
    if (carry != 0) terms_[kept++] = carry;
    count_ = kept;
  }

  double terms_[6 * 8 * 4];
  int count_ = 0;
};

/// `dot(a, cross(b, c))`, within a few roundings and of exactly the right sign.
COLLIDRA_NOINLINE inline double exact_determinant(const exact_vec3& a, const exact_vec3& b,
                                                  const exact_vec3& c) {
  expansion sum;
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    sum.add_product(a.axes[i], b.axes[j], c.axes[k], 1);
    sum.add_product(a.axes[i], b.axes[k], c.axes[j], -1);
  }
  return sum.estimate();
}

/// A plain `dot(a, cross(b, c))` of rounded differences is off by less than this times the largest
/// components of the three: six products, each through at most eight roundings of 2^-53.
inline constexpr double determinant_error = 0x1p-47;

/// The orient3d predicate: `dot(a, cross(b, c))`, of exactly the right sign.
inline double robust_determinant(const dvec3& a, const dvec3& b, const dvec3& c) {
  const double plain = dot(a, cross(b, c));
  const double error_bound = determinant_error * max_abs(a) * max_abs(b) * max_abs(c);
  return abs(plain) > error_bound ? plain
                                  : exact_determinant(as_exact(a), as_exact(b), as_exact(c));
}

COLLIDRA_NOINLINE inline double exact_height(const dvec3& a, const dvec3& b, const dvec3& c,
                                             const dvec3& point) {
  return exact_determinant(exact_difference(point, a), exact_difference(b, a),
                           exact_difference(c, a));
}

/// Orient3d: the signed distance of `point` from the triangle's plane, times twice its area. The
/// sign is exact.
COLLIDRA_INLINE double height_over(const dvec3& a, const dvec3& b, const dvec3& c,
                                   const dvec3& point) {
  const dvec3 u = b - a, v = c - a, w = point - a;
  const double plain = dot(w, cross(u, v));
  const double error_bound = determinant_error * max_abs(u) * max_abs(v) * max_abs(w);
  return abs(plain) > error_bound ? plain : exact_height(a, b, c, point);
}

/// `cross(a, b)`, each component as `exact_determinant` gives it.
COLLIDRA_NOINLINE inline dvec3 exact_cross(const exact_vec3& a, const exact_vec3& b) {
  double components[3];
  for (int axis = 0; axis < 3; ++axis) {
    exact_vec3 unit = {};
    unit.axes[axis].value = 1;
    components[axis] = exact_determinant(unit, a, b);
  }
  return {components[0], components[1], components[2]};
}

/// Whether rounding may have turned `normal`, which is the plain `cross(ab, ac)`.
COLLIDRA_INLINE bool is_sliver_normal(const dvec3& normal, const dvec3& ab, const dvec3& ac) {
  return max_abs(normal) <= 0x1p-20 * (max_abs(ab) * max_abs(ac));
}

/// `cross(b - a, c - a)`, accurate in direction even for a sliver. Zero only for zero area.
inline dvec3 area_normal(const corners<double>& triangle) {
  const auto& [a, b, c] = triangle;
  const dvec3 normal = cross(b - a, c - a);
  if (COLLIDRA_UNLIKELY(is_sliver_normal(normal, b - a, c - a))) {
    return exact_cross(exact_difference(b, a), exact_difference(c, a));
  }
  return normal;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
