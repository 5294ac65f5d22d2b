// An NNL level in memory: its tables, its grid, and what queries need of it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../core/buffer.hpp"
#include "../core/detail/lazy_optional.hpp"
#include "../core/mesh_view.hpp"
#include "../core/span.hpp"
#include "nnl_flags.hpp"

namespace collidra {

/// What a level holds of a triangle besides its corners.
struct nnl_face {
  std::uint16_t normal = 0;      ///< An index into `normals`.
  std::uint16_t lo = 0, hi = 0;  ///< The corners of its bounds, as indices into `points`.
  nnl_flags flags;
};

/// An edge of a wall.
struct nnl_edge {
  std::uint16_t a = 0, b = 0;    ///< Its ends, as indices into `points`.
  std::uint16_t lo = 0, hi = 0;  ///< The corners of its bounds, likewise.
  std::uint16_t normal = 0;      ///< An index into `normals`.
  nnl_flags flags;               ///< An edge has no push flags.
};

/// A run of a level's `pool`.
struct nnl_list {
  std::uint32_t first = 0;
  std::uint16_t count = 0;
};

/// The lists that one or more cells have: ordinary triangles, walls and edges.
using nnl_record = std::array<nnl_list, 3>;

/// A cell of the grid and what it lists. Ceilings are among `triangles`; walls are not.
struct nnl_cell {
  std::array<std::uint32_t, 3> coordinates;
  span<const std::uint16_t> triangles, walls, edges;
};

/// The kind of object that collides, which decides the triangles that block it.
enum class nnl_mover : std::uint8_t { character, throwable, camera };

/// A filter for any query or `move_and_slide`: it keeps the triangles that stop `mover`.
struct nnl_filter {
  span<const nnl_face> faces;
  nnl_mover mover;

  COLLIDRA_INLINE bool operator()(std::uint32_t triangle) const {
    const nnl_flags& flags = faces[triangle].flags;
    if (mover == nnl_mover::character) return true;
    return !flags.pass_throwables && !(mover == nnl_mover::camera && flags.pass_camera);
  }
};

namespace detail {

/// The most entries that a 16-bit index can address.
inline constexpr std::size_t nnl_most_entries = 65536;
inline constexpr std::size_t nnl_most_triangles = 65535;
inline constexpr std::uint32_t nnl_largest_shift = 31;

inline namespace COLLIDRA_ISA {

inline constexpr std::uint32_t no_nnl_coordinate = UINT32_MAX;

/// The cell along one axis that lies `offset` from the origin, if 32 bits can measure that.
COLLIDRA_INLINE std::uint32_t nnl_coordinate(float offset, std::uint32_t shift) {
  if (!is_finite(offset) || offset < 0 || offset >= 0x1p32F) return no_nnl_coordinate;
  return static_cast<std::uint32_t>(offset) >> shift;
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

/// The collision data of one level, from `decode_nnl` or `build_nnl`. It is free to edit:
/// `encode_nnl` checks it anew. What its functions return is valid until an array changes its size
/// or is destroyed; moving the level keeps it valid. Triangle ids are the file's throughout.
template <class Vec = vec3<float>, class Alloc = default_allocator<>>
struct nnl_level {
  using scalar_type = scalar_t<Vec>;

  /// The corners of triangles and edges, and of their bounds.
  buffer<vector_t<Vec>, Alloc> points;
  /// With their fronts toward open space, which is the reverse of the file's order.
  buffer<triangle_indices, Alloc> triangles;
  /// One for each triangle.
  buffer<nnl_face, Alloc> faces;
  buffer<nnl_edge, Alloc> edges;
  /// As in the file: a triangle's points into the solid, and is not finite if it has no area.
  buffer<vec3<float>, Alloc> normals;

  vec3<float> origin = {0, 0, 0};  ///< The grid's low corner.
  std::array<std::uint32_t, 3> dimensions = {0, 0, 0};
  std::uint32_t shift = 5;  ///< A cell's side is 2 to this power.
  /// For each cell, an index into `records`. X runs fastest, then y.
  buffer<std::uint16_t, Alloc> grid;
  buffer<nnl_record, Alloc> records;
  buffer<std::uint16_t, Alloc> pool;

  COLLIDRA_INLINE explicit nnl_level(const Alloc& allocator = Alloc())
      : points(allocator),
        triangles(allocator),
        faces(allocator),
        edges(allocator),
        normals(allocator),
        grid(allocator),
        records(allocator),
        pool(allocator) {}

  /// Leaves `other` with no triangles and no cells.
  COLLIDRA_INLINE nnl_level(nnl_level&& other) noexcept
      : points(std::move(other.points)),
        triangles(std::move(other.triangles)),
        faces(std::move(other.faces)),
        edges(std::move(other.edges)),
        normals(std::move(other.normals)),
        origin(other.origin),
        dimensions(detail::take_and_reset(other.dimensions)),
        shift(other.shift),
        grid(std::move(other.grid)),
        records(std::move(other.records)),
        pool(std::move(other.pool)) {}
  COLLIDRA_ASSIGN_BY_MOVE(nnl_level);

  /// For `build_bvh` and the like.
  COLLIDRA_INLINE mesh_view<vector_t<Vec>> mesh() const& COLLIDRA_LIFETIMEBOUND {
    return view_mesh(points, triangles);
  }
  void mesh() const&& = delete;

  /// For queries on an index of `mesh()`.
  COLLIDRA_INLINE nnl_filter filter(nnl_mover mover) const& COLLIDRA_LIFETIMEBOUND {
    return {faces, mover};
  }
  void filter(nnl_mover) const&& = delete;

  /// The flags of a triangle, such as the one that a hit names.
  COLLIDRA_INLINE nnl_flags flags(std::size_t triangle) const { return faces[triangle].flags; }

  /// The cell that holds `place`, rounded to `float`; nothing outside the grid.
  COLLIDRA_INLINE detail::lazy_optional<nnl_cell, Vec> cell_at(
      const Vec& place) const& COLLIDRA_LIFETIMEBOUND {
    const vec3<float> offset = detail::convert<float>(detail::from_host(place)) - origin;
    std::array<std::uint32_t, 3> at{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      at[axis] = detail::nnl_coordinate(offset[static_cast<int>(axis)], shift);
      if (at[axis] >= dimensions[axis]) return std::nullopt;
    }
    const nnl_record& record =
        records[grid[at[0] + dimensions[0] * (at[1] + std::size_t{dimensions[1]} * at[2])]];
    return detail::isa_local<nnl_cell>{
        {at, entries(record[0]), entries(record[1]), entries(record[2])}};
  }
  void cell_at(const Vec&) const&& = delete;

  /// What one list of a record holds.
  COLLIDRA_INLINE span<const std::uint16_t> entries(
      const nnl_list& list) const& COLLIDRA_LIFETIMEBOUND {
    if (list.count == 0) return {};
    return {&pool[list.first], list.count};
  }
  void entries(const nnl_list&) const&& = delete;
};

}  // namespace collidra
