// Whether a mesh is closed (watertight): each edge is used equally often in both directions.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/id_table.hpp"
#include "../../../core/result.hpp"
#include "../../../core/span.hpp"
#include "triangle_fans.hpp"

namespace collidra::detail {

/// An edge, directed as `triangle` winds.
struct directed_edge {
  std::uint32_t triangle = no_id, from = 0, to = 0;
};

inline namespace COLLIDRA_ISA {

inline error open_edge(const directed_edge& edge) {
  return fail(errc::open_mesh, at_triangle(edge.triangle), "the mesh is open: the edge from point ",
              edge.from, " to point ", edge.to, " has no partner");
}

/// `fan` holds the triangles at the edge's start, one of which also uses it in this direction.
inline error miswound_edge(const directed_edge& edge, span<const std::uint32_t> fan,
                           span<const triangle_indices> triangles) {
  const std::uint32_t* other = fan.begin();
  while (*other == edge.triangle || corner_after(triangles[*other], edge.from) != edge.to) ++other;
  return fail(errc::inconsistent_winding, at_triangle(edge.triangle),
              "the winding is inconsistent: this triangle and triangle ", *other,
              " both run from point ", edge.from, " to point ", edge.to);
}

/// Calls `visit(directed_edge, excess)` once for each edge that `excess` more triangles run along
/// than against, naming the lowest of them. Takes linear time. False when memory runs out.
template <class Alloc, class Visit>
[[nodiscard]] bool for_each_unbalanced_edge(span<const triangle_indices> triangles,
                                            std::size_t point_count,
                                            const triangle_fans<Alloc>& fans,
                                            const Alloc& allocator, Visit visit) {
  buffer<std::int64_t, Alloc> excess(allocator);  // Edges to each point, less those back from it.
  if (!excess.resize(point_count, 0)) return false;
  for (std::uint32_t from = 0; from < point_count; ++from) {
    for (const std::uint32_t id : fans.around(from)) {
      ++excess[corner_after(triangles[id], from)];
      --excess[corner_before(triangles[id], from)];
    }
    for (const std::uint32_t id : fans.around(from)) {
      const std::uint32_t to = corner_after(triangles[id], from);
      if (excess[to] > 0) visit(directed_edge{id, from, to}, excess[to]);
      excess[to] = 0;
    }
    for (const std::uint32_t id : fans.around(from)) excess[corner_before(triangles[id], from)] = 0;
  }
  return true;
}

/// An edge with an odd number of triangles is `open_mesh`, which no flipping of triangles can fix.
/// If there is none, any other unbalanced edge is `inconsistent_winding`. The error names the
/// lowest triangle that uses such an edge in its more frequent direction.
template <class Alloc>
result<void> validate_closed(span<const triangle_indices> triangles, std::size_t point_count,
                             const Alloc& allocator) {
  directed_edge open, miswound;
  const auto note = [&](const directed_edge& edge, std::int64_t excess) {
    directed_edge& fault = excess % 2 != 0 ? open : miswound;
    if (edge.triangle < fault.triangle) fault = edge;
  };
  triangle_fans<Alloc> fans(allocator);
  if (!fans.build(triangles, point_count) ||
      !for_each_unbalanced_edge(triangles, point_count, fans, allocator, note)) {
    return out_of_memory();
  }
  if (open.triangle != no_id) return open_edge(open);
  if (miswound.triangle == no_id) return {};
  return miswound_edge(miswound, fans.around(miswound.from), triangles);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
