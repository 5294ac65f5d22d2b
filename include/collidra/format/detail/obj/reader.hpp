// Reads Wavefront OBJ: gathers its faces into parts, and triangulates them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "../../../geometry/detail/triangulate/triangulate.hpp"
#include "../../model.hpp"
#include "statements.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Whether the lines start with keywords up to one that only OBJ has. OBJ has no signature.
inline bool is_obj(std::string_view text) {
  line_reader in(text, line_syntax::obj);
  for (auto keyword = in.next_word(); is_obj_keyword(keyword); keyword = in.next_word()) {
    if (spells(keyword, "MTLLIB") || spells(keyword, "USEMTL")) return true;
    if (spells(keyword, "V") || spells(keyword, "F")) {
      const std::string_view value = in.word();
      return !is_obj_keyword(value) || spells_non_finite(value);
    }
    in.skip_words();
  }
  return false;
}

template <class Vec, class Alloc>
class obj_reader {
public:
  obj_reader(std::string_view text, model_data<Vec, Alloc>& out)
      : out_(out),
        file_(text, out.parts.get_allocator()),
        cutter_(out.parts.get_allocator()),
        numbers_(out.parts.get_allocator()),
        used_(out.parts.get_allocator()) {}

  result<void> read(const read_options& options) {
    if (auto done = file_.read(options); !done) return done;
    out_.texture_points = std::move(file_.texture_points);
    if (!add_materials() || !add_parts() || !add_unused_points()) return out_of_memory();
    return {};
  }

private:
  static constexpr std::uint32_t used_before = no_id - 1;

  [[nodiscard]] bool add_materials() {
    for (const std::string_view name : file_.materials.names) {
      model_material material;
      material.slot = static_cast<std::uint32_t>(out_.materials.size());
      if (!keep_name(out_, name, material.name) || !out_.materials.push_back(material))
        return false;
    }
    return true;
  }

  [[nodiscard]] bool add_parts() {
    auto& faces = file_.faces;
    const auto precedes = [](const obj_face& a, const obj_face& b) {
      return a.group != b.group ? a.group < b.group : a.first_corner < b.first_corner;
    };
    if (!std::is_sorted(faces.begin(), faces.end(), precedes)) {
      std::sort(faces.begin(), faces.end(), precedes);
    }
    const std::size_t count = file_.face_corners.size() - 2 * faces.size();
    if (!out_.mesh.triangles.reserve(count) || !numbers_.resize(file_.points.size(), no_id)) {
      return false;
    }
    if (!out_.materials.empty() && !out_.triangle_materials.reserve(count)) return false;
    if (!out_.texture_points.empty() && !out_.texture_triangles.reserve(count)) return false;
    for (std::size_t first = 0, end = 0; first < faces.size(); first = end) {
      while (end < faces.size() && faces[end].group == faces[first].group) ++end;
      if (!add_part({faces.data() + first, end - first})) return false;
    }
    return true;
  }

  [[nodiscard]] bool add_part(span<const obj_face> faces) {
    model_part part;
    part.first_triangle = static_cast<std::uint32_t>(out_.mesh.triangles.size());
    part.first_point = static_cast<std::uint32_t>(out_.mesh.points.size());
    part.material = faces[0].material;
    if (!add_points(faces)) return false;
    for (const obj_face& face : faces) {
      if (!add_face(face)) return false;
      if (face.material != part.material) part.material = no_material;
    }
    for (const std::uint32_t point : used_) numbers_[point] = used_before;
    part.point_count = static_cast<std::uint32_t>(used_.size());
    part.triangle_count =
        static_cast<std::uint32_t>(out_.mesh.triangles.size()) - part.first_triangle;
    return keep_name(out_, file_.groups.names[faces[0].group], part.name) &&
           out_.parts.push_back(part);
  }

  /// Copies the points that the faces use, in the file's order, and notes their new numbers.
  [[nodiscard]] bool add_points(span<const obj_face> faces) {
    used_.clear();
    for (const obj_face& face : faces) {
      for (std::uint32_t i = 0; i < face.corner_count; ++i) {
        const std::uint32_t point = file_.face_corners[face.first_corner + i].point;
        if (std::exchange(numbers_[point], 0U) >= used_before && !used_.push_back(point))
          return false;
      }
    }
    std::sort(used_.begin(), used_.end(), ascending());
    for (const std::uint32_t point : used_) {
      numbers_[point] = static_cast<std::uint32_t>(out_.mesh.points.size());
      if (!out_.mesh.points.push_back(to_host<Vec>(file_.points[point]))) return false;
    }
    return true;
  }

  /// The one part of a file without faces, named by the `o` or `g` that came last.
  [[nodiscard]] bool add_cloud_part() {
    model_part part;
    return keep_name(out_, file_.current_group(), part.name) && out_.parts.push_back(part);
  }

  /// They go to the last part. No face needs them, but a hull does, and an NNL level's grid.
  [[nodiscard]] bool add_unused_points() {
    if (out_.parts.empty() && !add_cloud_part()) return false;
    for (std::size_t point = 0; point < numbers_.size(); ++point) {
      if (numbers_[point] != no_id) continue;
      if (!out_.mesh.points.push_back(to_host<Vec>(file_.points[point]))) return false;
      ++out_.parts.back().point_count;
    }
    return true;
  }

  [[nodiscard]] bool add_face(const obj_face& face) {
    const obj_corner* const ring = &file_.face_corners[face.first_corner];
    const auto point_at = [&](std::uint32_t i) { return widen(file_.points[ring[i].point]); };
    if (!cutter_.cut(face.corner_count, point_at)) return false;
    for (const triangle_indices& triangle : cutter_.triangles()) {
      const obj_corner a = ring[triangle[0]], b = ring[triangle[1]], c = ring[triangle[2]];
      out_.mesh.triangles.push_reserved({numbers_[a.point], numbers_[b.point], numbers_[c.point]});
      if (!out_.materials.empty()) out_.triangle_materials.push_reserved(face.material);
      if (out_.texture_points.empty()) continue;
      const triangle_indices texture = {a.texture_point, b.texture_point, c.texture_point};
      const bool is_whole =
          maximum(maximum(texture[0], texture[1]), texture[2]) < out_.texture_points.size();
      out_.texture_triangles.push_reserved(is_whole ? texture : untextured);
    }
    return true;
  }

  model_data<Vec, Alloc>& out_;
  obj_statements<scalar_t<Vec>, Alloc> file_;
  triangulator<Alloc> cutter_;
  buffer<std::uint32_t, Alloc> numbers_;  // For each of the file's points, its copy in this part.
  buffer<std::uint32_t, Alloc> used_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
