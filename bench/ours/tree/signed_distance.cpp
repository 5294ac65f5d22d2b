#include <collidra/query/point/winding_number.hpp>

#include <memory>

#include "tree.hpp"

namespace bench {

job collidra_tree::signed_distances(const std::vector<point>& points) const {
  const auto ask = [](const auto& tree, const auto& from) {
    return collidra::signed_distance(tree, from);
  };
  return asking(points, ask, [](const auto& distance) { return distance ? *distance : no_hit; });
}

job collidra_tree::winding_numbers(const std::vector<point>& points) const {
  const auto on = [&](const auto& tree) {
    auto built = value_of(collidra::build_winding_solid(tree));
    const auto ask = [solid = std::make_shared<decltype(built)>(std::move(built))](
                         const auto& /*tree*/, const auto& from) {
      return collidra::winding_number(*solid, from);
    };
    return index_job(tree, converted(points, precision_of(tree)), ask,
                     [](const auto& winding) { return winding.value_or(0); });
  };
  return std::visit(on, tree_);
}

}  // namespace bench
