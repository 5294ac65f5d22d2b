// A model as its distinct meshes and the places where they stand, ready for a `scene`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "../core/result.hpp"
#include "../core/span.hpp"
#include "model.hpp"
#include "read_model.hpp"
#include "read_options.hpp"

namespace collidra {

/// Made by `read_instanced_model`. Like a `model`, it borrows nothing from the file's bytes, and
/// what it hands out is valid until it is destroyed, also after a move.
template <class Vec, class Alloc = default_allocator<>>
class instanced_model {
public:
  using scalar_type = scalar_t<Vec>;

  COLLIDRA_DEFAULT_MOVES(instanced_model);

  COLLIDRA_INLINE model_format format() const { return format_; }

  /// The meshes are in the order of their first placements.
  COLLIDRA_INLINE std::size_t mesh_count() const { return data_.parts.size(); }

  /// In its own space, with its points numbered from 0.
  COLLIDRA_INLINE mesh_view<vector_t<Vec>> mesh(std::size_t index) const& COLLIDRA_LIFETIMEBOUND {
    const model_part& part = data_.parts[index];
    const span<const vector_t<Vec>> points(data_.mesh.points.data() + part.first_point,
                                           part.point_count);
    const span<const triangle_indices> triangles(data_.mesh.triangles.data() + part.first_triangle,
                                                 part.triangle_count);
    return view_mesh(points, triangles);
  }
  void mesh(std::size_t index) const&& = delete;

  COLLIDRA_INLINE std::string_view mesh_name(std::size_t index) const& COLLIDRA_LIFETIMEBOUND {
    return data_.parts[index].name;
  }
  void mesh_name(std::size_t index) const&& = delete;

  /// One for each of the parts that `read_model` gives, in the same order.
  COLLIDRA_INLINE span<const mesh_placement<vector_t<Vec>>> placements()
      const& COLLIDRA_LIFETIMEBOUND {
    return data_.placements;
  }
  void placements() const&& = delete;

private:
  friend detail::private_access;

  COLLIDRA_INLINE instanced_model(model_format source, detail::model_data<Vec, Alloc>&& data)
      : data_(std::move(data)), format_(source) {}

  detail::model_data<Vec, Alloc> data_;
  model_format format_;
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// For a format without instances: each part becomes a mesh that stands where it is.
template <class Vec, class Alloc>
[[nodiscard]] bool place_each_part(model_data<Vec, Alloc>& data) {
  if (!data.placements.reserve(data.parts.size())) return false;
  const auto unmoved = to_affine(pose<vector_t<Vec>>{vector_traits<Vec>::make(0, 0, 0)});
  for (std::uint32_t index = 0; index < data.parts.size(); ++index) {
    const model_part& part = data.parts[index];
    data.placements.push_reserved({part.name, index, unmoved});
    for (std::uint32_t i = 0; i < part.triangle_count; ++i) {
      for (auto& corner : data.mesh.triangles[part.first_triangle + i]) corner -= part.first_point;
    }
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Reads what `read_model` does, but keeps one copy of a mesh that a glTF places many times. The
/// limits on points and triangles count that one copy.
template <class Vec = vec3<float>, class Alloc = default_allocator<>>
result<instanced_model<Vec, Alloc>> read_instanced_model(const void* data, std::size_t size,
                                                         const read_options& options = {},
                                                         const Alloc& allocator = Alloc()) {
  COLLIDRA_ASSERT(data != nullptr || size == 0);
  detail::model_data<Vec, Alloc> contents(allocator);
  contents.keeps_placements = true;
  const std::string_view bytes(static_cast<const char*>(data), size);
  const auto format = detail::read_any_format(bytes, options, contents);
  if (!format) return format.error();
  if (contents.placements.empty() && !detail::place_each_part(contents)) {
    return detail::out_of_memory();
  }
  return detail::private_access::make<instanced_model<Vec, Alloc>>(*format, std::move(contents));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
