// Packs as plain arrays, for any processor. halves.inl says what each function does.
#pragma once

#include <cstdint>
#include <cstring>

#include "../../core/detail/scalar.hpp"
#include "../backend.hpp"

#if COLLIDRA_HAS_PORTABLE
namespace collidra::detail::portable {
inline namespace COLLIDRA_ISA {

struct tag {};

/// A mask holds 1 or 0 in each lane.
template <class T, int Width>
struct pack {
  T v[static_cast<unsigned>(Width)];

  static pack all(T value) {
    pack out;
    for (T& lane : out.v) lane = value;
    return out;
  }
  static pack of(T a, T b, T c, T d) { return {{a, b, c, d}}; }
  static pack of(T a, T b, T c, T d, T e, T f, T g, T h) { return {{a, b, c, d, e, f, g, h}}; }
  static pack load(const T* from) {
    pack out;
    std::memcpy(out.v, from, sizeof out.v);
    return out;
  }
  void store(T* to) const { std::memcpy(to, v, sizeof v); }
};

// NOLINTBEGIN(bugprone-macro-parentheses): a signature cannot stand in parentheses.
#define COLLIDRA_BY_LANES(signature, expression)                             \
  template <class T, int Width>                                              \
  pack<T, Width> signature {                                                 \
    pack<T, Width> out;                                                      \
    for (int i = 0; i < Width; ++i) out.v[i] = static_cast<T>((expression)); \
    return out;                                                              \
  }
// NOLINTEND(bugprone-macro-parentheses)
#define COLLIDRA_BINARY(name, expression) \
  COLLIDRA_BY_LANES(name(const pack<T, Width>& a, const pack<T, Width>& b), expression)
COLLIDRA_BINARY(operator+, a.v[i] + b.v[i])
COLLIDRA_BINARY(operator-, a.v[i] - b.v[i])
COLLIDRA_BINARY(operator*, mul(a.v[i], b.v[i]))
COLLIDRA_BINARY(operator/, a.v[i] / b.v[i])
COLLIDRA_BINARY(operator<, a.v[i] < b.v[i])
COLLIDRA_BINARY(operator<=, a.v[i] <= b.v[i])
COLLIDRA_BINARY(operator&, a.v[i] != 0 && b.v[i] != 0)
COLLIDRA_BINARY(operator|, a.v[i] != 0 || b.v[i] != 0)
COLLIDRA_BINARY(and_not, a.v[i] != 0 && b.v[i] == 0)
COLLIDRA_BINARY(minimum, detail::minimum(a.v[i], b.v[i]))
COLLIDRA_BINARY(maximum, detail::maximum(a.v[i], b.v[i]))
COLLIDRA_BY_LANES(abs(const pack<T, Width>& a), detail::abs(a.v[i]))
COLLIDRA_BY_LANES(square_root(const pack<T, Width>& a), detail::square_root(a.v[i]))
COLLIDRA_BY_LANES(select(const pack<T, Width>& mask, const pack<T, Width>& yes,
                         const pack<T, Width>& no),
                  mask.v[i] != 0 ? yes.v[i] : no.v[i])
COLLIDRA_BINARY(with_last_bits, bit_cast<T>((bit_cast<bits_t<T>>(a.v[i]) & ~bits_t<T>{63}) |
                                            bit_cast<bits_t<T>>(b.v[i])))
#undef COLLIDRA_BINARY
#undef COLLIDRA_BY_LANES

template <class T, int Width>
unsigned bits(const pack<T, Width>& mask) {
  unsigned out = 0;
  for (int i = 0; i < Width; ++i) out |= static_cast<unsigned>(mask.v[i] != 0) << i;
  return out;
}

inline void store_truncated(const pack<float, 4>& a, std::int32_t* to) {
  for (int i = 0; i < 4; ++i) to[i] = static_cast<std::int32_t>(a.v[i]);
}

/// Of the matrix with these rows.
inline void transpose(pack<float, 4>& a, pack<float, 4>& b, pack<float, 4>& c, pack<float, 4>& d) {
  const pack<float, 4> rows[] = {a, b, c, d};
  for (int i = 0; i < 4; ++i) {
    a.v[i] = rows[i].v[0];
    b.v[i] = rows[i].v[1];
    c.v[i] = rows[i].v[2];
    d.v[i] = rows[i].v[3];
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::portable
#endif
