#include <collidra/query/raycast.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::closest_hits(const std::vector<ray>& rays) const {
  const auto ask = [](const auto& tree, const auto& line) { return collidra::raycast(tree, line); };
  return asking(rays, ask, time_of_hit);
}

job collidra_tree::any_hits(const std::vector<ray>& rays) const {
  const auto ask = [](const auto& tree, const auto& line) {
    return collidra::raycast_any(tree, line);
  };
  return asking(rays, ask, as_it_is);
}

}  // namespace bench
