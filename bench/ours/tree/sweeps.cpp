#include <collidra/query/sweep.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::sweeps(const std::vector<shape_query>& shapes) const {
  const auto ask = [](const auto& tree, const auto& body, const auto& motion) {
    return collidra::sweep(tree, body, motion);
  };
  return asking_shapes(shapes, ask, time_of_hit);
}

}  // namespace bench
