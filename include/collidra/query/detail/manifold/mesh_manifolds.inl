// Finds a shape's contacts, and then hands their triangles to the patches.

template <class T, class Shape>
struct batch_query {
  contact_query<T, Shape, contact_batch<T>> contacts;

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    return contacts.cull(boxes, keys);
  }

  COLLIDRA_INLINE bool visit(leaf_view<T> leaf) {
    leaf.used &= contacts.take.wanted_among(leaf.ids);
    return contacts.visit(leaf);
  }
};

template <class Source, class Shape>
void fill_batch(tag /*backend*/, const Source source, const Shape& shape, double margin,
                contact_batch<typename Source::scalar_type>& batch) {
  batch_query<typename Source::scalar_type, Shape> query{{shape, margin, batch}};
  walk_region(with_slabs(source, query.contacts.reach), query.contacts.reach, query);
  query.contacts.flush();
}

/// Four triangles against the patches so far, as a bit for each.
struct patch_overlap {
  unsigned maybe_coplanar = 0;  ///< Those that may lie in the plane of a face's patch.
  unsigned cleared = 0;         ///< Those that leaving a deep patch would all but clear.

  /// `slack` is no less than the triangles' own.
  COLLIDRA_INLINE patch_overlap(const mesh_patches& patches, const quad_triangles& t,
                                const quad& depths, const quad& slack) {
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
      maybe_coplanar |= bits(abs(dot(offset, normal)) <= allowed);
    }
  }
};

/// False if the visitor has stopped.
template <class Around, class Shape>
bool add_triangle(const Around& around, const smoothing& how, const Shape& shape,
                  const corners<double>& triangle, batch_entry entry, bool is_cleared,
                  mesh_patches& patches) {
  triangle_contact contact{
      {triangle.a - shape.center, triangle.b - shape.center, triangle.c - shape.center},
      entry.id(),
      normalized(area_normal(triangle)),
      meeting_slack(triangle, meeting_rounding<typename Around::scalar_type>),
      {}};
  if (patches.settle_without_contact(contact, mul(patches.least_deep_depth(), entry.deepness()),
                                     is_cleared))
    return true;
  contact.own = penetration_of(shape, four(triangle, shape.center));
  const dvec3 normal = patch_normal(around, how, shape, triangle, contact, patches);
  return normal == dvec3{0, 0, 0} || patches.add(contact, normal);
}

/// False if the visitor has stopped. A deep overlap leaves out most triangles, four at a time.
template <class Source, class Around, class Shape>
bool add_to_patches(tag backend, const Source source, const Around& around, const smoothing& how,
                    const Shape& shape, contact_batch<typename Source::scalar_type>& batch,
                    mesh_patches& patches) {
  using scalar = typename Source::scalar_type;
  const span<const batch_entry> entries = batch.in_order();
  triangles8<scalar> fetched;
  for (std::size_t first = 0; first < entries.size(); first += tree_width) {
    const std::size_t count = minimum(entries.size() - first, std::size_t{tree_width});
    std::uint32_t ids[tree_width];
    double deepness[tree_width];
    for (unsigned lane = 0; lane < tree_width; ++lane) {
      const batch_entry entry = entries[first + minimum(std::size_t{lane}, count - 1)];
      ids[lane] = entry.id();
      deepness[lane] = entry.deepness();
      if (batch.has_triangles()) set_lane(fetched, lane, batch.triangle_of(entry));
    }
    if (!batch.has_triangles()) gather_in(backend, source, ids, fetched);

    for (unsigned rest = (1U << count) - 1; rest != 0;) {
      const lane_choice choice = take_four(rest);
      const quad_triangles t = pick(fetched.points, choice, shape.center);
      const quad depths = pick(deepness, choice.lane_bytes) * four(patches.least_deep_depth());
      const quad extent = maximum(max_abs(t.points[0]), max_abs(t.points[1]), max_abs(t.points[2]));
      const quad slack =
          (extent + four(max_abs(shape.center))) * four(2 * meeting_rounding<scalar>);
      for (unsigned open = choice.used; open != 0;) {
        unsigned wanted = open, cleared = 0;
        if (patches.is_deep()) {
          const patch_overlap overlap(patches, t, depths, slack);
          cleared = overlap.cleared;
          wanted &= overlap.maybe_coplanar | bits(depths > four(patches.depth())) |
                    (patches.has_tries_left() ? ~cleared : 0);
          if (wanted == 0) break;
        }
        const unsigned slot = lowest_bit(wanted), lane = choice.lane(slot);
        open &= ~1U << slot;
        if (!add_triangle(around, how, shape, widen(lane_of(fetched, lane)), entries[first + lane],
                          (cleared >> slot & 1) != 0, patches))
          return false;
      }
    }
  }
  return true;
}
