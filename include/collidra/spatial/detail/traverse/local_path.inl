// Follows a path through a placed index in the index's own space, where its boxes are tight. Only
// culling happens there: triangles still move to the world, so no answer depends on it.

/// The largest coordinate in a source that is not empty.
template <class Source, class T = typename Source::scalar_type>
COLLIDRA_INLINE T largest_coordinate(const Source& source) {
  boxes8<T> scratch;
  const boxes8<T>& root = boxes_in(tag{}, source, root_link, scratch);
  const vec8<T> lo = load(root.sides[0]), hi = load(root.sides[1]);
  T most[8];
  maximum(maximum(maximum(hi.x, hi.y), hi.z), splat(T{0}) - minimum(minimum(lo.x, lo.y), lo.z))
      .store(most);
  using four = four_of<T>;
  maximum(four::load(most), four::load(most + 4)).store(most);
  return maximum(maximum(most[0], most[1]), maximum(most[2], most[3]));
}

/// Sets `local` to a path that is in a box of the index whenever `path` touches a triangle from
/// that box. False if the transform is too extreme to bound its rounding. `extent` is the largest
/// local coordinate.
template <class T>
COLLIDRA_INLINE bool to_local_path(const placement<T>& place, T extent, const swept_box<T>& path,
                                   swept_box<T>& local) {
  using four = four_of<T>;
  const auto& [x, y, z] = place.axes;
  const vec3<T> offset = path.origin - place.origin, size = abs(x) + abs(y) + abs(z);
  // Moving a triangle, the inverse, and its products with the path round some twenty times in all,
  // each by half an epsilon of these lengths. The origin is added once.
  const vec3<T> error = (size * extent + abs(offset) + path.half_extent) *
                        (16 * epsilon<T>)+abs(place.origin) * (2 * epsilon<T>);
  four columns[3], pad = four::all(0);
  for (int i = 0; i < 3; ++i) {
    // The adjugate's columns are cross products of rows. Their error goes by the terms' sizes.
    const int j = (i + 1) % 3, k = (i + 2) % 3;
    const four plus = four::of(y[j], z[j], x[j], 0) * four::of(z[k], x[k], y[k], 0);
    const four minus = four::of(z[j], x[j], y[j], 0) * four::of(y[k], z[k], x[k], 0);
    columns[i] = plus - minus;
    pad = pad + (abs(plus) + abs(minus)) * four::all(error[i]) +
          abs(columns[i]) * four::all(path.half_extent[i]);
  }
  const auto to_vector = [](const auto& three) { return vec3<T>{three[0], three[1], three[2]}; };
  const T determinant = dot(to_vector(first_three(columns[0])), vec3<T>{x.x, y.x, z.x});
  const four inverse = four::all(1 / determinant);
  four origin = four::all(0), direction = four::all(0);
  for (int i = 0; i < 3; ++i) {
    origin = origin + columns[i] * inverse * four::all(offset[i]);
    direction = direction + columns[i] * inverse * four::all(path.direction[i]);
  }
  pad = pad * abs(inverse);
  local = {to_vector(first_three(origin)), to_vector(first_three(direction)),
           to_vector(first_three(pad))};
  // Within these limits, what underflows is far less than the padding.
  return bits(abs(origin) + abs(direction) + pad < four::all(T{0x1p100})) == 15 &&
         abs(determinant) > T{0x1p-60} && max_abs(size) < T{0x1p30} &&
         max_abs(path.direction) > T{0x1p-40} && extent > T{0x1p-30};
}

template <class Own, class T, class Query>
struct local_path_query {
  const placed_source<Own>& source;
  Query& query;
  /// A swept box is loose once it is turned, so a shape also culls in the world.
  bool culls_in_world;
  slab_ray<T> line;

  COLLIDRA_INLINE local_path_query(const placed_source<Own>& placed, Query& in_world, bool is_loose)
      : source(placed), query(in_world), culls_in_world(is_loose) {}

  COLLIDRA_INLINE T limit() const { return query.limit(); }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    const unsigned open = line.enters(boxes, query.limit(), keys);
    if (!culls_in_world || open == 0) return open;
    boxes8<T> moved;
    return open & query.cull(move_to_world(source, boxes, moved), keys);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    triangles8<T> moved;
    move_to_world(source, leaf.triangles, moved);
    return query.visit(leaf_view<T>{moved, leaf.ids, leaf.used});
  }
};

template <class Own, class T, class Query>
COLLIDRA_INLINE bool walk_path(const placed_source<Own>& source, const swept_box<T>& path,
                               Query& query) {
  const Own& own = unplaced(source);
  if (is_empty(own)) return true;
  swept_box<T> local;
  const bool is_local = to_local_path(source.place, largest_coordinate(own), path, local);
  if (COLLIDRA_UNLIKELY(!is_local))
    local = {{0, 0, 0}, {0, 0, 0}, {infinity<T>, infinity<T>, infinity<T>}};
  prefetch_path(own, local, query.limit());
  local_path_query<Own, T, Query> in_place(source, query,
                                           !is_local || path.half_extent != vec3<T>{0, 0, 0});
  in_place.line.set(local.origin, local.direction, local.half_extent, 0);
  return walk_path(own, local, in_place);
}
