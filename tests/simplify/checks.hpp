// What every simplified mesh must satisfy, by brute force that shares no code with the library.
#pragma once

#include <collidra/generate/simplify.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <vector>

#include "../support/catch.hpp"
#include "../support/meshes.hpp"

namespace simplify_test {

using collidra::errc;
using collidra::simplify_options;
using support::dvec3;
using support::test_mesh;
using numbers = std::vector<std::uint32_t>;
using place = std::array<double, 3>;
using face = std::array<dvec3, 3>;

inline double distance_to(const face& t, const dvec3& p) {
  const dvec3 normal = cross(t[1] - t[0], t[2] - t[0]);
  bool is_over = length(normal) > 0;
  double least = HUGE_VAL;
  for (std::size_t i = 0; i < 3; ++i) {
    const dvec3 edge = t[(i + 1) % 3] - t[i], way = p - t[i];
    const double along =
        length(edge) > 0 ? std::clamp(dot(way, edge) / dot(edge, edge), 0.0, 1.0) : 0;
    least = std::min(least, length(way - edge * along));
    is_over = is_over && dot(cross(edge, way), normal) > 0;
  }
  return is_over ? std::abs(dot(p - t[0], normal)) / length(normal) : least;
}

template <class T>
face face_of(const test_mesh<T>& mesh, std::size_t id) {
  return {mesh.corner(id, 0), mesh.corner(id, 1), mesh.corner(id, 2)};
}

inline dvec3 normal_of(const face& t) { return cross(t[1] - t[0], t[2] - t[0]); }

/// How many points of a grid on each triangle are farther than `bound` from all of `to`.
inline int count_beyond(const std::vector<face>& from, const std::vector<face>& to, double bound,
                        int cuts) {
  int beyond = 0;
  std::size_t at = 0;
  for (const face& t : from) {
    for (int i = 0; i <= cuts; ++i) {
      for (int j = 0; i + j <= cuts; ++j) {
        const dvec3 p = t[0] + (t[1] - t[0]) * (1.0 * i / cuts) + (t[2] - t[0]) * (1.0 * j / cuts);
        std::size_t left = to.size();
        for (; left > 0 && distance_to(to[at], p) > bound; --left) at = (at + 1) % to.size();
        beyond += left == 0 ? 1 : 0;
      }
    }
  }
  return beyond;
}

/// How often each edge, by position, is run in that direction.
template <class T>
std::map<std::pair<place, place>, int> edge_uses(const test_mesh<T>& mesh) {
  std::map<std::pair<place, place>, int> uses;
  for (std::size_t id = 0; id < mesh.triangles.size(); ++id) {
    for (std::size_t i = 0; i < 3; ++i) {
      const dvec3 a = mesh.corner(id, i), b = mesh.corner(id, (i + 1) % 3);
      ++uses[{{a.x, a.y, a.z}, {b.x, b.y, b.z}}];
    }
  }
  return uses;
}

template <class T>
bool is_closed(const test_mesh<T>& mesh) {
  const auto uses = edge_uses(mesh);
  return std::all_of(uses.begin(), uses.end(), [&](const auto& each) {
    const auto back = uses.find({each.first.second, each.first.first});
    return back != uses.end() && back->second == each.second;
  });
}

template <class T>
struct outcome : test_mesh<T> {
  numbers sources;
  double distance = 0;
};

/// Simplifies, and checks the bound for each group, the closedness and the named triangles.
template <class T>
outcome<T> simplified(const test_mesh<T>& source, simplify_options options,
                      const numbers& groups = {}) {
  options.triangle_groups = groups;
  const auto made = collidra::simplify(source.view(), options);
  REQUIRE(made.has_value());
  outcome<T> out;
  out.points.assign(made->points.begin(), made->points.end());
  out.triangles.assign(made->triangles.begin(), made->triangles.end());
  out.sources.assign(made->source_triangles.begin(), made->source_triangles.end());
  out.distance = made->distance;
  REQUIRE(out.sources.size() == out.triangles.size());
  CHECK(std::is_sorted(out.sources.begin(), out.sources.end()));
  CHECK(out.distance <= options.max_distance);
  if (is_closed(source)) CHECK(is_closed(out));

  std::map<std::uint32_t, std::vector<face>> before, after;
  for (std::size_t id = 0; id < source.triangles.size(); ++id) {
    before[groups.empty() ? 0 : groups[id]].push_back(face_of(source, id));
  }
  int facing_away = 0;
  for (std::size_t id = 0; id < out.triangles.size(); ++id) {
    after[groups.empty() ? 0 : groups.at(out.sources[id])].push_back(face_of(out, id));
    facing_away +=
        dot(normal_of(face_of(out, id)), normal_of(face_of(source, out.sources[id]))) < 0 ? 1 : 0;
  }
  CHECK(facing_away == 0);
  const double bound = out.distance + 1e-13;  // For this file's own rounding.
  for (const auto& [group, faces] : before) {
    CHECK(count_beyond(faces, after[group], bound, 3) == 0);
    CHECK(count_beyond(after[group], faces, bound, 6) == 0);
  }
  return out;
}

inline test_mesh<> floor_of(std::uint32_t side) {
  return support::height_field(side, [](double, double) { return 0.1; });
}

inline test_mesh<> hills(std::uint32_t side) {
  return support::height_field(
      side, [](double x, double z) { return std::sin(x / 3) * std::cos(z / 4); });
}

/// Adds each triangle of `more`, with its corners taken through `move`.
template <class Move>
void append(test_mesh<>& mesh, const test_mesh<>& more, Move move) {
  for (std::size_t id = 0; id < more.triangles.size(); ++id) {
    mesh.add(move(more.corner(id, 0)), move(more.corner(id, 1)), move(more.corner(id, 2)));
  }
}

}  // namespace simplify_test
