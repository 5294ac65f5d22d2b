// The full 3D hull: its extreme vertices, and its triangles grouped into coplanar facets.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "spatial_order.hpp"
#include "surface.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Adds the furthest point of each face, oldest face first, until `work_limit` is passed. Where
/// the points are sorted, it finishes one region at a time, which stays in the cache.
template <class Alloc>
bool add_furthest_points(hull_surface<Alloc>& surface, std::uint64_t work_limit) {
  constexpr std::size_t region = 256;
  const bool is_sorted = surface.points.size() >= fewest_sorted_points;
  // The points before `deferred` wait for their region's turn. Those from `next` on are in hand.
  buffer<std::uint32_t, Alloc> queue(surface.points.get_allocator());
  for (std::size_t deferred = 0, next = 0; surface.work() <= work_limit;) {
    for (const auto& made : surface.new_faces()) {
      if (made.height > 0 && !queue.push_back(surface.faces[made.number].outside)) return false;
    }
    if (is_sorted && queue.size() - next > 2 * region) {
      std::sort(queue.begin() + next, queue.end(), ascending());
      const std::size_t count = queue.size() - next;
      for (std::size_t i = 0; i < count; ++i) queue[deferred + i] = queue[next + i];
      queue.truncate(deferred + count);
      next = deferred = queue.size() - region;
    }
    for (;; ++next) {
      if (next == queue.size()) {
        if (deferred == 0) return true;
        queue.truncate(deferred);
        next = deferred -= minimum(deferred, region);
      }
      if (surface.is_furthest(queue[next])) break;
    }
    if (!surface.add(queue[next++])) return false;
  }
  return true;
}

/// Randomised incremental construction for the points still outside, whose expected cost is bounded
/// for any input (Clarkson and Shor, "Applications of random sampling in computational geometry,
/// II").
template <class Alloc>
bool add_shuffled_points(hull_surface<Alloc>& surface) {
  buffer<std::uint32_t, Alloc> order(surface.points.get_allocator());
  for (std::uint32_t point = 0; point < surface.points.size(); ++point) {
    if (surface.points[point].face == no_id) continue;
    if (!order.push_back(point)) return false;
    std::swap(order.back(), order[static_cast<std::size_t>(mix_hash(0, point) % order.size())]);
  }
  for (const std::uint32_t point : order) {
    if (surface.points[point].face != no_id && !surface.add(point)) return false;
  }
  return true;
}

/// A face's `mark` is the number of its facet: the faces that lie exactly in its plane.
template <class Alloc>
class solid_hull {
public:
  explicit solid_hull(const Alloc& allocator)
      : surface(allocator), by_facet_(allocator), facet_ends_(allocator) {}

  hull_surface<Alloc> surface;

  /// Builds the hull of `surface.points`, and keeps only its vertices, in the order that they had.
  [[nodiscard]] bool build(const hull_simplex& simplex, const hull_frame& frame) {
    if (!wrap(simplex, frame)) return false;
    if (keep_corners()) return true;
    return wrap(find_simplex(surface.points, frame), frame);
  }

  std::uint32_t facet_count() const { return static_cast<std::uint32_t>(facet_ends_.size()); }
  /// The numbers of all faces, facet by facet.
  span<const std::uint32_t> faces() const { return by_facet_; }
  span<const std::uint32_t> faces_of(std::uint32_t facet) const {
    const std::uint32_t first = facet == 0 ? 0 : facet_ends_[facet - 1];
    return {by_facet_.data() + first, facet_ends_[facet] - first};
  }
  std::uint32_t facet_beyond(const hull_face& face, int side) const {
    return surface.faces[face.neighbor[side]].mark;
  }

private:
  static constexpr std::uint32_t no_facet = no_id - 1;

  bool wrap(const hull_simplex& simplex, const hull_frame& frame) {
    // Furthest first is the fastest order by far, but has no good bound. Points on a sphere, which
    // all become corners, take about 2 log2(n) steps each.
    const std::uint64_t work_limit = std::uint64_t{128} * surface.points.size();
    return surface.start(simplex, frame) && add_furthest_points(surface, work_limit) &&
           add_shuffled_points(surface) && sort_faces(surface) && find_facets();
  }

  bool find_facets() {
    by_facet_.clear();
    facet_ends_.clear();
    if (!by_facet_.reserve(surface.faces.size()) || !facet_ends_.reserve(surface.faces.size())) {
      return false;
    }
    for (hull_face& face : surface.faces) {
      if (!face.is_removed()) face.mark = no_facet;
    }
    for (std::uint32_t face = 0; face < surface.faces.size(); ++face) {
      if (surface.faces[face].mark == no_facet) spread_facet(face);
    }
    return true;
  }

  void spread_facet(std::uint32_t seed) {
    const auto join = [&](std::uint32_t face) {
      surface.faces[face].mark = facet_count();
      by_facet_.push_reserved(face);
    };
    std::size_t done = by_facet_.size();
    for (join(seed); done < by_facet_.size(); ++done) {
      const hull_face& face = surface.faces[by_facet_[done]];
      for (int side = 0; side < 3; ++side) {
        const hull_face& beyond = surface.faces[face.neighbor[side]];
        if (beyond.mark != no_facet) continue;
        const std::uint32_t tip = beyond.corner[next_side(beyond.side_from(face.corner[side]))];
        if (surface.height(face, surface.at(tip)) == 0) join(face.neighbor[side]);
      }
    }
    facet_ends_.push_reserved(static_cast<std::uint32_t>(done));
  }

  /// A true corner is where three facets meet. False if the faces also used another point: one that
  /// later points left within a facet or an edge.
  bool keep_corners() {
    auto& points = surface.points;
    for (hull_point& point : points) point.next = 0;
    for (const std::uint32_t number : by_facet_) {
      const hull_face& face = surface.faces[number];
      for (int side = 0; side < 3; ++side) {
        if (facet_beyond(face, side) != face.mark) ++points[face.corner[side]].next;
      }
    }
    std::uint32_t count = 0;
    for (hull_point& point : points) point.next = point.next >= 3 ? count++ : no_id;
    for (const std::uint32_t number : by_facet_) {
      for (std::uint32_t& corner : surface.faces[number].corner) corner = points[corner].next;
    }
    for (const hull_point& point : points) {
      if (point.next != no_id) points[point.next] = point;
    }
    points.truncate(count);
    return by_facet_.size() + 4 == std::size_t{2} * count;  // Euler's formula.
  }

  buffer<std::uint32_t, Alloc> by_facet_;
  buffer<std::uint32_t, Alloc> facet_ends_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
