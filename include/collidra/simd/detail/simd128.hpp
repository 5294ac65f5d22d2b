// Packs in the 128-bit vectors of WebAssembly.
#pragma once

#include <cstdint>

#include "../../core/detail/scalar.hpp"
#include "../backend.hpp"

#if COLLIDRA_SIMD128
#include <wasm_simd128.h>

namespace collidra::detail::simd128 {
inline namespace COLLIDRA_ISA {

#include "halves.inl"

#define COLLIDRA_PACK pack<float, 4>
#define COLLIDRA_SCALAR float
#define COLLIDRA_OP(name) wasm_f32x4_##name
#define COLLIDRA_BITS_OP(name) wasm_i32x4_##name
#include "simd128_register.inl"

#define COLLIDRA_PACK pack<double, 2>
#define COLLIDRA_SCALAR double
#define COLLIDRA_OP(name) wasm_f64x2_##name
#define COLLIDRA_BITS_OP(name) wasm_i64x2_##name
#include "simd128_register.inl"

COLLIDRA_INLINE void store_truncated(const pack<float, 4>& a, std::int32_t* to) {
  wasm_v128_store(to, wasm_i32x4_trunc_sat_f32x4(a.v));
}

COLLIDRA_INLINE void transpose(pack<float, 4>& a, pack<float, 4>& b, pack<float, 4>& c,
                               pack<float, 4>& d) {
  const v128_t ab_low = wasm_i32x4_shuffle(a.v, b.v, 0, 4, 1, 5);
  const v128_t ab_high = wasm_i32x4_shuffle(a.v, b.v, 2, 6, 3, 7);
  const v128_t cd_low = wasm_i32x4_shuffle(c.v, d.v, 0, 4, 1, 5);
  const v128_t cd_high = wasm_i32x4_shuffle(c.v, d.v, 2, 6, 3, 7);
  a.v = wasm_i32x4_shuffle(ab_low, cd_low, 0, 1, 4, 5);
  b.v = wasm_i32x4_shuffle(ab_low, cd_low, 2, 3, 6, 7);
  c.v = wasm_i32x4_shuffle(ab_high, cd_high, 0, 1, 4, 5);
  d.v = wasm_i32x4_shuffle(ab_high, cd_high, 2, 3, 6, 7);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simd128
#endif
