// Borders that touch without sharing vertices (T-junctions), and must not come apart.
#pragma once

#include <cstdint>

#include "source_surface.hpp"

namespace collidra::detail::simplifying {
inline namespace COLLIDRA_ISA {

/// Where a border vertex is within `gap` of another border edge, fixes it and that edge's ends.
/// Those at which the border runs straight may still slide along it.
template <class Alloc>
void fix_seams(corner_table<Alloc>& mesh, const source_surface<Alloc>& source, double gap) {
  const auto lies_between = [&](std::uint32_t v, std::uint32_t a, std::uint32_t b) {
    target_triangle segment;
    segment.set({source.points[a], source.points[b], source.points[b]});
    return segment.offset_to(source.points[v]).squared <= mul(gap, gap);
  };
  const auto fix_if_bent = [&](std::uint32_t v) {
    if (mesh.vertices[v].moves != freedom::along_border) return;
    std::uint32_t one = no_id, other = no_id;
    const auto note = [&](std::uint32_t end) { (one == no_id || one == end ? one : other) = end; };
    mesh.for_each_corner(v, [&](std::uint32_t c) {
      if (mesh.twin_of(c) == no_id) note(mesh.end_of(c));
      if (mesh.twin_of(previous_corner(c)) == no_id) note(mesh.apex_of(c));
    });
    if (!lies_between(v, one, other)) mesh.vertices[v].moves = freedom::fixed;
  };
  for (std::uint32_t v = 0; v < mesh.vertices.size(); ++v) {
    if (mesh.vertices[v].moves == freedom::anywhere) continue;
    const auto touched_edge = [&](std::uint32_t t) {
      for (std::uint32_t c = 3 * t; c < 3 * t + 3; ++c) {
        const std::uint32_t a = mesh.start_of(c), b = mesh.end_of(c);
        if (mesh.twin_of(c) == no_id && a != v && b != v && lies_between(v, a, b)) return c;
      }
      return no_id;
    };
    const std::uint32_t touched = source.nearest(
        source.points[v], gap, [&](std::uint32_t t) { return touched_edge(t) != no_id; });
    if (touched == no_id) continue;
    const std::uint32_t edge = touched_edge(touched);
    for (const std::uint32_t each : {v, mesh.start_of(edge), mesh.end_of(edge)}) fix_if_bent(each);
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
