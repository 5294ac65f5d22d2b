// The distance of two hulls: GJK, but each new corner is one edge away from the last, along the
// edge of either hull that closes in most steeply. That takes one dot product in `float` to find,
// and keeps the simplex on the hulls' own features, as the walk of Lin and Canny (1991) does.

COLLIDRA_INLINE vec8<float> star_directions(const edge_star& star) {
  const auto& [x, y, z] = star.directions;
  return {load_shorts(x, 0.0F), load_shorts(y, 0.0F), load_shorts(z, 0.0F)};
}

class edge_walk {
public:
  COLLIDRA_INLINE edge_walk(const facing_hulls& hulls, const point_pair& ends, double noise)
      : hulls_(hulls), ends_(ends), noise_(noise), unit_(relative_noise / noise) {}

  /// `to` is the difference of the ends. False if the hulls touch or all but touch.
  COLLIDRA_INLINE bool run(minkowski_point to, proximity& out) {
    // Most walks end at two vertices, or at a vertex and an edge, and need no simplex.
    minkowski_point from = to;
    dvec3 closest = to.at;
    double part = 0;
    unsigned level_edges = 0;
    for (int step = 0; look_along(closest) && level_edges == 0; ++step) {
      take_steepest_edge();
      from = to;
      to = hulls_.difference(ends_);
      const dvec3 edge = to.at - from.at;
      if (step == most_steps || !(dot(from.at, edge) < 0)) return false;
      closest = to.at;
      if (const double overshoot = dot(to.at, edge); overshoot > 0) {
        const double scale = 1 / dot(edge, edge);
        closest = cross(edge, cross(to.at, edge)) * scale;
        part = mul(overshoot, scale);
        level_edges = 1;
      }
    }
    if (!is_summit(level_edges)) return go_on(from, to, closest, level_edges, out);
    return finish(closest, to.on_target + (from.on_target - to.on_target) * part, out);
  }

private:
  static constexpr int most_steps = 16;

  COLLIDRA_INLINE const edge_star& own_star() const { return hulls_.own.stars[ends_.own]; }
  COLLIDRA_INLINE const edge_star& other_star() const { return hulls_.other.stars[ends_.other]; }

  /// Finds how steeply each edge at the ends shortens an offset. False if none plainly does.
  COLLIDRA_INLINE bool look_along(const dvec3& offset) {
    const dvec3 way = offset * unit_;
    const vec3<float> own_way = convert<float>(way),
                      other_way = convert<float>(transposed_times(hulls_.axes, -way));
    own_slopes_ = dot(star_directions(own_star()), splat(own_way));
    other_slopes_ = dot(star_directions(other_star()), splat(other_way));
    // A direction's components are each off by under 1, and those of either way sum to at most 3
    // times this largest one.
    error_ = splat(max_abs(own_way) * 4);
    return leads_on();
  }

  COLLIDRA_INLINE bool leads_on() const {
    return bits(error_ < maximum(own_slopes_, other_slopes_)) != 0;
  }

  /// A bit for each edge that is at least so steep. The other hull's are the high eight.
  COLLIDRA_INLINE unsigned edges_from(const lanes<float>& least) const {
    return bits(least <= own_slopes_) | bits(least <= other_slopes_) << 8;
  }

  COLLIDRA_INLINE void take_steepest_edge() {
    const unsigned edge =
        lowest_bit(edges_from(greatest(maximum(own_slopes_, other_slopes_))) | 1U << 15);
    // Either is as likely, so a branch would be mispredicted.
    const std::uint32_t is_other = 0 - edge / 8;
    ends_.own ^= (ends_.own ^ own_star().ends[edge % 8]) & ~is_other;
    ends_.other ^= (ends_.other ^ other_star().ends[edge % 8]) & is_other;
  }

  /// Whether all the edges lead plainly away, but for 0 or 1 known to be level. On convex
  /// hulls no other point is then as near.
  COLLIDRA_INLINE bool is_summit(unsigned level_edges) const {
    const unsigned unsure = edges_from(-error_);
    const unsigned unseen = unsigned{own_star().is_partial} | unsigned{other_star().is_partial};
    return ((unsure & (unsure - level_edges)) | unseen) == 0;
  }

  COLLIDRA_INLINE bool finish(const dvec3& closest, const dvec3& on_own, proximity& out) const {
    const double distance = square_root(dot(closest, closest));
    out = {distance, closest / distance, on_own};
    return distance > mul(noise_, least_sure_offset);
  }

  /// Where no edge leads on, a scan of all the points proves the answer or gives the next corner.
  COLLIDRA_INLINE bool go_on(const minkowski_point& from, const minkowski_point& to, dvec3 closest,
                             unsigned has_edge, proximity& out) {
    lane_simplex corners;
    const quad_vec first = four(from.at);
    corners.start({triple(from.at), triple(from.on_target)}, first, first);
    corners.add({triple(to.at), triple(to.on_target)}, four(to.at), {first, 0, has_edge, 1});
    double squared = dot(closest, closest);
    for (int step = 0; step < most_steps; ++step) {
      const bool is_scanned = !leads_on();
      if (!is_scanned) {
        take_steepest_edge();
      } else {
        ends_ = {scan_for_support(hulls_.own, four(closest)), hulls_.lowest_of_other(closest)};
      }
      const minkowski_point point = hulls_.difference(ends_);
      if (is_scanned && squared - dot(closest, point.at) <= mul(noise_, square_root(squared))) {
        simplex last;
        corners.copy_to(last, {0, 0, 0});
        // Edges that are all but in line make a sliver, which can seem to hold a point beside it.
        const minkowski_point held = last.nearest();
        return finish(closest, held.on_target, out) && max_abs(held.at - closest) <= 4 * noise_;
      }
      const quad_vec corner = four(point.at);
      const simplex_step next = corners.closest_with(corner, corner, false);
      if (!(next.squared < squared)) return false;
      corners.add({triple(point.at), triple(point.on_target)}, corner, next);
      closest = slot_of(next.closest, 0);
      squared = next.squared;
      look_along(closest);
    }
    return false;
  }

  const facing_hulls& hulls_;
  point_pair ends_;
  double noise_;
  double unit_;  ///< Brings offsets into the range of `float`.
  lanes<float> own_slopes_, other_slopes_, error_;
};
