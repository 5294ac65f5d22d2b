// The first triangle that a moving shape runs into.

/// The contact with a triangle at `time`, which is minus the depth if it starts inside.
template <class Shape>
penetration contact_during_sweep(tag backend, const Shape& shape, const corners<double>& triangle,
                                 const sweep_motion& motion, double time) {
  if (time >= 0) return contact_at_impact(shape, triangle, motion, time, backend);
  const penetration found = penetration_of(shape, four(triangle, shape.center));
  return {shape.center + found.point, found.normal, found.depth};
}

/// A sphere or a capsule mostly lands on a face, and edges cost far more to test. Where leaves are
/// cheap, edges wait until the walk is over or eight triangles have gathered, by when a landing has
/// ruled out most. In a tree, the leaves that a later limit lets in would cost more than that
/// saves.
template <class T, class Collector>
class sweep_query {
public:
  COLLIDRA_INLINE sweep_query(const slab_ray<T>& line, const slender_cull<T>& slender,
                              Collector& collector)
      : line_(line),
        bound_(collector.shape, 0, collector.motion.path),
        slender_(slender),
        collector_(collector) {}

  COLLIDRA_INLINE T limit() const { return collector_.limit; }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    return slender_.among(line_.enters(boxes, limit(), keys), boxes, 0, limit());
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    lanes<T> keys;
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    unsigned open = line_.enters(own, limit(), keys) & leaf.used;
    if (open == 0) return true;
    open &= bound_.may_touch(leaf.triangles, sizes_of(own), limit());
    if (open == 0) return true;
    if constexpr (defers_edges) {
      open = time_triangles<parts::faces>(leaf, open, keys);
      if (COLLIDRA_UNLIKELY(deferred_.size + count_bits(open) > tree_width)) time_deferred();
      enqueue(leaf, open, deferred_);
    } else {
      time_triangles<parts::all>(leaf, open, keys);
    }
    return true;
  }

  COLLIDRA_INLINE void finish() {
    if constexpr (defers_edges) {
      if (deferred_.size != 0) time_deferred();
    }
  }

private:
  using shape_type = decltype(Collector::shape);
  static constexpr bool defers_edges =
      std::is_same_v<shape_type, capsule_shape> && has_cheap_leaves<decltype(Collector::source)>;
  enum class parts : std::uint8_t { faces, all };

  /// `keys` are the times at which it enters their boxes. Returns those that are not settled.
  template <parts Parts>
  COLLIDRA_INLINE unsigned time_triangles(const leaf_view<T>& leaf, unsigned open,
                                          const lanes<T>& keys) {
    const shape_type& shape = collector_.shape;
    T entries[8];
    keys.store(entries);
    unsigned unsettled = 0, in_time = 0;
    do {
      const lane_choice choice = take_four(open);
      const quad_triangles picked = pick(leaf.triangles.points, choice, shape.center);
      const double latest = limit() * (1 + 0x1p-20);
      quad time;
      if constexpr (Parts == parts::faces) {
        unsigned left = choice.used;
        time = time_to_faces(shape, picked, collector_.motion, latest, left);
        for (unsigned slot = 0; slot < 4; ++slot)
          unsettled |= (left >> slot & 1) << choice.lane(slot);
      } else {
        const unsigned close = bits(pick(entries, choice.lane_bytes) <= four(0));
        time = time_of_impact(shape, picked, collector_.motion, latest, choice.used, close);
      }
      for (unsigned hits = bits(time <= four(latest)) & choice.used; hits != 0;) {
        const unsigned slot = take_lowest_bit(hits), lane = choice.lane(slot);
        // Never before its own box, or the order of the walk could decide between two triangles.
        const double when =
            entries[lane] > 0 ? maximum(slot_of(time, slot), entries[lane]) : slot_of(time, slot);
        collector_.consider(tag{}, when, leaf.key(lane), lane_of(leaf.triangles, lane));
      }
      in_time = bits(keys <= splat(limit()));
      open &= in_time;
    } while (open != 0);
    return unsettled & in_time;
  }

  COLLIDRA_NOINLINE void time_deferred() {
    triangles8<T> triangles;
    const leaf_view<T> leaf = take_as_leaf(deferred_, triangles);
    lanes<T> keys;
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    const unsigned open = line_.enters(own, limit(), keys) & leaf.used &
                          bound_.may_touch_before(leaf.triangles, sizes_of(own), limit());
    if (open != 0) time_triangles<parts::all>(leaf, open, keys);
  }

  const slab_ray<T>& line_;
  shape_cull<T, shape_type> bound_;
  const slender_cull<T>& slender_;
  Collector& collector_;
  triangle_queue<T, 2 * tree_width> deferred_;
};

template <class Source, class Collector>
void cast_shape(tag /*backend*/, const Source source, Collector& collector) {
  using scalar = typename Source::scalar_type;
  const dvec3 reach = tight_reach(collector.shape) * (1 + 0x1p-20);
  const vec3<scalar> center = convert<scalar>(collector.shape.center);
  const vec3<scalar> motion = convert<scalar>(collector.motion.path), half = convert<scalar>(reach);
  slab_ray<scalar> line;
  line.set(center, motion, half, 0);
  const slender_cull<scalar> slender(collector.shape, reach, collector.motion.path);
  sweep_query<scalar, Collector> query(line, slender, collector);
  walk_path(source, with_near_misses<scalar>({center, motion, half}), query);
  query.finish();
}
