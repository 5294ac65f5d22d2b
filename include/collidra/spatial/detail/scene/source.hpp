// A scene as queries read it: a tree whose leaves are members. The walks take a `scene_source`, and
// call `query.visit_member(const scene_member<T>&)` at each leaf; false ends the walk.
#pragma once

#include <cstdint>

#include "../../../geometry/detail/convex/convex.hpp"
#include "../../placement.hpp"
#include "../../scene_fwd.hpp"
#include "../height_field/walk.hpp"
#include "tree_nodes.hpp"

namespace collidra::detail {

template <class Vec, class Alloc>
inline constexpr bool is_scene<scene<Vec, Alloc>> = true;

/// An id's low bits are its slot, and the rest count how often the slot has been used.
inline constexpr std::uint32_t slots_per_generation = 1U << 23;

enum class member_kind : std::uint8_t { tree, height_field, convex };

/// One convex shape of a member.
template <class T>
struct scene_piece {
  bounds<T> box;  ///< In the world.
  convex world, local;
};

/// What a pose leaves unchanged: the matrix with the columns (scale.x, 0, 0), (shear.x, scale.y, 0)
/// and (shear.y, shear.z, scale.z).
template <class T>
struct stretch {
  vec3<T> scale, shear;
};

template <class T>
struct alignas(64) scene_member {
  std::uint32_t id, layers;
  member_kind kind;
  bool is_live;
  bool knows_shape;  ///< Whether `shape` is up to date. An affine transform does not give it.
  std::uint32_t piece_count;
  /// Its `place` and `is_mirrored` hold for every kind. It is empty unless the kind is `tree`.
  placed_source<tree_source<T>> tree;
  union {
    scene_piece<T>* pieces;
    const field_layout<T>* field;
  };
  stretch<T> shape;
};

static_assert(sizeof(scene_member<float>) <= 2 * sizeof(cache_line));

/// Good for as long as the scene is unchanged.
template <class T>
struct scene_source {
  using scalar_type = T;

  const void* blocks;              ///< Null if no member has a triangle or a piece.
  const scene_member<T>* members;  ///< By slot.
  std::uint32_t mesh_count;        ///< Of members that are trees or height fields.
  std::uint32_t convex_count;
};

/// Lets the library reach inside a scene.
struct scene_access {
  template <class Scene>
  static COLLIDRA_INLINE auto source_of(const Scene& world) -> decltype(world.source()) {
    return world.source();
  }
  template <class Scene, class Shape, class Pose>
  static COLLIDRA_INLINE bool reshape(Scene& world, std::uint32_t id, const Shape& shape,
                                      const Pose& where) {
    return world.reshape(id, shape, where);
  }
};

inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE constexpr std::uint32_t slot_of_id(std::uint32_t id) {
  return id % slots_per_generation;
}

/// The id must be that of a member.
template <class T>
COLLIDRA_INLINE const scene_member<T>& member_of(const scene_source<T>& source, std::uint32_t id) {
  return source.members[slot_of_id(id)];
}

/// For a member that is a height field, what `member.tree` is for a tree.
template <class T>
COLLIDRA_INLINE placed_source<height_field_source<T>> placed_field(const scene_member<T>& member) {
  return {{member.field, member.tree.is_mirrored}, member.tree.place};
}

/// Widens `all` to hold the members below a node. The nodes' own boxes may be loose.
template <class T>
void enclose_members(const scene_source<T>& source, tree_link link, bounds<T>& all) {
  const node<T>& parent = block_at<node<T>>(source.blocks, link);
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    const bounds<T> box = lane_of(parent.boxes, lane);
    if (is_leaf(parent.links[lane])) {
      all = merged(all, box);
    } else if (!box_contains(all, box)) {
      enclose_members(source, parent.links[lane], all);
    }
  }
}

template <class T>
COLLIDRA_INLINE bool is_empty(const scene_source<T>& source) {
  return source.blocks == nullptr;
}

template <class T>
COLLIDRA_INLINE const tree_link* links_in(const scene_source<T>& source, tree_link link) {
  return block_at<node<T>>(source.blocks, link).links;
}

/// Prefetches a node or a member in `float`, without a branch.
template <class T>
COLLIDRA_INLINE void prefetch_link(const scene_source<T>& source, tree_link link) {
  const bool is_member = is_leaf(link);
  const auto* const start =
      static_cast<const unsigned char*>(is_member ? source.members : source.blocks) +
      (is_member ? slot_at(link) * sizeof(scene_member<T>) : offset_of(link));
  const unsigned char* const rest = is_member ? start : start + 128;
  prefetch(start);
  prefetch(start + 64);
  prefetch(rest);
  prefetch(rest + 64);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../spatial/detail/scene/source.inl"
#include "../../../simd/detail/each_backend.inl"
