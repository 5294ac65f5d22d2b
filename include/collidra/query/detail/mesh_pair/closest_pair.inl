// Pairs of triangles are bounded eight at a time by their gaps along a few likely axes. Those that
// could still win are measured in `double`, lowest bound first.

/// One of the closest points of two triangles is on an edge (Ericson, "Real-Time Collision
/// Detection", 2005, 5.1.10). Where they intersect, this gives a common point.
COLLIDRA_LAZY COLLIDRA_NOINLINE closest_points closest_between(tag /*backend*/,
                                                               const corners<double>& first,
                                                               const corners<double>& second) {
  closest_points best{infinity<double>, first.a, {0, 0, 0}};
  for (int side = 0; side < 2; ++side) {
    const auto& [a, b, c] = side == 0 ? first : second;
    const corners<double>& other = side == 0 ? second : first;
    const quad_vec from{quad::of(a.x, b.x, c.x, a.x), quad::of(a.y, b.y, c.y, a.y),
                        quad::of(a.z, b.z, c.z, a.z)};
    const quad_vec to{quad::of(b.x, c.x, a.x, b.x), quad::of(b.y, c.y, a.y, b.y),
                      quad::of(b.z, c.z, a.z, b.z)};
    const quad_vec half = (to - from) * four(0.5);
    const quad_closest found = closest_to_segment(
        {{four(other.a) - from - half, four(other.b) - from - half, four(other.c) - from - half}},
        half);
    double squared[4];
    found.squared.store(squared);
    unsigned slot = squared[1] < squared[0] ? 1 : 0;
    slot = squared[2] < squared[slot] ? 2 : slot;
    if (!(squared[slot] < best.distance)) continue;
    const dvec3 point = slot_of(found.point + half + from, slot);
    const dvec3 offset = slot_of(found.offset, slot);
    best = {squared[slot], side == 0 ? point - offset : point, side == 0 ? offset : -offset};
  }
  best.distance = square_root(best.distance);
  return best;
}

template <class T>
struct closest_pair_query {
  static constexpr bool measures = true;

  closest_pair<T>& best;

  COLLIDRA_INLINE double limit() const { return best.limit; }
  static COLLIDRA_INLINE bool wants(const std::uint32_t* /*ids*/) { return true; }

  COLLIDRA_NOINLINE bool visit(const leaf_view<T>& a, const leaf_view<T>& b) const {
    const vec3<T> origin = lane_of(a.triangles.points[0], 0);
    const corners8<T> all = seen_from(splat(origin), a.triangles);
    const corners8<T> t = seen_from(splat(origin), b.triangles);
    // It overflows before a gap can, and then no gap counts.
    const lanes<T> slack =
        splat(greatest_lane(maximum(max_abs(all), max_abs(t))) * 8) * splat(cull_rounding<T> / 8) +
        splat(8 * smallest_normal<T>);
    const lanes<T> limit =
        splat(best.limit < largest<T> ? static_cast<T>(best.limit) : infinity<T>);

    // Near the answer, the best direction so far parts most pairs.
    const vec8<T> direction = splat(best.direction);
    const lanes<T> near_side = lowest_along(direction, t) - slack;
    T far_sides[tree_width];
    maximum(dot(direction, all.a), dot(direction, all.b), dot(direction, all.c)).store(far_sides);
    unsigned open_in[tree_width], rows = 0;
    for (unsigned i = 0; i < tree_width; ++i) {
      open_in[i] = b.used & ~bits(near_side - splat(far_sides[i]) > limit);
      rows |= unsigned{open_in[i] != 0} << i;
    }

    candidate candidates[tree_width * tree_width];
    unsigned count = 0;
    for (rows &= a.used; rows != 0;) {
      const unsigned i = take_lowest_bit(rows);
      const corners8<T> s = splat_from(origin, lane_of(a.triangles, i));
      const vec8<T> middle = (s.a + s.b + s.c) * splat(T(1) / 3);
      const vec8<T> between = (t.a + t.b + t.c) * splat(T(1) / 3) - middle;
      lanes<T> bound = maximum(splat<T>(0), gap_along(unit_axes(between), s, t) - slack);
      unsigned open = open_in[i] & bits(bound <= limit);
      if (open == 0) continue;
      // Two steps of alternating projection come near the closest points.
      const vec8<T> on_second = middle + approximate_closest_point(t - middle);
      const vec8<T> back = approximate_closest_point(s - on_second);
      bound = maximum(bound, gap_along(unit_axes(back), s, t) - slack);
      if ((open &= bits(bound <= limit)) == 0) continue;
      const vec8<T> forth = approximate_closest_point(t - (on_second + back));
      bound = maximum(bound, gap_along(unit_axes(forth), s, t) - slack);
      T bound_of[tree_width];
      bound.store(bound_of);
      for (open &= bits(bound <= limit); open != 0;) {
        const unsigned j = take_lowest_bit(open);
        candidates[count++] = {bound_of[j], i, j};
      }
    }
    measure(a, b, candidates, count);
    return true;
  }

private:
  struct candidate {
    T bound;
    unsigned lane_a, lane_b;
  };

  COLLIDRA_INLINE void measure(const leaf_view<T>& a, const leaf_view<T>& b, candidate* candidates,
                               unsigned count) const {
    while (count != 0) {
      candidate* lowest = candidates;
      for (unsigned k = 1; k < count; ++k) {
        lowest = candidates[k].bound < lowest->bound ? candidates + k : lowest;
      }
      const auto [bound, i, j] = *lowest;
      if (bound > best.limit) return;
      *lowest = candidates[--count];
      best.offer(
          closest_between(tag{}, widen(lane_of(a.triangles, i)), widen(lane_of(b.triangles, j))),
          a.ids[i], b.ids[j]);
    }
  }
};

template <class First, class Second, class T>
void find_closest_pair(tag /*backend*/, const First first, const Second second,
                       closest_pair<T>& best) {
  closest_pair_query<T> query{best};
  walk_pair(first, second, query);
}

/// One triangle of a source, as its walks see it.
template <class Source, class T = typename Source::scalar_type>
corners<double> gather_one(tag backend, const Source& source, std::uint32_t id) {
  const std::uint32_t ids[tree_width] = {id, id, id, id, id, id, id, id};
  triangles8<T> triangles;
  gather_in(backend, source, ids, triangles);
  return widen(lane_of(triangles, 0));
}
