// The loop of `gjk_search::run`.

COLLIDRA_LAZY COLLIDRA_NOINLINE gjk_outcome run_gjk(tag /*backend*/,
                                                    const minkowski_difference& pair, double limit,
                                                    double enough, gjk_search& out) {
  const double tolerance = mul(pair.tolerance, pair.tolerance);
  const double farthest = mul(limit, limit), nearest = mul(enough, enough);
  const difference_map difference(pair);
  const dvec3 middle = pair.middle();
  quad_vec closest = four(middle);
  double squared = dot(middle, middle);
  lane_simplex corners;
  gjk_outcome outcome = gjk_outcome::stalled;
  bool is_apart = false;
  out.is_well_within = false;
  for (int step = 0; step < most_gjk_steps; ++step) {
    const difference_point lowest = difference.lowest_along(closest);
    const quad_vec corner = spread_all(lowest.at);
    // The lower bound on the distance, and the upper one less that, both times the upper one.
    const double lower = slot_of(dot(closest, corner), 0), slack = squared - lower;
    const double signed_square = mul(lower, abs(lower));
    if (signed_square > mul(farthest, squared)) return gjk_outcome::beyond;
    if (step > 0 && mul(slack, abs(slack)) <= mul(tolerance, squared)) {
      outcome = gjk_outcome::measured;
      break;
    }
    // A sliver can seem to hold the origin although a plane has been found between them.
    is_apart |= signed_square > mul(nearest, squared);

    const simplex_step next =
        step == 0 ? corners.start(lowest, corner, corner)
                  : corners.closest_with(corner, corner, !is_apart, &out.is_well_within);
    if (step > 0 && !(next.squared < squared)) break;
    corners.add(lowest, corner, next);
    closest = next.closest;
    squared = next.squared;
    if (squared <= nearest) {
      outcome = gjk_outcome::within;
      break;
    }
  }
  out.closest = {slot_of(closest, 0), squared, 0};
  corners.copy_to(out.corners, {0, 0, 0});
  return outcome;
}
