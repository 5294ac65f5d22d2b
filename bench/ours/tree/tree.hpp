// Collidra's tree as a contender. Each kind of query is compiled in a unit of its own.
#pragma once

#include <collidra/spatial/bvh.hpp>

#include <variant>

#include "../jobs.hpp"

namespace bench {

class collidra_tree final : public mesh_index {
public:
#ifdef COLLIDRA_BENCH_DOUBLE
  using any_tree = std::variant<collidra::bvh<point>, collidra::bvh<dvec3>>;
#else
  using any_tree = std::variant<collidra::bvh<point>>;
#endif

  explicit collidra_tree(any_tree tree) : tree_(std::move(tree)) {}

  std::optional<std::size_t> memory_bytes() const override;
  job candidates(const std::vector<aabb>& boxes) const override;
  job closest_hits(const std::vector<ray>& rays) const override;
  job batched_hits(const std::vector<ray>& rays) const override;
  job any_hits(const std::vector<ray>& rays) const override;
  job closest_points(const std::vector<point>& points) const override;
  job winding_numbers(const std::vector<point>& points) const override;
  job signed_distances(const std::vector<point>& points) const override;
  job overlaps(const std::vector<shape_query>& shapes) const override;
  job contacts(const std::vector<shape_query>& shapes) const override;
  job manifolds(const std::vector<shape_query>& shapes) const override;
  job separations(const std::vector<shape_query>& shapes) const override;
  job sweeps(const std::vector<shape_query>& shapes) const override;
  job moves(const std::vector<shape_query>& capsules) const override;
  void refit() override;

private:
  /// An `index_job` in the tree's precision.
  template <class Query, class Ask, class ToAnswer>
  job asking(const std::vector<Query>& queries, Ask ask, ToAnswer to_answer) const {
    const auto on = [&](const auto& tree) {
      return index_job(tree, converted(queries, precision_of(tree)), ask, to_answer);
    };
    return std::visit(on, tree_);
  }

  /// The same with `ask(tree, shape, motion)`. The kind of shape is settled off the clock.
  template <class Ask, class ToAnswer>
  job asking_shapes(const std::vector<shape_query>& shapes, Ask ask, ToAnswer to_answer) const {
    const auto ask_pair = [ask](const auto& tree, const auto& query) {
      return ask(tree, query.first, query.second);
    };
    const auto on = [&](const auto& tree, auto example) {
      const auto as_pair = [convert = precision_of(tree)](const shape_query& query) {
        return std::pair(convert(std::get<decltype(example)>(query.body)), convert(query.motion));
      };
      return index_job(tree, converted(shapes, as_pair), ask_pair, to_answer);
    };
    return std::visit(on, tree_, shapes[0].body);
  }

  any_tree tree_;
};

}  // namespace bench
