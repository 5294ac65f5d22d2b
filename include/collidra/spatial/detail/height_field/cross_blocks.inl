// Follows a `grid_path` through the blocks of a height field, to where it is near the ground.

template <class T>
struct block_crossing {
  int slice;  ///< The first in which the path is within its blocks' heights.
  T last_u;   ///< Where it would leave those heights.
};

/// From the slice `first` on. If there is none up to `last`, the result's slice is after that.
template <class T>
COLLIDRA_INLINE block_crossing<T> cross_blocks(const field_layout<T>& layout,
                                               const grid_path<T>& path, unsigned level, int first,
                                               int last) {
  using four = four_of<T>;
  const block_level& blocks = layout.block_levels[level];
  const int shift = static_cast<int>(block_shift(level)), slices = 1 << shift;
  const auto side = static_cast<T>(slices), last_v = static_cast<T>(blocks.last[path.u_axis ^ 1]);

  // Over a block's length: the path's top, minus its bottom, and its least and greatest `v` in
  // blocks. Where the rise overflows, those of the whole path stand in.
  const four sides = four::of(1, -1, 1 / side, 1 / side);
  const four rate = four::of(path.rise, path.rise, path.slope, path.slope) * sides;
  const four half = abs(rate) * four::all(side / 2) +
                    four::of(path.h_reach, path.h_reach, path.v_reach, path.v_reach) * abs(sides);
  const four base = four::of(path.h, path.h, path.v, path.v) * sides + half * four::of(1, 1, -1, 1);
  const T h_in = path.h + path.h_step * path.entry, h_out = path.h + path.h_step * path.exit;
  const four most = four::of(maximum(h_in, h_out) + path.h_pad, path.h_pad - minimum(h_in, h_out),
                             last_v, last_v);
  const four least = four::of(-largest<T>, -largest<T>, 0, 0);

  // Each load also takes the next block, which is ignored.
  const std::ptrdiff_t strides[2] = {2, 2 * (blocks.last[0] + 1)};
  const std::ptrdiff_t u_stride = strides[path.u_axis], v_stride = strides[path.u_axis ^ 1];
  const T* const all = layout.blocks[blocks.first].sides;
  std::ptrdiff_t line = ((first >> shift) ^ path.mirror) * u_stride;
  int start = first & -slices;
  four middle = four::all(static_cast<T>(start) + side / 2);
  do {
    const four range = maximum(least, minimum(most, base + (middle - four::all(path.u)) * rate));
    T values[4];
    range.store(values);
    const auto a = static_cast<std::ptrdiff_t>(values[2]),
               b = static_cast<std::ptrdiff_t>(values[3]);
    const T* const row = all + line;
    four heights = minimum(four::load(row + a * v_stride), four::load(row + b * v_stride));
    if (COLLIDRA_UNLIKELY(b - a > 1))
      heights = minimum(heights, four::load(row + (a + 1) * v_stride));
    if ((bits(range < heights) & 3) == 0) {
      const vec3<T> bounds = first_three(heights);
      const T to_lo = (bounds.x - path.h_pad - path.h) * path.time_per_h;
      const T to_hi = (path.h_pad - bounds.y - path.h) * path.time_per_h;
      const T last_u = path.u + path.u_pad + maximum(to_lo, to_hi) * path.u_speed;
      if (!COLLIDRA_UNLIKELY(last_u < static_cast<T>(first))) {
        const int slice = path.first_slice_at(minimum(to_lo, to_hi));
        return {clamped(slice, maximum(first, start), start + slices - 1), last_u};
      }
    }
    line += (path.mirror | 1) * u_stride;
    middle = middle + four::all(side);
  } while ((start += slices) <= last);
  return {start, 0};
}

/// How many blocks are tried before those of the next level.
inline constexpr int blocks_in_a_run = 16;

template <class T>
COLLIDRA_INLINE int end_of_run(const grid_path<T>& path, unsigned level, int slice) {
  return minimum(slice + (blocks_in_a_run << block_shift(level)), path.last_slice);
}

/// By the larger blocks: up a level after a run that is clear, and down at a block that is not.
template <class T>
COLLIDRA_NOINLINE int skip_far(const field_layout<T>& layout, const grid_path<T> path, int slice) {
  for (unsigned level = 1; level != 0 && slice <= path.last_slice;) {
    const int last = end_of_run(path, level, slice);
    slice = cross_blocks(layout, path, level, slice, last).slice;
    level = slice <= last ? level - 1 : level + 1;
  }
  return slice;
}

/// From `slice` on. If there is none, the result's slice is after the path's last.
template <class T>
COLLIDRA_INLINE block_crossing<T> next_block_crossing(const field_layout<T>& layout,
                                                      const grid_path<T>& path, int slice) {
  while (slice <= path.last_slice) {
    const int last = end_of_run(path, 0, slice);
    const block_crossing<T> found = cross_blocks(layout, path, 0, slice, last);
    if (!COLLIDRA_UNLIKELY(found.slice > last && last != path.last_slice)) return found;
    slice = skip_far(layout, path, found.slice);
  }
  return {slice, 0};
}
