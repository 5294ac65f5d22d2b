// A hull of a few of the given points, grown by adding the one that is furthest outside.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../simd/detail/lanes.hpp"
#include "../../../solid/detail/hull/surface.hpp"
#include "source.hpp"

namespace collidra::detail {

struct float_block {
  float axes[3][8];
};

}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../generate/detail/decompose/support.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct piece_point {
  dvec3 at;
  bool is_on_cut;
};

template <class Alloc>
struct piece_hull {
  explicit piece_hull(const Alloc& allocator) : points(allocator), faces(allocator) {}

  buffer<piece_point, Alloc> points;
  buffer<triangle_indices, Alloc> faces;
  double missing = 0;  ///< About how far outside it a point was left.

  corners<double> triangle(const triangle_indices& face) const {
    return {points[face[0]].at, points[face[1]].at, points[face[2]].at};
  }
};

inline bounds<double> bounds_of_piece(span<const piece_point> points) {
  bounds<double> box = no_bounds<double>;
  for (const piece_point& point : points) box = merged(box, {point.at, point.at});
  return box;
}

/// Unlike `build_hull`, it never builds the whole hull, and it keeps its memory between calls. It
/// scans all the points for each face, since a conflict list may not hold the furthest.
template <class Alloc>
class inner_hull_builder {
public:
  explicit inner_hull_builder(const Alloc& allocator)
      : surface_(allocator), blocks_(allocator), candidates_(allocator) {}

  /// Stops at `most_points`, or when no point is more than `enough` outside. There must be a point.
  [[nodiscard]] bool build(span<const piece_point> points, std::size_t most_points, double enough,
                           piece_hull<Alloc>& hull) {
    points_ = points;
    enough_ = maximum(enough, 0x1p-17);
    if (!load_blocks() || !start() || !rate_new_faces()) return false;
    for (;;) {
      std::uint32_t best = 0;
      for (std::uint32_t face = 1; face < candidates_.size(); ++face)
        best = candidates_[face].distance > candidates_[best].distance ? face : best;
      const candidate chosen = candidates_[best];
      hull.missing = chosen.distance;
      if (chosen.distance <= enough_) return write(hull);
      if (surface_.faces[best].is_removed()) {
        candidates_[best].distance = 0;
      } else if (surface_.faces[chosen.face].is_removed() ||
                 candidates_[chosen.face].birth > chosen.time) {
        rate(best, 3);
      } else if (surface_.points.size() >= most_points) {
        return write(hull);
      } else if (!add(best)) {
        return false;
      }
    }
  }

private:
  /// The point that is furthest beyond a face, or beyond one of its sharp edges.
  struct candidate {
    dvec3 normal;
    std::size_t birth, time;  ///< How many corners there were when the face was made, and rated.
    double distance;
    std::uint32_t point, face;  ///< The face is this one, or the one across that edge.
  };

  /// Points move outward a little, the far ones most, so that a corner wins a tie with a point on
  /// its edge.
  bool load_blocks() {
    box_ = bounds_of_piece(points_);
    const dvec3 center = midpoint_of(box_.lo, box_.hi), half = box_.hi - center;
    const double growth = 0x1p-16 / maximum(dot(half, half), 0x1p-60);
    if (!blocks_.resize((points_.size() + 7) / 8)) return false;
    for (std::size_t i = 0; i < 8 * blocks_.size(); ++i) {
      const dvec3 offset = points_[i < points_.size() ? i : 0].at - center;
      const vec3<float> moved = convert<float>(offset * (1 + mul(dot(offset, offset), growth)));
      for (int axis = 0; axis < 3; ++axis) blocks_[i / 8].axes[axis][i % 8] = moved[axis];
    }
    return true;
  }

  std::uint32_t support(const dvec3& direction) const {
    const span<const float_block> blocks = blocks_;
    const std::size_t found = on_active_backend(
        [&](auto tag) { return find_support(tag, blocks, convert<float>(direction)); });
    return static_cast<std::uint32_t>(found < points_.size() ? found : 0);
  }

  /// A tiny random step makes flat sets solid, and spares the exact arithmetic.
  bool push_corner(std::uint32_t point) {
    const std::uint64_t bits = random_.bits();
    const auto step = [bits](int shift) {
      return static_cast<double>(static_cast<std::int32_t>(bits >> shift & 0xFFFFF));
    };
    const dvec3 at = points_[point].at + dvec3{step(0), step(20), step(40)} * 0x1p-52;
    return surface_.points.push_back({at, point, no_id, no_id});
  }

  bool start() {
    const dvec3 reach{0x1p-30, 0x1p-30, 0x1p-30};
    const hull_frame frame{1, {box_.lo - reach, box_.hi + reach}};
    dvec3 axis{0, 0, 0};
    axis[max_axis(box_.hi - box_.lo)] = 1;
    const std::uint32_t first = support(axis), second = support(-axis);
    const dvec3 a = points_[first].at, along = points_[second].at - a;
    const auto furthest_either_way = [&](const dvec3& direction) {
      const std::uint32_t one = support(normalized(direction)),
                          other = support(-normalized(direction));
      return dot(points_[one].at - a + (points_[other].at - a), direction) >= 0 ? one : other;
    };
    const auto normal_with = [&](std::uint32_t point) {
      return cross(along, points_[point].at - a);
    };
    const std::uint32_t one = furthest_either_way(cross(along, {axis.y, axis.z, axis.x})),
                        other = furthest_either_way(cross(along, {axis.z, axis.x, axis.y}));
    const std::uint32_t third = length(normal_with(one)) > length(normal_with(other)) ? one : other;
    const std::uint32_t fourth = furthest_either_way(normal_with(third));
    candidates_.clear();
    for (random_ = random_sequence();;) {
      surface_.points.clear();
      for (const std::uint32_t point : {first, second, third, fourth}) {
        if (!push_corner(point)) return false;
      }
      const double side =
          height_over(surface_.at(0), surface_.at(1), surface_.at(2), surface_.at(3));
      if (side != 0)
        return surface_.start({3, {side > 0 ? 0U : 1U, side > 0 ? 1U : 0U, 2, 3}}, frame);
    }
  }

  bool add(std::uint32_t rated) {
    if (!push_corner(candidates_[rated].point)) return false;
    const auto apex = static_cast<std::uint32_t>(surface_.points.size() - 1);
    for (const std::uint32_t face : {rated, candidates_[rated].face}) {
      if (surface_.height(surface_.faces[face], surface_.at(apex)) <= 0) continue;
      surface_.points[apex].face = face;
      return surface_.add(apex) && rate_new_faces();
    }
    surface_.points.pop_back();
    candidates_[rated].distance = 0;
    return true;
  }

  bool rate_new_faces() {
    if (!candidates_.resize(surface_.faces.size(), {})) return false;
    for (const auto& made : surface_.new_faces()) {
      candidates_[made.number].normal =
          normalized(area_normal(surface_.triangle(surface_.faces[made.number])));
      candidates_[made.number].birth = surface_.points.size();
    }
    // Each face's last edge is another new face's first.
    for (const auto& made : surface_.new_faces()) rate(made.number, 2);
    return true;
  }

  void rate(std::uint32_t number, int edge_count) {
    const hull_face& face = surface_.faces[number];
    candidate& best = candidates_[number];
    best.time = surface_.points.size();
    best.face = number;
    best.point = support(best.normal);
    best.distance = dot(best.normal, points_[best.point].at - surface_.at(face.corner[0]));
    // Beyond a sharp edge, a point can be far from the hull though near to both faces' planes.
    for (int side = 0; side < edge_count; ++side) {
      const dvec3& other = candidates_[face.neighbor[side]].normal;
      if (dot(best.normal, other) > -0.6) continue;
      const dvec3& from = surface_.at(face.corner[side]);
      const dvec3 edge = surface_.at(face.corner[next_side(side)]) - from;
      const dvec3 outward = normalized(cross(edge, best.normal - other));
      const std::uint32_t point = support(outward);
      const dvec3 offset = points_[point].at - from;
      if (dot(outward, offset) <= maximum(best.distance, enough_)) continue;
      best.distance = dot(outward, offset);
      best.point = point;
      best.face = face.neighbor[side];
    }
  }

  bool write(piece_hull<Alloc>& hull) {
    hull.points.clear();
    hull.faces.clear();
    if (!hull.faces.reserve(surface_.faces.size()) ||
        !hull.points.reserve(surface_.faces.size() / 2 + 2)) {
      return false;
    }
    for (hull_point& point : surface_.points) point.next = no_id;
    const auto number_of = [&](std::uint32_t corner) {
      hull_point& point = surface_.points[corner];
      if (point.next == no_id) {
        point.next = static_cast<std::uint32_t>(hull.points.size());
        hull.points.push_reserved(points_[point.source]);
      }
      return point.next;
    };
    for (const hull_face& face : surface_.faces) {
      if (face.is_removed()) continue;
      hull.faces.push_reserved(
          {number_of(face.corner[0]), number_of(face.corner[1]), number_of(face.corner[2])});
    }
    return true;
  }

  hull_surface<Alloc> surface_;
  buffer<float_block, Alloc> blocks_;
  buffer<candidate, Alloc> candidates_;  // By face.
  span<const piece_point> points_;
  bounds<double> box_{};
  double enough_ = 0;
  random_sequence random_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
