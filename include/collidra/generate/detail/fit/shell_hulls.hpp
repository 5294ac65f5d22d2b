// The hull of each shell of a mesh, with the proof that the shell is that hull's surface.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../query/closest_point.hpp"
#include "../../../solid/build_hull.hpp"
#include "../../../solid/mass_of_solid.hpp"
#include "../../../spatial/bvh.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Depth in a convex solid is concave, so no point of a triangle is more than three times as deep
/// as its centroid. A closed shell that lies all on its hull's surface, and faces out, covers it.
template <class Vec, class Hull, class Alloc>
result<void> validate_convex(const mesh_view<Vec>& mesh, span<const std::uint32_t> shell,
                             const Hull& hull, const Alloc& allocator) {
  const auto tree = build_bvh(hull.mesh(), {}, allocator);
  if (!tree) return tree.error();
  // A flat face folds a little when its corners are rounded, to the scalar or to a file's digits.
  const auto [lo, hi] = bounds_of_points(hull.mesh());
  const double tolerance =
      maximum(mul(length(widen(hi) - widen(lo)), 0x1p-16),
              mul(double{maximum(max_abs(lo), max_abs(hi))}, 4 * double{epsilon<scalar_t<Vec>>}));
  volume_moments sum{widen(lo)};
  for (const std::uint32_t id : shell) {
    const corners<double> face = widen(corners_of(mesh, id));
    const auto nearest = closest_point(*tree, to_host<Vec>((face.a + face.b + face.c) / 3));
    if (!nearest || double{nearest->distance} > tolerance) {
      return fail(errc::not_convex, at_triangle(id),
                  "its shell is not convex: this triangle lies within the shell's hull");
    }
    accumulate(sum, tetrahedron_moments(sum.origin, face));
  }
  if (sum.volume > 0) return {};
  return fail(errc::inside_out, at_triangle(shell[0]),
              "its shell faces in, so it is a cavity and not a piece");
}

/// `mesh` is valid.
template <class Vec, class Alloc>
result<void> add_shell_hulls(const mesh_view<Vec>& mesh,
                             buffer<convex_hull<vector_t<Vec>, Alloc>, Alloc>& hulls) {
  const Alloc allocator = hulls.get_allocator();
  buffer<vector_t<Vec>, Alloc> points(allocator);
  const auto add_point = [&](std::size_t number) {
    return points.push_back(to_host<Vec>(from_host(mesh.point(number))));
  };
  const auto add_hull = [&]() -> result<void> {
    auto hull = build_hull(points, {}, allocator);
    if (!hull) return hull.error();
    if (!hulls.push_back(*std::move(hull))) return out_of_memory();
    points.clear();
    return {};
  };
  if (mesh.triangle_count() == 0) {
    for (std::size_t number = 0; number < mesh.point_count(); ++number) {
      if (!add_point(number)) return out_of_memory();
    }
    return add_hull();
  }

  buffer<triangle_indices, Alloc> triangles(allocator);
  if (!triangles.reserve(mesh.triangle_count())) return out_of_memory();
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    triangles.push_reserved(mesh.triangle(id));
  }
  if (auto closed = validate_closed(triangles, mesh.point_count(), allocator); !closed) {
    return closed;
  }
  const auto roots = find_shells(triangles, mesh.point_count(), allocator);
  if (!roots) return roots.error();
  owned_lists<Alloc> points_of(allocator), triangles_of(allocator);
  const auto add_points = [&](const auto& add) {
    for (std::uint32_t number = 0; number < roots->size(); ++number) add((*roots)[number], number);
  };
  const auto add_triangles = [&](const auto& add) {
    for (std::uint32_t id = 0; id < triangles.size(); ++id) {
      if (!is_collapsed(triangles[id])) add((*roots)[triangles[id][0]], id);
    }
  };
  if (!fill_lists(points_of, roots->size(), add_points) ||
      !fill_lists(triangles_of, roots->size(), add_triangles)) {
    return out_of_memory();
  }

  for (std::uint32_t root = 0; root < roots->size(); ++root) {
    const span<const std::uint32_t> shell = triangles_of.view()[root];
    if (shell.empty()) continue;
    for (const std::uint32_t number : points_of.view()[root]) {
      if (!add_point(number)) return out_of_memory();
    }
    if (auto added = add_hull(); !added) return added;
    if (hulls.back().dimension() < 3)
      return fail(errc::no_volume, at_triangle(shell[0]), "its shell is flat");
    if (auto convex = validate_convex(mesh, shell, hulls.back(), allocator); !convex) return convex;
  }
  if (!hulls.empty()) return {};
  return fail(errc::no_volume, at_triangle(0), "every triangle names a point twice");
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
