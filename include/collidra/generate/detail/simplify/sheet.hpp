// The source as one sheet: welded by position, with coincident triangles stacked as one.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../geometry/detail/topology/closedness.hpp"

namespace collidra::detail::simplifying {
inline namespace COLLIDRA_ISA {

inline triangle_indices in_ascending_order(const triangle_indices& t) {
  const std::uint32_t lo = minimum(minimum(t[0], t[1]), t[2]);
  const std::uint32_t hi = maximum(maximum(t[0], t[1]), t[2]);
  return {lo, t[0] ^ t[1] ^ t[2] ^ lo ^ hi, hi};
}

/// For two triangles on the same three points.
inline bool winds_opposite(const triangle_indices& a, const triangle_indices& b) {
  return corner_after(b, a[0]) != a[1];
}

/// A stack is all the source triangles on the same three points, such as the two sides of a leaf.
/// Two stacks are of one kind if their triangles have the same groups and sides, in order.
template <class Alloc>
struct sheet {
  // For each stack.
  buffer<triangle_indices, Alloc> triangles;
  buffer<std::uint32_t, Alloc> tops, kinds;
  // For each source triangle.
  buffer<triangle_indices, Alloc> welded;
  buffer<std::uint32_t, Alloc> next_in_stack;
  /// The source's segments and points that are no side or corner of a triangle.
  buffer<std::uint32_t, Alloc> strays;

  explicit sheet(const Alloc& allocator)
      : triangles(allocator),
        tops(allocator),
        kinds(allocator),
        welded(allocator),
        next_in_stack(allocator),
        strays(allocator) {}

  std::size_t height_of(std::uint32_t stack) const {
    std::size_t height = 0;
    for (std::uint32_t id = tops[stack]; id != no_id; id = next_in_stack[id]) ++height;
    return height;
  }

  /// Takes the triangles as numbered by position. Returns `false` when memory runs out.
  [[nodiscard]] bool build(buffer<triangle_indices, Alloc>&& by_position, std::size_t point_count,
                           span<const std::uint32_t> groups) {
    welded = std::move(by_position);
    buffer<triangle_indices, Alloc> unrepeated(welded.get_allocator());
    if (!stack_up(groups, &unrepeated)) return false;
    if (unrepeated.size() != welded.size()) {
      // Repeats are dropped, unless the mesh needs them to be closed.
      const auto before = validate_closed(welded, point_count, welded.get_allocator());
      const auto after = validate_closed(unrepeated, point_count, welded.get_allocator());
      if (ran_out(before) || ran_out(after)) return false;
      if (before && !after && !stack_up(groups, nullptr)) return false;
    }
    return find_strays();
  }

private:
  static bool ran_out(const result<void>& step) {
    return !step && step.error().code == errc::out_of_memory;
  }

  /// Numbers triples in the order in which they are first seen.
  class numbering {
  public:
    explicit numbering(const Alloc& allocator) : keys_(allocator), table_(allocator) {}

    std::size_t size() const { return keys_.size(); }

    [[nodiscard]] bool reserve(std::size_t count) {
      return table_.reserve(count, [&](std::uint32_t id) { return hash_of(keys_[id]); });
    }

    /// `no_id` when memory runs out.
    std::uint32_t add(const triangle_indices& key) {
      const auto next = static_cast<std::uint32_t>(size());
      if (!reserve(size() + 1) || !keys_.push_back(key)) return no_id;
      const std::uint32_t number = table_.find_or_insert(hash_of(key), next, matcher(key));
      if (number != next) keys_.pop_back();
      return number;
    }

    std::uint32_t find(const triangle_indices& key) const {
      return table_.find(hash_of(key), matcher(key));
    }

  private:
    static std::uint64_t hash_of(const triangle_indices& key) {
      return mix_hash(mix_hash(0, std::uint64_t{key[0]} << 32 | key[1]), key[2]);
    }
    auto matcher(const triangle_indices& key) const {
      return [this, &key](std::uint32_t id) {
        return keys_[id][0] == key[0] && keys_[id][1] == key[1] && keys_[id][2] == key[2];
      };
    }

    buffer<triangle_indices, Alloc> keys_;
    id_table<Alloc> table_;
  };

  /// With `unrepeated`, drops repeats of the same side and group, and lists all others there.
  bool stack_up(span<const std::uint32_t> groups, buffer<triangle_indices, Alloc>* unrepeated) {
    const Alloc allocator = welded.get_allocator();
    numbering stacks(allocator), known_kinds(allocator), layers(allocator);
    buffer<std::uint32_t, Alloc> bottoms(allocator);
    triangles.clear();
    tops.clear();
    kinds.clear();
    next_in_stack.clear();
    if (!stacks.reserve(welded.size()) || !next_in_stack.resize(welded.size(), no_id)) return false;
    const auto group_of = [&](std::uint32_t id) { return groups.empty() ? 0 : groups[id]; };
    for (std::uint32_t id = 0; id < welded.size(); ++id) {
      if (!is_collapsed(welded[id])) {
        const std::uint32_t stack = stacks.add(in_ascending_order(welded[id]));
        if (stack == no_id) return false;
        const bool is_new = stack == tops.size();
        if (is_new && (!triangles.push_back(welded[id]) || !tops.push_back(id) ||
                       !kinds.push_back(no_id) || !bottoms.push_back(id))) {
          return false;
        }
        const std::uint32_t side = winds_opposite(triangles[stack], welded[id]) ? 1 : 0;
        if (!is_new && unrepeated != nullptr) {
          const std::size_t seen = layers.size();
          const std::uint32_t layer = layers.add({stack, group_of(id), side});
          if (layer == no_id) return false;
          if (layer < seen || (side == 0 && group_of(id) == group_of(tops[stack]))) continue;
        }
        if (!is_new) next_in_stack[bottoms[stack]] = id;
        bottoms[stack] = id;
        kinds[stack] = known_kinds.add({kinds[stack], group_of(id), side});
        if (kinds[stack] == no_id) return false;
      }
      if (unrepeated != nullptr && !unrepeated->push_back(welded[id])) return false;
    }
    return true;
  }

  bool find_strays() {
    const auto collapsed = [](const triangle_indices& triangle) { return is_collapsed(triangle); };
    if (std::none_of(welded.begin(), welded.end(), collapsed)) return true;
    const auto segment = [](std::uint32_t a, std::uint32_t b) {
      return triangle_indices{minimum(a, b), maximum(a, b), 0};
    };
    numbering seen(welded.get_allocator());
    for (const triangle_indices& triangle : triangles) {
      for (const std::uint32_t point : triangle) {
        if (seen.add(segment(point, point)) == no_id ||
            seen.add(segment(point, corner_after(triangle, point))) == no_id) {
          return false;
        }
      }
    }
    for (std::uint32_t id = 0; id < welded.size(); ++id) {
      if (!is_collapsed(welded[id])) continue;
      const triangle_indices ends = in_ascending_order(welded[id]);
      if (seen.find(segment(ends[0], ends[2])) != no_id) continue;
      if (seen.add(segment(ends[0], ends[2])) == no_id || !strays.push_back(id)) return false;
    }
    return true;
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
