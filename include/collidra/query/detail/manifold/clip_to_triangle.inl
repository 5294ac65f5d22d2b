// The contact points of a triangle and a face of three or four corners, with the names that
// `feature_clipper::run` gives them. Seen along the normal, they are where the face's edges enter
// and leave the triangle (Cyrus and Beck, "Generalized two- and three-dimensional clipping", 1978),
// and the triangle's corners that are within the face.

/// The part of each of four edges that is within some half-spaces.
struct quad_span {
  quad entry, exit;
  quad entry_side, exit_side;  ///< Negative for the edge's own end.
  unsigned outside = 0;

  COLLIDRA_INLINE quad_span()
      : entry(four(0)), exit(four(1)), entry_side(four(-1)), exit_side(four(-1)) {}

  /// `from` and `to` are how far within it the edges' ends are.
  COLLIDRA_INLINE void clip(int side, const quad& from, const quad& to) {
    const quad starts_out = from < four(0), ends_out = to < four(0), when = from / (from - to);
    const quad enters = starts_out & (when >= entry), leaves = ends_out & (when <= exit);
    entry = select(enters, when, entry);
    exit = select(leaves, when, exit);
    entry_side = select(enters, four(side), entry_side);
    exit_side = select(leaves, four(side), exit_side);
    outside |= bits(starts_out & ends_out);
  }

  COLLIDRA_INLINE unsigned left() const { return bits(entry <= exit) & ~outside; }
};

COLLIDRA_INLINE quad_vec corners_in(const feature& face) {
  const dvec3 &a = face.points[0], &b = face.points[1], &c = face.points[2],
              &d = face.points[face.count == 4 ? 3 : 0];
  return {quad::of(a.x, b.x, c.x, d.x), quad::of(a.y, b.y, c.y, d.y), quad::of(a.z, b.z, c.z, d.z)};
}

COLLIDRA_INLINE quad_vec following(const quad_vec& v) {
  return {shuffled<1, 2, 3, 0>(v.x), shuffled<1, 2, 3, 0>(v.y), shuffled<1, 2, 3, 0>(v.z)};
}

/// The corners of what a face and a triangle share.
struct shared_outline {
  static constexpr unsigned entries = 0, exits = 1, tips = 2;

  /// In those groups, of which the last is the triangle's corners. The points are on the triangle,
  /// and the gaps along the normal.
  double points[3][3][4], gaps[3][4];
  double sides[2][4];  ///< The triangle's edge that an entry or an exit is on.
  unsigned found;      ///< Four bits for each group.

  COLLIDRA_INLINE shared_outline(const feature& triangle, const feature& face, const dvec3& normal,
                                 double slack) {
    const double facing = dot(triangle.normal, normal), face_facing = dot(face.normal, normal);
    const quad_vec own = corners_in(triangle), from = corners_in(face),
                   edges = following(from) - from;
    const quad_vec up = four(normal);
    const quad_vec inward = cross(up, following(own) - own) * four(facing < 0 ? -1 : 1);
    const quad levels = dot(inward, own) - max_abs(inward) * four(slack);
    const quad_vec face_inward = cross(up, edges) * four(face_facing < 0 ? -1 : 1);
    // With more slack, so that a corner on the face's outline is not lost between the two tests.
    const quad face_levels = dot(face_inward, from) - max_abs(face_inward) * four(16 * slack);

    quad_span span;
    unsigned within = 0;
    for (unsigned i = 0; i < 3; ++i) {
      const quad heights = dot(four(slot_of(inward, i)), from) - four(slot_of(levels, i));
      span.clip(static_cast<int>(i), heights, shuffled<1, 2, 3, 0>(heights));
      within |= unsigned{bits(dot(face_inward, four(triangle.points[i])) >= face_levels) == 0xF}
                << i;
    }
    const unsigned entering = span.left() & ((1U << face.count) - 1);
    found = entering | (entering & bits(span.exit_side >= four(0))) << 4 | within << 8;

    const quad_vec rate = four(triangle.normal * (1 / facing));
    for (const unsigned group : {entries, exits}) {
      const quad_vec at = from + edges * (group == entries ? span.entry : span.exit);
      const quad gap = dot(rate, at - four(triangle.points[0]));
      store(at - up * gap, points[group]);
      gap.store(gaps[group]);
    }
    store(own, points[tips]);
    (dot(four(face.normal), four(face.points[0]) - own) / four(face_facing)).store(gaps[tips]);
    span.entry_side.store(sides[entries]);
    span.exit_side.store(sides[exits]);
  }
};

/// `clipper.run()`, if it `has_small_faces`.
COLLIDRA_LAZY COLLIDRA_NOINLINE void clip_to_triangle(tag /*backend*/, feature_clipper& clipper) {
  using place = feature_clipper::place;
  const feature &triangle = clipper.target(), &face = clipper.shape();
  const shared_outline shared(triangle, face, clipper.normal(), clipper.slack());
  const quad_vec vertices = corners_in(face);
  // The face is no larger than two of its longest edges.
  const quad near_by = greatest(max_abs(following(vertices) - vertices)) *
                       four(2 * feature_clipper::naming_distance);
  for (unsigned left = shared.found; left != 0;) {
    const unsigned number = take_lowest_bit(left), group = number / 4, i = number % 4;
    const auto& [x, y, z] = shared.points[group];
    const dvec3 at{x[i], y[i], z[i]};
    const double gap = shared.gaps[group][i];
    if (group == shared_outline::entries && shared.sides[group][i] < 0) {
      clipper.add_between(at, gap, face.names[i], place::at_vertex);
      continue;
    }
    const std::uint32_t name =
        group == shared_outline::tips
            ? crossing_name(edge_name(triangle, i == 0 ? 2 : i - 1), edge_name(triangle, i))
            : crossing_name(
                  edge_name(face, i),
                  edge_name(triangle, static_cast<std::uint32_t>(shared.sides[group][i])));
    const quad_vec aside = cross(four(at) - vertices, four(clipper.normal()));
    const bool is_far = bits(dot(aside, aside) <= near_by * near_by) == 0;
    clipper.add_between(at, gap, name,
                        is_far ? place::far_from_vertices : place::maybe_near_vertex);
  }
}
