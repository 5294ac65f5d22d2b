// Points outside the source at which earlier hulls were deepest. A hull that holds one is at least
// about as deep, which rejects most bad pieces without a query.
#pragma once

#include <cstddef>
#include <cstdint>

#include "piece.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Alloc>
class air_points {
public:
  struct air_point {
    dvec3 at;
    double depth;
  };

  explicit air_points(const Alloc& allocator) : points_(allocator), planes_(allocator) {}

  /// When full, it forgets the oldest. Returns false when memory runs out.
  [[nodiscard]] bool add(const air_point& point) {
    if (points_.size() < most_points) return points_.push_back(point);
    points_[oldest_] = point;
    oldest_ = (oldest_ + 1) % most_points;
    return true;
  }

  /// Raises `depth` to that of the deepest point within the hull, and sets the face nearest to it.
  /// Returns false when memory runs out.
  [[nodiscard]] bool find_deepest(const piece_hull<Alloc>& hull, const bounds<double>& box,
                                  double& depth, std::uint32_t& face) {
    planes_.clear();
    if (!planes_.reserve(hull.faces.size())) return false;
    for (const triangle_indices& corner_numbers : hull.faces) {
      const auto [a, b, c] = hull.triangle(corner_numbers);
      const dvec3 normal = normalized(cross(b - a, c - a));
      planes_.push_reserved({normal, dot(normal, a)});
    }
    for (const air_point& point : points_) {
      const dvec3 beyond = max_each(box.lo - point.at, point.at - box.hi);
      const double room = minimum(point.depth - depth, mul(point.depth, 0x1p-6));
      if (maximum(maximum(beyond.x, beyond.y), maximum(beyond.z, 0)) >= room) continue;
      std::uint32_t nearest = 0;
      double height = -infinity<double>;
      for (std::uint32_t i = 0; i < planes_.size() && height < room; ++i) {
        const double own = planes_[i].height_of(point.at);
        nearest = own > height ? i : nearest;
        height = maximum(height, own);
      }
      if (height >= room) continue;
      depth = point.depth - maximum(height, 0);
      face = nearest;
    }
    return true;
  }

private:
  static constexpr std::size_t most_points = 1024;

  buffer<air_point, Alloc> points_;
  buffer<cut_plane, Alloc> planes_;
  std::size_t oldest_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
