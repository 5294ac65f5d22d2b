// A convex polyhedron that planes cut down (Sutherland and Hodgman 1974, on each face).
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../core/span.hpp"
#include "../../../geometry/detail/convex/shapes.hpp"
#include "../../../solid/detail/mass/volume_moments.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A cell is a list of these. The edges of a face are together, but in no order, so a cut never has
/// to trace a loop. Each has a reverse with the same bits, so a cell stays closed however a cut is
/// rounded, and its volume is wrong only by a sliver.
struct cell_edge {
  dvec3 from, to;
  std::size_t face;
};

using cell_view = span<const cell_edge>;

struct height_range {
  double lowest, highest;
};

inline height_range heights_over(const half_space& plane, cell_view cell) {
  height_range range{infinity<double>, -infinity<double>};
  for (const cell_edge& edge : cell) {
    const double height = dot(plane.normal, edge.from) - plane.offset;
    range = {minimum(range.lowest, height), maximum(range.highest, height)};
  }
  return range;
}

/// About the origin of the cell's coordinates.
inline volume_moments moments_of_cell(cell_view cell) {
  volume_moments sum{};
  const cell_edge* first = cell.begin();
  for (const cell_edge& edge : cell) {
    if (edge.face != first->face) first = &edge;
    accumulate(sum, tetrahedron_moments({0, 0, 0}, {first->from, edge.from, edge.to}));
  }
  return sum;
}

template <class Alloc>
class cell_clipper {
public:
  explicit cell_clipper(const Alloc& allocator)
      : exits_(allocator), entries_(allocator), cap_(allocator) {}

  /// Appends to `out` the part of `cell` within `keep`, whose new face gets the number `face`. A
  /// corner within `tolerance` of the plane is on it. Returns false if memory ran out.
  [[nodiscard]] bool clip(cell_view cell, const half_space& keep, std::size_t face,
                          double tolerance, buffer<cell_edge, Alloc>& out) {
    cap_.clear();
    for (std::size_t i = 0; i < cell.size(); ++i) {
      cell_edge edge = cell[i];
      const double from = dot(keep.normal, edge.from) - keep.offset;
      const double to = dot(keep.normal, edge.to) - keep.offset;
      const auto crossing = [tolerance](const dvec3& in, double below, const dvec3& beyond,
                                        double above) {
        return below >= -tolerance ? in : in + (beyond - in) * (below / (below - above));
      };
      if (from <= tolerance && to > tolerance) {
        edge.to = crossing(edge.from, from, edge.to, to);
        if (!exits_.push_back(edge.to)) return false;
      } else if (to <= tolerance && from > tolerance) {
        edge.from = crossing(edge.to, to, edge.from, from);
        if (!entries_.push_back(edge.from)) return false;
      }
      if (minimum(from, to) <= tolerance && !add(edge, out)) return false;
      const bool ends_face = i + 1 == cell.size() || cell[i + 1].face != edge.face;
      if (ends_face && !close_face(edge.face, face, out)) return false;
    }
    return out.append(cap_.data(), cap_.size());
  }

private:
  static bool add(const cell_edge& edge, buffer<cell_edge, Alloc>& out) {
    return edge.from == edge.to || out.push_back(edge);
  }

  /// Only a face that all but lies in the plane leaves it twice, and then any pairing will do.
  bool close_face(std::size_t face, std::size_t cap, buffer<cell_edge, Alloc>& out) {
    for (std::size_t i = 0; i < minimum(exits_.size(), entries_.size()); ++i) {
      if (!add({exits_[i], entries_[i], face}, out)) return false;
      if (!add({entries_[i], exits_[i], cap}, cap_)) return false;
    }
    exits_.clear();
    entries_.clear();
    return true;
  }

  buffer<dvec3, Alloc> exits_, entries_;
  buffer<cell_edge, Alloc> cap_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
