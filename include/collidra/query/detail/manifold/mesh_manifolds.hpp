// The manifolds of a shape and a mesh. Triangles are taken in a set order, so that the patches do
// not depend on that of a walk.
#pragma once

#include <cstdint>
#include <type_traits>

#include "../../contacts.hpp"
#include "contact_batch.hpp"
#include "mesh_patches.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Where to look for a triangle's neighbours.
template <class Source>
struct surroundings {
  using scalar_type = typename Source::scalar_type;

  Source source;
  double seam_degrees;
  any_filter filter;
};

/// The normal of the patch that a contact belongs in, or zero if it adds nothing.
template <class Source, class Shape>
dvec3 patch_normal(const Source& source, smoothing how, const Shape& shape,
                   const corners<double>& triangle, const triangle_contact& contact,
                   const mesh_patches& patches) {
  // Deep contacts come deepest first, so the patch of a ledge clears those of the wall below it,
  // with no search for the wall's end. A curved side meets each triangle along another normal, and
  // so needs the search.
  if (!as_convex(shape).is_curved()) {
    if (patches.is_deep()) how.most_steps = 4;
    if (contact.own.depth > patches.least_deep_depth()) how.most_steps = 0;
  }
  const penetration found{contact.own.point + shape.center, contact.own.normal, contact.own.depth};
  const dvec3 cover =
      contact_with_cover(source, shape, triangle, contact.front, found, face_sides::both, how)
          .normal;
  if (cover == dvec3{0, 0, 0}) {
    const smoothed_normal own = smooth_normal(source, shape, triangle, contact.front, found, how);
    return own.is_covered ? dvec3{0, 0, 0} : own.normal;
  }
  // The surface that a triangle is buried under gives all the points that it would. But one that
  // faces the same way may come out from under it, as a lower step does.
  return dot(cover, contact.front) < 0.5 ? dvec3{0, 0, 0} : cover;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../query/detail/manifold/mesh_manifolds.inl"
#include "../../../simd/detail/each_backend.inl"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// `region` and `source` are those of one index, which is the member `instance` if it is in a
/// scene. False if the visitor has stopped.
template <class Region, class Source, class Around, class Shape>
bool find_manifolds(const Region& region, const Source& source, const surroundings<Around>& around,
                    const Shape& shape, double margin, patch_visitor visit,
                    std::uint32_t instance = 0) {
  const convex solid = as_convex(shape);
  mesh_patches patches(solid, margin, around.seam_degrees, visit);
  const smoothing how(around.filter, around.seam_degrees);
  using scalar = typename Source::scalar_type;
  // In a scene, a triangle's neighbours may be in other members.
  constexpr bool is_alone = std::is_same_v<Around, Source>;
  for (contact_batch<scalar> batch(around.filter, instance); batch.start_next();) {
    nearby_triangles<scalar> nearby;
    nearby.is_complete = is_alone;
    const bool goes_on = on_active_backend([&](auto tag) {
      fill_batch(tag, region, shape, margin, patches.least_deep_depth(), batch, nearby);
      if constexpr (is_alone)
        return add_to_patches(tag, source, source_with_nearby<Source>{source, nearby}, how, shape,
                              batch, patches);
      else
        return add_to_patches(tag, source, around.source, how, shape, batch, patches);
    });
    if (!goes_on) return false;
  }
  return patches.finish();
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
