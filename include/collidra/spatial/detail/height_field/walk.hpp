// A height field as the walks see it. A small box or a narrow path finds its cells by arithmetic,
// and needs no tree.
#pragma once

#include <cstdint>

#include "../traverse/walk.hpp"
#include "grid_path.hpp"
#include "layout.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

COLLIDRA_INLINE std::uint32_t length_of(const index_range& range) {
  return range.last - range.first + 1;
}

/// The values of the 3 x 3 samples from `first`, in rows of four.
template <class T>
COLLIDRA_NOINLINE void convert_samples(const height_grid<T>& grid, cell_place first, T (&out)[12]) {
  with_samples(grid, [&](const auto* samples) {
    for (std::size_t z = 0; z < 3; ++z) {
      const auto* const line = samples + (first.row + z) * grid.row_stride + first.column;
      using axes = baseline::pack<T, 4>;
      axes::of(static_cast<T>(line[0]), static_cast<T>(line[1]), static_cast<T>(line[2]), T{0})
          .store(out + 4 * z);
    }
  });
}

template <class T>
COLLIDRA_NOINLINE void gather_from_grid(const height_grid<T>& grid, const std::uint32_t* ids,
                                        triangles8<T>& out) {
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    set_lane(out, lane, field_triangle(grid, ids[lane]));
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../spatial/detail/height_field/walk.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/height_field/cross_blocks.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/height_field/cross_slices.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/height_field/walk_path.inl"
#include "../../../simd/detail/each_backend.inl"
