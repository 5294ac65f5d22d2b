#include <collidra/query/convex_target.hpp>
#include <collidra/query/separation.hpp>

#include "../support/indexes.hpp"
#include "pairs.hpp"

namespace convex_tests {

using fvec3 = vec3<float>;

template <class T>
void check_separation(const trial<T>& pair) {
  const auto ask = [&](auto query) { return std::visit(query, pair.target, pair.shape); };
  const auto hit = ask([](const auto& a, const auto& b) { return separation(a, b); });
  REQUIRE(hit);
  const dvec3 normal = wide(hit->normal);
  CHECK(length(normal) == Approx(1).margin(4 * pair.epsilon));
  CHECK(hit->triangle_a == no_triangle);
  CHECK(hit->triangle_b == no_triangle);

  const double expected = clearance(pair.a, pair.b, normal);
  CHECK(hit->distance <= expected + pair.error());
  // Where they overlap, curved sides may be deepest along another direction than the polygons are.
  // Where they are apart, the polygons have a corner along the normal, and share in its error.
  const double off_corner = sizeof(T) == 4 ? pair.curved_angle / 16 : 0x1p-26;
  CHECK(hit->distance >= expected - pair.error() -
                             (expected < pair.shortfall() ? pair.shortfall()
                              : pair.is_curved()          ? off_corner
                                                          : 0));
  CHECK(gap_along(pair.a, pair.b, normal) == Approx(hit->distance).margin(pair.plane_error()));
  CHECK(outside_by(pair.a, wide(hit->point_a)) <= pair.plane_error());
  CHECK(outside_by(pair.b, wide(hit->point_b)) <= pair.plane_error());
  CHECK(length(wide(hit->point_b) - wide(hit->point_a) - normal * hit->distance) <=
        pair.plane_error());

  CHECK(ask([](const auto& a, const auto& b) { return overlaps(a, b); }) == (hit->distance <= 0));
  std::vector<contact<vec3<T>>> contacts;
  ask([&](const auto& a, const auto& b) {
    query_options options;
    options.margin = 0.3;
    for_each_contact(
        a, b, [&](const contact<vec3<T>>& found) { contacts.push_back(found); }, options);
  });
  REQUIRE(contacts.size() == (hit->distance <= 0.3));
  for (const auto& found : contacts)
    CHECK(found.depth == Approx(-hit->distance).margin(pair.error()));
}

TEST_CASE("Separation, overlap and contact agree with the hull of the Minkowski difference") {
  for_each_pair<double>(1, 2, check_separation<double>);
  for_each_pair<float>(2, 1, check_separation<float>);
}

/// Rough balls of 5 to 61 points, a box, a drum, and a spike with more edges at its tip than a walk
/// looks at. The last has corners that are all but flat.
std::vector<convex_hull<dvec3>> small_hulls(support::random& numbers) {
  std::vector<std::vector<dvec3>> sets(8);
  const int counts[] = {5, 13, 30, 61};
  for (std::size_t set = 0; set < 4; ++set) {
    for (int i = 0; i < counts[set]; ++i)
      sets[set].push_back(numbers.direction() * 0.7 + dvec3{0.25, 0, 0});
  }
  sets[4] = to_solid()(box<dvec3>{{0, 0, 0}, {1, 0.5, 0.5}}).points;
  for (int i = 0; i < 11; ++i) {
    const dvec3 rim{std::cos(i * 0.57) / 2, -0.5, std::sin(i * 0.57) / 2};
    sets[5].insert(sets[5].end(), {rim, rim + dvec3{0, 1, 0}});
    sets[6].insert(sets[6].end(), {rim, {0, 1, 0}});
  }
  for (const double x : {-0.5, 0.0, 0.5}) {
    for (const double y : {-0.5, 0.0, 0.5}) {
      for (const double z : {-0.5, 0.5})
        sets[7].push_back(dvec3{x, y, z} + numbers.direction() * 1e-6);
    }
  }
  std::vector<convex_hull<dvec3>> hulls;
  hulls.reserve(sets.size());
  for (const auto& points : sets) hulls.push_back(*build_hull(points));
  return hulls;
}

TEST_CASE("Two small hulls agree with the oracle, apart or overlapping, askew or face to face") {
  support::random numbers(14);
  const auto hulls = small_hulls(numbers);
  for (std::size_t round = 0; round < 320; ++round) {
    CAPTURE(round);
    const bool is_level = round >= 256;
    const auto turn = [&] {
      const dvec3 axis = is_level ? dvec3{0, 1, 0} : numbers.direction();
      return quat<double>{axis.x, axis.y, axis.z, numbers.between(-1, 1)};
    };
    const posed_hull target{hulls[round % 8], {numbers.direction(), turn()}};
    const dvec3 away =
        is_level ? numbers.in_cube(-0.3, 0.3) + dvec3{0, 3, 0} : numbers.direction() * 3;
    posed_hull shape{hulls[round / 8 % 8], {target.where.position + away, turn()}};
    const auto apart = separation(target, shape).value();
    const double wanted = numbers.between(-0.3, 0.5) * (round % 3 == 0 ? 1e-3 : 1);
    shape.where.position = shape.where.position + apart.normal * (wanted - apart.distance);

    // A scale of 1 takes another way to the same search.
    const trial<double> pair{scaled_hull{target.hull, target.where, {1, 1, 1}},
                             scaled_hull{shape.hull, shape.where, {1, 1, 1}},
                             {},
                             4};
    const auto hit = separation(target, shape).value();
    const auto scaled = std::visit([](const auto& a, const auto& b) { return separation(a, b); },
                                   pair.target, pair.shape);
    CHECK(scaled.value().distance == Approx(hit.distance).epsilon(0).margin(pair.error()));
    // A plane between them and a point on each prove a distance. A depth needs the whole oracle.
    if (hit.distance < 0) CHECK(std::abs(hit.distance - clearance(pair.a, pair.b)) <= pair.error());
    CHECK(std::abs(gap_along(pair.a, pair.b, hit.normal) - hit.distance) <= 1e-9);
    CHECK(outside_by(pair.a, hit.point_a) <= pair.error());
    CHECK(outside_by(pair.b, hit.point_b) <= pair.error());
    CHECK(overlaps(target, shape) == (hit.distance <= 0));

    query_options options;
    options.max_distance = std::fmax(hit.distance, 0);
    CHECK(separation(target, shape, options).value().distance == hit.distance);
    options.max_distance /= 2;
    CHECK(separation(target, shape, options).has_value() == (hit.distance <= 0));
    support::for_each_backend(
        [&] { CHECK(separation(target, shape).value().point_b == hit.point_b); });
  }
}

TEST_CASE("Two hulls are measured by a rotation of any length, and not by a pose that is invalid") {
  const auto cube = build_hull(to_solid()(box<dvec3>{{0, 0, 0}, {1, 1, 1}}).points);
  const auto ask = [&](const pose<dvec3>& first, const pose<dvec3>& second) {
    return separation(posed_hull{*cube, first}, posed_hull{*cube, second});
  };
  for (const double size : {1e-200, 1e-160, 1e-5, 1.0, 1e160}) {
    CAPTURE(size);
    const quat<double> eighth{0, std::tan(std::atan(1) / 2) * size, 0, size};
    CHECK(ask({{0, 0, 0}, eighth}, {{5, 0, 0}, eighth}).value().distance ==
          Approx(5 - std::sqrt(8)));
    CHECK(ask({}, {{5, 0, 0}, eighth}).value().distance == Approx(4 - std::sqrt(2)));
  }
  CHECK(ask({}, {{2, 0.5, 0}, {}}).value().distance == 0);
  CHECK(ask({}, {}).value().distance == -2);
  constexpr double nan = std::numeric_limits<double>::quiet_NaN(),
                   huge = std::numeric_limits<double>::infinity();
  for (const pose<dvec3>& bad : {pose<dvec3>{{5, nan, 0}, {}},
                                 {{huge, 0, 0}, {}},
                                 {{5, 0, 0}, {0, 0, 0, 0}},
                                 {{5, 0, 0}, {nan, 0, 0, 1}}}) {
    CHECK_FALSE(ask({}, bad));
    CHECK_FALSE(ask(bad, {}));
  }
}

template <class T>
void check_sweep(const trial<T>& pair) {
  const vec3<T> motion = shape_maker<T>::narrow(pair.motion);
  const auto hit = std::visit([&](const auto& a, const auto& b) { return sweep(a, b, motion); },
                              pair.target, pair.shape);
  const double resting = pair.plane_error() + 8 * pair.epsilon * pair.reach;
  if (hit && hit->started_inside) {
    CHECK(hit->t == 0);
    CHECK(hit->depth == Approx(-clearance(pair.a, pair.b)).margin(pair.error() + pair.shortfall()));
    return;
  }
  const dvec3 travelled = pair.motion * (hit ? hit->t : 1);
  CHECK(clearance(pair.a, pair.b.swept(travelled)) >= -resting);
  if (!hit) return;
  const solid arrived = pair.b.moved(travelled);
  CHECK(dot(wide(hit->normal), pair.motion) < 0);
  CHECK(gap_along(pair.a, arrived, wide(hit->normal)) == Approx(0).margin(resting));
  CHECK(outside_by(pair.a, wide(hit->point)) <= resting);
  CHECK(outside_by(arrived, wide(hit->point)) <= resting);
}

TEST_CASE("A sweep enters nothing on its way, and ends in a touch") {
  for_each_pair<double>(3, 2, check_sweep<double>);
  for_each_pair<float>(4, 1, check_sweep<float>);
}

TEST_CASE("Rays and points agree with the oracle, for every kind of target") {
  shape_maker<double> maker(5);
  int hits = 0, inside = 0;
  for (int round = 0; round < 600; ++round) {
    CAPTURE(round);
    maker.is_lattice = round >= 400;
    const any_shape<double> target = maker.make(round % kind_count, maker.offset(0.5), 1);
    const solid body = std::visit(to_solid(), target);
    const dvec3 from = maker.offset(round % 5 == 0 ? 0.7 : 2), step = maker.offset(0.6) - from;
    if (step == dvec3{0, 0, 0}) continue;
    const double expected = outside_by(body, from);
    std::visit(
        [&](const auto& shape) {
          CHECK(*signed_distance(shape, from) ==
                Approx(expected).margin(1e-12 + (expected < 0 ? body.shortfall() : 0)));
          CHECK(is_inside(shape, from) == (expected < 1e-12));
          const auto closest = closest_point(shape, from);
          CHECK(closest->distance == Approx(std::fmax(expected, 0)).margin(1e-12));
          CHECK(length(closest->point - from) == Approx(closest->distance).margin(1e-12));
          CHECK(outside_by(body, closest->point) < 1e-12);

          const auto hit = raycast(shape, {from, step, 2});
          CHECK(raycast_any(shape, {from, step, 2}) == hit.has_value());
          if (!hit) {
            CHECK(clearance(body, {{from, from + step * 2}}) > -1e-12);
            return;
          }
          ++hits;
          inside += expected < 0;
          CHECK(hit->front_face == (expected > 1e-12));
          CHECK(outside_by(body, hit->point) < 1e-12);
          CHECK(length(from + step * hit->t - hit->point) < 1e-12);
          CHECK(dot(hit->normal, step) <= 1e-12);
          // The whole shape is behind the plane of the hit, so the ray met nothing sooner.
          if (hit->front_face)
            CHECK(gap_along(body, {{hit->point}}, hit->normal) == Approx(0).margin(1e-7));
        },
        target);
  }
  CHECK(hits > 250);
  CHECK(inside > 30);
}

TEST_CASE("A ray that grazes a cone's tip or rim hits on the cone, with a normal that faces it") {
  support::random numbers(18);
  int hits = 0;
  for (int round = 0; round < 1000; ++round) {
    CAPTURE(round);
    const cone<dvec3> target{{0, -1, 0}, {0, 1, 0}, numbers.between(0.2, 2)};
    const double angle = round % 4 == 1 ? 0 : numbers.between(0, 7);
    const dvec3 rim{target.radius * std::cos(angle), -1, target.radius * std::sin(angle)};
    const dvec3 step = numbers.direction();
    const double off = round % 4 == 0 ? 1e-8 : 0;
    const dvec3 aim = (round % 2 == 0 ? target.tip : rim) + numbers.direction() * off;
    const auto hit = raycast(target, {aim - step * 8, step});
    if (!hit) continue;
    ++hits;
    const solid body = to_solid()(target);
    CHECK(std::abs(gap_along(body, {{hit->point}}, hit->normal)) <= 0x1p-40);
    CHECK(std::hypot(hit->point.x, hit->point.z) - target.radius * (1 - hit->point.y) / 2 <=
          0x1p-40);
    CHECK(dot(hit->normal, step) <= 0x1p-26);
  }
  CHECK(hits > 400);
}

TEST_CASE("A posed hull's planes give the rays and points that its corners do") {
  support::random numbers(13);
  std::vector<dvec3> points(21);
  for (dvec3& point : points) point = numbers.direction() + dvec3{0.25, 0, 0};
  const auto hull = build_hull(points);
  const pose<dvec3> where{{1, 2, 3}, {0.3, -0.2, 0.5, 1}};
  const posed_hull shape{*hull, where};
  const solid body = to_solid()(scaled_hull{*hull, where, {1, 1, 1}});
  for (const dvec3& corner : body.points) {
    CHECK(is_inside(shape, corner));
    const dvec3 from = where.position + numbers.in_cube(-1.5, 1.5);
    CHECK(is_inside(shape, from) == (outside_by(body, from) < 0));
    // It ends on the corner, so it touches at the last.
    const auto hit = raycast(shape, {from, corner - from, 1});
    REQUIRE(hit);
    CHECK(std::abs(outside_by(body, hit->point)) * hit->t < 1e-12);
    CHECK(hit->front_face == (outside_by(body, from) > 0));
    CHECK(raycast_any(shape, {from, corner - from, hit->t * 0.999}) == !hit->front_face);
  }
}

TEST_CASE("A solid holds what is within it") {
  const box<fvec3> room{{0, 0, 0}, {4, 2, 4}};
  const sphere<fvec3> ball{{1, 0.5, 0}, 0.25};
  CHECK(overlaps(room, ball));
  CHECK(overlaps(ball, room));
  CHECK(separation(room, ball)->distance == -1.75F);
  CHECK(separation(room, ball)->normal == fvec3{0, 1, 0});

  const auto hit = raycast(room, {{1, 0, 0}, {0, 0, 2}, 9, 0.5});
  REQUIRE(hit);
  CHECK(hit->t == 0.5F);
  CHECK(hit->triangle == no_triangle);
  CHECK(hit->normal == fvec3{0, 0, -1});
  CHECK_FALSE(hit->front_face);

  const ray<fvec3> rays[] = {{{0, 1e6, 0}, {0, -1, 0}}, {{0, 5, 0}, {0, 1, 0}}};
  std::optional<ray_hit<fvec3>> hits[2];
  raycast_batch(cone<fvec3>{{0, 0, 0}, {0, 3, 0}, 1}, rays, hits);
  CHECK(hits[0].value().t == 1e6F - 3);
  CHECK_FALSE(hits[1]);
  int visits = 0;
  raycast_all(room, rays[0], [&](const ray_hit<fvec3>&) { ++visits; });
  CHECK(visits == 1);
}

TEST_CASE("max_distance limits every query that measures") {
  const cylinder<fvec3> post{{0, 0, 0}, {0, 2, 0}, 1};
  const box<fvec3> crate{{5, 1, 0}, {1, 1, 1}};
  for (const double limit : {2.99, 3.0}) {
    query_options options;
    options.max_distance = limit;
    CHECK(separation(post, crate, options).has_value() == (limit == 3));
    CHECK(closest_point(post, {4, 1, 0}, options).has_value() == (limit == 3));
    CHECK(signed_distance(post, {4, 1, 0}, options).has_value() == (limit == 3));
    CHECK(raycast(post, {{4, 1, 0}, {-2, 0, 0}}, options).has_value() == (limit == 3));
    CHECK(sweep(post, crate, {-8, 0, 0}, options).has_value() == (limit == 3));
  }
}

TEST_CASE("A shape slides from one block onto the next, and is stopped by a higher one") {
  const auto cube =
      build_hull(std::vector<fvec3>{{-1, 0, -1}, {1, 0, -1}, {-1, 0, 1}, {1, 0, 1}, {0, 2, 0}});
  const auto check = [](const auto& shape) {
    for (const float top : {0.F, 1e-8F, 0.01F}) {
      CAPTURE(top);
      const box<fvec3> next{{5, top - 0.125F, 0}, {2, 0.125, 2}};
      CHECK(sweep(next, shape, {9, 0, 0.5}).has_value() == (top > 0.001));
    }
    const box<fvec3> below{{0, -1, 0}, {3, 1, 2}};
    CHECK_FALSE(sweep(below, shape, {9, 0, 0}));
    CHECK_FALSE(sweep(below, shape, {0, 1, 0}));
    CHECK(sweep(below, shape, {1, -1, 0}).value().t == 0);
  };
  check(sphere<fvec3>{{0, 1, 0}, 1});
  check(capsule<fvec3>{{-1, 1, 0}, {1, 1, 0}, 1});
  check(box<fvec3>{{0, 1, 0}, {1, 1, 1}, {0, 0.25, 0, 1}});
  check(cylinder<fvec3>{{0, 1, -1}, {0, 1, 1}, 1});
  check(cone<fvec3>{{0, 0, 0}, {0, 2, 0}, 1});
  check(posed_hull{*cube, {}});
}

TEST_CASE("A shape that is not valid finds nothing, as target or as query") {
  constexpr float nan = std::numeric_limits<float>::quiet_NaN(),
                  huge = std::numeric_limits<float>::infinity();
  auto hull = build_hull(std::vector<fvec3>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
  const sphere<fvec3> good{{0, 0, 0}, 9};
  const auto check = [&](const auto& bad) {
    CHECK_FALSE(overlaps(good, bad));
    CHECK_FALSE(separation(bad, good));
    CHECK_FALSE(sweep(bad, good, {1, 0, 0}));
    CHECK_FALSE(raycast(bad, {{0, 0, 0}, {1, 0, 0}}));
    CHECK_FALSE(closest_point(bad, {0, 0, 0}));
    CHECK_FALSE(is_inside(bad, {0, 0, 0}));
  };
  check(sphere<fvec3>{{0, 0, 0}, -1});
  check(box<fvec3>{{0, 0, 0}, {1, huge, 1}});
  check(box<fvec3>{{0, 0, 0}, {1, 1, 1}, {0, 0, 0, 0}});
  check(cylinder<fvec3>{{0, 0, 0}, {0, 0, 0}, 1});
  check(cone<fvec3>{{0, 0, 0}, {0, 1, 0}, nan});
  check(scaled_hull{*hull, {}, {1, 0, 1}});
  const posed_hull emptied{*hull, {}};
  const auto taken = std::move(*hull);
  check(emptied);
  CHECK_FALSE(separation(emptied, posed_hull{taken, {{5, 0, 0}, {}}}));
  CHECK_FALSE(sweep(good, good, {nan, 0, 0}));
  CHECK_FALSE(raycast(good, {{0, 0, 0}, {0, 0, 0}}));
}

TEST_CASE("A small box with a corner in the side of a large cone is found, all the way round") {
  constexpr double depth = 0.005;
  for (const double radius : {20.0, 50.0, 500.0}) {
    const cone<dvec3> hill{{0, 0, 0}, {0, 2 * radius, 0}, radius};
    for (int step = 0; step < 90; ++step) {
      CAPTURE(radius, step);
      const double angle = 0.001 + step * 0.07, out = 0.3 * radius - depth * std::sqrt(1.25);
      const dvec3 corner{out * std::cos(angle), 1.4 * radius, out * std::sin(angle)};
      const dvec3 to_center{std::copysign(0.05, corner.x), 0.05, std::copysign(0.05, corner.z)};
      const box<dvec3> crate{corner + to_center, {0.05, 0.05, 0.05}};
      CHECK(overlaps(hill, crate));
      CHECK(overlaps(crate, hill));
      CHECK(separation(hill, crate)->distance == Approx(-depth).margin(1e-5));
      CHECK(separation(crate, hill)->distance == Approx(-depth).margin(1e-5));
    }
  }
}

TEST_CASE("Sizes from 1e-30 to 1e30 give the same answers, scaled, on every back end") {
  shape_maker<float> maker(6);
  for (int round = 0; round < 72; ++round) {
    CAPTURE(round);
    const auto ask = [&](int exponent) {
      maker.numbers = support::random(static_cast<std::uint64_t>(round));
      const double scale = std::ldexp(1.0, exponent);
      const any_shape<float> target = maker.make(round % 6, {0, 0, 0}, scale);
      const any_shape<float> shape = maker.make(round / 6 % 6, maker.offset(1.5) * scale, scale);
      return std::visit([](const auto& a, const auto& b) { return separation(a, b).value(); },
                        target, shape);
    };
    const separation_hit<fvec3> plain = ask(0);
    support::for_each_backend([&] {
      CHECK(ask(0).distance == plain.distance);
      CHECK(ask(0).normal == plain.normal);
    });
    for (const int exponent : {-100, 100}) {
      CHECK(std::ldexp(ask(exponent).distance, -exponent) == Approx(plain.distance).margin(1e-6));
    }
  }
}

}  // namespace convex_tests
