// The 8-wide bounding volume hierarchy.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/buffer.hpp"
#include "../core/mesh_view.hpp"
#include "../core/parallel_for.hpp"
#include "../core/result.hpp"
#include "../geometry/detail/tree/morton_split.hpp"
#include "../geometry/detail/tree/sah_tree.hpp"
#include "detail/build/choose_slabs.hpp"
#include "detail/build/fit_slabs.hpp"
#include "detail/build/mesh_tree.hpp"
#include "detail/index.hpp"

namespace collidra {

enum class bvh_layout : std::uint8_t {
  full,     ///< Leaves hold a copy of their corners: about 50 bytes a triangle in `float`.
  compact,  ///< Leaves hold ids and read the host's mesh: about 10 bytes a triangle in `float`.
};

enum class bvh_quality : std::uint8_t {
  high,  ///< For the fastest queries.
  fast,  ///< For the fastest build, as of a mesh that is made at run time.
};

/// None of these changes an answer.
struct bvh_options {
  bvh_layout layout = bvh_layout::full;
  bvh_quality quality = bvh_quality::high;
  /// Where the work runs. The tree is the same on any number of threads, and only the calling one
  /// uses the allocator.
  parallel_for threads = {};
};

/// An index over a mesh, made by `build_bvh`. It copies the view and borrows the arrays behind it,
/// which must outlive it. It moves but does not copy; one that was moved from has an empty mesh.
template <class Vec, class Alloc = default_allocator<>>
class bvh {
public:
  using vector_type = Vec;
  using scalar_type = scalar_t<Vec>;

  COLLIDRA_INLINE bvh(bvh&& other) noexcept
      : mesh_(detail::take_and_reset(other.mesh_)),
        blocks_(std::move(other.blocks_)),
        slab_table_(detail::take_and_reset(other.slab_table_)),
        layout_(other.layout_) {}
  COLLIDRA_ASSIGN_BY_MOVE(bvh);

  COLLIDRA_INLINE const mesh_view<Vec>& mesh() const COLLIDRA_LIFETIMEBOUND { return mesh_; }

  /// What it holds of the allocator's memory. The mesh is not counted.
  COLLIDRA_INLINE std::size_t memory_bytes() const { return blocks_.memory_bytes(); }

  /// Refits the boxes to points that the host has moved in place. Call it before the next query,
  /// and while none runs. Answers are those of a new build, though large movements slow them. It
  /// allocates nothing, and changes nothing if the mesh has become invalid.
  COLLIDRA_INLINE result<void> refit() {
    if (auto valid = validate_mesh(mesh_); !valid) return valid;
    if (!blocks_.empty())
      detail::fit_to_mesh(blocks_.data(), mesh_, layout_ == bvh_layout::full, {});
    detail::fit_slabs(tree());
    return {};
  }

private:
  friend detail::index_access;
  friend detail::private_access;

  COLLIDRA_INLINE bvh(const mesh_view<Vec>& view, buffer<detail::cache_line, Alloc>&& blocks,
                      std::uint32_t slab_table, bvh_layout layout)
      : mesh_(view), blocks_(std::move(blocks)), slab_table_(slab_table), layout_(layout) {
    detail::fit_slabs(tree());
  }

  COLLIDRA_INLINE detail::tree_source<scalar_type> tree() const {
    return detail::source_of(blocks_.data(), mesh_, layout_ == bvh_layout::full, slab_table_);
  }

  COLLIDRA_INLINE detail::tree_source<scalar_type> region() const { return tree(); }

  mesh_view<Vec> mesh_;
  buffer<detail::cache_line, Alloc> blocks_;
  std::uint32_t slab_table_;
  bvh_layout layout_;
};

namespace detail {
inline namespace COLLIDRA_ISA {

template <class Vec, class Alloc>
bool split_quickly(const mesh_boxes<Vec>& boxes, buffer<std::uint32_t, Alloc>& ids,
                   buffer<binary_node, Alloc>& nodes, const parallel_for& /*threads*/) {
  return make_morton_tree(boxes, ids, nodes);
}

/// `split` makes the binary tree, and returns false if memory runs out.
template <class Vec, class Alloc, class Split>
result<bvh<Vec, Alloc>> make_bvh(const mesh_view<Vec>& mesh, const bvh_options& options,
                                 const Alloc& allocator, Split split) {
  if (auto valid = validate_for_index(mesh); !valid) return valid.error();

  buffer<std::uint32_t, Alloc> ids(allocator);
  buffer<binary_node, Alloc> binary_nodes(allocator);
  if (!split(mesh_boxes<Vec>{mesh}, ids, binary_nodes, options.threads)) return out_of_memory();

  const bool is_full = options.layout == bvh_layout::full;
  const auto sizes = block_sizes<scalar_t<Vec>>(is_full);
  auto blocks = lay_out_tree(binary_nodes, ids, sizes, options.threads, allocator);
  if (!blocks) return blocks.error();
  std::uint32_t slab_table = 0;
  if (!blocks->empty()) {
    const auto whole = fit_to_mesh(blocks->data(), mesh, is_full, options.threads);
    if (!make_room_for_slabs(source_of(blocks->data(), mesh, is_full), whole, *blocks, slab_table))
      return out_of_memory();
  }
  return private_access::make<bvh<Vec, Alloc>>(mesh, std::move(*blocks), slab_table,
                                               options.layout);
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Builds a tree over up to `max_indexed_triangles`. A bad index returns `errc::bad_index` with the
/// triangle's number, and a non-finite point `errc::non_finite` with the point's. Triangles of zero
/// area are kept, and a mesh with no triangles gives a tree that finds nothing.
template <class Vec, class Alloc = default_allocator<>>
COLLIDRA_INLINE result<bvh<Vec, Alloc>> build_bvh(mesh_view<Vec> mesh COLLIDRA_LIFETIMEBOUND,
                                                  const bvh_options& options = {},
                                                  const Alloc& allocator = Alloc()) {
  using namespace detail;
  // Chosen inline, so that a host's compiler can drop the builder that is not used.
  return make_bvh(mesh, options, allocator,
                  options.quality == bvh_quality::fast ? &split_quickly<Vec, Alloc>
                                                       : &make_sah_tree<mesh_boxes<Vec>, Alloc>);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
