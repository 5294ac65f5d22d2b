// Telling triangles that face the wrong way from open solids that touch. Both have edges that two
// triangles run the same way, which are called conflicts here.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../winding.hpp"
#include "rims.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Of a shell, or of a region: triangles that are joined without a conflict.
struct flip_evidence {
  double conflicts = 0;         ///< Their length.
  double shared_conflicts = 0;  ///< That of those whose triangles share point numbers.
  double border = 0;            ///< The length of the edges that no flip gives a partner.
  dvec3 vector_area{};
  double area = 0;

  /// No one edge is enough, as it is never longer than the rest of its loop.
  bool outweighs_border(double mended) const { return mended > mul(border, 1.5); }

  /// A region that bulges may be a solid of its own, so it must share points with its neighbours.
  bool condemns_region() const {
    return outweighs_border(length(vector_area) > mul(area, 0.7) ? conflicts : shared_conflicts);
  }
};

/// Whether two triangles in conflict lie one on the other, as copies do. A flip would cancel them.
inline bool face_alike(const corners<double>& one, const corners<double>& other) {
  return dot(unit_or_zero(cross(one.b - one.a, one.c - one.a)),
             unit_or_zero(cross(other.b - other.a, other.c - other.a))) > 0.999;
}

/// Marks the triangles that face against most of their shell, where a flip closes much more than it
/// leaves open, in their region or in the whole shell. With `trusts_numbers`, one conflict between
/// shared points is enough. Returns `false` when memory runs out.
template <class Alloc>
[[nodiscard]] bool choose_evident_flips(const mesh_view<dvec3>& mesh,
                                        span<const triangle_indices> triangles,
                                        span<const triangle_indices> given, bool trusts_numbers,
                                        span<triangle_action> flips, const Alloc& allocator) {
  shell_finder<Alloc> finder(allocator);
  disjoint_sets<Alloc> regions(allocator);
  buffer<flip_evidence, Alloc> evidence(allocator);  // By triangle, then summed at a region's root.
  if (!finder.find(triangles, given) || !regions.start(triangles.size()) ||
      !evidence.resize(triangles.size())) {
    return false;
  }
  finder.for_each_pair([&](const auto& one, const auto& other) {
    const bool is_conflict = one.is_ascending == other.is_ascending;
    if (!is_conflict) {
      regions.join(one.triangle, other.triangle);
    } else if (face_alike(corners_of(mesh, one.triangle), corners_of(mesh, other.triangle))) {
      return;
    }
    const triangle_indices& ends = triangles[one.triangle];
    const double size = length(mesh.point(ends[one.side]) - mesh.point(ends[(one.side + 1U) % 3]));
    for (const std::uint32_t id : {one.triangle, other.triangle}) {
      evidence[id].border -= size;
      if (is_conflict) evidence[id].conflicts += size;
      if (is_conflict && one.given_edge == other.given_edge) evidence[id].shared_conflicts += size;
    }
  });
  for (const mesh_shell& shell : finder.shells()) {
    if (!shell.is_orientable) continue;
    flip_evidence whole;
    for (const std::uint32_t id : shell.ids) {
      const auto [a, b, c] = corners_of(mesh, id);
      const flip_evidence own = evidence[id];
      const double border = own.border + length(b - a) + length(c - b) + length(a - c);
      evidence[id] = {};  // A root comes first in its region.
      for (flip_evidence* sum : {&whole, &evidence[regions.root_of(id)]}) {
        // The whole has each conflict from both sides.
        sum->conflicts += sum == &whole ? mul(own.conflicts, 0.5) : own.conflicts;
        sum->shared_conflicts += own.shared_conflicts;
        sum->border += border;
        sum->vector_area = sum->vector_area + cross(b - a, c - a);
        sum->area += length(cross(b - a, c - a));
      }
    }
    const bool flips_first = measure_shell(mesh, shell.ids, finder).is_mostly_flipped();
    for (const std::uint32_t id : shell.ids) {
      const flip_evidence& region = evidence[regions.root_of(id)];
      if (finder.needs_flip(id) != flips_first && region.conflicts > 0 &&
          (whole.outweighs_border(whole.conflicts) || region.condemns_region() ||
           (trusts_numbers && region.shared_conflicts > 0))) {
        flips[id] = triangle_action::flipped;
      }
    }
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
