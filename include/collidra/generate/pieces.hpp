// Colliders of several convex pieces: their hulls from a saved mesh, and their joint mass.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../core/buffer.hpp"
#include "../core/result.hpp"
#include "../solid/build_hull.hpp"
#include "../solid/mass_of.hpp"
#include "../solid/mass_of_solid.hpp"
#include "detail/fit/hull_union.hpp"
#include "detail/fit/shell_hulls.hpp"

namespace collidra {
namespace detail {

template <class Hull>
struct union_member {
  static_assert(sizeof(Hull) == 0, "mass_of_union needs a contiguous range of convex_hull");
};

template <class Vec, class Alloc>
struct union_member<convex_hull<Vec, Alloc>> {
  using vector_type = Vec;
};

}  // namespace detail

inline namespace COLLIDRA_ISA {

/// One hull for each shell, in the order of their lowest point numbers. A shell is triangles joined
/// by point numbers, not positions, so pieces that touch stay apart. A mesh without triangles gives
/// the one hull of its points, as `build_hull` does.
///
/// Fails as `validate_mesh` does, or names a triangle of a shell that is no convex solid:
/// `open_mesh`, `inconsistent_winding`, `no_volume`, `not_convex` or `inside_out`. A dent of up to
/// 2^-16 of the shell's diagonal, or of the rounding of its coordinates, is allowed.
template <class Vec, class Alloc = default_allocator<>>
result<buffer<convex_hull<vector_t<Vec>, Alloc>, Alloc>> build_hulls(
    const mesh_view<Vec>& mesh, const Alloc& allocator = Alloc()) {
  if (const auto valid = validate_mesh(mesh); !valid) return valid.error();
  buffer<convex_hull<vector_t<Vec>, Alloc>, Alloc> hulls(allocator);
  if (const auto added = detail::add_shell_hulls(mesh, hulls); !added) return added.error();
  return hulls;
}

/// The volume, mass, centre and inertia of all that lies in any of `hulls`, a contiguous range of
/// `convex_hull`, so that an overlap counts once. Flat hulls add nothing. Scratch memory comes from
/// `allocator` and is given back.
///
/// Fails for a bad density as `mass_of` does, with `no_volume` if no hull is solid, or with
/// `not_representable`.
template <
    class Hulls, class Alloc = default_allocator<>,
    class Vec = typename detail::union_member<detail::range_value_t<const Hulls>>::vector_type>
result<mass_properties<Vec>> mass_of_union(const Hulls& hulls, double density,
                                           const Alloc& allocator = Alloc()) {
  using namespace detail;
  if (const auto valid = validate_density(density); !valid) return valid.error();
  hull_union<Alloc> solid(allocator);
  buffer<shell_moments, Alloc> parts(allocator);
  for (std::size_t i = 0; i < static_cast<std::size_t>(size_of(hulls)); ++i) {
    const auto& hull = data_of(hulls)[i];
    if (const auto alone = unit_mass_of(hull); !alone) {
      if (alone.error().code == errc::no_volume) continue;
      return alone.error();
    }
    volume_moments added{};
    if (!solid.add(hull.mesh(), added) || !parts.push_back({added, 0})) return out_of_memory();
  }
  if (parts.empty()) return fail(errc::no_volume, nowhere, "there is no hull with a volume");
  const volume_moments sum = sum_from(parts[0].moments.origin, parts);
  return weigh<Vec>(unit_mass_from(sum_from(sum.origin + sum.first / sum.volume, parts)), density);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
