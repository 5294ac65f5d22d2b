#include <collidra/solid/mass_of.hpp>

#include <array>

#include "../support/failing_allocations.hpp"
#include "hull_checks.hpp"

#ifdef COLLIDRA_TEST_QHULL
#include "qhull.hpp"
#endif

namespace build_hull_test {

using namespace hull_checks;

cloud paraboloid() {
  return generated(81, [](int n) {
    const int i = n % 9 - 4, j = n / 9 - 4;
    return dvec3{1.0 * i, 1.0 * j, 1.0 * (i * i + j * j)};
  });
}

cloud lattice_twice() {
  return generated(250, [](int n) {
    const int i = n % 5, j = n / 5 % 5, k = n / 25 % 5;
    return dvec3{1.0 * i, 1.0 * j, 1.0 * k};
  });
}

cloud circle(int count) {
  return generated(count, [count](int i) { return on_circle(i, count, 0); });
}

constexpr int cloud_kinds = 9;

cloud cloud_of_kind(int kind, int count, support::random& numbers) {
  const auto step = [&] { return 1.0 * numbers.below(4); };
  return generated(count, [&](int i) -> dvec3 {
    const dvec3 p = numbers.in_cube(-1, 1);
    switch (kind) {
      case 0: return p;
      case 1: return numbers.direction();
      case 2: return {step(), step(), step()};
      case 3: return on_circle(i / 2, count / 2, i % 2);
      case 4: return i < 2 ? dvec3{0, 0, 0.5 * i - 0.25} : on_circle(i, count, 0);
      case 5: return {p.x, p.x * p.x, p.x * p.x * p.x};
      case 6: return p + dvec3{1e6, -2e6, 3e5};
      case 7: return p * 1e-30;
      default: return {p.x, p.y, 0.3 * p.x + 0.7 * p.y};  // Flat, but for rounding.
    }
  });
}

TEMPLATE_TEST_CASE("points without volume give a flat, line or point hull", "", float, double) {
  using vec = vec3<TestType>;
  support::random numbers(1);
  const cloud sheet = generated(32, [](int n) {
    const int i = n % 4, j = n / 4 % 4;
    return dvec3{1.0 * i, 1.0 * j, 1.0 * (i + j)};
  });
  const auto flat = hull_of<TestType>(shuffled(sheet, numbers));
  CHECK(flat.dimension() == 2);
  const std::vector<vec> outline{{0, 0, 0}, {3, 0, 3}, {3, 3, 6}, {0, 3, 3}};
  REQUIRE(flat.points().size() == 4);
  REQUIRE(flat.planes().size() == 2);
  CHECK(std::is_permutation(outline.begin(), outline.end(), flat.points().begin()));
  CHECK(flat.planes()[0].normal == -flat.planes()[1].normal);
  CHECK(flat.triangles().size() == 2);
  for (std::size_t i = 0; i < 4; ++i) {
    const vec a = flat.points()[i], b = flat.points()[(i + 1) % 4], c = flat.points()[(i + 2) % 4];
    CHECK(dot(cross(b - a, c - b), flat.planes()[0].normal) > 15);
  }
  check_planes(flat, flat.points());

  const auto line = hull_of<TestType>({{1, 2, 3}, {3, 6, 9}, {0, 0, 0}, {2, 4, 6}});
  CHECK(line.dimension() == 1);
  REQUIRE(line.points().size() == 2);
  CHECK(line.points()[0] == vec{0, 0, 0});
  CHECK(line.points()[1] == vec{3, 6, 9});

  const auto point = hull_of<TestType>(cloud(4, {1, 1, 1}));
  CHECK(point.dimension() == 0);
  REQUIRE(point.points().size() == 1);
  CHECK(point.points()[0] == vec{1, 1, 1});
  CHECK(hull_of<TestType>({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}).dimension() == 2);
}

TEMPLATE_TEST_CASE("a lattice, repeated and in any order, is a cube", "", float, double) {
  support::random numbers(2);
  for (int round = 0; round < 20; ++round) {
    const auto hull = hull_of<TestType>(shuffled(lattice_twice(), numbers));
    check_solid(hull, in_scalar<TestType>(lattice_twice()));
    CHECK(hull.points().size() == 8);
    CHECK(hull.planes().size() == 6);
    CHECK(volume_of(hull) == 64);
    for (const auto& face : hull.planes()) CHECK((face.offset == 0 || face.offset == 4));
  }
}

TEMPLATE_TEST_CASE("a box has six planes, however thin or turned", "", float, double) {
  const cloud plate = box_corners({1024, 0x1p-10, 1024});
  const auto thin = hull_of<TestType>(plate);
  CHECK(thin.points().size() == 8);
  CHECK(thin.planes().size() == 6);
  CHECK(volume_of(thin) == 1024);
  support::random numbers(3);
  for (int round = 0; round < 200; ++round) {
    const cloud points = turned(box_corners({1, round % 2 == 0 ? 1 : 1e-4, 1}), numbers);
    const auto hull = hull_of<TestType>(points);
    check_solid(hull, in_scalar<TestType>(points));
    REQUIRE(hull.planes().size() == 6);
  }
}

TEMPLATE_TEST_CASE("a turned lattice has its polyhedron's planes", "", float, double) {
  const struct {
    std::size_t planes;
    bool (*holds)(double x, double y, double z);
  } solids[] = {
      {6, [](double, double, double) { return true; }},
      {8,
       [](double x, double y, double z) { return std::abs(x) + std::abs(y) + std::abs(z) <= 1; }},
      {4, [](double x, double y,
             double z) { return std::abs(x + y) <= 1 - z && std::abs(x - y) <= 1 + z; }},
      {5, [](double x, double y,
             double z) { return z >= 0 && std::max(std::abs(x), std::abs(y)) <= 1 - z; }},
  };
  support::random numbers(11);
  for (const auto& solid : solids) {
    for (const int side : {3, 5, 9}) {
      const auto step = [side](int i) { return 2.0 * (i % side) / (side - 1) - 1; };
      cloud lattice;
      for (int i = 0; i < side * side * side; ++i) {
        const dvec3 p{step(i), step(i / side), step(i / side / side)};
        if (solid.holds(p.x, p.y, p.z)) lattice.push_back(p);
      }
      for (const double distance : {0.0, 0.0, 0.0, 3.0, 100.0, 1e4}) {
        CAPTURE(solid.planes, side, distance);
        cloud points = turned(lattice, numbers);
        const dvec3 offset = numbers.direction() * distance;
        for (dvec3& p : points) p = p + offset;
        const auto hull = hull_of<TestType>(points);
        check_planes<vec3<TestType>>(hull, in_scalar<TestType>(points));
        REQUIRE(hull.planes().size() == solid.planes);
      }
    }
  }
}

TEMPLATE_TEST_CASE("a needle or a sheet as thin as rounding keeps planes all round", "", float,
                   double) {
  support::random numbers(12);
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    const double thin = double{detail::epsilon<TestType>} * (2 + round / 4.0);
    const auto hull =
        hull_of<TestType>(turned(box_corners({1, round % 2 == 0 ? 1 : thin, thin}), numbers));
    REQUIRE(hull.dimension() == 3);
    const dvec3 center = detail::private_access::parts_of(hull).interior;
    for (const auto& corner : hull.points()) {
      const dvec3 beyond = center + detail::normalized(widen(corner) - center) * 4;
      CHECK(std::any_of(hull.planes().begin(), hull.planes().end(), [&](const auto& face) {
        return dot(widen(face.normal), beyond) > face.offset;
      }));
    }
  }
}

TEMPLATE_TEST_CASE("a paraboloid keeps every point and merges its quads", "", float, double) {
  const auto hull = hull_of<TestType>(paraboloid());
  check_solid(hull, in_scalar<TestType>(paraboloid()));
  CHECK(hull.points().size() == 81);
  CHECK(hull.planes().size() == 69);
  CHECK(volume_of(hull) == 1344);
  const auto center = collidra::mass_of(hull, 1)->center;
  CHECK(length(dvec3{center.x, center.y, center.z} - dvec3{0, 0, 245.0 / 12}) < 1e-6);
  CHECK(hull.distance_outside() == 0);
  CHECK(hull.volume_kept() == 1);
}

TEMPLATE_TEST_CASE("hulls are closed and convex, and hold every point", "", float, double) {
  support::random numbers(4);
  for (int round = 0; round < 4 * cloud_kinds; ++round) {
    CAPTURE(round);
    cloud points = shuffled(cloud_of_kind(round % cloud_kinds, 120, numbers), numbers);
    if (round >= 2 * cloud_kinds) points = turned(points, numbers);
    check_solid(hull_of<TestType>(points), in_scalar<TestType>(points));
  }
}

TEST_CASE("a hull of enough points to be sorted is exact") {
  // Whole points on a paraboloid are all corners, and those one above them are none.
  constexpr int side = 48;
  const cloud bowl = generated(side * side, [](int n) {
    const int i = n % side, j = n / side;
    return dvec3{1.0 * i, 1.0 * j, 1.0 * (i * (i + 1 - side) + j * (j + 1 - side))};
  });
  cloud points = bowl;
  for (const dvec3& p : bowl) points.push_back(p + dvec3{0, 0, p.z < 0 ? 1.0 : 0.0});
  REQUIRE(points.size() >= detail::fewest_sorted_points);
  support::random numbers(13);
  const auto hull = hull_of<double>(shuffled(points, numbers));
  check_closed(hull);
  check_edges(hull);
  CHECK(std::is_permutation(bowl.begin(), bowl.end(), hull.points().begin(), hull.points().end()));
  CHECK(hull.planes().size() == (side - 1) * (side - 1) + 5);
  // Under the lid, each row's trapezoids add up to (n^3 - n) / 6 for n cells.
  constexpr double cells = side - 1;
  CHECK(volume_of(hull) == 2 * cells * (cells * cells * cells - cells) / 6);

  const auto sphere = hull_of<double>(cloud_of_kind(1, 5000, numbers));
  check_closed(sphere);
  check_edges(sphere);
  CHECK(sphere.points().size() == 5000);
}

TEST_CASE("a hull is the same at every scale of double") {
  const auto plain = hull_of<double>(paraboloid());
  for (const double scale : {0x1p-1074, 0x1p-600, 0x1p600, 0x1p1017}) {
    cloud points = paraboloid();
    for (dvec3& p : points) p = p * scale;
    const auto hull = hull_of<double>(points);
    CHECK(hull.planes().size() == 69);
    CHECK(std::equal(hull.triangles().begin(), hull.triangles().end(), plain.triangles().begin(),
                     plain.triangles().end()));
  }
}

TEST_CASE("adding points in shuffled order finds the same corners") {
  support::random numbers(5);
  for (int round = 0; round < 3 * cloud_kinds; ++round) {
    CAPTURE(round);
    cloud points = cloud_of_kind(round % cloud_kinds, 600, numbers);
    // A late apex over a wide base, whose cone is searched by bisection.
    if (round >= cloud_kinds) points.push_back(points[0] * 1.5);
    detail::hull_surface<default_allocator<>> surface({});
    const std::vector<std::uint32_t> none;
    const auto frame = detail::load_hull_points(view_mesh(points, none), surface.points);
    REQUIRE(surface.start(detail::find_simplex(surface.points, *frame), *frame));
    REQUIRE(detail::add_shuffled_points(surface));
    std::set<std::array<double, 3>> used;
    for (const detail::hull_face& face : surface.faces) {
      if (face.is_removed()) continue;
      for (const auto i : face.corner) used.insert({points[i].x, points[i].y, points[i].z});
    }
    const auto hull = hull_of<double>(points);
    CHECK(std::all_of(hull.points().begin(), hull.points().end(), [&](const dvec3& p) {
      return used.count({p.x, p.y, p.z}) == 1;
    }));
  }
}

#ifdef COLLIDRA_TEST_QHULL
TEST_CASE("a hull's volume agrees with Qhull's") {
  support::random numbers(6);
  for (int kind = 0; kind < cloud_kinds - 1; ++kind) {
    CAPTURE(kind);
    cloud points = cloud_of_kind(kind, 1000, numbers);
    const double volume = volume_of(hull_of<double>(points));
    // Qhull works in plain `double`, so it loses six digits a million units out.
    CHECK(std::abs(support::qhull(points).volume() / volume - 1) < (kind == 6 ? 1e-8 : 1e-11));
  }
}
#endif

double furthest_outside(const convex_hull<dvec3>& hull, const cloud& points) {
  double worst = 0;
  for (const dvec3& p : points) {
    double nearest = detail::infinity<double>;
    bool is_outside = hull.dimension() == 2;
    for (std::size_t id = 0; id < hull.triangles().size(); ++id) {
      const auto triangle = detail::corners_of(hull.mesh(), id);
      is_outside = is_outside || side_of(triangle, p) > 0;
      nearest = std::min(nearest, detail::distance_to_triangle(triangle, p));
    }
    if (is_outside) worst = std::max(worst, nearest);
  }
  return worst;
}

TEST_CASE("a budget is kept, and its cost is reported") {
  support::random numbers(7);
  for (int kind = -1; kind < 6; ++kind) {
    const cloud points = kind < 0 ? paraboloid() : cloud_of_kind(kind, 200, numbers);
    const auto whole = hull_of<double>(points);
    for (const hull_options budget :
         {hull_options{4, 999}, {16, 999}, {999, 4}, {999, 21}, {9, 9}}) {
      CAPTURE(kind, budget.max_points, budget.max_faces);
      const auto hull = hull_of<double>(points, budget);
      check_solid(hull, hull.points());
      CHECK(hull.points().size() <= budget.max_points);
      CHECK(hull.planes().size() <= budget.max_faces);
      CHECK(std::abs(hull.distance_outside() - furthest_outside(hull, points)) < 1e-12);
      CHECK(std::abs(hull.volume_kept() - volume_of(hull) / volume_of(whole)) < 1e-12);
    }
  }
  CHECK(hull_of<double>(lattice_twice(), {8, 6}).volume_kept() == 1);
  const auto cut = hull_of<double>(box_corners({1, 1, 1}), {7, 0});
  CHECK(std::abs(cut.distance_outside() - 1 / std::sqrt(3.0)) < 1e-15);
  CHECK(std::abs(cut.volume_kept() - 5.0 / 6) < 1e-15);
}

TEST_CASE("a budget makes a square of a flat disc") {
  const auto hull = hull_of<double>(circle(64), {4, 0});
  CHECK(hull.dimension() == 2);
  CHECK(hull.points().size() == 4);
  CHECK(std::abs(hull.distance_outside() - (1 - std::sqrt(0.5))) < 1e-14);
  CHECK(std::abs(hull.volume_kept() - 2 / (32 * std::sin(detail::pi / 32))) < 1e-14);
}

TEST_CASE("bad input to a hull is refused with its cause") {
  const auto code_of = [](const cloud& points, hull_options options) {
    const auto built = build_hull(points, options);
    REQUIRE_FALSE(built.has_value());
    return built.error().code;
  };
  CHECK(code_of(paraboloid(), {3, 0}) == errc::invalid_argument);
  CHECK(code_of(paraboloid(), {0, 3}) == errc::invalid_argument);
  CHECK(code_of({}, {}) == errc::too_few_points);
  CHECK(code_of(cloud(max_hull_points + 1), {}) == errc::limit_exceeded);
  CHECK(code_of({{0, 0, 0}, {0, std::nan(""), 0}}, {}) == errc::non_finite);
  const double big = detail::largest<double>;
  CHECK(code_of({{big, big, 0}, {big, 0, big}, {0, big, big}}, {}) == errc::not_representable);
}

TEST_CASE("a hull reads strided arrays") {
  const float vertices[][6] = {{0, 0, 0, 9}, {1, 0, 0, 9}, {0, 1, 0, 9}, {0, 0, 1, 9}};
  const auto hull = build_hull(view_mesh(vertices, span<const std::uint32_t>()));
  REQUIRE(hull.has_value());
  CHECK(hull->points()[3][2] == 1);
  CHECK(hull->mesh().triangle_count() == 4);
}

TEST_CASE("a hull survives each failed allocation") {
  for (const cloud& points :
       {paraboloid(), lattice_twice(), circle(20), cloud{{0, 0, 0}, {1, 1, 1}}}) {
    for (const hull_options& options : {hull_options{}, {12, 9}}) {
      support::fail_each_allocation(
          [&](const auto& allocator) { return build_hull(points, options, allocator); });
    }
  }
  cloud many = box_corners({1, 1, 1});
  many.resize(detail::fewest_sorted_points, {0.5, 0.25, 0.125});
  support::fail_each_allocation(
      [&](const auto& allocator) { return build_hull(many, {}, allocator); });
}

}  // namespace build_hull_test
