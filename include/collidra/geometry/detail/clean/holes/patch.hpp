// Spanning a loop of points in space with triangles of small area.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../triangulate/triangulate.hpp"
#include "rims.hpp"

namespace collidra::detail {

/// Up to this many corners, all triangulations are searched, in cubic time.
inline constexpr std::uint32_t most_optimal_corners = 64;

inline namespace COLLIDRA_ISA {

/// Keeps its memory from one loop to the next.
template <class Alloc>
class patch_maker {
public:
  explicit patch_maker(const Alloc& allocator)
      : flat_(allocator),
        best_(allocator),
        trial_(allocator),
        table_(allocator),
        ring_(allocator),
        heap_(allocator) {}

  /// Takes three or more points. No patch has less area than `least`, the length of the loop's
  /// vector area, and the exact cover of a flat loop has that. False if memory runs out.
  [[nodiscard]] bool span_loop(span<const dvec3> loop, double least) {
    loop_ = loop;
    area_ = infinity<double>;
    const auto count = static_cast<std::uint32_t>(loop.size());
    trial_.clear();
    if (!best_.reserve(count) || !trial_.reserve(count) ||
        !flat_.cut(count, [&](std::uint32_t i) { return loop[i]; })) {
      return false;
    }
    for (const triangle_indices& triangle : flat_.triangles()) trial_.push_reserved(triangle);
    keep_if_smaller();
    if (area_ <= least * margin) return true;
    if (count <= most_optimal_corners) return search_all(count);
    return clip_by(ear_order::sharpest) && clip_by(ear_order::shortest);
  }

  /// By place in the loop, and wound as it runs.
  span<const triangle_indices> triangles() const { return best_; }
  double area() const { return area_; }

private:
  /// A patch must be smaller by more than rounding to replace another.
  static constexpr double margin = 1 + 0x1p-30;

  /// The sharpest corner first runs along a slit. The shortest diagonal first smooths a ragged rim.
  enum class ear_order : std::uint8_t { sharpest, shortest };

  struct chord {
    double area;  // Of the best patch between its ends.
    std::uint32_t apex;
  };
  struct neighbours {
    std::uint32_t previous, next;
  };
  struct ear {
    double cost;
    std::uint32_t corner, previous, next;
  };

  void keep_if_smaller() {
    double area = 0;
    for (const auto& [a, b, c] : trial_) area += triangle_area(loop_[a], loop_[b], loop_[c]);
    if (area * margin < area_) {
      area_ = area;
      best_.clear();
      for (const triangle_indices& triangle : trial_) best_.push_reserved(triangle);
    }
    trial_.clear();
  }

  /// The least area, by dynamic programming (Barequet and Sharir 1995).
  bool search_all(std::uint32_t count) {
    table_.clear();
    if (!table_.resize(std::size_t{count} * count, {0, 0})) return false;
    for (std::uint32_t last = 2; last < count; ++last) {
      for (std::uint32_t first = last - 1; first-- > 0;) {
        chord best{infinity<double>, first + 1};
        for (std::uint32_t apex = first + 1; apex < last; ++apex) {
          const double area = table_[first * count + apex].area + table_[apex * count + last].area +
                              triangle_area(loop_[first], loop_[apex], loop_[last]);
          if (area < best.area) best = {area, apex};
        }
        table_[first * count + last] = best;
      }
    }
    add_chord(0, count - 1, count);
    keep_if_smaller();
    return true;
  }

  void add_chord(std::uint32_t first, std::uint32_t last, std::uint32_t count) {
    if (last - first < 2) return;
    const std::uint32_t apex = table_[first * count + last].apex;
    trial_.push_reserved({first, apex, last});
    add_chord(first, apex, count);
    add_chord(apex, last, count);
  }

  bool clip_by(ear_order order) {
    const auto count = static_cast<std::uint32_t>(loop_.size());
    heap_.clear();
    if (!ring_.resize(count) || !heap_.reserve(3 * loop_.size())) return false;
    const auto is_worse = [](const ear& a, const ear& b) {
      return a.cost != b.cost ? a.cost > b.cost : a.corner > b.corner;
    };
    const auto enqueue = [&](std::uint32_t corner) {
      const auto [previous, next] = ring_[corner];
      const dvec3 back = loop_[previous] - loop_[corner], on = loop_[next] - loop_[corner];
      const double cost = order == ear_order::shortest ? length(on - back)
                                                       : -dot(unit_or_zero(back), unit_or_zero(on));
      heap_.push_reserved({cost, corner, previous, next});
      std::push_heap(heap_.begin(), heap_.end(), is_worse);
    };
    for (std::uint32_t i = 0; i < count; ++i) {
      ring_[i] = {(i + count - 1) % count, (i + 1) % count};
      enqueue(i);
    }
    while (trial_.size() < count - 2) {
      std::pop_heap(heap_.begin(), heap_.end(), is_worse);
      const ear best = heap_.back();
      heap_.pop_back();
      const neighbours now = ring_[best.corner];
      if (now.previous != best.previous || now.next != best.next) continue;
      trial_.push_reserved({best.previous, best.corner, best.next});
      ring_[best.previous].next = best.next;
      ring_[best.next].previous = best.previous;
      enqueue(best.previous);
      enqueue(best.next);
    }
    keep_if_smaller();
    return true;
  }

  span<const dvec3> loop_;
  double area_ = 0;
  triangulator<Alloc> flat_;
  buffer<triangle_indices, Alloc> best_, trial_;
  buffer<chord, Alloc> table_;
  buffer<neighbours, Alloc> ring_;
  buffer<ear, Alloc> heap_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
