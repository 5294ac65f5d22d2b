#include "samples.hpp"

namespace properties_test {

using namespace shapes;

constexpr int rounds = 120;

/// Runs `query`, which says whether it found anything, until both outcomes have been common.
template <class Query>
void on_open_meshes(Query query) {
  const auto run = [&](const checked_scene& asked, sampler& random) {
    int hits = 0;
    for (int round = 0; round < rounds; ++round) hits += query(asked, random) ? 1 : 0;
    CHECK(hits > rounds / 10);
    CHECK(hits < rounds);
  };
  for_each_setting(awkward_soup(1), inputs::any, run);
  for_each_setting(support::rough_ball<double>(1, 0.5, 2), inputs::any, run);
  for_each_setting(lattice_soup(3), inputs::lattice, run);
}

TEST_CASE("closest points agree with brute force") {
  on_open_meshes([](const checked_scene& asked, sampler& random) {
    const dvec3 point = random.point();
    return asked.closest_point(point, random.choices()).has_value();
  });
}

TEST_CASE("contacts agree with brute force, and their normals lead out") {
  on_open_meshes([](const checked_scene& asked, sampler& random) {
    const any_shape shape = random.shape(random.point());
    return !asked.contacts(shape, random.choices()).empty();
  });
}

TEST_CASE("a shape that holds hundreds of triangles has a contact with each") {
  const auto run = [](const checked_scene& asked, sampler& random) {
    const dvec3 at = random.point(), first = asked.surface().corner(0, 0);
    const double radius = asked.scalar().round(2 * length(at - first));
    CHECK(!asked.contacts(capsule{at, first, radius}).empty());
    CHECK(asked.contacts(sphere{at, radius * 1024}).size() == 250);
  };
  for_each_setting(support::triangle_soup<double>(250, 8), inputs::any, run);
}

TEST_CASE("round shapes that barely touch, or barely miss, agree with brute force") {
  const auto run = [](const checked_scene& asked, sampler& random) {
    int wider_touches = 0, narrower_touches = 0;
    for (int round = 0; round < 30; ++round) {
      const dvec3 a = random.point(), b = asked.scalar().round(a + random.step());
      const capsule core{a, round % 2 == 0 ? a : b, 0};
      oracle::real distance = INFINITY;
      for (const oracle::triangle& one : asked.triangles())
        distance = (std::min)(distance, clearance(body_of(core), one));
      const auto touches_at = [&](double share) {
        const double radius = asked.scalar().round((std::max)(0.0, double(distance) * share));
        return asked.contacts(capsule{core.a, core.b, radius}).empty() ? 0 : 1;
      };
      wider_touches += touches_at(1 + std::exp2(-1 - round));
      narrower_touches += touches_at(1 - std::exp2(-1 - round));
    }
    CHECK(wider_touches > narrower_touches);
  };
  for_each_setting(awkward_soup(9), inputs::any, run);
}

any_shape shifted(any_shape shape, const dvec3& by, precision scalar) {
  const auto shift = [&](dvec3& point) { point = scalar.round(point + by); };
  if (auto* ball = std::get_if<sphere>(&shape)) shift(ball->center);
  if (auto* crate = std::get_if<box>(&shape)) shift(crate->center);
  if (auto* pill = std::get_if<capsule>(&shape)) {
    shift(pill->a);
    shift(pill->b);
  }
  return shape;
}

TEST_CASE("sweeps stop at the first touch, and never tunnel") {
  on_open_meshes([](const checked_scene& asked, sampler& random) {
    const any_shape target = random.shape(random.point());
    const dvec3 step = random.step();
    const dvec3 motion = step * (random.one_in(8) ? 1024 : 8);
    const any_shape shape = shifted(target, motion * -0.5, asked.scalar());
    // The brute force follows the whole motion. The query tests cover a limit on its distance.
    options whole_way = random.choices();
    whole_way.max_distance = options{}.max_distance;
    return asked.sweep(shape, motion, whole_way).has_value();
  });
}

TEST_CASE("a shape that a sweep has stopped can back off, slide on, and not push through") {
  const auto run = [](const checked_scene& asked, sampler& random) {
    const precision scalar = asked.scalar();
    for (int round = 0; round < rounds; ++round) {
      const any_shape target = random.shape(random.point());
      const dvec3 motion = random.step() * 8;
      const any_shape shape = shifted(target, motion * -0.5, scalar);
      const auto hit = asked.sweep(shape, motion);
      if (!hit || hit->started_inside) continue;
      const any_shape resting = shifted(shape, motion * hit->t, scalar);
      asked.contacts(resting);
      for (const dvec3& next : {motion, -motion, motion - hit->normal * dot(motion, hit->normal)}) {
        asked.sweep(resting, scalar.round(next));
      }
    }
  };
  for_each_setting(awkward_soup(4), inputs::any, run);
  for_each_setting(support::rough_ball<double>(1, 0.5, 5), inputs::any, run);
}

TEST_CASE("long and flat shapes that lie askew in a cloud agree with brute force") {
  support::random numbers(7);
  mesh cloud;
  for (int i = 0; i < 100; ++i) {
    const dvec3 a = numbers.in_cube(-2, 2), b = a + numbers.direction() * 0.4;
    cloud.add(a, b, a + numbers.direction() * 0.4);
  }
  for_each_setting(cloud, inputs::any, [](const checked_scene& asked, sampler& random) {
    int touches = 0, impacts = 0;
    for (int round = 0; round < 24; ++round) {
      const any_shape shape = random.slender_shape(random.point());
      touches += asked.contacts(shape).empty() ? 0 : 1;
      const dvec3 motion = random.step() * 8;
      const auto hit = asked.sweep(shifted(shape, motion * -0.5, asked.scalar()), motion);
      impacts += hit && !hit->started_inside ? 1 : 0;
    }
    CHECK(touches > 4);
    CHECK(impacts > 1);
  });
}

/// Two shells of as many triangles, with the second on the even ids.
mesh interleaved(const mesh& first, const mesh& second) {
  mesh both;
  for (std::size_t id = 0; id < first.triangles.size(); ++id) {
    for (const mesh* shell : {&second, &first}) {
      both.add(shell->corner(id, 0), shell->corner(id, 1), shell->corner(id, 2));
    }
  }
  return both;
}

TEST_CASE("inside and signed distance agree with solid angles") {
  const auto run = [](const checked_scene& asked, sampler& random) {
    int inside = 0;
    for (int round = 0; round < rounds; ++round) {
      options chosen = random.choices();
      // Only whole shells are left out, so that the rest is closed.
      if (chosen.filter.step != 2) chosen.filter.step = 0;
      inside += asked.inside(random.point(), chosen) ? 1 : 0;
    }
    CHECK(inside > rounds / 10);
    CHECK(inside < rounds - rounds / 10);
  };
  using support::moved;
  const mesh ball = support::rough_ball<double>(1, 0.5, 6);
  const mesh cube = moved<double>(support::unit_cube<double>(), 4, {-2, -2, -2});
  const mesh diamond = moved<double>(support::octahedron<double>(), 4);
  // A negative scale turns a shell inward, which makes a cavity.
  for (const double scale : {-0.5, 1.0}) {
    const dvec3 offset{scale > 0 ? 1.0 : 0.0, 0, 0};
    for_each_setting(interleaved(ball, moved<double>(ball, scale, offset)), inputs::any, run);
    for_each_setting(interleaved(cube, moved<double>(cube, scale, offset)), inputs::lattice, run);
    for_each_setting(interleaved(diamond, moved<double>(diamond, scale, offset)), inputs::lattice,
                     run);
  }
}

}  // namespace properties_test
