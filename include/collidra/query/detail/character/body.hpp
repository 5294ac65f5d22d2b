// A character controller's two primitives: a swept straight move, and depenetration.
//
// A body rests one skin width from every surface, and is swept with half of that gap around it. So
// the sweep does not reach the surfaces that it slides along, nor their internal edges (seams), and
// rounding, which is far smaller than the skin, cannot make it penetrate one.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <type_traits>

#include "../../../core/detail/lazy_optional.hpp"
#include "nearby.hpp"
#include "planes.hpp"
#include "shapes.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A position of the body, with its separation from the target there.
struct body_position {
  dvec3 offset;  ///< From the start.
  double gap;    ///< Negative for penetration, and never more than the skin.
};

/// What lies ahead, and the distance that leaves one skin to it, which may be negative.
struct obstacle_ahead {
  surface_contact contact;
  double room;
};

/// `Shape` is a capsule or a box of our own vectors.
template <class Shape>
class moving_body {
  template <class T>
  using optional = lazy_optional<T, Shape>;

public:
  using scalar = typename Shape::scalar_type;
  using solid = decltype(kernel_shape(std::declval<Shape>()));
  /// The relative error of a position: float's rounding, or the arithmetic's own in double.
  static constexpr double precision = sizeof(scalar) == 4 ? 0x1p-23 : relative_noise;

  struct swept_move {
    body_position end;
    double fraction;  ///< How much of the motion was made, from 0 to 1.
    optional<surface_contact> obstacle;
    dvec3 undone = {};  ///< What restoring the skin took back, after a motion that only grazed.
  };

  /// `extent` bounds every coordinate that the move can reach.
  moving_body(const obstacle_source<scalar>& source, const slope_limit& slopes, const Shape& start,
              const one_way_rule& sides, double skin, double extent)
      : slopes_(slopes), sides_(sides), start_(start), nearby_(source, kernel_shape(start)) {
    // Rounding moves a position off the swept line by less than 4 * `rounding`. A body at least
    // that thick cannot be rounded from one side of a triangle to the other.
    const double rounding = maximum(mul(extent, precision), smallest_normal<scalar>);
    if (inner_radius(nearby_.shape) < mul(rounding, 4))
      nearby_.shape = grown(nearby_.shape, mul(rounding, 7));
    radius_ = inner_radius(nearby_.shape);
    skin_ = maximum(skin > 0 ? skin : mul(radius_, 0x1p-7), mul(rounding, 16));
    foot_ =
        slopes.rise(nearby_.shape.center) - nearby_.shape.support_distance(-slopes.up()) - skin_;
  }

  double skin() const { return skin_; }
  double radius() const { return radius_; }

  /// The height of the body's lowest point, skin included.
  double foot_height(const body_position& at) const { return foot_ + slopes_.rise(at.offset); }

  /// How far `point` lies beyond the body along a unit `direction`.
  double distance_beyond(const body_position& at, const dvec3& point,
                         const dvec3& direction) const {
    return dot(point - nearby_.shape.center - at.offset, direction) -
           nearby_.shape.support_distance(direction);
  }

  /// The distance to `point`, or for a box a lower bound on it.
  double distance_to(const body_position& at, const dvec3& point) const {
    const capsule_shape whole = nearby_.shape.bounding_capsule();
    const dvec3 offset = point - whole.center - at.offset, half = whole.half_axis;
    const double along = dot(offset, half) / (dot(half, half) + smallest_normal<double>);
    return length(offset - half * clamped(along, -1, 1)) - whole.radius;
  }

  /// Gathers for a move by `across`, from `below` under its start to `above` over it. However
  /// `across` is clipped, its end stays within the sphere that has it as a diameter.
  void gather(const dvec3& across, double below, double above) {
    if constexpr (has_corners) heading_ = normalized(across);
    nearby_.from = across * 0.5 - slopes_.up() * below;
    nearby_.to = across * 0.5 + slopes_.up() * above;
    nearby_.reach = mul(length(across), 0.625) + mul(skin_, 8);
    on_active_backend([this](auto tag) { gather_nearby(tag, nearby_); });
  }

  /// The start position after depenetration, and what it penetrated. The gap is negative if that
  /// failed.
  swept_move start() const {
    const measured given = measure({0, 0, 0});
    if (given.at.gap >= 0) return {with_skin_restored(given), 1, std::nullopt};
    return {freed(given), 1, given.nearest};
  }

  /// The same from `lift` above the start, if that frees it without taking it any higher.
  optional<body_position> raised_start(double lift) const {
    const measured raised = measure(slopes_.up() * lift);
    const body_position end = raised.at.gap >= 0 ? with_skin_restored(raised) : freed(raised);
    if (end.gap < 0 || slopes_.rise(end.offset) > lift + mul(skin_, 2) ||
        center_tunnels({0, 0, 0}, end.offset))
      return std::nullopt;
    return end;
  }

  /// The first obstacle within `reach` along a unit `direction`.
  optional<obstacle_ahead> look(const body_position& from, const dvec3& direction,
                                double reach) const {
    const solid guarded = grown(solid_at(from.offset), mul(from.gap, 0.5));
    auto question = along(guarded, direction * reach);
    ask_nearby(nearby_, question);
    if (!question.is_found) return std::nullopt;
    const dvec3& normal = question.contact.normal;
    const double guard = guarded.support_distance(normal) - nearby_.shape.support_distance(normal);
    const double closing = maximum(-dot(normal, direction), epsilon<double>);
    return obstacle_ahead{question.contact,
                          mul(reach, maximum(question.value, 0)) - (skin_ - guard) / closing};
  }

  /// Makes a motion that `look` found free, unless rounding would leave it in penetration.
  optional<body_position> arrive(const body_position& from, const dvec3& motion) const {
    const measured end = measure(from.offset + motion);
    if (end.at.gap < 0) return std::nullopt;
    return with_skin_restored(end);
  }

  /// Sweeps from a position free of penetration, and stops one skin short of any obstacle.
  swept_move advance(const body_position& from, const dvec3& motion) const {
    const double distance = length(motion);
    swept_move made{from, 1, std::nullopt};
    if (!(distance > 0)) return made;
    // Looking past the end also finds obstacles that the motion would bring within one skin.
    const auto ahead = look(from, motion / distance, distance + mul(skin_, 4));
    if (ahead && ahead->room < distance)
      made = {from, maximum(ahead->room, 0) / distance, ahead->contact};
    if (made.obstacle && ahead->room < mul(skin_, 0x1p-10)) return {from, 0, made.obstacle};
    const measured end = measure(from.offset + motion * made.fraction);
    if (end.at.gap < 0) return {from, 0, made.obstacle};
    made.end = with_skin_restored(end);
    // A slow or glancing approach uses up the skin before any sweep meets the surface.
    if (!made.obstacle && made.end.offset != end.at.offset && dot(end.nearest.normal, motion) < 0)
      return {made.end, 1, end.nearest, end.at.offset - made.end.offset};
    return made;
  }

  /// Sweeps a sphere of an eighth of a skin. If it starts in an obstacle, the normal is zero.
  optional<surface_contact> probe(const dvec3& from, const dvec3& path) const {
    const capsule_shape ball = probe_at(from);
    auto question = along(ball, path);
    ask_target(question);
    if (!question.is_found) return std::nullopt;
    if (question.value < 0) question.contact.normal = {0, 0, 0};
    return question.contact;
  }

private:
  /// Contacts that one depenetration takes in turn: out of an obstacle, and out of the skin.
  static constexpr int max_pushes = 16, max_skin_pushes = 4;
  static_assert(max_pushes <= clip_planes::capacity);

  static constexpr bool has_corners = std::is_same_v<solid, box_shape>;

  enum class push_along : std::uint8_t { push_direction, normal, face };

  struct measured {
    body_position at;
    surface_contact nearest;  ///< If the gap is less than the skin.
    corners<double> triangle;
  };

  solid solid_at(const dvec3& offset) const {
    return placed_like(nearby_.shape, moved_by(start_, offset));
  }

  capsule_shape probe_at(const dvec3& center) const {
    return {center, {0, 0, 0}, mul(skin_, 0.125)};
  }

  template <class Solid>
  obstacle_question<scalar, Solid> along(const Solid& shape, const dvec3& path) const {
    return {nearby_.source, sides_, shape, make_motion<double>(shape, path), 0, end_of_sweep};
  }

  /// A gap of at least this part of the wanted one is left as it is.
  static double enough(double wanted) { return mul(wanted, 0.875); }

  measured measure(const dvec3& offset) const {
    const solid shape = solid_at(offset);
    obstacle_question<scalar, solid> question{nearby_.source, sides_,       shape, {},
                                              enough(skin_),  enough(skin_)};
    ask_nearby(nearby_, question);
    return {
        {offset, question.is_found ? question.value : skin_}, question.contact, question.triangle};
  }

  /// Whether a box is heading past an edge, such as a door's jamb, and not into it. Restoring the
  /// skin would push it back out of a passage that it fits. A face this steeply ahead would be met.
  bool is_passing(const measured& from) const {
    const dvec3& normal = from.nearest.normal;
    if (!has_corners || dot(normal, heading_) > -0.25 || slopes_.is_floor(normal)) return false;
    const auto ahead = look(from.at, heading_, mul(skin_, 4));
    return !ahead || slopes_.is_floor(ahead->contact.normal);
  }

  /// Opens the gap to one skin, or to a smaller gap where there is no room for that.
  body_position with_skin_restored(const measured& from) const {
    if (from.at.gap >= enough(skin_) || is_passing(from)) return from.at;
    if (const auto end = push_out(from, skin_, push_along::push_direction)) return *end;
    for (const double part : {1.0, 0.25}) {
      if (const auto end = push_out(from, mul(skin_, part), push_along::normal)) return *end;
    }
    return from.at;
  }

  /// The shortest way out of one triangle may lead along the surface that it is part of, so the way
  /// along the faces' normals is tried too, and wins a tie.
  body_position freed(const measured& from) const {
    if (from.at.gap > -skin_) {
      if (const auto end = push_out(from, skin_, push_along::push_direction)) return *end;
    }
    for (const double part : {1.0, 0.25, 0.0}) {
      const auto by_face = push_out(from, mul(skin_, part), push_along::face);
      const auto by_normal = push_out(from, mul(skin_, part), push_along::normal);
      if (by_face && !(by_normal && length(by_normal->offset) + skin_ < length(by_face->offset)))
        return *by_face;
      if (by_normal) return *by_normal;
    }
    return from.at;
  }

  /// The minimum translation that opens a gap of `wanted`. Contact planes are added deepest first,
  /// so a flat surface's internal edges are out of contact before their normals could be used.
  optional<body_position> push_out(const measured& from, double wanted, push_along how) const {
    // For the sake of its skin alone, a body is not squeezed back out of a passage that it fits.
    const capsule_shape whole = nearby_.shape.bounding_capsule();
    const double farthest = from.at.gap >= 0
                                ? mul(wanted - from.at.gap, 3)
                                : mul(length(whole.half_axis) + whole.radius + skin_, 2);
    clip_planes planes;
    measured now = from;
    for (int pushes = 0; now.at.gap < enough(wanted); ++pushes) {
      if (pushes == (from.at.gap < 0 ? max_pushes : max_skin_pushes)) return std::nullopt;
      dvec3 normal = now.nearest.normal;
      double gap = now.at.gap;
      if (const dvec3 face = area_normal(now.triangle);
          how == push_along::face && gap < 0 && face != dvec3{0, 0, 0}) {
        const solid shape = solid_at(now.at.offset);
        normal = normalized(dot(face, shape.center - now.triangle.a) < 0 ? -face : face);
        gap = -penetration_along(shape, now.triangle, normal);
      }
      const dvec3 way = how == push_along::push_direction ? slopes_.push_direction(normal) : normal;
      planes.add(way, dot(way, now.at.offset - from.at.offset) + (wanted - gap) / dot(way, normal));
      dvec3 push{0, 0, 0};
      if (!planes.project(push) || !(length(push) <= farthest)) return std::nullopt;
      now = measure(from.at.offset + push);
    }
    if (tunnels(from.at, now.at.offset - from.at.offset)) return std::nullopt;
    return now.at;
  }

  /// Whether a push tunnels through an obstacle. It tests a thinner body, or only its centre if the
  /// body starts in penetration.
  bool tunnels(const body_position& from, const dvec3& push) const {
    if (push == dvec3{0, 0, 0}) return false;
    if (from.gap < 0) return center_tunnels(from.offset, push);
    if (length(push) <= mul(radius_, 0.5)) return false;
    const solid core = grown(solid_at(from.offset), mul(radius_, -0.5));
    auto question = along(core, push);
    ask_target(question);
    return question.is_found;
  }

  /// The centre may leave an obstacle that it is in, but not meet another.
  bool center_tunnels(const dvec3& offset, const dvec3& push) const {
    if (push == dvec3{0, 0, 0}) return false;
    const capsule_shape ball = probe_at(nearby_.shape.center + offset);
    auto question = along(ball, push);
    question.skips_overlaps = true;
    ask_target(question);
    return question.is_found;
  }

  const slope_limit& slopes_;
  const one_way_rule& sides_;
  Shape start_;
  double radius_, skin_, foot_;
  dvec3 heading_ = {};
  nearby_obstacles<scalar, solid> nearby_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
