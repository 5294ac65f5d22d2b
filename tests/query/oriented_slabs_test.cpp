// Slabs only cull, so a tree that has them must answer bit for bit as a hash, which has none.
#include <collidra/geometry/transform_algebra.hpp>
#include <collidra/query/closest_point.hpp>
#include <collidra/query/contacts.hpp>
#include <collidra/query/raycast_batch.hpp>
#include <collidra/query/sweep.hpp>

#include "answers.hpp"

namespace oriented_slabs_test {

using namespace answers;
using namespace collidra;

template <class Index>
bool has_slabs(const Index& index) {
  return detail::index_access::tree_of(index).slab_table != 0;
}

test_mesh<> turned_pipes(const setting& where) {
  return support::moved<float>(support::turned_pipes(3), where.scale, where.offset);
}

/// What a set of queries finds, as numbers. Half of them aim at a corner, where a slab is tightest.
template <class Index>
std::vector<double> answers_of(const Index& index, const test_mesh<>& mesh, const setting& where) {
  support::random numbers(7);
  std::vector<double> all;
  std::vector<ray<fvec3>> rays;
  for (int i = 0; i < 24; ++i) {
    const dvec3 among{numbers.between(-1, 51), numbers.between(-1, 3), numbers.between(-1, 3)};
    const fvec3 from = as<float>(where.place(support::turned(among)));
    const fvec3 corner = mesh.points[numbers.below(static_cast<std::uint32_t>(mesh.points.size()))];
    const fvec3 toward = i % 2 == 0 ? corner - from : as<float>(numbers.direction() * where.scale);
    rays.push_back({from, toward});
    for (const auto& hit : all_hits(index, rays.back())) all.push_back(hit.triangle);
    const auto nearest = closest_point(index, i % 4 == 0 ? corner : from, test_options{});
    all.insert(all.end(), {1.0 * nearest->triangle, nearest->distance});
    const sphere<fvec3> ball{from, static_cast<float>(where.scale / 4)};
    if (const auto hit = sweep(index, ball, toward, test_options{}))
      all.insert(all.end(), {1.0 * hit->triangle, hit->t});
    collector<contact<fvec3>> touched;
    for_each_contact(index, ball, touched, test_options{});
    for (const auto& found : touched.by_id()) all.push_back(found.triangle);
  }
  std::vector<std::optional<ray_hit<fvec3>>> hits(rays.size());
  raycast_batch(index, rays, hits, test_options{});
  for (const auto& hit : hits) all.push_back(hit ? hit->t : -1);
  return all;
}

TEST_CASE("Turned pipes get slabs, which change no answer") {
  for (const setting& where : settings) {
    const test_mesh<> mesh = turned_pipes(where);
    REQUIRE(has_slabs(*build_bvh(mesh.view())));
    const auto hash = build_spatial_hash(mesh.view());
    REQUIRE(!has_slabs(*hash));
    const std::vector<double> expected = answers_of(*hash, mesh, where);
    CHECK(expected.size() > 150);
    support::for_each_index(
        mesh, [&](const auto& index) { CHECK(answers_of(index, mesh, where) == expected); });
  }
}

TEST_CASE("Slabs change no answer under a rotation, a mirror or a shear") {
  const test_mesh<> mesh = turned_pipes(settings[0]);
  const auto tree = build_bvh(mesh.view());
  const affine<fvec3> transforms[] = {
      to_affine(pose<fvec3>{{5000, 0, -300}, {1, 2, 3, 4}}),
      to_affine(pose<fvec3>{{1, 2, 3}, {4, -1, 2, 1}}, fvec3{-0.25F, 0.125F, 2}),
      {{1, 0, 0}, {0.25F, 0.5F, 0}, {0, 0, 1}, {0, 0, 0}},
      {{1, 0, 0}, {3, 1, 0}, {0, 2, 0.5F}, {0, 7, 0}}};
  for (const affine<fvec3>& transform : transforms) {
    test_mesh<> moved = mesh;
    for (fvec3& point : moved.points) point = transform_point(transform, point);
    const auto near_corners = [&](const auto& index) {
      support::random numbers(3);
      std::vector<double> all;
      for (std::size_t i = 0; i < moved.points.size(); i += 7) {
        const fvec3 from = moved.points[i] + as<float>(numbers.direction() * 0.25);
        const auto nearest = closest_point(index, from, test_options{});
        all.insert(all.end(), {1.0 * nearest->triangle, nearest->distance});
        collector<contact<fvec3>> touched;
        for_each_contact(index, sphere<fvec3>{from, 0.25F}, touched, test_options{});
        for (const auto& found : touched.by_id()) all.push_back(found.triangle);
      }
      return all;
    };
    const std::vector<double> expected = near_corners(*build_spatial_hash(moved.view()));
    support::for_each_backend([&] { CHECK(near_corners(*place(*tree, transform)) == expected); });
  }
}

TEST_CASE("A refit moves the slabs, even to where they cannot be fitted") {
  test_mesh<> mesh = turned_pipes(settings[0]);
  auto tree = build_bvh(mesh.view());
  for (const setting& where : {settings[3], setting{1e-15, {0, 0, 0}}, setting{1e12, {0, 0, 0}}}) {
    const test_mesh<> elsewhere = turned_pipes(where);
    std::copy(elsewhere.points.begin(), elsewhere.points.end(), mesh.points.begin());
    REQUIRE(tree->refit());
    CHECK(answers_of(*tree, mesh, where) ==
          answers_of(*build_spatial_hash(mesh.view()), mesh, where));
  }
}

TEST_CASE("Slabs lose no triangle whose size underflows in their axes") {
  const test_mesh<> pipes = turned_pipes(settings[0]);
  const std::size_t count = pipes.triangles.size();
  test_mesh<> mesh;
  for (std::size_t id = 0; id < count; ++id)
    mesh.add(pipes.corner(id, 0), pipes.corner(id, 1), pipes.corner(id, 2));
  auto tree = build_bvh(mesh.view());
  REQUIRE(has_slabs(*tree));

  // Specks across the x axis, one at each whole number. The eighth power of their size is about
  // the least `double`.
  for (int step = 8; step < 32; ++step) {
    const float size = static_cast<float>(step) * 0x1p-140F;
    for (std::size_t id = 0; id < count; ++id) {
      const auto x = static_cast<float>(id);
      mesh.points[3 * id] = {x, -size, -2 * size};
      mesh.points[3 * id + 1] = {x, 3 * size, size};
      mesh.points[3 * id + 2] = {x, -size, 2 * size};
    }
    REQUIRE(tree->refit());
    std::size_t wrong = 0;
    for (std::size_t id = 0; id < count; id += 3) {
      const fvec3 beside{static_cast<float>(id) + 0.49F, 0, 0};
      wrong += closest_point(*tree, beside, test_options{})->triangle != id;
    }
    CHECK(wrong == 0);
  }
}

TEST_CASE("Meshes whose boxes are tight get no slabs") {
  for (const test_mesh<>& mesh : {support::moved<float>(support::pipes(3), 1),
                                  support::rough_ball(3, 0.1, 1), support::triangle_soup(500, 1)}) {
    CHECK(!has_slabs(*build_bvh(mesh.view())));
  }
}

}  // namespace oriented_slabs_test
