// The arrays that a terrain callback hands to an engine, and how they are filled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include "../../../core/buffer.hpp"
#include "../../../core/mesh_view.hpp"
#include "../../../core/result.hpp"
#include "../../../spatial/placement.hpp"

namespace collidra::detail {

/// The integer type of an engine triangle's vertex indices.
template <class Triangle>
using vertex_number_t = plain_t<decltype(std::declval<Triangle&>().indices[2])>;

template <class Triangle, class = void>
inline constexpr bool has_vertex_numbers = false;
template <class Triangle>
inline constexpr bool has_vertex_numbers<Triangle, std::void_t<vertex_number_t<Triangle>>> =
    std::is_integral_v<vertex_number_t<Triangle>>;

template <class Vertex, class Triangle>
struct engine_types {
  static_assert(std::is_class_v<Vertex> && std::is_move_assignable_v<Vertex>,
                "the engine's vertex must be a struct or class that can be assigned");
  static_assert(has_vertex_numbers<Triangle>,
                "the engine's triangle needs a member `indices` of three integers");
  static_assert(std::is_default_constructible_v<Triangle> && std::is_copy_assignable_v<Triangle>,
                "the engine's triangle must have a default constructor and be copyable");
};

inline constexpr std::uint32_t not_copied = UINT32_MAX;

/// Each array is sized for a query box that covers the whole mesh.
template <class Vertex, class Triangle, class Alloc>
struct terrain_arrays {
  COLLIDRA_INLINE explicit terrain_arrays(const Alloc& allocator)
      : ids(allocator),
        candidates(allocator),
        vertices(allocator),
        triangles(allocator),
        copies(allocator),
        copy_of_point(allocator) {}
  COLLIDRA_DEFAULT_MOVES(terrain_arrays);

  buffer<std::uint32_t, Alloc> ids;
  buffer<int, Alloc> candidates;
  buffer<Vertex, Alloc> vertices;
  buffer<Triangle, Alloc> triangles;  ///< By id, with whatever the host has set in them.

  // For the compact style alone.
  buffer<Triangle, Alloc> copies;
  buffer<std::uint32_t, Alloc> copy_of_point;  ///< All `not_copied` between calls.
};

inline namespace COLLIDRA_ISA {

template <class Triangle>
void set_corners(Triangle& triangle, const triangle_indices& numbers) {
  for (std::uint8_t corner = 0; corner < 3; ++corner) {
    triangle.indices[corner] = static_cast<vertex_number_t<Triangle>>(numbers[corner]);
  }
}

template <class Vertex, class Index>
Vertex world_vertex(const Index& index, std::size_t point) {
  return to_host<Vertex>(world_point(index, from_host(index.mesh().point(point))));
}

/// A mirrored placement reverses the winding, so that front faces stay outward.
template <class Index>
triangle_indices world_triangle(const Index& index, std::size_t id) {
  const auto [a, b, c] = index.mesh().triangle(id);
  if (index_access::tree_of(index).is_mirrored) return {a, c, b};
  return {a, b, c};
}

/// Sizes and fills the arrays that both styles use.
template <class Index, class Vertex, class Triangle, class Alloc>
result<void> fill_terrain_arrays(const Index& index, terrain_arrays<Vertex, Triangle, Alloc>& out) {
  const std::size_t points = index.mesh().point_count();
  const std::size_t triangles = index.mesh().triangle_count();
  const auto last_number = static_cast<std::uint64_t>(largest<vertex_number_t<Triangle>>);
  if (points != 0 && points - 1 > last_number) {
    return fail(errc::limit_exceeded, nowhere, "the mesh has ", points,
                " points, but the engine's triangles number them only up to ", last_number);
  }
  if (!out.ids.resize(triangles) || !out.candidates.resize(triangles) ||
      !out.triangles.resize(triangles, Triangle()) || !out.vertices.reserve(points)) {
    return out_of_memory();
  }
  for (std::size_t point = 0; point < points; ++point) {
    out.vertices.push_reserved(world_vertex<Vertex>(index, point));
  }
  for (std::size_t id = 0; id < triangles; ++id) {
    set_corners(out.triangles[id], world_triangle(index, id));
  }
  return {};
}

// The comparison is a type of this namespace, so units built for other CPUs share no sort.
COLLIDRA_LAZY void sort_ids(std::uint32_t* ids, std::size_t count) {
  std::sort(ids, ids + count, ascending());
}

/// Lists the first `count` ids unchanged. Their vertices are read again, so that the engine never
/// tests a triangle where it stood before a refit or a new placement.
template <class Index, class Vertex, class Triangle, class Alloc>
void list_candidates(const Index& index, std::size_t count,
                     terrain_arrays<Vertex, Triangle, Alloc>& out) {
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint32_t id = out.ids[i];
    const triangle_indices points = world_triangle(index, id);
    for (const std::uint32_t point : points) {
      out.vertices[point] = world_vertex<Vertex>(index, point);
    }
    set_corners(out.triangles[id], points);
    out.candidates[i] = static_cast<int>(id);
  }
}

/// Copies the triangles of the first `count` ids, and each of their points once, to the front.
template <class Index, class Vertex, class Triangle, class Alloc>
void copy_candidates(const Index& index, std::size_t count,
                     terrain_arrays<Vertex, Triangle, Alloc>& out) {
  std::uint32_t copied = 0;
  for (std::size_t i = 0; i < count; ++i) {
    triangle_indices numbers = world_triangle(index, out.ids[i]);
    for (std::uint32_t& number : numbers) {
      std::uint32_t& copy = out.copy_of_point[number];
      if (copy == not_copied) {
        copy = copied++;
        out.vertices[copy] = world_vertex<Vertex>(index, number);
      }
      number = copy;
    }
    out.copies[i] = out.triangles[out.ids[i]];
    set_corners(out.copies[i], numbers);
    out.candidates[i] = static_cast<int>(i);
  }
  for (std::size_t i = 0; i < count; ++i) {
    for (const std::uint32_t point : world_triangle(index, out.ids[i])) {
      out.copy_of_point[point] = not_copied;
    }
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
