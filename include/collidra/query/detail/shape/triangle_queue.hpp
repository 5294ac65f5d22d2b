// Triangles that wait for the narrow phase. Packed together from many leaves, they fill its four
// slots, and its loop runs long enough for the processor to predict.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../simd/detail/quads.hpp"
#include "../../../spatial/detail/tree_layout.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class T, unsigned Capacity = 60>
struct triangle_queue {
  static constexpr unsigned capacity = Capacity;

  T points[3][3][capacity + 4];  ///< As [corner][axis][place], with room to pad the last four.
  std::uint32_t ids[capacity], instances[capacity];
  unsigned size = 0;

  COLLIDRA_INLINE bool has_room_for_leaf() const { return size + tree_width <= capacity; }

  COLLIDRA_INLINE triangle_key key(unsigned place) const {
    return triangle_key{instances[place]} << 32 | ids[place];
  }

  COLLIDRA_INLINE corners<T> triangle(unsigned place) const {
    const auto corner = [&](int i) {
      return vec3<T>{points[i][0][place], points[i][1][place], points[i][2][place]};
    };
    return {corner(0), corner(1), corner(2)};
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../query/detail/shape/triangle_queue.inl"
#include "../../../simd/detail/each_backend.inl"
