// Batched ray casts, whose traversals are interleaved to hide memory latency.

/// Finished rays are replaced by new ones, so that most slots stay busy.
template <class Source, class Vec, class Filter>
void cast_rays(tag /*backend*/, const Source source, const ray<Vec>* rays,
               std::optional<ray_hit<Vec>>* hits, std::size_t count,
               const query_options<Filter>& options) {
  using scalar = scalar_t<Vec>;
  interleaved_walk<Source, ray_query<scalar, closest_hit_collector<scalar, Filter>, scalar>> walk(
      source);
  std::size_t ray_in[interleaved_walk_count];
  std::uint32_t walking = 0;
  for (std::size_t next = 0; next < count || walking != 0;) {
    for (; next < count && walking != all_walks; ++next) {
      const unsigned slot = lowest_bit(~walking);
      auto& query = walk.query(slot);
      hits[next] = std::optional<ray_hit<Vec>>();
      if (!query.collector.start(rays[next], options) || is_empty(source)) continue;
      if (COLLIDRA_UNLIKELY(query.collector.is_backward)) {
        hits[next] = cast_ray(source, rays[next], options);
        continue;
      }
      query.aim();
      walk.start(slot);
      ray_in[slot] = next;
      walking |= 1U << slot;
    }

    const std::uint32_t started = walking;
    walking = walk.run(next < count ? interleaved_walk_count / 2 : 0);
    // Gathering the hits into a mask avoids a branch on each ray that defeats branch prediction.
    std::uint32_t alone = walk.take_unfinished(), found = 0;
    for (std::uint32_t ended = started & ~walking & ~alone; ended != 0;) {
      const unsigned slot = take_lowest_bit(ended);
      found |= std::uint32_t{walk.query(slot).collector.key != no_key} << slot;
    }
    while (found != 0) {
      const unsigned slot = take_lowest_bit(found);
      const auto& collector = walk.query(slot).collector;
      hits[ray_in[slot]] =
          isa_local{make_ray_hit<Vec>(source, collector, collector.triangle, collector.key)};
    }
    while (alone != 0) {
      const std::size_t number = ray_in[take_lowest_bit(alone)];
      hits[number] = cast_ray(source, rays[number], options);
    }
  }
}
