// Proposes the plane that severs the most chords through the air between points of a surface.
// Each proposal scores one flat list of random planes, once.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "piece.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Alloc>
class chord_set {
public:
  chord_set(const source_solid<Alloc>& source, const Alloc& allocator)
      : source_(source), areas_(allocator) {}

  /// Draws chords over one piece or two. Returns false when memory runs out.
  [[nodiscard]] bool draw(span<const piece<Alloc>* const> pieces, random_sequence& random) {
    end_count_ = chord_count_ = 0;
    for (const piece<Alloc>* part : pieces) {
      const std::uint32_t first = end_count_;
      for (const dvec3& at : {part->worst_face.a, part->worst_face.b, part->worst_face.c})
        ends_[end_count_++] = {at, {0, 0, 0}};
      for (std::uint32_t i = 0; i < 3; ++i) add_chord(first + i, first + (i + 1) % 3);
      if (!add_ends(*part, static_cast<std::uint32_t>(most_ends / pieces.size()) - 3, random))
        return false;
    }
    while (chord_count_ < most_chords) {
      const std::uint32_t from = random.below(end_count_);
      add_chord(from, (from + 1 + random.below(end_count_ - 1)) % end_count_);
    }
    std::sort(chords_, chords_ + most_chords, [](const chord& a, const chord& b) {
      if (a.weight != b.weight) return a.weight > b.weight;
      return a.from != b.from ? a.from < b.from : a.to < b.to;
    });
    return true;
  }

  enum class planes : std::uint8_t { any, of_faces };

  cut_plane propose(planes kind, random_sequence& random) const {
    cut_plane best{};
    double least = infinity<double>;
    for (int i = 0; i < 48; ++i) {
      const cut_plane cut = kind == planes::any ? random_plane(random) : face_plane(random);
      const double left = weight_left(cut, least);
      if (left < least) {
        least = left;
        best = cut;
      }
    }
    return best;
  }

  bool severs_most(const cut_plane& cut) const {
    double total = 0;
    for (const chord& one : chords_) total += one.weight;
    return weight_left(cut, total) < mul(total, 0.25);
  }

private:
  static constexpr std::uint32_t most_ends = 64;
  static constexpr std::uint32_t most_chords = 128;
  /// A plane passes this far from the face that it follows, whose chords so end on one side.
  static constexpr double clearance = cut_thickness / 4;

  struct chord_end {
    dvec3 at, normal;  // The normal is zero at a corner of the hull.
  };
  struct chord {
    double weight;
    std::uint32_t from, to;
  };

  /// Corners of the hull, since the deepest chords end there, and points spread by area.
  bool add_ends(const piece<Alloc>& part, std::uint32_t count, random_sequence& random) {
    const std::size_t step = part.triangles.size() / 256 + 1, first = random.below(step);
    const auto triangle = [&](std::size_t place) {
      const auto [a, b, c] = part.triangles[first + place * step];
      return corners<double>{part.points[a].at, part.points[b].at, part.points[c].at};
    };
    areas_.clear();
    double total = 0;
    for (std::size_t place = 0; first + place * step < part.triangles.size(); ++place) {
      const auto [a, b, c] = triangle(place);
      total += length(cross(b - a, c - a));
      if (!areas_.push_back(total)) return false;
    }
    const std::size_t corner_count = part.hull.points.size(), shift = random.below(corner_count);
    const std::size_t taken = total > 0 ? minimum(corner_count, count * 2 / 5) : count;
    for (std::size_t i = 0; i < taken; ++i) {
      const std::size_t corner = (shift + i * corner_count / taken) % corner_count;
      ends_[end_count_++] = {part.hull.points[corner].at, {0, 0, 0}};
    }
    for (std::size_t i = taken, place = 0; i < count; ++i) {
      const double share =
          (static_cast<double>(i - taken) + random.fraction()) / static_cast<double>(count - taken);
      while (place + 1 < areas_.size() && areas_[place] <= mul(share, total)) ++place;
      const auto [a, b, c] = triangle(place);
      const double u = square_root(random.fraction()), v = random.fraction();
      ends_[end_count_++] = {a + (b - a + (c - b) * v) * u, normalized(cross(b - a, c - a))};
    }
    return true;
  }

  /// Length counts a little, so that a piece with no deep chord is cut across.
  void add_chord(std::uint32_t from, std::uint32_t to) {
    const dvec3 &a = ends_[from].at, &b = ends_[to].at;
    const double depth = source_.rough_depth(midpoint_of(a, b)) + mul(length(b - a), 0x1p-9);
    chords_[chord_count_++] = {mul(fourth_power(depth), depth * depth), from, to};
  }

  cut_plane face_plane(random_sequence& random) const {
    std::uint32_t number = random.below(end_count_);
    for (int i = 0; i < 8 && max_abs(ends_[number].normal) == 0; ++i)
      number = random.below(end_count_);
    const chord_end& end = ends_[number];
    return {end.normal, dot(end.normal, end.at) + (random.below(2) == 0 ? clearance : -clearance)};
  }

  cut_plane random_plane(random_sequence& random) const {
    const chord& deep = chords_[random.below(random.below(most_chords / 3) + 1)];
    const chord_end &a = ends_[deep.from], &b = ends_[deep.to];
    const chord_end& end = random.below(2) == 0 ? a : b;
    const double side = random.below(2) == 0 ? clearance : -clearance;
    const dvec3 between = a.at + (b.at - a.at) * (0.25 + mul(random.fraction(), 0.5));
    const std::uint32_t kind = random.below(8);
    if (kind < 2 && max_abs(end.normal) > 0) return {end.normal, dot(end.normal, end.at) + side};
    if (kind == 2 || kind == 3) {
      dvec3 axis{0, 0, 0};
      axis[static_cast<int>(random.below(3))] = 1;
      return {axis, dot(axis, kind == 2 ? end.at : between) + side};
    }
    if (kind == 4 && max_abs(a.normal) > 0 && max_abs(b.normal) > 0 && a.normal != b.normal) {
      // Through the line where the two faces meet, as a mitre is.
      const double size = length(a.normal - b.normal);
      return {(a.normal - b.normal) / size, (dot(a.normal, a.at) - dot(b.normal, b.at)) / size};
    }
    const dvec3 across = normalized(b.at - a.at);
    return {across, dot(across, between)};
  }

  /// The weight of the chords that stay whole, or at least `limit`.
  double weight_left(const cut_plane& cut, double limit) const {
    std::uint64_t in_front = 0;
    for (std::uint32_t i = 0; i < end_count_; ++i)
      in_front |= std::uint64_t{cut.height_of(ends_[i].at) > 0} << i;
    double left = 0;
    for (std::uint32_t i = 0; i < most_chords && left < limit; ++i) {
      const chord& one = chords_[i];
      const auto is_whole = static_cast<int>(~(in_front >> one.from ^ in_front >> one.to) & 1);
      left += mul(one.weight, is_whole);
    }
    return left;
  }

  const source_solid<Alloc>& source_;
  buffer<double, Alloc> areas_;  // Running totals.
  chord_end ends_[most_ends] = {};
  chord chords_[most_chords] = {};
  std::uint32_t end_count_ = 0, chord_count_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
