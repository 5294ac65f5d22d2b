// Identifying points by position, so that duplicated vertices count as one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/id_table.hpp"
#include "../../../core/mesh_view.hpp"
#include "../../../core/result.hpp"
#include "../../../simd/detail/baseline.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Equal for equal points, so -0 hashes as +0.
template <class T>
COLLIDRA_INLINE std::uint64_t hash_position(const vec3<T>& point) {
  const auto key = [](T coordinate) -> std::uint64_t {
    const auto bits = bit_cast<bits_t<T>>(coordinate);
    return static_cast<bits_t<T>>(bits << 1) == 0 ? 0 : bits;
  };
  return mix_hash(mix_hash(mix_hash(0, key(point.x)), key(point.y)), key(point.z));
}

/// For each point of a valid mesh, the lowest number of a point at exactly the same position.
template <class Vec, class Alloc>
result<buffer<std::uint32_t, Alloc>> number_by_position(const mesh_view<Vec>& mesh,
                                                        const Alloc& allocator) {
  const auto point = [&](std::uint32_t number) { return from_host(mesh.point(number)); };
  const auto hash_of = [&](std::uint32_t number) { return hash_position(point(number)); };

  buffer<std::uint32_t, Alloc> numbers(allocator);
  id_table<Alloc> seen(allocator);
  if (!numbers.reserve(mesh.point_count()) || !seen.reserve(mesh.point_count(), hash_of)) {
    return out_of_memory();
  }
  // In batches, so that the cache misses of a large table overlap.
  constexpr std::uint32_t batch = 32;
  while (numbers.size() < mesh.point_count()) {
    const auto first = static_cast<std::uint32_t>(numbers.size());
    const auto count = static_cast<std::uint32_t>(minimum(mesh.point_count() - first, batch));
    std::uint64_t hashes[batch];
    for (std::uint32_t i = 0; i < count; ++i) {
      hashes[i] = hash_of(first + i);
      prefetch(seen.first_slot(hashes[i]));
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto is_here = [&](std::uint32_t other) { return point(other) == point(first + i); };
      numbers.push_reserved(seen.find_or_insert(hashes[i], first + i, is_here));
    }
  }
  return numbers;
}

/// The triangles of a valid mesh under their own ids, with corners numbered by position.
template <class Vec, class Alloc>
result<buffer<triangle_indices, Alloc>> triangles_by_position(const mesh_view<Vec>& mesh,
                                                              const Alloc& allocator) {
  const auto numbers = number_by_position(mesh, allocator);
  if (!numbers) return numbers.error();
  buffer<triangle_indices, Alloc> triangles(allocator);
  if (!triangles.reserve(mesh.triangle_count())) return out_of_memory();
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    const auto [a, b, c] = mesh.triangle(id);
    triangles.push_reserved({(*numbers)[a], (*numbers)[b], (*numbers)[c]});
  }
  return triangles;
}

/// Whether two corners are the same point. Such a triangle has no area, and its edges cancel each
/// other.
COLLIDRA_INLINE bool is_collapsed(const triangle_indices& triangle) {
  return triangle[0] == triangle[1] || triangle[1] == triangle[2] || triangle[2] == triangle[0];
}

/// The key of an undirected edge.
COLLIDRA_INLINE std::uint64_t edge_key(std::uint64_t from, std::uint64_t to) {
  return minimum(from, to) << 32 | maximum(from, to);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
