// A kinematic character controller: depenetrate, collide and slide, step up, and snap to ground.
#pragma once

#include <optional>
#include <type_traits>

#include "../geometry/shapes.hpp"
#include "detail/character/controller.hpp"
#include "move_options.hpp"

namespace collidra {

/// The result of a move through a scene.
template <class Shape>
struct scene_move_result : move_result<Shape> {
  std::uint32_t instance;  ///< The member that is its ground, or `no_instance`.
  std::uint32_t piece;     ///< Which of that member's convex shapes; otherwise 0.
};

namespace detail {

template <class Target, class Shape, class Host = typename host_shape<Shape>::type>
using move_result_t =
    std::conditional_t<is_scene<Target>, scene_move_result<Host>, move_result<Host>>;

struct ignore_hits {
  template <class Hit>
  COLLIDRA_INLINE void operator()(const Hit& /*hit*/) const {}
};

inline namespace COLLIDRA_ISA {

template <class Vec>
ground_hit<Vec> to_ground_hit(const surface_contact& ground) {
  return {ground.id.triangle, to_host<Vec>(ground.point),
          to_host<Vec>(without_minus_zero(ground.normal))};
}

template <class Vec, class Visitor>
void report_hits(const hit_list& hits, Visitor& visit) {
  for (const hit_list::hit& hit : hits) {
    if (!report(visit,
                move_hit<Vec>{to_host<Vec>(hit.point), to_host<Vec>(without_minus_zero(hit.normal)),
                              hit.id.triangle, hit.id.instance, hit.id.piece, hit.kind}))
      return;
  }
}

template <class Target, class Shape, class Vec, class Options, class Visitor>
move_result_t<Target, Shape> move_shape(const Target& target, const Shape& shape, const Vec& motion,
                                        Options& options, Visitor& visit) {
  using vector = vector_t<Vec>;
  const move_options<> settings = settings_of_move(options);
  const auto start = own_shape(shape);
  hit_list hits;
  const auto end = with_obstacles<vector>(
      target, filter_of_move(options), settings.layers, [&](const auto& source) {
        return make_move(source, start, widen(from_host(motion)), settings, hits);
      });
  move_result<typename host_shape<Shape>::type> moved{
      host_shape<Shape>::from(end.shape),
      to_host<vector>(end.stuck ? dvec3{0, 0, 0} : anchor_of(end.shape) - anchor_of(start)),
      std::nullopt, end.stuck};
  if (end.ground) moved.ground = isa_local{to_ground_hit<vector>(*end.ground)};
  if constexpr (!std::is_same_v<Visitor, ignore_hits>) report_hits<vector>(hits, visit);
  if constexpr (is_scene<Target>) {
    return {moved, end.ground ? end.ground->id.instance : no_instance,
            end.ground ? end.ground->id.piece : 0};
  } else {
    return moved;
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Moves a capsule by as much of `motion` as the target allows: an index, a convex shape or a
/// scene. Gravity is the caller's to add to the motion. `options` is a filter or a `move_options`.
/// From a clear start, the capsule never crosses a solid surface and never ends inside one.
///
/// Once the move is over, `visit(move_hit)` is called for each thing that it hit, in order, until
/// it returns false. The result is a `move_result`, or for a scene a `scene_move_result`.
template <class Target, class Vec, class Options = keep_all, class Visitor = detail::ignore_hits>
detail::move_result_t<Target, capsule<Vec>> move_and_slide(const Target& target,
                                                           const capsule<Vec>& shape,
                                                           const detail::exactly<Vec>& motion,
                                                           Options&& options = {},
                                                           Visitor&& visit = {}) {
  return detail::move_shape(target, shape, motion, options, visit);
}

/// The same for a sphere.
template <class Target, class Vec, class Options = keep_all, class Visitor = detail::ignore_hits>
detail::move_result_t<Target, sphere<Vec>> move_and_slide(const Target& target,
                                                          const sphere<Vec>& shape,
                                                          const detail::exactly<Vec>& motion,
                                                          Options&& options = {},
                                                          Visitor&& visit = {}) {
  return detail::move_shape(target, shape, motion, options, visit);
}

/// The same for a box, which keeps its rotation. Its least half extent serves as its radius.
template <class Target, class Vec, class Options = keep_all, class Visitor = detail::ignore_hits>
detail::move_result_t<Target, box<Vec>> move_and_slide(const Target& target, const box<Vec>& shape,
                                                       const detail::exactly<Vec>& motion,
                                                       Options&& options = {},
                                                       Visitor&& visit = {}) {
  return detail::move_shape(target, shape, motion, options, visit);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
