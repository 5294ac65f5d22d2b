// A character that keeps its place, velocity and ground from tick to tick.
#pragma once

#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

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

  /// `filter` becomes `options.filter`. It starts with a step height and a snap distance of its
  /// radius, and the defaults for the other `options`.
  COLLIDRA_INLINE explicit character(const Shape& start, Filter filter = {})
      : options{std::move(filter)}, state_{detail::own_shape(start)} {
    static_assert(!detail::is_move_options<Filter>,
                  "a character takes a shape and a filter; set the rest in its member `options`");
    options.step_height = options.snap_distance =
        detail::inner_radius(detail::kernel_shape(state_.shape));
  }

  move_options<Filter> options;
  /// Against `options.up`, in units per second squared.
  double gravity = 9.81;
  /// Any direction of the host's. It turns about `up` with the member that the character rides.
  vector_type facing = vector_traits<vector_type>::make(0, 0, 1);

  /// Advances by one tick. `walk` is the velocity that it wants, relative to its ground; the part
  /// along `up` is ignored. Afterwards `visit(move_hit)` is called as by `move_and_slide`. Returns
  /// false if it could not move: it `is_crushed`, or else the input is bad, which changes nothing.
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
  /// `update`.
  COLLIDRA_INLINE void teleport(const Shape& to) {
    state_ = {detail::own_shape(to), state_.instance};
  }

  /// Crouches or stands, keeping its foot in place. False, and no change, if there is no room, or
  /// if a capsule would be less than two radii high.
  template <class Target>
  COLLIDRA_INLINE bool set_height(Target&& target, double height) {
    using namespace detail;
    static_assert(!std::is_same_v<shape_type, sphere<vector_type>>, "a sphere has only one height");
    const auto resized = with_obstacles<vector_type>(
        target, options.filter, options.layers, [&](const auto& source) {
          return resized_if_room(state_, source, settings_of_move(options), height);
        });
    if (!resized) return false;
    state_.shape = *resized;
    follow(target);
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
  COLLIDRA_INLINE void follow([[maybe_unused]] Target& target) const {
    if constexpr (detail::is_scene<Target>)  // A `const` one is not.
      detail::follow_walker(target, state_.instance, state_.shape);
  }

  detail::walker<decltype(detail::own_shape(std::declval<Shape>()))> state_;
};

}  // namespace collidra
