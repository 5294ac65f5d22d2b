// Fits a tree's oriented slabs to its triangles.
#pragma once

#include "../oriented_slabs.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Reads the leaves below a link, one at a time.
template <class T>
class leaves_below {
public:
  leaves_below(const tree_source<T>& tree, tree_link link) : tree_(tree) { stack_[0] = link; }

  /// Returns the next leaf's number of triangles, or 0 after the last.
  COLLIDRA_NOINLINE unsigned next(triangles8<T>& triangles) {
    while (pending_ != 0) {
      const tree_link link = stack_[--pending_];
      if (!is_leaf(link)) {
        const tree_link* const links = links_in(tree_, link);
        for (unsigned lane = tree_width; lane-- != 0;) stack_[pending_++] = links[lane];
      } else if (link != no_link) {
        tree_.reader->gather(tree_.mesh, block_at<leaf_ids>(tree_.blocks, link).ids, triangles);
        return leaf_size(link);
      }
    }
    return 0;
  }

private:
  const tree_source<T>& tree_;
  tree_link stack_[walk_stack_size];
  unsigned pending_ = 1;
};

/// Sets two axes, rounded to `T`, across the longest edge of the largest triangle. They stay zero
/// if it is too small or too thin to give a direction.
template <class T>
void find_slab_axes(const tree_source<T>& tree, tree_link link, unsigned lane, slabs8<T>& slabs) {
  dvec3 normal{0, 0, 0}, edges[3] = {};
  double most = 0;
  triangles8<T> triangles;
  leaves_below<T> leaves(tree, link);
  for (unsigned count = leaves.next(triangles); count != 0; count = leaves.next(triangles)) {
    for (unsigned i = 0; i < count; ++i) {
      const auto [a, b, c] = widen(lane_of(triangles, i));
      const dvec3 own = cross(b - a, c - a);
      const double size = dot(own, own);
      if (!(size > most)) continue;
      most = size;
      normal = own;
      edges[0] = b - a;
      edges[1] = c - a;
    }
  }
  edges[2] = edges[1] - edges[0];
  const dvec3* edge = edges;
  double longest = 0;
  for (const dvec3& other : edges) {
    const double squared = dot(other, other);
    if (squared > longest) edge = &other;
    longest = maximum(longest, squared);
  }
  if (!(longest > 1 / (slab_range * slab_range) && square_root(most) > longest * 0x1p-30)) return;
  // Each axis is square to the edge and to the direction before it.
  for (slab8<T>& slab : slabs.each) {
    normal = cross(normal, *edge);
    set_lane(slab.axis, lane, convert<T>(normal / length(normal)));
  }
}

/// Fits one lane to the child `link`, whose bounds are `box`. Zero axes cull nothing.
template <class T>
void fit_slab_lane(const tree_source<T>& tree, tree_link link, const bounds<T>& box,
                   slabs8<T>& slabs, unsigned lane) {
  for (slab8<T>& slab : slabs.each) {
    set_lane(slab.axis, lane, {0, 0, 0});
    slab.lo[lane] = -1;
    slab.hi[lane] = 1;
  }
  const double size = max_abs(box.hi - box.lo);
  const double farthest = maximum(max_abs(box.lo), max_abs(box.hi));
  if (link == no_link || !(size > 1 / slab_range && farthest < slab_range)) return;
  find_slab_axes(tree, link, lane, slabs);

  double lo[2] = {infinity<double>, infinity<double>};
  double hi[2] = {-infinity<double>, -infinity<double>};
  triangles8<T> triangles;
  for (leaves_below<T> leaves(tree, link); leaves.next(triangles) != 0;) {
    for (int i = 0; i < 2; ++i) {
      const dvec3 axis = widen(lane_of(slabs.each[i].axis, lane));
      double least = lo[i], most = hi[i];
      for (const auto& corner : triangles.points) {
        for (unsigned k = 0; k < tree_width; ++k) {
          const double along = dot(axis, widen(lane_of(corner, k)));
          least = minimum(least, along);
          most = maximum(most, along);
        }
      }
      lo[i] = least;
      hi[i] = most;
    }
  }
  // The share of the size is for the tolerances of the narrow phases.
  const double pad = mul(size, 0x1p-15) + mul(farthest, double{slab_rounding<T>});
  for (int i = 0; i < 2; ++i) {
    slabs.each[i].lo[lane] = static_cast<T>(lo[i] - pad);
    slabs.each[i].hi[lane] = static_cast<T>(hi[i] + pad);
  }
}

/// The tree's blocks must be writable, and its boxes fitted.
template <class T>
COLLIDRA_NOINLINE void fit_slabs(const tree_source<T>& tree, tree_link link = root_link) {
  if (tree.slab_table == 0 || is_leaf(link)) return;
  const node<T>& parent = block_at<node<T>>(tree.blocks, link);
  for (unsigned lane = 0; lane < tree_width; ++lane) {
    fit_slabs(tree, parent.links[lane]);
    if (!has_slabs(tree, link)) continue;
    fit_slab_lane(tree, parent.links[lane], lane_of(parent.boxes, lane),
                  const_cast<slabs8<T>&>(slabs_in(tree, link)), lane);
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
