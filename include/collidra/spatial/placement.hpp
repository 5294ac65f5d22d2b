// Instancing: one index at many poses.
#pragma once

#include <type_traits>

#include "../core/result.hpp"
#include "../geometry/detail/predicates/exact.hpp"
#include "../geometry/transform.hpp"
#include "detail/index.hpp"
#include "detail/traverse/walk.hpp"

namespace collidra::detail {

template <class T>
struct placement {
  matrix3<T> axes;
  vec3<T> origin;
};

/// The source `Own`, moved into the world. Its links are those of `Own`.
template <class Own>
struct placed_source : Own {
  placement<typename Own::scalar_type> place;
};

inline namespace COLLIDRA_ISA {

template <class Source>
COLLIDRA_INLINE const Source& unplaced(const Source& source) {
  return source;
}

template <class Own>
COLLIDRA_INLINE const Own& unplaced(const placed_source<Own>& source) {
  return source;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/placement.inl"
#include "../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/local_path.inl"
#include "../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../spatial/detail/traverse/placed_slabs.inl"
#include "../simd/detail/each_backend.inl"

namespace collidra {

/// An index seen through a transform, made by `place`. Every query takes it, with arguments and
/// results in world space, and gives what it would on a mesh whose points had been moved there. A
/// mirroring transform keeps fronts facing outward. It borrows the index, and is cheap to copy.
template <class Index>
class placed_index {
public:
  using vector_type = typename Index::vector_type;
  using scalar_type = typename Index::scalar_type;

  /// In local space.
  COLLIDRA_INLINE decltype(auto) mesh() const { return index_->mesh(); }

private:
  friend detail::index_access;
  friend detail::private_access;
  using source_type = detail::placed_source<detail::tree_source_t<Index>>;

  COLLIDRA_INLINE placed_index(const Index& index, const detail::placement<scalar_type>& where,
                               bool is_mirrored)
      : index_(&index), place_(where), is_mirrored_(is_mirrored) {}

  COLLIDRA_INLINE source_type tree() const {
    source_type source{detail::index_access::tree_of(*index_), place_};
    source.is_mirrored = is_mirrored_;
    return source;
  }

  COLLIDRA_INLINE source_type region() const { return tree(); }

  const Index* index_;
  detail::placement<scalar_type> place_;
  bool is_mirrored_;
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// A point of an index's mesh, in world space.
template <class Index, class T>
COLLIDRA_INLINE vec3<T> world_point(const Index& /*index*/, const vec3<T>& point) {
  return point;
}

template <class Index, class T>
COLLIDRA_INLINE vec3<T> world_point(const placed_index<Index>& index, const vec3<T>& point) {
  const placement<T> where = index_access::tree_of(index).place;
  return times(where.axes, point) + where.origin;
}

template <class Vec>
COLLIDRA_INLINE placement<scalar_t<Vec>> placement_of(const affine<Vec>& transform) {
  return {{from_host(transform.x_axis), from_host(transform.y_axis), from_host(transform.z_axis)},
          from_host(transform.origin)};
}

template <class T>
COLLIDRA_INLINE result<void> check_rotation(const quat<T>& q) {
  if (q.x != 0 || q.y != 0 || q.z != 0 || q.w != 0) return {};
  return fail(errc::invalid_argument, nowhere, "the rotation is zero");
}

/// Whether a placement mirrors. One that is singular or not finite is an error.
template <class T>
COLLIDRA_INLINE result<bool> mirrors(const placement<T>& where) {
  if (!is_finite(where.axes) || !is_finite(where.origin)) {
    return fail(errc::non_finite, nowhere, "the transform is not finite");
  }
  const double determinant =
      robust_determinant(widen(where.axes.x), widen(where.axes.y), widen(where.axes.z));
  if (determinant == 0)
    return fail(errc::singular_transform, nowhere, "the transform flattens the collider");
  return determinant < 0;
}

template <class Source, class T>
bool stays_finite(const Source& source, const placement<T>& where) {
  if (is_empty(source)) return true;
  const bounds<T> box = on_active_backend([&](auto tag) { return root_bounds(tag, source); });
  const vec3<T> extent = max_each(abs(box.lo), abs(box.hi));
  const matrix3<T> abs_axes{abs(where.axes.x), abs(where.axes.y), abs(where.axes.z)};
  return is_finite(times(abs_axes, extent) + abs(where.origin));
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Places a `bvh`, `bvh_view`, `spatial_hash` or `height_field`, which must outlive the result. It
/// takes constant time, and fails only if the transform is singular, is not finite, or takes the
/// mesh out of range.
template <class Index, class Vec = typename Index::vector_type>
result<placed_index<Index>> place(const Index& index COLLIDRA_LIFETIMEBOUND,
                                  const affine<Vec>& transform) {
  using namespace detail;
  using scalar = scalar_t<Vec>;
  static_assert(std::is_same_v<plain_t<decltype(unplaced(index_access::tree_of(index)))>,
                               tree_source_t<Index>> &&
                    std::is_same_v<typename Index::scalar_type, scalar>,
                "place takes an index that is not yet placed, and a transform of its scalar type");
  const placement<scalar> where = placement_of(transform);
  const result<bool> is_mirrored = mirrors(where);
  if (!is_mirrored) return is_mirrored.error();
  if (!stays_finite(index_access::tree_of(index), where)) {
    return fail(errc::not_representable, nowhere, "the transform takes the collider out of range");
  }
  return private_access::make<placed_index<Index>>(index, where, *is_mirrored);
}

/// Scales along the mesh's own axes, then rotates and moves.
template <class Index, class Vec = typename Index::vector_type>
result<placed_index<Index>> place(
    const Index& index COLLIDRA_LIFETIMEBOUND, const pose<Vec>& where,
    const detail::exactly<vector_t<Vec>>& scale = vector_traits<Vec>::make(1, 1, 1)) {
  if (auto valid = detail::check_rotation(where.rotation); !valid) return valid.error();
  return place(index, to_affine(where, scale));
}

/// A temporary index would leave the result dangling.
template <class Index, class... Where>
void place(const Index&& index, const Where&... where) = delete;

}  // namespace COLLIDRA_ISA
}  // namespace collidra
