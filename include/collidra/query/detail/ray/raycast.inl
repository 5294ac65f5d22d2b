// Ray casts: the traversal's node and leaf tests, and the hit's point, normal and barycentrics.

template <class T, class Collector, class Held = lanes<T>>
struct ray_query {
  Collector collector;
  slab_ray<T, Held> line;
  sheared_ray<T> sheared;

  ray_query() = default;
  COLLIDRA_INLINE explicit ray_query(Collector started) : collector(started) {}

  /// Precomputes the slab test and the shear for the collector's ray.
  COLLIDRA_INLINE void aim() {
    line.set(collector.origin, collector.traversal_direction(), {0, 0, 0}, collector.from);
    sheared.set(collector.origin, collector.traversal_direction());
  }

  COLLIDRA_INLINE T limit() const { return collector.limit; }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    return line.enters(boxes, collector.limit, keys);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    const edge_functions<T> edges = sheared.edge_functions_of(leaf.triangles);
    unsigned maybe = edges.may_cross() & leaf.used;
    if (maybe == 0) return true;
    const crossing_times<T> times = sheared.times_of(edges);
    const lanes<T> start = splat(collector.from);
    maybe &= ~bits((times.latest < start) | (times.earliest > splat(collector.limit)));
    const unsigned sure = bits(edges.surely_crosses() & (times.earliest > start));
    const unsigned front = sheared.front_face_mask(edges);
    T earliest[8], latest[8];
    times.earliest.store(earliest);
    times.latest.store(latest);
    while (maybe != 0) {
      const unsigned lane = take_lowest_bit(maybe);
      if (!collector.consider({leaf, lane, (sure >> lane & 1) != 0, (front >> lane & 1) != 0,
                               earliest[lane], latest[lane]})) {
        return false;
      }
    }
    return true;
  }
};

/// Hands a started collector every triangle that its ray may hit in the current traversal. Returns
/// false if the collector ended it early.
template <class Source, class Collector>
COLLIDRA_NOINLINE bool trace(tag /*backend*/, const Source source, Collector& collector) {
  using scalar = typename Source::scalar_type;
  const swept_box<scalar> path{collector.origin, collector.traversal_direction(), {0, 0, 0}};
  prefetch_path(source, path, collector.limit);
  ray_query<scalar, Collector&> query(collector);
  query.aim();
  if constexpr (std::is_same_v<Source, tree_source<scalar>>) {
    const swept_box<scalar, no_extent> line{path.origin, path.direction, {}};
    // Where any order will do, only a stored tree gains nothing from following the path.
    if constexpr (Collector::wants_nearest)
      return walk_along(with_slabs(tag{}, source, line), query);
    else
      return walk_any_order(with_slabs(tag{}, source, line), query);
  } else {
    return walk_path(source, path, query);
  }
}

/// Computes `t`, the barycentric coordinates, the point and the normal. The ray must hit the
/// triangle.
template <class Vec, class Source, class T>
COLLIDRA_INLINE auto make_ray_hit(const Source& source, const ray_range<T>& range,
                                  const corners<T>& triangle, triangle_key key) {
  filtered_crossing where(range.origin, range.direction, triangle);
  const quad squares = where.normal * where.normal, zero = four(0);
  quad area = square_root(sums(squares, squares, squares, squares));
  const bool is_in_range = sizeof(T) < sizeof(double) ||
                           bits((area > four(0x1p-480)) & (area < four(infinity<double>))) != 0;
  if (COLLIDRA_UNLIKELY(where.is_uncertain() || !is_in_range)) {
    const crossing exact = range.cross_with_unit_normal(triangle);
    where.terms = quad::of(exact.determinant, exact.t, exact.barycentric[1], exact.barycentric[2]);
    where.normal = triple(exact.normal);
    area = four(1);
  }
  const quad determinant = spread<0>(where.terms), is_front = determinant < zero;
  const quad ratios = where.terms / determinant + zero;  // The sums turn -0 into 0.
  const quad point = where.a + where.ab * spread<2>(ratios) + where.ac * spread<3>(ratios);
  const quad normal = select(is_front, where.normal, -where.normal) / area + zero;
  const auto u = static_cast<T>(slot_of(ratios, 2)), v = static_cast<T>(slot_of(ratios, 3));
  const bool is_mirrored = is_mirrored_at(source, key);
  return located(
      source, key,
      ray_hit<Vec>{rounded_time<T>(slot_of(ratios, 1)), triangle_in(key), is_mirrored ? v : u,
                   is_mirrored ? u : v, to_host<Vec>(vector_in(point)),
                   to_host<Vec>(vector_in(normal)), bits(is_front) != 0});
}

template <class Vec, class Source, class Visitor>
struct hit_reporter {
  Visitor& visit;
  const Source& source;

  bool operator()(const ray_range<scalar_t<Vec>>& range,
                  const candidate_hit<scalar_t<Vec>>& candidate) const {
    return report(visit, make_ray_hit<Vec>(source, range, candidate.triangle(), candidate.key()));
  }
};

template <class Source, class Vec, class Filter, class Visitor>
bool report_hits(tag backend, const Source source, const ray<Vec>& probe,
                 const query_options<Filter>& options, Visitor& visit) {
  return find_hits(backend, source, probe, options,
                   hit_reporter<Vec, Source, Visitor>{visit, source});
}

/// The ray only names the vector type.
template <class Source, class Vec, class T>
COLLIDRA_NOINLINE optional_hit<Source, ray_hit<Vec>> report_closest(
    tag /*backend*/, const Source& source, const ray<Vec>& /*probe*/, const ray_range<T>& range,
    const corners<T>& triangle, triangle_key key) {
  return isa_local{make_ray_hit<Vec>(source, range, triangle, key)};
}
