// The triangles that a shape touches.

/// The culls of a shape that stands still.
template <class T, class Shape>
struct shape_region {
  bounds<T> reach;
  region<T> box;
  shape_cull<T, Shape> bound;
  slender_cull<T> slender;
  const Shape& shape;
  double margin;

  COLLIDRA_INLINE shape_region(const Shape& solid, double within)
      : shape_region(solid, within, tight_reach(solid)) {}

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& /*keys*/) const {
    return slender.among(box.touches(boxes), boxes, margin, 0);
  }

private:
  COLLIDRA_INLINE shape_region(const Shape& solid, double within, const dvec3& extent)
      : reach(bounds_around<T>(solid.center, extent + dvec3{within, within, within})),
        box(reach),
        bound(solid, within, {0, 0, 0}),
        slender(solid, extent, {0, 0, 0}),
        shape(solid),
        margin(within) {}
};

template <class T, class Shape, class Filter>
struct overlap_query : shape_region<T, Shape> {
  Filter& filter;

  COLLIDRA_INLINE overlap_query(const Shape& solid, Filter& kept)
      : shape_region<T, Shape>(solid, 0), filter(kept) {}

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    unsigned open = this->box.touches(own) & leaf.used;
    const lanes<T> sizes = sizes_of(own);
    if (open == 0) return true;
    if (keeps_any(leaf, this->bound.surely_touches(leaf.triangles, sizes), open)) return false;
    open &= this->bound.may_touch(leaf.triangles, sizes);
    if constexpr (std::is_same_v<Shape, capsule_shape>) {
      if (open == 0) return true;
      const touch_bounds closer = this->bound.settle(leaf.triangles);
      if (keeps_any(leaf, closer.sure, open)) return false;
      open &= closer.possible;
    }
    while (open != 0) {
      const lane_choice choice = take_four(open);
      const quad_triangles triangles = pick(leaf.triangles.points, choice, this->shape.center);
      for (unsigned slots = touching_slots(this->shape, triangles, choice.used); slots != 0;) {
        if (keeps(filter, leaf.key(choice.lane(take_lowest_bit(slots))))) return false;
      }
    }
    return true;
  }

  /// Takes the `sure` lanes out of `open`, and asks the filter about each.
  COLLIDRA_INLINE bool keeps_any(const leaf_view<T>& leaf, unsigned sure, unsigned& open) const {
    sure &= open;
    open ^= sure;
    while (sure != 0) {
      if (keeps(filter, leaf.key(take_lowest_bit(sure)))) return true;
    }
    return false;
  }
};

template <class Source, class Shape, class Filter>
bool find_overlap(tag /*backend*/, const Source source, const Shape& shape, Filter& filter) {
  using scalar = typename Source::scalar_type;
  overlap_query<scalar, Shape, Filter> query(shape, filter);
  // One triangle is enough, and depth first reaches a leaf soonest. A grid goes straight to one.
  if constexpr (std::is_same_v<Source, tree_source<scalar>>)
    return !walk_any_order(with_slabs(tag{}, source, query.reach), query);
  else
    return !walk_region(with_slabs(tag{}, source, query.reach), query.reach, query);
}

/// Calls `take(queue, place, penetration)` for each contact, the last of them in `flush`.
template <class T, class Shape, class Take>
struct contact_query : shape_region<T, Shape> {
  Take& take;
  triangle_queue<T> waiting;

  COLLIDRA_INLINE contact_query(const Shape& solid, double within, Take& taker)
      : shape_region<T, Shape>(solid, within), take(taker) {}

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    const unsigned open = this->box.touches(own) & leaf.used;
    const lanes<T> sizes = sizes_of(own);
    if (open == 0) return true;
    enqueue(leaf, open & this->bound.may_touch(leaf.triangles, sizes), waiting);
    return waiting.has_room_for_leaf() || flush();
  }

  COLLIDRA_NOINLINE bool flush() {
    const Shape& solid = this->shape;
    const unsigned count = take_all(waiting);
    for (unsigned first = 0; first < count; first += 4) {
      const quad_triangles triangles = quad_at(waiting, first, solid.center);
      const unsigned used = (1U << minimum(count - first, 4U)) - 1;
      quad_contacts found;
      collide(solid, triangles, used, this->margin, found);
      const unsigned touching = found.touching & used;
      find_contact_points(solid, triangles, touching, found);
      if (!report(first, touching, found)) return false;
    }
    return true;
  }

  COLLIDRA_INLINE bool report(unsigned first, unsigned touching, const quad_contacts& found) {
    double points[3][4], normals[3][4], depths[4];
    store(found.point + four(this->shape.center), points);
    store(found.normal + four(dvec3{0, 0, 0}), normals);  // The sum turns -0 into 0.
    maximum(-four(this->margin), -found.gap).store(depths);
    while (touching != 0) {
      const unsigned slot = take_lowest_bit(touching);
      const penetration where{{points[0][slot], points[1][slot], points[2][slot]},
                              {normals[0][slot], normals[1][slot], normals[2][slot]},
                              depths[slot]};
      if (!take(waiting, first + slot, where)) return false;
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
  return walk_region(with_slabs(tag{}, source, query.reach), query.reach, query) && query.flush();
}
