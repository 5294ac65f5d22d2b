// From a mesh to its hulls and their error.
#pragma once

#include <cstddef>
#include <utility>

#include "../../../core/progress.hpp"
#include "finish.hpp"
#include "measure.hpp"
#include "start.hpp"

namespace collidra::detail {

inline namespace COLLIDRA_ISA {

template <class Vec, class Alloc>
struct decomposition_parts {
  buffer<convex_hull<Vec, Alloc>, Alloc> hulls;
  double excess, missing;
};

template <class Vec, class Alloc, class Options>
class decomposition_builder {
public:
  using parts = decomposition_parts<Vec, Alloc>;

  decomposition_builder(const Options& options, const Alloc& allocator)
      : options_(options),
        allocator_(allocator),
        unit_(allocator),
        made_{buffer<convex_hull<Vec, Alloc>, Alloc>(allocator), 0, 0} {}

  template <class AnyVec>
  result<parts> build(const mesh_view<AnyVec>& mesh) {
    if (auto loaded = load_unit_mesh(mesh, allocator_, unit_); !loaded) return loaded.error();
    if (!report(0)) return cancelled();
    const auto tree =
        build_bvh(view_mesh(unit_.rounded, unit_.whole.triangles),
                  {bvh_layout::full, bvh_quality::high, options_.threads}, allocator_);
    if (!tree) return tree.error();
    const auto solid = build_winding_solid(*tree, allocator_);
    if (!solid) return solid.error();
    if (auto found = find_pieces(source_solid<Alloc>(*solid)); !found) return found.error();
    if (!report(1)) return cancelled();
    made_.excess /= unit_.frame.scale;
    made_.missing /= unit_.frame.scale;
    return std::move(made_);
  }

private:
  bool report(double done) {
    done_ = maximum(done_, done);
    is_cancelled_ = !options_.progress(done_);
    return !is_cancelled_;
  }

  /// Queries to spend on each piece. A mesh of few triangles has few good cuts to find.
  std::uint64_t effort() const {
    const auto count = static_cast<double>(unit_.whole.triangles.size());
    return static_cast<std::uint64_t>(mul(clamped(square_root(count), 16, 64), 56));
  }

  double rounding() const {
    return mul(unit_.largest_coordinate, 2 * double{epsilon<scalar_t<Vec>>}) + 0x1p-30;
  }

  /// Whether the excess is above `target`, and not from thickening or enclosing, which no cut
  /// mends.
  bool was_missed(double target) const {
    const double thickening = maximum(negligible_error, 4 * rounding());
    return !options_.encloses_source && peak_.depth > mul(maximum(target, thickening), 1.1);
  }

  result<void> find_pieces(const source_solid<Alloc>& source) {
    const std::size_t most_pieces = minimum(options_.max_pieces, std::size_t{1} << 16);
    split_search<Alloc> search(source, most_pieces, minimum(options_.max_points, 64), allocator_);
    bool is_single = most_pieces == 1;
    if (!is_single && !test_convexity(source, unit_.whole, allocator_, is_single))
      return out_of_memory();
    if (is_single)
      return finish(
          source, 1, [&](std::size_t) -> auto& { return unit_.whole; });
    if (!add_shells(unit_, 2 * most_pieces + 32, allocator_, search)) return out_of_memory();

    // The search's errors are estimates. If it stops too soon, it is shown the excess that it
    // missed, or else aims lower.
    const double tolerance = mul(options_.tolerance, unit_.frame.scale);
    std::size_t corrections_left = 8 + most_pieces / 4;
    for (double target = maximum(mul(tolerance, 0.9), negligible_error);;) {
      const double from = done_;
      const auto go_on = [&](double share) {
        return report(from + mul(share, mul(1 - from, 0.9)));
      };
      if (!search.run(target, effort(), go_on))
        return is_cancelled_ ? cancelled() : out_of_memory();
      auto finished = finish(
          source, search.size(), [&](std::size_t i) -> auto& { return search[i]; });
      if (!finished || maximum(made_.excess, made_.missing) <= tolerance ||
          search.worst_error() > target) {
        return finished;
      }
      if (was_missed(target) && corrections_left > 0) {
        --corrections_left;
        if (!search.correct(peak_)) return out_of_memory();
      } else if (target > negligible_error) {
        target = maximum(mul(target, 0.75), negligible_error);
      } else {
        return finished;
      }
    }
  }

  template <class PieceAt>
  result<void> finish(const source_solid<Alloc>& source, std::size_t count,
                      const PieceAt& piece_at) {
    piece_finisher<Alloc> finisher({options_.max_points, rounding(), options_.encloses_source},
                                   allocator_);
    buffer<dvec3, Alloc> corners(allocator_);
    buffer<polytope<Alloc>, Alloc> shapes(allocator_);
    made_.hulls.clear();
    for (std::size_t i = 0; i < count; ++i) {
      if (!report(done_)) return cancelled();
      if (!finisher.finish(piece_at(i).points, corners) ||
          !shapes.push_back(polytope<Alloc>(allocator_))) {
        return out_of_memory();
      }
      if (auto added = add_hull(corners, shapes.back()); !added) return added;
    }
    missing_search<Alloc> missing(shapes, allocator_);
    for (std::size_t i = 0; i < count; ++i) {
      if (!missing.add(piece_at(i), shapes[i])) return out_of_memory();
    }
    made_.missing = missing.furthest();
    if (!measure_excess<Alloc>(source, shapes, allocator_, peak_)) return out_of_memory();
    made_.excess = peak_.depth;
    return {};
  }

  /// `shape` gets the hull as the host does, rounded, so that it is what is measured.
  result<void> add_hull(span<const dvec3> corners, polytope<Alloc>& shape) {
    buffer<Vec, Alloc> points(allocator_);
    for (const dvec3& corner : corners) {
      if (!points.push_back(to_host<Vec>(unit_.frame.from_unit(corner)))) return out_of_memory();
    }
    auto hull = build_hull(points, {}, allocator_);
    if (!hull && hull.error().code == errc::out_of_memory) return hull.error();
    if (!hull || hull->dimension() < 3)
      return fail(errc::not_representable, nowhere, "a piece does not fit the scalar type");
    const auto at = [&](std::uint32_t number) {
      return unit_.frame.to_unit(widen(from_host(hull->points()[number])));
    };
    for (const auto& [a, b, c] : hull->triangles()) {
      if (!shape.add({at(a), at(b), at(c)})) return out_of_memory();
    }
    if (!made_.hulls.push_back(std::move(*hull))) return out_of_memory();
    return {};
  }

  const Options& options_;
  Alloc allocator_;
  unit_mesh<Alloc> unit_;
  parts made_;
  excess_peak peak_{};
  double done_ = 0;
  bool is_cancelled_ = false;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
