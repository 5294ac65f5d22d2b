// Packs in SSE2 registers, which every x86 processor that we support has.
#pragma once

#include <cstdint>

#include "../../core/detail/scalar.hpp"
#include "../backend.hpp"

#if COLLIDRA_X86
#include <emmintrin.h>

namespace collidra::detail::sse2 {
inline namespace COLLIDRA_ISA {

#include "halves.inl"

#define COLLIDRA_PACK pack<float, 4>
#define COLLIDRA_SCALAR float
#define COLLIDRA_OP(name) _mm_##name##_ps
#include "x86_register.inl"

#define COLLIDRA_PACK pack<double, 2>
#define COLLIDRA_SCALAR double
#define COLLIDRA_OP(name) _mm_##name##_pd
#include "x86_register.inl"

COLLIDRA_INLINE void store_truncated(const pack<float, 4>& a, std::int32_t* to) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(to), _mm_cvttps_epi32(a.v));
}

COLLIDRA_INLINE void transpose(pack<float, 4>& a, pack<float, 4>& b, pack<float, 4>& c,
                               pack<float, 4>& d) {
  _MM_TRANSPOSE4_PS(a.v, b.v, c.v, d.v);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::sse2
#endif
