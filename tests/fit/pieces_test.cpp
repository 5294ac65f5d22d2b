#include <collidra/format/b3collider.hpp>
#include <collidra/format/edit_model.hpp>
#include <collidra/generate/pieces.hpp>

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "../support/failing_allocations.hpp"
#include "../support/meshes.hpp"
#include "clouds.hpp"

namespace pieces_test {

using namespace clouds;
using collidra::build_hulls, collidra::errc, collidra::mass_of_union;
using hull_list = std::vector<collidra::convex_hull<dvec>>;
using mesh = support::test_mesh<>;

hull_list hulls_of(const std::vector<cloud>& pieces) {
  hull_list hulls;
  for (const cloud& points : pieces) hulls.push_back(*collidra::build_hull(points));
  return hulls;
}

/// The shells keep points of their own.
mesh joined(const std::vector<mesh>& shells) {
  mesh all;
  for (const mesh& shell : shells) {
    const auto first = static_cast<std::uint32_t>(all.points.size());
    all.points.insert(all.points.end(), shell.points.begin(), shell.points.end());
    for (const auto& [a, b, c] : shell.triangles) {
      all.triangles.push_back({first + a, first + b, first + c});
    }
  }
  return all;
}

mesh cube_at(const dvec& corner) { return support::moved<float>(support::unit_cube(), 1, corner); }

TEST_CASE("a union of boxes on a lattice weighs what its cells do, however it is turned") {
  // On so small a lattice, boxes are often equal or nested, and share faces, edges and corners.
  support::random random(1);
  for (int round = 0; round < 60; ++round) {
    CAPTURE(round);
    const auto rotation = round % 3 == 0 ? collidra::quat<double>{} : any_rotation(random);
    const dvec shift = random.direction() * (round % 3 == 2 ? 5000 : 0);
    std::vector<cloud> pieces;
    std::vector<collidra::aabb<dvec>> boxes(6);
    for (auto& [lo, hi] : boxes) {
      for (int axis = 0; axis < 3; ++axis) {
        const std::uint32_t start = random.below(3);
        lo[axis] = start;
        hi[axis] = start + 1 + random.below(3 - start);
      }
      pieces.push_back(turned(box_corners((hi - lo) / 2, (hi + lo) / 2), rotation, shift));
    }
    cloud cells;
    for (const double x : {0.5, 1.5, 2.5}) {
      for (const double y : {0.5, 1.5, 2.5}) {
        for (const double z : {0.5, 1.5, 2.5}) {
          const auto holds = [&](const collidra::aabb<dvec>& box) {
            return box.lo.x < x && x < box.hi.x && box.lo.y < y && y < box.hi.y && box.lo.z < z &&
                   z < box.hi.z;
          };
          if (std::any_of(boxes.begin(), boxes.end(), holds)) cells.push_back({x, y, z});
        }
      }
    }
    cells = turned(cells, rotation);
    const auto count = static_cast<double>(cells.size());
    dvec center{};
    for (const dvec& cell : cells) center = center + cell / count;
    double xx = 0, xy = 0;
    for (const dvec& cell : cells) {
      const auto [x, y, z] = cell - center;
      xx += y * y + z * z + 1.0 / 6;
      xy -= x * y;
    }
    const auto found = mass_of_union(hulls_of(pieces), 2);
    REQUIRE(found.has_value());
    CHECK(std::abs(found->volume - count) < 1e-9);
    CHECK(std::abs(found->mass - 2 * count) < 1e-9);
    CHECK(length(found->center - shift - center) < 1e-9);
    CHECK(std::abs(found->inertia.xx - 2 * xx) < 1e-8);
    CHECK(std::abs(found->inertia.xy - 2 * xy) < 1e-8);
  }
}

TEST_CASE("unions of slanted pieces have their known volumes") {
  // The stella octangula is half of its cube.
  const cloud up = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
  const cloud down = {-up[0], -up[1], -up[2], -up[3]};
  CHECK(std::abs(mass_of_union(hulls_of({up, down}), 1)->volume - 4) < 1e-13);

  // Two square prisms, an eighth of a turn apart, share a regular octagon.
  const cloud cube = box_corners({0.5, 0.5, 0.5});
  const auto star = hulls_of({cube, turned(cube, {0, 0, std::sqrt(2.0) - 1, 1})});
  CHECK(std::abs(mass_of_union(star, 1)->volume - (4 - 2 * std::sqrt(2.0))) < 1e-13);
}

TEST_CASE("pieces that are equal, all but equal or within another add nothing") {
  support::random random(2);
  for (const double nudge : {0.0, 1e-16, 1e-14, 1e-13, 1e-12, 1e-10}) {
    CAPTURE(nudge);
    const cloud whole = pebble(16, random);
    std::vector<cloud> pieces = {{whole.begin(), whole.begin() + 9}, whole, whole, whole};
    for (cloud& piece : pieces) {
      for (dvec& point : piece) point = point + random.direction() * nudge;
    }
    const hull_list hulls = hulls_of(pieces);
    const auto alone = collidra::mass_of(hulls[1], 1), all = mass_of_union(hulls, 1);
    CHECK(std::abs(all->volume - alone->volume) < 1e-11 + 20 * nudge);
    CHECK(std::abs(all->inertia.yz - alone->inertia.yz) < 1e-11 + 20 * nudge);
  }
}

TEST_CASE("a union skips flat hulls, and refuses to weigh nothing") {
  const cloud flat = box_corners({3, 0, 3}), cube = box_corners({1, 1, 1});
  CHECK(std::abs(mass_of_union(hulls_of({flat, cube, flat}), 1)->volume - 8) < 1e-13);
  CHECK(mass_of_union(hulls_of({flat}), 1).error().code == errc::no_volume);
  CHECK(mass_of_union(hull_list{}, 1).error().code == errc::no_volume);
  CHECK(mass_of_union(hulls_of({cube}), -1).error().code == errc::invalid_argument);
  const hull_list crossed = hulls_of({cube, turned(cube, {1, 2, 3, 4})});
  support::fail_each_allocation([&](auto memory) { return mass_of_union(crossed, 1, memory); });
}

TEST_CASE("a saved collider of pieces that touch or coincide comes back as its hulls") {
  const mesh pieces = joined({cube_at({0, 0, 0}), cube_at({1, 0, 0}), cube_at({1, 0, 0})});
  const auto bytes = collidra::encode_collider(pieces.view());
  const auto loaded = collidra::decode_collider<fvec>(bytes->data(), bytes->size());
  const auto hulls = build_hulls(loaded->mesh());
  REQUIRE(hulls.has_value());
  REQUIRE(hulls->size() == 3);
  CHECK((*hulls)[0].points().size() == 8);
  CHECK(collidra::mass_of((*hulls)[0], 1)->center == fvec{0.5F, 0.5F, 0.5F});
  CHECK(collidra::mass_of((*hulls)[2], 1)->center == fvec{1.5F, 0.5F, 0.5F});
  CHECK(mass_of_union(*hulls, 1)->volume == 2);
  support::fail_each_allocation([&](auto memory) { return build_hulls(pieces.view(), memory); });

  const mesh points_alone{pieces.points, {}};
  CHECK(mass_of_union(*build_hulls(points_alone.view()), 1)->volume == 2);
  CHECK(build_hulls(mesh{}.view()).error().code == errc::too_few_points);
}

TEST_CASE("a box whose faces fold as they are rounded is still convex") {
  support::random random(3);
  const auto cube = support::unit_cube<double>();
  for (int round = 0; round < 20; ++round) {
    const dvec shift = random.direction() * (round % 2 * 5000);
    const mesh box{as_floats(turned(cube.points, any_rotation(random), shift)), cube.triangles};
    CHECK(build_hulls(box.view()).has_value());
  }
}

TEST_CASE("a shell that is no convex solid is refused, with one of its triangles") {
  const auto check_refusal = [](const mesh& shell, errc code) {
    const mesh both = joined({cube_at({0, 0, 0}), shell});
    const auto hulls = build_hulls(both.view());
    REQUIRE_FALSE(hulls.has_value());
    CHECK(hulls.error().code == code);
    CHECK(hulls.error().where.unit == collidra::position_unit::triangle);
    CHECK(hulls.error().where.index >= 12);
  };
  mesh dented = support::octahedron(), open = dented, cavity = dented, flat = dented;
  for (fvec& point : dented.points) point.y = point.y > 0 ? -0.001F : point.y;
  open.triangles.pop_back();
  for (auto& triangle : cavity.triangles) std::swap(triangle[0], triangle[1]);
  for (fvec& point : flat.points) point.y = 0;
  check_refusal(dented, errc::not_convex);
  check_refusal(open, errc::open_mesh);
  check_refusal(cavity, errc::inside_out);
  check_refusal(flat, errc::no_volume);
  open.triangles.push_back({0, 1, 99});
  check_refusal(open, errc::bad_index);
}

TEST_CASE("pieces become a model with named parts, which must cover their mesh") {
  const mesh pieces = joined({cube_at({0, 0, 0}), cube_at({1, 0, 0})});
  std::string name = "second";
  std::vector<collidra::model_part> parts = {{"first", 0, 12, 0, 8}, {name, 12, 12, 8, 8}};
  const auto made = collidra::make_model(pieces.view(), parts);
  name[0] = '?';
  REQUIRE(made.has_value());
  CHECK(made->parts()[1].name == "second");
  CHECK(made->mesh().point(15) == pieces.points[15]);
  support::fail_each_allocation(
      [&](auto memory) { return collidra::make_model(pieces.view(), parts, memory); });

  const auto refusal = [&](const std::vector<collidra::model_part>& wrong) {
    return collidra::make_model(pieces.view(), wrong).error().code;
  };
  CHECK(refusal({parts[0]}) == errc::count_mismatch);
  CHECK(refusal({parts[1], parts[0]}) == errc::count_mismatch);
  CHECK(refusal({{"", 0, 99, 0, 16}}) == errc::count_mismatch);
  CHECK(refusal({{"", 0, 13, 0, 8}, {"", 13, 11, 8, 8}}) == errc::bad_index);
}

}  // namespace pieces_test
