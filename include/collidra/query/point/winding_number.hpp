// Inside and outside of a mesh that is open or overlaps itself, by its generalised winding number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "../../geometry/detail/predicates/solid_angle.hpp"
#include "../../geometry/detail/topology/closedness.hpp"
#include "../../spatial/placement.hpp"
#include "../inside.hpp"

namespace collidra {

/// The solid where a mesh's generalised winding number is at least a half in size, made by
/// `build_winding_solid`. It borrows the index, and holds a copy of the mesh's open edges, so build
/// it again after points have moved.
template <class Index, class Alloc = default_allocator<>>
class winding_solid {
public:
  using vector_type = typename Index::vector_type;
  using scalar_type = typename Index::scalar_type;

  COLLIDRA_INLINE winding_solid(winding_solid&& other) noexcept
      : index_(other.index_),
        parts_(std::move(other.parts_)),
        open_edge_count_(detail::take_and_reset(other.open_edge_count_)) {}
  COLLIDRA_ASSIGN_BY_MOVE(winding_solid);

  COLLIDRA_INLINE const Index& index() const { return *index_; }

  /// 0 for a closed mesh. A query takes time in proportion to it.
  COLLIDRA_INLINE std::size_t open_edge_count() const { return open_edge_count_; }

  COLLIDRA_INLINE std::size_t memory_bytes() const { return parts_.memory_bytes(); }

private:
  friend detail::private_access;

  COLLIDRA_INLINE winding_solid(const Index& surface,
                                buffer<detail::open_edge_block, Alloc>&& blocks, std::size_t count)
      : index_(&surface), parts_(std::move(blocks)), open_edge_count_(count) {}

  const Index* index_;
  buffer<detail::open_edge_block, Alloc> parts_;
  std::size_t open_edge_count_;
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// Stores the edge with this number. The slots after it get its start as both ends.
template <class Alloc>
[[nodiscard]] bool store_open_edge(buffer<open_edge_block, Alloc>& blocks, std::size_t number,
                                   const dvec3& from, const dvec3& to) {
  if (number % 4 == 0 && !blocks.push_back({})) return false;
  open_edge_block& block = blocks.back();
  for (std::size_t slot = number % 4; slot < 4; ++slot) {
    for (int axis = 0; axis < 3; ++axis) {
      block.ends[0][axis][slot] = from[axis];
      block.ends[1][axis][slot] = slot == number % 4 ? to[axis] : from[axis];
    }
  }
  return true;
}

template <class Options>
constexpr void require_no_filter() {
  using filter = decltype(borrow_options(std::declval<Options&>()).filter);
  static_assert(std::is_same_v<plain_t<filter>, keep_all>,
                "a winding_solid takes no filter, since that would change its open edges");
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Finds the open edges of a tree or a hash, placed or not, in linear time. Edges are matched by
/// position. It fails only when memory runs out.
template <class Index, class Alloc = default_allocator<>>
result<winding_solid<Index, Alloc>> build_winding_solid(const Index& index COLLIDRA_LIFETIMEBOUND,
                                                        const Alloc& allocator = Alloc()) {
  using namespace detail;
  require_query_types<Index, typename Index::vector_type>();
  const auto& mesh = index.mesh();
  static_assert(std::is_same_v<plain_t<decltype(mesh)>, mesh_view<typename Index::vector_type>>,
                "a winding_solid needs an index over a mesh, which a height field is not");
  const auto triangles = triangles_by_position(mesh, allocator);
  if (!triangles) return triangles.error();

  // A mirror keeps fronts facing outward, by reversing each triangle.
  const bool is_mirrored = index_access::tree_of(index).is_mirrored;
  const auto point = [&](std::uint32_t number) {
    return widen(world_point(index, from_host(mesh.point(number))));
  };
  buffer<open_edge_block, Alloc> blocks(allocator);
  std::size_t count = 0;
  bool is_stored = true;
  const auto store = [&](const directed_edge& edge, std::int64_t excess) {
    const dvec3 from = point(is_mirrored ? edge.to : edge.from),
                to = point(is_mirrored ? edge.from : edge.to);
    for (; excess > 0 && is_stored; --excess)
      is_stored = store_open_edge(blocks, count++, from, to);
  };
  triangle_fans<Alloc> fans(allocator);
  if (!fans.build(*triangles, mesh.point_count()) ||
      !for_each_unbalanced_edge(*triangles, mesh.point_count(), fans, allocator, store) ||
      !is_stored) {
    return out_of_memory();
  }
  return private_access::make<winding_solid<Index, Alloc>>(index, std::move(blocks), count);
}

/// The index would be gone before the solid is used.
template <class Index, class Alloc = default_allocator<>>
void build_winding_solid(const Index&& index, const Alloc& allocator = Alloc()) = delete;

/// The solid angle of the mesh as seen from the point, over 4 pi, with back faces counting as
/// positive: 1 within a closed mesh, 0 outside, and between those near a hole. Nothing for a point
/// that is on the surface or is not finite.
template <class Index, class Alloc, class Vec = typename Index::vector_type>
std::optional<double> winding_number(const winding_solid<Index, Alloc>& solid, const Vec& point) {
  using namespace detail;
  require_query_types<Index, Vec>();
  const auto from = from_host(point);
  if (!is_finite(from)) return std::nullopt;
  keep_all filter;
  std::int64_t crossings = 0;
  if (!count_crossings(index_access::tree_of(solid.index()), from, filter, crossings))
    return std::nullopt;
  const span<const open_edge_block> edges = private_access::parts_of(solid);
  const double walls =
      on_active_backend([&](auto tag) { return wall_winding(tag, edges, widen(from)); });
  return isa_local<double>{static_cast<double>(crossings) + walls};
}

/// Whether the winding number is at least a half in size, or the point is on the surface.
template <class Index, class Alloc, class Vec = typename Index::vector_type,
          class Options = keep_all>
bool is_inside(const winding_solid<Index, Alloc>& solid, const Vec& point,
               Options&& /*options*/ = {}) {
  using namespace detail;
  require_no_filter<Options>();
  const std::optional<double> winding = winding_number(solid, point);
  return winding ? abs(*winding) >= 0.5 : is_finite(from_host(point));
}

/// The distance to the nearest triangle within `options.max_distance`, negative where the point
/// `is_inside`.
template <class Index, class Alloc, class Vec = typename Index::vector_type,
          class Options = keep_all>
std::optional<scalar_t<Vec>> signed_distance(const winding_solid<Index, Alloc>& solid,
                                             const Vec& point, Options&& options = {}) {
  return detail::distance_with_sign(solid, closest_point(solid.index(), point, options), point,
                                    options);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
