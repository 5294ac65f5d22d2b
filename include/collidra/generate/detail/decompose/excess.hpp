// The point of some triangles that is furthest from the source's solid, by best-first bisection.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../../../solid/detail/hull/points.hpp"
#include "source.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct excess_limits {
  std::uint32_t most_samples;
  /// A patch is dropped if this times its longest edge, added to its corners' depth, is no new
  /// maximum. Depth changes no faster than position, so nothing is missed at 1 / sqrt(3).
  double slope;
  double finest;  ///< No patch is divided that is smaller than this times the greatest depth.
  double floor;   ///< Any less depth is of no interest.
  double ceiling = infinity<double>;  ///< The search ends once it finds more.
};

/// The deepest point that was found on some pieces.
struct excess_peak {
  double depth;
  dvec3 at;
  std::size_t piece;
  corners<double> face;
};

/// For triangles of which every point counts.
struct nothing_hidden {
  bool operator()(std::uint32_t /*tag*/, span<const dvec3> /*points*/) const { return false; }
};

template <class Alloc>
class excess_search {
public:
  excess_search(const source_solid<Alloc>& source, const Alloc& allocator)
      : source_(source), patches_(allocator), heap_(allocator), recent_(allocator) {}

  /// Like the methods below, it returns false when memory runs out.
  [[nodiscard]] bool start(const excess_limits& limits) {
    limits_ = limits;
    patches_.clear();
    heap_.clear();
    deepest_ = 0;
    deepest_tag_ = samples_ = 0;
    to_beat_ = limits.floor;
    return recent_.resize(std::size_t{1} << recent_bits, {{4, 4, 4}, 0, 0, false});
  }

  /// Adds a triangle whose corners are on the source or in it.
  [[nodiscard]] bool add(const corners<double>& triangle, std::uint32_t tag) {
    return push({{triangle.a, triangle.b, triangle.c}, {0, 0, 0}, tag});
  }

  /// Adds any triangle. `is_hidden(tag, points)` says whether all between those points is covered.
  template <class IsHidden>
  [[nodiscard]] bool add(const corners<double>& triangle, std::uint32_t tag,
                         const IsHidden& is_hidden) {
    patch whole{{triangle.a, triangle.b, triangle.c}, {}, tag};
    for (int i = 0; i < 3; ++i) whole.depth[i] = take_sample(whole.at[i], tag, is_hidden).depth;
    return push(whole);
  }

  template <class IsHidden>
  [[nodiscard]] bool run(const IsHidden& is_hidden) {
    while (!heap_.empty() && samples_ < limits_.most_samples && deepest_ <= limits_.ceiling) {
      patch half = patches_[pop_largest(heap_)];
      if (!could_be_deeper(half, half.size) || is_hidden(half.tag, {half.at, 3})) continue;
      const dvec3 middle = midpoint_of(half.at[0], half.at[1]);
      const sample found = take_sample(middle, half.tag, is_hidden);
      if (is_near_throughout(half, found)) continue;
      if (remainder rest; trim(half, found, rest)) {
        for (int i = 0; i < rest.count; ++i) {
          if (!add(rest.triangles[i], half.tag, is_hidden)) return false;
        }
        continue;
      }
      patch other = half;
      half.at[0] = other.at[1] = middle;
      half.depth[0] = other.depth[1] = found.depth;
      if (!push(half) || !push(other)) return false;
    }
    return true;
  }

  double deepest() const { return deepest_; }
  dvec3 deepest_point() const { return deepest_point_; }
  std::uint32_t deepest_tag() const { return deepest_tag_; }

private:
  static constexpr int recent_bits = 12;

  /// Once pushed, its longest edge is from the first corner to the second.
  struct patch {
    dvec3 at[3];
    double depth[3];
    std::uint32_t tag;
    double size = 0;
  };

  struct sample {
    dvec3 at;
    double depth;  ///< Negative if it is known to be in the solid.
    std::uint32_t triangle;
    bool is_side_known;
  };

  static double deepest_corner(const patch& part) {
    return maximum(maximum(part.depth[0], part.depth[1]), part.depth[2]);
  }

  bool could_be_deeper(const patch& part, double size) const {
    return deepest_corner(part) + mul(limits_.slope, size) > to_beat_ &&
           size > mul(to_beat_, limits_.finest);
  }

  /// The distance to one triangle is convex, so it is greatest at a corner.
  bool is_near_throughout(const patch& part, const sample& found) const {
    if (abs(found.depth) > to_beat_ || mul(part.size, limits_.slope) < 2 * to_beat_) return false;
    const corners<double> nearest = source_.triangle(found.triangle);
    const bounds<double> box = bounds_of(nearest);
    if (length(box.hi - box.lo) + 2 * to_beat_ < part.size) return false;
    const auto is_near = [&](const dvec3& point) {
      return distance_to_triangle(nearest, point) <= to_beat_;
    };
    return is_near(part.at[0]) && is_near(part.at[1]) && is_near(part.at[2]);
  }

  /// Three lines cut polygons of at most 4, 5 and 6 corners from a triangle.
  struct remainder {
    corners<double> triangles[9];
    int count = 0;
  };

  /// If much of the patch lies on the sample's triangle, finds the rest. Bisection alone would
  /// spend all its samples along the edges within a flat wall.
  bool trim(const patch& part, const sample& found, remainder& rest) const {
    if (abs(found.depth) > to_beat_ || part.size < 16 * to_beat_) return false;
    const corners<double> nearest = source_.triangle(found.triangle);
    const dvec3 normal = normalized(area_normal(nearest));
    if (max_abs(normal) == 0) return false;
    for (const dvec3& at : part.at) {
      if (abs(dot(normal, at - nearest.a)) > mul(to_beat_, 0.9)) return false;
    }
    const dvec3 ends[] = {nearest.a, nearest.b, nearest.c, nearest.a};
    dvec3 kept[6] = {part.at[0], part.at[1], part.at[2]};
    int count = 3;
    for (int side = 0; side < 3; ++side) {
      const dvec3 outward = normalized(cross(ends[side + 1] - ends[side], normal));
      const auto height = [&](const dvec3& at) { return dot(outward, at - ends[side]) - 0x1p-21; };
      dvec3 inner[10], outer[10];
      int inner_count = 0, outer_count = 0;
      for (int i = 0; i < count; ++i) {
        const dvec3 &a = kept[i], &b = kept[(i + 1) % count];
        const double from = height(a), to = height(b);
        (from > 0 ? outer[outer_count++] : inner[inner_count++]) = a;
        if ((from > 0) != (to > 0))
          outer[outer_count++] = inner[inner_count++] = a + (b - a) * (from / (from - to));
      }
      // Only rounding can make a polygon cross the line more than twice.
      if (inner_count == 0 || inner_count + outer_count > count + 4) return false;
      for (int i = 2; i < outer_count; ++i)
        rest.triangles[rest.count++] = {outer[0], outer[i - 1], outer[i]};
      std::copy_n(inner, count = inner_count, kept);
    }
    double area = 0;
    for (int i = 2; i < count; ++i) area += length(cross(kept[i - 1] - kept[0], kept[i] - kept[0]));
    return 8 * area > length(cross(part.at[1] - part.at[0], part.at[2] - part.at[0]));
  }

  static std::size_t slot_of(const dvec3& point) {
    const auto bits = bit_cast<std::uint64_t>(dot(point, {1, 1.3247179572, 1.7548776662}));
    return static_cast<std::size_t>(mix_hash(0, bits) >> (64 - recent_bits));
  }

  COLLIDRA_INLINE bool push(const patch& given) {
    const dvec3 u = given.at[1] - given.at[0], v = given.at[2] - given.at[1], w = u + v;
    const double sides[] = {dot(u, u), dot(v, v), dot(w, w)};
    const int first = max_axis(dvec3{sides[0], sides[1], sides[2]});
    const double size = square_root(sides[first]);
    if (!could_be_deeper(given, size)) return true;
    const int second = (first + 1) % 3, third = (first + 2) % 3;
    const patch part{{given.at[first], given.at[second], given.at[third]},
                     {given.depth[first], given.depth[second], given.depth[third]},
                     given.tag,
                     size};
    const double promise = mul(deepest_corner(part), 0.4) +
                           mul(part.depth[0] + part.depth[1], 0.3) + mul(part.size, 0.3);
    return push_ranked(heap_, {promise, static_cast<std::uint32_t>(patches_.size())}) &&
           patches_.push_back(part);
  }

  /// The winding number is asked for only if the sample is deep enough to matter.
  template <class IsHidden>
  sample take_sample(const dvec3& point, std::uint32_t tag, const IsHidden& is_hidden) {
    sample& known = recent_[slot_of(point)];
    if (known.at != point) {
      const auto hit = source_.nearest_to(point);
      known = {point, hit.distance, hit.triangle, false};
      ++samples_;
    }
    const double to_matter = maximum(deepest_, mul(limits_.floor, 0.5));
    if (!known.is_side_known &&
        known.depth > mul(to_matter, source_.has_many_open_edges() ? 1 : 0.7)) {
      known.is_side_known = true;
      if (source_.contains(point)) known.depth = -known.depth;
    }
    if (known.depth <= to_matter) return known;
    // What is covered must not draw the search away from what is not.
    if (is_hidden(tag, {&point, 1})) return {point, mul(deepest_, 0.75), known.triangle, true};
    deepest_ = known.depth;
    to_beat_ = maximum(mul(deepest_, 1.005), limits_.floor);
    deepest_point_ = point;
    deepest_tag_ = tag;
    return known;
  }

  const source_solid<Alloc>& source_;
  buffer<patch, Alloc> patches_;
  buffer<ranked, Alloc> heap_;
  buffer<sample, Alloc> recent_;  // Neighbouring patches and similar hulls ask for the same points.
  excess_limits limits_{};
  dvec3 deepest_point_{};
  double deepest_ = 0, to_beat_ = 0;
  std::uint32_t deepest_tag_ = 0, samples_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
