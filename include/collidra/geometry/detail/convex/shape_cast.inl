// The loop of `advancing_search::run`.

COLLIDRA_LAZY COLLIDRA_NOINLINE bool run_advancing(tag /*backend*/,
                                                   const minkowski_difference& pair,
                                                   const dvec3& path, double limit,
                                                   advancing_search& out) {
  const difference_map difference(pair);
  const double reach = pair.radius + 2 * pair.tolerance;
  const dvec3 middle = pair.middle();
  quad_vec closest = four(middle);
  double squared = dot(middle, middle), time = 0;
  dvec3 normal{0, 0, 0};
  lane_simplex corners;
  for (int step = 0; step < 2 * most_gjk_steps; ++step) {
    const difference_point lowest = difference.lowest_along(closest);
    const quad_vec corner = spread_all(lowest.at);
    quad_vec tip = corner + four(path) * four(time);
    // The gap and the approach are both times `distance`.
    const double distance = square_root(squared);
    const double gap = slot_of(dot(closest, tip), 0) - mul(pair.radius, distance);
    const bool advances = gap > mul(pair.noise, distance);
    if (advances) {
      normal = slot_of(closest, 0);
      const double approach = -dot(normal, path);
      if (!(approach > 0)) return false;
      time += gap / approach;
      if (time > limit) return false;
      tip = corner + four(path) * four(time);
    }
    const simplex_step next = step == 0 ? corners.start(lowest, corner, tip)
                                        : corners.closest_with(corner, tip, time == 0);
    if (step > 0 && !advances && !(next.squared < squared)) break;
    corners.add(lowest, corner, next);
    closest = next.closest;
    squared = next.squared;
    if (squared <= mul(reach, reach)) break;
  }
  out.time = time;
  out.normal = normalized(normal);
  corners.copy_to(out.corners, path * time);
  return true;
}
