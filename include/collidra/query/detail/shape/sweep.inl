// The first triangle that a moving shape runs into.

/// The contact with a triangle at `time`, which is minus the depth if it starts inside.
template <class Shape>
penetration contact_during_sweep(tag backend, const Shape& shape, const corners<double>& triangle,
                                 const sweep_motion& motion, double time) {
  if (time >= 0) return contact_at_impact(shape, triangle, motion, time, backend);
  const penetration found = penetration_of(shape, four(triangle, shape.center));
  return {shape.center + found.point, found.normal, found.depth};
}

template <class T, class Collector>
struct sweep_query {
  const slab_ray<T>& line;
  shape_cull<T, decltype(Collector::shape)> bound;
  const slender_cull<T>& slender;
  Collector& collector;

  COLLIDRA_INLINE T limit() const { return collector.limit; }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    return slender.among(line.enters(boxes, collector.limit, keys), boxes, 0, collector.limit);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    lanes<T> keys;
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    unsigned open = line.enters(own, collector.limit, keys) & leaf.used;
    if (open == 0) return true;
    open &= bound.may_touch(leaf.triangles, sizes_of(own), collector.limit);
    if (open == 0) return true;
    T entries[8];
    keys.store(entries);
    do {
      const lane_choice choice = take_four(open);
      const quad entry = pick(entries, choice.lane_bytes);
      const double latest = collector.limit * (1 + 0x1p-20);
      const quad time = time_of_impact(
          collector.shape, pick(leaf.triangles.points, choice, collector.shape.center),
          collector.motion, latest, choice.used, bits(entry <= four(0)));
      for (unsigned hits = bits(time <= four(latest)) & choice.used; hits != 0;) {
        const unsigned slot = take_lowest_bit(hits), lane = choice.lane(slot);
        // Never before its own box, or the order of the walk could decide between two triangles.
        const double when =
            entries[lane] > 0 ? maximum(slot_of(time, slot), entries[lane]) : slot_of(time, slot);
        collector.consider(tag{}, when, leaf.key(lane), lane_of(leaf.triangles, lane));
      }
      open &= bits(keys <= splat(collector.limit));
    } while (open != 0);
    return true;
  }
};

template <class Source, class Collector>
void cast_shape(tag /*backend*/, const Source source, Collector& collector) {
  using scalar = typename Source::scalar_type;
  const dvec3 reach = tight_reach(collector.shape) * (1 + 0x1p-20);
  const swept_box<scalar> path{convert<scalar>(collector.shape.center),
                               convert<scalar>(collector.motion.path), convert<scalar>(reach)};
  slab_ray<scalar> line;
  line.set(path.origin, path.direction, path.half_extent, 0);
  const slender_cull<scalar> slender(collector.shape, reach, collector.motion.path);
  sweep_query<scalar, Collector> query{
      line, {collector.shape, 0, collector.motion.path}, slender, collector};
  walk_path(source, path, query);
}
