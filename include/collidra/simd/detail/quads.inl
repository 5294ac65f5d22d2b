// Triangles are culled eight at a time in the mesh's scalar type. Those that remain are packed
// four to a register as doubles, where no product of floats overflows and slivers keep their shape.

using quad = pack<double, 4>;
using quad_vec = packed_vec<double, 4>;

COLLIDRA_INLINE quad four(double value) { return quad::all(value); }
COLLIDRA_INLINE quad_vec four(const dvec3& v) { return {four(v.x), four(v.y), four(v.z)}; }

/// Gathers the chosen lanes of a row of eight, as doubles.
template <class T>
COLLIDRA_INLINE quad pick(const T (&row)[8], std::uint32_t lane_bytes) {
  const lane_choice choice{lane_bytes, 0};
  const double values[4] = {row[choice.lane(0)], row[choice.lane(1)], row[choice.lane(2)],
                            row[choice.lane(3)]};
  return quad::load(values);
}

template <class T>
COLLIDRA_INLINE quad_vec pick(const T (&axes)[3][8], std::uint32_t lane_bytes) {
  return {pick(axes[0], lane_bytes), pick(axes[1], lane_bytes), pick(axes[2], lane_bytes)};
}

/// Four values in a row, as doubles.
template <class T>
COLLIDRA_INLINE quad load_quad(const T* values) {
  return quad::of(double{values[0]}, double{values[1]}, double{values[2]}, double{values[3]});
}

COLLIDRA_INLINE double slot_of(const quad& values, unsigned slot) {
  double all[4];
  values.store(all);
  return all[slot];
}

COLLIDRA_INLINE dvec3 slot_of(const quad_vec& v, unsigned slot) {
  return {slot_of(v.x, slot), slot_of(v.y, slot), slot_of(v.z, slot)};
}

COLLIDRA_INLINE quad only_slot(unsigned slot) {
  constexpr double numbers[] = {0, 1, 2, 3};
  return abs(quad::load(numbers) - four(slot)) < four(1);
}

/// The mask that `bits` turns into `slots`.
COLLIDRA_INLINE quad slots_in(unsigned slots) {
  static constexpr double pairs[4][2] = {{0, 0}, {1, 0}, {0, 1}, {1, 1}};
  const double *low = pairs[slots & 3], *high = pairs[slots >> 2 & 3];
  return four(0) < quad::of(low[0], low[1], high[0], high[1]);
}

/// Four triangles, relative to the query's centre, which preserves precision.
struct quad_triangles {
  quad_vec points[3];

  COLLIDRA_INLINE quad_vec edge(int from) const {
    return points[from == 2 ? 0 : from + 1] - points[from];
  }

  COLLIDRA_INLINE corners<double> in_slot(unsigned slot) const {
    return {slot_of(points[0], slot), slot_of(points[1], slot), slot_of(points[2], slot)};
  }

  /// Below this, a length is lost in the rounding of these coordinates.
  COLLIDRA_INLINE quad noise() const {
    return maximum(max_abs(points[0]), max_abs(points[1]), max_abs(points[2])) *
           four(relative_noise);
  }
};

template <class T>
COLLIDRA_INLINE quad_triangles pick(const T (&points)[3][3][8], lane_choice choice,
                                    const dvec3& center) {
  const quad_vec from = four(center);
  quad_triangles picked;
  picked.points[0] = pick(points[0], choice.lane_bytes) - from;
  picked.points[1] = pick(points[1], choice.lane_bytes) - from;
  picked.points[2] = pick(points[2], choice.lane_bytes) - from;
  return picked;
}

/// One triangle in every slot.
COLLIDRA_INLINE quad_triangles four(const corners<double>& triangle, const dvec3& center) {
  return {{four(triangle.a - center), four(triangle.b - center), four(triangle.c - center)}};
}
