// A model with other triangles in place of its own, such as those of `simplify`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/detail/id_table.hpp"
#include "../core/validate_mesh.hpp"
#include "edit_model.hpp"

namespace collidra {
inline namespace COLLIDRA_ISA {

/// A number for each triangle. Two are equal if the triangles have the same part and material.
template <class Vec, class From, class Alloc = default_allocator<>>
result<buffer<std::uint32_t, Alloc>> group_triangles(const model<Vec, From>& source,
                                                     const Alloc& allocator = Alloc()) {
  using namespace detail;
  buffer<std::uint32_t, Alloc> groups(allocator), firsts(allocator);
  if (!groups.resize(source.mesh().triangle_count()) ||
      !firsts.resize(source.materials().size() + 1, no_id)) {
    return out_of_memory();
  }
  for (const model_part& part : source.parts()) {
    for (std::uint32_t id = part.first_triangle; id < part.first_triangle + part.triangle_count;
         ++id) {
      std::uint32_t& first =
          firsts[minimum(source.materials().size(), source.triangle_material(id))];
      if (first == no_id || first < part.first_triangle) first = id;
      groups[id] = first;
    }
  }
  return groups;
}

/// A copy of `source` with the triangles of `mesh`, in order. Each takes the part and material of
/// its entry in `source_triangles`, which must follow the order of the parts. Each part gets its
/// own copy of the points that it uses. Texture coordinates are dropped.
template <class Vec, class From, class MeshVec, class Alloc = default_allocator<>>
result<model<Vec, Alloc>> replace_mesh(const model<Vec, From>& source,
                                       const mesh_view<MeshVec>& mesh,
                                       span<const std::uint32_t> source_triangles,
                                       const Alloc& allocator = Alloc()) {
  using namespace detail;
  static_assert(std::is_same_v<scalar_t<MeshVec>, scalar_t<Vec>>,
                "the mesh must have the model's scalar type");
  if (auto valid = validate_mesh(mesh); !valid) return valid.error();
  if (source_triangles.size() != mesh.triangle_count()) {
    return fail(errc::count_mismatch, nowhere, "there are ", source_triangles.size(),
                " source_triangles for ", mesh.triangle_count(), " triangles");
  }
  model_data<Vec, Alloc> data(allocator);
  auto& points = data.mesh.points;
  buffer<std::uint32_t, Alloc> numbers(allocator);
  if (!numbers.resize(mesh.point_count(), no_id) ||
      !data.mesh.triangles.reserve(mesh.triangle_count())) {
    return out_of_memory();
  }
  std::uint32_t id = 0;
  for (const model_part& old : source.parts()) {
    model_part part = old;
    part.first_point = static_cast<std::uint32_t>(points.size());
    part.first_triangle = id;
    for (; id < mesh.triangle_count() &&
           source_triangles[id] - old.first_triangle < old.triangle_count;
         ++id) {
      triangle_indices triangle = mesh.triangle(id);
      for (std::uint32_t& v : triangle) {
        if (numbers[v] == no_id || numbers[v] < part.first_point) {
          numbers[v] = static_cast<std::uint32_t>(points.size());
          if (!points.push_back(to_host<Vec>(from_host(mesh.point(v))))) return out_of_memory();
        }
        v = numbers[v];
      }
      data.mesh.triangles.push_reserved(triangle);
    }
    part.point_count = static_cast<std::uint32_t>(points.size() - part.first_point);
    part.triangle_count = id - part.first_triangle;
    if (!keep_name(data, old.name, part.name) || !data.parts.push_back(part))
      return out_of_memory();
  }
  if (id < mesh.triangle_count()) {
    return fail(errc::bad_index, at_triangle(id), "source triangle ", source_triangles[id],
                " does not exist, or is in an earlier part than the one before it");
  }
  if (!copy_materials(source, source_triangles, data)) return out_of_memory();
  return private_access::make<model<Vec, Alloc>>(source.format(), std::move(data));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
