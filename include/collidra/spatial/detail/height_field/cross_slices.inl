// Tests a `grid_path` against the samples themselves, with eight of its lines in the lanes.

/// In each lane a run of cells along `v`, as their numbers or as their first samples' offsets.
struct cell_runs {
  int least[8], greatest[8];
};

template <class T>
struct sample_bounds {
  lanes<T> lo, hi;
};

/// Of the samples beside each run of cells, which are `stride` apart. The path is `width` wide.
template <class T, class Sample>
COLLIDRA_INLINE sample_bounds<T> bound_samples(const Sample* samples, cell_runs runs, int stride,
                                               T width) {
  const Sample* const after = samples + stride;
  const lanes<T> first = gather<T>(samples, runs.least), last = gather<T>(after, runs.greatest);
  const lanes<T> second = gather<T>(after, runs.least);
  sample_bounds<T> out{minimum(first, last, second), maximum(first, last, second)};
  do {
    for (int lane = 0; lane < 8; ++lane)
      runs.least[lane] = minimum(runs.least[lane] + stride, runs.greatest[lane]);
    const lanes<T> next = gather<T>(after, runs.least);
    out = {minimum(out.lo, next), maximum(out.hi, next)};
  } while (COLLIDRA_UNLIKELY((width -= 1) >= 1));
  return out;
}

/// The same for samples that are not of type `T`.
template <class T>
COLLIDRA_NOINLINE void bound_other_samples(const height_grid<T>& grid, const cell_runs& runs,
                                           int stride, T width, sample_bounds<T>& out) {
  using other_scalar = std::conditional_t<std::is_same_v<T, float>, double, float>;
  if (grid.type == sample_type::uint16) {
    out = bound_samples(static_cast<const std::uint16_t*>(grid.samples), runs, stride, width);
  } else if (grid.type == sample_type::int16) {
    out = bound_samples(static_cast<const std::int16_t*>(grid.samples), runs, stride, width);
  } else {
    out = bound_samples(static_cast<const other_scalar*>(grid.samples), runs, stride, width);
  }
}

inline constexpr int slices_at_once = 7;

/// A bit for each slice, from `first` and before `end`, in which the path may meet the surface. It
/// does not where, on both lines, it passes on the same side of the samples. `cells` gets those
/// that it crosses in the two slices beside each line.
template <class T>
COLLIDRA_INLINE unsigned cross_slices(const height_grid<T>& grid, const grid_path<T>& path,
                                      int first, int end, cell_runs& cells) {
  const lanes<T> to_line = splat(static_cast<T>(first) - path.u) +
                           lanes<T>::of(T{0}, T{1}, T{2}, T{3}, T{4}, T{5}, T{6}, T{7});
  const lanes<T> drift = to_line * splat(path.slope);
  const T half = abs(path.slope) + path.v_reach;
  T least_v[8], greatest_v[8];
  (drift + splat(path.v - half)).store(least_v);
  (drift + splat(path.v + half)).store(greatest_v);

  const int strides[2] = {1, static_cast<int>(grid.row_stride)};
  const int u_stride = strides[path.u_axis] * (path.mirror | 1),
            v_stride = strides[path.u_axis ^ 1];
  cell_runs offsets;
  for (int lane = 0; lane < 8; ++lane) {
    const int line = minimum(first + lane, end) * u_stride;
    cells.least[lane] = clamped(static_cast<int>(least_v[lane]), path.least_v, path.greatest_v);
    cells.greatest[lane] =
        clamped(static_cast<int>(greatest_v[lane]), path.least_v, path.greatest_v);
    offsets.least[lane] = line + cells.least[lane] * v_stride;
    offsets.greatest[lane] = line + cells.greatest[lane] * v_stride;
  }
  sample_bounds<T> samples;
  if (grid.type == sample_type_of<T>) {
    samples = bound_samples(static_cast<const T*>(grid.samples), offsets, v_stride, 2 * half);
  } else {
    bound_other_samples(grid, offsets, v_stride, 2 * half, samples);
  }

  // The scale may be negative. Where the rise overflows, both comparisons fail.
  const lanes<T> a = coordinates_at(grid.height, samples.lo),
                 b = coordinates_at(grid.height, samples.hi);
  const lanes<T> h = splat(path.h) + to_line * splat(path.rise), reach = splat(path.h_reach);
  const unsigned above = bits(h - reach > maximum(a, b)), below = bits(h + reach < minimum(a, b));
  return ~((above & above >> 1) | (below & below >> 1)) & ((1U << (end - first)) - 1);
}
