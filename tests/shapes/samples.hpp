// Seeded meshes and queries that lean toward the awkward.
#pragma once

#include <cmath>

#include "checked_scene.hpp"

namespace shapes {

/// Makes queries near a scene's mesh, already rounded to its scalar type.
class sampler {
public:
  sampler(const checked_scene& asked, double scale, inputs kind, std::uint64_t seed)
      : mesh_(asked.surface()),
        scalar_(asked.scalar()),
        scale_(scale),
        is_lattice_(kind == inputs::lattice),
        numbers_(seed) {}

  bool one_in(std::uint32_t count) { return numbers_.below(count) == 0; }

  /// Zero now and then.
  double size() {
    if (is_lattice_) return scale_ * numbers_.below(5) / 2;
    if (one_in(8)) return 0;
    const double octaves = one_in(6) ? 24 : 5;
    return scalar_.round(scale_ * std::exp2(-numbers_.between(0, octaves)));
  }

  /// Often along an axis, or along an edge of the mesh, or nearly so.
  dvec3 step() {
    dvec3 v{0, 0, 0};
    if (is_lattice_ || one_in(5)) {
      for (int axis = 0; axis < 3; ++axis) {
        const double sign = numbers_.below(3) - 1.0;
        v[axis] = sign * size();
      }
      return v;
    }
    v = numbers_.direction();
    const dvec3 edge = corner(0) - corner(1);
    if (one_in(4) && length(edge) > 0)
      v = edge / length(edge) + v * std::exp2(-numbers_.between(8, 60));
    return scalar_.round(v * size());
  }

  /// Near a corner, an edge or the face of a new triangle, which later steps favour.
  dvec3 point() {
    triangle_ = numbers_.below(mesh_.triangles.size());
    dvec3 p = corner(0);
    for (std::size_t other = 1; other < 3; ++other) {
      const double share = is_lattice_ ? 0.5 : numbers_.between(0, 1);
      if (!one_in(3)) p = p + (corner(other) - p) * share;
    }
    return scalar_.round(p + step());
  }

  any_shape shape(const dvec3& at) {
    const dvec3 center = scalar_.round(at);
    switch (numbers_.below(3)) {
      case 0: return sphere{center, size()};
      case 1: return capsule{center, scalar_.round(center + step() * 2), size()};
      default: return box{center, {size(), size(), size()}, rotation()};
    }
  }

  /// A capsule, a beam or a plate, at least 32 times as long as it is thick.
  any_shape slender_shape(const dvec3& at) {
    const double half = 4 * scale_, thin = size() / 8;
    const dvec3 along = numbers_.direction() * half;
    if (one_in(3)) return capsule{scalar_.round(at - along), scalar_.round(at + along), thin};
    dvec3 sizes{thin, one_in(2) ? half : thin, thin};
    sizes[one_in(2) ? 0 : 2] = half;
    return box{scalar_.round(at), sizes, rotation()};
  }

  options choices() {
    options chosen;
    if (one_in(3)) chosen.filter.step = 2 + numbers_.below(2);
    if (one_in(3))
      chosen.faces = one_in(2) ? collidra::face_sides::front : collidra::face_sides::back;
    if (one_in(3)) chosen.max_distance = size();
    return chosen;
  }

private:
  dvec3 corner(std::size_t which) const { return mesh_.corner(triangle_, which); }

  collidra::quat<double> rotation() {
    const collidra::quat<double> square[] = {
        {0, 0, 0, 1}, {1, 0, 0, 1}, {1, 1, 1, 1}, {0, -2, 0, 0}};
    if (is_lattice_ || one_in(4)) return square[numbers_.below(4)];
    const double angle = one_in(4) ? std::exp2(-numbers_.between(0, 50)) : 1;
    const dvec3 axis = scalar_.round(numbers_.direction() * angle);
    return {axis.x, axis.y, axis.z, scalar_.round(numbers_.between(-2, 2))};
  }

  const mesh& mesh_;
  precision scalar_;
  double scale_;
  bool is_lattice_;
  support::random numbers_;
  std::size_t triangle_ = 0;
};

/// Plain triangles among slivers, segments, points, specks and giants.
inline mesh awkward_soup(std::uint64_t seed) {
  support::random numbers(seed);
  mesh soup = support::triangle_soup<double>(16, seed);
  for (int i = 0; i < 6; ++i) {
    const dvec3 a = numbers.in_cube(-2, 2), along = numbers.direction(),
                aside = numbers.direction();
    const double thin = std::exp2(-numbers.between(8, 50));
    soup.add(a, a + along, a + along * 0.4 + aside * thin);
    soup.add(-a, along - a, along - a + aside * thin);
    soup.add(a * 0.5, a * 0.5 + along * thin, a * 0.5 + aside * thin);
  }
  const dvec3 a = numbers.in_cube(-1, 1), b = numbers.in_cube(-1, 1);
  soup.add(a, a, b);
  soup.add(-a, b, b);
  soup.add(-b, -b, -b);
  soup.add(a + b, a, a - b);
  soup.add({-900, -2, -700}, {100, -3, 1100}, {800, -1, -600});
  return soup;
}

/// Corners on whole numbers, so that many edges are parallel and many triangles have no area.
inline mesh lattice_soup(std::uint64_t seed) {
  support::random numbers(seed);
  const auto whole = [&](std::uint32_t most) {
    const auto one = [&] { return double(numbers.below(2 * most + 1)) - most; };
    return dvec3{one(), one(), one()};
  };
  mesh soup;
  for (std::uint32_t i = 0; i < 24; ++i) {
    const dvec3 a = whole(7), b = a + whole(1) * 2;
    soup.add(a, b, a + whole(1 + i % 3));
  }
  return soup;
}

/// Calls `test(scene, sampler)` in float and double: from a millimetre to ten kilometres, and far
/// from the origin. A lattice is scaled by powers of two, and so stays exact.
template <class Test>
void for_each_setting(const mesh& surface, inputs kind, Test test) {
  const struct {
    double scale;
    dvec3 offset;
  } settings[] = {{1, {}}, {0x1p-10, {}}, {0x1p13, {}}, {2, {5000, -3000, 9000}}};
  std::uint64_t seed = 0;
  for (const precision scalar : precisions) {
    for (const auto& [scale, offset] : settings) {
      const checked_scene asked(support::moved<double>(surface, scale, offset), scalar, kind);
      sampler random(asked, scale, kind, ++seed);
      test(asked, random);
    }
  }
}

}  // namespace shapes
