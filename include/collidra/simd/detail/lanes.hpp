// Eight-lane SIMD types for every back end, and the run-time dispatch among them.
#pragma once

#include "../../core/vec3.hpp"
#include "../backend.hpp"
#include "avx2.hpp"
#include "baseline.hpp"

#define COLLIDRA_KERNEL "lanes.inl"
#include "each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Calls `kernel` with the active back end's `tag`.
template <class Kernel>
COLLIDRA_INLINE auto on_active_backend(Kernel&& kernel) {
#if COLLIDRA_HAS_AVX2
  if (active_backend() == backend::avx2) return kernel(avx2::tag{});
#endif
#if COLLIDRA_HAS_PORTABLE && defined(COLLIDRA_BASELINE_SIMD)
  if (active_backend() == backend::portable) return kernel(portable::tag{});
#endif
  return kernel(baseline::tag{});
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
