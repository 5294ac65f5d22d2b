// A character that keeps its place, velocity and ground from tick to tick.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>

#include "../spatial/scene.hpp"
#include "detail/character/membership.hpp"
#include "detail/character/walker.hpp"
#include "move_and_slide.hpp"

namespace collidra {

/// A capsule, sphere or box that walks, falls and jumps, by `move_and_slide`. In a scene it rides
/// the member that it stands on, and is pushed by members that move into it. Move the members
/// first, then `update` each character. It holds no pointer, so a copy is a saved state.
template <class Shape, class Filter = keep_all>
class character {
  using given_vector = typename detail::host_shape<Shape>::given_vector;

public:
  using shape_type = typename detail::host_shape<Shape>::type;
  using vector_type = typename detail::host_shape<Shape>::vector_type;

  /// It steps up, and snaps down, by its radius.
  COLLIDRA_INLINE explicit character(const Shape& start)
      : character(start, move_options<Filter>{}) {
    options.step_height = options.snap_distance =
        detail::inner_radius(detail::kernel_shape(state_.shape));
  }

  COLLIDRA_INLINE character(const Shape& start, const move_options<Filter>& rules)
      : options(rules), state_{detail::own_shape(start)} {}

  move_options<Filter> options;
  /// Against `options.up`, in units per second squared.
  double gravity = 9.81;
  /// Any direction of the host's. It turns about `up` with the member that the character rides.
  vector_type facing = vector_traits<vector_type>::make(0, 0, 1);

  /// Advances by one tick. `walk` is the velocity that it wants, relative to its ground; the part
  /// along `up` is ignored. Afterwards `visit(move_hit)` is called as by `move_and_slide`. Returns
  /// false if it could not move: it is crushed, or the input is bad, which changes nothing.
  template <class Target, class Visitor = detail::ignore_hits>
  COLLIDRA_INLINE bool update(Target&& target, const given_vector& walk, double seconds,
                              Visitor&& visit = {}) {
    using namespace detail;
    const tick_input tick{settings_of_move(options), widen(from_host(walk)), gravity, seconds};
    if (!is_usable(tick)) return false;
    hit_list hits;
    dvec3 turned = widen(from_host(facing));
    with_obstacles<vector_type>(target, options.filter, options.layers, [&](const auto& source) {
      advance_walker(state_, source, members_of<scalar>(target), tick, turned, hits);
    });
    facing = to_host<vector_type>(turned);
    follow(target);
    report_hits<vector_type>(hits, visit);
    return !state_.is_stuck;
  }

  /// Leaves the ground in the next tick, at `speed` more than a run uphill gives it. False, and no
  /// jump, if it is not on the ground.
  COLLIDRA_INLINE bool jump(double speed) {
    const detail::dvec3 up = detail::normalized(options.up);
    return state_.is_grounded &&
           detail::add_momentum(state_, up * (speed - dot(state_.momentum, up)));
  }

  /// For a knock or a jump in mid-air. It lasts until the character next ends a tick on the ground.
  /// False, and no change, if it is not finite.
  COLLIDRA_INLINE bool add_velocity(const given_vector& change) {
    return detail::add_momentum(state_, detail::widen(detail::from_host(change)));
  }

  /// Puts it at rest in another place. A member that it has in a scene follows at the next
  /// `update`, and keeps its size.
  COLLIDRA_INLINE void teleport(const Shape& to) {
    state_ = {detail::own_shape(to), state_.instance};
  }

  /// Crouches or stands, keeping its foot in place. False, and no change, if there is no room, if a
  /// capsule would be less than two radii high, or if the scene has no memory for the new shape.
  /// A member that it has in the scene is replaced, so `instance()` changes.
  template <class Target>
  COLLIDRA_INLINE bool set_height(Target&& target, double height) {
    using namespace detail;
    static_assert(!std::is_same_v<shape_type, sphere<vector_type>>, "a sphere has only one height");
    const auto resized = with_obstacles<vector_type>(
        target, options.filter, options.layers, [&](const auto& source) {
          return resized_if_room(state_, source, settings_of_move(options), height);
        });
    if (!resized) return false;
    if constexpr (can_change<Target>) {
      if (target.contains(state_.instance)) {
        const result<std::uint32_t> added = replace_member(target, state_.instance, *resized);
        if (!added) return false;
        state_.instance = *added;
      }
    }
    state_.shape = *resized;
    return true;
  }

  /// Adds its shape to a scene, where other characters and queries meet it, and returns the id.
  /// From then on give `update` and `set_height` that scene, not `const`, and they keep the member
  /// in step. `world.remove(instance())` takes it out. If it is in already, nothing is added.
  template <class Vec, class Alloc>
  COLLIDRA_INLINE result<std::uint32_t> add_to(scene<Vec, Alloc>& world) {
    if (world.contains(state_.instance)) return std::uint32_t{state_.instance};
    result<std::uint32_t> added = detail::add_walker(world, state_.shape);
    if (added) state_.instance = *added;
    return added;
  }

  COLLIDRA_INLINE shape_type shape() const { return detail::host_shape<Shape>::from(state_.shape); }

  /// In the world, at the end of the last tick. Stepping, snapping and being pushed do not count.
  COLLIDRA_INLINE vector_type velocity() const {
    return detail::to_host<vector_type>(state_.velocity);
  }

  /// Its `instance` is 0 unless the target is a scene.
  COLLIDRA_INLINE std::optional<scene_hit<ground_hit<vector_type>>> ground() const {
    if (!state_.is_grounded) return std::nullopt;
    const scene_candidate& id = state_.ground;
    return scene_hit<ground_hit<vector_type>>{
        detail::to_ground_hit<vector_type>({id, state_.ground_point, state_.ground_normal}),
        id.instance, id.piece};
  }

  /// Whether the last tick found it in obstacles that leave no way out. It stays where it is.
  COLLIDRA_INLINE bool is_crushed() const { return state_.is_crushed; }

  /// Its own member of a scene, or `no_instance`.
  COLLIDRA_INLINE std::uint32_t instance() const { return state_.instance; }

private:
  using scalar = scalar_t<vector_type>;

  template <class Target>
  static constexpr bool can_change = detail::is_scene<std::remove_reference_t<Target>>;

  template <class Target>
  COLLIDRA_INLINE void follow([[maybe_unused]] Target& target) const {
    if constexpr (can_change<Target>) {
      // A place that the scene refuses is one from which the character cannot move either.
      if (target.contains(state_.instance))
        static_cast<void>(target.move(state_.instance, detail::pose_of<Target>(state_.shape)));
    }
  }

  detail::walker<decltype(detail::own_shape(std::declval<Shape>()))> state_;
};

}  // namespace collidra
