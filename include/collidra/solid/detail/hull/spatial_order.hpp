// Putting a large hull's points and faces in an order that keeps neighbours together in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../core/detail/counting_sort.hpp"
#include "../../../geometry/detail/tree/morton_split.hpp"
#include "surface.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A hull of fewer points fits the cache in any order.
inline constexpr std::size_t fewest_sorted_points = 4096;

/// Points as the tree builders' `Boxes`.
struct hull_point_boxes {
  using scalar_type = double;

  span<const hull_point> points;
  bounds<double> box;

  std::uint32_t size() const { return static_cast<std::uint32_t>(points.size()); }
  COLLIDRA_INLINE packed_box<double> operator[](std::uint32_t id) const {
    return {packed(points[id].at), packed(points[id].at)};
  }
  bounds<double> enclosing_box() const { return box; }
};

template <class Alloc>
[[nodiscard]] bool sort_along_morton_curve(buffer<hull_point, Alloc>& points,
                                           const hull_frame& frame) {
  if (points.size() < fewest_sorted_points) return true;
  buffer<std::uint32_t, Alloc> order(points.get_allocator());
  buffer<binary_node, Alloc> nodes(points.get_allocator());
  buffer<hull_point, Alloc> sorted(points.get_allocator());
  if (!make_morton_tree(hull_point_boxes{points, frame.box}, order, nodes) ||
      !sorted.reserve(points.size()))
    return false;
  for (const std::uint32_t number : order) sorted.push_reserved(points[number]);
  points = std::move(sorted);
  return true;
}

/// Renumbers the faces of a finished surface in the order of its points, without the removed ones.
template <class Alloc>
[[nodiscard]] bool sort_faces(hull_surface<Alloc>& surface) {
  if (surface.points.size() < fewest_sorted_points) return true;
  auto& faces = surface.faces;
  buffer<std::uint32_t, Alloc> renumbered(faces.get_allocator());
  if (!renumbered.resize(faces.size())) return false;
  std::size_t kept = 0;
  for (std::uint32_t number = 0; number < faces.size(); ++number) {
    if (faces[number].is_removed()) continue;
    faces[kept] = faces[number];
    faces[kept++].mark = number;
  }
  faces.truncate(kept);
  const auto first_corner = [](const hull_face& face) { return face.corner[0]; };
  if (!counting_sort(faces, surface.points.size(), first_corner)) return false;
  for (std::uint32_t number = 0; number < kept; ++number) renumbered[faces[number].mark] = number;
  for (hull_face& face : faces) {
    for (std::uint32_t& beyond : face.neighbor) beyond = renumbered[beyond];
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
