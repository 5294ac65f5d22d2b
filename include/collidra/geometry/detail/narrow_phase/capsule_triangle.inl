// A sphere or capsule against four triangles, in closed form. Its core is its centre or its axis.

/// The offset between the closest points is off by about 2^-52 of the coordinates. Where it is
/// longer than 2^-8 of them, that tilts it by less than `relative_noise`, so it serves as the
/// normal.
inline constexpr double least_normal_offset = 0x1p-8 / relative_noise;
/// A sliver magnifies that error, so an offset of up to this many times the noise may be nothing
/// but rounding. The core is then taken to meet the triangle, and separating axes give the depth.
inline constexpr double least_true_offset = 256;
/// As a part of the noise, the gap that an exact touch can be rounded to: 32 errors of 2^-53.
inline constexpr double touching_gap = 0x1p-4;

/// A shape's contacts with four triangles, measured from its centre.
struct quad_contacts {
  quad gap;         ///< Minus the penetration depth, where they overlap.
  quad_vec normal;  ///< Of length 1, from the triangle toward the shape.
  quad_vec point;   ///< On the triangle, once `find_contact_points` has been called.
  unsigned touching;

  /// An exact touch counts, whichever way its gap was rounded.
  COLLIDRA_INLINE void find_touching(const quad& noise, double margin) {
    touching = bits(gap <= noise * four(touching_gap) + four(margin));
  }
};

COLLIDRA_INLINE quad core_noise(const capsule_shape& shape, const quad& triangle_noise) {
  return triangle_noise + four(max_abs(shape.half_axis) * relative_noise);
}

/// The shorter the offset to a triangle, the less accurate its direction. Finds the minimum
/// translation by separating axes instead, for those of the slots in `close` that need it.
COLLIDRA_LAZY COLLIDRA_NOINLINE void recompute_normals(const capsule_shape& shape,
                                                       const quad_triangles& t, unsigned close,
                                                       quad_contacts& found) {
  const quad_closest nearest =
      shape.is_sphere() ? closest_to_origin(t) : closest_to_segment(t, four(shape.half_axis));
  const quad noise = core_noise(shape, t.noise());
  const quad distance = square_root(nearest.squared),
             on_core = distance <= noise * four(least_true_offset);
  const quad depth = maximum(dot(found.normal, t.points[0]), dot(found.normal, t.points[1]),
                             dot(found.normal, t.points[2])) +
                     abs(dot(found.normal, four(shape.half_axis)));
  for (unsigned unsure = bits(on_core | (depth + distance > noise)) & close; unsure != 0;) {
    const unsigned slot = take_lowest_bit(unsure);
    const minimum_translation out =
        find_minimum_translation({shape.half_axis, t.in_slot(slot), slot_of(noise, slot) / 4, {}},
                                 -slot_of(nearest.offset, slot));
    found.gap = select(only_slot(slot) & on_core,
                       minimum(four(-out.depth), distance) - four(shape.radius), found.gap);
    found.normal = select(only_slot(slot), four(out.normal), found.normal);
  }
}

COLLIDRA_LAZY COLLIDRA_INLINE void collide_from(const quad_closest& nearest,
                                                const capsule_shape& shape, const quad_triangles& t,
                                                unsigned wanted, double margin,
                                                quad_contacts& found) {
  const quad distance = square_root(nearest.squared), noise = t.noise();
  found.gap = distance - four(shape.radius);
  found.normal = nearest.offset * (four(-1) / distance);
  found.point = nearest.point;
  const unsigned close =
      wanted & bits(distance <= core_noise(shape, noise) * four(least_normal_offset));
  if (COLLIDRA_UNLIKELY(close != 0)) recompute_normals(shape, t, close, found);
  found.find_touching(noise, margin);
}

/// Right for the slots in `wanted`.
COLLIDRA_LAZY COLLIDRA_NOINLINE void collide(const capsule_shape& shape, const quad_triangles& t,
                                             unsigned wanted, double margin, quad_contacts& found) {
  if (shape.is_sphere()) return collide_from(closest_to_origin(t), shape, t, wanted, margin, found);
  collide_from(closest_to_segment(t, four(shape.half_axis)), shape, t, wanted, margin, found);
}

/// Finishes the points in the slots `wanted`. Kept within the triangle's bounds, one on a level
/// floor is exactly at its height.
COLLIDRA_INLINE void find_contact_points(const capsule_shape& /*shape*/, const quad_triangles& t,
                                         unsigned /*wanted*/, quad_contacts& found) {
  const auto& [a, b, c] = t.points;
  found.point = minimum(maximum(a, b, c), maximum(minimum(a, b, c), found.point));
}

/// The slots in `wanted` that `collide` finds touching, with no margin.
template <class Shape>
COLLIDRA_INLINE unsigned touching_slots(const Shape& shape, const quad_triangles& t,
                                        unsigned wanted) {
  quad_contacts found;
  collide(shape, t, wanted, 0, found);
  return found.touching & wanted;
}

/// `collide`, for a caller that needs no normals and no points.
template <class Shape>
COLLIDRA_INLINE void find_gaps(const Shape& shape, const quad_triangles& t, unsigned wanted,
                               double margin, quad_contacts& found) {
  collide(shape, t, wanted, margin, found);
}

/// Any shape's contact with the triangle in the first slot.
template <class Shape>
penetration penetration_of(const Shape& shape, const quad_triangles& t) {
  quad_contacts found;
  collide(shape, t, 1, infinity<double>, found);
  find_contact_points(shape, t, 1, found);
  return {slot_of(found.point, 0), slot_of(found.normal, 0), -slot_of(found.gap, 0)};
}

/// A ray from the origin along `path`, against the Minkowski sum of a triangle and the shape. Each
/// function lowers `time` where the point enters sooner. Discriminants come from cross products,
/// which do not cancel however long the path (Haines and others, "Precision improvements for
/// ray/sphere intersection", 2019). A mere tangent is no entry.
struct minkowski_ray {
  quad_vec path;
  quad path_squared, radius, radius_squared;
  quad time;
  unsigned wanted;

  COLLIDRA_INLINE void take(const quad& is_entry, const quad& when) {
    time = select(is_entry & (when >= four(0)) & (when < time), when, time);
  }

  COLLIDRA_INLINE void enter_sphere(const quad_vec& center) {
    const quad_vec miss = cross(center, path);
    const quad room = radius_squared * path_squared - dot(miss, miss);
    const quad is_met = room > four(0);
    if ((bits(is_met) & wanted) == 0) return;
    take(is_met, (dot(center, path) - square_root(maximum(room, four(0)))) / path_squared);
  }

  /// Its side alone: the ends are spheres.
  COLLIDRA_INLINE void enter_cylinder(const quad_vec& from, const quad_vec& edge) {
    const quad_vec across = cross(path, edge);
    const quad across_squared = dot(across, across), miss = dot(from, across);
    const quad room = radius_squared * across_squared - miss * miss;
    const quad is_met = room > four(0);
    if ((bits(is_met) & wanted) == 0) return;
    const quad edge_squared = dot(edge, edge);
    const quad when =
        (dot(cross(from, edge), across) - square_root(maximum(room, four(0)) * edge_squared)) /
        across_squared;
    const quad along = when * dot(path, edge) - dot(from, edge);
    take(is_met & (along >= four(0)) & (along <= edge_squared), when);
  }

  COLLIDRA_INLINE void enter_parallelogram(const quad_face& sheet) {
    const quad height = dot(sheet.normal, sheet.corner);
    const quad side = select(height < four(0), four(-1), four(1));
    const quad gap = height * side - radius * square_root(sheet.normal_squared);
    const quad approach = dot(sheet.normal, path) * side, when = gap / approach;
    take((approach > four(0)) & sheet.parallelogram_covers(sheet.corner - path * when), when);
  }
};

/// When the shape first touches an edge or a corner, given that it starts clear of them.
COLLIDRA_INLINE quad time_to_edges(const capsule_shape& shape, const quad_triangles& t,
                                   const dvec3& path, unsigned wanted) {
  // Thick enough that rounding opens no crack between two triangles.
  const quad radius = maximum(four(shape.radius), t.noise() * four(0.5));
  minkowski_ray point{four(path),      four(dot(path, path)),  radius,
                      radius * radius, four(infinity<double>), wanted};
  if (shape.is_sphere()) {
    for (int i = 0; i < 3; ++i) {
      point.enter_cylinder(t.points[i], t.edge(i));
      point.enter_sphere(t.points[i]);
    }
    return point.time;
  }
  // To a capsule's centre, each edge is a parallelogram with the capsule's axis as its other side.
  const quad_vec half = four(shape.half_axis), axis = half + half;
  for (int i = 0; i < 3; ++i) {
    const quad_vec edge = t.edge(i), low = t.points[i] - half, high = t.points[i] + half;
    point.enter_parallelogram(quad_face(low, edge, axis));
    point.enter_cylinder(low, edge);
    point.enter_cylinder(high, edge);
    point.enter_cylinder(low, axis);
    point.enter_sphere(low);
    point.enter_sphere(high);
  }
  return point.time;
}

COLLIDRA_INLINE quad sweep_noise(const capsule_shape& shape, const quad_triangles& t) {
  return t.noise() + four(shape.radius * relative_noise);
}

/// Most triangles are settled by their plane: the shape never reaches it, or lands on the face.
/// Gives their `time_of_impact`, and takes them out of `wanted`. The others get infinity.
COLLIDRA_LAZY COLLIDRA_NOINLINE quad time_to_faces(const capsule_shape& shape,
                                                   const quad_triangles& t,
                                                   const sweep_motion& motion, double limit,
                                                   unsigned& wanted) {
  const quad zero = four(0), never = four(infinity<double>), radius = four(shape.radius);
  const quad_vec path = four(motion.path), half = four(shape.half_axis);
  const quad_face face(t);

  // Distances from the plane are times the normal's length, so that no test waits for a division.
  const quad height = dot(face.normal, face.corner), scale = square_root(face.normal_squared);
  const quad side = select(height < zero, four(-1), four(1));
  const quad lead = dot(face.normal, half) * side, approach = dot(face.normal, path) * side;
  const quad gap = abs(height) - abs(lead) - radius * scale;
  // The limit depends on the order of the walk, so it must drop nothing that could count as a
  // touch.
  const quad tilt = maximum(abs(dot(face.normal, face.first)), abs(dot(face.normal, face.second)));
  const quad sure_gap = gap - (tilt + sweep_noise(shape, t) * four(4) * scale);
  const quad stays_clear =
      face.has_area() & (gap >= four(-motion.least_depth) * scale) &
      ((approach <= four(motion.least_approach) * scale) | (sure_gap > approach * four(limit)));
  const quad_vec leading_end = half * select(lead < zero, four(-1), four(1));
  const quad lands = and_not(
      (gap >= zero) & face.triangle_covers(face.corner - leading_end - path * (gap / approach)),
      stays_clear);
  const unsigned landed = wanted & bits(lands);
  wanted &= ~bits(lands | stays_clear);
  if (landed == 0) return never;

  // By the unit normal, the time on a level floor does not depend on the triangle's size.
  const quad_vec toward = face.normal * (side / scale);
  const quad distance = dot(toward, face.corner) - abs(dot(toward, half)) - radius;
  return select(lands, maximum(zero, distance / dot(toward, path)), never);
}

/// When the shape first touches each triangle in `wanted`: infinity for never, or for a time that
/// is surely after `limit`; minus the depth where it starts inside. Only the slots in `close` can
/// touch at the start.
COLLIDRA_LAZY COLLIDRA_NOINLINE quad time_of_impact(const capsule_shape& shape,
                                                    const quad_triangles& t,
                                                    const sweep_motion& motion, double limit,
                                                    unsigned wanted, unsigned close) {
  quad time = time_to_faces(shape, t, motion, limit, wanted);
  if (wanted == 0) return time;
  time = select(slots_in(wanted), time_to_edges(shape, t, motion.path, wanted), time);
  close &= wanted;
  if (close == 0) return time;

  // Distance is convex in time, so a touch that does not deepen at once never will.
  quad_contacts start;
  collide(shape, t, close, 0, start);
  const quad is_touching = start.gap <= sweep_noise(shape, t);
  const quad moves_in = dot(start.normal, four(motion.path)) < four(-motion.least_approach);
  const quad at_start = select(start.gap < four(-motion.least_depth), start.gap,
                               select(moves_in, four(0), four(infinity<double>)));
  return select(is_touching & slots_in(close), at_start, time);
}

/// The point and the normal of `penetration_of` in the usual case, with less work: one end of the
/// core is over the face, and well clear of it.
COLLIDRA_INLINE bool rests_on_face(const capsule_shape& shape, const corners<double>& triangle,
                                   const dvec3& center, penetration& out) {
  const quad a = triple(triangle.a), first = triple(triangle.b) - a,
             second = triple(triangle.c) - a;
  const quad corner = a - triple(center), half = triple(shape.half_axis),
             normal = cross(first, second);
  const quad lengths = sums(first * first, second * second, normal * normal, normal * normal);
  const quad heights = sums(normal * corner, normal * half, normal * corner, normal * half);
  const quad height = spread<0>(heights), lead = spread<1>(heights), zero = four(0);
  const quad end = select(height * lead < zero, -half, half), to_corner = corner - end;
  const quad turn = cross(normal, to_corner), area = square_root(spread<2>(lengths));
  const quad weights = sums(-turn * second, turn * first, turn * (second - first), zero);
  const quad gap = (abs(height) - abs(lead)) / area;
  const quad size = greatest(abs(corner) + abs(first) + abs(second) + abs(half));
  const quad is_inside = weights + select(only_slot(2), lengths, zero) >= zero;
  const quad has_area =
      spread<2>(lengths) > spread<0>(lengths) * spread<1>(lengths) * four(0x1p-52);
  if (bits(is_inside & has_area & (gap > size * four(0x1p-8))) != 15) return false;
  // Where the core lies along the face, `penetration_of` chooses the end.
  if (slot_of(lead, 0) == 0 && !shape.is_sphere()) return false;
  const quad away = select(height < zero, normal, -normal) / area;
  out = {vector_in(end - away * gap), vector_in(away), 0};
  return true;
}

/// The contact with a triangle that the shape has run into at `time`.
COLLIDRA_LAZY inline penetration contact_at_impact(const capsule_shape& shape,
                                                   const corners<double>& triangle,
                                                   const sweep_motion& motion, double time,
                                                   tag /*backend*/) {
  const dvec3 center = shape.center + motion.path * time;
  penetration found;
  if (!rests_on_face(shape, triangle, center, found))
    found = penetration_of(shape, four(triangle, center));
  if (dot(found.normal, motion.path) < -motion.least_approach)
    return {center + found.point, found.normal, 0};
  const quad_triangles t = four(triangle, center);
  // With no radius, only the motion tells which side it came from: rounding may have put it past.
  const double slack =
      slot_of(t.noise(), 0) +
      (max_abs(shape.half_axis) + max_abs(motion.path) + max_abs(center) / 16) * relative_noise;
  const minimum_translation out =
      find_minimum_translation({shape.half_axis, t.in_slot(0), slack / 4, motion.path},
                               shape.radius > slack ? found.normal : -motion.path);
  const bool is_past =
      shape.radius <= slack && dot(out.normal, motion.path) > motion.least_approach;
  return {center + found.point, is_past ? -out.normal : out.normal, 0};
}
