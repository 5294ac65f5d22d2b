// A tree over one shell's triangles, to find those that a point, a segment or a triangle may touch.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/lazy_optional.hpp"
#include "../tree/box_array.hpp"
#include "oriented_bounds.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

inline bool lies_in_axis_plane(const bounds<double>& box) {
  return box.lo.x == box.hi.x || box.lo.y == box.hi.y || box.lo.z == box.hi.z;
}

/// The axis-aligned boxes of a fan's triangles overlap one another and all that is near. So a
/// subtree that searches keep entering gets an oriented box as well.
template <class Alloc>
class shell_tree {
public:
  /// Whether a search wants the triangles that lie in one axis-aligned plane with its own.
  enum class coplanar : std::uint8_t { included, excluded };

  explicit shell_tree(const Alloc& allocator)
      : triangles_(allocator), blocks_(allocator), subtrees_(allocator) {}

  /// Call it once, with at least one triangle. Returns `false` when memory runs out.
  [[nodiscard]] bool build(const mesh_view<dvec3>& mesh, span<const std::uint32_t> ids) {
    buffer<bounds<double>, Alloc> boxes(blocks_.get_allocator());
    if (!triangles_.reserve(ids.size()) || !boxes.reserve(ids.size())) return false;
    for (const std::uint32_t id : ids) {
      triangles_.push_reserved(corners_of(mesh, id));
      boxes.push_reserved(bounds_of(triangles_.back()));
      box_ = merged(box_, boxes.back());
    }
    auto blocks = build_tree_over(box_array<double>{boxes}, blocks_.get_allocator());
    if (!blocks) return false;
    blocks_ = std::move(*blocks);
    return ids.size() < fewest_oriented ||
           subtrees_.resize(blocks_.size() * (sizeof(cache_line) / link_unit));
  }

  const bounds<double>& box() const { return box_; }

  /// Whether `test(triangle)` holds for one of the triangles that may touch `probe`, which must lie
  /// within `box()`. Stops at the first.
  template <class Test>
  bool any_near(const corners<double>& probe, coplanar wanted, const Test& test) {
    return search(root_link, {probe, bounds_of(probe), wanted}, test);
  }

private:
  /// Fitting an oriented box pays only for a shell of this many triangles, after this many visits.
  static constexpr std::uint32_t fewest_oriented = 64, visits_before_fitting = 32;

  struct subtree {
    std::uint32_t visits = 0;
    lazy_optional<oriented_bounds, Alloc> oriented;
  };

  struct query {
    const corners<double>& probe;
    bounds<double> box;
    coplanar wanted;

    bool may_want(const bounds<double>& other) const {
      return boxes_overlap(box, other) &&
             (wanted == coplanar::included || !lies_in_axis_plane(merged(box, other)));
    }
  };

  template <class Test>
  bool search(tree_link link, const query& sought, const Test& test) {
    if (is_leaf(link)) {
      for (const std::uint32_t number : ids_in_leaf(blocks_.data(), link)) {
        if (sought.may_want(bounds_of(triangles_[number])) && test(triangles_[number])) return true;
      }
      return false;
    }
    const auto& parent = block_at<node<double>>(blocks_.data(), link);
    for (unsigned lane = 0; lane < tree_width && parent.links[lane] != no_link; ++lane) {
      const tree_link child = parent.links[lane];
      if (sought.may_want(lane_of(parent.boxes, lane)) && may_touch(child, sought.probe) &&
          search(child, sought, test))
        return true;
    }
    return false;
  }

  bool may_touch(tree_link link, const corners<double>& probe) {
    if (subtrees_.empty()) return true;
    subtree& entered = subtrees_[offset_of(link) / link_unit];
    if (!entered.oriented) {
      if (++entered.visits < visits_before_fitting) return true;
      entered.oriented.emplace([&](const auto& visit) { for_each_triangle(link, visit); },
                               maximum(max_abs(box_.lo), max_abs(box_.hi)));
    }
    return entered.oriented->may_touch(probe);
  }

  template <class Visit>
  void for_each_triangle(tree_link link, const Visit& visit) const {
    if (is_leaf(link)) {
      for (const std::uint32_t number : ids_in_leaf(blocks_.data(), link))
        visit(triangles_[number]);
      return;
    }
    for (const tree_link child : block_at<node<double>>(blocks_.data(), link).links)
      for_each_triangle(child, visit);
  }

  buffer<corners<double>, Alloc> triangles_;
  buffer<cache_line, Alloc> blocks_;
  buffer<subtree, Alloc> subtrees_;  // By a block's offset, in link units.
  bounds<double> box_ = no_bounds<double>;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
