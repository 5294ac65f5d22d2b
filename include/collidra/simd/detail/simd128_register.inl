// One WebAssembly vector as a pack. The includer defines COLLIDRA_PACK, COLLIDRA_SCALAR and
// COLLIDRA_OP as for x86_register.inl, and COLLIDRA_BITS_OP for integer lanes of the same size.
// halves.inl says what each function does.

template <>
struct COLLIDRA_PACK {
  v128_t v;

  static COLLIDRA_INLINE pack all(COLLIDRA_SCALAR value) { return {COLLIDRA_OP(splat)(value)}; }
  template <class... Values>
  static COLLIDRA_INLINE pack of(Values... values) {
    return {COLLIDRA_OP(make)(static_cast<COLLIDRA_SCALAR>(values)...)};
  }
  static COLLIDRA_INLINE pack load(const COLLIDRA_SCALAR* from) { return {wasm_v128_load(from)}; }
  COLLIDRA_INLINE void store(COLLIDRA_SCALAR* to) const { wasm_v128_store(to, v); }
};

#define COLLIDRA_BINARY(name, expression)                                              \
  COLLIDRA_INLINE COLLIDRA_PACK name(const COLLIDRA_PACK& a, const COLLIDRA_PACK& b) { \
    return {expression};                                                               \
  }
COLLIDRA_BINARY(operator+, COLLIDRA_OP(add)(a.v, b.v))
COLLIDRA_BINARY(operator-, COLLIDRA_OP(sub)(a.v, b.v))
COLLIDRA_BINARY(operator*, fp_barrier(COLLIDRA_OP(mul)(a.v, b.v)))
COLLIDRA_BINARY(operator/, COLLIDRA_OP(div)(a.v, b.v))
COLLIDRA_BINARY(operator<, COLLIDRA_OP(lt)(a.v, b.v))
COLLIDRA_BINARY(operator<=, COLLIDRA_OP(le)(a.v, b.v))
COLLIDRA_BINARY(operator&, wasm_v128_and(a.v, b.v))
COLLIDRA_BINARY(operator|, wasm_v128_or(a.v, b.v))
COLLIDRA_BINARY(and_not, wasm_v128_andnot(a.v, b.v))
// The pseudo-minimum and pseudo-maximum are defined as std::min and std::max are.
COLLIDRA_BINARY(minimum, COLLIDRA_OP(pmin)(a.v, b.v))
COLLIDRA_BINARY(maximum, COLLIDRA_OP(pmax)(a.v, b.v))
#undef COLLIDRA_BINARY

COLLIDRA_INLINE COLLIDRA_PACK abs(const COLLIDRA_PACK& a) { return {COLLIDRA_OP(abs)(a.v)}; }

COLLIDRA_INLINE COLLIDRA_PACK square_root(const COLLIDRA_PACK& a) {
  return {COLLIDRA_OP(sqrt)(a.v)};
}

COLLIDRA_INLINE COLLIDRA_PACK select(const COLLIDRA_PACK& mask, const COLLIDRA_PACK& yes,
                                     const COLLIDRA_PACK& no) {
  return {wasm_v128_bitselect(yes.v, no.v, mask.v)};
}

COLLIDRA_INLINE unsigned bits(const COLLIDRA_PACK& mask) {
  return static_cast<unsigned>(COLLIDRA_BITS_OP(bitmask)(mask.v));
}

#undef COLLIDRA_PACK
#undef COLLIDRA_SCALAR
#undef COLLIDRA_OP
#undef COLLIDRA_BITS_OP
