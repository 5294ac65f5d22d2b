// One NEON register as a pack. The includer defines COLLIDRA_PACK, COLLIDRA_SCALAR and COLLIDRA_OP
// as for x86_register.inl, and the casts between numbers and bits. halves.inl says what each
// function does.

template <>
struct COLLIDRA_PACK {
  decltype(COLLIDRA_OP(vdupq_n)(0)) v;

  static COLLIDRA_INLINE pack all(COLLIDRA_SCALAR value) { return {COLLIDRA_OP(vdupq_n)(value)}; }
  template <class... Values>
  static COLLIDRA_INLINE pack of(Values... values) {
    const COLLIDRA_SCALAR lanes[] = {static_cast<COLLIDRA_SCALAR>(values)...};
    return load(lanes);
  }
  static COLLIDRA_INLINE pack load(const COLLIDRA_SCALAR* from) {
    return {COLLIDRA_OP(vld1q)(from)};
  }
  COLLIDRA_INLINE void store(COLLIDRA_SCALAR* to) const { COLLIDRA_OP(vst1q)(to, v); }
};

COLLIDRA_INLINE COLLIDRA_PACK select(const COLLIDRA_PACK& mask, const COLLIDRA_PACK& yes,
                                     const COLLIDRA_PACK& no) {
  return {COLLIDRA_OP(vbslq)(COLLIDRA_TO_BITS(mask.v), yes.v, no.v)};
}

#define COLLIDRA_BINARY(name, expression)                                              \
  COLLIDRA_INLINE COLLIDRA_PACK name(const COLLIDRA_PACK& a, const COLLIDRA_PACK& b) { \
    return {expression};                                                               \
  }
#define COLLIDRA_BITWISE(op) \
  COLLIDRA_FROM_BITS(COLLIDRA_BITS_OP(op)(COLLIDRA_TO_BITS(a.v), COLLIDRA_TO_BITS(b.v)))
COLLIDRA_BINARY(operator+, COLLIDRA_OP(vaddq)(a.v, b.v))
COLLIDRA_BINARY(operator-, COLLIDRA_OP(vsubq)(a.v, b.v))
COLLIDRA_BINARY(operator*, fp_barrier(COLLIDRA_OP(vmulq)(a.v, b.v)))
COLLIDRA_BINARY(operator/, COLLIDRA_OP(vdivq)(a.v, b.v))
COLLIDRA_BINARY(operator<, COLLIDRA_FROM_BITS(COLLIDRA_OP(vcltq)(a.v, b.v)))
COLLIDRA_BINARY(operator<=, COLLIDRA_FROM_BITS(COLLIDRA_OP(vcleq)(a.v, b.v)))
COLLIDRA_BINARY(operator&, COLLIDRA_BITWISE(vandq))
COLLIDRA_BINARY(operator|, COLLIDRA_BITWISE(vorrq))
COLLIDRA_BINARY(and_not, COLLIDRA_BITWISE(vbicq))
// Not vminq and vmaxq, which treat NaN and signed zeros otherwise than x86 does.
COLLIDRA_BINARY(minimum, select(b < a, b, a).v)
COLLIDRA_BINARY(maximum, select(a < b, b, a).v)
#undef COLLIDRA_BITWISE
#undef COLLIDRA_BINARY

COLLIDRA_INLINE COLLIDRA_PACK abs(const COLLIDRA_PACK& a) { return {COLLIDRA_OP(vabsq)(a.v)}; }

COLLIDRA_INLINE COLLIDRA_PACK square_root(const COLLIDRA_PACK& a) {
  return {COLLIDRA_OP(vsqrtq)(a.v)};
}

COLLIDRA_INLINE unsigned bits(const COLLIDRA_PACK& mask) {
  constexpr bits_t<COLLIDRA_SCALAR> weights[] = {1, 2, 4, 8};
  return static_cast<unsigned>(COLLIDRA_BITS_OP(vaddvq)(
      COLLIDRA_BITS_OP(vandq)(COLLIDRA_TO_BITS(mask.v), COLLIDRA_BITS_OP(vld1q)(weights))));
}

#undef COLLIDRA_PACK
#undef COLLIDRA_SCALAR
#undef COLLIDRA_OP
#undef COLLIDRA_BITS_OP
#undef COLLIDRA_TO_BITS
#undef COLLIDRA_FROM_BITS
