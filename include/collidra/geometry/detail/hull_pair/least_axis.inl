// The penetration depth of two hulls, by separating axes: the normals of their open facets, and of
// the pairs of open edges whose arcs cross on the Gauss map (Gregorius, "The separating axis test
// between convex polyhedra", 2013).

COLLIDRA_INLINE quad_vec in_slots(const dvec3& a, const dvec3& b, const dvec3& c, const dvec3& d) {
  return {quad::of(a.x, b.x, c.x, d.x), quad::of(a.y, b.y, c.y, d.y), quad::of(a.z, b.z, c.z, d.z)};
}

/// The greatest score that each slot was offered, and the number that came with it.
class highest_scores {
public:
  COLLIDRA_INLINE highest_scores() : scores_(four(-infinity<double>)), numbers_(four(0)) {}

  COLLIDRA_INLINE void offer(unsigned number, const quad& scores) {
    numbers_ = select(scores_ < scores, four(number), numbers_);
    scores_ = maximum(scores_, scores);
  }

  /// The best of all, with its slot added to its number.
  COLLIDRA_INLINE highest_score best() const {
    const unsigned slot = lowest_bit(bits(greatest(scores_) <= scores_) | 8);
    return {static_cast<std::uint32_t>(slot_of(numbers_, slot)) + slot, slot_of(scores_, slot)};
  }

private:
  quad scores_, numbers_;
};

/// An edge, and the normals of its facets: the ends of its arc on the Gauss map.
template <class Vec>
struct edge_arc {
  Vec from, along, left, right;
};

COLLIDRA_INLINE edge_arc<dvec3> arc_of(const hull_view& hull, unsigned number) {
  const hull_edge& edge = hull.edges[number];
  const dvec3 from = hull.scanned_point(edge.a);
  return {from, hull.scanned_point(edge.b) - from, hull.plane_normal(edge.left),
          hull.plane_normal(edge.right)};
}

/// The gaps along the axes that an edge makes with four others, each times its own size. Arcs that
/// do not plainly cross give none: a facet at the end of one is then as good, but for the noise.
COLLIDRA_INLINE quad squared_gaps(const edge_arc<dvec3>& one, const edge_arc<quad_vec>& others,
                                  double noise) {
  const quad_vec along = four(one.along), left = four(one.left), right = four(one.right);
  const quad a = dot(left, others.along), b = -dot(right, others.along);
  const quad c = dot(others.left, along), d = -dot(others.right, along);
  const quad crosses = (four(noise) < minimum(minimum(a, b), minimum(c, d))) |
                       (maximum(maximum(a, b), maximum(c, d)) < four(-noise));
  // Unlike the edges' cross product, this stays on the arc however nearly parallel they are.
  const quad_vec normal = left * abs(b) + right * abs(a);
  const quad height = dot(normal, others.from - four(one.from));
  return select(crosses, height * abs(height) / dot(normal, normal), four(-infinity<double>));
}

enum class axis_outcome : std::uint8_t { found, apart, unsure };

class axis_search {
public:
  COLLIDRA_INLINE axis_search(const facing_hulls& hulls, double noise)
      : frames_{hulls, hulls.reversed()},
        open_{open_features(hulls.own), open_features(hulls.other)},
        noise_(noise) {}

  /// `ends` are any points that face each other.
  COLLIDRA_INLINE axis_outcome run(const point_pair& ends, proximity& out) {
    const std::uint32_t first = open_[0].set_first_point(frames_[0].other_point(ends.other));
    const std::uint32_t second = open_[1].set_first_point(frames_[1].other_point(ends.own));
    const dvec3 under_first = try_facet(0, first), under_second = try_facet(1, second);
    if (!(facet_.score < 0))
      return is_plain(facet_.score) && finish_on_facet(out) ? axis_outcome::found
                                                            : axis_outcome::apart;
    open_[0].list_facets(under_first, facet_.score);
    open_[1].list_facets(under_second, facet_.score);
    if (open_[0].facets.size() + open_[1].facets.size() > most_facets) return axis_outcome::unsure;
    try_open_facets();
    if (!(facet_.score < 0)) return axis_outcome::apart;
    for (open_features& side : open_) side.list_edges(facet_.score);
    if (open_[0].edges.size() * open_[1].edges.size() > most_edge_pairs)
      return axis_outcome::unsure;
    const highest_score edges = best_open_edges();
    if (!(edges.score < 0)) return axis_outcome::apart;
    const bool is_found = edges.score > mul(facet_.score, abs(facet_.score))
                              ? finish_on_edges(edges.number, out)
                              : finish_on_facet(out);
    return is_found && is_plain(-out.gap) ? axis_outcome::found : axis_outcome::unsure;
  }

private:
  /// Past these, EPA is quicker.
  static constexpr unsigned most_facets = 48, most_edge_pairs = 800;
  /// Two numbers are kept as one, the first times this.
  static constexpr unsigned base = 256;

  /// Hulls that all but touch are left to the search that `shapes_overlap` agrees with.
  COLLIDRA_INLINE bool is_plain(double size) const { return size > mul(noise_, 0x1p10); }

  /// Returns the other hull's deepest point under it.
  COLLIDRA_INLINE dvec3 try_facet(unsigned side, std::uint32_t facet) {
    const facing_hulls& hulls = frames_[side];
    const dvec3 normal = hulls.own.plane_normal(facet);
    const dvec3 deepest = hulls.other_point(hulls.lowest_of_other(normal));
    facet_.offer(base * side + facet, dot(normal, deepest) - hulls.own.plane_offset(facet));
    return deepest;
  }

  /// Four facets meet one point at a time, as then no slot need be compared with another.
  COLLIDRA_INLINE quad facet_gaps(unsigned side, unsigned place) const {
    const hull_view &own = frames_[side].own, &other = frames_[side].other;
    const feature_list& facets = open_[side].facets;
    const unsigned a = facets[place], b = facets[place + 1], c = facets[place + 2],
                   d = facets[place + 3];
    const quad_vec normal = in_slots(own.plane_normal(a), own.plane_normal(b), own.plane_normal(c),
                                     own.plane_normal(d));
    const quad_vec way = frames_[side ^ 1].turned(normal);
    quad least = four(infinity<double>);
    for (const point_block& block : span<const point_block>(other.blocks, other.block_count))
      least = minimum(least, minimum(least_of_four(block, 0, way), least_of_four(block, 4, way)));
    const quad offset = quad::of(own.plane_offset(a), own.plane_offset(b), own.plane_offset(c),
                                 own.plane_offset(d));
    return least + (dot(normal, four(frames_[side].origin)) - offset);
  }

  COLLIDRA_INLINE static quad least_of_four(const point_block& block, unsigned lane,
                                            const quad_vec& way) {
    return minimum(
        minimum(dot(way, four(block.point(lane))), dot(way, four(block.point(lane + 1)))),
        minimum(dot(way, four(block.point(lane + 2))), dot(way, four(block.point(lane + 3)))));
  }

  COLLIDRA_INLINE void try_open_facets() {
    highest_scores gaps;
    for (unsigned side = 0; side < 2; ++side) {
      for (unsigned place = 0; place < open_[side].facets.size(); place += 4)
        gaps.offer(base * side + place, facet_gaps(side, place));
    }
    const auto [number, gap] = gaps.best();
    const unsigned side = number / base;
    if (gap > facet_.score) facet_ = {base * side + open_[side].facets[number % base], gap};
  }

  COLLIDRA_INLINE edge_arc<dvec3> open_arc(unsigned side, unsigned place) const {
    return arc_of(frames_[side].own, open_[side].edges[place]);
  }

  /// Their places in the two lists, and their squared gap.
  COLLIDRA_INLINE highest_score best_open_edges() const {
    const facing_hulls& hulls = frames_[0];
    highest_scores gaps;
    for (unsigned place = 0; place < open_[1].edges.size(); place += 4) {
      const edge_arc<dvec3> a = open_arc(1, place), b = open_arc(1, place + 1),
                            c = open_arc(1, place + 2), d = open_arc(1, place + 3);
      const edge_arc<quad_vec> others{
          four(hulls.origin) + hulls.turned(in_slots(a.from, b.from, c.from, d.from)),
          hulls.turned(in_slots(a.along, b.along, c.along, d.along)),
          hulls.turned(in_slots(a.left, b.left, c.left, d.left)),
          hulls.turned(in_slots(a.right, b.right, c.right, d.right))};
      for (unsigned own = 0; own < open_[0].edges.size(); ++own)
        gaps.offer(base * own + place, squared_gaps(open_arc(0, own), others, noise_ / 4));
    }
    return gaps.best();
  }

  /// Of the two at an open edge. `lean` is positive if the axis is nearer the left one's normal.
  COLLIDRA_INLINE std::uint32_t nearer_facet(unsigned side, unsigned place, double lean) const {
    const hull_edge& edge = frames_[side].own.edges[open_[side].edges[place]];
    const std::uint32_t facets[] = {edge.right, edge.left};
    return facets[lean > 0];
  }

  /// The axis must part the hulls, and pass through both edges.
  COLLIDRA_INLINE bool finish_on_edges(std::uint32_t places, proximity& out) const {
    const facing_hulls& hulls = frames_[0];
    const edge_arc<dvec3> one = open_arc(0, places / base), other = open_arc(1, places % base);
    const dvec3 along = times(hulls.axes, other.along);
    const dvec3 offset = hulls.origin + times(hulls.axes, other.from) - one.from;
    const dvec3 way = one.left * abs(dot(one.right, along)) + one.right * abs(dot(one.left, along));
    const dvec3 normal = way / length(way), across = cross(way, along);
    const double own_part = dot(across, offset) / dot(across, one.along);
    const double other_part = dot(one.along * own_part - offset, along) / dot(along, along);
    out = {dot(normal, offset), normal, one.from + one.along * own_part};
    out.facets[0] = nearer_facet(0, places / base, dot(one.left - one.right, way));
    out.facets[1] =
        nearer_facet(1, places % base, dot(times(hulls.axes, other.right - other.left), way));
    const dvec3 deepest = hulls.other_point(hulls.lowest_of_other(way));
    return own_part >= 0 && own_part <= 1 && other_part >= 0 && other_part <= 1 &&
           dot(normal, deepest - one.from) >= out.gap - noise_;
  }

  /// The deepest point must lie under the facet itself, which one of several as deep may not.
  COLLIDRA_INLINE bool finish_on_facet(proximity& out) const {
    const bool is_reversed = facet_.number >= base;
    const facing_hulls& hulls = frames_[is_reversed];
    const dvec3 normal = hulls.own.plane_normal(facet_.number % base);
    const std::uint32_t deepest = hulls.lowest_of_other(normal);
    const dvec3 foot = hulls.other_point(deepest) - normal * facet_.score;
    if (is_reversed) {
      out = {facet_.score, transposed_times(hulls.axes, -normal),
             hulls.other.scanned_point(deepest)};
    } else {
      out = {facet_.score, normal, foot};
    }
    out.facets[is_reversed] = facet_.number % base;
    return is_behind_planes(tag{}, hulls.own, foot);
  }

  facing_hulls frames_[2];
  open_features open_[2];
  double noise_;
  highest_score facet_{0};  ///< The side and the number of the best, and its gap.
};

COLLIDRA_LAZY COLLIDRA_NOINLINE axis_outcome find_least_axis(const facing_hulls& hulls,
                                                             point_pair ends, double noise,
                                                             proximity& out) {
  return axis_search(hulls, noise).run(ends, out);
}
