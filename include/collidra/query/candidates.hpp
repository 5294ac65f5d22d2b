// The broad phase: which triangles are near a box.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "../geometry/shapes.hpp"
#include "../spatial/detail/traverse/walk.hpp"
#include "options.hpp"

#define COLLIDRA_KERNEL "../../query/detail/candidates.inl"
#include "../simd/detail/each_backend.inl"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

/// Hands `search` a visitor that fills `out`, and returns how often it was called.
template <class Found, class Search>
COLLIDRA_INLINE std::size_t collect_into(Found* out, std::size_t capacity, const Search& search) {
  std::size_t count = 0;
  search([&count, out, capacity](const Found& found) {
    if (count < capacity) out[count] = found;
    ++count;
  });
  return count;
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Calls `visit(triangle id)` once for each triangle whose bounds touch `area`, in no set order.
/// A box that is not finite, or has a negative side, touches nothing.
template <class Index, class Vec = typename Index::vector_type, class Visitor,
          class Options = keep_all, detail::if_index<Index> = 0>
void for_each_candidate(const Index& index, const aabb<Vec>& area, Visitor&& visit,
                        Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, Vec>();
  const auto box = from_host_box(area);
  if (!is_valid(box)) return;
  auto& filter = borrow_options(options).filter;
  const auto take = [&](std::uint32_t id) { return !filter(id) || report(visit, id); };
  on_active_backend(
      [&](auto tag) { find_candidate_ids(tag, index_access::region_of(index), box, take); });
}

/// Writes up to `capacity` of those triangles to `ids`, and returns how many there are in all.
template <class Index, class Vec = typename Index::vector_type, class Options = keep_all,
          detail::if_index<Index> = 0>
std::size_t collect_candidates(const Index& index, const aabb<Vec>& area, std::uint32_t* ids,
                               std::size_t capacity, Options&& options = {}) {
  return detail::collect_into(ids, capacity, [&](const auto& collect) {
    for_each_candidate(index, area, collect, options);
  });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
