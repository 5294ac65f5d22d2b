// The solid angles of walls, four at a time.

/// `atan2`, to within 2^-48, and 0 at the origin. By Taylor's series, because the last bit of the C
/// library's varies between platforms.
COLLIDRA_INLINE quad argument_of(const quad& real, const quad& imaginary) {
  constexpr double tangent_of_pi_over_8 = 0.41421356237309503;
  const quad zero = four(0), x = abs(real), y = abs(imaginary);
  const quad low = minimum(x, y), high = maximum(maximum(x, y), four(smallest_normal<double>));
  const quad is_wide = low > high * four(tangent_of_pi_over_8);
  const quad t = select(is_wide, low - high, low) / select(is_wide, low + high, high);
  const quad square = t * t, fourth = square * square;
  // Alternate terms are summed apart, which halves the latency.
  quad plus = four(1.0 / 29), minus = four(1.0 / 31);
  constexpr double inverses[] = {1.0 / 25, 1.0 / 27, 1.0 / 21, 1.0 / 23, 1.0 / 17,
                                 1.0 / 19, 1.0 / 13, 1.0 / 15, 1.0 / 9,  1.0 / 11,
                                 1.0 / 5,  1.0 / 7,  1,        1.0 / 3};
  for (int i = 0; i < 14; i += 2) {
    plus = plus * fourth + four(inverses[i]);
    minus = minus * fourth + four(inverses[i + 1]);
  }
  quad angle = t * (plus - minus * square) + select(is_wide, four(pi / 4), zero);
  angle = select(x < y, four(pi / 2) - angle, angle);
  angle = select(real < zero, four(pi) - angle, angle);
  return select(imaginary < zero, -angle, angle);
}

/// `length(v) - v.x`, without cancellation.
COLLIDRA_INLINE quad length_less_x(const quad_vec& v) {
  const quad across = v.y * v.y + v.z * v.z, sum = square_root(v.x * v.x + across) + abs(v.x);
  return select(v.x > four(0), across / sum, sum);
}

COLLIDRA_INLINE quad_vec load_end(const double (&axes)[3][4]) {
  return {quad::load(axes[0]), quad::load(axes[1]), quad::load(axes[2])};
}

/// The walls' part of the winding number at a point that is on no edge. Each is a triangle with a
/// corner at infinity, in the formula of Van Oosterom and Strackee (1983).
inline double wall_winding(tag /*backend*/, span<const open_edge_block> blocks, const dvec3& from) {
  quad sum = four(0);
  for (const open_edge_block& block : blocks) {
    const quad_vec start = load_end(block.ends[0]), end = load_end(block.ends[1]);
    const quad_vec a = start - four(from), b = end - four(from);
    const quad left = a.z * b.y, right = a.y * b.z;
    quad real = length_less_x(a) * length_less_x(b) + (a.y * b.y + a.z * b.z);
    quad imaginary = left - right;
    const quad error_bound = (abs(left) + abs(right)) * four(0x1p-50);
    for (unsigned unsure = bits((real <= four(0)) & (abs(imaginary) <= error_bound));
         COLLIDRA_UNLIKELY(unsure != 0);) {
      const unsigned slot = take_lowest_bit(unsure);
      const wall_phase exact =
          exact_wall_phase(from, slot_of(start, slot), slot_of(end, slot), slot_of(real, slot));
      real = select(only_slot(slot), four(exact.real), real);
      imaginary = select(only_slot(slot), four(exact.imaginary), imaginary);
    }
    sum = sum + argument_of(real, imaginary) * quad::load(block.excess);
  }
  return ((slot_of(sum, 0) + slot_of(sum, 1)) + (slot_of(sum, 2) + slot_of(sum, 3))) / (2 * pi);
}
