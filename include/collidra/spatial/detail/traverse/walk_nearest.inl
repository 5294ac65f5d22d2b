// Ordered traversals, which visit leaves roughly nearest first. A box's key is its entry time or
// its distance. The query also has `T limit()`, which never increases: greater keys are culled.

/// `link` or `no_link`, without a branch.
COLLIDRA_INLINE tree_link link_if(bool is_wanted, tree_link link) {
  return link & (0 - tree_link{is_wanted});
}

COLLIDRA_INLINE bool has_several_bits(unsigned mask) { return (mask & (mask - 1)) != 0; }

/// A node with children that are yet to be opened.
template <class Source>
struct pending_node {
  lane_queue<typename Source::scalar_type> children;
  links_t<Source> links;
};

/// Nothing is sorted: the nearest child is picked when it is needed, which takes no branch.
/// A `lane_queue` may go by the keys alone, so the query must cull no box but by its key.
template <class Source, class Query>
COLLIDRA_INLINE bool walk_nearest_first(const Source& source, Query& query) {
  using scalar = typename Source::scalar_type;
  if (is_empty(source)) return true;
  pending_node<Source> stack[max_tree_depth + 1];
  pending_node<Source>* top = stack;
  pending_node<Source> current;
  for (tree_link link = root_link;;) {
    unsigned open = 0;
    if (!is_leaf(link)) {
      const auto links = links_in(source, link);
      lanes<scalar> keys;
      open = open_children(source, link, query, keys);
      COLLIDRA_ASSERT((bits(keys < splat(query.limit())) & ~open) == 0);
      current = {lane_queue<scalar>(keys, open), links};
    } else if (!visit_leaf(source, link, query)) {
      return false;
    }
    while (open == 0) {
      if (top == stack) return true;
      current = *--top;
      open = current.children.within(query.limit());
    }
    link = current.links[current.children.take_nearest()];
    prefetch_link(source, link);
    const bool has_more = has_several_bits(open);
    auto rest = current.children;
    prefetch_link(source, link_if(has_more, current.links[rest.take_nearest()]));
    *top = current;
    top += has_more;
  }
}

/// A key's high 32 bits, in the high half of an integer that sorts as the key does.
template <class T>
COLLIDRA_INLINE std::uint64_t sort_key(T key) {
  return std::uint64_t{bit_cast<bits_t<T>>(key)} >> (8 * sizeof(T) - 32) << 32;
}

/// Compare and exchange, without a branch.
COLLIDRA_INLINE void sort_pair(std::uint64_t& low, std::uint64_t& high) {
  const std::uint64_t least = minimum(low, high);
  high ^= low ^ least;
  low = least;
}

/// As `walk_nearest_first`, and quicker where few children of a node are open, as along a ray.
/// A stack entry has a child's key in its high half and its link in the low half. Each node's
/// children are sorted as they are pushed, with the nearest on top.
template <class Source, class Query>
COLLIDRA_INLINE bool walk_along(const Source& source, Query& query) {
  using scalar = typename Source::scalar_type;
  if (is_empty(source)) return true;
  std::uint64_t stack[walk_stack_size];
  std::uint64_t* top = stack;
  for (tree_link link = root_link;;) {
    if (!is_leaf(link)) {
      const auto links = links_in(source, link);
      lanes<scalar> keys;
      unsigned open = open_children(source, link, query, keys);
      if (open != 0) {
        unsigned lane = take_lowest_bit(open);
        link = fetch_child(source, links, lane);
        if (open == 0) continue;
        scalar key_of[tree_width];
        keys.store(key_of);
        std::uint64_t nearest = sort_key(key_of[lane]) | link;
        std::uint64_t* const siblings = top;
        do {
          lane = take_lowest_bit(open);
          std::uint64_t child = sort_key(key_of[lane]) | fetch_child(source, links, lane);
          sort_pair(nearest, child);
          for (std::uint64_t* slot = siblings; slot != top; ++slot) sort_pair(child, *slot);
          *top++ = child;
        } while (open != 0);
        link = static_cast<tree_link>(nearest);
        continue;
      }
    } else if (!visit_leaf(source, link, query)) {
      return false;
    }
    const std::uint64_t farthest = sort_key(query.limit()) | ~tree_link{0};
    do {
      if (top == stack) return true;
    } while (*--top > farthest);
    link = static_cast<tree_link>(*top);
  }
}

/// `walk_along` for a query that finds nothing off `path`, and whose keys are times along it. An
/// index with a faster method overloads this for its own source.
template <class Source, class T, class Query>
COLLIDRA_INLINE bool walk_path(const Source& source, const swept_box<T>& path, Query& query) {
  return walk_along(with_slabs(tag{}, source, path), query);
}
