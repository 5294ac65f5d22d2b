// Collide and slide in three passes: up, then across with step-up, then down to snap to the ground.
#pragma once

#include <cstdint>
#include <optional>

#include "../../move_options.hpp"
#include "ground.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

enum class gait : std::uint8_t { airborne, level, stepping };

template <class Body>
class character_controller {
  using ground_state = typename ground_finder<Body>::ground_state;
  using swept_move = typename Body::swept_move;

public:
  character_controller(const Body& body, const slope_limit& slopes, const move_options<>& options,
                       const body_position& start, hit_list& hits)
      : body_(body),
        slopes_(slopes),
        options_(options),
        finder_(body, slopes, options.step_height, options.min_tread),
        start_(start),
        hits_(hits) {}

  void note(const surface_contact& contact) {
    hits_.add(contact, kind_of(slopes_, contact.normal));
  }

  ground_state move(const dvec3& motion) {
    const double rise = slopes_.rise(motion);
    const dvec3 across = slopes_.horizontal(motion), vertical = slopes_.up() * rise;
    // With a tilted `up`, rounding gives a horizontal motion a tiny rise, which is not a jump.
    if (rise > mul(length(motion), 4 * Body::precision))
      return finder_.land(walk({slide(start_, vertical).at, across}, gait::airborne), 0);

    const bool may_step = options_.step_height > 0;
    body_position walked = walk({start_, across}, may_step ? gait::stepping : gait::level);
    if (slopes_.up() == dvec3{0, 0, 0}) return {walked, std::nullopt};
    ground_state landed = come_down(walked, -rise);
    if (landed.is_held_off && before_step_) {
      // The last step led to nothing that it can stand on, so that ledge is a wall.
      hits_.keep_first(before_step_->hits);
      lifted_ = 0;
      walked = walk(*before_step_, gait::level);
      landed = come_down(walked, -rise);
    }
    if (landed.ground) return landed;
    const double fall = minimum(lifted_, height_gained(start_, walked)) - rise;
    const ground_state fallen = slide(walked, slopes_.up() * -fall);
    return fallen.ground || fall == 0 ? fallen : finder_.land(fallen.at, 0);
  }

private:
  /// Slides in a row that gain less than a skin. Three planes stop any motion, but a finely cut
  /// curve offers new ones without end.
  static constexpr int max_stalls = 6;

  struct walk_state {
    body_position at;
    dvec3 wanted;
    int slides = 0, hits = 0;
  };

  double height_gained(const body_position& from, const body_position& to) const {
    return maximum(slopes_.rise(to.offset - from.offset), 0);
  }

  /// Most moves never need to know.
  const auto& ground_at_start() {
    if (!start_ground_) start_ground_.emplace(finder_.land(start_, 0));
    return start_ground_->ground;
  }

  /// Lands within the height that the walk gained and `fall`, or farther if it may snap.
  ground_state come_down(const body_position& walked, double fall) {
    const double depth = height_gained(start_, walked) + fall;
    const ground_state landed = finder_.land(walked, depth + options_.snap_distance);
    const bool snaps = height_gained(landed.at, walked) > depth + mul(body_.skin(), 2);
    return snaps && !ground_at_start() ? ground_state{walked, std::nullopt} : landed;
  }

  int count_stalls(int stalls, const body_position& from, const body_position& to) const {
    return max_abs(to.offset - from.offset) < body_.skin() ? stalls + 1 : 0;
  }

  /// The vertical pass: slides along every surface, but stops on ground.
  ground_state slide(body_position at, dvec3 wanted) {
    clip_planes planes;
    dvec3 motion = wanted;
    for (int i = 0, stalls = 0; i < max_slides && stalls < max_stalls; ++i) {
      const swept_move made = body_.advance(at, motion);
      stalls = count_stalls(stalls, at, made.end);
      at = made.end;
      if (!made.obstacle) break;
      if (slopes_.rise(wanted) < 0) {
        if (const auto ground = finder_.ground_at(at, *made.obstacle)) return {at, ground};
      }
      note(*made.obstacle);
      planes.add(made.obstacle->normal);
      wanted = wanted * (1 - made.fraction);
      motion = clipped(planes, wanted);
    }
    return {at, std::nullopt};
  }

  /// The horizontal pass: follows floors at full speed, and treats steep slopes as walls.
  body_position walk(walk_state now, gait how) {
    clip_planes planes;
    dvec3 motion = now.wanted;
    for (int stalls = 0; now.slides < max_slides && stalls < max_stalls; ++now.slides) {
      const swept_move made = body_.advance(now.at, motion);
      stalls = count_stalls(stalls, now.at, made.end);
      now.at = made.end;
      if (!made.obstacle) break;
      now.wanted = now.wanted * (1 - made.fraction);
      const dvec3& normal = made.obstacle->normal;

      if (slopes_.is_floor(normal)) {
        now.wanted = uphill(now.wanted, normal);
      } else if (how == gait::stepping && step_up(now, *made.obstacle, made.undone)) {
        planes.clear();
        motion = now.wanted;
        continue;
      } else if (slopes_.is_steep(normal)) {
        // The wall stands square on the ground, so that a crease can be followed uphill.
        dvec3 ground = slopes_.up();
        if (how != gait::airborne && is_in_first_crease(now.at)) {
          ground = ground_at_start()->normal;
          now.wanted = uphill(now.wanted, ground);
        }
        planes.add(normalized(normal - ground * dot(normal, ground)));
      }
      note(*made.obstacle);
      planes.add(normal);
      motion = clipped(planes, now.wanted);
    }
    return now.at;
  }

  bool is_in_first_crease(const body_position& at) {
    return ground_at_start() && ground_at_start()->is_crease &&
           length(at.offset - start_.offset) < body_.radius();
  }

  /// The horizontal part of a motion, raised onto a floor.
  dvec3 uphill(const dvec3& motion, const dvec3& floor) const {
    const dvec3 across = slopes_.horizontal(motion);
    return across + slopes_.up() * slopes_.climb(across, floor);
  }

  /// Lifts the body to the top of the ledge that it touches, and no higher, so that it needs no
  /// more headroom than it will have there. The walk goes on from there, and comes down at its end.
  bool step_up(walk_state& now, const surface_contact& touch, const dvec3& undone) {
    const double foot = body_.foot_height(now.at), skin = body_.skin();
    // The ground that it stands on is less than a radius above its foot.
    if (slopes_.rise(touch.point) > finder_.highest_step(foot + body_.radius())) return false;
    if (!ground_at_start()) return false;
    const ground_state from =
        now.at.offset == start_.offset
            ? *start_ground_
            : finder_.land(now.at, height_gained(start_, now.at) + options_.snap_distance);
    if (!from.ground) return false;
    const double base = maximum(body_.foot_height(from.at), slopes_.rise(from.ground->point));
    const auto top = finder_.tread_above(touch, finder_.highest_step(base));
    if (!top || top->height - foot < mul(skin, 0.125)) return false;
    body_position raised = body_.advance(now.at, slopes_.up() * (top->height - foot)).end;
    if (height_gained(now.at, raised) < mul(skin, 0.125)) return false;

    now.hits = hits_.size();
    before_step_.emplace(now);
    hits_.add(touch, hit_kind::step);
    lifted_ += height_gained(now.at, raised);
    now.wanted = slopes_.horizontal(now.wanted + undone);
    // On first meeting a ledge it must cross most of the skin, or it would come down where it was.
    const dvec3 in = finder_.inward(touch);
    const double apart = body_.distance_beyond(raised, touch.point, in);
    if (apart > 0 || slopes_.rise(touch.point - from.ground->point) > skin) {
      const double least = maximum(apart, mul(skin, 0.75) / maximum(-dot(in, touch.normal), 0.5));
      raised = body_.advance(raised, in * least).end;
      now.wanted = now.wanted - in * clamped(dot(now.wanted, in), 0, least);
    }
    now.at = raised;
    return true;
  }

  /// Clips a motion to the planes. A remainder as small as the rounding error becomes zero.
  static dvec3 clipped(const clip_planes& planes, const dvec3& wanted) {
    const dvec3 motion = planes.clip(wanted);
    return length(motion) > mul(length(wanted), 0x1p-20) ? motion : dvec3{0, 0, 0};
  }

  const Body& body_;
  const slope_limit& slopes_;
  const move_options<>& options_;
  ground_finder<Body> finder_;
  body_position start_;
  hit_list& hits_;
  std::optional<ground_state> start_ground_;
  std::optional<walk_state> before_step_;
  double lifted_ = 0;
};

template <class Shape>
struct move_outcome {
  Shape shape;
  lazy_optional<ground_contact, Shape> ground;
  bool stuck;
};

/// What a character knows from its last tick.
struct move_history {
  /// How far its ground may have risen or sunk beneath it, by tilting.
  double sway = 0;
  /// What was crushing it, and the normal of the side that came first, which is zero for nothing.
  scene_candidate crusher = {};
  dvec3 crusher_normal = {};
};

inline bool is_same_solid(const scene_candidate& a, const scene_candidate& b) {
  return a.instance == b.instance && a.piece == b.piece;
}

/// The position that a move sets out from, and what the body penetrated. The gap is negative if
/// there is no way out.
template <class Body>
typename Body::swept_move find_start(const Body& body, const slope_limit& slopes,
                                     const move_options<>& options, const move_history& history) {
  const ground_finder<Body> finder(body, slopes, options.step_height, options.min_tread);
  const auto lowered_from = [&](double lift, double depth) {
    const auto raised = body.raised_start(lift);
    return raised ? finder.land(*raised, depth) : typename ground_finder<Body>::ground_state{};
  };
  auto freed = body.start();
  if (history.sway > mul(body.skin(), 0.125)) {
    const double lift = minimum(history.sway, body.radius());
    const auto landed = lowered_from(lift, mul(lift, 2));
    if (landed.ground) freed.end = landed.at;
  }
  if (!freed.obstacle) return freed;
  // What stands in the way of a push may be only a step.
  if (freed.end.gap < 0 && options.step_height > 0) {
    const double lift = options.step_height + body.skin();
    const auto landed = lowered_from(lift, lift);
    if (landed.ground && slopes.rise(landed.ground->point) <=
                             finder.highest_step(body.foot_height(freed.end) + body.skin()))
      freed.end = landed.at;
  }
  // Once a crusher is past the body's middle, the shortest way out is through it.
  if (is_same_solid(history.crusher, freed.obstacle->id) &&
      dot(freed.end.offset, history.crusher_normal) < mul(body.skin(), -2))
    freed.end = {{0, 0, 0}, -body.skin()};
  return freed;
}

/// A whole move of a capsule or a box of our own vectors.
template <class Shape, class T>
COLLIDRA_NOINLINE move_outcome<Shape> make_move(const obstacle_source<T>& source,
                                                const Shape& start, const dvec3& motion,
                                                const move_options<>& options, hit_list& hits,
                                                const move_history& history = {}) {
  const auto solid = kernel_shape(start);
  const double extent = max_abs(abs(solid.center) + solid.reach()) + length(motion) +
                        options.step_height + options.skin;
  // The margin leaves room for a climb up the steepest floor.
  const double farthest = extent + options.snap_distance + options.min_tread;
  if (!solid.is_valid() || !is_finite(motion) || !is_finite(farthest) ||
      farthest > largest<T> / 128 || !is_usable(options)) {
    return {start, std::nullopt, true};
  }

  const slope_limit slopes(options.up, options.slope_degrees);
  one_way_rule sides{options.faces, slopes, as_convex(solid), motion, 0};
  moving_body<Shape> body(source, slopes, start, sides, options.skin, extent);
  sides.thickness = body.radius();
  const dvec3 across = slopes.horizontal(motion);
  const double rise = slopes.rise(motion), slack = mul(body.skin(), 16);
  body.gather(across, (rise > 0 ? 0 : options.snap_distance - rise) + slack,
              (rise > 0 ? rise : options.step_height) + length(across));

  const auto freed = find_start(body, slopes, options, history);
  sides.is_under_way = true;
  character_controller<moving_body<Shape>> controller(body, slopes, options, freed.end, hits);
  if (freed.obstacle) controller.note(*freed.obstacle);
  if (freed.end.gap < 0) return {start, std::nullopt, true};
  const auto end = controller.move(motion);
  if (end.ground) controller.note(*end.ground);
  return {moved_by(start, end.at.offset), end.ground, false};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
