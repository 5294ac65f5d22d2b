#include <meshoptimizer.h>

#include "../work/contender.hpp"

namespace bench {
namespace {

scene simplify(const scene& mesh, double max_distance) {
  scene made = mesh;
  const std::size_t index_count = meshopt_simplifyWithUpdate(
      made.triangles[0].data(), 3 * made.triangles.size(), &made.points[0].x, made.points.size(),
      sizeof(point), /*vertex_attributes=*/nullptr, 0, nullptr, 0, /*vertex_lock=*/nullptr,
      /*target_index_count=*/0, static_cast<float>(max_distance), meshopt_SimplifyErrorAbsolute,
      /*result_error=*/nullptr);
  made.triangles.resize(index_count / 3);
  return made;
}

}  // namespace

contender meshoptimizer_contender() {
  contender meshoptimizer{"meshoptimizer", std::to_string(MESHOPTIMIZER_VERSION / 1000) + "." +
                                               std::to_string(MESHOPTIMIZER_VERSION % 1000 / 10)};
  meshoptimizer.simplify = simplify;
  meshoptimizer.estimates_distance = true;
  return meshoptimizer;
}

}  // namespace bench
