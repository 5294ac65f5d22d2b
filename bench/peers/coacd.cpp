#include <coacd/coacd.h>

#include "../work/contender.hpp"

namespace bench {
namespace {

/// All but the budgets are CoACD's defaults.
score::pieces decompose(const scene& mesh) {
  coacd::Mesh input;
  for (const point& p : mesh.points) input.vertices.push_back({p.x, p.y, p.z});
  for (const auto& [a, b, c] : mesh.triangles) {
    input.indices.push_back({static_cast<int>(a), static_cast<int>(b), static_cast<int>(c)});
  }
  coacd::set_log_level("off");
  const auto parts = coacd::CoACD(input, /*threshold=*/0.05, piece_budget, /*preprocess=*/"auto",
                                  /*prep_resolution=*/50, /*sample_resolution=*/2000,
                                  /*mcts_nodes=*/20, /*mcts_iteration=*/150, /*mcts_max_depth=*/3,
                                  /*pca=*/false, /*merge=*/true, /*decimate=*/true, points_a_piece);
  score::pieces pieces;
  for (const coacd::Mesh& part : parts) {
    std::vector<point>& points = pieces.emplace_back();
    for (const auto& [x, y, z] : part.vertices) points.push_back(narrow({x, y, z}));
  }
  return pieces;
}

}  // namespace

contender coacd_contender() {
  contender coacd{"coacd", "1.0"};
  coacd.decompose = decompose;
  return coacd;
}

}  // namespace bench
