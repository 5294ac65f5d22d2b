// Folds, tears, borders, and the faults of real art.
#include "../support/random.hpp"
#include "checks.hpp"

namespace simplify_test {

/// The length of the edges that are run more often one way than the other.
double open_length(const test_mesh<>& mesh) {
  auto uses = edge_uses(mesh);
  double sum = 0;
  for (const auto& [edge, count] : edge_uses(mesh)) {
    const auto& [a, b] = edge;
    if (count > uses[{b, a}]) sum += std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
  }
  return sum;
}

TEST_CASE("no simplified triangle folds over") {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    auto source = floor_of(9);
    support::random random(seed);
    for (auto& point : source.points) {
      point.x += static_cast<float>(random.between(-0.24, 0.24));
      point.z += static_cast<float>(random.between(-0.24, 0.24));
    }
    // Distance cannot see a fold in a plane. The budgets end the work while inner points remain,
    // since a fold would go with them.
    for (const std::size_t budget : {110U, 80U, 50U}) {
      const auto out = simplified(source, {0.02, budget});
      CHECK(out.triangles.size() <= budget);
      for (std::size_t id = 0; id < out.triangles.size(); ++id)
        CHECK(normal_of(face_of(out, id)).y > 0);
    }
  }
}

TEST_CASE("unwelded triangles simplify as welded ones do") {
  const auto ball = support::rough_ball(2, 0.02, 3);
  const auto out = simplified(support::unshared(ball), {0.15});
  CHECK(out.triangles.size() < 80);
  CHECK(out.points.size() == out.triangles.size() / 2 + 2);
}

TEST_CASE("three patches on one curved edge do not tear") {
  test_mesh<> source;
  for (const dvec3& way : {dvec3{0, 0, 1}, dvec3{0, 1, -1}, dvec3{0, -1, -1}}) {
    append(source, floor_of(6), [&](const dvec3& p) {
      return dvec3{p.x, p.x * (6 - p.x) / 20, 0} + way * p.z;
    });
  }
  const auto out = simplified(source, {0.15});
  CHECK(out.triangles.size() < 40);
  double shared = 0;
  for (const auto& [edge, count] : edge_uses(out))
    shared += count == 3 ? std::abs(edge.first[0] - edge.second[0]) : 0;
  CHECK(shared == 6);
}

TEST_CASE("patches that meet in T-junctions do not come apart") {
  // Both follow one bent line at z = 0, and share no point on it.
  const auto line = [](double x) { return std::abs(x - 4) / 16; };
  test_mesh<> source;
  append(source, floor_of(8), [&](const dvec3& p) { return dvec3{p.x, line(p.x), p.z}; });
  append(source, floor_of(2), [&](const dvec3& p) {
    const double x = p.x == 1 ? 4 + 0x1p-21 : 0.5 + 3.5 * p.x;
    return dvec3{x, line(x), p.z - 2};
  });
  const auto out = simplified(source, {0.5});
  CHECK(out.triangles.size() < 20);
  std::vector<face> fine, coarse;
  for (std::size_t id = 0; id < out.triangles.size(); ++id)
    (out.sources[id] < 128 ? fine : coarse).push_back(face_of(out, id));
  const dvec3 bend{4, 0, 0}, left{0.5, line(0.5), 0}, right{7.5, line(7.5), 0};
  for (const auto& side : {fine, coarse}) {
    CHECK(count_beyond({{left, bend, bend}, {bend, right, right}}, side, 1e-5, 8) == 0);
  }
}

TEST_CASE("borders between groups stay, and stay joined") {
  const auto source = floor_of(12);
  numbers groups;
  for (std::uint32_t id = 0; id < 288; ++id) {
    const std::uint32_t x = id / 2 % 12, z = id / 24;
    groups.push_back(x >= 3 && x < 8 && z >= 4 && z < 9 ? UINT32_MAX : id == 30 ? 7 : 0);
  }
  const auto out = simplified(source, {0.2}, groups);
  CHECK(out.triangles.size() <= 20);
  CHECK(open_length(out) == 48);
  std::map<std::uint32_t, double> areas;
  for (std::size_t id = 0; id < out.triangles.size(); ++id)
    areas[groups[out.sources[id]]] += normal_of(face_of(out, id)).y / 2;
  CHECK(areas == std::map<std::uint32_t, double>{{0, 118.5}, {7, 0.5}, {UINT32_MAX, 25}});
}

TEST_CASE("a hole and a shell that are smaller than the distance remain") {
  auto source = floor_of(6);
  source.triangles.erase(source.triangles.begin() + 28, source.triangles.begin() + 30);
  const auto out = simplified(source, {2});
  const std::size_t edges = edge_uses(out).size();
  std::size_t open = 0;
  for (const auto& use : edge_uses(out))
    open += 1 - edge_uses(out).count({use.first.second, use.first.first});
  CHECK(out.points.size() + out.triangles.size() == (edges + open) / 2);  // Euler's, for a ring.
  CHECK(simplified(support::rough_ball(1, 0, 1), {100}).triangles.size() == 4);
}

TEST_CASE("repeated triangles go, unless they close the mesh") {
  auto twice = floor_of(4);
  append(twice, floor_of(4), [](const dvec3& p) { return p; });
  CHECK(simplified(twice, {0.01}).triangles.size() == 2);

  auto ball = support::rough_ball(2, 0, 1);
  const auto [a, b, c] = ball.triangles[9];
  ball.triangles.insert(ball.triangles.end(), {{a, b, c}, {c, b, a}});
  CHECK(simplified(ball, {0.2}).triangles.size() < 80);
}

TEST_CASE("both sides of a two-sided sheet stay together") {
  auto leaf = hills(6);
  numbers groups(72, 0);
  for (const auto& [a, b, c] : hills(6).triangles) leaf.triangles.push_back({b, a, c});
  groups.resize(144, 1);
  CHECK(simplified(leaf, {0.2}, groups).triangles.size() ==
        2 * simplified(hills(6), {0.2}).triangles.size());
}

TEST_CASE("triangles without area neither block simplifying nor escape the bound") {
  auto source = floor_of(4);
  // Triangle 10 is (6, 12, 7). Split it at the middle of an edge, and close the gap.
  const std::uint32_t middle = source.add_point({1.5, 0.1, 1.5});
  source.triangles[10] = {6, middle, 7};
  source.triangles.insert(source.triangles.end(),
                          {{middle, 12, 7}, {6, 12, middle}, {3, 3, 8}, {9, 9, 9}});
  CHECK(simplified(source, {0.01}).triangles.size() == 2);
  const std::uint32_t tip = source.add_point({2, 9, 2});
  source.triangles.push_back({12, tip, tip});
  CHECK(simplified(source, {0.01}).triangles.size() == 3);
}

TEST_CASE("fans of high valence are simplified") {
  constexpr std::uint32_t spokes = 200;
  test_mesh<> cones{{{0, 1, 0}, {0, -1, 0}}, {}};
  for (std::uint32_t i = 0; i < spokes; ++i) {
    const double angle = 6.283185307179586 * i / spokes;
    const std::uint32_t here = cones.add_point({std::cos(angle), 0, std::sin(angle)}),
                        next = 2 + (i + 1) % spokes;
    cones.triangles.insert(cones.triangles.end(), {{0, next, here}, {1, here, next}});
  }
  // A polygon of 23 sides sags by under 0.01.
  CHECK(simplified(cones, {0.01}).triangles.size() <= 4 * 23);
}

TEST_CASE("a long, thin pipe is simplified, though its triangles are all slivers") {
  // A polygon of 8 sides sags by under a tenth of its radius.
  CHECK(simplified(support::can(64, 1, 0, 2000), {0.1}).triangles.size() <= 4 * 2 * 8);
}

}  // namespace simplify_test
