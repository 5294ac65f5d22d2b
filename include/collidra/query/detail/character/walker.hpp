// A character's state between ticks, and one tick: ride the ground, move, then update the velocity.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>

#include "../../../core/result.hpp"
#include "../../../geometry/transform_algebra.hpp"
#include "controller.hpp"
#include "velocity.hpp"

namespace collidra::detail {

template <class Shape>
struct walker {
  Shape shape;
  std::uint32_t instance = no_instance;
  bool is_grounded = false;
  scene_candidate ground = {};
  dvec3 ground_point = {}, ground_normal = {};
  /// The transform that its ground had, if that is a member of a scene.
  placement<typename Shape::scalar_type> ground_place = {};
  dvec3 momentum = {};   ///< The velocity that it has beyond its walk and its ground's.
  dvec3 inherited = {};  ///< The part of that which its last ground gave it.
  dvec3 velocity = {};
  dvec3 rounded_off = {};  ///< Horizontal motion that the scalar was too coarse for, so far.
  dvec3 slope_side = {};   ///< While it slides, the horizontal direction that opposed its walk.
  bool is_stuck = false, is_crushed = false;
  scene_candidate crusher = {};
  dvec3 crusher_normal = {};  ///< Zero unless it is crushed.
};

inline namespace COLLIDRA_ISA {

struct tick_input {
  move_options<> options;
  dvec3 walk;
  double gravity, seconds;
};

inline bool is_usable(const tick_input& tick) {
  return is_usable(tick.options) && is_finite(tick.walk) && is_finite(tick.gravity) &&
         is_finite(tick.seconds) && tick.seconds > 0;
}

template <class Shape>
bool add_momentum(walker<Shape>& state, const dvec3& change) {
  if (!is_finite(state.momentum + change)) return false;
  state.momentum = state.momentum + change;
  return true;
}

/// A target's members, if it has any.
template <class T>
struct member_places {
  const void* world;
  /// Null if there is no such member.
  const placement<T>* (*find)(const void* world, std::uint32_t id);
};

template <class T, class Target>
member_places<T> members_of(const Target& target) {
  return {&target,
          []([[maybe_unused]] const void* erased,
             [[maybe_unused]] std::uint32_t id) -> const placement<T>* {
            if constexpr (is_scene<Target>) {
              const Target& world = *static_cast<const Target*>(erased);
              if (world.contains(id))
                return &member_of(scene_access::source_of(world), id).tree.place;
            }
            return nullptr;
          }};
}

/// A filter that also drops one member.
struct filter_without {
  any_filter filter;
  std::uint32_t instance;

  template <class T>
  obstacle_source<T> apply(const obstacle_source<T>& source) {
    if (instance == no_instance) return source;
    return {source.target, source.find, {this, [](void* erased, triangle_key key) {
                                           const auto& self =
                                               *static_cast<const filter_without*>(erased);
                                           return instance_in(key) != self.instance &&
                                                  keeps(self.filter, key);
                                         }}};
  }
};

/// Options for a move that neither walks nor falls.
inline move_options<> in_free_flight(move_options<> options) {
  options.up = {0, 0, 0};
  options.step_height = options.snap_distance = 0;
  return options;
}

/// Where a vector that was fixed in a member's axes `before` points `after`.
template <class T>
dvec3 carried(const matrix3<T>& before, const matrix3<T>& after, const dvec3& v) {
  const matrix3<double> axes = widen(before);
  return times(widen(after), transposed_times(cofactors_of(axes), v) / determinant(axes));
}

/// Moves the character, and keeps what rounding took from its horizontal motion for the next move.
/// Otherwise a slow walk far from the origin would never start.
template <class Shape, class T>
move_outcome<Shape> move_walker(walker<Shape>& state, const obstacle_source<T>& source,
                                dvec3 motion, const dvec3& up, const move_options<>& options,
                                hit_list& hits, const move_history& history = {}) {
  const auto across = [&up](const dvec3& v) { return v - up * dot(v, up); };
  const bool goes_across = max_abs(across(motion)) > mul(max_abs(motion), relative_noise);
  if (goes_across) motion = motion + state.rounded_off;
  const move_outcome<Shape> end = make_move(source, state.shape, motion, options, hits, history);
  if (goes_across) {
    const dvec3 lost = across(motion - (anchor_of(end.shape) - anchor_of(state.shape)));
    const bool is_rounding = max_abs(lost) <= mul(max_abs(anchor_of(end.shape)), epsilon<T>);
    state.rounded_off = is_rounding ? lost : dvec3{0, 0, 0};
  }
  state.shape = end.shape;
  return end;
}

/// Takes the character along with its ground, as far as all else allows. Returns how far that was.
template <class Shape, class T>
dvec3 ride(walker<Shape>& state, const obstacle_source<T>& source, const placement<T>& now,
           const move_options<>& options, dvec3& facing, hit_list& hits) {
  const placement<T>& before = state.ground_place;
  const bool has_turned =
      now.axes.x != before.axes.x || now.axes.y != before.axes.y || now.axes.z != before.axes.z;
  if (!has_turned && now.origin == before.origin) return {0, 0, 0};
  const dvec3 up = normalized(options.up), from = anchor_of(state.shape);
  dvec3 motion = widen(now.origin) - widen(before.origin);
  if (has_turned) {
    const auto solid = kernel_shape(state.shape);
    const dvec3 foot = solid.center - up * solid.support_distance(-up) - widen(before.origin);
    motion = motion + (carried(before.axes, now.axes, foot) - foot);
    const dvec3 level = facing - up * dot(facing, up),
                turned = carried(before.axes, now.axes, level);
    facing = facing - level + normalized(turned - up * dot(turned, up)) * length(level);
  }
  filter_without others{source.filter, state.ground.instance};
  move_walker(state, others.apply(source), motion, up, in_free_flight(options), hits);
  return anchor_of(state.shape) - from;
}

/// A shape stays upright, so a ground that tilts meets it higher or lower, by at most this.
template <class Shape, class T>
double sway_of(const walker<Shape>& state, const placement<T>& now, const dvec3& up) {
  const dvec3 tilted = normalized(carried(state.ground_place.axes, now.axes, up));
  const dvec3 reach = kernel_shape(state.shape).reach();
  return mul(length(tilted - up), length(reach));
}

/// How fast `walk` takes it up its ground. The slope must go on for a radius, since the edge of a
/// stair also meets a round end at a slant.
template <class Shape, class T>
COLLIDRA_NOINLINE double uphill_speed(const walker<Shape>& state, const obstacle_source<T>& source,
                                      const slope_limit& slopes, const move_options<>& options,
                                      const dvec3& walk) {
  const double here = slopes.climb(walk, state.ground_normal);
  if (!(here > 0)) return 0;
  const auto solid = kernel_shape(state.shape);
  const one_way_rule sides{options.faces, slopes, as_convex(solid), {0, 0, 0}, 0};
  const moving_body<Shape> body(source, slopes, state.shape, sides, options.skin,
                                max_abs(abs(solid.center) + solid.reach()));
  const dvec3 up = slopes.up(), ahead = (walk + up * here) * (body.radius() / length(walk));
  double speed = here;
  // One probe alone could fall on the next stair's edge.
  for (const double part : {0.375, 1.0}) {
    const auto there = body.probe(state.ground_point + ahead * part + up * body.radius(),
                                  up * mul(body.radius(), -2));
    if (!there || !slopes.is_floor(there->normal)) return 0;
    speed = minimum(speed, slopes.climb(walk, there->normal));
  }
  return speed;
}

template <class Shape, class T>
COLLIDRA_NOINLINE void advance_walker(walker<Shape>& state, const obstacle_source<T>& everything,
                                      const member_places<T>& members, const tick_input& tick,
                                      dvec3& facing, hit_list& hits) {
  filter_without itself{everything.filter, state.instance};
  const obstacle_source<T> source = itself.apply(everything);
  const slope_limit slopes(tick.options.up, tick.options.slope_degrees);
  const dvec3 up = slopes.up();

  dvec3 ground_velocity{0, 0, 0};
  move_history history{0, state.crusher, state.crusher_normal};
  if (const placement<T>* now =
          state.is_grounded ? members.find(members.world, state.ground.instance) : nullptr) {
    ground_velocity = ride(state, source, *now, tick.options, facing, hits) / tick.seconds;
    hits.classify(slopes);
    history.sway = sway_of(state, *now, up);
  }

  // The mean velocity over the tick, which gives a jump the same arc at every tick rate.
  const dvec3 gained = up * -mul(tick.gravity, tick.seconds);
  // A walk into the slope that it slides down would cancel the slide's sideways part.
  const dvec3 walk = slopes.horizontal(tick.walk);
  const dvec3 opposed = state.slope_side * minimum(dot(walk, state.slope_side), 0);
  const dvec3 motion = (walk - opposed + state.momentum + gained * 0.5) * tick.seconds;
  const dvec3 from = anchor_of(state.shape);
  hit_list own_hits;
  move_outcome<Shape> end = move_walker(state, source, motion, up, tick.options, own_hits, history);
  for (const hit_list::hit& hit : own_hits) hits.add(hit, hit.kind);
  state.is_stuck = end.stuck;
  state.is_crushed = end.stuck && own_hits.size() != 0;
  if (end.stuck && !state.is_crushed) return;  // The motion is out of range.
  if (end.stuck) {
    const surface_contact& deepest = *own_hits.begin();
    if (state.crusher_normal == dvec3{0, 0, 0} || !is_same_solid(state.crusher, deepest.id)) {
      state.crusher = deepest.id;
      state.crusher_normal = deepest.normal;
    }
    state.is_grounded = false;
    state.momentum = state.inherited = state.velocity = state.slope_side = {0, 0, 0};
    return;
  }
  state.crusher_normal = {0, 0, 0};

  // The walls and roof of a vehicle that it jumped in stop it only relative to that vehicle.
  dvec3 frame{0, 0, 0};
  bool is_caught_up = false;
  for (const hit_list::hit& hit : own_hits) {
    if (state.is_grounded || hit.id.instance != state.ground.instance) continue;
    frame = state.inherited;
    is_caught_up = is_caught_up || hit.kind == hit_kind::ground;
  }
  // A floor that rises faster has lifted it already, so its own rise is taken back.
  if (is_caught_up && slopes.rise(motion) > 0 && slopes.rise(state.momentum - frame) <= 0)
    end = move_walker(state, source, up * -slopes.rise(motion), up, tick.options, hits);
  if (state.is_grounded) state.inherited = ground_velocity;
  const double risen = slopes.rise(anchor_of(end.shape) - from - frame * tick.seconds);

  velocity_parts left{walk, slopes.horizontal(state.momentum - frame),
                      slopes.rise(state.momentum - frame + gained)};
  left = after_hits(left, own_hits, slopes, risen / tick.seconds);
  // A jump adds to the speed at which it was running uphill, or the slope would keep up with it.
  if (state.is_grounded && left.climb > 0)
    left.climb += uphill_speed(state, source, slopes, tick.options, left.walk);

  // A jump's first tick may be too short to leave the ground's reach.
  state.is_grounded = end.ground && left.climb <= 0;
  dvec3 flight = left.drift + up * left.climb;
  state.slope_side = {0, 0, 0};
  if (!state.is_grounded && left.climb < 0) {
    const dvec3 sliding = down_slopes(flight, own_hits);
    if (max_abs(sliding - flight) > mul(max_abs(flight), 0x1p-16))
      state.slope_side = normalized(left.walk - walk);
    flight = sliding;
  }
  if (state.is_grounded) {
    state.ground = end.ground->id;
    state.ground_point = end.ground->point;
    state.ground_normal = end.ground->normal;
  }
  state.momentum = state.is_grounded ? dvec3{0, 0, 0} : flight + frame + ground_velocity;
  state.velocity = left.walk + (state.is_grounded ? ground_velocity : state.momentum);
  if (const placement<T>* place =
          state.is_grounded ? members.find(members.world, state.ground.instance) : nullptr)
    state.ground_place = *place;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
