#include "contender.hpp"

namespace bench {

std::vector<contender> installed_contenders() {
  std::vector<contender> all = collidra_contenders();
  all.push_back(memcpy_contender());
#ifdef COLLIDRA_BENCH_ASSIMP
  all.push_back(assimp_contender());
#endif
#ifdef COLLIDRA_BENCH_TINYGLTF
  all.push_back(tinygltf_contender());
#endif
#ifdef COLLIDRA_BENCH_EMBREE
  all.push_back(embree_contender());
  all.push_back(embree_robust_contender());
#endif
#ifdef COLLIDRA_BENCH_JOLT
  all.push_back(jolt_contender());
  all.push_back(jolt_field_contender());
#endif
#ifdef COLLIDRA_BENCH_BULLET
  all.push_back(bullet_contender());
#endif
#ifdef COLLIDRA_BENCH_COAL
  all.push_back(coal_contender());
#endif
#ifdef COLLIDRA_BENCH_OPENSSL
  all.push_back(openssl_contender());
#endif
#ifdef COLLIDRA_BENCH_QHULL
  all.push_back(qhull_contender());
#endif
#ifdef COLLIDRA_BENCH_COACD
  all.push_back(coacd_contender());
#endif
#ifdef COLLIDRA_BENCH_MESHOPTIMIZER
  all.push_back(meshoptimizer_contender());
#endif
#ifdef COLLIDRA_BENCH_CGAL
  all.push_back(cgal_contender());
#endif
  return all;
}

}  // namespace bench
