#include "answers.hpp"

namespace candidates_test {

using namespace answers;
using namespace collidra;
using support::for_each_index;

TEST_CASE("A flat box that touches a triangle's bounds finds it") {
  for_each_index(support::quad(), [](const auto& index) {
    CHECK(candidates(index, {{4, 0, 4}, {4, 0, 4}}) == id_list{0, 1});
    CHECK(candidates(index, {{4, 0x1p-20F, 4}, {4, 0x1p-20F, 4}}).empty());
    CHECK(candidates(index, {{-1, -1, -1}, {5, 5, 5}}) == id_list{0, 1});
    CHECK(candidates(index, {{-huge, -huge, -huge}, {huge, huge, huge}}) == id_list{0, 1});
  });
}

TEST_CASE("A bad box or an empty mesh has no candidates") {
  for_each_index(support::quad(), [](const auto& index) {
    CHECK(candidates(index, {{not_a_number, -1, 0}, {4, 1, 4}}).empty());
    CHECK(candidates(index, {{0, -1, 0}, {4, infinite, 4}}).empty());
    CHECK(candidates(index, {{3, -1, 0}, {1, 1, 4}}).empty());
  });
  for_each_index(test_mesh<>{}, [](const auto& index) {
    CHECK(candidates(index, {{-huge, -huge, -huge}, {huge, huge, huge}}).empty());
  });
}

TEST_CASE("Collecting counts past its capacity, and a visitor can stop") {
  const auto field = support::height_field(10, [](double, double) { return 0.0; });
  const aabb<fvec3> everything{{0, 0, 0}, {10, 0, 10}};
  for_each_index(field, [&](const auto& index) {
    std::uint32_t ids[4] = {999, 999, 999, 999};
    CHECK(collect_candidates(index, everything, ids, 3) == 200);
    CHECK(ids[0] < 200);
    CHECK(ids[1] < 200);
    CHECK(ids[2] < 200);
    CHECK(ids[0] != ids[1]);
    CHECK(ids[3] == 999);
    CHECK(collect_candidates(index, everything, nullptr, 0) == 200);

    int visits = 0;
    for_each_candidate(index, everything, [&](std::uint32_t) { return ++visits < 11; });
    CHECK(visits == 11);
  });
}

template <class T>
id_list brute_force(const test_mesh<T>& mesh, const aabb<vec3<T>>& area, without_multiples filter) {
  id_list ids;
  for (std::uint32_t id = 0; id < mesh.triangles.size(); ++id) {
    bool touches = filter(id);
    for (int axis = 0; axis < 3; ++axis) {
      const auto [lo, hi] = std::minmax(
          {mesh.corner(id, 0)[axis], mesh.corner(id, 1)[axis], mesh.corner(id, 2)[axis]});
      touches = touches && lo <= area.hi[axis] && area.lo[axis] <= hi;
    }
    if (touches) ids.push_back(id);
  }
  return ids;
}

TEST_CASE("A box around much of a mesh finds each triangle once, and a visitor can stop late") {
  const auto mesh = support::triangle_soup(3000, 4);
  for_each_index(mesh, [&](const auto& index) {
    for (const float side : {0.0F, 0.7F, 9.0F}) {
      const aabb<fvec3> area{{-9, -9, -9}, {9, side, side}};
      REQUIRE(candidates(index, area) == brute_force(mesh, area, {0}));
      int visits = 0;
      for_each_candidate(index, area, [&](std::uint32_t) { return ++visits < 500; });
      CHECK(visits == 500);
    }
  });
}

TEMPLATE_TEST_CASE("Candidates agree with a plain loop", "", float, double) {
  support::random numbers(1);
  for (const setting& where : settings) {
    for (const auto& shape : {support::triangle_soup(1500, 2), support::rough_ball(4, 0.1, 3)}) {
      const auto mesh = support::moved<TestType>(shape, where.scale, where.offset);
      const support::all_indexes indexes(mesh.view());
      for (std::uint32_t i = 0; i < 60; ++i) {
        // Every other box starts exactly on a point of the mesh.
        const dvec3 lo = i % 2 == 0 ? where.place(numbers.in_cube(-1.2, 1))
                                    : mesh.corner(numbers.below(mesh.triangles.size()), 0);
        const dvec3 size = numbers.in_cube(0, where.scale) * (i % 5 * 0.5 / (1 + i % 7));
        const aabb<vec3<TestType>> area{as<TestType>(lo), as<TestType>(lo + size)};
        const without_multiples filter{i % 3 * 2};
        const id_list expected = brute_force(mesh, area, filter);
        indexes.each(
            [&](const auto& index) { REQUIRE(candidates(index, area, filter) == expected); });
      }
    }
  }
}

}  // namespace candidates_test
