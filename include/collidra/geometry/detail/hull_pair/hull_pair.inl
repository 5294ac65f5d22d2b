// Chooses between the walk and the axes.

/// The answer is in the frame's axes.
COLLIDRA_LAZY COLLIDRA_NOINLINE bool measure_in_frame(const facing_hulls& hulls, double noise,
                                                      double limit, proximity& out) {
  const point_pair ends{scan_for_support(hulls.own, four(hulls.origin)),
                        hulls.lowest_of_other(hulls.origin)};
  const minkowski_point first = hulls.difference(ends);
  // The gap along the line of their centres, times its length.
  const double gap = dot(first.at, hulls.origin);
  if (!(gap > 0)) {
    const axis_outcome outcome = find_least_axis(hulls, ends, noise, out);
    if (outcome != axis_outcome::apart) return outcome == axis_outcome::found;
  } else if (mul(gap, gap) > mul(limit, limit) * dot(hulls.origin, hulls.origin)) {
    out = out_of_reach;
    return true;
  }
  return edge_walk(hulls, ends, noise).run(first, out);
}

COLLIDRA_LAZY COLLIDRA_NOINLINE bool measure_hulls(tag /*backend*/,
                                                   const minkowski_difference& pair, double limit,
                                                   proximity& out) {
  if (!measure_in_frame(facing_hulls::of(pair), pair.noise, limit, out)) return false;
  out.normal = times(pair.target.axes, out.normal);
  out.on_target = times(pair.target.axes, out.on_target);
  return true;
}
