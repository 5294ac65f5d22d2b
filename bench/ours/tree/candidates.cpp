#include "candidates.hpp"

#include "tree.hpp"

namespace bench {

job collidra_tree::candidates(const std::vector<aabb>& boxes) const {
  return std::visit([&](const auto& tree) { return candidates_job(tree, boxes); }, tree_);
}

}  // namespace bench
