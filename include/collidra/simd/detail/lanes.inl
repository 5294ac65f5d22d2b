// The SIMD types of the kernels: packs of scalars, and vectors in structure-of-arrays (SoA) form.
// They are eight lanes wide unless said otherwise.

// Keeps the scalar overloads visible beside the SIMD ones.
using detail::abs;
using detail::max_abs;
using detail::maximum;
using detail::minimum;
using detail::square_root;

template <class T>
using lanes = pack<T, 8>;

template <class T>
COLLIDRA_INLINE lanes<T> splat(T value) {
  return lanes<T>::all(value);
}

template <class T>
COLLIDRA_INLINE const lanes<T>& splat(const lanes<T>& values) {
  return values;
}

template <class T, int Width>
COLLIDRA_INLINE pack<T, Width> operator-(COLLIDRA_ARG(pack<T, Width>) a) {
  return pack<T, Width>::all(0) - a;
}

template <class T, int Width>
COLLIDRA_INLINE pack<T, Width> operator>(COLLIDRA_ARG(pack<T, Width>) a,
                                         COLLIDRA_ARG(pack<T, Width>) b) {
  return b < a;
}

template <class T, int Width>
COLLIDRA_INLINE pack<T, Width> operator>=(COLLIDRA_ARG(pack<T, Width>) a,
                                          COLLIDRA_ARG(pack<T, Width>) b) {
  return b <= a;
}

template <class T, int Width>
COLLIDRA_INLINE pack<T, Width> minimum(COLLIDRA_ARG(pack<T, Width>) a,
                                       COLLIDRA_ARG(pack<T, Width>) b,
                                       COLLIDRA_ARG(pack<T, Width>) c) {
  return minimum(minimum(a, b), c);
}

template <class T, int Width>
COLLIDRA_INLINE pack<T, Width> maximum(COLLIDRA_ARG(pack<T, Width>) a,
                                       COLLIDRA_ARG(pack<T, Width>) b,
                                       COLLIDRA_ARG(pack<T, Width>) c) {
  return maximum(maximum(a, b), c);
}

/// Takes NaN to 0.
template <class T, int Width>
COLLIDRA_INLINE pack<T, Width> saturate(COLLIDRA_ARG(pack<T, Width>) value) {
  return minimum(maximum(pack<T, Width>::all(0), value), pack<T, Width>::all(1));
}

/// `maximum` and `minimum` for times along a path: of two negative times, either may come back.
template <class T>
COLLIDRA_INLINE lanes<T> later(const lanes<T>& a, const lanes<T>& b) {
  return maximum(b, a);
}

template <class T>
COLLIDRA_INLINE lanes<T> earlier(const lanes<T>& a, const lanes<T>& b) {
  return minimum(b, a);
}

/// The lanes where `entry <= exit`, for an `entry` that is not negative. Others may become NaN.
template <class T>
COLLIDRA_INLINE unsigned slab_hit_mask(lanes<T>& entry, const lanes<T>& exit) {
  return bits(entry <= exit);
}

template <class T, int Width>
struct packed_vec {
  pack<T, Width> x, y, z;

  friend COLLIDRA_INLINE packed_vec operator+(COLLIDRA_ARG(packed_vec) a,
                                              COLLIDRA_ARG(packed_vec) b) {
    return {a.x + b.x, a.y + b.y, a.z + b.z};
  }

  friend COLLIDRA_INLINE packed_vec operator-(COLLIDRA_ARG(packed_vec) a,
                                              COLLIDRA_ARG(packed_vec) b) {
    return {a.x - b.x, a.y - b.y, a.z - b.z};
  }

  friend COLLIDRA_INLINE packed_vec operator*(COLLIDRA_ARG(packed_vec) v,
                                              COLLIDRA_ARG(pack<T, Width>) factor) {
    return {v.x * factor, v.y * factor, v.z * factor};
  }

  friend COLLIDRA_INLINE pack<T, Width> dot(COLLIDRA_ARG(packed_vec) a,
                                            COLLIDRA_ARG(packed_vec) b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  }

  friend COLLIDRA_INLINE packed_vec cross(COLLIDRA_ARG(packed_vec) a, COLLIDRA_ARG(packed_vec) b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }

  friend COLLIDRA_INLINE packed_vec select(COLLIDRA_ARG(pack<T, Width>) mask,
                                           COLLIDRA_ARG(packed_vec) yes,
                                           COLLIDRA_ARG(packed_vec) no) {
    return {select(mask, yes.x, no.x), select(mask, yes.y, no.y), select(mask, yes.z, no.z)};
  }

  friend COLLIDRA_INLINE packed_vec minimum(COLLIDRA_ARG(packed_vec) a,
                                            COLLIDRA_ARG(packed_vec) b) {
    return {minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
  }

  friend COLLIDRA_INLINE packed_vec maximum(COLLIDRA_ARG(packed_vec) a,
                                            COLLIDRA_ARG(packed_vec) b) {
    return {maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
  }

  friend COLLIDRA_INLINE packed_vec minimum(COLLIDRA_ARG(packed_vec) a, COLLIDRA_ARG(packed_vec) b,
                                            COLLIDRA_ARG(packed_vec) c) {
    return minimum(minimum(a, b), c);
  }

  friend COLLIDRA_INLINE packed_vec maximum(COLLIDRA_ARG(packed_vec) a, COLLIDRA_ARG(packed_vec) b,
                                            COLLIDRA_ARG(packed_vec) c) {
    return maximum(maximum(a, b), c);
  }

  friend COLLIDRA_INLINE pack<T, Width> max_abs(COLLIDRA_ARG(packed_vec) v) {
    return maximum(abs(v.x), abs(v.y), abs(v.z));
  }
};

template <class T>
using vec8 = packed_vec<T, 8>;

template <class T>
COLLIDRA_INLINE vec8<T> splat(const vec3<T>& v) {
  return {splat(v.x), splat(v.y), splat(v.z)};
}

template <class T>
COLLIDRA_INLINE vec8<T> load(const T (&axes)[3][8]) {
  return {lanes<T>::load(axes[0]), lanes<T>::load(axes[1]), lanes<T>::load(axes[2])};
}

template <class T, int Width>
COLLIDRA_INLINE void store(COLLIDRA_ARG(packed_vec<T, Width>) v,
                           T (&axes)[3][static_cast<unsigned>(Width)]) {
  v.x.store(axes[0]);
  v.y.store(axes[1]);
  v.z.store(axes[2]);
}

template <class T>
COLLIDRA_INLINE T value_in(const lanes<T>& values, unsigned lane) {
  T all[8];
  values.store(all);
  return all[lane];
}

/// The greatest of the eight, in every lane. None is NaN.
template <class T>
COLLIDRA_INLINE lanes<T> greatest(const lanes<T>& values) {
  T all[8];
  values.store(all);
  return splat(maximum(maximum(maximum(all[0], all[1]), maximum(all[2], all[3])),
                       maximum(maximum(all[4], all[5]), maximum(all[6], all[7]))));
}

/// Branchless left-packing (compress store): copies the `wanted` lanes to `to`, which has room for
/// all eight, and returns the end of the copies.
template <class Value>
COLLIDRA_INLINE Value* append_lanes(const Value* values, unsigned wanted, Value* to) {
  for (unsigned lane = 0; lane < 8; ++lane) {
    *to = values[lane];
    to += wanted >> lane & 1;
  }
  return to;
}

/// Left-packs the same `wanted` lanes of nine rows into longer rows, from column `at`. There must
/// be room for all eight.
template <class T, std::size_t Length>
COLLIDRA_INLINE void append_columns(const T (&from)[3][3][8], unsigned wanted,
                                    T (&to)[3][3][Length], std::size_t at) {
  for (; wanted != 0; ++at) {
    const unsigned lane = take_lowest_bit(wanted);
    const auto copy = [&](int i) {
      to[i][0][at] = from[i][0][lane];
      to[i][1][at] = from[i][1][lane];
      to[i][2][at] = from[i][2][lane];
    };
    copy(0);
    copy(1);
    copy(2);
  }
}

/// Eight bytes as numbers. The last argument only names the type.
template <class T>
COLLIDRA_INLINE lanes<T> load_bytes(const std::uint8_t (&bytes)[8], T /*type*/) {
  T values[8];
  for (unsigned lane = 0; lane < 8; ++lane) values[lane] = bytes[lane];
  return lanes<T>::load(values);
}

/// The same, for signed numbers of 16 bits.
template <class T>
COLLIDRA_INLINE lanes<T> load_shorts(const std::int16_t (&shorts)[8], T /*type*/) {
  T values[8];
  for (unsigned lane = 0; lane < 8; ++lane) values[lane] = shorts[lane];
  return lanes<T>::load(values);
}

/// The values at eight offsets. They are loaded one by one, since a gather instruction is slow on
/// many processors.
template <class T, class Value>
COLLIDRA_INLINE lanes<T> gather(const Value* values, const int (&offsets)[8]) {
  const auto at = [&](int lane) { return static_cast<T>(values[offsets[lane]]); };
  return lanes<T>::of(at(0), at(1), at(2), at(3), at(4), at(5), at(6), at(7));
}

/// Picks from three rows of four values, which start `stride` apart. A slot is 4 * row + column.
template <class T>
COLLIDRA_INLINE lanes<T> shuffle_rows(const T* rows, std::size_t stride,
                                      const std::uint32_t (&slots)[8]) {
  T values[8];
  for (unsigned lane = 0; lane < 8; ++lane)
    values[lane] = rows[slots[lane] / 4 * stride + slots[lane] % 4];
  return lanes<T>::load(values);
}

/// A priority queue of lanes, least key first. Keys are not negative. A back end may ignore their
/// last three bits, and may tell a lane that is not `open` by its key alone: NaN, or above the
/// limit.
template <class T>
class lane_queue {
public:
  lane_queue() = default;
  COLLIDRA_INLINE lane_queue(const lanes<T>& keys, unsigned open) : open_(open) {
    keys.store(keys_);
  }

  /// The lanes left whose keys are at most `limit`, which never rises.
  COLLIDRA_INLINE unsigned within(T limit) {
    return open_ &= ~bits(splat(limit) < lanes<T>::load(keys_));
  }

  /// Any lane, if none is left.
  COLLIDRA_INLINE unsigned take_nearest() {
    unsigned nearest = lowest_bit(open_ | 0x80);
    T least_key = keys_[nearest];
    for (unsigned rest = open_ & (open_ - 1); rest != 0;) {
      const unsigned lane = take_lowest_bit(rest);
      nearest = keys_[lane] < least_key ? lane : nearest;
      least_key = minimum(least_key, keys_[lane]);
    }
    open_ &= ~(1U << nearest);
    return nearest;
  }

private:
  T keys_[8];
  unsigned open_;
};
