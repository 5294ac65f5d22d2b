// The solid angles of walls, four at a time.

/// `length(v) - v.x`, without cancellation.
COLLIDRA_INLINE quad length_less_x(const quad_vec& v) {
  const quad across = v.y * v.y + v.z * v.z, sum = square_root(v.x * v.x + across) + abs(v.x);
  return select(v.x > four(0), across / sum, sum);
}

COLLIDRA_INLINE quad_vec load_end(const double (&axes)[3][4]) {
  return {quad::load(axes[0]), quad::load(axes[1]), quad::load(axes[2])};
}

/// Sums of angles, each kept as a complex number and whole turns, so that adding takes no
/// arctangent. Where the turns could be in doubt, the product's two terms have one sign.
struct angle_sums {
  quad real, imaginary, turns;

  COLLIDRA_INLINE void add(const quad& other_real, const quad& other_imaginary) {
    const quad zero = four(0), one = four(1);
    const quad x = real * other_real - imaginary * other_imaginary;
    const quad y = real * other_imaginary + imaginary * other_real;
    turns = turns + ((imaginary >= zero) & (other_imaginary >= zero) & (y < zero) & one) -
            ((imaginary < zero) & (other_imaginary < zero) & (y >= zero) & one);
    const quad scale = one / (abs(x) + abs(y));
    real = x * scale;
    imaginary = y * scale;
  }

  COLLIDRA_INLINE double turns_in(unsigned slot) const {
    return slot_of(turns, slot) +
           argument_of({slot_of(real, slot), slot_of(imaginary, slot)}) / (2 * pi);
  }
};

/// The walls' part of the winding number at a point that is on no edge. Each is a triangle with a
/// corner at infinity, in the formula of Van Oosterom and Strackee (1983).
COLLIDRA_LAZY inline double wall_winding(tag /*backend*/, span<const open_edge_block> blocks,
                                         const dvec3& from) {
  if (blocks.empty()) return 0;
  angle_sums sums{four(1), four(0), four(0)};
  for (const open_edge_block& block : blocks) {
    const quad_vec a = load_end(block.ends[0]) - four(from),
                   b = load_end(block.ends[1]) - four(from);
    const quad left = a.z * b.y, right = a.y * b.z;
    quad real = length_less_x(a) * length_less_x(b) + (a.y * b.y + a.z * b.z);
    quad imaginary = left - right;
    const quad error_bound = (abs(left) + abs(right)) * four(0x1p-50);
    for (unsigned unsure = bits((real <= four(0)) & (abs(imaginary) <= error_bound));
         COLLIDRA_UNLIKELY(unsure != 0);) {
      const unsigned slot = take_lowest_bit(unsure);
      const wall_phase exact =
          exact_wall_phase(from, block.end(0, slot), block.end(1, slot), slot_of(real, slot));
      real = select(only_slot(slot), four(exact.real), real);
      imaginary = select(only_slot(slot), four(exact.imaginary), imaginary);
    }
    sums.add(real, imaginary);
  }
  return (sums.turns_in(0) + sums.turns_in(1)) + (sums.turns_in(2) + sums.turns_in(3));
}
