// The kernel of posed_hulls.hpp.

/// The rotation `q` as seen from `p`. Its length is the product of theirs.
COLLIDRA_INLINE quat<double> relative_turn(const quat<double>& p, const quat<double>& q) {
  const dvec3 u{p.x, p.y, p.z}, v{q.x, q.y, q.z}, axis = (v * p.w - u * q.w) - cross(u, v);
  return {axis.x, axis.y, axis.z, mul(p.w, q.w) + dot(u, v)};
}

template <class Target, class Shape>
COLLIDRA_NOINLINE bool measure_posed_hulls(tag /*backend*/, const Target& target,
                                           const Shape& shape, double limit, proximity& out) {
  const auto& own = private_access::parts_of(target.hull);
  const auto& other = private_access::parts_of(shape.hull);
  const auto [own_axes, own_scale] = raw_axes(target.where.rotation);
  const auto [turn, turn_scale] =
      raw_axes(relative_turn(target.where.rotation, shape.where.rotation));
  const double unscale = 1 / own_scale, unturn = 1 / turn_scale;
  const dvec3 position = widen(from_host(target.where.position));
  const dvec3 offset =
      transposed_times(own_axes, widen(from_host(shape.where.position)) - position);
  const facing_hulls hulls{
      own.tables.view,
      other.tables.view,
      {turn.x * unturn, turn.y * unturn, turn.z * unturn},
      offset * unscale + (times(turn, other.interior) * unturn - own.interior)};
  // A sum is finite only if all its terms are.
  const double size = abs(hulls.origin.x) + abs(hulls.origin.y) + abs(hulls.origin.z) +
                      (hulls.own.radius + hulls.other.radius);
  if (!is_finite(size) || !((own_scale + unscale) + (turn_scale + unturn) < 0x1p40)) return false;
  // Other queries round the hulls' centres. Within that, it is for them to say whether they touch.
  const double rounding = mul(
      size + max_abs(abs(position) + abs(own.interior) + abs(other.interior)), relative_noise / 4);
  if (!measure_in_frame(hulls, mul(size, relative_noise / 8), limit + rounding, out)) return false;
  out.normal = times(own_axes, out.normal) * unscale;
  out.on_target = position + times(own_axes, out.on_target + own.interior) * unscale;
  return abs(out.gap) > rounding;
}
