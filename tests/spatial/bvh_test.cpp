#include <collidra/query/raycast.hpp>
#include <collidra/spatial/bvh.hpp>

#include <cmath>
#include <limits>
#include <string>

#include "../support/failing_allocations.hpp"
#include "../support/meshes.hpp"
#include "tree_depth.hpp"

namespace bvh_test {

using namespace collidra;
using support::test_mesh;

test_mesh<> hills(std::uint32_t side) {
  return support::height_field(
      side, [](double x, double z) { return 3 * std::sin(x / 9) * std::cos(z / 7); });
}

TEST_CASE("A tree refuses a bad mesh by name") {
  auto mesh = support::unit_cube();
  mesh.triangles[7][1] = 8;
  auto tree = build_bvh(mesh.view());
  REQUIRE_FALSE(tree);
  CHECK(tree.error().code == errc::bad_index);
  CHECK(std::string(tree.error().message()).find("triangle 7") == 0);

  mesh = support::unit_cube();
  mesh.points[5].y = std::numeric_limits<float>::infinity();
  tree = build_bvh(mesh.view());
  REQUIRE_FALSE(tree);
  CHECK(tree.error().code == errc::non_finite);
  CHECK(tree.error().where.index == 5);
}

TEST_CASE("A tree keeps to its memory budget, and reports it truly") {
  for (const auto& mesh :
       {hills(100), support::rough_ball(5, 0.02, 1), support::triangle_soup(9000, 2)}) {
    for (const auto& [layout, budget] :
         {std::pair(bvh_layout::full, 56U), {bvh_layout::compact, 12U}}) {
      support::arena arena;
      const auto tree = build_bvh(mesh.view(), {layout}, support::arena_allocator<>(arena));
      CHECK(tree->memory_bytes() == arena.live_bytes);
      CHECK(tree->memory_bytes() <= budget * mesh.triangles.size());
    }
  }
}

TEST_CASE("Building a tree survives each failed allocation") {
  for (const auto& mesh : {hills(8), support::moved<float>(support::turned_pipes(3), 1)}) {
    for (const bvh_options& options : {bvh_options{}, {bvh_layout::compact, bvh_quality::fast}}) {
      support::fail_each_allocation(
          [&](const auto& allocator) { return build_bvh(mesh.view(), options, allocator); });
    }
  }
}

TEST_CASE("A tree can be moved, and then the old one finds nothing") {
  const auto mesh = hills(8);
  const ray<vec3<float>> down{{2.5, 9, 3.25}, {0, -1, 0}};
  auto first = build_bvh(mesh.view(), {bvh_layout::compact});
  const auto second = std::move(*first);
  CHECK(raycast_any(second, down));
  CHECK_FALSE(raycast_any(*first, down));
}

/// Counts the triangles in the leaves that a ray reaches.
struct leaf_counter {
  detail::baseline::slab_ray<float> line;
  int triangles = 0;

  unsigned cull(const detail::boxes8<float>& boxes, detail::baseline::lanes<float>& keys) const {
    return line.enters(boxes, detail::largest<float>, keys);
  }
  bool visit(const detail::leaf_view<float>& /*leaf*/) {
    triangles += 8;
    return true;
  }
};

TEST_CASE("A vertical ray opens few leaves") {
  const auto floor = support::height_field(256, [](double, double) { return 0.0; });
  const auto tree = build_bvh(floor.view());
  const ray<vec3<float>> down{{100.25, 5, 37.5}, {0, -1, 0}};
  CHECK(raycast(*tree, down)->t == 5);

  leaf_counter counter;
  counter.line.set(down.origin, down.direction, {0, 0, 0}, 0);
  detail::baseline::walk_any_order(detail::index_access::tree_of(*tree), counter);
  CHECK(counter.triangles > 0);
  CHECK(counter.triangles <= 64);
}

TEST_CASE("A few large triangles among many small ones stay at the root") {
  // Deep in the tree, each would swell every box above it.
  auto mesh = hills(100);
  const auto first_large = static_cast<std::uint32_t>(mesh.triangles.size());
  for (const double z : {20, 50, 80}) mesh.add({0, -90, z}, {100, -90, z + 20}, {z, 90, z - 20});
  const auto tree = build_bvh(mesh.view());
  const void* const blocks = detail::index_access::tree_of(*tree).blocks;

  unsigned at_root = 0;
  for (const auto child : detail::block_at<detail::node<float>>(blocks, detail::root_link).links) {
    if (!detail::is_leaf(child)) continue;
    for (const std::uint32_t id : detail::ids_in_leaf(blocks, child)) at_root += id >= first_large;
  }
  CHECK(at_root == 3);
}

TEST_CASE("A tree's depth stays within the walk's stack") {
  // Clusters that shrink geometrically along each axis in turn split off one at a time.
  test_mesh<> shells;
  for (int k = 0; k < 360; ++k) {
    support::dvec3 p{0, 0, 0};
    p[k % 3] = std::ldexp(1, -k / 3);
    for (int copy = 0; copy < 70; ++copy)
      shells.add(p, p * 1.1, p + support::dvec3{1, 1, 1} * length(p) / 9);
  }
  const auto tree = build_bvh(shells.view());
  const unsigned depth =
      support::depth_below<float>(detail::index_access::tree_of(*tree).blocks, detail::root_link);
  CHECK(depth > 5);
  CHECK(depth <= detail::max_tree_depth);
}

}  // namespace bvh_test
