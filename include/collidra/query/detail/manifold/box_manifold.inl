// The contact points of two boxes. Seen along the normal, and in the target's axes, its face is a
// rectangle about the origin and the shape's a parallelogram. Their overlap has its corners where
// the parallelogram's edges enter and leave the rectangle (Liang and Barsky, "A new concept and
// method for line clipping", 1984), and at the rectangle's corners that are within the
// parallelogram.

/// The face of a box that is most nearly toward a direction: across axis `w`, and along `u` and
/// `v`.
struct box_face {
  unsigned w, u, v, is_high;

  COLLIDRA_INLINE explicit box_face(const dvec3& toward)
      : w(static_cast<unsigned>(max_axis(abs(toward)))),
        u(next_axis(w)),
        v(next_axis(u)),
        is_high(bits(four(0) <= triple(toward)) >> w & 1) {}

  COLLIDRA_INLINE double sign() const { return 2 * static_cast<int>(is_high) - 1; }

  /// As in `feature`: a bit for each axis on whose high side the corner lies.
  COLLIDRA_INLINE std::uint32_t corner(unsigned i) const {
    return is_high << w | (6U >> i & 1) << u | (i >> 1) << v;
  }

  /// A bit for each of the two faces that meet in the edge from corner `i` to the next.
  COLLIDRA_INLINE std::uint32_t edge(unsigned i) const {
    return 1U << (2 * w + is_high) | 1U << (2 * (v ^ (u ^ v) * (i & 1)) + (6U >> i & 1));
  }
};

/// Points here are (along u, along v, height above the target's face along the normal).
class box_clipper {
public:
  COLLIDRA_INLINE box_clipper(const box_pair& boxes, const dvec3& normal, double slack)
      : target_(normal),
        shape_(vector_in(-boxes.along_shape_axes(triple(normal)))),
        half_u_(boxes.target_half[target_.u] + slack),
        half_v_(boxes.target_half[target_.v] + slack),
        level_(mul(boxes.target_half[target_.w], target_.sign())) {
    // Slots 0 and 1 are the halves of the parallelogram's edges, and slot 2 is its centre.
    const double *half = boxes.shape_half, way[] = {normal.x, normal.y, normal.z};
    const quad sizes =
        quad::of(half[shape_.u], half[shape_.v], mul(half[shape_.w], shape_.sign()), 0.0);
    const quad height = row(boxes, sizes, target_.w, level_) / four(way[target_.w]);
    const quad_vec form{row(boxes, sizes, target_.u, 0) - height * four(way[target_.u]),
                        row(boxes, sizes, target_.v, 0) - height * four(way[target_.v]), height};
    const quad_vec first = four(slot_of(form, 0)), second = four(slot_of(form, 1)),
                   center = four(slot_of(form, 2));
    const quad of_u = quad::of(-1.0, 1.0, 1.0, -1.0), of_v = quad::of(-1.0, -1.0, 1.0, 1.0);
    corners_ = center + first * of_u + second * of_v;
    clip_edges();

    const quad u = four(half_u_) * of_u, v = four(half_v_) * of_v;
    const quad du = u - center.x, dv = v - center.y;
    const quad scale = four(1) / (first.x * second.y - first.y * second.x);
    const quad of_first = (du * second.y - dv * second.x) * scale,
               of_second = (dv * first.x - du * first.y) * scale;
    keep(2, {u, v, center.z + first.z * of_first + second.z * of_second},
         (abs(of_first) < four(1)) & (abs(of_second) < four(1)));
    near_by_ = mul(minimum(maximum(half_u_, half_v_), maximum(half[shape_.u], half[shape_.v])),
                   2 * feature_clipper::naming_distance);
  }

  /// Adds the points whose height is at most `limit`, which is the margin but for rounding.
  COLLIDRA_INLINE void add_points(const minkowski_difference& pair, double margin, double limit,
                                  patch& out) const {
    const auto& [x, y, z] = pair.target.axes;
    const dvec3* axes[] = {&x, &y, &z};
    const quad along_u = triple(*axes[target_.u]), along_v = triple(*axes[target_.v]),
               middle = triple(*axes[target_.w]) * four(level_) - triple(pair.offset);
    for (unsigned left = found_ & (below(0, limit) | below(1, limit) | below(2, limit));
         left != 0;) {
      const unsigned number = take_lowest_bit(left), i = number % 4;
      const auto& [all_u, all_v, heights] = points_[number / 4];
      const quad u = four(all_u[i]), v = four(all_v[i]);
      // A corner that rests on an edge is on either side of it by chance. It keeps its name on
      // both.
      const quad squared =
          (corners_.x - u) * (corners_.x - u) + (corners_.y - v) * (corners_.y - v);
      const quad least = -greatest(-squared);
      const double off_vertex = slot_of(least, 0);
      const bool is_near = off_vertex <= mul(near_by_, near_by_);
      const std::uint32_t names[] = {faces_at(number, all_u[i], all_v[i]),
                                     shape_.corner(lowest_bit(bits(squared <= least) | 8))};
      const double distances[] = {infinity<double>, off_vertex};
      out.add({vector_in(middle + along_u * u + along_v * v), 0 - minimum(heights[i], margin),
               name_of(target_owner - std::uint32_t{is_near}, names[is_near]), no_id,
               distances[is_near]});
    }
  }

private:
  static_assert(shape_owner == target_owner - 1);

  COLLIDRA_INLINE quad row(const box_pair& boxes, const quad& sizes, unsigned axis,
                           double from) const {
    const auto& axes = boxes.axes;
    return quad::of(axes[shape_.u][axis], axes[shape_.v][axis], axes[shape_.w][axis], 0.0) * sizes +
           quad::of(0.0, 0.0, boxes.offset[axis] - from, 0.0);
  }

  COLLIDRA_INLINE void keep(unsigned group, const quad_vec& points, const quad& is_found) {
    store(points, points_[group]);
    found_ |= bits(is_found) << 4 * group;
  }

  COLLIDRA_INLINE unsigned below(unsigned group, double limit) const {
    return bits(quad::load(points_[group][2]) <= four(limit)) << 4 * group;
  }

  COLLIDRA_INLINE static void clip(const quad& from, const quad& step, double half, quad& entry,
                                   quad& exit) {
    const quad low = (four(-half) - from) / step, high = (four(half) - from) / step;
    entry = maximum(entry, minimum(low, high));
    exit = minimum(exit, maximum(low, high));
  }

  COLLIDRA_INLINE void clip_edges() {
    const quad_vec edges =
        quad_vec{shuffled<1, 2, 3, 0>(corners_.x), shuffled<1, 2, 3, 0>(corners_.y),
                 shuffled<1, 2, 3, 0>(corners_.z)} -
        corners_;
    quad entry = four(0), exit = four(1);
    clip(corners_.x, edges.x, half_u_, entry, exit);
    clip(corners_.y, edges.y, half_v_, entry, exit);
    keep(0, corners_ + edges * entry, entry <= exit);
    keep(1, corners_ + edges * exit, (entry < exit) & (exit < four(1)));
  }

  /// A bit for each face of either box that makes a point: it names two edges or a target's corner.
  COLLIDRA_INLINE std::uint32_t faces_at(unsigned number, double u, double v) const {
    const unsigned is_across_u = abs(u) - half_u_ > abs(v) - half_v_, i = number % 4;
    const unsigned sides[] = {2 * unsigned{v > 0}, 3 - 2 * unsigned{u > 0}};
    const std::uint32_t names[] = {shape_.edge(i) << 6 | target_.edge(sides[is_across_u]),
                                   target_.edge(i) | target_.edge((i + 3) % 4)};
    return names[number / 8];
  }

  quad_vec corners_;
  /// Where each edge enters, where it leaves, and the rectangle's corners.
  double points_[3][3][4];
  box_face target_, shape_;
  double half_u_, half_v_, level_, near_by_;
  unsigned found_ = 0;
};

/// Fills `out` with the points along the unit vector `normal`, or if that is null along the axis of
/// greatest separation, whose gap it then returns. It adds none if that is beyond the margin.
COLLIDRA_LAZY COLLIDRA_NOINLINE double clip_boxes(tag /*backend*/, const minkowski_difference& pair,
                                                  const dvec3* normal, double margin, patch& out) {
  const box_pair boxes(pair);
  const separating_axis axis = normal != nullptr
                                   ? separating_axis{0, transposed_times(pair.target.axes, *normal)}
                                   : box_axes(boxes, pair.noise).of_greatest_separation();
  if (!is_within(pair, axis.gap, margin)) return axis.gap;
  out.start(normal != nullptr ? *normal : times(pair.target.axes, axis.normal),
            minimum(max_abs(pair.target.half), max_abs(pair.shape.half)));
  const double slack = mul(out.tolerance(), 0x1p-20);
  box_clipper(boxes, axis.normal, slack).add_points(pair, margin, margin + slack, out);
  return axis.gap;
}
