// Two hulls, seen in the axes of the first.

/// A point of each hull, by its number.
struct point_pair {
  std::uint32_t own, other;
};

struct facing_hulls {
  const hull_view &own, &other;
  matrix3<double> axes;  ///< Of the other.
  dvec3 origin;

  COLLIDRA_INLINE static facing_hulls of(const minkowski_difference& pair) {
    const matrix3<double>&first = pair.target.axes, &second = pair.shape.axes;
    return {*pair.target.hull,
            *pair.shape.hull,
            {transposed_times(first, second.x), transposed_times(first, second.y),
             transposed_times(first, second.z)},
            transposed_times(first, pair.offset)};
  }

  COLLIDRA_INLINE facing_hulls reversed() const {
    const auto& [x, y, z] = axes;
    return {other,
            own,
            {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}},
            -transposed_times(axes, origin)};
  }

  COLLIDRA_INLINE dvec3 other_point(std::uint32_t number) const {
    return origin + times(axes, other.scanned_point(number));
  }

  /// The other hull's point that lies least far along a direction.
  COLLIDRA_INLINE std::uint32_t lowest_of_other(const dvec3& direction) const {
    return scan_for_support(other, four(transposed_times(axes, -direction)));
  }

  COLLIDRA_INLINE minkowski_point difference(const point_pair& ends) const {
    const dvec3 on_own = own.scanned_point(ends.own);
    return {other_point(ends.other) - on_own, on_own};
  }

  /// Four of the other hull's vectors, in these axes.
  COLLIDRA_INLINE quad_vec turned(const quad_vec& v) const {
    return four(axes.x) * v.x + four(axes.y) * v.y + four(axes.z) * v.z;
  }
};
