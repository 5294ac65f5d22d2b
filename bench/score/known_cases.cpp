// Cases for the scorer whose answers follow from elementary geometry.
#include <cmath>
#include <stdexcept>

#include "score.hpp"

namespace bench::score {
namespace {

std::vector<point> box_corners(const point& lo, const point& hi) {
  std::vector<point> corners;
  for (const float z : {lo.z, hi.z}) {
    for (const float y : {lo.y, hi.y}) {
      for (const float x : {lo.x, hi.x}) corners.push_back({x, y, z});
    }
  }
  return corners;
}

/// The last two triangles are the top of the last box.
scene mesh_of_boxes(const pieces& boxes) {
  constexpr std::uint32_t sides[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                         {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
  scene mesh;
  for (const std::vector<point>& corners : boxes) {
    const auto first = static_cast<std::uint32_t>(mesh.points.size());
    mesh.points.insert(mesh.points.end(), corners.begin(), corners.end());
    for (const auto& [a, b, c, d] : sides) {
      mesh.triangles.push_back({first + a, first + b, first + c});
      mesh.triangles.push_back({first + a, first + c, first + d});
    }
  }
  return mesh;
}

void expect(const std::string& what, double found, double right, double allowed = 2e-5) {
  if (std::abs(found - right) <= allowed) return;
  throw std::logic_error("the scorer gives " + std::to_string(found) + " for " + what + ", not " +
                         std::to_string(right));
}

void check_pieces() {
  // Two unit cubes, 1 apart. The middle of the gap is 1/2 from both.
  const scene cubes =
      mesh_of_boxes({box_corners({0, 0, 0}, {1, 1, 1}), box_corners({2, 0, 0}, {3, 1, 1})});
  const double size = std::sqrt(11.0);
  const of_pieces bridged = measure_pieces(cubes, {box_corners({0, 0, 0}, {3, 1, 1})});
  expect("the excess over a gap", bridged.excess, 0.5 / size);
  // A hundredth of the area of 14 is a band 0.035 wide round the middle.
  expect("the 99th percentile over a gap", bridged.excess_p99, (0.5 - 0.0175) / size, 3e-4);
  expect("what a hull misses", bridged.missing, 0);

  // One piece is deep in the solid, and the other is flat.
  const of_pieces shrunk =
      measure_pieces(cubes, {box_corners({0.25F, 0.25F, 0.25F}, {0.75F, 0.75F, 0.75F}),
                             box_corners({2, 0, 0.125F}, {3, 1, 0.125F})});
  expect("the excess within the solid", shrunk.excess, 0);
  expect("the error of a flat piece", shrunk.error, 0.875 / size);
  expect("the thickness of a flat piece", shrunk.least_thickness, 0);

  // Two pieces fill a room whose walls have no thickness. Their shared face is in the air, up to 1
  // from the walls, but is not outer.
  scene room =
      mesh_of_boxes({box_corners({0, 0, 0}, {2, 2, 2}), box_corners({0, 0, 0}, {2, 2, 2})});
  for (std::size_t i = 12; i < 24; ++i) std::swap(room.triangles[i][0], room.triangles[i][1]);
  const of_pieces halves =
      measure_pieces(room, {box_corners({0, 0, 0}, {1, 2, 2}), box_corners({1, 0, 0}, {2, 2, 2})});
  expect("the error of pieces that share a face", halves.error, 0);

  // In a cube with no top, the winding number is over a half. This regular tetrahedron is thinnest
  // between opposite edges.
  scene open = mesh_of_boxes({box_corners({-2, -2, -2}, {2, 2, 2})});
  open.triangles.resize(10);
  std::vector<point> tetrahedron{{0, 0, 0}, {1, 1, 0}, {1, 0, 1}, {0, 1, 1}};
  for (point& p : tetrahedron) {
    // A rotation, so that its bounds do not give the thickness away.
    p = point{2 * p.x - p.y + 2 * p.z, 2 * p.x + 2 * p.y - p.z, 2 * p.y + 2 * p.z - p.x} / 3;
  }
  const of_pieces inner = measure_pieces(open, {tetrahedron});
  expect("the excess within an open mesh", inner.excess, 0);
  expect("the thickness of a tetrahedron", inner.least_thickness, 1 / std::sqrt(48.0));
}

void check_meshes() {
  const scene cube = mesh_of_boxes({box_corners({0, 0, 0}, {1, 1, 1})});
  const of_mesh grown = measure_mesh(cube, mesh_of_boxes({box_corners({-1, -1, -1}, {2, 2, 2})}));
  expect("the distance from a cube to a larger one", grown.from_source, 1 / std::sqrt(3.0));
  expect("the distance back", grown.to_source, 1);
  expect("whether a cube is closed", grown.is_closed ? 1 : 0, 1);

  // The point of a missing face that is farthest from the rest is its incentre, which is no sample.
  scene holed = cube;
  holed.triangles.pop_back();
  const of_mesh open = measure_mesh(cube, holed);
  expect("the distance over a hole", open.hausdorff, (1 - std::sqrt(0.5)) / std::sqrt(3.0));
  expect("whether a cube with a hole is closed", open.is_closed ? 1 : 0, 0);
  expect("whether the hole is within a bound under that", is_within(cube, holed, 0.169) ? 1 : 0, 0);
}

void check_fits() {
  const scene slab = mesh_of_boxes({box_corners({-1, -2, -3}, {1, 2, 3})});
  // A third of a turn that takes x to y, y to z and z to x.
  const of_fit turned = measure_fit(slab, oriented_box{{}, {2, 3, 1}, {0.5F, 0.5F, 0.5F, 0.5F}});
  expect("the volume of a turned box", turned.volume, 1);
  expect("what a turned box misses", turned.missing, 0);
  const of_fit thin = measure_fit(slab, capsule{{0, 0, -3}, {0, 0, 3}, 1});
  expect("the volume of a capsule", thin.volume, std::acos(-1.0) * 22 / 3 / 48);
  expect("what a capsule misses", thin.missing, (std::sqrt(5.0) - 1) / std::sqrt(56.0));
}

}  // namespace

void check_known_cases() {
  check_pieces();
  check_meshes();
  check_fits();
}

}  // namespace bench::score
