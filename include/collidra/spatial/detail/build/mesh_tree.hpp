// A tree over a mesh: its triangles as the builders' boxes, and fitting the leaves to them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/parallel_for.hpp"
#include "../../../core/result.hpp"
#include "../../../core/validate_mesh.hpp"
#include "../../../geometry/detail/tree/wide_tree.hpp"
#include "../tree_layout.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The bounds of a mesh's triangles, as the builders' `Boxes`.
template <class Vec>
struct mesh_boxes {
  using scalar_type = scalar_t<Vec>;

  mesh_view<Vec> mesh;

  std::uint32_t size() const { return static_cast<std::uint32_t>(mesh.triangle_count()); }
  COLLIDRA_INLINE packed_box<scalar_type> operator[](std::uint32_t id) const {
    return packed_box_of(corners_of(mesh, id));
  }
  /// The points are quicker to measure than the triangles.
  bounds<scalar_type> enclosing_box() const { return bounds_of_points(mesh); }
  vec3<scalar_type> any_point() const { return corners_of(mesh, 0).a; }
};

template <class Vec>
result<void> validate_for_index(const mesh_view<Vec>& mesh) {
  if (mesh.triangle_count() > max_indexed_triangles) {
    return fail(errc::limit_exceeded, nowhere, "the mesh has ", mesh.triangle_count(),
                " triangles, and an index takes at most ", max_indexed_triangles);
  }
  return validate_mesh(mesh);
}

template <class Vec>
tree_source<scalar_t<Vec>> source_of(const void* blocks, const mesh_view<Vec>& mesh,
                                     bool has_full_leaves, std::uint32_t slab_table = 0) {
  return {blocks, &mesh,     gather_triangles<Vec>, prefetch_triangles<Vec>, has_full_leaves,
          false,  slab_table};
}

/// Copies a leaf's corners from the mesh, if it has room for them, and returns their bounds.
template <class Vec>
COLLIDRA_INLINE bounds<scalar_t<Vec>> fit_mesh_leaf(void* blocks, const mesh_view<Vec> mesh,
                                                    tree_link link, bool is_full) {
  using scalar = scalar_t<Vec>;
  auto box = no_packed_box<scalar>();
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    const corners<scalar> triangle = corners_of(mesh, block_at<leaf_ids>(blocks, link).ids[lane]);
    if (is_full) set_lane(block_at<full_leaf<scalar>>(blocks, link).triangles, lane, triangle);
    box = merged(box, packed_box_of(triangle));
  }
  return box.unpacked();
}

/// Brings the boxes, and the corners in full leaves, up to date with the mesh.
template <class Vec>
void fit_to_mesh(void* blocks, const mesh_view<Vec>& mesh, bool has_full_leaves,
                 const parallel_for& threads) {
  const auto fit_leaf = [=](tree_link link) {
    return fit_mesh_leaf(blocks, mesh, link, has_full_leaves);
  };
  fit_tree<scalar_t<Vec>>(blocks, fit_leaf, threads);
}

template <class T>
constexpr tree_writer::sizes block_sizes(bool has_full_leaves) {
  if (!has_full_leaves) return {sizeof(node<T>), sizeof(leaf_ids)};
  // Whole cache lines, so that no block touches one more than it must.
  constexpr std::size_t line = sizeof(cache_line);
  return {(sizeof(node<T>) + line - 1) / line * line, sizeof(full_leaf<T>)};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
