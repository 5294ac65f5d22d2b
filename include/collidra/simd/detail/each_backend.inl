// Compiles the file named by COLLIDRA_KERNEL, relative to this folder, once for each back end.
//
// COLLIDRA_ISA is inside each back end's namespace, and not around it, to compile faster: for each
// call of a template, GCC goes through all the names of every enclosing namespace.

#if COLLIDRA_HAS_AVX2
COLLIDRA_BEGIN_AVX2
namespace collidra::detail::avx2 {
inline namespace COLLIDRA_ISA {
#include COLLIDRA_KERNEL
}
}  // namespace collidra::detail::avx2
COLLIDRA_END_TARGET
#endif

#ifdef COLLIDRA_BASELINE_SIMD
namespace collidra::detail::COLLIDRA_BASELINE_SIMD {
inline namespace COLLIDRA_ISA {
#include COLLIDRA_KERNEL
}
}  // namespace collidra::detail::COLLIDRA_BASELINE_SIMD
#endif

#if COLLIDRA_HAS_PORTABLE
namespace collidra::detail::portable {
inline namespace COLLIDRA_ISA {
#include COLLIDRA_KERNEL
}
}  // namespace collidra::detail::portable
#endif

#undef COLLIDRA_KERNEL
