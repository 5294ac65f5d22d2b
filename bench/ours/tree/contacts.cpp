#include <collidra/query/contacts.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::contacts(const std::vector<shape_query>& shapes) const {
  const auto ask = [](const auto& tree, const auto& body, const auto& /*motion*/) {
    int count = 0;
    collidra::for_each_contact(tree, body, [&count](auto contact) {
      benchmark::DoNotOptimize(contact);
      ++count;
    });
    return count;
  };
  return asking_shapes(shapes, ask, as_it_is);
}

}  // namespace bench
