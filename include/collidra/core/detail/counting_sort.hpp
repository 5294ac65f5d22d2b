// A stable sort by small whole keys, in linear time.
#pragma once

#include <cstddef>
#include <utility>

#include "../buffer.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// `key_of(item)` is below `key_count`. Returns `false` when memory runs out.
template <class T, class Alloc, class KeyOf>
[[nodiscard]] bool counting_sort(buffer<T, Alloc>& items, std::size_t key_count, KeyOf key_of) {
  buffer<std::size_t, Alloc> starts(items.get_allocator());
  buffer<T, Alloc> sorted(items.get_allocator());
  if (!starts.resize(key_count + 1, 0) || !sorted.resize(items.size())) return false;
  for (const T& item : items) ++starts[std::size_t{key_of(item)} + 1];
  for (std::size_t key = 0; key < key_count; ++key) starts[key + 1] += starts[key];
  for (const T& item : items) sorted[starts[key_of(item)]++] = item;
  items = std::move(sorted);
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
