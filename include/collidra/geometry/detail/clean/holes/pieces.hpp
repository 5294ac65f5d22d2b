// Pieces: triangles joined by their point numbers as given. Each gets rims of its own, so that open
// solids that touch can be closed one by one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../topology/shells.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Gives all points with one label and one position the number of the first that it is asked about.
template <class Alloc>
class point_merger {
public:
  explicit point_merger(const Alloc& allocator) : entries_(allocator), table_(allocator) {}

  /// Call it once, with the most pairs that will be met. Returns `false` when memory runs out.
  [[nodiscard]] bool start(std::size_t count) {
    const auto hash_of = [&](std::uint32_t id) { return mix_hash(0, entries_[id].key); };
    return entries_.reserve(count) && table_.reserve(count, hash_of);
  }

  std::uint32_t number_of(std::uint32_t point, std::uint32_t label, std::uint32_t position) {
    const std::uint64_t key = std::uint64_t{label} << 32 | position;
    const auto fresh = static_cast<std::uint32_t>(entries_.size());
    const std::uint32_t found = table_.find_or_insert(
        mix_hash(0, key), fresh, [&](std::uint32_t id) { return entries_[id].key == key; });
    if (found == fresh) entries_.push_reserved({key, point});
    return entries_[found].point;
  }

private:
  struct entry {
    std::uint64_t key;
    std::uint32_t point;
  };

  buffer<entry, Alloc> entries_;
  id_table<Alloc> table_;
};

/// The triangles, with one number for each position in each piece. Lone triangles and quads enclose
/// nothing, so together they count as one piece. Empty if that is the same as `by_position`.
template <class Alloc>
result<buffer<triangle_indices, Alloc>> triangles_by_piece(span<const triangle_indices> by_position,
                                                           span<const triangle_indices> given,
                                                           span<const std::uint32_t> positions,
                                                           const Alloc& allocator) {
  buffer<triangle_indices, Alloc> triangles(allocator);
  std::size_t twins = 0;
  for (std::uint32_t point = 0; point < positions.size(); ++point) {
    if (positions[point] != point) ++twins;
  }
  if (twins == 0) return triangles;

  const auto roots = find_shells(given, positions.size(), allocator);
  buffer<std::uint32_t, Alloc> sizes(allocator), numbers(allocator);
  point_merger<Alloc> merger(allocator);
  if (!roots || !sizes.resize(positions.size(), 0) || !numbers.reserve(positions.size()) ||
      !merger.start(twins)) {
    return out_of_memory();
  }
  for (const std::uint32_t root : *roots) ++sizes[root];
  const auto piece_of = [&](std::uint32_t point) {
    return sizes[(*roots)[point]] > 4 ? (*roots)[point] : no_id;
  };
  bool differs = false;
  for (std::uint32_t point = 0; point < positions.size(); ++point) {
    const std::uint32_t position = positions[point], piece = piece_of(point);
    const bool is_apart = piece != piece_of(position);
    numbers.push_reserved(is_apart ? merger.number_of(point, piece, position) : position);
    differs = differs || is_apart;
  }
  if (!differs) return triangles;

  if (!triangles.reserve(given.size())) return out_of_memory();
  for (std::size_t id = 0; id < given.size(); ++id) {
    const auto [a, b, c] = given[id];
    triangles.push_reserved(
        {numbers[a], numbers[is_collapsed(by_position[id]) ? a : b], numbers[c]});
  }
  return triangles;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
