// Trials of a shape 100 long and 0.4 thick in a cloud of small triangles. For "collidra-aligned" it
// lies along x, and for "collidra" the shape and the cloud are both turned to put it on a diagonal.
#include <collidra/geometry/transform_algebra.hpp>

#include <cmath>

#include "../reference/reference.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

using rotation = collidra::quat<double>;

point turned(const rotation& by, const dvec3& place) {
  return narrow(collidra::transform_direction(collidra::pose<dvec3>{{0, 0, 0}, by}, place));
}

scene cloud(const rotation& by) {
  support::random numbers(1);
  scene mesh;
  for (std::uint32_t id = 0; id < 500'000; ++id) {
    const dvec3 center = numbers.in_cube(-60, 60);
    for (int corner = 0; corner < 3; ++corner) {
      mesh.points.push_back(turned(by, center + numbers.in_cube(-0.3, 0.3)));
    }
    mesh.triangles.push_back({3 * id, 3 * id + 1, 3 * id + 2});
  }
  mesh.unit = 1;
  mesh.bounds = {{-105, -105, -105}, {105, 105, 105}};
  return mesh;
}

std::vector<shape_query> rods(sampling draw, shape_kind kind, const rotation& by) {
  support::random numbers(draw.seed);
  std::vector<shape_query> all(static_cast<std::size_t>(draw.query_count / 100 + 1));
  for (auto& [body, motion] : all) {
    const dvec3 center = numbers.in_cube(-10, 10), half{50, 0, 0};
    body = kind == shape_kind::turned_box
               ? shape(oriented_box{turned(by, center), {50, 0.2F, 0.2F}, by})
               : shape(capsule{turned(by, center - half), turned(by, center + half), 0.2F});
  }
  return all;
}

}  // namespace

trial slender_contacts(sampling draw, shape_kind kind) {
  const rotation none{0, 0, 0, 1}, x_to_diagonal{0, -1, 1, 1 + std::sqrt(3.0)};
  const auto cloud_turned = [](const rotation& by) {
    return std::make_shared<indexed_scene>(scene_source{"cloud", [by] { return cloud(by); }});
  };
  const auto aligned = cloud_turned(none), diagonal = cloud_turned(x_to_diagonal);
  const auto along_x = rods(draw, kind, none), askew = rods(draw, kind, x_to_diagonal);
  trial work;
  work.divisor = static_cast<double>(askew.size());
  work.job_for = [=](const contender& who) {
    return who.name == "collidra-aligned" ? aligned->index_of(who).contacts(along_x)
                                          : diagonal->index_of(who).contacts(askew);
  };
  // Turning rounds the points, so a triangle that barely touches may count only once.
  work.allowed = {0, 0.01};
  work.reference = [=](std::size_t number) {
    return reference::contacts(diagonal->mesh, askew[number]);
  };
  work.reference_budget = 8;
  return work;
}

}  // namespace bench::trials
