// A pack wider than a register, as two halves. A back end specialises `pack` for its registers.
//
// A comparison gives a mask: a pack for `&`, `|`, `and_not`, `select` and `bits` alone.
// `minimum` and `maximum` are as for one number: a tie or a NaN gives the first argument.
// The operations are friends and not templates, so that a call costs the compiler no deduction.

/// Names this back end in a call, which finds its kernels by argument-dependent lookup.
struct tag {};

template <class T, int Width>
struct pack {
  using half = pack<T, Width / 2>;

  half low, high;

  static COLLIDRA_INLINE pack all(T value) { return {half::all(value), half::all(value)}; }
  static COLLIDRA_INLINE pack of(T a, T b, T c, T d) { return {half::of(a, b), half::of(c, d)}; }
  static COLLIDRA_INLINE pack of(T a, T b, T c, T d, T e, T f, T g, T h) {
    return {half::of(a, b, c, d), half::of(e, f, g, h)};
  }
  static COLLIDRA_INLINE pack load(const T* from) {
    return {half::load(from), half::load(from + Width / 2)};
  }
  COLLIDRA_INLINE void store(T* to) const {
    low.store(to);
    high.store(to + Width / 2);
  }

#define COLLIDRA_BY_HALVES(name)                                                 \
  friend COLLIDRA_INLINE pack name(COLLIDRA_ARG(pack) a, COLLIDRA_ARG(pack) b) { \
    return {name(a.low, b.low), name(a.high, b.high)};                           \
  }
  COLLIDRA_BY_HALVES(operator+)
  COLLIDRA_BY_HALVES(operator-)
  COLLIDRA_BY_HALVES(operator*)
  COLLIDRA_BY_HALVES(operator/)
  COLLIDRA_BY_HALVES(operator<)
  COLLIDRA_BY_HALVES(operator<=)
  COLLIDRA_BY_HALVES(operator&)
  COLLIDRA_BY_HALVES(operator|)
  COLLIDRA_BY_HALVES(and_not)
  COLLIDRA_BY_HALVES(minimum)
  COLLIDRA_BY_HALVES(maximum)
#undef COLLIDRA_BY_HALVES

  friend COLLIDRA_INLINE pack abs(COLLIDRA_ARG(pack) a) { return {abs(a.low), abs(a.high)}; }
  friend COLLIDRA_INLINE pack square_root(COLLIDRA_ARG(pack) a) {
    return {square_root(a.low), square_root(a.high)};
  }
  friend COLLIDRA_INLINE pack select(COLLIDRA_ARG(pack) mask, COLLIDRA_ARG(pack) yes,
                                     COLLIDRA_ARG(pack) no) {
    return {select(mask.low, yes.low, no.low), select(mask.high, yes.high, no.high)};
  }
  friend COLLIDRA_INLINE unsigned bits(COLLIDRA_ARG(pack) mask) {
    return bits(mask.low) | bits(mask.high) << Width / 2;
  }
};

/// Replaces the last six bits of each value with those of `numbers`, whose other bits are clear.
template <int Width>
COLLIDRA_INLINE pack<double, Width> with_last_bits(const pack<double, Width>& values,
                                                   const pack<double, Width>& numbers) {
  return (values & pack<double, Width>::all(bit_cast<double>(~std::uint64_t{63}))) | numbers;
}
