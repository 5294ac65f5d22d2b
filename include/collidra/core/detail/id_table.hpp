// A hash table of ids, whose keys stay in the caller's arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../allocator.hpp"
#include "../buffer.hpp"
#include "../config.hpp"

namespace collidra::detail {

inline constexpr std::uint32_t no_id = UINT32_MAX;

inline namespace COLLIDRA_ISA {

/// Folds `word` into a hash that starts at 0. Every input bit reaches the low bits, which matters
/// for coordinates on a grid: they differ in their high bits alone. The constants are those of
/// SplitMix64 (Steele, Lea and Flood 2014).
COLLIDRA_INLINE constexpr std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t word) {
  hash = (hash ^ word) + 0x9E3779B97F4A7C15;
  hash = (hash ^ hash >> 30) * 0xBF58476D1CE4E5B9;
  hash = (hash ^ hash >> 27) * 0x94D049BB133111EB;
  return hash ^ hash >> 31;
}

}  // namespace COLLIDRA_ISA

/// Open addressing with linear probing, at most half full. A slot is chosen by the low bits of the
/// caller's hash, and `matches(id)` says whether a stored id has the key that is sought.
template <class Alloc = default_allocator<>>
class id_table {
public:
  COLLIDRA_INLINE explicit id_table(const Alloc& allocator = Alloc()) : slots_(allocator) {}
  COLLIDRA_INLINE id_table(id_table&& other) noexcept
      : slots_(std::move(other.slots_)), size_(take_and_reset(other.size_)) {}
  COLLIDRA_ASSIGN_BY_MOVE(id_table);

  COLLIDRA_INLINE std::size_t size() const { return size_; }
  COLLIDRA_INLINE std::size_t memory_bytes() const { return slots_.memory_bytes(); }

  /// Reserves room for `count` ids in all, and rehashes the stored ones by `hash_of(id)`. Room
  /// grows by doubling, so this may be called before every insertion. On failure nothing changes.
  template <class HashOf>
  [[nodiscard]] COLLIDRA_INLINE bool reserve(std::size_t count, HashOf hash_of) {
    if (count <= slots_.size() / 2) return true;
    if (count > SIZE_MAX / 4) return false;
    std::size_t slot_count = 16;
    while (slot_count / 2 < count) slot_count *= 2;

    id_table larger(slots_.get_allocator());
    if (!larger.slots_.resize(slot_count, no_id)) return false;
    for (const std::uint32_t id : slots_) {
      if (id != no_id) larger.find_or_insert(hash_of(id), id, [](std::uint32_t) { return false; });
    }
    *this = std::move(larger);
    return true;
  }

  /// The slot where a search for this hash starts, to prefetch. Call `reserve` first.
  COLLIDRA_INLINE const void* first_slot(std::uint64_t hash) const {
    return &slots_[static_cast<std::size_t>(hash & (slots_.size() - 1))];
  }

  /// The id that matches, or `no_id`.
  template <class Matches>
  COLLIDRA_INLINE std::uint32_t find(std::uint64_t hash, Matches matches) const {
    return slots_.empty() ? no_id : slots_[probe(hash, matches)];
  }

  /// The id that matches. If none does, stores `id`, in room that `reserve` made, and returns it.
  template <class Matches>
  COLLIDRA_INLINE std::uint32_t find_or_insert(std::uint64_t hash, std::uint32_t id,
                                               Matches matches) {
    std::uint32_t& slot = slots_[probe(hash, matches)];
    if (slot == no_id) {
      COLLIDRA_ASSERT(id != no_id && size_ < slots_.size() / 2);
      slot = id;
      ++size_;
    }
    return slot;
  }

private:
  template <class Matches>
  COLLIDRA_INLINE std::size_t probe(std::uint64_t hash, Matches& matches) const {
    const std::size_t mask = slots_.size() - 1;
    auto slot = static_cast<std::size_t>(hash & mask);
    while (slots_[slot] != no_id && !matches(slots_[slot])) slot = (slot + 1) & mask;
    return slot;
  }

  buffer<std::uint32_t, Alloc> slots_;
  std::size_t size_ = 0;
};

}  // namespace collidra::detail
