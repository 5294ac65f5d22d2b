// Meshes to clean, and measures of the outcome that share no code with the library.
#pragma once

#include <collidra/geometry/clean.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "../support/allocators.hpp"
#include "../support/catch.hpp"
#include "../support/meshes.hpp"

namespace clean_test {

using namespace collidra;
using support::dvec3;
using mesh = support::test_mesh<double>;
using ids = std::vector<std::uint32_t>;

struct outcome : mesh {
  ids sources;
  clean_report report;
  closing_report closing;
};

// One allocator type throughout, so that the steps are compiled once.
inline outcome cleaned(const mesh& given, const clean_options& options) {
  support::arena memory;
  closing_report closing;
  const auto out = clean_mesh(given.view(), options, closing, support::arena_allocator<>(memory));
  REQUIRE(out);
  const auto& points = out->points;
  const auto& triangles = out->triangles;
  return {{{points.begin(), points.end()}, {triangles.begin(), triangles.end()}},
          {out->source_triangles.begin(), out->source_triangles.end()},
          out->report,
          closing};
}

inline clean_options only(bool clean_options::*step) {
  clean_options options;
  options.*step = true;
  return options;
}

inline const clean_options winding = only(&clean_options::fix_winding);
inline const clean_options everything{0.001, true, true, true, true, true};

inline void append(mesh& to, const mesh& piece) {
  const auto first = static_cast<std::uint32_t>(to.points.size());
  to.points.insert(to.points.end(), piece.points.begin(), piece.points.end());
  for (const auto& [a, b, c] : piece.triangles) {
    to.triangles.push_back({first + a, first + b, first + c});
  }
}

inline mesh joined(std::initializer_list<mesh> pieces) {
  mesh all;
  for (const mesh& piece : pieces) append(all, piece);
  return all;
}

inline mesh inverted(mesh given) {
  for (auto& triangle : given.triangles) std::swap(triangle[1], triangle[2]);
  return given;
}

inline mesh cube(double side, const dvec3& corner = {0, 0, 0}) {
  return support::moved<double>(support::unit_cube(), side, corner);
}

inline mesh stretched(mesh given, const dvec3& by, const dvec3& offset) {
  for (dvec3& p : given.points) p = dvec3{p.x * by.x, p.y * by.y, p.z * by.z} + offset;
  return given;
}

/// By brute force: each edge is run as often one way as the other.
inline bool is_closed(const mesh& given) {
  std::map<std::array<double, 6>, int> excess;
  for (std::size_t id = 0; id < given.triangles.size(); ++id) {
    for (std::size_t side = 0; side < 3; ++side) {
      const dvec3 a = given.corner(id, side), b = given.corner(id, (side + 1) % 3);
      ++excess[{a.x, a.y, a.z, b.x, b.y, b.z}];
      --excess[{b.x, b.y, b.z, a.x, a.y, a.z}];
    }
  }
  return std::all_of(excess.begin(), excess.end(), [](auto& edge) { return edge.second == 0; });
}

/// Exact for small whole coordinates.
inline double volume_of(const mesh& given) {
  double sum = 0;
  for (std::size_t id = 0; id < given.triangles.size(); ++id) {
    sum += dot(given.corner(id, 0), cross(given.corner(id, 1), given.corner(id, 2)));
  }
  return sum / 6;
}

inline clean_options combination(unsigned bits, std::optional<double> weld) {
  const auto has = [&](unsigned bit) { return (bits >> bit & 1) != 0; };
  return {weld, has(0), has(1), has(2), has(3), has(4)};
}

inline mesh copy_of(const mesh_view<dvec3>& view) {
  mesh copy;
  for (std::size_t i = 0; i < view.point_count(); ++i) copy.points.push_back(view.point(i));
  for (std::size_t i = 0; i < view.triangle_count(); ++i)
    copy.triangles.push_back(view.triangle(i));
  return copy;
}

}  // namespace clean_test
