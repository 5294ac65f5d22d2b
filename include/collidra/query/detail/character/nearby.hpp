// The obstacles near a move, gathered once, and the two questions that a move asks of them: the
// first impact along a path, and the nearest obstacle. A question that reaches beyond what was
// gathered, or any question if there was too much to gather, walks the target instead.
#pragma once

#include <cstdint>
#include <optional>

#include "../../sweep.hpp"
#include "hits.hpp"
#include "one_way.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Two separating planes for each of eight triangles. Once the shape has moved by `offset`, it is
/// at least `gap - dot(toward, offset)` from the triangle, by either.
template <class T>
struct gap_bounds8 {
  T toward[2][3][8], gaps[2][8];
};

template <class T>
struct nearby_block {
  triangles8<T> triangles;
  gap_bounds8<T> planes;
  std::uint32_t ids[8], instances[8];
};

/// All that a shape can touch while its offset is within `reach` of the segment `from`, `to`.
template <class T, class Shape>
struct nearby_obstacles {
  static constexpr unsigned most_triangles = sizeof(T) == 4 ? 384 : 192, most_pieces = 32;

  struct piece {
    const convex* solid;
    scene_candidate id;
  };

  const obstacle_source<T>& source;
  Shape shape;
  dvec3 from, to;
  double reach;
  bool is_complete = false;
  unsigned triangle_count = 0, piece_count = 0;
  piece pieces[most_pieces];
  nearby_block<T> blocks[most_triangles / 8];

  // A constructor, since an aggregate would have its arrays cleared.
  nearby_obstacles(const obstacle_source<T>& target, const Shape& start)
      : source(target), shape(start), from{}, to{}, reach(0) {}

  bool covers(const dvec3& offset, double margin) const {
    const dvec3 line = to - from;
    const double along = dot(offset - from, line), span = dot(line, line);
    const dvec3 aside = offset - from - line * (along <= 0 ? 0 : along >= span ? 1 : along / span);
    return is_complete && margin <= reach &&
           dot(aside, aside) <= mul(reach - margin, reach - margin);
  }
};

/// The state of one question. `rank` is a time for a path and a gap for a place, and only falls.
template <class T, class Shape>
struct obstacle_question {
  const obstacle_source<T>& source;
  const one_way_rule& sides;
  const Shape& shape;
  sweep_motion motion;  ///< Its path is zero for a place.
  double margin;        ///< For a place: what is farther is not wanted.
  double rank;
  double value = 0;  ///< The rank before rounding.
  bool is_found = false;
  bool skips_overlaps = false;  ///< For a path: what the shape starts in is not wanted.
  surface_contact contact = {};
  corners<double> triangle = {};

  bool is_path() const { return motion.path != dvec3{0, 0, 0}; }
  double last_time() const { return mul(clamped(rank, 0, 1), 1 + 0x1p-20); }

  bool is_beaten_by(double other, const scene_candidate& id) const {
    if (skips_overlaps && other < 0) return false;
    const double other_rank = rank_of<T>(other);
    return other_rank < rank || (other_rank == rank && (!is_found || precedes(id, contact.id)));
  }

  void take(double other, const surface_contact& where, const corners<double>& its_corners) {
    rank = rank_of<T>(other);
    value = other;
    is_found = true;
    contact = where;
    triangle = its_corners;
  }

  COLLIDRA_NOINLINE void try_piece(const convex& solid, const scene_candidate& id) {
    const dvec3 middle = shape.center + motion.path * 0.5;
    const dvec3 apart =
        abs(solid.center - middle) - (solid.reach() + shape.reach() + abs(motion.path) * 0.5);
    const double noise = mul(max_abs(middle) + max_abs(solid.center), relative_noise);
    if (maximum(maximum(apart.x, apart.y), apart.z) > margin + noise) return;
    const convex moved = as_convex(shape);
    const minkowski_difference pair(solid, moved);
    if (is_path()) {
      const impact found = find_impact(pair, motion, end_of_sweep);
      if (is_beaten_by(found.time, id))
        take(found.time, {id, solid.center + found.on_target, found.normal}, {});
    } else if (const proximity found = find_proximity(pair, margin); is_beaten_by(found.gap, id)) {
      take(found.gap, {id, solid.center + found.on_target, found.normal}, {});
    }
  }
};

/// How far a shape can stick out of a `base` of its kind that has the same centre.
inline double excess_over(const capsule_shape& base, const capsule_shape& shape) {
  return maximum(shape.radius - base.radius, 0) + mul(max_abs(shape.half_axis - base.half_axis), 2);
}

inline double excess_over(const box_shape& base, const box_shape& shape) {
  return length(shape.half_extents - base.half_extents);
}

template <class T, class Shape>
swept_box<T> box_along(const Shape& shape, const dvec3& path, double margin) {
  return {convert<T>(shape.center), convert<T>(path),
          convert<T>((shape.reach() + dvec3{margin, margin, margin}) * (1 + 0x1p-20))};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../query/detail/character/nearby.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class T, class Shape>
void ask_target(obstacle_question<T, Shape>& question) {
  on_active_backend([&](auto tag) { answer_by_walk(tag, question); });
}

template <class T, class Shape>
void ask_nearby(const nearby_obstacles<T, Shape>& nearby, obstacle_question<T, Shape>& question) {
  const dvec3 offset = question.shape.center - nearby.shape.center;
  const double margin = excess_over(nearby.shape, question.shape) + question.margin;
  if (!nearby.covers(offset, margin) || !nearby.covers(offset + question.motion.path, margin))
    return ask_target(question);
  for (unsigned i = 0; i < nearby.piece_count; ++i)
    question.try_piece(*nearby.pieces[i].solid, nearby.pieces[i].id);
  on_active_backend([&](auto tag) { answer_from_blocks(tag, nearby, offset, margin, question); });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
