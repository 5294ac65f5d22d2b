// The triangles that close a mesh. Every step adds triangles whose edges cancel open ones and leave
// no others, so geometry decides only how good the result is, never whether it is closed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../clean_options.hpp"
#include "../../topology/closedness.hpp"
#include "../../topology/shells.hpp"
#include "../weld.hpp"
#include "cracks.hpp"
#include "islands.hpp"
#include "patch.hpp"
#include "rims.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Alloc>
class hole_closer {
public:
  buffer<added_triangle, Alloc> added;
  closing_report report = {};

  explicit hole_closer(const Alloc& allocator)
      : added(allocator),
        set_(allocator),
        origins_(allocator),
        widths_(allocator),
        loop_(allocator),
        patch_(allocator),
        shape_(allocator),
        cracks_(allocator) {}

  /// Reports the open edges of the whole mesh.
  void measure(const mesh_view<dvec3>& mesh, span<const directed_edge> open) {
    const double scale = scale_of(mesh, open);
    double total = 0;
    for (const directed_edge& edge : open) {
      total += length(mesh.point(edge.to) / scale - mesh.point(edge.from) / scale);
    }
    report.open_edges = static_cast<std::uint32_t>(open.size());
    report.open_length = total * scale;
  }

  /// Call it once, with the open edges of `mesh`, which is numbered by piece. `positions` has one
  /// number for the points at each position. The corners that it adds are numbered as in `given`.
  /// Returns `false` when memory runs out.
  [[nodiscard]] bool run(const mesh_view<dvec3>& mesh, span<const triangle_indices> given,
                         span<const std::uint32_t> positions, span<const directed_edge> open,
                         double max_area) {
    // The triangulator's limit.
    if (open.size() > std::size_t{1} << 30 || !gather(mesh, given, positions, open) ||
        !set_.link() || !widths_.resize(set_.points.size(), 0) ||
        !cracks_.start(set_.points.size()) || !crack_stitcher<Alloc>(set_, added, widths_).run()) {
      return false;
    }
    count_as_crack(0);
    max_area_ = max_area / scale_ / scale_;
    if (!fill_holes()) return false;

    for (std::uint32_t point = 0; point < origins_.size(); ++point) {
      if (origins_[point].is_on_crack && cracks_.root_of(point) == point) ++report.cracks;
    }
    report.added_triangles = static_cast<std::uint32_t>(added.size());
    report.added_area = area_from(0) * scale_ * scale_;
    for (added_triangle& triangle : added) {
      for (std::uint32_t& corner : triangle.corners) corner = origins_[corner].number;
    }
    return true;
  }

private:
  struct origin {
    std::uint32_t number;  // As given.
    bool is_on_crack;
  };

  static double scale_of(const mesh_view<dvec3>& mesh, span<const directed_edge> open) {
    double reach = 0;
    for (const directed_edge& edge : open) {
      for (const std::uint32_t corner : mesh.triangle(edge.triangle)) {
        reach = maximum(reach, max_abs(mesh.point(corner)));
      }
    }
    return power_of_two_near(reach);
  }

  bool gather(const mesh_view<dvec3>& mesh, span<const triangle_indices> given,
              span<const std::uint32_t> positions, span<const directed_edge> open) {
    scale_ = scale_of(mesh, open);
    buffer<std::uint32_t, Alloc> numbers(added.get_allocator());
    if (!numbers.resize(mesh.point_count(), no_id) || !set_.points.reserve(open.size()) ||
        !set_.positions.reserve(open.size()) || !origins_.reserve(open.size()) ||
        !set_.edges.reserve(open.size())) {
      return false;
    }
    for (const directed_edge& edge : open) {
      if (numbers[edge.from] != no_id) continue;
      const triangle_indices triangle = mesh.triangle(edge.triangle);
      const std::size_t corner = triangle[0] == edge.from ? 0 : triangle[1] == edge.from ? 1 : 2;
      numbers[edge.from] = static_cast<std::uint32_t>(origins_.size());
      origins_.push_reserved({given[edge.triangle][corner], false});
      set_.points.push_reserved(mesh.point(edge.from) / scale_);
      set_.positions.push_reserved(positions[edge.from]);
      set_.has_twins = set_.has_twins || positions[edge.from] != edge.from;
    }
    for (const directed_edge& edge : open) {
      const dvec3 from = set_.points[numbers[edge.from]];
      const dvec3 along = set_.points[numbers[edge.to]] - from;
      const dvec3 apex = mesh.point(corner_after(mesh.triangle(edge.triangle), edge.to)) / scale_;
      const dvec3 normal = cross(unit_or_zero(along), apex - from);
      set_.edges.push_reserved({numbers[edge.from], numbers[edge.to], edge.triangle, no_id,
                                unit_or_zero(normal), length(normal)});
    }
    return true;
  }

  double area_from(std::size_t first) const {
    double area = 0;
    for (std::size_t i = first; i < added.size(); ++i) {
      const auto [a, b, c] = added[i].corners;
      area += triangle_area(set_.points[a], set_.points[b], set_.points[c]);
    }
    return area;
  }

  /// Slivers that touch are one crack.
  void count_as_crack(std::size_t first) {
    for (std::size_t i = first; i < added.size(); ++i) {
      for (const std::uint32_t corner : added[i].corners) {
        origins_[corner].is_on_crack = true;
        cracks_.join(corner, added[i].corners[0]);
      }
    }
  }

  bool fill_holes() {
    island_finder<Alloc> islands(set_);
    if (!islands.find()) return false;
    for (std::uint32_t hole = 0; hole < set_.rims.size(); ++hole) {
      if (islands.is_island(hole)) continue;
      if (islands.next(hole) != no_id) {
        const std::size_t first = added.size();
        if (!cut_around_islands(set_, islands, hole, shape_) || !add_patch(shape_.triangles, 0)) {
          return false;
        }
        if (!shape_.triangles.empty()) {
          count_or_discard(set_.rims[hole], first);
          continue;
        }
      }
      for (std::uint32_t id = hole; id != no_id; id = islands.next(id)) {
        if (!fill(set_.rims[id])) return false;
      }
    }
    return true;
  }

  bool fill(const rim& hole) {
    loop_.clear();
    if (!loop_.reserve(hole.count)) return false;
    for (const rim_edge& edge : set_.edges_of(hole)) loop_.push_reserved(set_.points[edge.from]);
    const std::size_t first = added.size();
    if (!patch_.span_loop(loop_, length(hole.area)) || !add_patch(patch_.triangles(), hole.first)) {
      return false;
    }
    count_or_discard(hole, first);
    return true;
  }

  /// A corner is the start of the edge of that number, from `first_edge`. The triangles wind as the
  /// rim does, so they are added flipped.
  bool add_patch(span<const triangle_indices> triangles, std::uint32_t first_edge) {
    for (const triangle_indices& triangle : triangles) {
      const rim_edge &a = set_.edges[first_edge + triangle[0]],
                     &b = set_.edges[first_edge + triangle[1]],
                     &c = set_.edges[first_edge + triangle[2]];
      const rim_edge& beside = a.to == b.from ? a : b.to == c.from ? b : c;
      const triangle_indices flipped{a.from, c.from, b.from};
      if (!is_collapsed(flipped) && !added.push_back({flipped, beside.triangle})) return false;
    }
    return true;
  }

  /// Counts the triangles from `first` on, or takes them back if the hole is over the limit. It is
  /// a crack if its mean width is a hairline, or no more than was stitched at its rim.
  void count_or_discard(const rim& hole, std::size_t first) {
    double width = mul(hole.size, widest_crack / 4);
    double stitched = 0, beside = 0;
    for (const rim_edge& edge : set_.edges_of(hole)) {
      stitched = maximum(stitched, widths_[edge.from]);
      beside += mul(edge.depth, length(set_.along(edge)));
    }
    // The outline of a narrow band is no crack, though sides that overlap a little are.
    if (hole.facing > 0) width = minimum(width, beside / hole.perimeter / 4);
    width = maximum(width, stitched);
    const double area = area_from(first);
    if (2 * area <= width * minimum(hole.perimeter, 4 * hole.size)) {
      count_as_crack(first);
    } else if (area <= max_area_) {
      ++report.holes;
    } else {
      ++report.holes_left;
      added.truncate(first);
    }
  }

  rim_set<Alloc> set_;
  buffer<origin, Alloc> origins_;
  buffer<double, Alloc> widths_;
  buffer<dvec3, Alloc> loop_;
  patch_maker<Alloc> patch_;
  outline<Alloc> shape_;
  disjoint_sets<Alloc> cracks_;
  double scale_ = 1, max_area_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
