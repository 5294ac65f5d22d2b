// One x86 register as a pack. The includer names it in COLLIDRA_PACK, its scalar type in
// COLLIDRA_SCALAR, and its intrinsics through COLLIDRA_OP. halves.inl says what each function does.

template <>
struct COLLIDRA_PACK {
  decltype(COLLIDRA_OP(setzero)()) v;

  static COLLIDRA_INLINE pack all(COLLIDRA_SCALAR value) { return {COLLIDRA_OP(set1)(value)}; }
  template <class... Values>
  static COLLIDRA_INLINE pack of(Values... values) {
    return {COLLIDRA_OP(setr)(static_cast<COLLIDRA_SCALAR>(values)...)};
  }
  static COLLIDRA_INLINE pack load(const COLLIDRA_SCALAR* from) {
    return {COLLIDRA_OP(loadu)(from)};
  }
  COLLIDRA_INLINE void store(COLLIDRA_SCALAR* to) const { COLLIDRA_OP(storeu)(to, v); }
};

#define COLLIDRA_BINARY(name, expression)                             \
  COLLIDRA_INLINE COLLIDRA_PACK name(COLLIDRA_ARG(COLLIDRA_PACK) a,   \
                                     COLLIDRA_ARG(COLLIDRA_PACK) b) { \
    return {expression};                                              \
  }
COLLIDRA_BINARY(operator+, COLLIDRA_OP(add)(a.v, b.v))
COLLIDRA_BINARY(operator-, COLLIDRA_OP(sub)(a.v, b.v))
COLLIDRA_BINARY(operator/, COLLIDRA_OP(div)(a.v, b.v))
COLLIDRA_BINARY(operator&, COLLIDRA_OP (and)(a.v, b.v))
COLLIDRA_BINARY(operator|, COLLIDRA_OP(or)(a.v, b.v))
COLLIDRA_BINARY(and_not, COLLIDRA_OP(andnot)(b.v, a.v))
COLLIDRA_BINARY(minimum, COLLIDRA_OP(min)(b.v, a.v))
COLLIDRA_BINARY(maximum, COLLIDRA_OP(max)(b.v, a.v))
#ifdef COLLIDRA_AVX_ENCODING
COLLIDRA_BINARY(operator<, COLLIDRA_OP(cmp)(a.v, b.v, _CMP_LT_OQ))
COLLIDRA_BINARY(operator<=, COLLIDRA_OP(cmp)(a.v, b.v, _CMP_LE_OQ))
#else
COLLIDRA_BINARY(operator<, COLLIDRA_OP(cmplt)(a.v, b.v))
COLLIDRA_BINARY(operator<=, COLLIDRA_OP(cmple)(a.v, b.v))
#endif
#undef COLLIDRA_BINARY

COLLIDRA_INLINE COLLIDRA_PACK operator*(COLLIDRA_ARG(COLLIDRA_PACK) a,
                                        COLLIDRA_ARG(COLLIDRA_PACK) b) {
  auto product = COLLIDRA_OP(mul)(a.v, b.v);
#if COLLIDRA_GNU && (defined(__FMA__) || defined(__FMA4__) || defined(__AVX512F__))
  __asm__("" : "+x"(product));  // As in detail::fp_barrier.
#endif
  return {product};
}

COLLIDRA_INLINE COLLIDRA_PACK abs(COLLIDRA_ARG(COLLIDRA_PACK) a) {
  return and_not(a, COLLIDRA_PACK::all(-COLLIDRA_SCALAR(0)));
}

COLLIDRA_INLINE COLLIDRA_PACK square_root(COLLIDRA_ARG(COLLIDRA_PACK) a) {
  return {COLLIDRA_OP(sqrt)(a.v)};
}

COLLIDRA_INLINE COLLIDRA_PACK select(COLLIDRA_ARG(COLLIDRA_PACK) mask,
                                     COLLIDRA_ARG(COLLIDRA_PACK) yes,
                                     COLLIDRA_ARG(COLLIDRA_PACK) no) {
#ifdef COLLIDRA_AVX_ENCODING
  return {COLLIDRA_OP(blendv)(no.v, yes.v, mask.v)};
#else
  return (yes & mask) | and_not(no, mask);
#endif
}

COLLIDRA_INLINE unsigned bits(COLLIDRA_ARG(COLLIDRA_PACK) mask) {
  return static_cast<unsigned>(COLLIDRA_OP(movemask)(mask.v));
}

#undef COLLIDRA_PACK
#undef COLLIDRA_SCALAR
#undef COLLIDRA_OP
