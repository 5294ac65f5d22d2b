// Which closed shells lie inside which, and so are cavities.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/id_table.hpp"
#include "../../../core/detail/lazy_optional.hpp"
#include "../predicates/winding_number.hpp"
#include "containing_boxes.hpp"
#include "shell_tree.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct closed_shell {
  span<const std::uint32_t> ids;
  bounds<double> box;
  double volume;  ///< Six times the true one, and negative if its first triangle faces inward.
  bool is_cavity = false;
};

enum class triangle_boundary : std::uint8_t { included, excluded };

/// An exact segment-triangle test. A segment that only ends on the triangle does not cross it.
inline bool segment_crosses_triangle(const dvec3& from, const dvec3& to,
                                     const corners<double>& triangle, triangle_boundary boundary) {
  const auto& [a, b, c] = triangle;
  const double start = height_over(a, b, c, from), end = height_over(a, b, c, to);
  if (!(minimum(start, end) < 0 && maximum(start, end) > 0)) return false;
  const crossing where = find_crossing(from, to - from, triangle);
  const bool is_on_boundary =
      where.barycentric[0] == 0 || where.barycentric[1] == 0 || where.barycentric[2] == 0;
  return where.is_inside() && !(is_on_boundary && boundary == triangle_boundary::excluded);
}

inline bool has_edge_through(const corners<double>& one, const corners<double>& other,
                             triangle_boundary boundary) {
  return segment_crosses_triangle(one.a, one.b, other, boundary) ||
         segment_crosses_triangle(one.b, one.c, other, boundary) ||
         segment_crosses_triangle(one.c, one.a, other, boundary);
}

/// Each shell's winding must be consistent, but may face either way. Equal positions must have one
/// number.
template <class Alloc>
class shell_nesting {
public:
  shell_nesting(const mesh_view<dvec3>& mesh, const Alloc& allocator)
      : mesh_(mesh),
        trees_(allocator),
        tree_of_(allocator),
        sorted_(allocator),
        last_tested_(allocator) {}

  /// Sorts the shells, largest first, and sets `is_cavity` where the smallest shell around one is
  /// no cavity. Returns `false` when memory runs out.
  [[nodiscard]] bool mark_cavities(span<closed_shell> shells) {
    if (shells.size() < 2) return true;
    const Alloc allocator = last_tested_.get_allocator();
    buffer<bounds<double>, Alloc> boxes(allocator);
    if (!boxes.reserve(shells.size()) || !tree_of_.resize(shells.size(), no_id) ||
        !sorted_.reserve(mesh_.triangle_count()) || !last_tested_.resize(mesh_.point_count(), 0)) {
      return false;
    }
    std::sort(shells.begin(), shells.end(), [](const closed_shell& a, const closed_shell& b) {
      const double first = abs(a.volume), second = abs(b.volume);
      return first != second ? first > second : a.ids[0] < b.ids[0];
    });
    for (const closed_shell& shell : shells) boxes.push_reserved(shell.box);
    containing_boxes<Alloc> larger(allocator);
    if (!larger.build(boxes)) return false;

    for (closed_shell& inner : shells) {
      bool has_memory = true;
      std::uint32_t original = no_id;
      const std::uint32_t around = larger.find_last(inner.box, [&](std::uint32_t outer) {
        if (is_copy(inner, shells[outer])) {
          original = outer;
          return true;
        }
        has_memory = has_memory && build_once(outer, shells[outer]);
        return has_memory && encloses(trees_[tree_of_[outer]], inner);
      });
      if (!has_memory) return false;
      // A copy lies in whatever its original does, which spares a test of every pair of copies.
      inner.is_cavity = around != no_id && shells[around].is_cavity == (around == original);
      larger.add_next();
    }
    return true;
  }

private:
  using tree = shell_tree<Alloc>;

  /// Whether they have the same triangles, in any order and however wound.
  bool is_copy(const closed_shell& one, const closed_shell& other) {
    if (one.ids.size() != other.ids.size() || one.box.lo != other.box.lo ||
        one.box.hi != other.box.hi)
      return false;
    sorted_.clear();
    for (const closed_shell* shell : {&one, &other}) {
      for (const std::uint32_t id : shell->ids) {
        sorted_.push_reserved(mesh_.triangle(id));
        std::sort(sorted_.back().begin(), sorted_.back().end(), ascending());
      }
      std::sort(sorted_.end() - shell->ids.size(), sorted_.end(), ascending());
    }
    const triangle_indices* const middle = sorted_.data() + one.ids.size();
    return std::equal(middle, middle + one.ids.size(), sorted_.begin());
  }

  /// A shell gets its tree when it is first asked what it encloses.
  bool build_once(std::uint32_t number, const closed_shell& shell) {
    if (tree_of_[number] != no_id) return true;
    tree_of_[number] = static_cast<std::uint32_t>(trees_.size());
    return trees_.push_back(tree(trees_.get_allocator())) && trees_.back().build(mesh_, shell.ids);
  }

  /// Point in polyhedron, by winding number. Nothing for a point on the surface.
  static lazy_optional<bool, Alloc> contains_point(tree& outer, const dvec3& point) {
    // The surface is tried first, since a ray along it may graze any number of triangles.
    const auto holds_point = [&](const corners<double>& triangle) {
      const auto& [a, b, c] = triangle;
      return point == a || point == b || point == c ||
             (height_over(a, b, c, point) == 0 && winding_step(point, triangle).is_on_triangle);
    };
    if (outer.any_near({point, point, point}, tree::coplanar::included, holds_point))
      return std::nullopt;
    std::int64_t winding = 0;
    const corners<double> ray{point, point, {outer.box().hi.x, point.y, point.z}};
    outer.any_near(ray, tree::coplanar::excluded, [&](const corners<double>& triangle) {
      winding += winding_step(point, triangle).sign;
      return false;
    });
    return winding != 0;
  }

  enum class verdict : std::uint8_t { undecided, has_point_inside, has_point_outside };

  /// Tests those of a triangle's corners that this pair of shells has not.
  verdict test_corners(tree& outer, std::uint32_t id) {
    verdict found = verdict::undecided;
    for (const std::uint32_t corner : mesh_.triangle(id)) {
      if (std::exchange(last_tested_[corner], pair_number_) == pair_number_) continue;
      const auto is_within = contains_point(outer, mesh_.point(corner));
      if (!is_within.has_value()) continue;
      if (!*is_within) return verdict::has_point_outside;
      found = verdict::has_point_inside;
    }
    return found;
  }

  /// Whether a triangle of a shell that has a point inside `outer` leads out of it. A shell is
  /// connected, so only the corners of a triangle that may touch the surface need a test.
  bool leads_out(tree& outer, std::uint32_t id) {
    const corners<double> inner = corners_of(mesh_, id);
    bool may_touch =
        lies_in_axis_plane(bounds_of(inner));  // The search skips what lies in its plane.
    const auto crosses = [&](const corners<double>& triangle) {
      may_touch = true;
      // Where a cavity lies flush against a wall, the wall's edges touch its triangles' boundaries.
      return has_edge_through(inner, triangle, triangle_boundary::included) ||
             has_edge_through(triangle, inner, triangle_boundary::excluded);
    };
    return outer.any_near(inner, tree::coplanar::excluded, crosses) ||
           (may_touch && test_corners(outer, id) == verdict::has_point_outside);
  }

  // Points alone would take a beam with its ends in two towers for a cavity, so edges count too.
  // They come second, since they are slowest where shells coincide, and there no point is inside.
  bool encloses(tree& outer, const closed_shell& inner) {
    ++pair_number_;
    verdict first = verdict::undecided;
    for (std::size_t i = 0; i < inner.ids.size() && first == verdict::undecided; ++i)
      first = test_corners(outer, inner.ids[i]);
    return first == verdict::has_point_inside &&
           std::none_of(inner.ids.begin(), inner.ids.end(),
                        [&](std::uint32_t id) { return leads_out(outer, id); });
  }

  mesh_view<dvec3> mesh_;
  buffer<tree, Alloc> trees_;
  buffer<std::uint32_t, Alloc> tree_of_;    // By shell.
  buffer<triangle_indices, Alloc> sorted_;  // Scratch for `is_copy`.
  // By point, so that each is tested once for a pair of shells.
  buffer<std::uint64_t, Alloc> last_tested_;
  std::uint64_t pair_number_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
