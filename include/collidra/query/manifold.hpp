// Contact manifolds: what a solver needs to hold a shape up.
#pragma once

#include <cstdint>

#include "detail/manifold/convex_manifold.hpp"
#include "detail/manifold/mesh_manifolds.hpp"
#include "detail/shape/convex_pair.hpp"
#include "hull_shape.hpp"

namespace collidra {

template <class Vec>
struct manifold_point {
  vector_t<Vec> point;  ///< On the target. The shape's own point is `point - normal * depth`.
  scalar_t<Vec> depth;  ///< Along the normal. Negative for a point that is only within the margin.
  /// Names the vertex or the two edges that make the point, and lasts for as long as they touch. No
  /// other point of the same call has it, but by a chance of 2^-32.
  std::uint32_t id;
  std::uint32_t triangle;
};

/// One flat patch of contact.
template <class Vec>
struct manifold {
  vector_t<Vec> normal;  ///< Of length 1, from the target toward the shape.
  std::uint32_t count;   ///< From 1 to 4.
  /// The first `count` are well spread, and the deepest is among them, to within 2^-14 of the
  /// shape's size.
  manifold_point<Vec> points[4];
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// The patch has been reduced, and is measured from `center`.
template <class Vec>
manifold<Vec> to_manifold(const patch& found, const dvec3& center) {
  const auto point = [&](int number) {
    const patch_point& one = found.points[minimum(number, found.count - 1)];
    return manifold_point<Vec>{to_host<Vec>(center + one.at),
                               static_cast<scalar_t<Vec>>(one.depth + 0), one.id, one.triangle};
  };
  return {to_host<Vec>(without_minus_zero(found.normal)),
          static_cast<std::uint32_t>(found.count),
          {point(0), point(1), point(2), point(3)}};
}

template <class Take>
patch_visitor erase_visitor(Take& take) {
  return {&take,
          [](void* erased, const patch& found) { return (*static_cast<Take*>(erased))(found); }};
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Calls `visit(manifold)` for each flat patch where a convex shape touches a mesh, or comes within
/// `options.margin` of it. Triangles in one plane make one patch, and internal edges never show,
/// whatever `options.seams` says. It takes about 90 KB of stack, or 110 KB in `double`.
template <class Index, class Shape, class Visitor, class Options = keep_all,
          detail::if_index<Index> = 0>
void for_each_manifold(const Index& index, const Shape& shape, Visitor&& visit,
                       Options&& options = {}) {
  using namespace detail;
  using vector = shape_vector_t<Shape>;
  require_query_types<Index, vector>();
  const auto solid = shape_traits<Shape>::convert(shape);
  auto settings = borrow_options(options);
  if (!solid.is_valid() || !is_valid_margin(settings.margin)) return;
  auto take = [&](const patch& found) {
    return report(visit, to_manifold<vector>(found, solid.center));
  };
  const surroundings<tree_source_t<Index>> around{index_access::tree_of(index),
                                                  settings.seam_degrees, erase_filter(settings)};
  find_manifolds(index_access::region_of(index), around.source, around, solid, settings.margin,
                 erase_visitor(take));
}

/// The same against a convex shape, which has one patch at most.
template <class Target, class Shape, class Visitor, class Options = keep_all,
          detail::if_convex<Target> = 0>
void for_each_manifold(const Target& target, const Shape& shape, Visitor&& visit,
                       Options&& options = {}) {
  using namespace detail;
  const convex_pair pair = pair_of(target, shape, borrow_options(options).margin);
  patch found;
  if (!pair.is_valid() || !find_patch(pair.difference(), pair.margin, found)) return;
  found.reduce();
  report(visit, to_manifold<shape_vector_t<Shape>>(found, pair.shape.center));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
