// Packs in the 128-bit vectors of WebAssembly.
#pragma once

#include <cstdint>

#include "../../core/detail/scalar.hpp"
#include "../backend.hpp"

#if COLLIDRA_SIMD128
#include <wasm_simd128.h>

namespace collidra::detail {
inline namespace COLLIDRA_ISA {
namespace simd128 {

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

}  // namespace simd128
}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
#endif
