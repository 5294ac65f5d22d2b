// A path over a height field, in grid space.
#pragma once

#include <cstdint>

#include "../traverse/walk.hpp"
#include "layout.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// With the column's coordinate first, then the height, and then the row's.
template <class T>
COLLIDRA_INLINE four_of<T> in_grid_axes(const height_grid<T>& grid, const vec3<T>& v) {
  return grid.up_axis == 1 ? packed(v) : four_of<T>::of(v.x, v.z, v.y, 0);
}

template <class T>
COLLIDRA_INLINE four_of<T> in_grid_space(const field_layout<T>& layout, const vec3<T>& point) {
  return (in_grid_axes(layout.grid, point) - four_of<T>::load(layout.frame.origin)) *
         four_of<T>::load(layout.frame.scale);
}

/// The cell that is nearest to a point of grid space, as its column, 0, its row and 0. A NaN gives
/// the first.
template <class T>
COLLIDRA_INLINE void find_cell(const grid_frame<T>& frame, const four_of<T>& point, int (&out)[4]) {
  T inside[4];
  minimum(maximum(four_of<T>::all(0), point), four_of<T>::load(frame.last_cell)).store(inside);
  for (int axis = 0; axis < 4; ++axis) out[axis] = static_cast<int>(inside[axis]);
}

/// The cells of a box in grid space, or the nearest. NaN stands for no bound.
template <class T>
COLLIDRA_INLINE grid_rectangle cells_between(const grid_frame<T>& frame, const four_of<T>& lo,
                                             const four_of<T>& hi) {
  int first[4], last[4];
  find_cell(frame, lo, first);
  find_cell(frame, minimum(four_of<T>::load(frame.last_cell), hi), last);
  const auto number = [](int at) { return static_cast<std::uint32_t>(at); };
  return {{number(first[0]), number(last[0])}, {number(first[2]), number(last[2])}};
}

COLLIDRA_INLINE index_range range_between(int a, int b) {
  return {static_cast<std::uint32_t>(minimum(a, b)), static_cast<std::uint32_t>(maximum(a, b))};
}

/// In cells. The samples under a shorter path are prefetched all at once.
inline constexpr int short_path = 16;

/// The blocks go first, or they would queue behind the samples.
template <class T>
COLLIDRA_INLINE void prefetch_path(const height_field_source<T>& source, const swept_box<T>& path,
                                   T limit) {
  using axes = four_of<T>;
  if (source.layout == nullptr) return;
  const field_layout<T>& layout = *source.layout;
  const axes scale = axes::load(layout.frame.scale);
  const axes motion = in_grid_axes(layout.grid, path.direction) * scale * axes::all(limit / 2);
  const axes half = abs(motion) + in_grid_axes(layout.grid, path.half_extent) * scale;
  if ((bits(half < axes::all(T{short_path} / 2)) & 5) != 5) return;
  const axes middle = in_grid_space(layout, path.origin) + motion;
  const grid_rectangle cells = cells_between(layout.frame, middle - half, middle + half);
  constexpr unsigned shift = block_shift(0);
  prefetch(&block_at(layout, 0, cells.columns.first >> shift, cells.rows.first >> shift));
  prefetch(&block_at(layout, 0, cells.columns.last >> shift, cells.rows.last >> shift));
  prefetch_samples(layout.grid, cells);
}

enum class path_course : std::uint8_t { misses, crosses, needs_tree };

/// `u` is the level axis that the path moves faster along, `v` the other, and `h` the height. `u`
/// is negated where the path would run backward on it. A slice is the cells between two whole
/// numbers of `u`, its lines, and is named by the lower.
template <class T>
struct grid_path {
  T u, v, h;  ///< At time 0.
  /// Half the moving box, and all rounding.
  T u_pad, h_pad;
  /// How far the box reaches from its centre's path, in `v` and in `h`, at any one `u`.
  T v_reach, h_reach;
  T u_speed, h_step, time_per_h;
  T slope, rise;  ///< Of `v` and of `h`, by `u`. The rise may be infinite.
  T entry, exit;  ///< The times between which it is in the field's bounds.
  int u_axis;     ///< 0 for columns, and 1 for rows.
  int mirror;     ///< -1 if `u` is negated, or else 0. A slice's cells are at `slice ^ mirror`.
  int first_slice, last_slice;
  int least_v, greatest_v;  ///< Of the cells that it crosses.

  /// The members are set only if it `crosses`. The tree is left a wide shape, which it culls
  /// better, and a path where overflow could tell.
  COLLIDRA_INLINE path_course set(const field_layout<T>& layout, const swept_box<T>& path,
                                  T limit) {
    using axes = four_of<T>;
    const grid_frame<T>& frame = layout.frame;
    const axes zero = axes::all(0), scale = axes::load(frame.scale);
    const axes from = in_grid_space(layout, path.origin);
    const axes direction = in_grid_axes(layout.grid, path.direction);
    const axes speed = maximum(abs(direction) * scale, axes::all(least_grid_speed<T>));
    const axes sign = select(direction < zero, axes::all(-1), axes::all(1));
    const axes half = in_grid_axes(layout.grid, path.half_extent) * scale;
    const axes size = abs(in_grid_axes(layout.grid, path.origin)) * scale + half;
    const axes pad = half + size * axes::all(16 * epsilon<T>) + axes::load(frame.error_bound);

    // The slab test of the field's bounds.
    const axes slowness = axes::all(1) / speed, start = from * sign;
    const axes a = axes::load(frame.sides[0]) * sign, b = axes::load(frame.sides[1]) * sign;
    const axes entries = (minimum(a, b) - (start + pad)) * slowness;
    const vec3<T> exits = first_three((maximum(a, b) - (start - pad)) * slowness);
    exit = minimum(minimum(exits.x, exits.y), minimum(exits.z, widened(limit)));
    const axes is_in_range =
        abs(from) + speed + axes::of(0, 0, 0, exit) < axes::all(far_in_grid<T>);
    if (COLLIDRA_UNLIKELY(bits(is_in_range & (pad < axes::of(frame.widest, far_in_grid<T>,
                                                             frame.widest, far_in_grid<T>))) != 15))
      return path_course::needs_tree;

    const axes step = speed * sign;
    axes tail = from - pad * sign;
    entry = 0;
    // A branch, so that a path from within the bounds does not wait for the division.
    if (COLLIDRA_UNLIKELY(bits(zero < entries) != 0 || exit < 0)) {
      const vec3<T> times = first_three(entries);
      entry = maximum(maximum(entry, times.x), maximum(times.y, times.z));
      if (entry > exit) return path_course::misses;
      tail = tail + step * axes::all(entry);
    }

    T speeds[4], starts[4], froms[4], steps[4], pads[4], slownesses[4];
    speed.store(speeds);
    start.store(starts);
    from.store(froms);
    step.store(steps);
    pad.store(pads);
    slowness.store(slownesses);
    u_axis = speeds[2] > speeds[0];
    const int at_u = 2 * u_axis, at_v = 2 - at_u;
    u = starts[at_u];
    v = froms[at_v];
    h = froms[1];
    u_speed = speeds[at_u];
    h_step = steps[1];
    time_per_h = first_three(slowness * sign).y;
    slope = steps[at_v] * slownesses[at_u];
    rise = h_step * slownesses[at_u];
    u_pad = pads[at_u];
    h_pad = pads[1];
    v_reach = pads[at_v] + abs(slope) * u_pad;
    h_reach = h_pad + abs(rise) * u_pad;
    mirror = -static_cast<int>(bits(direction < zero) >> at_u & 1);

    int first[4], last[4];
    find_cell(frame, tail, first);
    find_cell(frame, from + pad * sign + step * axes::all(exit), last);
    first_slice = first[at_u] ^ mirror;
    last_slice = last[at_u] ^ mirror;
    least_v = minimum(first[at_v], last[at_v]);
    greatest_v = maximum(first[at_v], last[at_v]);
    return path_course::crosses;
  }

  /// Whether the box gets to a slice by the time `limit`.
  COLLIDRA_INLINE bool reaches(int slice, T limit) const {
    return u + u_pad + minimum(exit, widened(limit)) * u_speed >= static_cast<T>(slice);
  }

  /// The slice that the box's back is in at a time, or the one before.
  COLLIDRA_INLINE int first_slice_at(T time) const {
    return static_cast<int>(u - u_pad + static_cast<T>(mirror) +
                            clamped(time, entry, exit) * u_speed);
  }

  /// Swaps the two where `u` is the row, without a branch.
  COLLIDRA_INLINE cell_place cell_at(int along_u, int along_v) const {
    const int swap = (along_u ^ along_v) & -u_axis;
    return {static_cast<std::uint32_t>(along_u ^ swap), static_cast<std::uint32_t>(along_v ^ swap)};
  }

private:
  /// A query's times have errors of their own.
  static COLLIDRA_INLINE T widened(T limit) { return limit * T{1 + 0x1p-12} + least_grid_speed<T>; }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
