#include <collidra/query/contacts.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::overlaps(const std::vector<shape_query>& shapes) const {
  const auto ask = [](const auto& tree, const auto& body, const auto& /*motion*/) {
    return collidra::overlaps(tree, body);
  };
  return asking_shapes(shapes, ask, as_it_is);
}

}  // namespace bench
