#include <collidra/query/contacts.hpp>
#include <collidra/query/separation.hpp>
#include <collidra/query/sweep.hpp>

#include <algorithm>
#include <map>

#include "../support/indexes.hpp"
#include "../support/meshes.hpp"
#include "pairs.hpp"

namespace convex_mesh_test {

using namespace convex_tests;

constexpr std::uint32_t triangle_count = 3;

/// A shape among a few triangles, with the oracle's view of each.
template <class T>
struct mesh_trial {
  using vec = vec3<T>;

  any_shape<T> shape;
  support::test_mesh<T> mesh;
  dvec3 motion;
  double margin, reach;
  solid body = std::visit(to_solid(), shape);

  solid triangle(std::uint32_t id) const {
    return {{mesh.corner(id, 0), mesh.corner(id, 1), mesh.corner(id, 2)}};
  }

  /// The accuracy that the manual states, of a distance and then of a place.
  trial<T> pair() const { return {shape, shape, motion, reach, {}, body}; }
  double error() const { return pair().error(); }
  double plane_error() const { return pair().plane_error(); }

  /// The oracle's polygons lie within a curved side, so its gap can only be too great.
  void check_gap(std::uint32_t id, double gap, const vec& normal) const {
    const double expected = clearance(triangle(id), body, wide(normal));
    CHECK(gap <= expected + error());
    CHECK(gap >= expected - body.shortfall() - error());
    CHECK(gap_along(triangle(id), body, wide(normal)) ==
          Approx(gap).epsilon(0).margin(plane_error()));
  }

  void check_point(std::uint32_t id, const vec& point, const solid& placed, double gap) const {
    CHECK(outside_by(triangle(id), wide(point)) <= plane_error());
    CHECK(outside_by(placed, wide(point)) <=
          std::fmax(gap, 0) + placed.shortfall() + plane_error());
  }

  /// Returns how many triangles are within the margin but not touched.
  template <class Shape>
  int check_contacts(const bvh<vec>& tree, const Shape& typed) const {
    query_options<> options;
    options.margin = margin;
    std::map<std::uint32_t, contact<vec>> found;
    for_each_contact(
        tree, typed, [&](const contact<vec>& one) { found.emplace(one.triangle, one); }, options);
    const auto nearest = separation(tree, typed);
    REQUIRE(nearest);
    check_gap(nearest->triangle_a, nearest->distance, nearest->normal);
    if (std::abs(nearest->distance) > error())
      CHECK(overlaps(tree, typed) == (nearest->distance < 0));

    int apart = 0;
    for (std::uint32_t id = 0; id < triangle_count; ++id) {
      CAPTURE(id);
      if (found.count(id) == 0) {
        CHECK(clearance(triangle(id), body) >= std::fmax(margin, nearest->distance) - error());
        continue;
      }
      const auto& [point, normal, depth, number] = found.at(id);
      CHECK(-depth <= margin + error());
      CHECK(-depth >= nearest->distance - error());
      check_gap(id, -depth, normal);
      check_point(id, point, body, -depth);
      apart += depth < 0;
    }
    return apart;
  }

  /// Returns whether it runs into a triangle.
  template <class Shape>
  bool check_sweep(const bvh<vec>& tree, const Shape& typed) const {
    const auto hit = sweep(tree, typed, shape_maker<T>::narrow(motion));
    if (hit && hit->started_inside) {
      check_gap(hit->triangle, -hit->depth, hit->normal);
      CHECK(-hit->depth == Approx(separation(tree, typed)->distance).margin(error()));
      return false;
    }
    const dvec3 travelled = motion * (hit ? hit->t : 1);
    for (std::uint32_t id = 0; id < triangle_count; ++id)
      CHECK(clearance(triangle(id), body.swept(travelled)) >= -plane_error());
    if (!hit) return false;
    const solid arrived = body.moved(travelled);
    CHECK(std::abs(gap_along(triangle(hit->triangle), arrived, wide(hit->normal))) <=
          2 * plane_error());
    CHECK(dot(wide(hit->normal), motion) < 0);
    check_point(hit->triangle, hit->point, arrived, plane_error());
    return true;
  }
};

template <class T>
void check_shapes_against_meshes(std::uint64_t seed, int rounds) {
  shape_maker<T> maker(seed);
  int apart = 0, impacts = 0;
  for (int round = 0; round < rounds; ++round) {
    // Hulls come in many forms, so they take most of the turns.
    const int kind = std::min(round % 11, 5), place = round % 4;
    CAPTURE(seed, round, kind, sizeof(T));
    maker.is_lattice = place == 1;
    const dvec3 center = place == 2 ? dvec3{5000, -3000, 4000} : maker.offset(1);
    const dvec3 aside = maker.offset(round % 3 == 0 ? 0.5 : 2.5);
    support::test_mesh<T> mesh;
    for (std::uint32_t id = 0; id < triangle_count; ++id) {
      const auto corner = [&] { return center + aside + maker.offset(id == 0 ? 0.5 : 1.5); };
      const dvec3 a = corner(), b = corner(), c = corner();
      mesh.add(a, b, c);
    }
    const mesh_trial<T> now{maker.make(kind, center, 1), mesh,
                            wide(maker.narrow(aside * 2 + maker.offset(1))), maker.between(0, 1),
                            length(center) + 8};
    const auto tree = build_bvh(mesh.view());
    const auto check = [&](const auto& typed) {
      apart += now.check_contacts(*tree, typed);
      impacts += now.check_sweep(*tree, typed);
    };
    std::visit(check, now.shape);
  }
  CHECK(apart > rounds / 5);
  CHECK(impacts > rounds / 5);
}

TEST_CASE("Every shape's contacts, margin, separation and sweep on a mesh agree with the oracle") {
  check_shapes_against_meshes<double>(1, 132);
  check_shapes_against_meshes<float>(2, 132);
}

TEST_CASE("Long and flat shapes that lie askew find the small triangles far from their centres") {
  shape_maker<double> maker(3);
  const auto cube = build_hull(to_solid()(box<dvec3>{{0, 0, 0}, {1, 1, 1}}).points);
  int apart = 0, impacts = 0;
  for (int round = 0; round < 24; ++round) {
    CAPTURE(round);
    const dvec3 way = maker.numbers.direction();
    const quat<double> rotation{way.x, way.y, way.z, maker.between(-1, 1)};
    const dvec3 x = turned(rotation, {1, 0, 0}), y = turned(rotation, {0, 1, 0});
    const any_shape<double> shapes[] = {
        cylinder<dvec3>{x * -4, x * 4, 0.1}, cylinder<dvec3>{y * -0.02, y * 0.02, 4},
        cone<dvec3>{x * 4, x * -4, 0.1}, scaled_hull{*cube, {{0, 0, 0}, rotation}, {4, 0.1, -0.1}}};
    support::test_mesh<double> mesh;
    for (std::uint32_t id = 0; id < triangle_count; ++id) {
      const dvec3 a = x * maker.between(-4, 4) + y * maker.between(0.15, 0.5);
      const dvec3 b = a + maker.offset(0.1);
      mesh.add(a, b, a + maker.offset(0.1));
    }
    const mesh_trial<double> now{shapes[round % 4], mesh, y + maker.offset(0.1), 0.25, 32};
    const auto tree = build_bvh(mesh.view());
    const auto check = [&](const auto& typed) {
      apart += now.check_contacts(*tree, typed);
      impacts += now.check_sweep(*tree, typed);
    };
    std::visit(check, now.shape);
  }
  CHECK(apart > 12);
  CHECK(impacts > 12);
}

TEST_CASE("A rod that lies askew in a deep tree is separated from the nearest speck") {
  using vec = vec3<float>;
  support::random numbers(4);
  support::test_mesh<float> specks;
  for (int i = 0; i < 1000; ++i) {
    const dvec3 at = numbers.in_cube(-8, 8);
    specks.add(at, at, at);
  }
  const auto tree = build_bvh(specks.view());
  for (int round = 0; round < 40; ++round) {
    CAPTURE(round);
    const dvec3 middle = numbers.in_cube(-4, 4), half = numbers.direction() * 8;
    const capsule<vec> rod{shape_maker<float>::narrow(middle - half),
                           shape_maker<float>::narrow(middle + half), 0.125F};
    const dvec3 along = wide(rod.b) - wide(rod.a);
    double least = 100;
    for (const vec& speck : specks.points) {
      const dvec3 offset = wide(speck) - wide(rod.a);
      const double share = std::clamp(dot(offset, along) / dot(along, along), 0.0, 1.0);
      least = std::fmin(least, length(offset - along * share) - 0.125);
    }
    support::for_each_backend(
        [&] { CHECK(separation(*tree, rod)->distance == Approx(least).margin(1e-6)); });
  }
}

TEST_CASE(
    "A contact is at a hull's or a box's corner, or in the middle of a face that is all but flat") {
  support::test_mesh<double> floor;
  floor.add({-50, 0, -50}, {0, 0, 100}, {50, 0, -50});
  const auto tree = build_bvh(floor.view());
  const auto cube = build_hull(to_solid()(box<dvec3>{{0, 0, 0}, {1, 1, 1}}).points);
  const auto check = [&](const auto& shape, const dvec3& expected) {
    std::vector<contact<dvec3>> found;
    for_each_contact(*tree, shape, [&](const contact<dvec3>& one) { found.push_back(one); });
    REQUIRE(found.size() == 1);
    CHECK(found[0].normal == dvec3{0, 1, 0});
    CHECK(found[0].point.y == 0);
    CHECK(length(found[0].point - expected) < 1e-5);
  };
  const dvec3 center{2, 0.875, 3};
  const quat<double> flat{1e-7, 0, 2e-7, 1}, tilted{0.2, 0, 0.1, 1};
  const dvec3 corner = center + turned(tilted, {-1, -1, 1});
  for (const auto& [rotation, expected] :
       {std::pair{flat, dvec3{2, 0, 3}}, {tilted, {corner.x, 0, corner.z}}}) {
    check(box<dvec3>{center, {1, 1, 1}, rotation}, expected);
    check(scaled_hull{*cube, {center, rotation}, {1, 1, 1}}, expected);
    check(scaled_hull{*cube, {center, rotation}, {-1, 1, 1}}, expected);
  }
}

TEST_CASE("A cylinder whose rim has a triangle's corner on it touches the triangle") {
  support::test_mesh<double> mesh;
  mesh.add({0, 0, -0.5}, {0.5, 0.5, 1}, {0, -1, 0.5});
  const cylinder<dvec3> drum{{-0.5, -1, 0.5}, {-0.5, 0, 0.5}, 0.5};
  const auto tree = build_bvh(mesh.view());
  CHECK(separation(*tree, drum)->distance == Approx(0).margin(0x1p-31));
  CHECK(overlaps(*tree, drum));
}

TEST_CASE("A needle that meets an all but parallel edge, far away, touches it where they cross") {
  support::test_mesh<double> mesh;
  mesh.add({5001.734325913586, -3001.7343259135855, 9000}, {5000, -3002.0993394113266, 9000},
           {5000, -3001.7402258114098, 8998.2597741885893});
  const box<dvec3> needle{{4999.6939749635476, -3001.9128078535869, 8998.784198686426},
                          {0, 2.2615225151160684e-06, 0.88946980481658489},
                          {3.5432504067388135e-11, 2.3035947210901312e-11, -1.7761059722353289e-11,
                           0.90928564666471168}};
  const dvec3 motion{1.1616657993762352, -0.42138572760293685, -0.15053678016119276};
  const auto hit = sweep(*build_bvh(mesh.view()), needle, motion);
  REQUIRE(hit);
  CHECK(outside_by(to_solid()(needle).moved(motion * hit->t), hit->point) < 1e-9);
  CHECK(outside_by({mesh.points}, hit->point) < 1e-9);
}

}  // namespace convex_mesh_test
