// Fits a tree's oriented slabs to its triangles.
#pragma once

#include "../oriented_slabs.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class T, class Visit>
void for_each_triangle_below(const tree_source<T>& tree, tree_link link, const Visit& visit) {
  if (!is_leaf(link)) {
    for (const tree_link child : block_at<node<T>>(tree.blocks, link).links)
      for_each_triangle_below(tree, child, visit);
  } else if (link != no_link) {
    triangles8<T> triangles;
    tree.reader->gather(tree.mesh, block_at<leaf_ids>(tree.blocks, link).ids, triangles);
    for (unsigned lane = 0; lane < leaf_size(link); ++lane) {
      const corners<T> own = lane_of(triangles, lane);
      visit(corners<double>{widen(own.a), widen(own.b), widen(own.c)});
    }
  }
}

/// Sets two axes across the longest edge of the largest triangle. They stay zero if it is too thin
/// to give a direction.
template <class T>
void find_slab_axes(const tree_source<T>& tree, tree_link link, dvec3 (&axes)[2]) {
  dvec3 normal{0, 0, 0}, edge{0, 0, 0};
  for_each_triangle_below(tree, link, [&](const corners<double>& t) {
    const dvec3 own = cross(t.b - t.a, t.c - t.a);
    if (!(dot(own, own) > dot(normal, normal))) return;
    normal = own;
    edge = t.b - t.a;
    if (max_abs(t.c - t.b) > max_abs(edge)) edge = t.c - t.b;
    if (max_abs(t.a - t.c) > max_abs(edge)) edge = t.a - t.c;
  });
  if (!(length(normal) > dot(edge, edge) * 0x1p-30)) return;
  const dvec3 in_plane = cross(normal, edge), upward = cross(edge, in_plane);
  axes[0] = in_plane / length(in_plane);
  axes[1] = upward / length(upward);
}

/// Fits one lane to the child `link`, whose bounds are `box`. Zero axes cull nothing.
template <class T>
void fit_slab_lane(const tree_source<T>& tree, tree_link link, const bounds<T>& box,
                   slabs8<T>& slabs, unsigned lane) {
  const double size = max_abs(widen(box.hi) - widen(box.lo));
  const double farthest = maximum(max_abs(box.lo), max_abs(box.hi));
  dvec3 axes[2] = {{0, 0, 0}, {0, 0, 0}};
  double lo[2] = {-1, -1}, hi[2] = {1, 1};
  if (link != no_link && size > 1 / slab_range && farthest < slab_range) {
    find_slab_axes(tree, link, axes);
    // The share of the size is for the tolerances of the narrow phases.
    const double pad = mul(size, 0x1p-15) + mul(farthest, double{slab_rounding<T>});
    for (int i = 0; i < 2; ++i) {
      axes[i] = widen(convert<T>(axes[i]));
      lo[i] = infinity<double>;
      hi[i] = -infinity<double>;
    }
    for_each_triangle_below(tree, link, [&](const corners<double>& t) {
      for (int i = 0; i < 2; ++i) {
        const double a = dot(axes[i], t.a), b = dot(axes[i], t.b), c = dot(axes[i], t.c);
        lo[i] = minimum(lo[i], minimum(minimum(a, b), c) - pad);
        hi[i] = maximum(hi[i], maximum(maximum(a, b), c) + pad);
      }
    });
  }
  for (int i = 0; i < 2; ++i) {
    set_lane(slabs.each[i].axis, lane, convert<T>(axes[i]));
    slabs.each[i].lo[lane] = static_cast<T>(lo[i]);
    slabs.each[i].hi[lane] = static_cast<T>(hi[i]);
  }
}

/// The tree's blocks must be writable, and its boxes fitted.
template <class T>
void fit_slabs(const tree_source<T>& tree, tree_link link = root_link) {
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
