// Bucket sort (Knuth, "Sorting and Searching", 5.2.1). For keys that are spread out, it spares most
// of the branches that a sort by comparisons mispredicts.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "insertion_sort.hpp"
#include "scalar.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Sorts up to `Capacity` items by their `std::uint64_t key()`, which no two share.
template <std::size_t Capacity, class T>
COLLIDRA_NOINLINE void bucket_sort(T* items, std::size_t count) {
  static_assert(Capacity <= UINT16_MAX);
  constexpr std::ptrdiff_t few = 12;
  const auto precedes = [](const T& a, const T& b) { return a.key() < b.key(); };
  if (count <= 4) return insertion_sort(items, count, items, precedes);

  std::uint64_t least = UINT64_MAX, most = 0;
  for (std::size_t i = 0; i < count; ++i) {
    least = minimum(least, items[i].key());
    most = maximum(most, items[i].key());
  }
  const std::uint64_t range = most - least;
  // The least shift that leaves up to two buckets an item.
  unsigned shift = 0;
  for (unsigned step = 32; step != 0; step /= 2)
    shift += range >> (shift + step - 1) >= minimum(2 * count, Capacity) ? step : 0;
  const auto bucket_of = [&](const T& item) {
    return static_cast<std::size_t>((item.key() - least) >> shift);
  };

  const auto bucket_count = static_cast<std::size_t>(range >> shift) + 1;
  std::uint16_t ends[Capacity];
  std::memset(ends, 0, bucket_count * sizeof ends[0]);
  std::uint16_t fullest = 0, total = 0;
  for (std::size_t i = 0; i < count; ++i) fullest = maximum(fullest, ++ends[bucket_of(items[i])]);
  for (std::size_t i = 0; i < bucket_count; ++i)
    ends[i] = total = static_cast<std::uint16_t>(total + ends[i]);
  T spread[Capacity];
  for (std::size_t i = 0; i < count; ++i) spread[--ends[bucket_of(items[i])]] = items[i];

  // Each of `ends` is now the start of its bucket. Insertion is quadratic in a full one.
  T* end = spread + count;
  for (std::size_t i = fullest > few ? bucket_count : 0; i-- != 0; end = spread + ends[i]) {
    if (end - (spread + ends[i]) > few) std::sort(spread + ends[i], end, precedes);
  }
  insertion_sort(spread, count, items, precedes);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
