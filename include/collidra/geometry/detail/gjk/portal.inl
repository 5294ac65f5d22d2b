// A quicker way to the time of impact of two cores with no radius. A triangle of the difference
// that the path goes through, the portal, is pushed out to its surface (Snethen, "XenoCollide",
// Game Programming Gems 7, 2008). A step needs three signs where GJK's needs a closest point. It
// proves what it finds, and leaves the rest to GJK.

class portal_search {
public:
  COLLIDRA_INLINE portal_search(const minkowski_difference& pair, const dvec3& path)
      : difference_(pair), back_(four(-path)), pair_(pair), path_(path) {}

  /// GJK in the plane across the path, until three corners go anticlockwise round it.
  COLLIDRA_INLINE cast_outcome surround_path() {
    const difference_point first = difference_.lowest_along(four(pair_.middle()));
    quad_vec way = cross(back_, cross(spread_all(first.at), back_));
    const difference_point second = difference_.lowest_along(way);
    const quad_vec b = spread_all(second.at);
    if (is_above_noise(way, slot_of(dot(way, b), 0)) && is_across(way)) return cast_outcome::misses;
    const unsigned is_clockwise = bits(dot(b, cross(back_, spread_all(first.at))) < four(0)) & 1;
    points_[is_clockwise] = first;
    points_[is_clockwise ^ 1] = second;
    for (int step = 0; step < 8; ++step) {
      way = cross(corner(1) - corner(0), back_);
      points_[2] = difference_.lowest_along(way);
      if (is_above_noise(way, slot_of(dot(way, corner(2)), 0)) && is_across(way))
        return cast_outcome::misses;
      const quad_vec turn = cross(back_, corner(2));
      const unsigned needs_first = bits(four(0) < dot(turn, corner(1))) & 1,
                     needs_second = bits(dot(turn, corner(0)) < four(0)) & 1;
      if ((needs_first | needs_second) == 0) return cast_outcome::hits;
      points_[needs_second] = points_[2];
    }
    return cast_outcome::undecided;
  }

  /// Each point beyond the portal takes the place of the corner that the path can do without.
  COLLIDRA_INLINE cast_outcome refine(double limit, advancing_search& out) {
    const quad is_first = only_slot(0), is_second = only_slot(1);
    quad_vec corners = select(is_first, corner(0), select(is_second, corner(1), corner(2)));
    quad_vec normal = cross(corner(1) - corner(0), corner(2) - corner(0));
    for (int step = 0; step < most_gjk_steps / 2; ++step) {
      const difference_point lowest = difference_.lowest_along(normal);
      const quad_vec tip = spread_all(lowest.at), edge = corners - tip;
      const double gap = slot_of(dot(normal, tip), 0), approach = slot_of(dot(normal, back_), 0);
      if (!(approach > 0)) break;
      if (is_above_noise(normal, gap - mul(approach, limit))) return cast_outcome::misses;
      const quad rise = dot(normal, edge);
      const quad least = dot(normal, normal) * four(mul(pair_.tolerance, pair_.tolerance));
      if ((bits(least < rise * abs(rise)) & 7) == 0) {
        const bool is_ahead = is_above_noise(normal, gap) && gap / approach <= limit;
        return is_ahead ? finish(slot_of(normal, 0), gap / approach, out) : cast_outcome::undecided;
      }
      const unsigned left = bits(four(0) <= dot(corners, cross(back_, tip))) & 7;
      const unsigned kept = lowest_bit((left & ~(left >> 1 | left << 2)) | 4);
      double normals[3][4];
      store(cross(edge, from_next(edge)), normals);
      normal = {four(normals[0][kept]), four(normals[1][kept]), four(normals[2][kept])};
      const unsigned freed = (kept + 2) % 3;
      corners = select(only_slot(freed), tip, corners);
      points_[freed] = lowest;
    }
    return cast_outcome::undecided;
  }

private:
  COLLIDRA_INLINE quad_vec corner(unsigned slot) const { return spread_all(points_[slot].at); }

  /// The height is times the length of `normal`.
  COLLIDRA_INLINE bool is_above_noise(const quad_vec& normal, double height) const {
    return mul(height, abs(height)) >
           mul(slot_of(dot(normal, normal), 0), mul(pair_.noise, pair_.noise));
  }

  /// A cross product that has cancelled may not be at right angles to the path.
  COLLIDRA_INLINE bool is_across(const quad_vec& way) const {
    const quad along = dot(way, back_);
    return bits(along * along <= dot(way, way) * dot(back_, back_) * four(0x1p-98)) != 0;
  }

  /// A plane keeps the shapes apart until `time`. If the portal then holds the origin, they touch.
  COLLIDRA_INLINE cast_outcome finish(const dvec3& normal, double time,
                                      advancing_search& out) const {
    const dvec3 shift = path_ * time;
    for (int i = 0; i < 3; ++i)
      out.corners.points[i] = {vector_in(points_[i].at) + shift, vector_in(points_[i].on_target)};
    const simplex_point closest = closest_on_triangle(out.corners.points, 0, 1, 2);
    if (!(closest.squared <= 4 * mul(pair_.tolerance, pair_.tolerance)))
      return cast_outcome::undecided;
    out.corners.count = 3;
    if (closest.corners != 7) out.corners.keep(closest.corners);
    out.time = time;
    out.normal = normalized(normal);
    return cast_outcome::hits;
  }

  difference_map difference_;
  quad_vec back_;
  difference_point points_[3];
  const minkowski_difference& pair_;
  const dvec3& path_;
};

COLLIDRA_LAZY COLLIDRA_NOINLINE cast_outcome run_portal(tag /*backend*/,
                                                        const minkowski_difference& pair,
                                                        const dvec3& path, double limit,
                                                        advancing_search& out) {
  portal_search search(pair, path);
  const cast_outcome outcome = search.surround_path();
  return outcome == cast_outcome::hits ? search.refine(limit, out) : outcome;
}
