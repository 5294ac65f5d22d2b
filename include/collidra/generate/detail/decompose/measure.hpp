// The error of the finished pieces, taken as one union.
#pragma once

#include <cstddef>
#include <cstdint>

#include "excess.hpp"
#include "polytope.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Errors are measured to within this, in the unit frame, or else to about 1%.
inline constexpr double error_resolution = 0x1p-14;

/// How far the union's outer surface gets from the source's solid. False when memory runs out.
template <class Alloc>
[[nodiscard]] bool measure_excess(const source_solid<Alloc>& source,
                                  span<const polytope<Alloc>> pieces, const Alloc& allocator,
                                  excess_peak& peak) {
  struct owned_face {
    const polytope<Alloc>* owner;
    const typename polytope<Alloc>::face* face;
  };
  buffer<owned_face, Alloc> faces(allocator);
  for (const polytope<Alloc>& owner : pieces) {
    for (const auto& face : owner.faces()) {
      if (!faces.push_back({&owner, &face})) return false;
    }
  }
  const auto is_hidden = [&](std::uint32_t tag, span<const dvec3> points) {
    const dvec3 step = faces[tag].face->plane.normal * 0x1p-18;
    for (const polytope<Alloc>& other : pieces) {
      bool holds_all = &other != faces[tag].owner;
      for (const dvec3& point : points) holds_all = holds_all && other.contains(point + step);
      if (holds_all) return true;
    }
    return false;
  };
  excess_search<Alloc> search(source, allocator);
  const auto most_samples = static_cast<std::uint32_t>(4096 + 8 * faces.size());
  if (!search.start({most_samples, 0.55, 0x1p-5, error_resolution})) return false;
  for (std::uint32_t tag = 0; tag < faces.size(); ++tag) {
    if (!search.add(faces[tag].face->triangle, tag, is_hidden)) return false;
  }
  if (!search.run(is_hidden)) return false;
  const owned_face& worst = faces[search.deepest_tag()];
  peak = {search.deepest(), search.deepest_point(),
          static_cast<std::size_t>(worst.owner - pieces.data()), worst.face->triangle};
  return true;
}

/// How far the source's surface gets from the union. The distance to one piece is convex, so a
/// triangle is no further from the union than its furthest corner is from any one piece.
template <class Alloc>
class missing_search {
public:
  missing_search(span<const polytope<Alloc>> pieces, const Alloc& allocator)
      : pieces_(pieces), distances_(allocator) {}

  double furthest() const { return furthest_; }

  /// Takes in the surface that a piece was made for. False when memory runs out.
  [[nodiscard]] bool add(const piece<Alloc>& part, const polytope<Alloc>& own) {
    if (!distances_.resize(part.points.size())) return false;
    for (double& distance : distances_) distance = -1;
    for (const triangle_indices& triangle : part.triangles) {
      for (const std::uint32_t corner : triangle) {
        if (distances_[corner] >= 0) continue;
        distances_[corner] = own.distance(part.points[corner].at, furthest_, infinity<double>);
        if (distances_[corner] > furthest_) visit(part.points[corner].at);
      }
    }
    for (const auto& [a, b, c] : part.triangles) {
      if (maximum(maximum(distances_[a], distances_[b]), distances_[c]) > to_beat())
        bisect({part.points[a].at, part.points[b].at, part.points[c].at});
    }
    return true;
  }

private:
  double to_beat() const { return mul(furthest_, 1.01) + error_resolution; }

  /// Returns a piece that is no further from the point than `furthest_` then is.
  const polytope<Alloc>& visit(const dvec3& point) {
    std::size_t nearest = 0;
    double least = infinity<double>;
    for (std::size_t i = 0; i < pieces_.size() && least > 0; ++i) {
      const double distance = pieces_[i].distance(point, 0, minimum(least, 4 * to_beat()));
      if (distance < least) nearest = i;
      least = minimum(least, distance);
    }
    if (least >= 4 * to_beat()) {
      least = infinity<double>;
      for (std::size_t i = 0; i < pieces_.size(); ++i) {
        const double distance = pieces_[i].distance(point, 0, least);
        if (distance < least) nearest = i;
        least = minimum(least, distance);
      }
    }
    furthest_ = maximum(furthest_, least);
    return pieces_[nearest];
  }

  void bisect(const corners<double>& whole) {
    struct fragment {
      dvec3 at[3];
      int level;
    };
    constexpr int deepest_level = 14;
    fragment stack[deepest_level + 1] = {{{whole.a, whole.b, whole.c}, 0}};
    for (int count = 1; count > 0;) {
      fragment half = stack[--count];
      const auto& [a, b, c] = half.at;
      const polytope<Alloc>& nearest = visit((a + b + c) / 3.0);
      const auto is_near = [&](const dvec3& point) {
        return nearest.distance(point, to_beat(), infinity<double>) <= to_beat();
      };
      if (half.level++ == deepest_level || (is_near(a) && is_near(b) && is_near(c))) continue;
      const int from = max_axis(dvec3{length(b - a), length(c - b), length(a - c)});
      fragment other = half;
      half.at[from] = other.at[(from + 1) % 3] =
          midpoint_of(half.at[from], half.at[(from + 1) % 3]);
      stack[count++] = half;
      stack[count++] = other;
    }
  }

  span<const polytope<Alloc>> pieces_;
  buffer<double, Alloc> distances_;  // From each point to its own piece, or -1.
  double furthest_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
