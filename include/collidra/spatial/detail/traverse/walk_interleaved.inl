// `walk_nearest_first` for many queries, a step each in turn. While one waits for memory the
// others work, and a list for each state takes the place of unpredictable branches.

template <class Source, class Query>
class interleaved_walk {
  using scalar = typename Source::scalar_type;

public:
  COLLIDRA_INLINE explicit interleaved_walk(const Source& source) : source_(source) {}

  COLLIDRA_INLINE Query& query(unsigned slot) { return states_[slot].query; }

  /// Starts the query in a slot that is not walking.
  COLLIDRA_INLINE void start(unsigned slot) {
    states_[slot].link = root_link;
    states_[slot].height = 0;
    at_node_[waiting_.at_node++] = &states_[slot];
  }

  /// Goes on until at most `most_left` are still walking, and returns a bit for each of those.
  COLLIDRA_INLINE std::uint32_t run(unsigned most_left) {
    counts now = waiting_;
    const Source source = source_;
    while (now.at_node + now.at_leaf + now.choosing > most_left) {
      for (unsigned i = 0; i < now.at_node; ++i) open_node(source, *at_node_[i], now);
      for (unsigned i = 0; i < now.at_leaf; ++i) open_leaf(source, *at_leaf_[i], now);
      // `choose` refills this list in place. It adds at most one entry for each that is read.
      const unsigned choosing = now.choosing;
      now = {};
      for (unsigned i = 0; i < choosing; ++i) choose(source, *choosing_[i], now);
    }
    waiting_ = now;
    std::uint32_t walking = 0;
    for (unsigned i = 0; i < now.at_node; ++i) walking |= bit_of(*at_node_[i]);
    for (unsigned i = 0; i < now.at_leaf; ++i) walking |= bit_of(*at_leaf_[i]);
    for (unsigned i = 0; i < now.choosing; ++i) walking |= bit_of(*choosing_[i]);
    return walking;
  }

  /// A bit for each query that overflowed its short stack or met oriented slabs, and must be walked
  /// again alone.
  COLLIDRA_INLINE std::uint32_t take_unfinished() { return std::exchange(unfinished_, 0); }

private:
  static constexpr unsigned stack_size = 10;

  struct walk_state {
    Query query;
    tree_link link;
    unsigned height;
    tree_link parents[stack_size];
    lane_queue<scalar> children[stack_size];
  };

  struct counts {
    unsigned at_node = 0, at_leaf = 0, choosing = 0;
  };

  /// Appends without a branch. It always writes, so each list has one spare entry.
  static COLLIDRA_INLINE void add_if(bool is_member, walk_state& state, walk_state** list,
                                     unsigned& count) {
    list[count] = &state;
    count += is_member;
  }

  COLLIDRA_INLINE std::uint32_t bit_of(const walk_state& state) const {
    return 1U << (&state - states_);
  }

  static COLLIDRA_INLINE bool needs_slabs(const Source& source, tree_link link) {
    if constexpr (std::is_base_of_v<tree_source<scalar>, Source>)
      return has_slabs(source, link);
    else
      return false;
  }

  COLLIDRA_INLINE void open_node(const Source& source, walk_state& state, counts& now) {
    if (COLLIDRA_UNLIKELY(state.height == stack_size || needs_slabs(source, state.link))) {
      unfinished_ |= bit_of(state);
      return;
    }
    boxes8<scalar> scratch;
    lanes<scalar> keys;
    const unsigned open = state.query.cull(boxes_in(tag{}, source, state.link, scratch), keys);
    const unsigned height = state.height;
    state.children[height] = lane_queue<scalar>(keys, open);
    state.parents[height] = state.link;
    state.height = height + (open != 0);
    add_if(state.height != 0, state, choosing_, now.choosing);
  }

  COLLIDRA_INLINE void open_leaf(const Source& source, walk_state& state, counts& now) {
    if (visit_leaf(source, state.link, state.query))
      add_if(state.height != 0, state, choosing_, now.choosing);
  }

  /// Takes the nearest child of the node on top of the stack, and pops that node if no other child
  /// is within the limit. If none is, `link` is `no_link`, and the next round tries the node below.
  COLLIDRA_INLINE void choose(const Source& source, walk_state& state, counts& now) {
    const unsigned top = state.height - 1;
    const unsigned open = state.children[top].within(state.query.limit());
    const auto links = links_in(source, state.parents[top]);
    const tree_link link = link_if(open != 0, links[state.children[top].take_nearest()]);
    const unsigned height = top + has_several_bits(open);
    prefetch_link(source, link);
    state.link = link;
    state.height = height;
    add_if(!is_leaf(link), state, at_node_, now.at_node);
    add_if(is_filled_leaf(link), state, at_leaf_, now.at_leaf);
    // `&` in place of `&&`, which could compile to a branch.
    const bool found_none = link == no_link, has_stack = height != 0;
    add_if(found_none & has_stack, state, choosing_, now.choosing);
  }

  const Source& source_;
  walk_state states_[interleaved_walk_count];
  walk_state *at_node_[interleaved_walk_count + 1], *at_leaf_[interleaved_walk_count + 1],
      *choosing_[interleaved_walk_count + 1];
  counts waiting_;
  std::uint32_t unfinished_ = 0;
};
