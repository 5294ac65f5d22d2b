// Finds a shape's contacts, and then hands their triangles to the patches.

template <class T, class Shape>
struct batch_query : shape_region<T, Shape> {
  double least_deep;
  contact_batch<T>& batch;
  nearby_triangles<T>& nearby;

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    const boxes8<T> own = triangle_boxes(leaf.triangles);
    unsigned open = this->box.touches(own) & leaf.used;
    const lanes<T> sizes = sizes_of(own);
    if (open == 0) return true;
    add_nearby(leaf, open, nearby);
    open &= batch.wanted_among(leaf.ids);
    if (open == 0) return true;
    enqueue(leaf, open & this->bound.may_touch(leaf.triangles, sizes), batch.queue);
    if (COLLIDRA_UNLIKELY(!batch.queue.has_room_for_leaf())) {
      flush();
      batch.has_triangles = false;
    }
    return true;
  }

  COLLIDRA_NOINLINE void flush() {
    const unsigned count = take_all(batch.queue);
    for (unsigned first = 0; first < count; first += 4) {
      const unsigned used = (1U << minimum(count - first, 4U)) - 1;
      quad_contacts found;
      find_gaps(this->shape, quad_at(batch.queue, first, this->shape.center), used, this->margin,
                found);
      double deepness[4];
      select(-found.gap > four(least_deep), -found.gap / four(least_deep), four(0)).store(deepness);
      for (unsigned touching = found.touching & used; touching != 0;) {
        const unsigned slot = take_lowest_bit(touching);
        batch.add(first + slot, deepness[slot]);
      }
    }
  }
};

template <class Source>
COLLIDRA_INLINE bool culls_by_slabs(const Source& source) {
  if constexpr (std::is_base_of_v<tree_source<typename Source::scalar_type>, Source>)
    return source.slab_table != 0;
  else
    return false;
}

/// Also fills `nearby`, if it is to be complete and the walk culls by the shape's bounds alone.
template <class Source, class Shape, class T>
void fill_batch(tag /*backend*/, const Source source, const Shape& shape, double margin,
                double least_deep, contact_batch<T>& batch, nearby_triangles<T>& nearby) {
  batch_query<T, Shape> query{{shape, margin}, least_deep, batch, nearby};
  nearby.reach = query.reach;
  nearby.is_complete = nearby.is_complete && !query.slender.is_in_use() && !culls_by_slabs(source);
  walk_region(with_slabs(tag{}, source, query.reach), query.reach, query);
  query.flush();
  finish_nearby(nearby);
}

/// Four triangles against the patches so far, as a bit for each.
struct patch_overlap {
  unsigned maybe_coplanar = 0;  ///< Those that may lie in the plane of a face's patch.
  unsigned cleared = 0;         ///< Those that leaving a deep patch would all but clear.
  unsigned deeper = 0xF;        ///< Those that are deeper than any patch, or all if none is deep.

  /// `slack` is no less than the triangles' own.
  COLLIDRA_INLINE patch_overlap(const mesh_patches& patches, const quad_triangles& t,
                                const quad& depths, const quad& slack) {
    if (!patches.is_deep()) return;
    deeper = bits(depths > four(patches.depth()));
    for (const mesh_patches::slot& other : patches.slots()) {
      const quad_vec normal = four(other.points.normal);
      const quad a = dot(normal, t.points[0]);
      if (other.depth > patches.least_deep_depth()) {
        const quad top = maximum(a, dot(normal, t.points[1]), dot(normal, t.points[2]));
        cleared |= bits((depths <= four(other.depth)) & (top <= four(other.cleared_level)));
      }
      if (!other.is_face) continue;
      const quad_vec offset = t.points[0] - four(other.anchor);
      const quad allowed = slack + slack + max_abs(offset) * four(mesh_patches::least_bend);
      const unsigned in_plane = bits(abs(dot(offset, normal)) <= allowed);
      if (in_plane != 0) maybe_coplanar |= in_plane & maybe_parallel(t, normal, slack);
    }
  }

  COLLIDRA_INLINE unsigned worth_a_look(const mesh_patches& patches) const {
    return maybe_coplanar | deeper | (patches.has_tries_left() ? ~cleared : 0);
  }

private:
  /// At least those that `mesh_patches::is_parallel` takes.
  static COLLIDRA_INLINE unsigned maybe_parallel(const quad_triangles& t, const quad_vec& normal,
                                                 const quad& slack) {
    const quad_vec across = cross(t.edge(2), t.edge(0));
    const quad width = maximum(max_abs(t.edge(2)), max_abs(t.edge(0)));
    return ~bits(max_abs(cross(across, normal)) >
                 max_abs(across) * four(2 * mesh_patches::least_bend) + (slack + slack) * width);
  }
};

/// Hands up to four triangles to the patches. False if the visitor has stopped.
template <class Around, class Shape>
COLLIDRA_INLINE bool add_four(const Around& around, const smoothing& how, const Shape& shape,
                              const quad_triangles& world, const batch_entry* entries,
                              unsigned open, mesh_patches& patches) {
  constexpr double rounding = meeting_rounding<typename Around::scalar_type>;
  const quad_vec center = four(shape.center);
  const quad_triangles t{
      {world.points[0] - center, world.points[1] - center, world.points[2] - center}};
  const quad depths = quad::of(entries[0].deepness(), entries[1].deepness(), entries[2].deepness(),
                               entries[3].deepness()) *
                      four(patches.least_deep_depth());
  const quad extent = maximum(max_abs(t.points[0]), max_abs(t.points[1]), max_abs(t.points[2]));
  const quad slack = (extent + four(max_abs(shape.center))) * four(2 * rounding);
  patch_overlap overlap(patches, t, depths, slack);
  while (const unsigned wanted = open & overlap.worth_a_look(patches)) {
    const unsigned slot = lowest_bit(wanted);
    open &= ~1U << slot;
    const corners<double> triangle = world.in_slot(slot);
    triangle_contact contact;
    contact.triangle = t.in_slot(slot);
    contact.id = entries[slot].id();
    contact.front = normalized(area_normal(triangle));
    contact.slack = meeting_slack(triangle, rounding);
    if (patches.settle_without_contact(contact, slot_of(depths, slot),
                                       (overlap.cleared >> slot & 1) != 0))
      continue;
    contact.own = penetration_of(shape, four(triangle, shape.center));
    const dvec3 normal = patch_normal(around, how, shape, triangle, contact, patches);
    if (normal == dvec3{0, 0, 0}) continue;
    if (!patches.add(contact, normal)) return false;
    overlap = {patches, t, depths, slack};
  }
  return true;
}

/// False if the visitor has stopped. A deep overlap leaves out most triangles, four at a time.
template <class Source, class Around, class Shape>
bool add_to_patches(tag backend, const Source source, const Around& around, const smoothing& how,
                    const Shape& shape, contact_batch<typename Source::scalar_type>& batch,
                    mesh_patches& patches) {
  const span<const batch_entry> all = batch.in_order();
  triangles8<typename Source::scalar_type> fetched;
  for (std::size_t first = 0; first < all.size(); first += 4) {
    const batch_entry* const entries = all.data() + first;
    quad_triangles world;
    if (batch.has_triangles) {
      const std::uint32_t places[] = {entries[0].place(), entries[1].place(), entries[2].place(),
                                      entries[3].place()};
      world = triangles_at(batch.queue, places);
    } else {
      const auto half = static_cast<unsigned>(first % tree_width);
      if (half == 0) {
        std::uint32_t ids[tree_width];
        for (unsigned lane = 0; lane < tree_width; ++lane) ids[lane] = entries[lane].id();
        gather_in(backend, source, ids, fetched);
      }
      const auto& [a, b, c] = fetched.points;
      world = {{quad_at(a, half), quad_at(b, half), quad_at(c, half)}};
    }
    const unsigned used = (1U << minimum(all.size() - first, 4)) - 1;
    if (!add_four(around, how, shape, world, entries, used, patches)) return false;
  }
  return true;
}
