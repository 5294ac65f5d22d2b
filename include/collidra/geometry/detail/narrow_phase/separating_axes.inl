// A polyhedron against four triangles, by the separating axis test (SAT) (Gottschalk, Lin and
// Manocha, "OBBTree", 1996). It works in the shape's own frame. A shape offers its axes to one of
// the two tests here, each pointing from the shape toward the triangle, with the gap along it. The
// gap is in lengths of the axis. Where the opposite axis comes too, `behind` is its gap.

COLLIDRA_INLINE quad_vec into_frame(const matrix3<double>& axes, const quad_vec& v) {
  return {dot(four(axes.x), v), dot(four(axes.y), v), dot(four(axes.z), v)};
}

COLLIDRA_INLINE quad_vec out_of_frame(const matrix3<double>& axes, const quad_vec& v) {
  return four(axes.x) * v.x + four(axes.y) * v.y + four(axes.z) * v.z;
}

COLLIDRA_INLINE quad_triangles into_frame(const matrix3<double>& axes, const quad_triangles& t) {
  return {{into_frame(axes, t.points[0]), into_frame(axes, t.points[1]),
           into_frame(axes, t.points[2])}};
}

/// -1 where the mask is set, and 1 elsewhere.
COLLIDRA_INLINE quad minus_where(const quad& mask) { return select(mask, four(-1), four(1)); }

/// An axis whose squared length is no more than this could lose its gap to underflow.
inline constexpr double least_squared_axis = 0x1p-700;

/// The triangles' own axis, which stays in the world's frame so that a level floor's is exact. It
/// is NaN for a triangle of no area, which no test takes.
struct face_axis {
  quad_vec direction;  ///< Of length 1, and against the triangle's front.
  quad lowest, highest;

  COLLIDRA_INLINE explicit face_axis(const quad_triangles& t) {
    const quad_vec across = cross(t.edge(1), t.edge(0));
    direction = across * (four(1) / square_root(dot(across, across)));
    // Rounding tilts a sliver's normal, so its corners differ.
    const quad a = dot(direction, t.points[0]), b = dot(direction, t.points[1]),
               c = dot(direction, t.points[2]);
    lowest = minimum(a, b, c);
    highest = maximum(a, b, c);
  }
};

/// The axis of greatest separation. Of those that tie, the triangle's front comes first, then its
/// back, then the shape's faces.
class greatest_separation {
public:
  /// A gap up to `noise * touching_gap` is a touch. Gaps beyond the margin need not be the widest.
  COLLIDRA_INLINE greatest_separation(const quad& noise, double margin)
      : slack_(noise * four(touching_gap)), limit_(slack_ + four(margin)) {}

  COLLIDRA_INLINE void try_triangle(const quad_vec& axis, const quad& gap, const quad& behind) {
    const quad is_behind = behind > gap + slack_;
    triangle_gap_ = maximum(four(-infinity<double>), select(is_behind, behind, gap));
    triangle_axis_ = axis * minus_where(is_behind);
  }

  /// The axis has length 1.
  COLLIDRA_INLINE void try_face(const quad_vec& axis, const quad& gap) {
    face_axis_ = select(gap > face_gap_, axis, face_axis_);
    face_gap_ = maximum(face_gap_, gap);
  }

  COLLIDRA_INLINE void try_faces(const quad_vec& axis, const quad& gap, const quad& behind) {
    try_face(axis * minus_where(behind > gap), maximum(gap, behind));
  }

  /// Edges are ranked by the signed squares of their gaps, which need no square root.
  COLLIDRA_INLINE void try_edge(const quad& is_valid, const quad_vec& axis, const quad& squared,
                                const quad& gap) {
    const quad key = gap * abs(gap) / squared, is_wider = is_valid & (key > edge_key_);
    edge_key_ = select(is_wider, key, edge_key_);
    edge_axis_ = select(is_wider, axis, edge_axis_);
  }

  COLLIDRA_INLINE void try_edges(const quad& is_valid, const quad_vec& axis, const quad& squared,
                                 const quad& gap, const quad& behind) {
    try_edge(is_valid, axis * minus_where(behind > gap), squared, maximum(gap, behind));
  }

  /// Of all axes but the edges'.
  COLLIDRA_INLINE quad widest_face_gap() const { return maximum(triangle_gap_, face_gap_); }
  /// The slots that those axes leave within the margin, and that they leave touching.
  COLLIDRA_INLINE unsigned open() const { return bits(widest_face_gap() <= limit_); }
  COLLIDRA_INLINE quad may_touch() const { return widest_face_gap() <= slack_; }

  COLLIDRA_INLINE void finish(const matrix3<double>& axes, quad_contacts& found) const {
    const quad edge_gap = square_root(abs(edge_key_)) * minus_where(edge_key_ < four(0));
    const quad is_edge = edge_gap > face_gap_, gap = select(is_edge, edge_gap, face_gap_);
    const quad_vec axis = select(
        is_edge, edge_axis_ * (four(1) / square_root(dot(edge_axis_, edge_axis_))), face_axis_);
    const quad is_shape = gap > triangle_gap_ + slack_;
    found.gap = select(is_shape, gap, triangle_gap_);
    found.normal = select(is_shape, out_of_frame(axes, axis), triangle_axis_) * four(-1);
  }

private:
  quad slack_, limit_;
  quad triangle_gap_ = four(-infinity<double>), face_gap_ = triangle_gap_, edge_key_ = face_gap_;
  quad_vec triangle_axis_ = four(dvec3{0, -1, 0}), face_axis_ = triangle_axis_,
           edge_axis_ = face_axis_;
};

/// The times between which the moving shape and the triangle overlap along every axis so far.
class overlap_times {
public:
  sweep_motion motion;
  dvec3 path;  ///< In the shape's frame.

  /// Times after `limit` need not be right.
  COLLIDRA_INLINE overlap_times(const matrix3<double>& axes, const sweep_motion& moving,
                                double limit)
      : motion(moving), path(transposed_times(axes, moving.path)), limit_(limit) {}

  COLLIDRA_INLINE void try_triangle(const quad_vec& axis, const quad& gap, const quad& behind) {
    clip_to_slab(four(0) < four(1), axis, four(1), dot(axis, four(motion.path)), gap, behind);
    triangle_entry_ = entry_;
  }

  COLLIDRA_INLINE void try_face(const quad_vec& axis, const quad& gap) {
    clip_to_plane(four(0) < four(1), axis, four(1), gap);
  }

  COLLIDRA_INLINE void try_faces(const quad_vec& axis, const quad& gap, const quad& behind) {
    clip_to_slab(four(0) < four(1), axis, four(1), dot(axis, four(path)), gap, behind);
  }

  COLLIDRA_INLINE void try_edge(const quad& is_valid, const quad_vec& axis, const quad& squared,
                                const quad& gap) {
    clip_to_plane(is_valid, axis, square_root(squared), gap);
  }

  COLLIDRA_INLINE void try_edges(const quad& is_valid, const quad_vec& axis, const quad& squared,
                                 const quad& gap, const quad& behind) {
    clip_to_slab(is_valid, axis, square_root(squared), dot(axis, four(path)), gap, behind);
  }

  COLLIDRA_INLINE quad first_touch() const { return maximum(four(0), entry_); }

  /// A shape with no thickness enters and leaves at once, give or take rounding.
  COLLIDRA_INLINE quad meets() const {
    return first_touch() <= minimum(exit_ * four(1 + 0x1p-40), four(limit_));
  }

  COLLIDRA_INLINE unsigned open() const { return bits(meets()); }
  COLLIDRA_INLINE quad time() const {
    return select(meets(), first_touch(), four(infinity<double>));
  }
  /// Where it starts deeper than a resting shape does along every axis.
  COLLIDRA_INLINE quad starts_inside() const { return and_not(meets(), starts_clear_); }
  COLLIDRA_INLINE bool entered_before_start() const { return slot_of(entry_, 0) < 0; }

  /// Across the axis that it entered by last.
  COLLIDRA_INLINE quad_vec normal(const matrix3<double>& axes) const {
    const quad_vec axis = select(entry_ > triangle_entry_, out_of_frame(axes, axis_), axis_);
    return axis *
           (minus_where(dot(axis, four(motion.path)) > four(0)) / square_root(dot(axis, axis)));
  }

private:
  COLLIDRA_INLINE void enter(const quad& is_valid, const quad_vec& axis, const quad& when) {
    const quad is_later = is_valid & (when > entry_);
    entry_ = select(is_later, when, entry_);
    axis_ = select(is_later, axis, axis_);
  }

  /// A shape that starts clear along an axis, and does not close in along it, stays clear.
  COLLIDRA_INLINE void clip_to_plane(const quad& is_valid, const quad_vec& axis, const quad& length,
                                     const quad& gap) {
    const quad approach = dot(axis, four(path)), when = gap / approach;
    const quad is_clear = is_valid & (gap >= length * four(-motion.least_depth));
    enter(is_valid & (approach > four(0)), axis, when);
    exit_ = select(is_valid & (approach < four(0)), minimum(exit_, when), exit_);
    exit_ = select(is_clear & (approach <= length * four(motion.least_approach)), four(-1), exit_);
    starts_clear_ = starts_clear_ | is_clear;
  }

  COLLIDRA_INLINE void clip_to_slab(const quad& is_valid, const quad_vec& axis, const quad& length,
                                    const quad& approach, const quad& gap, const quad& behind) {
    const quad is_backward = approach < four(0), speed = abs(approach);
    const quad ahead = select(is_backward, behind, gap), passed = select(is_backward, gap, behind);
    const quad resting = length * four(-motion.least_depth);
    const quad is_clear = is_valid & (ahead >= resting), has_left = is_valid & (passed >= resting);
    const quad slides = is_clear & (speed <= length * four(motion.least_approach));
    enter(is_valid, axis, ahead / speed);
    exit_ = select(slides | has_left, four(-1),
                   select(is_valid, minimum(exit_, -passed / speed), exit_));
    starts_clear_ = starts_clear_ | is_clear;
  }

  double limit_;
  quad entry_ = four(-infinity<double>), triangle_entry_ = entry_, exit_ = four(infinity<double>);
  quad starts_clear_ = four(1) < four(0);
  quad_vec axis_ = four(dvec3{0, -1, 0});
};

/// The part of a polyhedron that is lowest along a direction. Neither mask is set for a face.
struct quad_feature {
  quad is_vertex, is_edge;
  quad_vec vertex, along;  ///< One end, and the direction of an edge.
};

/// A contact that is tilted by less than this, in radians, is flat.
inline constexpr double flat_contact_tilt = 0x1p-7;

/// Whether a point in the triangle's plane is surely within it.
COLLIDRA_INLINE quad is_well_within(const quad_triangles& t, const quad_vec& normal,
                                    const quad_vec& point, const quad& noise) {
  const quad a = dot(normal, cross(t.edge(0), point - t.points[0])),
             b = dot(normal, cross(t.edge(1), point - t.points[1])),
             c = dot(normal, cross(t.edge(2), point - t.points[2]));
  const quad error = noise * noise * four(1 / relative_noise);
  return (minimum(a, b, c) > error) | (maximum(a, b, c) < -error);
}

/// The points of the contacts in `wanted`, from their normals. Where a vertex meets a face or two
/// edges cross, that gives the point, if it is within the shape. Returns the other slots.
template <class Polyhedron>
COLLIDRA_INLINE unsigned find_feature_points(const Polyhedron& shape, const quad_triangles& t,
                                             unsigned wanted, quad_contacts& found) {
  const auto& [a, b, c] = t.points;
  const quad_vec& normal = found.normal;
  const quad noise = t.noise(), slack = noise * four(0.25);
  const quad at_a = dot(normal, a), at_b = dot(normal, b), at_c = dot(normal, c);
  const quad top = maximum(at_a, at_b, at_c), level = top - slack;
  const quad has_a = at_a >= level, has_b = at_b >= level, has_c = at_c >= level;
  const quad has_two = (has_a & has_b) | (has_c & (has_a | has_b)),
             has_three = has_a & has_b & has_c;

  quad_vec point = select(has_a, a, select(has_b, b, c));
  unsigned settled = ~bits(has_two);
  if ((wanted & ~settled) != 0) {
    const quad_feature lowest = shape.lowest_feature(normal);
    const quad_vec edge = select(has_c, c, b) - point, across = cross(normal, lowest.along);
    const quad rate = dot(edge, across);
    const quad crosses = rate * rate > dot(edge, edge) * dot(across, across) *
                                           four(flat_contact_tilt * flat_contact_tilt);
    const quad_vec crossing = point + edge * saturate(dot(lowest.vertex - point, across) / rate);
    const quad_vec below = lowest.vertex + normal * (top - dot(normal, lowest.vertex));
    point = select(has_three, below, select(has_two, crossing, point));
    settled |= bits(select(has_three, lowest.is_vertex & is_well_within(t, normal, below, noise),
                           lowest.is_edge & crosses));
  }
  if ((wanted & settled) == 0) return wanted;
  settled &= bits(shape.height_of(point) <= slack);
  found.point = select(slots_in(wanted),
                       minimum(maximum(a, b, c), maximum(minimum(a, b, c), point)), found.point);
  return wanted & ~settled;
}

/// The same for all of them: a flat contact, or a deep one, is clipped.
template <class Polyhedron>
COLLIDRA_INLINE void find_polyhedron_points(const Polyhedron& polyhedron, const quad_triangles& t,
                                            unsigned wanted, quad_contacts& found) {
  if (wanted == 0) return;
  for (wanted = find_feature_points(polyhedron, t, wanted, found); wanted != 0;) {
    const unsigned slot = take_lowest_bit(wanted);
    const dvec3 point =
        deepest_shared_point(polyhedron.shape, t.in_slot(slot), slot_of(found.normal, slot));
    found.point = select(only_slot(slot), four(point), found.point);
  }
}

/// `time_of_impact`, once all axes have been tried.
template <class Shape>
COLLIDRA_INLINE quad time_or_depth(const Shape& shape, const quad_triangles& t,
                                   const overlap_times& times, unsigned wanted) {
  wanted &= bits(times.starts_inside());
  if (!COLLIDRA_UNLIKELY(wanted != 0)) return times.time();
  quad_contacts start;
  collide(shape, t, wanted, 0, start);
  return select(times.starts_inside(), start.gap, times.time());
}

/// `contact_at_impact`, once all axes have been tried.
template <class Polyhedron>
COLLIDRA_INLINE penetration polyhedron_impact(const Polyhedron& polyhedron,
                                              const corners<double>& triangle,
                                              const overlap_times& times, double time) {
  const auto& shape = polyhedron.shape;
  quad_contacts found{four(0), times.normal(polyhedron.axes), four(dvec3{0, 0, 0}), 1};
  // Where it rests a little way in, the axis that it entered by last need not be the shallowest.
  if (times.entered_before_start())
    collide(shape, four(triangle, shape.center), 1, infinity<double>, found);
  const dvec3 center = shape.center + times.motion.path * time;
  found.gap = four(0);
  find_contact_points(shape, four(triangle, center), 1, found);
  return {center + slot_of(found.point, 0), slot_of(found.normal, 0), 0};
}
