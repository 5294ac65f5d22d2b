#include "tree.hpp"

#include <collidra/threads.hpp>

#include "../parts.hpp"

namespace bench {
namespace {

template <class Vec>
std::unique_ptr<mesh_index> tree_over(const std::vector<Vec>& points, const scene& mesh,
                                      const collidra::bvh_options& options = {}) {
  return std::make_unique<collidra_tree>(
      value_of(collidra::build_bvh(collidra::view_mesh(points, mesh.triangles), options)));
}

}  // namespace

std::unique_ptr<mesh_index> ours::build_tree(const scene& mesh) {
  return tree_over(mesh.points, mesh);
}

std::unique_ptr<mesh_index> ours::build_compact_tree(const scene& mesh) {
  collidra::bvh_options options;
  options.layout = collidra::bvh_layout::compact;
  return tree_over(mesh.points, mesh, options);
}

std::unique_ptr<mesh_index> ours::build_fast_tree(const scene& mesh) {
  collidra::bvh_options options;
  options.quality = collidra::bvh_quality::fast;
  return tree_over(mesh.points, mesh, options);
}

std::unique_ptr<mesh_index> ours::build_tree_on_two_threads(const scene& mesh) {
  const collidra::thread_runner two(2);
  collidra::bvh_options options;
  options.threads = two;
  return tree_over(mesh.points, mesh, options);
}

#ifdef COLLIDRA_BENCH_DOUBLE
std::unique_ptr<mesh_index> ours::build_double_tree(const scene& mesh) {
  return tree_over(mesh.wide_points, mesh);
}
#endif

std::optional<std::size_t> collidra_tree::memory_bytes() const {
  return std::visit([](const auto& tree) { return tree.memory_bytes(); }, tree_);
}

void collidra_tree::refit() {
  const auto done = std::visit([](auto& tree) { return tree.refit(); }, tree_);
  if (!done) throw std::runtime_error(done.error().message());
}

}  // namespace bench
