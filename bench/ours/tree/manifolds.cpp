#include <collidra/query/manifold.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::manifolds(const std::vector<shape_query>& shapes) const {
  const auto ask = [](const auto& tree, const auto& body, const auto& /*motion*/) {
    manifold_count count;
    collidra::for_each_manifold(tree, body, [&count](auto manifold) {
      benchmark::DoNotOptimize(manifold);
      count.add(manifold.count);
    });
    return count.is_sound();
  };
  return asking_shapes(shapes, ask, as_it_is);
}

}  // namespace bench
