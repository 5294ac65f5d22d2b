#include <cmath>

#include "checked_scene.hpp"

namespace known_answers_test {

using namespace shapes;

const mesh lone = support::lone_triangle<double>();
const mesh quad = support::quad<double>();
const mesh seamed = support::seamed_floor<double>();
constexpr dvec3 up{0, 1, 0};

mesh triangle(const dvec3& a, const dvec3& b, const dvec3& c) { return {{a, b, c}, {{0, 1, 2}}}; }

bool is_near(double value, double expected) { return std::abs(value - expected) <= 1e-6; }
bool is_near(const dvec3& value, const dvec3& expected) {
  UNSCOPED_INFO(text(value));
  return length(value - expected) <= 1e-6;
}

precision each_precision() { return precisions[GENERATE(0, 1)]; }

TEST_CASE("an empty mesh has nothing near, inside, touching or ahead") {
  const auto empty = make_scene({}, each_precision());
  CHECK(!empty->closest_point(up));
  CHECK(!empty->is_inside(up));
  CHECK(!empty->signed_distance(up));
  for (const any_shape& shape : {any_shape{sphere{up, 9}}, {capsule{up, -up, 9}}, {box{up, up}}}) {
    CHECK(empty->contacts(shape).empty());
    CHECK(!empty->sweep(shape, up));
  }
}

TEST_CASE("closest points on a face, a triangle of no area and an obtuse one") {
  const precision scalar = each_precision();
  const struct {
    mesh surface;
    dvec3 from, point;
  } cases[] = {{lone, {1, 5, 1}, {1, 0, 1}},
               {triangle({0, 0, 0}, {2, 0, 0}, {4, 0, 0}), {3, 3, 4}, {3, 0, 0}},
               {triangle({0, 0, 0}, {8, 0, 0}, {-8, 0, 1}), {2, 4, -3}, {2, 0, 0}}};
  for (const auto& [surface, from, point] : cases) {
    const checked_scene asked(surface, scalar);
    options limited;
    limited.max_distance = 5;
    const auto hit = asked.closest_point(from, limited);
    REQUIRE(hit.has_value());
    CHECK(hit->distance == 5);
    CHECK(is_near(hit->point, point));
    limited.max_distance = 5 * (1 - scalar.epsilon());
    CHECK(!asked.closest_point(from, limited));
  }
}

TEST_CASE("signed distances where a ray along X meets only vertices") {
  const auto solid = make_scene(support::octahedron<double>(), each_precision());
  CHECK(is_near(solid->signed_distance({0, 0, 0}).value(), -1 / std::sqrt(3.0)));
  CHECK(is_near(solid->signed_distance({-2, 0, 0}).value(), 1));
  CHECK(is_near(solid->signed_distance({-2, 1, 0}).value(), std::sqrt(2.0)));
}

TEST_CASE("boxes overlap what they touch, and no more") {
  const precision scalar = each_precision();
  const mesh slanted = triangle({3, 0, 0}, {0, 3, 0}, {3, 3, 0});
  const struct {
    mesh surface;
    box shape;
    std::size_t count;
  } cases[] = {{quad, {{4, 0, 4}, {0, 0, 0}}, 2},
               {quad, {{4, 0x1p-20, 4}, {0, 0, 0}}, 0},
               {lone, {{3.5, 0, 3.5}, {0.5, 1, 0.5}}, 0},
               {slanted, {{0, 0, 0}, {1, 1, 1}}, 0},
               {slanted, {{0.5, 0.5, 0}, {1, 1, 1}}, 1}};
  for (const auto& [surface, shape, count] : cases) {
    CHECK(checked_scene(surface, scalar, inputs::lattice).contacts(shape).size() == count);
  }
  const oracle::triangle corners{{{3, 0, 0}, {0, 3, 0}, {3, 3, 0}}};
  CHECK(is_near(double(clearance(body_of(cases[3].shape), corners)), std::sqrt(0.5)));
}

TEST_CASE("contacts with a centre on the surface, a real edge and a piercing capsule") {
  const precision scalar = each_precision();
  const struct {
    mesh surface;
    any_shape shape;
    double depth;
    dvec3 normal;
  } cases[] = {
      {quad, sphere{{3, 0, 1}, 0.5}, 0.5, up},
      {{seamed.points, {seamed.triangles[1]}}, sphere{{0.75, 1, 0}, 1.5}, 0.25, {0.6, 0.8, 0}},
      {lone, capsule{{1, -0.5, 1}, {1, 3, 1}, 0.25}, 0.75, up}};
  for (const auto& [surface, shape, depth, normal] : cases) {
    const auto all = checked_scene(surface, scalar).contacts(shape);
    REQUIRE(all.size() == 1);
    CHECK(is_near(all[0].depth, depth));
    CHECK(is_near(all[0].normal, normal));
  }
}

TEST_CASE("sweeps onto an edge, a corner, a far floor and with a capsule's side") {
  const precision scalar = each_precision();
  const mesh blade = triangle({0, 1, -2}, {0, 1, 2}, {0, -3, 0});
  const struct {
    mesh surface;
    any_shape shape;
    double fall, t;
    dvec3 point, normal;
  } cases[] = {{lone, sphere{{-0.75, 4, 1}, 1.25}, 6, 0.5, {0, 0, 1}, {-0.6, 0.8, 0}},
               {lone, sphere{{-1, 6, -2}, 3}, 8, 0.5, {0, 0, 0}, dvec3{-1, 2, -2} / 3},
               {quad, sphere{{3, 4096, 1}, 0x1p-7}, 8192, 0.5 - 0x1p-20, {3, 0, 1}, up},
               {blade, capsule{{-1, 3, 0}, {1, 3, 0}, 0.5}, 4, 0.375, {0, 1, 0}, up}};
  for (const auto& [surface, shape, fall, t, point, normal] : cases) {
    const auto hit = checked_scene(surface, scalar).sweep(shape, up * -fall);
    REQUIRE(hit.has_value());
    CHECK(std::abs(hit->t - t) <= scalar.epsilon());
    CHECK(is_near(hit->point, point));
    CHECK(is_near(hit->normal, normal));
    CHECK(!hit->started_inside);
  }
}

TEST_CASE("a sweep that starts in overlap says so, whatever its motion") {
  const checked_scene asked(quad, each_precision());
  for (const dvec3& motion : {dvec3{2, 0, 0}, up, dvec3{0, 0, 0}}) {
    const auto hit = asked.sweep(sphere{{1, 0.25, 2}, 0.5}, motion);
    REQUIRE(hit.has_value());
    CHECK(hit->started_inside);
    CHECK(hit->depth == 0.25);
    CHECK(hit->normal == up);
  }
}

TEST_CASE("a resting shape slides over a seam and finds the wall ahead") {
  mesh room = seamed;
  room.add({3, -9, -9}, {3, -9, 9}, {3, 9, 0});
  const checked_scene asked(room, each_precision(), inputs::lattice);
  const dvec3 start{-1, 1, 0};
  for (const any_shape& shape : {any_shape{sphere{start, 1}},
                                 {capsule{start, start + up, 1}},
                                 {capsule{start, {-2, 1, 1}, 1}},
                                 {box{start, {1, 1, 1}}}}) {
    INFO(text(shape));
    CHECK(!asked.sweep(shape, {2, 0, 0}));
    CHECK(!asked.sweep(shape, up));
    CHECK(!asked.sweep(shape, {0, 0, 0}));
    CHECK(asked.sweep(shape, -up).value().t == 0);
    const found wall = asked.sweep(shape, {4, 0, 0}).value();
    CHECK(wall.triangle == 2);
    CHECK(wall.t == 0.75);
  }
}

TEST_CASE("normals hold where rounding blurs the offset between shape and triangle") {
  const precision in_float{true}, in_double{false};
  // A bare segment lands on a corner, and a point runs along a triangle of no area.
  CHECK(checked_scene(triangle({0, 0, 16}, {4, -4, 16}, {2, 2, 10}), in_double, inputs::lattice)
            .sweep(capsule{{2, 2, 0}, {0, 2, 6}, 0}, {0, 0, 32}));
  CHECK(checked_scene(triangle({0, 0, 0}, {2, 0, -2}, {0, 0, 0}), in_float, inputs::lattice)
            .sweep(sphere{{4.5, 0, 0}, 0}, {-8, 0, 0}));
  // A sphere's centre is just off a slanted edge.
  const checked_scene slanted(triangle({0.1, 0.2, 0.3}, {1.3, 0.9, 0.5}, {0, 1, 0}), in_double);
  for (int power = 10; power < 54; power += 3) {
    CHECK(slanted.contacts(sphere{{0.7, 0.55 - std::exp2(-power), 0.4}, 0.5}).size() == 1);
  }
}

TEST_CASE("queries that are not finite, or of negative size, find nothing") {
  const auto solid = make_scene(support::octahedron<double>(), each_precision());
  const double infinite = std::numeric_limits<double>::infinity();
  const dvec3 center{0, 0, 0}, ones{1, 1, 1};
  std::vector<any_shape> broken{sphere{center, -2}, capsule{-ones, ones, -1e-9},
                                box{center, {2, -1e-9, 2}}, box{center, ones, {0, 0, 0, 0}}};
  for (const double bad : {std::nan(""), infinite, -infinite}) {
    broken.insert(broken.end(),
                  {sphere{center, bad}, capsule{-ones, ones, bad},
                   box{center, ones, {0, bad, 0, 1}}, box{center, ones, {0, 0, 0, bad}}});
    for (const dvec3& v : {dvec3{bad, 0, 0}, dvec3{0, bad, 0}, dvec3{0, 0, bad}}) {
      INFO(text(v));
      broken.insert(broken.end(), {sphere{v, 2}, capsule{v, center, 2}, capsule{center, v, 2},
                                   box{v, ones}, box{center, v + ones}});
      CHECK(!solid->closest_point(v));
      CHECK(!solid->is_inside(v));
      CHECK(!solid->signed_distance(v));
      CHECK(!solid->sweep(sphere{center, 2}, v));
      CHECK(!solid->sweep(capsule{center, up, 2}, v));
      CHECK(!solid->sweep(box{center, ones}, v));
    }
  }
  for (const any_shape& shape : broken) {
    INFO(text(shape));
    CHECK(solid->contacts(shape).empty());
    CHECK(!solid->sweep(shape, ones * 3));
  }
  for (const double limit : {-2.0, std::nan("")}) {
    options limited;
    limited.max_distance = limit;
    CHECK(!solid->closest_point(up, limited));
    CHECK(!solid->signed_distance(up, limited));
  }
}

TEST_CASE("a capsule that lands lying on one face touches it at the end that release 0.1.0 gave") {
  const auto floor = make_scene(triangle({-5, 0, -5}, {-5, 0, 9}, {9, 0, -5}), each_precision());
  for (const double side : {1.0, -1.0}) {
    const auto hit =
        floor->sweep(capsule{{-1, 3 * side, 0}, {1, 3 * side, 0}, 0.5}, up * (-5 * side));
    REQUIRE(hit.has_value());
    CHECK(is_near(hit->point, {-side, 0, 0}));
  }
}

}  // namespace known_answers_test
