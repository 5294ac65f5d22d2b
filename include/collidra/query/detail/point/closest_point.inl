// The closest-point query. Traversal keys are squared distances. Candidate triangles wait on a
// shortlist, since most are pruned by a closer one before they need be measured in `double`.

template <class T>
class shortlist {
public:
  COLLIDRA_INLINE void add(const leaf_view<T>& leaf, unsigned lane, T own_box, T lower,
                           nearest_triangle<T>& best) {
    if (COLLIDRA_UNLIKELY(used_ == 0xFF)) {
      used_ = within(best.limit);
      if (used_ == 0xFF) flush(best);
    }
    const unsigned place = lowest_bit(~used_);
    used_ |= 1U << place;
    set_lane(triangles_, place, lane_of(leaf.triangles, lane));
    keys_[place] = leaf.key(lane);
    boxes_[place] = own_box;
    lower_[place] = lower;
  }

  /// Measures the triangles whose lower bound is still within the limit, and empties the list.
  COLLIDRA_NOINLINE void flush(nearest_triangle<T>& best) {
    for (unsigned open = within(best.limit); open != 0;) {
      const lane_choice choice = take_four(open);
      const quad_closest found = closest_to_origin(pick(triangles_.points, choice, best.from));
      for (unsigned slots = choice.used; slots != 0;) {
        const unsigned slot = take_lowest_bit(slots), place = choice.lane(slot);
        const double rank = best.rank_for(slot_of(found.squared, slot), boxes_[place]);
        if (!best.is_beaten_by(rank, keys_[place])) continue;
        best.take(rank, keys_[place], lane_of(triangles_, place), slot_of(found.offset, slot));
      }
    }
    used_ = 0;
  }

private:
  COLLIDRA_INLINE unsigned within(T limit) const {
    return used_ & ~bits(lanes<T>::load(lower_) > splat(limit));
  }

  triangles8<T> triangles_;
  T boxes_[8], lower_[8] = {};
  triangle_key keys_[8];
  unsigned used_ = 0;
};

template <class T, class Filter>
struct closest_query {
  vec8<T> from;
  nearest_triangle<T>& best;
  Filter& filter;
  shortlist<T>& waiting;

  COLLIDRA_INLINE T limit() const { return best.limit; }

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& keys) const {
    const vec8<T> outside =
        maximum(load(boxes.sides[0]) - from, from - load(boxes.sides[1]), splat(vec3<T>{0, 0, 0}));
    keys = dot(outside, outside);
    return bits(keys <= splat(best.limit));
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    lanes<T> keys;
    unsigned open = cull(triangle_boxes(leaf.triangles), keys) & leaf.used;
    if (open == 0) return true;
    const distance_range<T> range = distances_from(from, leaf.triangles);
    const lanes<T> lower = maximum(keys, range.lower);
    open &= bits(lower <= splat(best.limit));
    if (open == 0) return true;

    // Any lane's upper bound is valid, even an unused lane's, since those repeat a triangle.
    const unsigned nearest = lane_queue<T>(range.upper, open).take_nearest();
    if (keeps(filter, leaf.key(nearest)))
      best.limit = minimum(best.limit, value_in(range.upper, nearest));
    for (open &= bits(lower <= splat(best.limit)); open != 0;) {
      const unsigned lane = take_lowest_bit(open);
      if (keeps(filter, leaf.key(lane)))
        waiting.add(leaf, lane, value_in(keys, lane), value_in(lower, lane), best);
    }
    return true;
  }
};

template <class Source, class T, class Filter>
void find_nearest(tag /*backend*/, const Source source, nearest_triangle<T>& best, Filter& filter) {
  shortlist<T> waiting;
  const bounds<T> from{convert<T>(best.from), convert<T>(best.from)};
  closest_query<T, Filter> query{splat(from.lo), best, filter, waiting};
  walk_nearest_first(with_slabs(tag{}, source, from), query);
  waiting.flush(best);
}
