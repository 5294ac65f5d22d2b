#include <collidra/core/owned_mesh.hpp>

#include <array>
#include <cstdint>
#include <utility>

#include "../support/catch.hpp"
#include "../support/failing_allocations.hpp"

namespace owned_mesh_test {

TEST_CASE("a copied mesh is free of its source, and its view survives a move") {
  float points[][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  std::uint16_t indices[] = {2, 0, 1};
  const auto source = collidra::view_mesh(points, indices);
  support::fail_each_allocation([&](auto allocator) { return copy_mesh(source, allocator); });

  auto copy = copy_mesh(source);
  REQUIRE(copy);
  points[1][1] = 0;
  indices[0] = 0;
  const auto view = copy->mesh();
  const auto moved = *std::move(copy);
  CHECK(&view.point(0) == moved.points.data());
  CHECK(view.point(1) == std::array<float, 3>{4, 5, 6});
  CHECK(view.triangle(0) == collidra::triangle_indices{2, 0, 1});
}

}  // namespace owned_mesh_test
