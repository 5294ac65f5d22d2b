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
  static constexpr triangle_reader<scalar_t<Vec>> reader{gather_triangles<Vec>,
                                                         prefetch_triangles<Vec>};
  return {blocks, &mesh, &reader, has_full_leaves, false, slab_table};
}

template <class T>
bounds<T> bounds_of(const triangles8<T>& triangles) {
  T lo[3], hi[3];
  for (int axis = 0; axis < 3; ++axis) {
    const auto row = [&](int corner, int lane) {
      return four_of<T>::load(triangles.points[corner][axis] + lane);
    };
    const four_of<T> a = row(0, 0), b = row(0, 4), c = row(1, 0), d = row(1, 4), e = row(2, 0),
                     f = row(2, 4);
    T least[4], most[4];
    minimum(minimum(minimum(a, b), minimum(c, d)), minimum(e, f)).store(least);
    maximum(maximum(maximum(a, b), maximum(c, d)), maximum(e, f)).store(most);
    lo[axis] = minimum(minimum(least[0], least[1]), minimum(least[2], least[3]));
    hi[axis] = maximum(maximum(most[0], most[1]), maximum(most[2], most[3]));
  }
  return {{lo[0], lo[1], lo[2]}, {hi[0], hi[1], hi[2]}};
}

/// Brings the boxes, and the corners in full leaves, up to date with the mesh. Returns its bounds.
template <class Vec>
bounds<scalar_t<Vec>> fit_to_mesh(void* blocks, const mesh_view<Vec>& mesh, bool has_full_leaves,
                                  const parallel_for& threads) {
  using scalar = scalar_t<Vec>;
  const auto fit_leaf = [=](tree_link link) {
    triangles8<scalar> scratch;
    triangles8<scalar>& triangles =
        has_full_leaves ? block_at<full_leaf<scalar>>(blocks, link).triangles : scratch;
    gather_triangles<Vec>(&mesh, block_at<leaf_ids>(blocks, link).ids, triangles);
    return bounds_of(triangles);
  };
  return fit_tree<scalar>(blocks, fit_leaf, threads);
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
