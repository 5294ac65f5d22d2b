// A shape's contacts with a mesh, in an order that does not depend on that of a walk.
#pragma once

#include <algorithm>
#include <cstdint>

#include "../../../core/detail/bucket_sort.hpp"
#include "../../../core/detail/id_table.hpp"
#include "../../contacts.hpp"
#include "../shape/triangle_queue.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Deep contacts sort by depth, and then the rest by id, which rounding cannot change.
class batch_entry {
public:
  /// How many `place`s there are.
  static constexpr unsigned places = 256;

  batch_entry() = default;
  COLLIDRA_INLINE batch_entry(double deepness, std::uint32_t id, unsigned place)
      : key_(std::uint64_t{top_level - static_cast<std::uint32_t>(
                                           minimum(deepness * levels, double{top_level}))}
                 << 40 |
             std::uint64_t{id} << 8 | place) {}

  /// Its depth over the least that is deep, or 0 if it is less.
  COLLIDRA_INLINE double deepness() const {
    return (top_level - static_cast<std::uint32_t>(key_ >> 40)) / levels;
  }
  COLLIDRA_INLINE std::uint32_t id() const { return static_cast<std::uint32_t>(key_ >> 8); }
  COLLIDRA_INLINE unsigned place() const { return static_cast<unsigned>(key_ % places); }
  COLLIDRA_INLINE std::uint64_t key() const { return key_; }

private:
  /// No contact is deeper than the shape's half diagonal, which is a deepness of 28.
  static constexpr double levels = 0x1p19;
  static constexpr std::uint32_t top_level = 0xFFFFFF;

  std::uint64_t key_;
};

/// The contacts with the lowest ids from `first` on. The rest wait for another walk.
template <class T>
class contact_batch {
public:
  /// Triangles wait here for the narrow phase. A batch that did not fill it `has_triangles` in it
  /// still, which pays since the mesh is seldom in cache.
  triangle_queue<T, batch_entry::places - 4> queue;
  bool has_triangles = false;

  contact_batch(any_filter filter, std::uint32_t instance) : filter_(filter), instance_(instance) {}

  /// Moves on to the ids that are left. False if there are none.
  bool start_next() {
    first_ = end_;
    end_ = no_id;
    count_ = 0;
    has_triangles = true;
    return first_ != no_id;
  }

  /// Those of a leaf's triangles that can still be in it.
  COLLIDRA_INLINE unsigned wanted_among(const std::uint32_t* ids) const {
    if (first_ == 0 && end_ == no_id) return 0xFF;
    unsigned wanted = 0;
    for (unsigned lane = 0; lane < tree_width; ++lane)
      wanted |= unsigned{ids[lane] - first_ < end_ - first_} << lane;
    return wanted;
  }

  /// Takes a triangle of the queue.
  COLLIDRA_INLINE void add(unsigned place, double deepness) {
    const std::uint32_t id = queue.ids[place];
    if (id >= end_ || !keeps(filter_, triangle_key{instance_} << 32 | id)) return;
    entries_[count_] = {deepness, id, place};
    if (COLLIDRA_UNLIKELY(++count_ == capacity)) trim();
  }

  /// Copies of the last follow them, so that they can be read eight at a time.
  span<const batch_entry> in_order() {
    // How many came after the last trim depends on the walk.
    if (end_ != no_id) trim();
    bucket_sort<capacity>(entries_, count_);
    if (count_ != 0) std::fill_n(entries_ + count_, tree_width, entries_[count_ - 1]);
    return {entries_, count_};
  }

private:
  static constexpr unsigned capacity = 2048, most_kept = 1536;

  void trim() {
    if (count_ <= most_kept) return;
    std::nth_element(entries_, entries_ + most_kept, entries_ + count_,
                     [](const batch_entry& a, const batch_entry& b) { return a.id() < b.id(); });
    count_ = most_kept;
    end_ = entries_[most_kept].id();
  }

  any_filter filter_;
  std::uint32_t instance_, first_ = 0, end_ = 0;
  unsigned count_ = 0;
  batch_entry entries_[capacity + tree_width];
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
