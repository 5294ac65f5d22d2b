// What a model file holds: one mesh, its named parts, and how it is textured.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "../core/buffer.hpp"
#include "../core/detail/lazy_optional.hpp"
#include "../core/owned_mesh.hpp"
#include "../core/span.hpp"
#include "../geometry/transform.hpp"

namespace collidra {

/// The formats that `read_model` reads. Later releases add formats at the end.
enum class model_format : std::uint8_t { b3collider, ase, obj, stl, dat, nnl, gltf, glb, ply };

/// The material index that means no material.
inline constexpr std::uint32_t no_material = UINT32_MAX;

/// One object of the file. Its triangles use only its own points, by their numbers in the mesh.
struct model_part {
  std::string_view name;  ///< The file's own bytes, which need not be UTF-8. May be empty.
  std::uint32_t first_triangle = 0;
  std::uint32_t triangle_count = 0;
  std::uint32_t first_point = 0;
  std::uint32_t point_count = 0;
  std::uint32_t material = no_material;  ///< Its triangles may use sub-materials of this one.
};

/// A material or sub-material.
struct model_material {
  std::string_view name;
  std::string_view bitmap;             ///< The diffuse texture's path as written, or empty.
  std::uint32_t parent = no_material;  ///< The material that this is a sub-material of.
  std::uint32_t slot = 0;              ///< Its number in its parent, or in the file if it has none.
  std::uint32_t slot_count = 0;        ///< How many sub-materials it has room for.
};

/// A texture coordinate, as written. One that the file gives as not finite is NaN.
template <class T>
struct texture_point {
  T u, v;
};

/// Where one mesh of an `instanced_model` stands.
template <class Vec>
struct mesh_placement {
  std::string_view name;  ///< That of the part which it would be in a `model`.
  std::uint32_t mesh;
  affine<Vec> transform;  ///< To the world. It may mirror, shear or be singular.
};

namespace detail {

inline constexpr triangle_indices untextured = {UINT32_MAX, UINT32_MAX, UINT32_MAX};

/// The storage that a reader fills in and a `model` exposes.
template <class Vec, class Alloc>
struct model_data {
  owned_mesh<Vec, Alloc> mesh;
  buffer<model_part, Alloc> parts;
  buffer<model_material, Alloc> materials;
  buffer<texture_point<scalar_t<Vec>>, Alloc> texture_points;
  // These two are indexed by triangle id, and may end early: the triangles beyond have none.
  buffer<std::uint32_t, Alloc> triangle_materials;
  buffer<triangle_indices, Alloc> texture_triangles;
  buffer<buffer<char, Alloc>, Alloc> name_blocks;
  // If this is set, a reader may fill in `placements`. Each part is then a distinct mesh, whose
  // triangles number its points from 0.
  bool keeps_placements = false;
  buffer<mesh_placement<vector_t<Vec>>, Alloc> placements;

  COLLIDRA_INLINE explicit model_data(const Alloc& allocator)
      : mesh(allocator),
        parts(allocator),
        materials(allocator),
        texture_points(allocator),
        triangle_materials(allocator),
        texture_triangles(allocator),
        name_blocks(allocator),
        placements(allocator) {}
  COLLIDRA_DEFAULT_MOVES(model_data);
};

inline namespace COLLIDRA_ISA {

/// The one part, without a name, that covers a mesh.
template <class Vec>
model_part whole_part(const mesh_view<Vec>& mesh) {
  model_part whole;
  whole.triangle_count = static_cast<std::uint32_t>(mesh.triangle_count());
  whole.point_count = static_cast<std::uint32_t>(mesh.point_count());
  return whole;
}

/// Points `name` at a copy of `text` in the model. A block never grows, so names never move.
template <class Vec, class Alloc>
[[nodiscard]] bool keep_name(model_data<Vec, Alloc>& data, std::string_view text,
                             std::string_view& name) {
  auto& blocks = data.name_blocks;
  if (blocks.empty() || blocks.back().capacity() - blocks.back().size() < text.size()) {
    buffer<char, Alloc> block(blocks.get_allocator());
    if (!block.reserve(maximum(text.size(), 1024))) return false;
    if (!blocks.push_back(std::move(block))) return false;
  }
  name = {blocks.back().end(), text.size()};
  return blocks.back().append(text.data(), text.size());
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

/// A file's contents, made by `read_model`. It borrows nothing from the file's bytes. The views,
/// spans and names that it hands out are valid until it is destroyed; moving it keeps them valid.
template <class Vec, class Alloc = default_allocator<>>
class model {
public:
  using scalar_type = scalar_t<Vec>;

  COLLIDRA_DEFAULT_MOVES(model);

  COLLIDRA_INLINE model_format format() const { return format_; }

  /// Every part's points and triangles, as read: no point is moved and no triangle dropped.
  COLLIDRA_INLINE mesh_view<vector_t<Vec>> mesh() const& COLLIDRA_LIFETIMEBOUND {
    return data_.mesh.mesh();
  }
  void mesh() const&& = delete;

  /// In the file's order. Together they cover the mesh; a part may be empty.
  COLLIDRA_INLINE span<const model_part> parts() const& COLLIDRA_LIFETIMEBOUND {
    return data_.parts;
  }
  void parts() const&& = delete;

  /// In the file's order, each sub-material somewhere after its parent.
  COLLIDRA_INLINE span<const model_material> materials() const& COLLIDRA_LIFETIMEBOUND {
    return data_.materials;
  }
  void materials() const&& = delete;

  /// The index in `materials()` of a triangle's innermost material, or `no_material`.
  COLLIDRA_INLINE std::uint32_t triangle_material(std::size_t id) const {
    COLLIDRA_ASSERT(id < data_.mesh.triangles.size());
    return id < data_.triangle_materials.size() ? data_.triangle_materials[id] : no_material;
  }

  /// Their count is unrelated to that of the mesh's points.
  COLLIDRA_INLINE span<const texture_point<scalar_type>> texture_points()
      const& COLLIDRA_LIFETIMEBOUND {
    return data_.texture_points;
  }
  void texture_points() const&& = delete;

  /// The indices in `texture_points()` of a triangle's corners, if it has any.
  COLLIDRA_INLINE detail::lazy_optional<triangle_indices, Vec> texture_triangle(
      std::size_t id) const {
    COLLIDRA_ASSERT(id < data_.mesh.triangles.size());
    const auto& all = data_.texture_triangles;
    if (id >= all.size() || all[id][0] == detail::untextured[0]) return std::nullopt;
    return all[id];
  }

private:
  friend detail::private_access;

  COLLIDRA_INLINE model(model_format source, detail::model_data<Vec, Alloc>&& data)
      : data_(std::move(data)), format_(source) {}

  detail::model_data<Vec, Alloc> data_;
  model_format format_;
};

inline namespace COLLIDRA_ISA {

/// The enumerator's own name, such as "ase".
constexpr const char* format_name(model_format format) {
  switch (format) {
    case model_format::b3collider: return "b3collider";
    case model_format::ase: return "ase";
    case model_format::obj: return "obj";
    case model_format::stl: return "stl";
    case model_format::dat: return "dat";
    case model_format::nnl: return "nnl";
    case model_format::gltf: return "gltf";
    case model_format::glb: return "glb";
    case model_format::ply: return "ply";
  }
  return "unknown";
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
