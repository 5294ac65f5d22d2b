#include <collidra/query/separation.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::separations(const std::vector<shape_query>& shapes) const {
  const double limit = length(shapes[0].motion);
  const auto ask = [limit](const auto& tree, const auto& body, const auto& /*motion*/) {
    collidra::query_options<> options;
    options.max_distance = limit;
    return collidra::separation(tree, body, options);
  };
  return asking_shapes(shapes, ask,
                       [limit](const auto& hit) { return hit ? hit->distance : limit; });
}

}  // namespace bench
