// The volume integrals of a union of convex hulls. What each hull adds to those before it is cut
// into disjoint convex cells by their planes. Only volumes are summed, so faces that coincide need
// no rule for which of them counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../geometry/detail/bounds.hpp"
#include "../../../geometry/detail/predicates/exact.hpp"
#include "cell.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Each step returns false if memory ran out.
template <class Alloc>
class hull_union {
public:
  explicit hull_union(const Alloc& allocator)
      : faces_(allocator),
        hulls_(allocator),
        neighbors_(allocator),
        waiting_(allocator),
        waiting_edges_(allocator),
        cell_(allocator),
        shared_(allocator),
        scratch_(allocator),
        clipper_(allocator) {}

  /// Takes the surface of a solid hull. `added` gets the integrals of what is new.
  template <class Vec>
  [[nodiscard]] bool add(const mesh_view<Vec>& surface, volume_moments& added) {
    const auto [lo, hi] = bounds_of_points(surface);
    const bounds<double> box{widen(lo), widen(hi)};
    neighbors_.clear();
    for (const known_hull& other : hulls_) {
      if (boxes_overlap(box, other.box) && !neighbors_.push_back(other)) return false;
    }
    // Cells are measured from a corner, so that the distance from the origin costs no precision.
    origin_ = widen(from_host(surface.point(0)));
    tolerance_ = mul(max_abs(box.hi - box.lo), 0x1p-44);
    const std::size_t first_face = faces_.size();
    for (std::size_t id = 0; id < surface.triangle_count(); ++id) {
      const corners<double> triangle = widen(corners_of(surface, id));
      const dvec3 a = triangle.a - origin_, b = triangle.b - origin_, c = triangle.c - origin_;
      const cell_edge edges[] = {
          {a, b, faces_.size()}, {b, c, faces_.size()}, {c, a, faces_.size()}};
      if (!waiting_edges_.append(edges, 3) ||
          !faces_.push_back({normalized(area_normal(triangle)), triangle.a})) {
        return false;
      }
    }
    if (!hulls_.push_back({box, first_face, faces_.size()}) || !waiting_.push_back({0, 0})) {
      return false;
    }
    added = {};
    while (!waiting_.empty()) {
      if (!take_cell(added)) return false;
    }
    added.origin = origin_;
    return true;
  }

private:
  using edges_buffer = buffer<cell_edge, Alloc>;

  struct known_face {
    dvec3 normal, corner;
  };
  struct known_hull {
    bounds<double> box;
    std::size_t first_face, end_face;
  };
  /// It lies outside all the neighbours before `next_neighbor`.
  struct waiting_cell {
    std::size_t first_edge, next_neighbor;
  };

  half_space plane_of(std::size_t face) const {
    return {faces_[face].normal, dot(faces_[face].normal, faces_[face].corner - origin_)};
  }

  /// Adds the last waiting cell to `sum`, or else splits it by the first neighbour that it meets.
  bool take_cell(volume_moments& sum) {
    const waiting_cell taken = waiting_.back();
    waiting_.pop_back();
    cell_.clear();
    if (!cell_.append(waiting_edges_.data() + taken.first_edge,
                      waiting_edges_.size() - taken.first_edge)) {
      return false;
    }
    waiting_edges_.truncate(taken.first_edge);
    bounds<double> box = no_bounds<double>;
    for (const cell_edge& edge : cell_) box = merged(box, {edge.from, edge.from});
    for (std::size_t i = taken.next_neighbor; i < neighbors_.size(); ++i) {
      const known_hull& other = neighbors_[i];
      if (!boxes_overlap(box, {other.box.lo - origin_, other.box.hi - origin_})) continue;
      if (!intersect(other)) return false;
      if (!shared_.empty()) return split(other, i + 1);
    }
    accumulate(sum, moments_of_cell(cell_));
    return true;
  }

  /// Makes `shared_` the part of `cell_` within `other`.
  bool intersect(const known_hull& other) {
    shared_.clear();
    // The plane that comes nearest to separating them goes first. Where pieces only just overlap,
    // it leaves nearly all of the cell in one part.
    std::size_t first = other.first_face;
    double highest = -infinity<double>;
    for (std::size_t face = other.first_face; face < other.end_face; ++face) {
      const double lowest = heights_over(plane_of(face), cell_).lowest;
      if (lowest >= -tolerance_) return true;
      if (lowest > highest) {
        highest = lowest;
        first = face;
      }
    }
    if (!shared_.append(cell_.data(), cell_.size()) || !cut(shared_, first)) return false;
    for (std::size_t face = other.first_face; face < other.end_face; ++face) {
      if (face != first && !cut(shared_, face)) return false;
    }
    return true;
  }

  /// Sets aside what lies beyond each face of `shared_` that is one of `other`'s.
  bool split(const known_hull& other, std::size_t next_neighbor) {
    for (std::size_t i = 0; i < shared_.size(); ++i) {
      const std::size_t face = shared_[i].face;
      if (face < other.first_face || face >= other.end_face) continue;
      if (i > 0 && face == shared_[i - 1].face) continue;
      const half_space plane = plane_of(face);
      if (heights_over(plane, cell_).highest <= tolerance_) continue;
      if (!waiting_.push_back({waiting_edges_.size(), next_neighbor}) ||
          !clipper_.clip(cell_, {-plane.normal, -plane.offset}, face, tolerance_, waiting_edges_) ||
          !cut(cell_, face)) {
        return false;
      }
    }
    return true;
  }

  /// Keeps what is behind a face's plane.
  bool cut(edges_buffer& cell, std::size_t face) {
    const half_space plane = plane_of(face);
    const height_range heights = heights_over(plane, cell);
    if (heights.highest <= tolerance_) return true;
    scratch_.clear();
    if (heights.lowest < -tolerance_ && !clipper_.clip(cell, plane, face, tolerance_, scratch_)) {
      return false;
    }
    std::swap(cell, scratch_);
    return true;
  }

  buffer<known_face, Alloc> faces_;
  buffer<known_hull, Alloc> hulls_, neighbors_;
  buffer<waiting_cell, Alloc> waiting_;
  edges_buffer waiting_edges_, cell_, shared_, scratch_;
  cell_clipper<Alloc> clipper_;
  dvec3 origin_{};
  /// Some 256 roundings of a height. Less would only cut off slivers where faces coincide.
  double tolerance_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
