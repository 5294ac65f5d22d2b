// The supporting feature of a convex shape: the face, edge or vertex that it turns toward a
// contact.
#pragma once

#include <cstdint>

#include "../../../core/detail/id_table.hpp"
#include "../../../geometry/detail/convex/convex.hpp"
#include "supporting_face.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A name made of two numbers, which another pair shares only by chance.
COLLIDRA_INLINE std::uint32_t name_of(std::uint32_t first, std::uint32_t second) {
  return static_cast<std::uint32_t>(mix_hash(0, std::uint64_t{first} << 32 | second));
}

/// Of the core of a shape.
class feature {
public:
  /// A face with more corners is thinned out evenly.
  static constexpr std::uint32_t capacity = 32;

  dvec3 points[capacity];
  std::uint32_t names[capacity];
  std::uint32_t count = 0;
  /// Of length 1, with the points anticlockwise about it. Zero for a feature with no area.
  dvec3 normal = {0, 0, 0};

  feature() = default;

  /// A triangle with the unit normal `front`.
  feature(const corners<double>& triangle, const dvec3& front, std::uint32_t owner)
      : normal(front), center_{0, 0, 0}, owner_(owner) {
    add_moved(triangle.a, 0);
    add_moved(triangle.b, 1);
    add_moved(triangle.c, 2);
  }

  /// Becomes the one toward the unit vector `direction`, with the shape's centre put at `center`.
  /// The names of its vertices differ from those of any other `owner`. `size` is that of the
  /// smaller shape in the contact. A hull's `facet`, if it is known, saves the search.
  COLLIDRA_LAZY COLLIDRA_NOINLINE void find(const convex& shape, const dvec3& direction,
                                            const dvec3& center, std::uint32_t owner, double size,
                                            std::uint32_t facet = no_facet) {
    shape_ = &shape;
    center_ = center;
    owner_ = owner;
    count = 0;
    normal = {0, 0, 0};
    const dvec3 local = transposed_times(shape.axes, direction);
    switch (shape.kind) {
      case convex_kind::segment: add_segment(); break;
      case convex_kind::triangle: COLLIDRA_ASSERT(false); break;
      case convex_kind::box: add_box_face(local, direction); break;
      case convex_kind::cylinder:
      case convex_kind::cone:
        add_cap_or_side(shape.is_rigid ? local : normalized(local), direction);
        break;
      case convex_kind::ellipsoid: add_drawn_out_point(local); break;
      case convex_kind::hull:
        if (!add_lone_triangle(facet)) add_hull_face(local, direction, size);
        break;
    }
  }

  /// The largest extent along an axis.
  double size() const {
    dvec3 lo = points[0], hi = points[0];
    for (std::uint32_t i = 1; i < count; ++i) {
      lo = min_each(lo, points[i]);
      hi = max_each(hi, points[i]);
    }
    return max_abs(hi - lo);
  }

  /// A clip along a tiny edge could go in any direction, and one to a sliver would pass its tips.
  /// So the edge goes, and the sliver becomes an edge.
  COLLIDRA_LAZY COLLIDRA_NOINLINE void drop_detail(double least) {
    const auto apart = [&](std::uint32_t a, std::uint32_t b) {
      return max_abs(points[a] - points[b]);
    };
    const auto farthest_from = [&](std::uint32_t from) {
      highest_score best{from};
      for (std::uint32_t i = 0; i < count; ++i) best.offer(i, apart(from, i));
      return best.number;
    };
    const std::uint32_t from = farthest_from(0), to = farthest_from(from);
    double width = 0;
    for (std::uint32_t i = 0; i < count; ++i)
      width = maximum(width, max_abs(cross(points[to] - points[from], points[i] - points[from])));
    const bool is_sliver = width <= mul(least, apart(from, to));

    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (is_sliver && i != from && i != to) continue;
      if (kept != 0 && minimum(apart(i, 0), apart(i, kept - 1)) <= least) continue;
      points[kept] = points[i];
      names[kept++] = names[i];
    }
    count = kept;
    if (count < 3) normal = {0, 0, 0};
  }

private:
  COLLIDRA_INLINE void add_moved(const dvec3& offset, std::uint32_t number) {
    points[count] = center_ + offset;
    names[count++] = name_of(owner_, number);
  }

  COLLIDRA_INLINE void add(const dvec3& local, std::uint32_t number) {
    add_moved(times(shape_->axes, local), number);
  }

  void add_segment() {
    add_moved(-shape_->axes.y, 0);
    if (!shape_->is_point()) add_moved(shape_->axes.y, 1);
  }

  /// The support point of each end.
  void add_drawn_out_point(const dvec3& local) {
    const dvec3 out = normalized(local) * shape_->half.x,
                end{0, shape_->half.y - shape_->half.x, 0};
    add(out - end, 0);
    if (end.y > 0) add(out + end, 1);
  }

  /// The axis of a sheared box's face, chosen as a hull's is.
  int sheared_face(const dvec3& local, const dvec3& direction) const {
    const auto& [x, y, z] = shape_->axes;
    const int level =
        max_axis(-abs(dvec3{local.x / length(x), local.y / length(y), local.z / length(z)}));
    dvec3 alignments{-2, -2, -2};
    for (const int axis : {(level + 1) % 3, (level + 2) % 3}) {
      dvec3 own{0, 0, 0};
      own[axis] = local[axis] >= 0 ? 1 : -1;
      alignments[axis] = dot(shape_->world_normal(own), direction);
    }
    return max_axis(alignments);
  }

  void add_box_face(const dvec3& local, const dvec3& direction) {
    const int face = shape_->is_rigid ? max_axis(abs(local)) : sheared_face(local, direction);
    const auto w = static_cast<unsigned>(face), u = (1U << w) & 3, v = (1U << u) & 3;
    const dvec3 axes[] = {shape_->axes.x, shape_->axes.y, shape_->axes.z};
    const double half[] = {shape_->half.x, shape_->half.y, shape_->half.z};
    const double toward[] = {local.x, local.y, local.z};
    const bool is_high = toward[w] >= 0;
    const dvec3 middle = axes[w] * mul(half[w], 2 * int{is_high} - 1);
    const dvec3 along_u = axes[u] * half[u], along_v = axes[v] * half[v];
    // A corner's number has a bit for each axis on whose high side it lies.
    const std::uint32_t first = std::uint32_t{is_high} << w;
    add_moved(middle - along_u - along_v, first);
    add_moved(middle + along_u - along_v, first | 1U << u);
    add_moved(middle + along_u + along_v, first | 1U << u | 1U << v);
    add_moved(middle - along_u + along_v, first | 1U << v);
    if (half[u] > 0 && half[v] > 0)
      normal = shape_->is_rigid ? axes[w] : normalized(cross(axes[u], axes[v]));
  }

  void add_cap_or_side(const dvec3& local, const dvec3& direction) {
    const auto [radius, half_height, unused] = shape_->half;
    const dvec3 radial{local.x, 0, local.z}, out = normalized(radial);
    const bool is_cone = shape_->kind == convex_kind::cone;
    const dvec3 side = is_cone ? normalized(out * (2 * half_height) + dvec3{0, radius, 0}) : out;
    const double cap = is_cone || local.y < 0 ? -1 : 1;
    const bool is_side =
        shape_->is_rigid ? dot(local, side) >= mul(local.y, cap)
                         : radial != dvec3{0, 0, 0} &&
                               dot(shape_->world_normal(side) - shape_->world_normal({0, cap, 0}),
                                   direction) >= 0;
    if (is_side || (is_cone && local.y > 0)) {
      add(out * radius - dvec3{0, half_height, 0}, 0);
      add(out * (is_cone ? 0 : radius) + dvec3{0, half_height, 0}, 1);
      return;
    }
    // A cap is an octagon that stays put. If it is tilted, the corner nearest to its lowest point
    // moves there.
    constexpr double s = 0.70710678118654752, cosine_of_half_a_side = 0.92387953251128674;
    constexpr double ring[] = {1, s, 0, -s, -1, -s, 0, s, 1, s};
    bool may_move = max_abs(radial) > 0x1p-20;
    for (std::uint32_t i = 0; i < 8; ++i) {
      const dvec3 corner{ring[i], 0, ring[i + 2]};
      const bool moves = may_move && dot(corner, out) > cosine_of_half_a_side - 0x1p-20;
      may_move = may_move && !moves;
      add((moves ? out : corner) * radius + dvec3{0, mul(cap, half_height), 0},
          i + (cap < 0 ? 2 : 10));
    }
    if (radius > 0) normal = shape_->is_rigid ? shape_->axes.y : shape_->world_normal({0, 1, 0});
  }

  /// False unless the facet is known, and is a whole face of three corners.
  COLLIDRA_INLINE bool add_lone_triangle(std::uint32_t facet) {
    const hull_view& hull = *shape_->hull;
    COLLIDRA_ASSERT(facet == no_facet || facet < hull.facet_count);
    if (facet == no_facet || !hull.is_plain() || hull.corners[facet].size() != 3) return false;
    for (const std::uint32_t corner : hull.corners[facet]) add(hull.scanned_point(corner), corner);
    normal = times(shape_->axes, hull.plane_normal(facet));
    return true;
  }

  /// As `add_hull_face`, for a vertex that has a fan.
  COLLIDRA_INLINE void add_fan_face(std::uint32_t top, const dvec3& local) {
    const hull_view& hull = *shape_->hull;
    const triangle_fan& fan = hull.fans[top];
    const dvec3 apex = hull.scanned_point(top);
    const auto edge = [&](std::uint32_t place) {
      return hull.scanned_point(fan.ring[place]) - apex;
    };
    highest_score level{1};
    for (std::uint32_t place = 1; place <= fan.count; ++place)
      level.offer(place, levelness(edge(place), local));
    const dvec3 middle = edge(level.number);
    const dvec3 normals[] = {normalized(cross(edge(level.number - 1), middle)),
                             normalized(cross(middle, edge(level.number + 1)))};
    const std::uint32_t side = dot(normals[0], local) < dot(normals[1], local);
    const std::uint32_t a = fan.ring[level.number + side - 1], b = fan.ring[level.number + side];
    // The lowest number comes first, so that the order does not depend on which is the top.
    const std::uint32_t corners[] = {top, a, b, top, a}, lowest = minimum(top, minimum(a, b));
    const std::uint32_t first = std::uint32_t{a == lowest} + 2 * std::uint32_t{b == lowest};
    for (std::uint32_t i = 0; i < 3; ++i)
      add(hull.scanned_point(corners[first + i]), corners[first + i]);
    normal = times(shape_->axes, normals[side]);
  }

  COLLIDRA_LAZY void add_hull_face(const dvec3& local, const dvec3& direction, double size) {
    const hull_view& hull = *shape_->hull;
    if (hull.facet_count == 0) {
      for (std::uint32_t i = 0; i < hull.point_count; ++i) add(hull.points[i], i);
      return;
    }
    const std::uint32_t top = support_vertex(hull, local);
    if (shape_->is_rigid && hull.is_plain() && hull.fans[top].count != 0) {
      add_fan_face(top, local);
      return;
    }
    const auto [best, corners] = supporting_face_search{*shape_, local, direction, top}.find(size);
    if (corners.size() > capacity) {
      add_thinned(corners, local, hull.facets[best].normal);
    } else {
      for (const std::uint32_t corner : corners) add(hull.points[corner], corner);
    }
    if (!hull.is_plain() && count > 2) drop_detail(mul(size, manifold_precision));
    if (count > 2) normal = shape_->world_normal(hull.facets[best].normal);
    if (!shape_->is_rigid && determinant(shape_->axes) < 0) normal = -normal;
  }

  /// Corners at even distances along the outline, which stay put, and the lowest if it is tilted.
  COLLIDRA_LAZY COLLIDRA_NOINLINE void add_thinned(span<const std::uint32_t> corners,
                                                   const dvec3& local, const dvec3& own_normal) {
    const auto at = [&](std::size_t i) {
      return shape_->hull->points[corners[i % corners.size()]];
    };
    highest_score lowest{0};
    double perimeter = 0;
    for (std::uint32_t i = 0; i < corners.size(); ++i) {
      lowest.offer(i, dot(local, at(i)));
      perimeter += length(at(i + 1) - at(i));
    }
    const bool is_tilted = max_abs(cross(normalized(local), own_normal)) > manifold_precision;
    const double spacing = perimeter / (capacity - 2);
    double walked = spacing;
    for (std::uint32_t i = 0; i < corners.size() && count < capacity; ++i) {
      if (walked >= spacing || (is_tilted && i == lowest.number)) add(at(i), corners[i]);
      walked = (walked >= spacing ? 0 : walked) + length(at(i + 1) - at(i));
    }
  }

  const convex* shape_;
  dvec3 center_;
  std::uint32_t owner_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
