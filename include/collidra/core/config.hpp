// The version, the switches a host may set, and what differs between compilers. Of our macros, only
// COLLIDRA_VERSION_*, COLLIDRA_ASSERT, COLLIDRA_NO_DISPATCH and COLLIDRA_ALL_BACKENDS are public.
#pragma once

#define COLLIDRA_VERSION_MAJOR 0
#define COLLIDRA_VERSION_MINOR 2
#define COLLIDRA_VERSION_PATCH 0

/// Catches a programmer's mistake, never bad data. Define it first to use your own.
#ifndef COLLIDRA_ASSERT
#include <cassert>
#define COLLIDRA_ASSERT(condition) assert(condition)
#endif

#if defined(__has_feature)
#define COLLIDRA_HAS_FEATURE(name) __has_feature(name)
#else
#define COLLIDRA_HAS_FEATURE(name) 0
#endif

#if defined(__GNUC__) || defined(__clang__)
#define COLLIDRA_GNU 1
#define COLLIDRA_PER_ISA __attribute__((abi_tag(COLLIDRA_ISA_NAME)))
// With every check of AddressSanitizer forced into it, one kernel takes Clang minutes to compile.
#if COLLIDRA_HAS_FEATURE(address_sanitizer) || defined(COLLIDRA_NO_FORCED_INLINE)
#define COLLIDRA_INLINE COLLIDRA_PER_ISA inline
#else
#define COLLIDRA_INLINE inline __attribute__((always_inline, abi_tag(COLLIDRA_ISA_NAME)))
#endif
#define COLLIDRA_NOINLINE __attribute__((noinline))
#define COLLIDRA_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#else
#define COLLIDRA_GNU 0
#define COLLIDRA_PER_ISA
#define COLLIDRA_INLINE __forceinline
#define COLLIDRA_NOINLINE __declspec(noinline)
#define COLLIDRA_UNLIKELY(condition) (condition)
#endif

// How SIMD operations take an argument. Inlined and optimised, a value compiles sooner than a
// reference does. Otherwise it would be copied.
#if defined(__OPTIMIZE__) && !defined(COLLIDRA_NO_FORCED_INLINE)
#define COLLIDRA_ARG(...) __VA_ARGS__
#else
#define COLLIDRA_ARG(...) const __VA_ARGS__&
#endif

// Makes a function a template, so that a unit which never calls it does not pay for compiling it,
// nor for the templates that it calls.
#define COLLIDRA_LAZY template <int = 0>

// After a parameter, or after a member function for its object: the result borrows from it, so the
// compiler can warn of a result that outlives it. Views go by value, or the warning would be about
// the view and not about what it views.
#if defined(__has_cpp_attribute)
#if __has_cpp_attribute(clang::lifetimebound)
#define COLLIDRA_LIFETIMEBOUND [[clang::lifetimebound]]
#elif __has_cpp_attribute(msvc::lifetimebound)
#define COLLIDRA_LIFETIMEBOUND [[msvc::lifetimebound]]
#endif
#endif
#ifndef COLLIDRA_LIFETIMEBOUND
#define COLLIDRA_LIFETIMEBOUND
#endif

// Emscripten defines __SSE2__ when it is asked to emulate the intrinsics.
#if (defined(__SSE2__) && !defined(__wasm__)) || (defined(_M_X64) && !defined(_M_ARM64EC)) || \
    (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#define COLLIDRA_X86 1
#else
#define COLLIDRA_X86 0
#endif

#if (defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
#define COLLIDRA_ARM64 1
#else
#define COLLIDRA_ARM64 0
#endif

#ifdef __wasm_simd128__
#define COLLIDRA_SIMD128 1
#else
#define COLLIDRA_SIMD128 0
#endif

// COLLIDRA_NO_DISPATCH, set by the host, keeps to the instructions that its compiler flags allow.
#ifdef COLLIDRA_NO_DISPATCH
#define COLLIDRA_DISPATCH 0
#else
#define COLLIDRA_DISPATCH 1
#endif

// The linker keeps one copy of each inline function. So that a unit built without -mavx2 never
// calls a copy built with it, functions live in an inline namespace named after the unit's
// instruction set. Types that a host holds stay outside it, so that they can pass between units.
// Their members are COLLIDRA_INLINE or COLLIDRA_PER_ISA, which put the same name in the symbol as
// an ABI tag. It is spelled out as a string, to spare each of them two macro calls.
// MSVC has no such tags, and there the forced inlining alone keeps the copies apart.
#if COLLIDRA_SIMD128
#define COLLIDRA_ISA for_simd128
#define COLLIDRA_ISA_NAME "for_simd128"
#elif defined(__AVX512F__)
#define COLLIDRA_ISA for_avx512
#define COLLIDRA_ISA_NAME "for_avx512"
#elif defined(__AVX2__) && (defined(__FMA__) || defined(__BMI2__))
#define COLLIDRA_ISA for_x86_v3
#define COLLIDRA_ISA_NAME "for_x86_v3"
#elif defined(__AVX2__)
#define COLLIDRA_ISA for_avx2
#define COLLIDRA_ISA_NAME "for_avx2"
#elif defined(__FMA__)
#define COLLIDRA_ISA for_fma
#define COLLIDRA_ISA_NAME "for_fma"
#elif defined(__AVX__)
#define COLLIDRA_ISA for_avx
#define COLLIDRA_ISA_NAME "for_avx"
#elif defined(__SSE4_2__)
#define COLLIDRA_ISA for_sse42
#define COLLIDRA_ISA_NAME "for_sse42"
#elif defined(__SSE4_1__)
#define COLLIDRA_ISA for_sse41
#define COLLIDRA_ISA_NAME "for_sse41"
#elif defined(__SSE3__)
#define COLLIDRA_ISA for_sse3
#define COLLIDRA_ISA_NAME "for_sse3"
#elif defined(__ARM_FEATURE_SVE)
#define COLLIDRA_ISA for_sve
#define COLLIDRA_ISA_NAME "for_sve"
#else
#define COLLIDRA_ISA for_baseline
#define COLLIDRA_ISA_NAME "for_baseline"
#endif

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// As a default template argument, gives a member that is too large to inline a copy for each
/// instruction set.
struct this_isa;

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
