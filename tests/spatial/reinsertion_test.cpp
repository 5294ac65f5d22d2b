#include <collidra/geometry/detail/tree/reinsertion.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

#include "../support/catch.hpp"

namespace reinsertion_test {

using namespace collidra::detail;

/// Unit cubes along x, in 128 clusters of six. The tree halves them in a scrambled order.
struct scrambled_row {
  static constexpr std::uint32_t cluster = 6, count = 128 * cluster;

  std::vector<build_item> items;
  std::vector<binary_node> nodes;
  std::vector<std::uint32_t> ids = std::vector<std::uint32_t>(count);

  static float x_of(std::uint32_t id) { return float(id / cluster * 37 % 128); }

  scrambled_row() {
    std::iota(ids.begin(), ids.end(), 0);
    for (const std::uint32_t id : ids) {
      items.push_back(
          {{x_of(id), 0, 0, bit_cast<float>(id + build_item::id_bias)}, {x_of(id) + 1, 1, 1, 1}});
    }
    halve(0, count);
  }

  float area_of(std::uint32_t begin, std::uint32_t end) const {
    const auto [least, most] = std::minmax_element(
        ids.begin() + begin, ids.begin() + end, [](auto a, auto b) { return x_of(a) < x_of(b); });
    return 2 * (x_of(*most) + 1 - x_of(*least)) + 1;
  }

  std::uint32_t halve(std::uint32_t begin, std::uint32_t end) {
    if (end - begin == cluster) return 0;
    const auto number = static_cast<std::uint32_t>(nodes.size());
    const std::uint32_t middle = (begin + end) / 2;
    nodes.emplace_back();
    const binary_node made{middle, {halve(begin, middle), halve(middle, end)}, area_of(begin, end)};
    nodes[number] = made;
    return number;
  }

  /// Also checks that each node fits the ids below it.
  float total_area(const binary_subtree& part = {0, count, 0}) const {
    if (part.is_leaf()) return 0;
    const binary_node& own = nodes[part.root];
    REQUIRE((part.begin < own.middle && own.middle < part.end));
    CHECK(own.area == area_of(part.begin, part.end));
    return own.area + total_area(part.side(nodes.data(), 0)) +
           total_area(part.side(nodes.data(), 1));
  }
};

TEST_CASE("Reinsertion loses area and no primitive") {
  for (const std::uint32_t top_nodes : {2U, 90U, 127U}) {
    scrambled_row row;
    const float before = row.total_area();
    std::vector<top_node> room(2 * top_nodes + 1);
    tree_top(row.items.data(), row.nodes.data(), room).improve(row.count, row.ids.data());
    CHECK(row.total_area() <= before);
    // In order and balanced, each of seven levels spans the row once.
    if (top_nodes == 127) CHECK(row.total_area() < 1.25 * (7 * 2 * 128 + 127));
    std::sort(row.ids.begin(), row.ids.end());
    CHECK(row.ids == scrambled_row().ids);
  }
}

}  // namespace reinsertion_test
