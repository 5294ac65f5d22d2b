// Where a convex shape touches a mesh. Triangles are surfaces: a shape that is wholly
// within a closed mesh touches nothing. Nor does one that is not finite or has a negative size.
#pragma once

#include <cstdint>
#include <type_traits>

#include "../geometry/detail/narrow_phase/shape_triangle.hpp"
#include "../spatial/detail/traverse/walk.hpp"
#include "detail/shape/internal_edges.hpp"
#include "detail/shape/shape_cull.hpp"
#include "detail/shape/triangle_queue.hpp"
#include "options.hpp"

#define COLLIDRA_KERNEL "../../query/detail/shape/contacts.inl"
#include "../simd/detail/each_backend.inl"

namespace collidra {

/// Moving the shape by `normal * depth` takes it clear of this triangle.
template <class Vec>
struct contact {
  vector_t<Vec> point;   ///< On the triangle.
  vector_t<Vec> normal;  ///< Of length 1, from the triangle toward the shape.
  scalar_t<Vec>
      depth;  ///< The penetration depth; negative for a triangle that is only within the margin.
  std::uint32_t triangle;
};

namespace detail {
inline namespace COLLIDRA_ISA {

template <class Vec>
COLLIDRA_INLINE contact<Vec> make_contact(const penetration& found, std::uint32_t triangle) {
  return {to_host<Vec>(found.point), to_host<Vec>(found.normal),
          static_cast<scalar_t<Vec>>(found.depth), triangle};
}

template <class Vec, class Source, class Shape, class Visitor, class Filter>
struct contact_reporter {
  Source source;
  const Shape& shape;
  Visitor& visit;
  query_options<Filter> options;

  COLLIDRA_INLINE bool operator()(const triangle_queue<scalar_t<Vec>>& queue, unsigned place,
                                  penetration found) const {
    const triangle_key key = queue.key(place);
    if (!keeps(options.filter, key)) return true;
    if (COLLIDRA_UNLIKELY(options.seams == seam_handling::smooth)) {
      found = smooth_contact(source, shape, widen(queue.triangle(place)), found, options);
      if (found.normal == dvec3{0, 0, 0}) return true;
    }
    return report(visit, located(source, key, make_contact<Vec>(found, triangle_in(key))));
  }
};

template <class Region, class Shape, class Filter>
bool overlaps_in(const Region& region, const Shape& shape, Filter& filter) {
  return shape.is_valid() &&
         on_active_backend([&](auto tag) { return find_overlap(tag, region, shape, filter); });
}

template <class Region, class Shape, class Take>
bool find_contacts_in(const Region& region, const Shape& shape, double margin, Take&& take) {
  return !shape.is_valid() || !is_valid_margin(margin) || on_active_backend([&](auto tag) {
    return find_contacts(tag, region, shape, margin, take);
  });
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Whether the shape touches any triangle.
template <class Index, class Shape, class Options = keep_all, detail::if_index<Index> = 0,
          std::enable_if_t<!is_spatial_index_v<Shape>, int> = 0>
bool overlaps(const Index& index, const Shape& shape, Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, shape_vector_t<Shape>>();
  auto& filter = borrow_options(options).filter;
  return overlaps_in(index_access::region_of(index), shape_traits<Shape>::convert(shape), filter);
}

/// Calls `visit(contact)` once for each triangle that the shape touches, or that is within
/// `options.margin` of it, in no set order.
template <class Index, class Shape, class Visitor, class Options = keep_all,
          detail::if_index<Index> = 0>
void for_each_contact(const Index& index, const Shape& shape, Visitor&& visit,
                      Options&& options = {}) {
  using namespace detail;
  require_query_types<Index, shape_vector_t<Shape>>();
  const auto solid = shape_traits<Shape>::convert(shape);
  auto settings = borrow_options(options);
  settings.faces = face_sides::both;  // Nothing moves, so no side lets it pass.
  using reporter = contact_reporter<shape_vector_t<Shape>, decltype(index_access::tree_of(index)),
                                    decltype(solid), Visitor, decltype(settings.filter)>;
  find_contacts_in(index_access::region_of(index), solid, settings.margin,
                   reporter{index_access::tree_of(index), solid, visit, settings});
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
