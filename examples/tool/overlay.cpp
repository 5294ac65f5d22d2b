#include "overlay.hpp"

#include <collidra/format/edit_model.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>

#include "pieces.hpp"

namespace tool {
namespace {

std::vector<std::size_t> shell_numbers(const collidra::mesh_view<point>& mesh) {
  std::vector<std::uint32_t> parents(mesh.point_count());
  std::iota(parents.begin(), parents.end(), 0U);
  const auto root_of = [&](std::uint32_t number) {
    while (parents[number] != number) number = parents[number] = parents[parents[number]];
    return number;
  };
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    const std::uint32_t root = root_of(mesh.triangle(id)[0]);
    for (const std::uint32_t number : mesh.triangle(id)) parents[root_of(number)] = root;
  }
  std::map<std::uint32_t, std::size_t> by_root;
  std::vector<std::size_t> numbers(mesh.triangle_count());
  for (std::size_t id = 0; id < numbers.size(); ++id) {
    numbers[id] = by_root.emplace(root_of(mesh.triangle(id)[0]), by_root.size()).first->second;
  }
  return numbers;
}

/// Edges are creases unless the triangle across them faces the same way, to within 2.5 degrees.
std::vector<std::array<bool, 3>> creases_of(const collidra::mesh_view<point>& mesh) {
  std::vector<std::array<bool, 3>> creases(mesh.triangle_count(), {true, true, true});
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::pair<wide_point, bool*>> seen;
  for (std::size_t id = 0; id < creases.size(); ++id) {
    const collidra::triangle_indices numbers = mesh.triangle(id);
    const auto at = [&](std::size_t corner) { return widened(mesh.point(numbers[corner])); };
    const wide_point normal = cross(at(1) - at(0), at(2) - at(0));
    for (std::size_t side = 0; side < 3; ++side) {
      const std::uint32_t from = numbers[side], to = numbers[(side + 1) % 3];
      seen[{from, to}] = {normal, &creases[id][side]};
      const auto across = seen.find({to, from});
      if (across == seen.end()) continue;
      const auto& [other, is_crease] = across->second;
      *is_crease = creases[id][side] = dot(normal, other) < 0.999 * length(normal) * length(other);
    }
  }
  return creases;
}

}  // namespace

collidra::result<overlay> read_overlay(const std::string& path) {
  const auto file = read_input(path);
  if (!file) return file.error();
  const auto parts = file->model.parts();
  const bool is_for_unreal = std::any_of(parts.begin(), parts.end(), is_unreal_collider);
  auto kept = collidra::select_parts(file->model, [&](const collidra::model_part& part) {
    return !is_for_unreal || is_unreal_collider(part);
  });
  if (!kept) return kept.error();
  const auto mesh = kept->mesh();
  if (mesh.triangle_count() == 0) {
    return collidra::error(collidra::errc::no_triangles, {}, "there are no triangles to draw");
  }
  return overlay{std::move(*kept), shell_numbers(mesh), creases_of(mesh)};
}

}  // namespace tool
