// Triangulates a 3D polygon, which may be concave.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/span.hpp"
#include "../../../core/vec3.hpp"
#include "ears.hpp"
#include "outline.hpp"
#include "sweep.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Keeps its memory from one polygon to the next.
template <class Alloc>
class triangulator {
public:
  explicit triangulator(const Alloc& allocator) : shape_(allocator), sweep_(allocator) {}

  /// Triangulates the polygon of the finite points `point_at(0)` to `point_at(count - 1)`, from 3
  /// to 2^30 of them, in O(n log n) time. False if memory runs out.
  template <class PointAt>
  [[nodiscard]] bool cut(std::uint32_t count, PointAt point_at) {
    COLLIDRA_ASSERT(count >= 3);
    if (!shape_.nodes.resize(count) || !shape_.triangles.reserve(count)) return false;
    if (count > 3) project(count, point_at);
    restart(count);
    if (count == 3 || is_fan(count)) {
      for (std::uint32_t i = 2; i < count; ++i) shape_.triangles.push_reserved({0, i - 1, i});
      return true;
    }
    const std::uint32_t first = shape_.clip_spikes();
    if (!shape_.is_fully_clipped(first) && !sweep_.run(shape_)) return false;
    // With no triangle flipped, they cover just what the outline winds round. In a large outline,
    // the sweep's few flipped ones are better than ears clipped without a containment test.
    const bool is_usable = !shape_.has_flipped_triangle || count > most_searched_corners;
    if (is_usable && shape_.triangles.size() == count - 2) return true;
    restart(count);
    return clip_ears(shape_);
  }

  /// The latest polygon's `count - 2` triangles, by corner number. Whatever its shape, their edges
  /// cancel to leave the outline, run in its own direction.
  span<const triangle_indices> triangles() const { return shape_.triangles; }

private:
  /// Projects to 2D by dropping the normal's dominant axis, which is exact, and keeps the winding
  /// anticlockwise.
  template <class PointAt>
  void project(std::uint32_t count, PointAt point_at) {
    const dvec3 origin = point_at(0);
    dvec3 normal{0, 0, 0};
    for (std::uint32_t i = 2; i < count; ++i) {
      normal = normal + cross(point_at(i - 1) - origin, point_at(i) - origin);
    }
    const int axis = max_axis(abs(normal));
    const int across = (axis + (normal[axis] < 0 ? 2 : 1)) % 3, up = 3 - axis - across;
    for (std::uint32_t i = 0; i < count; ++i) {
      const dvec3 point = point_at(i);
      shape_.nodes[i] = {point[across], point[up], i, 0, 0};
    }
  }

  void restart(std::uint32_t count) {
    shape_.nodes.truncate(count);
    shape_.triangles.clear();
    shape_.has_flipped_triangle = false;
    for (std::uint32_t i = 1; i < count; ++i) shape_.link(i - 1, i);
    shape_.link(count - 1, 0);
  }

  bool is_fan(std::uint32_t count) const {
    for (std::uint32_t i = 2; i < count; ++i) {
      if (orient2d(shape_.nodes[0], shape_.nodes[i - 1], shape_.nodes[i]) <= 0) return false;
    }
    return true;
  }

  outline<Alloc> shape_;
  outline_sweep<Alloc> sweep_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
