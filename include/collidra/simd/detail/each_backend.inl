// Compiles the file named by COLLIDRA_KERNEL, relative to this folder, once for each back end.

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

#if COLLIDRA_HAS_AVX2
COLLIDRA_BEGIN_AVX2
namespace avx2 {
#include COLLIDRA_KERNEL
}
COLLIDRA_END_TARGET
#endif

#ifdef COLLIDRA_BASELINE_SIMD
namespace COLLIDRA_BASELINE_SIMD {
#include COLLIDRA_KERNEL
}
#endif

#if COLLIDRA_HAS_PORTABLE
namespace portable {
#include COLLIDRA_KERNEL
}
#endif

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#undef COLLIDRA_KERNEL
