// Packs in the NEON registers of 64-bit ARM.
#pragma once

#include <cstdint>

#include "../../core/detail/scalar.hpp"
#include "../backend.hpp"

#if COLLIDRA_ARM64
#include <arm_neon.h>

namespace collidra::detail::neon {
inline namespace COLLIDRA_ISA {

#include "halves.inl"

#define COLLIDRA_PACK pack<float, 4>
#define COLLIDRA_SCALAR float
#define COLLIDRA_OP(name) name##_f32
#define COLLIDRA_BITS_OP(name) name##_u32
#define COLLIDRA_TO_BITS vreinterpretq_u32_f32
#define COLLIDRA_FROM_BITS vreinterpretq_f32_u32
#include "neon_register.inl"

#define COLLIDRA_PACK pack<double, 2>
#define COLLIDRA_SCALAR double
#define COLLIDRA_OP(name) name##_f64
#define COLLIDRA_BITS_OP(name) name##_u64
#define COLLIDRA_TO_BITS vreinterpretq_u64_f64
#define COLLIDRA_FROM_BITS vreinterpretq_f64_u64
#include "neon_register.inl"

COLLIDRA_INLINE void store_truncated(const pack<float, 4>& a, std::int32_t* to) {
  vst1q_s32(to, vcvtq_s32_f32(a.v));
}

COLLIDRA_INLINE void transpose(pack<float, 4>& a, pack<float, 4>& b, pack<float, 4>& c,
                               pack<float, 4>& d) {
  const auto ac_low = vzip1q_f32(a.v, c.v), ac_high = vzip2q_f32(a.v, c.v);
  const auto bd_low = vzip1q_f32(b.v, d.v), bd_high = vzip2q_f32(b.v, d.v);
  a.v = vzip1q_f32(ac_low, bd_low);
  b.v = vzip2q_f32(ac_low, bd_low);
  c.v = vzip1q_f32(ac_high, bd_high);
  d.v = vzip2q_f32(ac_high, bd_high);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::neon
#endif
