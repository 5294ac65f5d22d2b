// The point of a set that is furthest along a direction.

/// Of several as far, the first in the lowest lane.
COLLIDRA_LAZY inline std::size_t find_support(tag /*backend*/, span<const float_block> blocks,
                                              const vec3<float>& direction) {
  // A lane counts blocks in a float, so they are taken in runs that it can count exactly.
  constexpr std::size_t longest_run = std::size_t{1} << 20;
  const vec8<float> along = splat(direction);
  std::size_t found = 0;
  float furthest = -infinity<float>;
  for (std::size_t first = 0; first < blocks.size(); first += longest_run) {
    lanes<float> most = splat(-infinity<float>), where = splat(0.0F), count = splat(0.0F);
    for (std::size_t i = first, end = minimum(blocks.size(), first + longest_run); i < end; ++i) {
      const lanes<float> height = dot(load(blocks[i].axes), along);
      where = maximum(where, select(most < height, count, splat(0.0F)));
      most = maximum(most, height);
      count = count + splat(1.0F);
    }
    float heights[8], places[8];
    most.store(heights);
    where.store(places);
    std::size_t best = 0;
    for (std::size_t lane = 1; lane < 8; ++lane) best = heights[lane] > heights[best] ? lane : best;
    if (heights[best] > furthest) {
      furthest = heights[best];
      found = (first + static_cast<std::uint32_t>(places[best])) * 8 + best;
    }
  }
  return found;
}
