// A share of the source's surface, and how it is cut by a plane or joined to another.
#pragma once

#include <cstddef>
#include <cstdint>

#include "inner_hull.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A point this near to a cut is on it, so that rounding leaves no sliver of a face across it.
inline constexpr double cut_thickness = 0x1p-15;

struct cut_plane {
  dvec3 normal;
  double offset;

  double height_of(const dvec3& point) const { return dot(normal, point) - offset; }
  cut_plane reversed() const { return {-normal, -offset}; }
};

/// A cut needs no cap, since only the hull matters. A point that no triangle uses is a corner at
/// which cuts meet within the solid.
template <class Alloc>
struct piece {
  explicit piece(const Alloc& allocator)
      : points(allocator), triangles(allocator), hull(allocator) {}

  buffer<piece_point, Alloc> points;
  buffer<triangle_indices, Alloc> triangles;
  piece_hull<Alloc> hull;
  bounds<double> box{};
  double error = 0;
  bool is_measured = false;      ///< Otherwise the error is an estimate.
  corners<double> worst_face{};  ///< The face of the hull that has the largest excess.
};

/// Adds the points and triangles of `from`.
template <class Alloc>
[[nodiscard]] bool append_surface(piece<Alloc>& to, const piece<Alloc>& from) {
  const auto first = static_cast<std::uint32_t>(to.points.size());
  if (!to.points.append(from.points.data(), from.points.size()) ||
      !to.triangles.reserve(to.triangles.size() + from.triangles.size())) {
    return false;
  }
  for (const auto& [a, b, c] : from.triangles)
    to.triangles.push_reserved({first + a, first + b, first + c});
  return true;
}

/// Its methods return false when memory runs out.
template <class Alloc>
class piece_clipper {
public:
  piece_clipper(const source_solid<Alloc>& source, const Alloc& allocator)
      : source_(source), heights_(allocator), numbers_(allocator) {}

  /// Adds to `part` what of `whole` is behind the plane. A triangle within the plane goes to the
  /// side that its solid is on if `by_facing`, and otherwise to the side that its centre is on.
  [[nodiscard]] bool add_behind(const piece<Alloc>& whole, const cut_plane& cut, bool by_facing,
                                piece<Alloc>& part) {
    const std::size_t count = whole.points.size();
    if (!heights_.resize(count) || !numbers_.resize(count) ||
        !part.points.reserve(part.points.size() + count)) {
      return false;
    }
    bool touches = false;
    for (std::size_t i = 0; i < count; ++i) {
      heights_[i] = cut.height_of(whole.points[i].at);
      if (heights_[i] < -cut_thickness) {
        numbers_[i] = static_cast<std::uint32_t>(part.points.size());
        part.points.push_reserved(whole.points[i]);
      } else if (heights_[i] > cut_thickness) {
        numbers_[i] = in_front;
      } else {
        numbers_[i] = lone_on_plane;
        touches = true;
      }
    }
    for (crossing& known : crossings_) known.edge = 0;
    for (const triangle_indices& triangle : whole.triangles) {
      const std::uint32_t a = numbers_[triangle[0]], b = numbers_[triangle[1]],
                          c = numbers_[triangle[2]];
      if ((a & b & c) == in_front) continue;
      if (((a | b | c) & not_behind) == 0) {
        if (!part.triangles.push_back({a, b, c})) return false;
        continue;
      }
      for (const std::uint32_t corner : triangle) {
        if (numbers_[corner] == lone_on_plane) numbers_[corner] = on_plane;
      }
      const bool is_kept =
          (a & b & c & not_behind) == 0 || (a != in_front && b != in_front && c != in_front &&
                                            keeps_flat(whole, triangle, cut, by_facing));
      if (is_kept && !add_clipped(whole, triangle, part)) return false;
    }
    for (std::size_t i = 0; i < count && touches; ++i) {
      if (numbers_[i] == lone_on_plane && !part.points.push_back(whole.points[i])) return false;
    }
    return add_inner_corners(whole.hull, cut, part);
  }

private:
  /// Marks in `numbers_`. A point on the plane has `not_behind` set, and goes only where its
  /// triangles go, when it gets a number as well. One that has no triangle goes to both sides.
  static constexpr std::uint32_t not_behind = 1U << 31, in_front = no_id, on_plane = no_id - 1,
                                 lone_on_plane = no_id - 2;

  struct crossing {
    std::uint64_t edge;
    std::uint32_t point;
  };

  static dvec3 crossing_of(const dvec3& a, double a_height, const dvec3& b, double b_height) {
    return a + (b - a) * (a_height / (a_height - b_height));
  }

  bool keeps_flat(const piece<Alloc>& whole, const triangle_indices& triangle, const cut_plane& cut,
                  bool by_facing) const {
    const auto [a, b, c] = triangle;
    const double facing =
        dot(area_normal({whole.points[a].at, whole.points[b].at, whole.points[c].at}), cut.normal);
    if (by_facing && facing != 0) return (facing > 0) != source_.is_inside_out();
    return heights_[a] + heights_[b] + heights_[c] <= 0;
  }

  bool add_clipped(const piece<Alloc>& whole, const triangle_indices& triangle,
                   piece<Alloc>& part) {
    std::uint32_t polygon[4] = {};
    int count = 0;
    for (std::size_t side = 0; side < 3; ++side) {
      const std::uint32_t from = triangle[side], to = triangle[(side + 1) % 3];
      if (numbers_[from] == on_plane) {
        numbers_[from] = static_cast<std::uint32_t>(part.points.size()) | not_behind;
        if (!part.points.push_back({whole.points[from].at, true})) return false;
      }
      if (numbers_[from] != in_front) polygon[count++] = numbers_[from] & ~not_behind;
      if (minimum(numbers_[from], numbers_[to]) >= not_behind ||
          maximum(numbers_[from], numbers_[to]) != in_front)
        continue;
      const std::uint64_t edge = edge_key(from, to);
      crossing& known = crossings_[edge * 0x9E3779B97F4A7C15U >> 56];
      if (known.edge != edge) {
        known = {edge, static_cast<std::uint32_t>(part.points.size())};
        const dvec3 at =
            crossing_of(whole.points[from].at, heights_[from], whole.points[to].at, heights_[to]);
        if (!part.points.push_back({at, true})) return false;
      }
      polygon[count++] = known.point;
    }
    return part.triangles.push_back({polygon[0], polygon[1], polygon[2]}) &&
           (count == 3 || part.triangles.push_back({polygon[0], polygon[2], polygon[3]}));
  }

  /// Where two earlier cuts meet, the hull has an edge through the solid. Without the point at
  /// which the plane crosses it, the pieces would leave a hollow.
  bool add_inner_corners(const piece_hull<Alloc>& hull, const cut_plane& cut, piece<Alloc>& part) {
    for (const triangle_indices& face : hull.faces) {
      for (std::size_t side = 0; side < 3; ++side) {
        const piece_point &a = hull.points[face[side]], &b = hull.points[face[(side + 1) % 3]];
        if (!a.is_on_cut || !b.is_on_cut) continue;
        const double a_height = cut.height_of(a.at), b_height = cut.height_of(b.at);
        if (a_height >= 0 || b_height <= 0) continue;
        const dvec3 at = crossing_of(a.at, a_height, b.at, b_height);
        if (source_.is_well_inside(at) && source_.rough_depth(midpoint_of(a.at, at)) == 0 &&
            !part.points.push_back({at, true})) {
          return false;
        }
      }
    }
    return true;
  }

  const source_solid<Alloc>& source_;
  buffer<double, Alloc> heights_;
  buffer<std::uint32_t, Alloc> numbers_;  // In the part, or one of the marks.
  crossing crossings_[256] = {};          // So that most edges give one point, not two.
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
