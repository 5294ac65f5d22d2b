// The mass properties of a sheet that follows a mesh.
#pragma once

#include <cstddef>

#include "../core/mesh_view.hpp"
#include "../core/result.hpp"
#include "../core/validate_mesh.hpp"
#include "../geometry/detail/predicates/exact.hpp"
#include "detail/mass/volume_moments.hpp"
#include "detail/mass/weigh.hpp"
#include "mass_properties.hpp"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

/// The prism that reaches half of `thickness` to each side of `face`. Over a triangle the mean of
/// x y is (the sum of x y over the corners, plus the sum of x times the sum of y) / 12. The
/// thickness adds that of a rod along the normal.
inline volume_moments prism_moments(const dvec3& origin, const corners<double>& face,
                                    double thickness) {
  const dvec3 normal = area_normal(face);
  if (normal == dvec3{}) return {origin};
  const dvec3 unit = normalized(normal), rod = unit * thickness;
  const dvec3 a = face.a - origin, b = face.b - origin, c = face.c - origin, sum = a + b + c;
  const double volume = mul(dot(normal, unit) / 2, thickness);
  const auto integral = [&](auto terms) {
    return (terms(a, a) + terms(b, b) + terms(c, c) + terms(sum, sum) + terms(rod, rod)) *
           (volume / 12);
  };
  return {origin, volume, sum * (volume / 3),
          integral([](const dvec3& p, const dvec3& q) { return squares_of(p, q); }),
          integral([](const dvec3& p, const dvec3& q) { return products_of(p, q); })};
}

/// At density 1. It is measured twice, the second time from its centre, where nothing cancels.
template <class Vec>
result<wide_mass> measure_sheet(const mesh_view<Vec>& mesh, double thickness) {
  const auto face = [&](std::size_t id) { return widen(corners_of(mesh, id)); };
  std::size_t first = 0;
  while (first < mesh.triangle_count() && area_normal(face(first)) == dvec3{}) ++first;
  if (first == mesh.triangle_count()) {
    return fail(errc::no_volume, at_triangle(0), "the sheet has no volume: no triangle has area");
  }
  const auto sum_about = [&](const dvec3& origin) {
    volume_moments sum{origin};
    for (std::size_t id = first; id < mesh.triangle_count(); ++id) {
      accumulate(sum, prism_moments(origin, face(id), thickness));
    }
    return sum;
  };
  const volume_moments rough = sum_about(face(first).a);
  if (!is_normal_as<double>(rough.volume)) return does_not_fit<double>("volume");
  return unit_mass_from(sum_about(rough.origin + rough.first / rough.volume));
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// The volume, mass, centre and inertia of a sheet of `thickness`, centred on `mesh`, at a
/// `density` of zero or more. The mesh may be open, and wound in any way. Each triangle is a prism,
/// so the volume is the area times the thickness, and overlaps count twice. Allocates nothing.
///
/// Fails as `validate_mesh` does, for a bad density or thickness, or with `no_triangles`,
/// `no_volume` and `not_representable`, in that order.
template <class Vec>
result<mass_properties<Vec>> mass_of_shell(const mesh_view<Vec>& mesh, double thickness,
                                           double density) {
  using namespace detail;
  if (const auto valid = validate_mesh(mesh); !valid) return valid.error();
  if (const auto valid = validate_density(density); !valid) return valid.error();
  if (!is_finite(thickness)) return fail(errc::non_finite, nowhere, "the thickness is not finite");
  if (thickness < 0) return fail(errc::invalid_argument, nowhere, "the thickness is negative");
  if (mesh.triangle_count() == 0) {
    return fail(errc::no_triangles, nowhere, "the mesh has no triangles");
  }
  if (thickness == 0) {
    return fail(errc::no_volume, nowhere, "the sheet has no volume: its thickness is zero");
  }
  return weigh<Vec>(measure_sheet(mesh, thickness), density);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
