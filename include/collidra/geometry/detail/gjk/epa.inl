// The loop of EPA.

/// Expands until the polytope has converged or can go no further.
COLLIDRA_LAZY COLLIDRA_NOINLINE void run_epa(tag /*backend*/, const minkowski_difference& pair,
                                             expanding_polytope<false>& polytope) {
  const difference_map difference(pair);
  for (bool goes_on = polytope.link_tetrahedron(); goes_on;) {
    const difference_point lowest = difference.lowest_along(four(polytope.nearest_normal()));
    goes_on = polytope.add({vector_in(lowest.at), vector_in(lowest.on_target)});
  }
}
