// A host's two convex shapes, converted and checked.
#pragma once

#include "../../../geometry/detail/convex/minkowski.hpp"
#include "../../options.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct convex_pair {
  convex target, shape;
  double margin;

  COLLIDRA_INLINE bool is_valid() const {
    return target.is_valid() && shape.is_valid() && is_valid_margin(margin);
  }
  COLLIDRA_INLINE minkowski_difference difference() const { return {target, shape}; }
};

template <class Target, class Shape>
COLLIDRA_INLINE convex_pair pair_of(const Target& target, const Shape& shape, double margin = 0) {
  // Converting one takes so long that the cache misses of the two would not otherwise overlap.
  prefetch(&target);
  prefetch(&shape);
  prefetch(reinterpret_cast<const char*>(&shape) + sizeof shape - 1);
  return {convex_of<shape_vector_t<Shape>>(target), convex_of(shape), margin};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
