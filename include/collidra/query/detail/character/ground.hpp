// What holds a body up: a floor, the edge of a step, or steep sides that meet in a crease.
//
// All three are told from the surfaces alone, never from the motion, so the answer is the same at
// any speed, heading and tick rate.
#pragma once

#include <initializer_list>
#include <optional>

#include "body.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct tread {
  ground_contact ground;
  double height;
};

template <class Body>
class ground_finder {
  template <class T>
  using optional = lazy_optional<T, Body>;

public:
  struct ground_state {
    body_position at;
    optional<ground_contact> ground;
    bool is_held_off = false;  ///< Something that is not ground lies below.
  };

  ground_finder(const Body& body, const slope_limit& slopes, double step_height, double min_tread)
      : body_(body),
        slopes_(slopes),
        step_height_(step_height),
        min_tread_(min_tread > 0 ? min_tread : mul(body.radius(), 0.25)) {}

  /// The highest tread that can be stepped on from the height `base`.
  double highest_step(double base) const { return base + step_height_ + body_.skin(); }

  /// The horizontal direction into a surface.
  dvec3 inward(const surface_contact& touch) const {
    return -normalized(slopes_.horizontal(touch.normal));
  }

  /// The top of the ledge that `touch` is on, if it is no higher than `highest` and deep enough.
  /// It is sought just past the edge, then farther in, past a bevel or a short bank.
  optional<tread> tread_above(const surface_contact& touch, double highest) const {
    const double skin = body_.skin(), low = slopes_.rise(touch.point);
    const dvec3 in = inward(touch), up = slopes_.up();
    if (low > highest || in == dvec3{0, 0, 0}) return std::nullopt;
    const double lift = highest - low + skin / slopes_.least_rise();
    for (const double depth : {mul(skin, 0x1p-6), min_tread_, body_.radius()}) {
      const auto top = body_.probe(touch.point + in * depth + up * lift, up * -(lift + skin));
      if (!top || !slopes_.is_floor(top->normal)) continue;
      const double height = slopes_.rise(top->point);
      if (height > highest) continue;
      // This passes over what is too low to be the next riser.
      const dvec3 over = touch.point + up * (height - low + skin + mul(min_tread_, 0.25));
      const auto riser = body_.probe(over - in * skin, in * (depth + min_tread_));
      if (riser && !slopes_.is_floor(riser->normal)) continue;
      const surface_contact& held = depth < skin ? *top : touch;
      return tread{{{held.id, held.point, top->normal}, false}, height};
    }
    return std::nullopt;
  }

  /// The ground under a body that has come down on `touch`.
  optional<ground_contact> ground_at(const body_position& at, const surface_contact& touch) const {
    if (const auto ground = ground_alone(at, touch)) return ground;
    if (!slopes_.is_steep(touch.normal)) return std::nullopt;

    // It would slide. If other surfaces stop that, their joint reaction is the ground's normal.
    clip_planes planes;
    planes.add(touch.normal);
    for (int others = 0;; ++others) {
      const dvec3 slide = planes.clip(-slopes_.up());
      const dvec3 reaction = normalized(slide + slopes_.up());
      if (slopes_.is_floor(reaction))
        return ground_contact{{touch.id, touch.point, reaction}, true};
      if (others == 3) return std::nullopt;
      const dvec3 way = normalized(slide);
      const auto next = body_.look(at, way, mul(body_.skin(), reach_in_skins));
      if (!next || mul(next->room, -dot(way, next->contact.normal)) > mul(body_.skin(), 0.5))
        return std::nullopt;
      if (const auto ground = ground_alone(at, next->contact)) return ground;
      planes.add(next->contact.normal);
    }
  }

  /// Drops onto ground within `depth` and two skins. Without any, it stays where it is.
  ground_state land(const body_position& from, double depth) const {
    const double skin = body_.skin();
    const auto below = body_.look(from, -slopes_.up(), depth + mul(skin, reach_in_skins));
    if (!below || below->room >= depth + mul(skin, 2)) return {from, std::nullopt};
    // Applying a drop as small as the rounding error would make a resting body jitter.
    const bool rests = mul(below->room, slopes_.rise(below->contact.normal)) < mul(skin, 0.125);
    const body_position end =
        rests ? from : body_.arrive(from, slopes_.up() * -below->room).value_or(from);
    const optional<ground_contact> ground = ground_at(end, below->contact);
    return {ground ? end : from, ground, !ground};
  }

private:
  /// A sweep closes half a skin before it meets a surface, which takes this long at 2 degrees.
  static constexpr double reach_in_skins = 16;

  /// A round end meets a step's edge with a steep normal. The edge is ground if it is within a
  /// step of the body's foot, or of the tread below.
  optional<ground_contact> ground_alone(const body_position& at,
                                        const surface_contact& touch) const {
    if (slopes_.is_floor(touch.normal)) return ground_contact{touch, false};
    if (step_height_ == 0 || !slopes_.is_steep(touch.normal)) return std::nullopt;
    // A sweep stops short as if for a plane, which is far too early for an edge that it only
    // grazes.
    if (body_.distance_to(at, touch.point) > mul(body_.skin(), 3)) return std::nullopt;
    const double low = slopes_.rise(touch.point);
    const auto top = tread_above(touch, highest_step(low));
    if (!top) return std::nullopt;
    if (top->height <= highest_step(body_.foot_height(at))) return top->ground;
    const auto below = body_.probe(touch.point - inward(touch) * body_.skin(),
                                   slopes_.up() * (top->height - highest_step(low)));
    if (below && slopes_.is_floor(below->normal)) return top->ground;
    return std::nullopt;
  }

  const Body& body_;
  const slope_limit& slopes_;
  double step_height_, min_tread_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
