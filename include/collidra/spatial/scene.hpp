// Many colliders, each with a transform of its own, as one target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "../core/result.hpp"
#include "../geometry/transform.hpp"
#include "detail/scene/parts.hpp"

namespace collidra {

/// A set of members that can be added, moved and removed, each change being seen by the next query.
/// Any number of threads may query it at once, but none while it is changed. A call that fails
/// changes nothing, and an id that is no member's is `errc::stale_handle`. It moves but does not
/// copy; one that was moved from is empty, and can be used again. `Alloc` is optional.
template <class Vec, class Alloc>
class scene {
public:
  using vector_type = vector_t<Vec>;
  using scalar_type = scalar_t<Vec>;

  COLLIDRA_INLINE scene() : parts_(Alloc()) {}
  COLLIDRA_INLINE explicit scene(const Alloc& allocator) : parts_(allocator) {}
  COLLIDRA_DEFAULT_MOVES(scene);

  /// Adds a member, and returns its id. A member is an index, a convex shape, a `convex_hull`, or a
  /// contiguous range of hulls or of one kind of shape. Indexes and hulls are borrowed, and must
  /// stay where they are until they are removed; all else is copied. The member is scaled along its
  /// own axes, then rotated and moved, and a transform fails as in `place`.
  ///
  /// Ids are 0, 1, 2 and so on until a member is removed. Its id is then stale for at least the
  /// next 65,536 additions.
  template <class Member, class AnyVec = Vec>
  COLLIDRA_INLINE result<std::uint32_t> add(const Member& collider, const pose<AnyVec>& where,
                                            const vector_type& scale = unit_scale()) {
    return detail::add_member(parts_, detail::erased<scalar_type>(collider),
                              posed(where, {detail::from_host(scale), {}}));
  }

  template <class Member, class AnyVec>
  COLLIDRA_INLINE result<std::uint32_t> add(const Member& collider, const affine<AnyVec>& where) {
    return detail::add_member(parts_, detail::erased<scalar_type>(collider), placed(where));
  }

  /// Where it stands by itself.
  template <class Member>
  COLLIDRA_INLINE result<std::uint32_t> add(const Member& collider) {
    return add(collider, pose<vector_type>{vector_traits<vector_type>::make(0, 0, 0)});
  }

  /// A temporary index or hull would leave the member dangling.
  template <class Member, class AnyVec = Vec,
            std::enable_if_t<detail::would_dangle<Member>(), int> = 0>
  void add(Member&&, const pose<AnyVec>&, const vector_type& = unit_scale()) = delete;
  template <class Member, class AnyVec, std::enable_if_t<detail::would_dangle<Member>(), int> = 0>
  void add(Member&&, const affine<AnyVec>&) = delete;
  template <class Member, std::enable_if_t<detail::would_dangle<Member>(), int> = 0>
  void add(Member&&) = delete;

  /// Sets a member's position and rotation. It keeps its scale, and any shear that an affine
  /// transform gave it. No form of `move` allocates.
  template <class AnyVec = Vec>
  COLLIDRA_INLINE result<void> move(std::uint32_t id, const pose<AnyVec>& where) {
    if (!is_ready_to_move(id)) return detail::no_such_member(id);
    return detail::move_member(parts_, detail::slot_of_id(id),
                               posed(where, detail::shape_of(member(id))));
  }

  /// These two replace its whole transform.
  template <class AnyVec = Vec>
  COLLIDRA_INLINE result<void> move(std::uint32_t id, const pose<AnyVec>& where,
                                    const vector_type& scale) {
    if (!is_ready_to_move(id)) return detail::no_such_member(id);
    return detail::move_member(parts_, detail::slot_of_id(id),
                               posed(where, {detail::from_host(scale), {}}));
  }

  template <class AnyVec>
  COLLIDRA_INLINE result<void> move(std::uint32_t id, const affine<AnyVec>& where) {
    if (!is_ready_to_move(id)) return detail::no_such_member(id);
    return detail::move_member(parts_, detail::slot_of_id(id), placed(where));
  }

  /// It allocates nothing.
  COLLIDRA_INLINE result<void> remove(std::uint32_t id) {
    if (!contains(id)) return detail::no_such_member(id);
    detail::remove_member(parts_, detail::slot_of_id(id));
    return {};
  }

  /// Removes every member, and keeps the room for them.
  COLLIDRA_INLINE void clear() {
    for (std::uint32_t slot = 0; slot < parts_.members.size(); ++slot) {
      if (parts_.members[slot].is_live) detail::remove_member(parts_, slot);
    }
  }

  /// Reads a member's index or bare hulls again. Call it before the next query or `move`, once an
  /// index has been refitted or assigned to, a height field refreshed or a hull assigned to. It
  /// allocates nothing. If it fails, nothing finds the member until a `refresh` or `move` succeeds.
  COLLIDRA_INLINE result<void> refresh(std::uint32_t id) {
    if (!contains(id)) return detail::no_such_member(id);
    return detail::refresh_member(parts_, detail::slot_of_id(id));
  }

  /// Rebuilds the tree over the members, for the fastest queries. It never changes an answer or an
  /// id. If memory runs out it returns false, and the scene works as before.
  COLLIDRA_INLINE bool optimize() { return detail::rebuild_tree(parts_); }

  /// Makes room for `count` members in all, however they come and go. Adding an index then
  /// allocates nothing; a convex member takes one block of its own.
  COLLIDRA_INLINE result<void> reserve(std::size_t count) {
    if (count > max_size()) return detail::too_many_members();
    return detail::reserve_slots(parts_, count + detail::resting_slots);
  }

  /// A member's 32 layer bits, which are all set at first.
  COLLIDRA_INLINE result<std::uint32_t> layers(std::uint32_t id) const {
    if (!contains(id)) return detail::no_such_member(id);
    return member(id).layers;
  }
  COLLIDRA_INLINE result<void> set_layers(std::uint32_t id, std::uint32_t bits) {
    if (!contains(id)) return detail::no_such_member(id);
    parts_.members[detail::slot_of_id(id)].layers = bits;
    return {};
  }

  /// A number for the host's own use, 0 at first. It is wide enough for a pointer.
  COLLIDRA_INLINE result<std::uint64_t> user_value(std::uint32_t id) const {
    if (!contains(id)) return detail::no_such_member(id);
    return parts_.extras[detail::slot_of_id(id)].user_value;
  }
  COLLIDRA_INLINE result<void> set_user_value(std::uint32_t id, std::uint64_t value) {
    if (!contains(id)) return detail::no_such_member(id);
    parts_.extras[detail::slot_of_id(id)].user_value = value;
    return {};
  }

  /// From the member's own space to the world.
  COLLIDRA_INLINE result<affine<vector_type>> transform_of(std::uint32_t id) const {
    using detail::to_host;
    if (!contains(id)) return detail::no_such_member(id);
    const auto& [axes, origin] = member(id).tree.place;
    return affine<vector_type>{to_host<Vec>(axes.x), to_host<Vec>(axes.y), to_host<Vec>(axes.z),
                               to_host<Vec>(origin)};
  }

  COLLIDRA_INLINE bool contains(std::uint32_t id) const {
    return detail::slot_of_id(id) < parts_.members.size() && member(id).id == id &&
           member(id).is_live;
  }

  /// Calls `visit(id)` for each member. The visitor may move or remove members.
  template <class Visitor>
  COLLIDRA_INLINE void for_each_member(Visitor&& visit) const {
    static_assert(std::is_invocable_v<Visitor&, std::uint32_t>, "the visitor must take an id");
    for (std::size_t slot = 0; slot < parts_.members.size(); ++slot) {
      if (parts_.members[slot].is_live) visit(std::uint32_t{parts_.members[slot].id});
    }
  }

  COLLIDRA_INLINE std::size_t size() const { return parts_.size(); }
  COLLIDRA_INLINE bool empty() const { return size() == 0; }
  COLLIDRA_INLINE static constexpr std::size_t max_size() { return detail::most_members; }

  /// What it holds of the allocator's memory. What it borrows is not counted.
  COLLIDRA_INLINE std::size_t memory_bytes() const {
    return parts_.members.memory_bytes() + parts_.leaves.memory_bytes() +
           parts_.extras.memory_bytes() + parts_.nodes.memory_bytes() + parts_.ties.memory_bytes() +
           parts_.counts.piece_bytes;
  }

private:
  friend detail::private_access;
  friend detail::scene_access;

  COLLIDRA_INLINE static vector_type unit_scale() {
    return vector_traits<vector_type>::make(1, 1, 1);
  }

  template <class AnyVec>
  COLLIDRA_INLINE static detail::scaled_pose<scalar_type> posed(
      const pose<AnyVec>& where, const detail::stretch<scalar_type>& shape) {
    static_assert(std::is_same_v<scalar_t<AnyVec>, scalar_type>,
                  "a pose must have the scene's scalar type");
    return {detail::from_host(where.position), where.rotation, shape};
  }

  template <class AnyVec>
  COLLIDRA_INLINE static detail::placement<scalar_type> placed(const affine<AnyVec>& where) {
    static_assert(std::is_same_v<scalar_t<AnyVec>, scalar_type>,
                  "a transform must have the scene's scalar type");
    return detail::placement_of(where);
  }

  /// Moves a member that is one convex shape, and gives it another. It keeps its id and allocates
  /// nothing. False, and no change, for any other member or where `move` fails.
  template <class Shape>
  COLLIDRA_INLINE bool reshape(std::uint32_t id, const Shape& shape,
                               const pose<vector_type>& where) {
    if (!contains(id) || member(id).piece_count != 1) return false;
    detail::convex& local = member(id).pieces[0].local;
    const detail::convex before = local;
    local = detail::convex_of<vec3<scalar_type>>(shape);
    if (move(id, where)) return true;
    local = before;
    return false;
  }

  COLLIDRA_INLINE bool is_ready_to_move(std::uint32_t id) {
    detail::prefetch_for_move(parts_, detail::slot_of_id(id));
    return contains(id);
  }

  COLLIDRA_INLINE const detail::scene_member<scalar_type>& member(std::uint32_t id) const {
    return parts_.members[detail::slot_of_id(id)];
  }

  COLLIDRA_INLINE detail::scene_source<scalar_type> source() const {
    const detail::scene_counts& counts = parts_.counts;
    return {counts.pool.used != 0 ? parts_.nodes.data() : nullptr, parts_.members.data(),
            counts.meshes, counts.convexes};
  }

  detail::scene_parts<scalar_type, Alloc> parts_;
};

}  // namespace collidra
