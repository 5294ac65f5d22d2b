// Shows the tests of internal edges and buried faces the triangles near them, four at a time.

/// Four triangles in the world's frame, where the edges of one with no area are exactly in line.
struct quad_neighbors {
  quad_triangles t;
  triangle_key keys[4];
  unsigned used;

  COLLIDRA_INLINE quad_vec area_normal() const { return cross(t.edge(2), t.edge(0)); }

  /// Leaves out those whose normal, of this `squared` length, is mostly rounding.
  COLLIDRA_INLINE unsigned with_area(const quad& squared) const {
    const quad noise = max_abs(t.edge(2)) * max_abs(t.edge(0)) * four(0x1p-46);
    return used & bits(squared > noise * noise);
  }
};

/// Of the points `a`, `b` and `c`, the greatest height along `up`.
COLLIDRA_INLINE quad highest_of(const quad_vec& a, const quad_vec& b, const quad_vec& c,
                                const quad_vec& from, const quad_vec& up) {
  return maximum(dot(up, a - from), dot(up, b - from), dot(up, c - from));
}

/// An edge of four triangles, and how far within it a point is. All are in the edge's lengths.
struct edge_inset {
  quad_vec inward;
  quad size, inset;

  COLLIDRA_INLINE edge_inset(const quad_triangles& t, int edge, const quad_vec& front,
                             const quad_vec& point)
      : inward(cross(front, t.edge(edge))),
        size(square_root(dot(inward, inward))),
        inset(dot(inward, point - t.points[edge])) {}
};

/// Returns false once the test is settled.
COLLIDRA_LAZY COLLIDRA_NOINLINE bool consider(internal_edge_test& test,
                                              const quad_neighbors& others) {
  const quad_triangles& t = others.t;
  const quad_vec at = four(test.point()), face = four(test.face()), lean = four(test.lean());
  const quad_vec across = others.area_normal();
  const quad squared = dot(across, across);
  const quad_vec front = across * (four(1) / square_root(squared));
  const quad slack = four(test.slack()), zero = four(0);
  unsigned meets = others.with_area(squared) & bits(abs(dot(front, at - t.points[0])) <= slack);
  if (meets == 0) return true;

  // The lean, raised or lowered into the neighbour's plane.
  const quad agreement = abs(dot(front, face));
  const quad_vec up = front * minus_where(dot(front, face) < zero);
  const quad_vec onward = lean * agreement - face * dot(up, lean);
  const quad stride = square_root(dot(onward, onward));
  const quad most_bend = four(test.seam_sine() + 0x1p-20);
  unsigned carries_on =
      bits((agreement > four(0x1p-10)) & (dot(up, four(test.to_shape())) >= zero) &
           (dot(onward, face) > -most_bend * stride));
  for (int i = 0; i < 3; ++i) {
    const auto [inward, size, inset] = edge_inset(t, i, front, at);
    meets &= bits(inset >= -slack * size);
    // Rounding turns an edge, and leaves a wedge between triangles that do not share it exactly.
    const quad turn = minimum(maximum(slack + slack, size * four(0x1p-20)), size * four(0x1p-7));
    carries_on &= ~bits((inset <= slack * size) & (dot(inward, onward) < -turn * stride));
  }

  for (unsigned open = test.has_area() ? meets & carries_on : meets; open != 0;) {
    const unsigned slot = take_lowest_bit(open);
    test.add_neighbor(t.in_slot(slot), others.keys[slot]);
  }
  if (test.is_internal()) return !test.is_settled();

  const quad_vec bend = cross(up, face);
  meets &= bits(dot(bend, bend) <= most_bend * most_bend);
  for (const quad_vec& corner : t.points) {
    const quad_vec to_corner = corner - at;
    for (unsigned open = meets & bits(dot(to_corner, four(test.own_normal())) > zero); open != 0;) {
      const unsigned slot = take_lowest_bit(open);
      test.add_boundary(slot_of(to_corner, slot), others.keys[slot]);
    }
  }
  return true;
}

/// A cover meets the line from the contact to the centre, has the whole triangle behind it, and
/// reaches out on the centre's side of the triangle. The far face of a convex edge does not.
COLLIDRA_LAZY COLLIDRA_NOINLINE bool consider(burial_test& test, const quad_neighbors& others) {
  const auto& [a, b, c] = others.t.points;
  const quad_vec point = four(test.point()), center = four(test.center());
  const quad zero = four(0), extent = maximum(max_abs(a), max_abs(b), max_abs(c));
  const quad slack = maximum(four(test.slack()), extent * four(test.rounding()));
  unsigned open = others.used & bits(highest_of(a, b, c, point, four(test.side())) > slack + slack);
  if (open == 0) return true;

  const corners<double>& own = test.triangle();
  const quad_vec across = others.area_normal();
  const quad height = dot(across, center - a), squared = dot(across, across);
  const quad scale = four(1) / square_root(squared);
  open &= others.with_area(squared);
  const quad ahead = highest_of(four(own.a), four(own.b), four(own.c), a, across);
  const quad behind = highest_of(four(own.a), four(own.b), four(own.c), a, across * four(-1));
  // A flat shape that lies on the cover has its centre in it. It is on the side away from the
  // triangle.
  const quad is_in_front = (height > zero) | ((height >= zero) & (ahead < behind));
  open &= (test.counts_side(true) ? bits(is_in_front) : 0) |
          (test.counts_side(false) ? ~bits(is_in_front) : 0);
  open &=
      bits(select(is_in_front, ahead, behind) * scale <= slack * four(4) + four(test.most_rise()));
  if (open == 0) return true;

  const quad depth = dot(across, point - a) * minus_where(is_in_front);
  const quad share = select(depth > zero, depth / (depth + abs(height)), zero);
  const quad_vec crossing = point + (center - point) * share;
  for (int i = 0; i < 3; ++i) {
    const edge_inset edge(others.t, i, across * scale, crossing);
    open &= bits(edge.inset >= -slack * edge.size);
  }
  while (open != 0) {
    const unsigned slot = take_lowest_bit(open);
    test.add_cover(others.t.in_slot(slot), (bits(is_in_front) >> slot & 1) != 0, others.keys[slot]);
  }
  return true;
}

/// Where the triangles that a test needs are. The boxes that it `touches` all touch its `extent`.
template <class T>
struct point_region {
  bounds<T> extent;
  region<T> box;

  COLLIDRA_INLINE explicit point_region(const internal_edge_test& test)
      : extent(bounds_around<T>(test.point(), {test.slack(), test.slack(), test.slack()})),
        box(extent) {}

  COLLIDRA_INLINE unsigned touches(const boxes8<T>& boxes) const { return box.touches(boxes); }
};

template <class T>
struct segment_region {
  bounds<T> extent;
  slab_ray<T> line;

  COLLIDRA_INLINE explicit segment_region(const burial_test& test) {
    const dvec3 path = test.center() - test.point(), reach = dvec3{2, 2, 2} * test.slack();
    line.set(convert<T>(test.point()), convert<T>(path), convert<T>(reach), 0);
    // The slab test is widened by less than this.
    const dvec3 rounding = abs(test.point()) * (8 * double{epsilon<T>}) + reach * 2;
    extent = bounds_around<T>(test.point() + path * 0.5,
                              abs(path) * (0.5 + 8 * crossing_error) + rounding);
  }

  COLLIDRA_INLINE unsigned touches(const boxes8<T>& boxes) const {
    lanes<T> times;
    return line.enters(boxes, 1, times);
  }
};

template <class T, class Test>
struct neighbor_query {
  std::conditional_t<std::is_same_v<Test, burial_test>, segment_region<T>, point_region<T>> area;
  Test& test;
  any_filter filter;

  COLLIDRA_INLINE neighbor_query(Test& wanted, any_filter kept)
      : area(wanted), test(wanted), filter(kept) {}

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& /*keys*/) const {
    return area.touches(boxes);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    for (unsigned open = area.touches(triangle_boxes(leaf.triangles)) & leaf.used; open != 0;) {
      const lane_choice choice = take_four(open);
      quad_neighbors others{pick(leaf.triangles.points, choice, {0, 0, 0}),
                            {leaf.key(choice.lane(0)), leaf.key(choice.lane(1)),
                             leaf.key(choice.lane(2)), leaf.key(choice.lane(3))},
                            choice.used};
      if (!show(others)) return false;
    }
    return true;
  }

  COLLIDRA_INLINE void scan(const nearby_triangles<T>& nearby) {
    std::uint32_t places[most_nearby];
    const unsigned count = scan_nearby(nearby, area, places);
    places[count] = places[count + 1] = places[count + 2] = 0;
    for (unsigned first = 0; first < count; first += 4) {
      const auto& all = nearby.all;
      const std::uint32_t* const at = places + first;
      quad_neighbors others{triangles_at(all, at),
                            {all.key(at[0]), all.key(at[1]), all.key(at[2]), all.key(at[3])},
                            (1U << minimum(count - first, 4U)) - 1};
      if (!show(others)) return;
    }
  }

private:
  COLLIDRA_INLINE bool show(quad_neighbors& others) {
    for (unsigned open = filter.call == nullptr ? 0 : others.used; open != 0;) {
      const unsigned slot = take_lowest_bit(open);
      if (!keeps(filter, others.keys[slot])) others.used ^= 1U << slot;
    }
    return consider(test, others);
  }
};

template <class Source, class Test>
COLLIDRA_NOINLINE void find_neighbors(tag /*backend*/, const Source source, Test& test,
                                      any_filter filter) {
  neighbor_query<typename Source::scalar_type, Test> query(test, filter);
  walk_any_order(source, query);
}

template <class Source, class Test>
void find_neighbors(tag backend, const source_with_nearby<Source> source, Test& test,
                    any_filter filter) {
  if (source.nearby.is_complete) {
    neighbor_query<typename Source::scalar_type, Test> query(test, filter);
    if (source.nearby.has_all_in(query.area.extent)) return query.scan(source.nearby);
  }
  find_neighbors(backend, source.whole, test, filter);
}

template <class Shape>
penetration penetration_in(tag /*backend*/, const Shape& shape, const corners<double>& triangle) {
  return penetration_of(shape, four(triangle, shape.center));
}
