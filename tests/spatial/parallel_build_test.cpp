#include <collidra/spatial/bvh_file.hpp>
#include <collidra/threads.hpp>

#include <algorithm>
#include <vector>

#include "../support/failing_allocations.hpp"
#include "../support/meshes.hpp"

namespace parallel_build_test {

using namespace collidra;

TEST_CASE("A tree is the same on any threads") {
  auto mesh = support::triangle_soup(40'000, 1);
  // Outliers hang small subtrees from the top of the tree, beside the threads' large ones.
  for (int i = 0; i < 300; ++i) {
    const double x = 2 << i / 30;
    mesh.add({x, 0, 0}, {x, 1, 0}, {x, 0, i * 0.01});
  }
  const thread_runner two(2), many(7);
  std::uint32_t most_tasks = 0;
  const auto backwards = [&most_tasks](std::uint32_t count, parallel_task task) {
    most_tasks = std::max(most_tasks, count);
    while (count-- > 0) task(count);
  };

  for (const bvh_quality quality : {bvh_quality::high, bvh_quality::fast}) {
    const auto bytes_on = [&](parallel_for threads) {
      const auto file =
          encode_bvh(*build_bvh(mesh.view(), {bvh_layout::full, quality, threads}), {});
      return std::vector<std::uint8_t>(file->begin(), file->end());
    };
    const auto alone = bytes_on({});
    CHECK((bytes_on(two) == alone));
    CHECK((bytes_on(many) == alone));
    CHECK((bytes_on(backwards) == alone));
  }
  CHECK(most_tasks >= 16);
}

TEST_CASE("A build on threads survives each failed allocation") {
  const auto mesh = support::triangle_soup(20'000, 1);
  const thread_runner two(2);
  support::fail_each_allocation([&](const auto& allocator) {
    return build_bvh(mesh.view(), {bvh_layout::full, bvh_quality::high, two}, allocator);
  });
}

static_assert(!std::is_constructible_v<parallel_for, thread_runner>, "a temporary would dangle");

}  // namespace parallel_build_test
