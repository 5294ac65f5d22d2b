// Four-lane SIMD in double, for the narrow phase.
#pragma once

#include <cstdint>

#include "../../core/detail/tolerances.hpp"
#include "../../core/mesh_view.hpp"
#include "lanes.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Up to four of eight lanes.
struct lane_choice {
  std::uint32_t lane_bytes;  ///< Each lane's number, in a byte of its own; 0 where there is none.
  unsigned used;             ///< A bit for each that is there.

  COLLIDRA_INLINE unsigned lane(unsigned slot) const { return lane_bytes >> 8 * slot & 7; }
};

/// For each set of lanes, its four lowest and the rest.
struct lane_table {
  struct row {
    std::uint32_t lane_bytes;
    std::uint8_t used, rest;
  } rows[256] = {};

  constexpr lane_table() {
    for (unsigned lane = 8; lane-- != 0;) {
      // Each set of higher lanes, with this one put first. That may push its fourth into the rest.
      for (unsigned higher = 0; higher < 256; higher += 2U << lane) {
        const row from = rows[higher];
        const unsigned fourth = unsigned{from.used} >> 3 << (from.lane_bytes >> 24);
        rows[higher | 1U << lane] = {from.lane_bytes << 8 | lane,
                                     static_cast<std::uint8_t>((2 * from.used + 1) & 15),
                                     static_cast<std::uint8_t>(from.rest | fourth)};
      }
    }
  }
};

/// Takes the four lowest lanes out of `open`.
COLLIDRA_LAZY COLLIDRA_INLINE lane_choice take_four(unsigned& open) {
  static constexpr lane_table lowest_lanes;  // Here, so that it is computed only if it is used.
  const auto& row = lowest_lanes.rows[open];
  open = row.rest;
  return {row.lane_bytes, row.used};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "quads.inl"
#include "each_backend.inl"
