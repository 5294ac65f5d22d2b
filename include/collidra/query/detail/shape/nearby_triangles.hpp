// The triangles that one walk found around a shape. Searches for their neighbours scan these, and
// walk the index again only where they reach farther.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../geometry/detail/bounds.hpp"
#include "triangle_queue.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// With more, a walk is quicker than a scan.
inline constexpr unsigned most_nearby = 128;

template <class T>
struct nearby_triangles {
  triangle_queue<T, most_nearby> all;
  boxes8<T> boxes[most_nearby / tree_width];
  bounds<T> reach;
  bool is_complete = false;  ///< It has every triangle whose bounds touch the `reach`.

  COLLIDRA_INLINE bool has_all_in(const bounds<T>& part) const {
    return is_complete && min_each(reach.lo, part.lo) == reach.lo &&
           max_each(reach.hi, part.hi) == reach.hi;
  }
};

/// The places of `nearby_triangles`, for left-packing.
struct place_table {
  std::uint32_t numbers[most_nearby] = {};

  constexpr place_table() {
    for (std::uint32_t place = 0; place < most_nearby; ++place) numbers[place] = place;
  }
};
inline constexpr place_table counting_up;

/// An index, with a part of it at hand.
template <class Source>
struct source_with_nearby {
  using scalar_type = typename Source::scalar_type;

  const Source& whole;
  const nearby_triangles<scalar_type>& nearby;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../query/detail/shape/nearby_triangles.inl"
#include "../../../simd/detail/each_backend.inl"
