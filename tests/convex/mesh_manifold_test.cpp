// Manifolds against meshes: patches, their points and their ids.
#include "../support/indexes.hpp"
#include "../support/meshes.hpp"
#include "manifolds.hpp"

namespace convex_tests {

support::test_mesh<> tiles(std::uint32_t side, double size = 1) {
  return support::moved<float>(support::height_field(side, [](double, double) { return 0.0; }),
                               size);
}

TEST_CASE("Each shape lies on a block, and on tiles, with the points that hold it up") {
  const box<point> block{{5, -1, 5}, {5, 1, 5}};
  const auto floor = tiles(10);
  const support::all_indexes indexes(floor.view());
  const auto expect = [&](const auto& shape, const std::vector<point>& points) {
    expect_points(manifolds_of(block, shape), up, 0.125, points);
    indexes.each(
        [&](const auto& index) { expect_points(manifolds_of(index, shape), up, 0.125, points); });
  };
  expect(box<point>{{5, 0.375, 5}, {4.75, 0.5, 4.5}}, rectangle(0.25, 0.5, 9.75, 9.5));
  expect(box<point>{{5, 0.375, 5}, {1, 0.5, 2}}, rectangle(4, 3, 6, 7));
  expect(box<point>{{2.75, 0.375, 2.25}, {0.2F, 0.5, 0.2F}}, rectangle(2.55F, 2.05F, 2.95F, 2.45F));
  expect(box<point>{{9.5, 0.375, 5.5}, {2, 0.5, 1}}, rectangle(7.5, 4.5, 10, 6.5));
  expect(box<point>{{5, 0.375, 5}, {8, 0.5, 8}}, rectangle(0, 0, 10, 10));
  expect(sphere<point>{{3.125, 0.875, 4}, 1}, {{3.125, 0, 4}});
  expect(capsule<point>{{2.5, 0.875, 4}, {6, 0.875, 7.5}, 1}, {{2.5, 0, 4}, {6, 0, 7.5}});
  expect(capsule<point>{{2.5, 0.875, 4}, {2.5, 3, 4}, 1}, {{2.5, 0, 4}});
  expect(cylinder<point>{{2.5, 0.875, 4}, {6, 0.875, 7.5}, 1}, {{2.5, 0, 4}, {6, 0, 7.5}});
  expect(cone<point>{{3.5, 2, 4.25}, {3.5, -0.125, 4.25}, 1}, {{3.5, 0, 4.25}});

  // Rounding splits each face of this hull into many, with slivers along its edges.
  const quat<double> turn{0.3, -0.2, 0.5, 1};
  std::vector<point> lattice;
  for (int i = 0; i < 125; ++i) {
    const int x = i % 5, y = i / 5 % 5, z = i / 25;
    lattice.push_back(detail::convert<float>(turned(turn, dvec3{x - 2.0, y - 2.0, z - 2.0} / 2)));
  }
  const auto cube = build_hull(lattice);
  expect(posed_hull{*cube, {{5.5, 0.875, 5}, {-0.3F, 0.2F, -0.5F, 1}}}, rectangle(4.5, 4, 6.5, 6));

  for (const auto& standing :
       {manifolds_of(block, cylinder<point>{{4, -0.125, 4.5}, {4, 1, 4.5}, 2}),
        manifolds_of(*build_bvh(floor.view()), cone<point>{{4, -0.125, 4.5}, {4, 1, 4.5}, 2})}) {
    REQUIRE(standing.size() == 1);
    REQUIRE(standing[0].count == 4);
    point sum{0, 0, 0};
    for (const auto& one : standing[0].points) {
      CHECK(length(one.point - point{4, 0, 4.5}) == Approx(2));
      sum = sum + one.point;
    }
    CHECK(length(sum / 4 - point{4, 0, 4.5}) < 1e-5);
  }
}

TEST_CASE("A crate on more triangles than one batch holds has its four corners") {
  const auto floor = tiles(50, 0.125);
  expect_points(manifolds_of(*build_bvh(floor.view()), box<point>{{3, 0.75, 3}, {2.9F, 1, 2.8F}}),
                up, 0.25, rectangle(0.1F, 0.2F, 5.9F, 5.8F));
}

TEST_CASE("Deep manifolds are the same among so many triangles that few of them are kept at hand") {
  support::random numbers(21);
  const auto ground =
      support::height_field(6, [&](double, double) { return numbers.between(0, 0.6); });
  // The filter leaves the dust out, but only after it has crowded out the ground.
  auto dusty = ground;
  for (int i = 0; i < 300; ++i) {
    const dvec3 speck = dvec3{3, 0.3, 3} + numbers.in_cube(-0.05, 0.05);
    dusty.add(speck, speck + dvec3{0.01, 0, 0}, speck + dvec3{0, 0.01, 0});
  }
  const auto crowded = build_bvh(dusty.view());
  const support::all_indexes indexes(ground.view());
  const auto numbers_in = [](const manifolds& all) {
    std::vector<double> flat;
    for (const auto& one : all) {
      for (const auto& [at, depth, id, triangle] : one.points)
        flat.insert(flat.end(),
                    {at.x, at.y, at.z, depth, dot(at, one.normal), double(id), double(triangle)});
    }
    return flat;
  };
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    const point turn = detail::convert<float>(numbers.in_cube(-1, 1));
    const box<point> crate{detail::convert<float>(dvec3{3, 0.3, 3} + numbers.in_cube(-0.3, 0.3)),
                           {1.5, 1, 0.75},
                           {turn.x, turn.y, turn.z, 1}};
    manifold_list<point> expected;
    for_each_manifold(*crowded, crate, expected, [](std::uint32_t id) { return id < 72; });
    REQUIRE_FALSE(expected.all.empty());
    indexes.each([&](const auto& index) {
      CHECK(numbers_in(manifolds_of(index, crate)) == numbers_in(expected.all));
    });
  }
}

TEST_CASE("A box's face and a triangle have the points and names that the general clipper gives") {
  using namespace detail;
  support::random numbers(22);
  int points = 0;
  for (int round = 0; round < 600; ++round) {
    CAPTURE(round);
    // Every other round has corners on edges, and edges along each other.
    const bool is_on_grid = round % 2 == 0;
    const auto corner = [&] {
      const dvec3 at = numbers.in_cube(-2.5, 2.5);
      return is_on_grid ? dvec3{std::round(at.x), -0.5, std::round(at.z)}
                        : dvec3{at.x, at.y / 8, at.z};
    };
    const corners<double> triangle{corner(), corner(), corner()};
    const dvec3 turn = numbers.in_cube(-0.3, 0.3) * (is_on_grid ? 0 : 1), normal{0, 1, 0};
    const convex crate = as_convex(
        box_shape{{0, 0, 0}, {1, 1, 2}, rotation_matrix(quat<double>{turn.x, turn.y, turn.z, 1})});
    const feature of_triangle(triangle, normalized(area_normal(triangle)), 5);
    feature face;
    face.find(crate, -normal, {0, 0, 0}, shape_owner, 1);
    patch quick, general;
    quick.start(normal, 2);
    general.start(normal, 2);
    feature_clipper clipper({of_triangle, 0, 0}, side_of(crate, face), 0.25, 5, quick);
    if (!clipper.has_small_faces()) continue;
    baseline::clip_to_triangle({}, clipper);
    feature_clipper({of_triangle, 0, 0}, side_of(crate, face), 0.25, 5, general).run();
    // Where three edges meet, a point may be named after any two of them.
    const auto holds = [&](const patch& whole, const patch& part) {
      return std::all_of(part.points, part.points + part.count, [&](const patch_point& a) {
        return std::any_of(whole.points, whole.points + whole.count, [&](const patch_point& b) {
          return length(a.at - b.at) + std::abs(a.depth - b.depth) < 1e-9 &&
                 (a.id == b.id || (is_on_grid && !a.is_at_vertex()));
        });
      });
    };
    CHECK(holds(quick, general));
    CHECK(holds(general, quick));
    points += general.count;
  }
  CHECK(points > 1500);
}

TEST_CASE("Contacts are sorted however their depths bunch together") {
  support::random numbers(23);
  for (const std::uint32_t count : {0U, 1U, 4U, 5U, 13U, 100U, 511U, 512U}) {
    for (const double deep_share : {0.0, 0.05, 0.5, 1.0}) {
      std::vector<detail::batch_entry> entries;
      std::multiset<std::uint64_t> expected;
      for (std::uint32_t i = 0; i < count; ++i) {
        const double deepness = numbers.between(0, 1) < deep_share ? numbers.between(1, 40) : 0;
        entries.emplace_back(deepness, i * 7919 % 521, 0);
        expected.insert(entries.back().key());
      }
      detail::bucket_sort<512>(entries.data(), count);
      CHECK(std::equal(expected.begin(), expected.end(), entries.begin(),
                       [](std::uint64_t key, const auto& entry) { return key == entry.key(); }));
    }
  }
}

TEST_CASE("A crate in a corner has two manifolds, with ids of their own") {
  auto room = tiles(6);
  for (std::size_t id = 0; id < 72; ++id) {
    const auto on_wall = [&](std::size_t corner) {
      return dvec3{0, room.corner(id, corner).x, room.corner(id, corner).z};
    };
    room.add(on_wall(0), on_wall(2), on_wall(1));
  }
  support::for_each_index(room, [](const auto& index) {
    const manifolds all = manifolds_of(index, box<point>{{0.99F, 0.98F, 3.25}, {1, 1, 1}});
    REQUIRE(all.size() == 2);
    expect_points(all[0], up, 0.02, rectangle(0, 2.25, 1.99F, 4.25));
    expect_points(all[1], {1, 0, 0}, 0.01,
                  {{0, 0, 2.25}, {0, 0, 4.25}, {0, 1.98F, 2.25}, {0, 1.98F, 4.25}});
    const auto ids = ids_in(all);
    CHECK(std::set<std::uint32_t>(ids.begin(), ids.end()).size() == 8);
  });
}

TEST_CASE("The margin reports what is near with a negative depth, and keeps a step apart") {
  auto level = tiles(2);
  const box<point> crate{{1.5, 1.0625, 1}, {1.25, 1, 0.5}};
  CHECK(manifolds_of(*build_bvh(level.view()), crate, 0.06).empty());
  expect_points(manifolds_of(*build_bvh(level.view()), crate, 0.0625), up, -0.0625,
                rectangle(0.25, 0.5, 2, 1.5));
  expect_points(manifolds_of(box<point>{{1, -1, 1}, {1, 1, 1}}, crate, 0.0625), up, -0.0625,
                rectangle(0.25, 0.5, 2, 1.5));
  CHECK(manifolds_of(*build_bvh(level.view()), crate, -1).empty());

  level.add({2, -0.125, -9}, {2, -0.125, 9}, {20, -0.125, 0});
  const manifolds all = manifolds_of(*build_bvh(level.view()), crate, 0.25);
  REQUIRE(all.size() == 2);
  expect_points(all[0], up, -0.0625, rectangle(0.25, 0.5, 2, 1.5));
  CHECK(all[1].points[0].depth == -0.1875F);
}

TEST_CASE("Ids last while a shape trembles, and while it slides over tiles") {
  const auto floor = tiles(10);
  const auto tree = build_bvh(floor.view());
  const box<point> equal_crate{{5, -1, 5}, {1, 1, 1}};
  support::random numbers(8);
  const auto tremor = [&](double size) {
    return detail::convert<float>(numbers.in_cube(-size, size));
  };
  const auto crate_at = [&](const point& center) {
    const point turn = tremor(1e-4);
    return box<point>{center + tremor(1e-4), {1, 1, 1}, {turn.x, turn.y, turn.z, 1}};
  };
  const auto on_crate = ids_in(manifolds_of(equal_crate, crate_at({5, 0.99F, 5})));
  const auto on_floor = ids_in(manifolds_of(*tree, crate_at({5, 0.99F, 5})));
  const auto rolling = [&](float x) {
    return cylinder<point>{point{x, 0.49F, 2} + tremor(1e-4), {x, 0.49F, 5}, 0.5};
  };
  const auto of_drum = ids_in(manifolds_of(*tree, rolling(2)));
  CHECK(on_crate.size() == 4);
  CHECK(on_floor.size() == 4);
  CHECK(of_drum.size() == 2);
  for (int frame = 0; frame < 200; ++frame) {
    CAPTURE(frame);
    const float x = 2 + static_cast<float>(frame) / 32;
    CHECK(ids_in(manifolds_of(equal_crate, crate_at({5, 0.99F, 5}))) == on_crate);
    CHECK(ids_in(manifolds_of(*tree, crate_at({x, 0.99F, 5}))) == on_floor);
    CHECK(ids_in(manifolds_of(*tree, rolling(x))) == of_drum);
  }
}

TEST_CASE("Ids differ over hundreds of patches") {
  support::test_mesh<> cage;
  support::random numbers(13);
  for (int i = 0; i < 400; ++i) {
    const dvec3 out = numbers.direction(), u = cross(out, {0.001, 0.002, 0.003}), v = cross(out, u);
    cage.add(out + u, out - u + v, out - u - v);
  }
  const auto ids = ids_in(manifolds_of(*build_bvh(cage.view()), sphere<point>{{0, 0, 0}, 1.001F}));
  CHECK(ids.size() == 400);
  CHECK(std::set<std::uint32_t>(ids.begin(), ids.end()).size() == 400);
}

TEST_CASE("More patches than are kept at once are all reported, and a visitor can stop") {
  support::test_mesh<> cage;
  support::random numbers(11);
  for (int i = 0; i < 40; ++i) {
    const dvec3 out = numbers.direction(), u = cross(out, {0.01, 0.02, 0.03}), v = cross(out, u);
    cage.add(out + u, out - u + v, out - u - v);
  }
  const auto tree = build_bvh(cage.view());
  const sphere<point> ball{{0, 0, 0}, 1.001F};
  CHECK(manifolds_of(*tree, ball).size() == 40);
  int visits = 0;
  for_each_manifold(*tree, ball, [&](const manifold<point>&) { return ++visits < 3; });
  CHECK(visits == 3);
  for_each_manifold(
      *tree, ball, [&](const manifold<point>& one) { visits += int(one.points[0].triangle); },
      [](std::uint32_t id) { return id == 7; });
  CHECK(visits == 10);
}

}  // namespace convex_tests
