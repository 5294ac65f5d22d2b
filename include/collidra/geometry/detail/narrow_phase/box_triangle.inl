// A box against four triangles, by its thirteen separating axes (Akenine-Möller, "Fast 3D
// triangle-box overlap testing", 2001). capsule_triangle.inl has the contracts.

struct box_polyhedron {
  const box_shape& shape;
  const matrix3<double>& axes = shape.axes;

  template <class Test>
  COLLIDRA_INLINE void try_axes(const quad_triangles& world, unsigned wanted, Test& test) const {
    const quad_vec half = four(shape.half_extents);
    const face_axis face(world);
    const quad_vec slant = into_frame(axes, face.direction);
    const quad extent = dot(half, quad_vec{abs(slant.x), abs(slant.y), abs(slant.z)});
    test.try_triangle(face.direction, face.lowest - extent, -face.highest - extent);

    const quad_triangles t = into_frame(axes, world);
    const quad_vec low = minimum(t.points[0], t.points[1], t.points[2]) - half;
    const quad_vec high = maximum(t.points[0], t.points[1], t.points[2]) + half;
    test.try_faces(four(dvec3{1, 0, 0}), low.x, -high.x);
    test.try_faces(four(dvec3{0, 1, 0}), low.y, -high.y);
    test.try_faces(four(dvec3{0, 0, 1}), low.z, -high.z);
    if ((wanted & test.open()) == 0) return;

    for (int i = 0; i < 3; ++i) {
      // An edge's two ends are level along these axes.
      const quad_vec &end = t.points[i], &tip = t.points[i == 0 ? 2 : i - 1], edge = t.edge(i);
      const quad_vec back = four(dvec3{0, 0, 0}) - edge;
      try_across<&quad_vec::y, &quad_vec::z>({four(0), back.z, edge.y}, end, tip, half, test);
      try_across<&quad_vec::z, &quad_vec::x>({edge.z, four(0), back.x}, end, tip, half, test);
      try_across<&quad_vec::x, &quad_vec::y>({back.y, edge.x, four(0)}, end, tip, half, test);
    }
  }

  COLLIDRA_INLINE quad_feature lowest_feature(const quad_vec& direction) const {
    const quad_vec down = into_frame(axes, direction), half = four(shape.half_extents);
    const quad zero = four(0), one = four(1), tilt = four(flat_contact_tilt);
    const quad_vec vertex{half.x * minus_where(down.x > zero), half.y * minus_where(down.y > zero),
                          half.z * minus_where(down.z > zero)};
    const quad_vec level{select(abs(down.x) < tilt, one, zero),
                         select(abs(down.y) < tilt, one, zero),
                         select(abs(down.z) < tilt, one, zero)};
    const quad count = level.x + level.y + level.z;
    return {count < one, abs(count - one) < one, out_of_frame(axes, vertex),
            out_of_frame(axes, level)};
  }

  /// Above the face that it is highest above.
  COLLIDRA_INLINE quad height_of(const quad_vec& point) const {
    const quad_vec at = into_frame(axes, point), half = four(shape.half_extents);
    return maximum(abs(at.x) - half.x, abs(at.y) - half.y, abs(at.z) - half.z);
  }

  /// The widest along its own three axes.
  COLLIDRA_INLINE quad gap_at_faces(const quad_triangles& world) const {
    const quad_triangles t = into_frame(axes, world);
    const quad_vec half = four(shape.half_extents);
    const quad_vec low = minimum(t.points[0], t.points[1], t.points[2]) - half;
    const quad_vec high = maximum(t.points[0], t.points[1], t.points[2]) + half;
    return maximum(maximum(low.x, low.y, low.z), -minimum(high.x, high.y, high.z));
  }

private:
  /// For an axis that has only the components `U` and `V`.
  template <quad quad_vec::*U, quad quad_vec::*V, class Test>
  static COLLIDRA_INLINE void try_across(const quad_vec& axis, const quad_vec& end,
                                         const quad_vec& tip, const quad_vec& half, Test& test) {
    const quad u = axis.*U, v = axis.*V, squared = u * u + v * v;
    const quad at_end = u * end.*U + v * end.*V, at_tip = u * tip.*U + v * tip.*V;
    const quad extent = abs(u) * half.*U + abs(v) * half.*V;
    test.try_edges(squared > four(least_squared_axis), axis, squared,
                   minimum(at_end, at_tip) - extent, -maximum(at_end, at_tip) - extent);
  }
};

COLLIDRA_LAZY COLLIDRA_NOINLINE void collide(const box_shape& shape, const quad_triangles& t,
                                             unsigned wanted, double margin, quad_contacts& found) {
  const quad noise = t.noise();
  greatest_separation test(noise, margin);
  box_polyhedron{shape}.try_axes(t, wanted, test);
  test.finish(shape.axes, found);
  finish_contacts(shape, t, wanted, noise, margin, found);
}

/// A triangle is at least as deep as its deepest corner. So if leaving by a face takes no longer,
/// as for most small triangles, no other axis is shorter.
COLLIDRA_LAZY COLLIDRA_NOINLINE void find_gaps(const box_shape& shape, const quad_triangles& t,
                                               unsigned wanted, double margin,
                                               quad_contacts& found) {
  const box_polyhedron box{shape};
  const quad corner =
      minimum(box.height_of(t.points[0]), box.height_of(t.points[1]), box.height_of(t.points[2]));
  const quad is_plain = (corner <= box.gap_at_faces(t)) & (corner < four(0));
  if ((wanted & ~bits(is_plain)) == 0) {
    found.gap = corner;
    found.touching = wanted;
    return;
  }
  const quad noise = t.noise();
  greatest_separation test(noise, margin);
  box.try_axes(t, wanted, test);
  test.finish(shape.axes, found);
  found.gap = select(is_plain, corner, found.gap);
  found.normal = four(dvec3{0, 0, 0});  // So the compiler leaves out the work of finding it.
  finish_contacts(shape, t, wanted, noise, margin, found);
}

COLLIDRA_LAZY COLLIDRA_NOINLINE void find_contact_points(const box_shape& shape,
                                                         const quad_triangles& t, unsigned wanted,
                                                         quad_contacts& found) {
  wanted &= bits(found.gap <= t.noise() * four(touching_gap));
  find_polyhedron_points(box_polyhedron{shape}, t, wanted, found);
}

COLLIDRA_LAZY COLLIDRA_NOINLINE quad time_of_impact(const box_shape& shape, const quad_triangles& t,
                                                    const sweep_motion& motion, double limit,
                                                    unsigned wanted, unsigned /*close*/) {
  overlap_times times(shape.axes, motion, limit);
  box_polyhedron{shape}.try_axes(t, wanted, times);
  return time_or_depth(shape, t, times, wanted);
}

COLLIDRA_LAZY inline penetration contact_at_impact(const box_shape& shape,
                                                   const corners<double>& triangle,
                                                   const sweep_motion& motion, double time,
                                                   tag /*backend*/) {
  const box_polyhedron box{shape};
  overlap_times times(shape.axes, motion, infinity<double>);
  box.try_axes(four(triangle, shape.center), 1, times);
  return polyhedron_impact(box, triangle, times, time);
}
