// The support search of a hull, eight points at a time.

/// Of the points in a hull's blocks, the number of the farthest along a direction, which is the
/// same in every slot. Each height carries its point's number, so the greatest names its point, and
/// heights that differ only in those last bits tie.
COLLIDRA_INLINE std::uint32_t scan_for_support(const hull_view& hull, const quad_vec& along) {
  const double* numbers = scanned_numbers.of;
  quad top = four(-infinity<double>);
  for (const point_block& block : span<const point_block>(hull.blocks, hull.block_count)) {
    const auto& [x, y, z] = block.axes;
    const quad low = dot(along, {quad::load(x), quad::load(y), quad::load(z)});
    const quad high = dot(along, {quad::load(x + 4), quad::load(y + 4), quad::load(z + 4)});
    top = maximum(top, maximum(with_last_bits(low, quad::load(numbers)),
                               with_last_bits(high, quad::load(numbers + 4))));
    numbers += 8;
  }
  return bit_cast<std::uint64_t>(slot_of(greatest(top), 0)) & 63;
}

COLLIDRA_LAZY inline std::uint32_t scan_for_support(tag /*backend*/, const hull_view& hull,
                                                    const dvec3& direction) {
  return scan_for_support(hull, four(direction));
}
