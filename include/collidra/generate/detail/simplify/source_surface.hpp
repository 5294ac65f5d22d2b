// The unchanging source, and the proof that a new triangle stays near it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../../../query/closest_point.hpp"
#include "../../../spatial/bvh.hpp"
#include "corner_table.hpp"
#include "cover.hpp"

namespace collidra::detail::simplifying {
inline namespace COLLIDRA_ISA {

template <class Alloc>
class source_surface {
public:
  span<const dvec3> points;
  span<const triangle_indices> triangles;
  span<const std::uint32_t> kinds;

  source_surface(span<const dvec3> all_points, span<const triangle_indices> all_triangles,
                 span<const std::uint32_t> all_kinds, const Alloc& allocator)
      : points(all_points),
        triangles(all_triangles),
        kinds(all_kinds),
        twins_(allocator),
        narrow_points_(allocator) {}

  /// `mesh` has had no collapse yet.
  result<void> build(const corner_table<Alloc>& mesh, const bounds<double>& box,
                     const parallel_for& threads) {
    if (!twins_.reserve(mesh.corners.size()) || !narrow_points_.reserve(points.size())) {
      return out_of_memory();
    }
    for (const auto& corner : mesh.corners) twins_.push_reserved(corner.twin);
    // The tree only suggests triangles, so `float` serves every host.
    center_ = (box.lo + box.hi) * 0.5;
    const double size = max_abs(box.hi - box.lo);
    to_tree_ = 1 / maximum(size, proof_rounding);
    for (const dvec3& point : points) narrow_points_.push_reserved(in_tree(point));
    auto tree = build_bvh(view_mesh(narrow_points_, triangles),
                          {bvh_layout::full, bvh_quality::high, threads}, twins_.get_allocator());
    if (!tree) return tree.error();
    tree_.emplace(own_tree{std::move(*tree)});
    return {};
  }

  COLLIDRA_INLINE corners<double> shape_of(std::uint32_t t) const {
    return {points[triangles[t][0]], points[triangles[t][1]], points[triangles[t][2]]};
  }

  /// The nearest triangle that `keep` accepts, or `no_id`. It may be a little beyond `reach`.
  template <class Filter>
  std::uint32_t nearest(const dvec3& point, double reach, const Filter& keep) const {
    // The filter's type is erased, so that the query is compiled once.
    query_options typed{keep};
    query_options options{erase_filter(typed)};
    options.max_distance = mul(reach, to_tree_) + 0x1p-22;
    const auto best =
        find_nearest_triangle(index_access::tree_of(tree_->index), in_tree(point), options);
    return best.key == no_key ? no_id : triangle_in(best.key);
  }

  /// A triangle of the same kind as `start` that is within the limit of `point`, and is left in
  /// `found`. `no_id` if none is found.
  std::uint32_t locate(const dvec3& point, std::uint32_t start, double allowed,
                       target_triangle& found) const {
    // Most points are a few steps from the last one.
    std::uint32_t at = start, before = no_id;
    for (int step = 0;; ++step) {
      found.set(shape_of(at));
      const auto seen = found.project(point);
      const std::uint32_t twin = found.is_under(seen) ? no_id : twins_[3 * at + seen.exit()];
      const bool has_arrived = twin == no_id || twin / 3 == before;
      // Among slivers, any that is near serves as well as the one below.
      if (has_arrived || step >= 3) {
        if (found.offset_to(seen).squared <= (has_arrived ? allowed : allowed / 16)) return at;
      }
      // One that is only just near enough would leave a proof no room, so the tree is asked.
      if (has_arrived || step == 16) break;
      before = at;
      at = twin / 3;
    }
    at = nearest(point, square_root(allowed),
                 [&](std::uint32_t t) { return kinds[t] == kinds[start]; });
    if (at == no_id) return no_id;
    found.set(shape_of(at));
    return found.offset_to(point).squared <= allowed ? at : no_id;
  }

  /// A triangle of the kind of `start`, near the centre of `shape`, that faces as `normal` does.
  /// `no_id` if there is none.
  std::uint32_t find_under(const corners<double>& shape, const dvec3& normal, std::uint32_t start,
                           double allowed) const {
    const dvec3 center = (shape.a + shape.b + shape.c) * (1.0 / 3);
    target_triangle found;
    const std::uint32_t under = locate(center, start, allowed, found);
    const auto agrees = [&](std::uint32_t t) {
      const corners<double> other = shape_of(t);
      return kinds[t] == kinds[start] &&
             dot(cross(other.b - other.a, other.c - other.a), normal) > 0;
    };
    if (under == no_id || dot(normal, normal) == 0 || agrees(under)) return under;
    return nearest(center, square_root(allowed), agrees);
  }

  /// Whether all of `shape` is within the limit of the triangles of the kind of `start`.
  bool covers(const corners<double>& shape, std::uint32_t start, proof_limit& limit,
              std::size_t most_steps) const {
    walker targets{*this, start, limit.allowed, {}};
    return cover_proof<walker>(targets, limit, most_steps).covers(shape);
  }

private:
  struct walker {
    const source_surface& source;
    std::uint32_t at;
    double allowed;
    target_triangle found;

    const target_triangle* locate(const dvec3& point) {
      at = source.locate(point, at, allowed, found);
      return at == no_id ? nullptr : &found;
    }
    static bool keep() { return true; }
  };

  vec3<float> in_tree(const dvec3& point) const {
    return convert<float>((point - center_) * to_tree_);
  }

  buffer<std::uint32_t, Alloc> twins_;
  buffer<vec3<float>, Alloc> narrow_points_;
  /// Wrapped, so that the members of its `optional` belong to this instruction set.
  struct own_tree {
    bvh<vec3<float>, Alloc> index;
  };
  std::optional<own_tree> tree_;
  dvec3 center_ = {};
  double to_tree_ = 1;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
