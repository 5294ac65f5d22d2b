// The separating axes of a small solid hull and four triangles. An edge's axes are blends of its
// two facets' normals: an arc of the Gauss map (Gregorius, "The separating axis test between convex
// polyhedra", 2013). So a corner's height along one is the same blend of its heights above those
// facets, and those heights rule out nearly every edge.

/// A blend of two normals whose sum is this short magnifies their rounding 16 times.
inline constexpr double least_bluntness = 0.125;

/// Whether `hull_polyhedron` can take this shape. An uneven scale may sharpen its edges.
COLLIDRA_INLINE bool is_small_solid_hull(const convex& shape) {
  if (shape.kind != convex_kind::hull) return false;
  if (shape.is_rigid) return shape.hull->bluntness >= least_bluntness;
  if (shape.is_sheared()) return false;
  const double x = length(shape.axes.x), y = length(shape.axes.y), z = length(shape.axes.z);
  return shape.hull->bluntness * (minimum(minimum(x, y), z) / maximum(maximum(x, y), z)) >=
         least_bluntness;
}

/// A hull in a frame that is turned with it, but not scaled.
class hull_polyhedron {
public:
  const convex& shape;
  matrix3<double> axes;

  COLLIDRA_INLINE explicit hull_polyhedron(const convex& solid)
      : shape(solid), axes(solid.axes), hull_(*solid.hull), facets_(hull_.facets) {
    if (COLLIDRA_UNLIKELY(!solid.is_rigid)) scale_facets();
  }

  /// Rounding in the heights grows with the hull's size, and blending magnifies it.
  static COLLIDRA_INLINE quad noise(const convex& solid, const quad_triangles& t) {
    return (t.noise() + four(mul(max_abs(solid.reach()), relative_noise))) * four(2);
  }

  COLLIDRA_LAZY COLLIDRA_INLINE void try_axes(const quad_triangles& world, unsigned wanted,
                                              greatest_separation& test) const {
    try_triangle(world, test);
    if ((wanted & test.open()) == 0) return;
    const quad_triangles t = into_frame(axes, world);
    corner_heights heights[most_facets];
    try_facets(t, heights, test);
    if ((wanted & bits(test.may_touch())) == 0) return;
    try_edges(t, heights, slots_in(wanted) & test.may_touch(),
              minimum(test.widest_face_gap(), four(0)), test);
  }

  /// Only an axis that parts them at the time of entry so far can change the outcome.
  COLLIDRA_LAZY COLLIDRA_NOINLINE void try_axes(const quad_triangles& world, unsigned wanted,
                                                overlap_times& result) const {
    overlap_times times = result;  // A copy can stay in registers.
    try_triangle(world, times);
    if ((wanted & times.open()) != 0) {
      const quad_triangles t = into_frame(axes, world);
      corner_heights heights[most_facets];
      try_facets(t, heights, times);
      const sweep_motion& motion = times.motion;
      const quad level = -(noise(shape, world) + four(motion.least_depth + motion.least_approach +
                                                      mul(max_abs(motion.path), relative_noise)));
      quad open = slots_in(wanted) & times.meets(), now = four(0);
      // The first round finds the entry, and the second any edge that they have parted along by
      // then.
      for (int round = 0; round < 2 && bits(open) != 0; ++round) {
        advance(heights, times.path, times.first_touch() - now);
        now = times.first_touch();
        try_edges(t, heights, open, level, times);
        open = open & times.meets() & (times.first_touch() > now);
      }
    }
    result = times;
  }

  COLLIDRA_INLINE quad_feature lowest_feature(const quad_vec& direction) const {
    const quad_vec down = into_frame(shape.axes, direction);
    quad lowest = four(infinity<double>), second = lowest, third = lowest;
    quad lowest_number = four(0), second_number = lowest_number, number = lowest_number;
    for (std::uint32_t i = 0; i < hull_.point_count; ++i, number = number + four(1)) {
      const quad height = dot(down, four(hull_.points[i])), is_lowest = height < lowest;
      second_number =
          select(is_lowest, lowest_number, select(height < second, number, second_number));
      lowest_number = select(is_lowest, number, lowest_number);
      third = minimum(third, maximum(second, height));
      second = minimum(second, maximum(lowest, height));
      lowest = minimum(lowest, height);
    }
    const quad_vec vertex = points_at(lowest_number);
    const quad level = lowest + four(mul(max_abs(shape.reach()), flat_contact_tilt));
    // Edges that cross are exactly level, however near the next point is.
    const quad slack = four(mul(max_abs(shape.reach()), 0x1p-30));
    return {second > level, (second <= lowest + slack) & (third > lowest + slack), vertex,
            points_at(second_number) - vertex};
  }

  /// Above the facet that it is highest above.
  COLLIDRA_INLINE quad height_of(const quad_vec& point) const {
    const quad_vec at = into_frame(axes, point);
    quad highest = four(-infinity<double>);
    for (std::uint32_t i = 0; i < hull_.facet_count; ++i)
      highest = maximum(highest, height_above(facets_[i], at));
    return highest;
  }

private:
  /// By Euler's formula.
  static constexpr std::uint32_t most_facets = 2 * most_scanned_points - 4,
                                 most_edges = 3 * most_scanned_points - 6;

  struct corner_heights {
    quad of[3];
  };

  COLLIDRA_NOINLINE void scale_facets() {
    const dvec3 shrink{1 / length(axes.x), 1 / length(axes.y), 1 / length(axes.z)};
    axes = {axes.x * shrink.x, axes.y * shrink.y, axes.z * shrink.z};
    for (std::uint32_t i = 0; i < hull_.facet_count; ++i) {
      const auto& [normal, offset, point] = hull_.facets[i];
      const dvec3 across{mul(normal.x, shrink.x), mul(normal.y, shrink.y), mul(normal.z, shrink.z)};
      const double scale = 1 / length(across);
      scaled_[i] = {across * scale, mul(offset, scale), point};
    }
    facets_ = scaled_;
  }

  /// In the world's frame.
  COLLIDRA_INLINE quad_vec points_at(const quad& numbers) const {
    const auto at = [this](double number) { return hull_.points + static_cast<int>(number); };
    const dvec3 *a = at(slot_of(numbers, 0)), *b = at(slot_of(numbers, 1)),
                *c = at(slot_of(numbers, 2)), *d = at(slot_of(numbers, 3));
    return out_of_frame(shape.axes,
                        {quad::of(a->x, b->x, c->x, d->x), quad::of(a->y, b->y, c->y, d->y),
                         quad::of(a->z, b->z, c->z, d->z)});
  }

  static COLLIDRA_INLINE quad height_above(const hull_facet& facet, const quad_vec& point) {
    return dot(four(facet.normal), point) - four(facet.offset);
  }

  static COLLIDRA_INLINE corner_heights heights_above(const hull_facet& facet,
                                                      const quad_triangles& t) {
    return {{height_above(facet, t.points[0]), height_above(facet, t.points[1]),
             height_above(facet, t.points[2])}};
  }

  template <class Test>
  COLLIDRA_INLINE void try_triangle(const quad_triangles& world, Test& test) const {
    const face_axis face(world);
    const quad_vec slant = into_frame(shape.axes, face.direction);
    quad lowest = dot(slant, four(hull_.points[0])), highest = lowest;
    for (std::uint32_t i = 1; i < hull_.point_count; ++i) {
      const quad height = dot(slant, four(hull_.points[i]));
      lowest = minimum(lowest, height);
      highest = maximum(highest, height);
    }
    test.try_triangle(face.direction, face.lowest - highest, lowest - face.highest);
  }

  template <class Test>
  COLLIDRA_INLINE void try_facets(const quad_triangles& t, corner_heights* heights,
                                  Test& test) const {
    for (std::uint32_t i = 0, count = hull_.facet_count; i < count; ++i) {
      const corner_heights above = heights_above(facets_[i], t);
      test.try_face(four(facets_[i].normal), minimum(above.of[0], above.of[1], above.of[2]));
      heights[i].of[0] = above.of[0];
      heights[i].of[1] = above.of[1];
      heights[i].of[2] = above.of[2];
    }
  }

  COLLIDRA_INLINE void advance(corner_heights* heights, const dvec3& path, const quad& time) const {
    for (std::uint32_t i = 0, count = hull_.facet_count; i < count; ++i) {
      const quad closer = four(dot(facets_[i].normal, path)) * time;
      auto& [a, b, c] = heights[i].of;
      a = a - closer;
      b = b - closer;
      c = c - closer;
    }
  }

  /// No blend of two facets has a wider gap than this, if this is negative.
  static COLLIDRA_INLINE quad gap_bound(const corner_heights& left, const corner_heights& right) {
    return minimum(maximum(left.of[0], right.of[0]), maximum(left.of[1], right.of[1]),
                   maximum(left.of[2], right.of[2]));
  }

  /// Tries the edges that may have a gap above `level`, which is not positive. A slot takes only
  /// its own edges, so that its answer does not depend on its neighbours.
  template <class Test>
  COLLIDRA_INLINE void try_edges(const quad_triangles& t, const corner_heights* heights,
                                 const quad& open, quad level, Test& test) const {
    level = select(open, level, four(infinity<double>));
    const hull_edge* kept[most_edges + 1];
    std::uint32_t count = 0;
    for (const hull_edge& edge : span<const hull_edge>(hull_.edges, hull_.edge_count)) {
      kept[count] = &edge;
      count += bits(gap_bound(heights[edge.left], heights[edge.right]) > level) != 0 ? 1U : 0U;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      const hull_edge& edge = *kept[i];
      try_edge(facets_[edge.left], facets_[edge.right], t,
               gap_bound(heights[edge.left], heights[edge.right]) > level, test);
    }
  }

  /// Tries the blend along which each side of the triangle is level, where there is one.
  template <class Test>
  static COLLIDRA_INLINE void try_edge(const hull_facet& left, const hull_facet& right,
                                       const quad_triangles& t, const quad& is_wanted, Test& test) {
    const corner_heights on_left = heights_above(left, t), on_right = heights_above(right, t);
    for (int end = 0, tip = 1, other = 2; end < 3; other = end++, tip = tip == 2 ? 0 : tip + 1) {
      const quad left_rise = on_left.of[other] - on_left.of[end],
                 right_rise = on_right.of[other] - on_right.of[end];
      const quad u = abs(right_rise), v = abs(left_rise);
      const quad_vec axis = four(left.normal) * u + four(right.normal) * v;
      const quad gap = minimum(on_left.of[end] * u + on_right.of[end] * v,
                               on_left.of[tip] * u + on_right.of[tip] * v);
      test.try_edge(is_wanted & (left_rise * right_rise < four(-least_squared_axis)), axis,
                    dot(axis, axis), gap);
    }
  }

  const hull_view& hull_;
  const hull_facet* facets_;
  hull_facet scaled_[most_facets];
};
