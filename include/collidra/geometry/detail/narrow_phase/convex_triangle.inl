// Any convex shape against four triangles: a small solid hull by its separating axes, and the rest
// one at a time by GJK. capsule_triangle.inl has the contracts.

/// Measures the slots in `wanted` afresh, with their witness points.
COLLIDRA_LAZY COLLIDRA_NOINLINE void collide_by_gjk(const convex& shape, const quad_triangles& t,
                                                    unsigned wanted, double margin,
                                                    quad_contacts& found) {
  while (wanted != 0) {
    const unsigned slot = take_lowest_bit(wanted);
    const proximity one = proximity_to_triangle(shape, t.in_slot(slot), margin);
    const quad is_slot = only_slot(slot);
    found.gap = select(is_slot, four(one.gap), found.gap);
    found.normal = select(is_slot, four(one.normal), found.normal);
    found.point = select(is_slot, four(one.on_target), found.point);
  }
}

/// Follows a separating axis test, whose gap is the true one only where it is not positive.
template <class Shape>
COLLIDRA_INLINE void finish_contacts(const Shape& shape, const quad_triangles& t, unsigned wanted,
                                     const quad& noise, double margin, quad_contacts& found) {
  found.point = t.points[0];
  found.find_touching(noise, margin);
  wanted &= found.touching & bits(found.gap > noise * four(touching_gap));
  if (!COLLIDRA_UNLIKELY(wanted != 0)) return;
  collide_by_gjk(as_convex(shape), t, wanted, margin, found);
  found.find_touching(noise, margin);
}

COLLIDRA_LAZY COLLIDRA_NOINLINE void collide(const convex& shape, const quad_triangles& t,
                                             unsigned wanted, double margin, quad_contacts& found) {
  if (is_small_solid_hull(shape)) {
    const hull_polyhedron hull(shape);
    const quad noise = hull_polyhedron::noise(shape, t);
    greatest_separation test(noise, margin);
    hull.try_axes(t, wanted, test);
    test.finish(hull.axes, found);
    return finish_contacts(shape, t, wanted, noise, margin, found);
  }
  found = {four(infinity<double>), four(dvec3{0, 1, 0}), t.points[0], 0};
  collide_by_gjk(shape, t, wanted, margin, found);
  found.find_touching(t.noise() * four(4), margin);
}

COLLIDRA_LAZY inline unsigned touching_slots(const convex& shape, const quad_triangles& t,
                                             unsigned wanted) {
  if (is_small_solid_hull(shape)) return touching_slots<convex>(shape, t, wanted);
  const quad limit = t.noise() * four(4 * touching_gap);
  unsigned touching = 0;
  while (wanted != 0) {
    const unsigned slot = take_lowest_bit(wanted);
    if (touches_triangle(shape, t.in_slot(slot), slot_of(limit, slot))) touching |= 1U << slot;
  }
  return touching;
}

COLLIDRA_LAZY COLLIDRA_NOINLINE void find_contact_points(const convex& shape,
                                                         const quad_triangles& t, unsigned wanted,
                                                         quad_contacts& found) {
  if (is_small_solid_hull(shape)) {
    wanted &= bits(found.gap <= hull_polyhedron::noise(shape, t) * four(touching_gap));
    return find_polyhedron_points(hull_polyhedron(shape), t, wanted, found);
  }
  for (wanted &= bits(found.gap <= t.noise()); wanted != 0;) {
    const unsigned slot = take_lowest_bit(wanted);
    const dvec3 point = contact_point(shape, t.in_slot(slot), slot_of(found.normal, slot),
                                      slot_of(found.point, slot));
    found.point = select(only_slot(slot), four(point), found.point);
  }
}

COLLIDRA_LAZY inline quad time_of_impact(const convex& shape, const quad_triangles& t,
                                         const sweep_motion& motion, double limit, unsigned wanted,
                                         unsigned /*close*/) {
  if (is_small_solid_hull(shape)) {
    const hull_polyhedron hull(shape);
    overlap_times times(hull.axes, motion, limit);
    hull.try_axes(t, wanted, times);
    return time_or_depth(shape, t, times, wanted);
  }
  double times[4] = {infinity<double>, infinity<double>, infinity<double>, infinity<double>};
  while (wanted != 0) {
    const unsigned slot = take_lowest_bit(wanted);
    times[slot] = impact_on_triangle(shape, t.in_slot(slot), motion, limit).time;
  }
  return quad::load(times);
}

COLLIDRA_LAZY inline penetration contact_at_impact(const convex& shape,
                                                   const corners<double>& triangle,
                                                   const sweep_motion& motion, double time,
                                                   tag /*backend*/) {
  if (is_small_solid_hull(shape)) {
    const hull_polyhedron hull(shape);
    overlap_times times(hull.axes, motion, infinity<double>);
    hull.try_axes(four(triangle, shape.center), 1, times);
    return polyhedron_impact(hull, triangle, times, time);
  }
  const impact found =
      impact_on_triangle(shape, four(triangle, shape.center).in_slot(0), motion, infinity<double>);
  const dvec3 shift = motion.path * time, center = shape.center + shift;
  return {center + contact_point(shape, four(triangle, center).in_slot(0), found.normal,
                                 found.on_target - shift),
          found.normal, 0};
}
