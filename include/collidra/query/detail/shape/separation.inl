// The triangle that is closest to a shape, or deepest in it. Keys are squared distances from the
// box around the shape's core.

template <class T, class Shape, class Filter>
struct separation_query {
  const Shape& shape;
  closest_contact<T>& best;
  Filter& filter;
  region<T> core;
  slender_cull<T> slender{shape, shape.reach(), {0, 0, 0}};

  COLLIDRA_INLINE T limit() const { return best.box_limit; }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    keys = slender.raise_keys(core.squared_distances(boxes), boxes, best.margin);
    return bits(keys <= splat(best.box_limit));
  }

  bool visit(const leaf_view<T>& leaf) {
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    lanes<T> keys;
    unsigned open = cull(own, keys) & leaf.used;
    if (open == 0) return true;
    open &= capsule_cull<T>(widened(shape.bounding_capsule(), best.margin), {0, 0, 0})
                .may_touch(leaf.triangles, sizes_of(own));
    while (open != 0) {
      const lane_choice choice = take_four(open);
      const quad_triangles triangles = pick(leaf.triangles.points, choice, shape.center);
      quad_contacts found;
      collide(shape, triangles, choice.used, best.margin, found);
      for (unsigned slots = found.touching & choice.used; slots != 0;) {
        const unsigned slot = take_lowest_bit(slots), lane = choice.lane(slot);
        const double gap = slot_of(found.gap, slot);
        if (!best.is_beaten_by(gap, leaf.key(lane)) || !keeps(filter, leaf.key(lane))) continue;
        best.take({gap, slot_of(found.normal, slot), slot_of(found.point, slot)}, leaf.key(lane),
                  lane_of(leaf.triangles, lane));
      }
    }
    return true;
  }
};

template <class Source, class Shape, class T, class Filter>
void find_closest_contact(tag /*backend*/, const Source source, const Shape& shape,
                          closest_contact<T>& best, Filter& filter) {
  const dvec3 reach = shape.reach() - dvec3{best.radius, best.radius, best.radius};
  const bounds<T> core = bounds_around<T>(shape.center, abs(reach));
  separation_query<T, Shape, Filter> query{shape, best, filter, region<T>(core)};
  walk_nearest_first(with_slabs(tag{}, source, core), query);
}
