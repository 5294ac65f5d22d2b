// Points and rays against the `planes` of a hull, four planes at a time. All is in its own axes.

COLLIDRA_INLINE quad_vec normals_of(const plane_block& block) {
  return {quad::load(block.normals[0]), quad::load(block.normals[1]), quad::load(block.normals[2])};
}

COLLIDRA_INLINE quad plane_heights(const plane_block& block, const quad_vec& point) {
  return dot(normals_of(block), point) - quad::load(block.offsets);
}

COLLIDRA_INLINE quad plane_noise(const hull_view& hull) {
  return four(mul(hull.radius, relative_noise / 4));
}

COLLIDRA_LAZY inline bool is_behind_planes(tag /*backend*/, const hull_view& hull,
                                           const dvec3& point) {
  const quad_vec at = four(point);
  quad top = four(0);
  for (const plane_block& block : hull.planes) top = maximum(top, plane_heights(block, at));
  return bits(top > plane_noise(hull)) == 0;
}

/// A ray can only enter where it crosses the last of the planes that it starts in front of. One
/// that ends sooner enters at its end, if that touches.
COLLIDRA_LAZY inline ray_entry clip_to_planes(tag backend, const hull_view& hull, const dvec3& from,
                                              const dvec3& step, double limit) {
  const quad_vec at = four(from), back = four(-step);
  const quad noise = plane_noise(hull);
  quad last = four(0), last_block = four(0), number = four(0);
  for (const plane_block& block : hull.planes) {
    const quad_vec normal = normals_of(block);
    const quad height = dot(normal, at) - quad::load(block.offsets);
    const quad time = select(height > noise, height / dot(normal, back), four(0));
    last_block = select(last < time, number, last_block);
    last = maximum(last, time);
    number = number + four(1);
  }
  const quad top = greatest(last);
  const double time = minimum(slot_of(top, 0), limit);
  const dvec3 point = from + step * time;
  if (!(max_abs(point) <= 2 * hull.radius) || !is_behind_planes(backend, hull, point))
    return ray_misses;
  if (time == 0) return {0, {0, 0, 0}};
  const unsigned slot = lowest_bit(bits(top <= last));
  const auto& [x, y, z] = hull.planes[static_cast<unsigned>(slot_of(last_block, slot))].normals;
  return {time, {x[slot], y[slot], z[slot]}};
}
