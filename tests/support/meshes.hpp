// Meshes for tests: small ones with exact coordinates, and generated ones.
#pragma once

#include <collidra/core/mesh_view.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <utility>
#include <vector>

#include "random.hpp"

namespace support {

using collidra::vec3;
using dvec3 = vec3<double>;

template <class T = float>
struct test_mesh {
  std::vector<vec3<T>> points;
  std::vector<collidra::triangle_indices> triangles;

  collidra::mesh_view<vec3<T>> view() const { return collidra::view_mesh(points, triangles); }

  std::uint32_t add_point(const dvec3& p) {
    points.push_back({static_cast<T>(p.x), static_cast<T>(p.y), static_cast<T>(p.z)});
    return static_cast<std::uint32_t>(points.size() - 1);
  }

  /// Adds a triangle with three points of its own.
  void add(const dvec3& a, const dvec3& b, const dvec3& c) {
    triangles.push_back({add_point(a), add_point(b), add_point(c)});
  }

  dvec3 corner(std::size_t triangle, std::size_t which) const {
    const vec3<T>& p = points[triangles[triangle][which]];
    return {p.x, p.y, p.z};
  }
};

/// Every point scaled about the origin, then moved.
template <class T, class From>
test_mesh<T> moved(const test_mesh<From>& mesh, double scale, const dvec3& offset = {0, 0, 0}) {
  test_mesh<T> out{{}, mesh.triangles};
  for (const vec3<From>& p : mesh.points) out.add_point(dvec3{p.x, p.y, p.z} * scale + offset);
  return out;
}

/// The same surface with no point shared between triangles.
template <class T>
test_mesh<T> unshared(const test_mesh<T>& mesh) {
  test_mesh<T> out;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    out.add(mesh.corner(id, 0), mesh.corner(id, 1), mesh.corner(id, 2));
  }
  return out;
}

/// One triangle, facing +Y.
template <class T = float>
test_mesh<T> lone_triangle() {
  return {{{0, 0, 0}, {0, 0, 4}, {4, 0, 0}}, {{0, 1, 2}}};
}

/// The square from (0,0,0) to (4,0,4), facing +Y.
template <class T = float>
test_mesh<T> quad() {
  return {{{0, 0, 0}, {4, 0, 4}, {4, 0, 0}, {0, 0, 4}}, {{0, 1, 2}, {0, 3, 1}}};
}

/// A flat floor with a seam at x = 0. Triangle 0 is on the side of +X.
template <class T = float>
test_mesh<T> seamed_floor() {
  return {{{0, 0, -4}, {0, 0, 4}, {4, 0, 0}, {-4, 0, 0}}, {{0, 1, 2}, {0, 3, 1}}};
}

/// |x| + |y| + |z| = 1, facing outward. Triangles 0 to 3 meet at (0,0,1).
template <class T = float>
test_mesh<T> octahedron() {
  return {{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}},
          {{0, 2, 4}, {2, 1, 4}, {1, 3, 4}, {3, 0, 4}, {2, 0, 5}, {1, 2, 5}, {3, 1, 5}, {0, 3, 5}}};
}

/// From (0,0,0) to (1,1,1), facing outward.
template <class T = float>
test_mesh<T> unit_cube() {
  test_mesh<T> cube;
  for (int i = 0; i < 8; ++i) cube.points.push_back({T(i & 1), T(i >> 1 & 1), T(i >> 2)});
  cube.triangles = {{0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}, {0, 1, 5}, {0, 5, 4},
                    {2, 6, 7}, {2, 7, 3}, {0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}};
  return cube;
}

/// `side` x `side` unit quads from the origin, facing +Y, at `height(x, z)`.
template <class T = float, class Height>
test_mesh<T> height_field(std::uint32_t side, Height height) {
  test_mesh<T> field;
  for (std::uint32_t z = 0; z <= side; ++z) {
    for (std::uint32_t x = 0; x <= side; ++x) {
      field.add_point({double(x), height(double(x), double(z)), double(z)});
      if (x == side || z == side) continue;
      const std::uint32_t first = z * (side + 1) + x;
      field.triangles.push_back({first, first + side + 2, first + 1});
      field.triangles.push_back({first, first + side + 1, first + side + 2});
    }
  }
  return field;
}

/// A closed, outward surface of 8 * 4^levels triangles, whose points lie at random distances of
/// 1 to 1 + `roughness` from the origin.
template <class T = float>
test_mesh<T> rough_ball(int levels, double roughness, std::uint64_t seed) {
  test_mesh<double> ball = octahedron<double>();
  for (int level = 0; level < levels; ++level) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
    const auto middle = [&](std::uint32_t a, std::uint32_t b) {
      const auto [entry, is_new] = middles.try_emplace(std::minmax(a, b), 0);
      const dvec3 sum = ball.points[a] + ball.points[b];
      if (is_new) entry->second = ball.add_point(sum / length(sum));
      return entry->second;
    };
    for (const auto& [a, b, c] : std::exchange(ball.triangles, {})) {
      const std::uint32_t ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
      ball.triangles.insert(ball.triangles.end(),
                            {{a, ab, ca}, {ab, b, bc}, {ca, bc, c}, {ab, bc, ca}});
    }
  }
  random numbers(seed);
  for (dvec3& p : ball.points) p = p * numbers.between(1, 1 + roughness);
  return moved<T>(ball, 1);
}

/// A closed cylinder around the Z axis, of `4 * sides` triangles. Each cap is a fan from its
/// centre, and the top's centre is the last point.
template <class T = float>
test_mesh<T> can(std::uint32_t sides, double radius, double bottom, double top) {
  test_mesh<T> mesh;
  for (std::uint32_t i = 0; i < sides; ++i) {
    const double angle = 2 * collidra::detail::pi * i / sides;
    for (const double z : {bottom, top})
      mesh.add_point({radius * std::cos(angle), radius * std::sin(angle), z});
  }
  const std::uint32_t below = mesh.add_point({0, 0, bottom}), above = mesh.add_point({0, 0, top});
  for (std::uint32_t a = 0; a < 2 * sides; a += 2) {
    const std::uint32_t b = (a + 2) % (2 * sides);
    mesh.triangles.insert(mesh.triangles.end(),
                          {{a, b, b + 1}, {a, b + 1, a + 1}, {below, b, a}, {above, a + 1, b + 1}});
  }
  return mesh;
}

/// Unconnected triangles of very uneven size and shape, about the cube from -1 to 1.
template <class T = float>
test_mesh<T> triangle_soup(int count, std::uint64_t seed) {
  random numbers(seed);
  test_mesh<T> soup;
  for (int i = 0; i < count; ++i) {
    const dvec3 a = numbers.in_cube(-1, 1);
    const auto nearby = [&] {
      const double reach = 1.0 / (1 << numbers.below(7));
      return a + numbers.direction() * reach;
    };
    const dvec3 b = nearby();
    soup.add(a, b, nearby());
  }
  return soup;
}

/// A rotation that leaves no axis near another.
inline dvec3 turned(const dvec3& p) {
  return dvec3{2, 3, 6} * (p.x / 7) + dvec3{3, -6, 2} * (p.y / 7) + dvec3{6, 2, -3} * (p.z / 7);
}

/// A square rack of open pipes along x, 1 apart and 50 long, of radius 1/4 and 64 triangles each.
inline test_mesh<double> pipes(int across) {
  test_mesh<double> rack;
  for (int pipe = 0; pipe < across * across; ++pipe) {
    const int row = pipe / across, column = pipe % across;
    const auto first = static_cast<std::uint32_t>(rack.points.size());
    for (std::uint32_t side = 0; side < 32; ++side) {
      const double angle = 0.19634954084936207 * side;
      for (const double x : {0, 50})
        rack.add_point({x, row + std::cos(angle) / 4, column + std::sin(angle) / 4});
      const std::uint32_t here = first + 2 * side, next = first + 2 * ((side + 1) % 32);
      rack.triangles.push_back({here, next, next + 1});
      rack.triangles.push_back({here, next + 1, here + 1});
    }
  }
  return rack;
}

inline test_mesh<double> turned_pipes(int across) {
  test_mesh<double> rack = pipes(across);
  for (dvec3& p : rack.points) p = turned(p);
  return rack;
}

}  // namespace support
