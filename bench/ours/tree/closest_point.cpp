#include <collidra/query/closest_point.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::closest_points(const std::vector<point>& points) const {
  const auto ask = [](const auto& tree, const auto& from) {
    return collidra::closest_point(tree, from);
  };
  return asking(points, ask, [](const auto& hit) { return hit ? hit->distance : no_hit; });
}

}  // namespace bench
