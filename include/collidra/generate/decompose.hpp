// Approximate convex decomposition: a few convex hulls that stand in for a mesh.
#pragma once

#include <cstddef>
#include <utility>

#include "../core/parallel_for.hpp"
#include "../core/progress.hpp"
#include "../solid/convex_hull.hpp"
#include "detail/decompose/builder.hpp"

namespace collidra {

struct decompose_options {
  std::size_t max_pieces = 16;  ///< At least 1.
  std::size_t max_points = 32;  ///< For each piece. At least 4.
  /// An error that is good enough, in the mesh's units: no more pieces are spent than reach it.
  double tolerance = 0;
  /// Whether every triangle must lie within the pieces. The excess is then somewhat larger.
  bool encloses_source = false;
  /// Where the work runs. The result is the same on any number of threads, and only the calling one
  /// uses the allocator.
  parallel_for threads = {};
  progress_callback progress = {};
};

/// Convex pieces, made by `decompose`. It owns them, and moves but does not copy. Distances are in
/// the mesh's units.
template <class Vec, class Alloc = default_allocator<>>
class decomposition {
public:
  using vector_type = Vec;

  COLLIDRA_INLINE decomposition(decomposition&& other) noexcept
      : hulls_(std::move(other.hulls_)), excess_(other.excess_), missing_(other.missing_) {}
  COLLIDRA_ASSIGN_BY_MOVE(decomposition);

  /// Each has a volume. They may overlap, and stay where they are when this is moved.
  COLLIDRA_INLINE span<const convex_hull<Vec, Alloc>> pieces() const COLLIDRA_LIFETIMEBOUND {
    return hulls_;
  }

  /// How far the outer surface of the pieces' union gets from the mesh's solid.
  COLLIDRA_INLINE double excess() const { return excess_; }
  /// How far the mesh's triangles get from the pieces.
  COLLIDRA_INLINE double missing() const { return missing_; }
  /// The larger of those two, which is what `tolerance` is compared with.
  COLLIDRA_INLINE double distance() const { return detail::maximum(excess_, missing_); }

private:
  friend detail::private_access;

  COLLIDRA_INLINE decomposition(buffer<convex_hull<Vec, Alloc>, Alloc>&& hulls, double most_excess,
                                double most_missing)
      : hulls_(std::move(hulls)), excess_(most_excess), missing_(most_missing) {}

  buffer<convex_hull<Vec, Alloc>, Alloc> hulls_;
  double excess_, missing_;
};

inline namespace COLLIDRA_ISA {

/// Convex hulls that fit a mesh as closely as the budgets allow. The mesh may be open, inside out
/// or overlap itself, and is not borrowed. Fails as `validate_mesh` does, or with `no_triangles`,
/// `no_volume` if it all lies in one plane, `invalid_argument` for a bad option, or `cancelled`.
template <class Vec, class Alloc = default_allocator<>>
result<decomposition<vector_t<Vec>, Alloc>> decompose(const mesh_view<Vec>& mesh,
                                                      const decompose_options& options = {},
                                                      const Alloc& allocator = Alloc()) {
  using namespace detail;
  if (options.max_pieces == 0)
    return fail(errc::invalid_argument, nowhere, "a budget of 0 pieces allows no result");
  if (options.max_points < 4) {
    return fail(errc::invalid_argument, nowhere, "a budget of ", options.max_points,
                " points is below the 4 of a tetrahedron");
  }
  if (!is_finite(options.tolerance) || options.tolerance < 0)
    return fail(errc::invalid_argument, nowhere, "the tolerance must be finite, and not negative");
  if (auto valid = validate_mesh(mesh); !valid) return valid.error();

  auto made = decomposition_builder<vector_t<Vec>, Alloc, decompose_options>(options, allocator)
                  .build(mesh);
  if (!made) return made.error();
  return private_access::make<decomposition<vector_t<Vec>, Alloc>>(std::move(made->hulls),
                                                                   made->excess, made->missing);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
