// Which instruction set the queries run on.
#pragma once

#include <atomic>
#include <cstdint>

#include "../core/config.hpp"
#include "detail/cpu.hpp"

// The namespace of the SIMD back end that needs no run-time check, where there is one.
#if COLLIDRA_X86
#define COLLIDRA_BASELINE_SIMD sse2
#elif COLLIDRA_ARM64
#define COLLIDRA_BASELINE_SIMD neon
#elif COLLIDRA_SIMD128
#define COLLIDRA_BASELINE_SIMD simd128
#endif

// A unit compiles only the back ends that it could choose. COLLIDRA_ALL_BACKENDS adds the rest.
#ifdef COLLIDRA_ALL_BACKENDS
#define COLLIDRA_HAS_AVX2 COLLIDRA_CAN_COMPILE_AVX2
#define COLLIDRA_HAS_PORTABLE 1
#else
#if COLLIDRA_CAN_COMPILE_AVX2 && (COLLIDRA_DISPATCH || defined(__AVX2__))
#define COLLIDRA_HAS_AVX2 1
#else
#define COLLIDRA_HAS_AVX2 0
#endif
#define COLLIDRA_HAS_PORTABLE (!COLLIDRA_X86 && !COLLIDRA_ARM64 && !COLLIDRA_SIMD128)
#endif

namespace collidra {

/// Every back end gives the same answers, bit for bit.
enum class backend : std::uint8_t { portable, sse2, neon, avx2, simd128 };

namespace detail {

inline constexpr int no_backend_yet = -1;
inline std::atomic<int> chosen_backend{no_backend_yet};

inline namespace COLLIDRA_ISA {

inline bool can_run(backend candidate) {
#if COLLIDRA_HAS_AVX2
  if (candidate == backend::avx2) return cpu().avx2;
#endif
  constexpr int is_compiled[] = {COLLIDRA_HAS_PORTABLE, COLLIDRA_X86, COLLIDRA_ARM64, 0,
                                 COLLIDRA_SIMD128};
  return is_compiled[static_cast<int>(candidate)] != 0;
}

COLLIDRA_NOINLINE inline int choose_backend() {
  int best = static_cast<int>(backend::simd128);
  while (!can_run(static_cast<backend>(best))) --best;
  chosen_backend.store(best, std::memory_order_relaxed);
  return best;
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// The back end that queries use: the fastest that this processor runs, unless `use_backend` chose.
inline backend active_backend() {
  const int chosen = detail::chosen_backend.load(std::memory_order_relaxed);
  return static_cast<backend>(
      COLLIDRA_UNLIKELY(chosen == detail::no_backend_yet) ? detail::choose_backend() : chosen);
}

/// Switches the whole program to another back end, for tests and benchmarks. Returns false, and
/// changes nothing, if that one is not compiled in or cannot run here.
inline bool use_backend(backend wanted) {
  if (!detail::can_run(wanted)) return false;
  detail::chosen_backend.store(static_cast<int>(wanted), std::memory_order_relaxed);
  return true;
}

/// "portable", "sse2", "neon", "avx2" or "simd128".
constexpr const char* backend_name(backend which) {
  constexpr const char* names[] = {"portable", "sse2", "neon", "avx2", "simd128"};
  return names[static_cast<int>(which)];
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
