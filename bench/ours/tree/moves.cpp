#include <collidra/query/contacts.hpp>
#include <collidra/query/move_and_slide.hpp>

#include "tree.hpp"

namespace bench {

job collidra_tree::moves(const std::vector<shape_query>& capsules) const {
  const auto on = [&](const auto& tree) {
    const auto as_pair = [convert = precision_of(tree)](const shape_query& query) {
      return std::pair(convert(std::get<capsule>(query.body)), convert(query.motion));
    };
    const auto ask = [](const auto& level, const auto& query) {
      return collidra::move_and_slide(level, query.first, query.second);
    };
    const auto to_answer = [&tree](const auto& moved) {
      const bool has_failed = moved.stuck || collidra::overlaps(tree, moved.shape);
      return has_failed ? no_hit : length(moved.displacement);
    };
    return index_job(tree, converted(capsules, as_pair), ask, to_answer);
  };
  return std::visit(on, tree_);
}

}  // namespace bench
