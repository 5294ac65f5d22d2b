// The triangles that a shape touches.

/// A taker that `stops_at_first` is told only which triangles touch, with no margin. Another can do
/// without contact points, by `static constexpr bool needs_points = false`.
template <class Take, class = void>
inline constexpr bool needs_points = true;
template <class Take>
inline constexpr bool needs_points<Take, std::void_t<decltype(Take::needs_points)>> =
    Take::needs_points;

template <class T, class Shape, class Take>
struct contact_query {
  bounds<T> reach;
  region<T> box;
  shape_cull<T, Shape> bound;
  slender_cull<T> slender;
  const Shape& shape;
  double margin;
  Take& take;

  COLLIDRA_INLINE contact_query(const Shape& solid, double within, Take& taker)
      : contact_query(solid, tight_reach(solid), within, taker) {}

  COLLIDRA_INLINE contact_query(const Shape& solid, const dvec3& extent, double within, Take& taker)
      : reach(bounds_around<T>(solid.center, extent + dvec3{within, within, within})),
        box(reach),
        bound(solid, within, {0, 0, 0}),
        slender(solid, extent, {0, 0, 0}),
        shape(solid),
        margin(within),
        take(taker) {}

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& /*keys*/) const {
    return slender.among(box.touches(boxes), boxes, margin, 0);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    unsigned open = slender.among(box.touches(own) & leaf.used, own, margin, 0);
    if (open == 0) return true;
    if constexpr (Take::stops_at_first) {
      for (unsigned sure = open & bound.surely_touches(leaf.triangles, own); sure != 0;) {
        const unsigned lane = take_lowest_bit(sure);
        if (!take(leaf, lane, penetration{})) return false;
        open ^= 1U << lane;
      }
    }
    for (open &= bound.may_touch(leaf.triangles, own, 0); open != 0;) {
      const lane_choice choice = take_four(open);
      const quad_triangles triangles = pick(leaf.triangles.points, choice, shape.center);
      if constexpr (Take::stops_at_first) {
        for (unsigned slots = touching_slots(shape, triangles, choice.used); slots != 0;) {
          if (!take(leaf, choice.lane(take_lowest_bit(slots)), penetration{})) return false;
        }
      } else {
        quad_contacts found;
        collide(shape, triangles, choice.used, margin, found);
        const unsigned touching = found.touching & choice.used;
        if constexpr (needs_points<Take>) find_contact_points(shape, triangles, touching, found);
        if (touching != 0 && !report(leaf, choice, touching, found)) return false;
      }
    }
    return true;
  }

  COLLIDRA_INLINE bool report(const leaf_view<T>& leaf, lane_choice choice, unsigned touching,
                              const quad_contacts& found) {
    double points[3][4], normals[3][4], depths[4];
    store(found.point + four(shape.center), points);
    store(found.normal + four(dvec3{0, 0, 0}), normals);  // The sum turns -0 into 0.
    maximum(-four(margin), -found.gap).store(depths);
    while (touching != 0) {
      const unsigned slot = take_lowest_bit(touching);
      const penetration where{{points[0][slot], points[1][slot], points[2][slot]},
                              {normals[0][slot], normals[1][slot], normals[2][slot]},
                              depths[slot]};
      if (!take(leaf, choice.lane(slot), where)) return false;
    }
    return true;
  }
};

/// Returns false if `take` stopped it.
template <class Source, class Shape, class Take>
bool find_contacts(tag /*backend*/, const Source source, const Shape& shape, double margin,
                   Take& take) {
  using scalar = typename Source::scalar_type;
  contact_query<scalar, Shape, Take> query(shape, margin, take);
  return walk_region(with_slabs(source, query.reach), query.reach, query);
}
