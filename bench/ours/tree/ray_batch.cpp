#include <collidra/query/raycast_batch.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::batched_hits(const std::vector<ray>& rays) const {
  const auto on = [&](const auto& tree) {
    const auto batch = converted(rays, precision_of(tree));
    using hit = decltype(collidra::raycast(tree, batch[0]));
    const auto hits = std::make_shared<std::vector<hit>>(batch.size());
    job work;
    work.run = [&tree, batch, hits] { collidra::raycast_batch(tree, batch, *hits); };
    work.answers = [hits, run = work.run] {
      run();
      return converted(*hits, [](const hit& one) { return answer(time_of_hit(one)); });
    };
    return work;
  };
  return std::visit(on, tree_);
}

}  // namespace bench
