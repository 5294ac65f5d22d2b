// Tree traversals (walks) in no particular order. A query is an object with:
//
//   unsigned cull(const boxes8<T>&, lanes<T>& keys)   a bit for each box to descend into
//   bool visit(const leaf_view<T>&)                   false ends the walk

template <class T>
COLLIDRA_INLINE const boxes8<T>& boxes_in(tag /*backend*/, const tree_source<T>& source,
                                          tree_link link, boxes8<T>& /*scratch*/) {
  return block_at<node<T>>(source.blocks, link).boxes;
}

template <class T>
COLLIDRA_INLINE leaf_view<T> leaf_in(tag /*backend*/, const tree_source<T>& source, tree_link link,
                                     leaf_scratch<T>& scratch) {
  const std::uint32_t* const ids = ids_in(source, link, scratch.ids);
  const triangles8<T>* triangles = &scratch.triangles;
  if (COLLIDRA_UNLIKELY(!source.has_full_leaves)) {
    source.reader->gather(source.mesh, ids, scratch.triangles);
  } else {
    triangles = &block_at<full_leaf<T>>(source.blocks, link).triangles;
  }
  return {*triangles, ids, (1U << leaf_size(link)) - 1};
}

template <class T>
COLLIDRA_INLINE void gather_in(tag /*backend*/, const tree_source<T>& source,
                               const std::uint32_t* ids, triangles8<T>& out) {
  source.reader->gather(source.mesh, ids, out);
}

/// A bit for each child of the node that the query does not cull.
template <class Source, class Query, class T>
COLLIDRA_INLINE unsigned open_children(const Source& source, tree_link link, Query& query,
                                       lanes<T>& keys) {
  boxes8<T> scratch;
  return query.cull(boxes_in(tag{}, source, link, scratch), keys);
}

/// A source whose leaves are not triangles overloads this.
template <class Source, class Query>
COLLIDRA_INLINE bool visit_leaf(const Source& source, tree_link link, Query& query) {
  if (COLLIDRA_UNLIKELY(link == no_link)) return true;
  leaf_scratch<typename Source::scalar_type> scratch;
  return query.visit(leaf_in(tag{}, source, link, scratch));
}

template <class Source, class Links>
COLLIDRA_INLINE tree_link fetch_child(const Source& source, const Links& links, unsigned lane) {
  const tree_link link = links[lane];
  prefetch_link(source, link);
  return link;
}

/// Appends the links whose bits are set, and returns the new end. There must be room for eight.
template <class Links>
COLLIDRA_INLINE tree_link* append_links(const Links& links, unsigned wanted, tree_link* end) {
  if constexpr (std::is_pointer_v<Links>) {
    return append_lanes(links, wanted, end);
  } else {
    while (wanted != 0) *end++ = links[take_lowest_bit(wanted)];
    return end;
  }
}

/// Holds all of a source that is not empty.
template <class Source, class T = typename Source::scalar_type>
bounds<T> root_bounds(tag backend, const Source& source) {
  boxes8<T> scratch;
  return enclosing(boxes_in(backend, source, root_link, scratch));
}

/// The population count of an eight-bit mask.
COLLIDRA_INLINE unsigned count_bits(unsigned bits) {
  constexpr std::uint64_t counts_by_nibble = 0x4332322132212110;
  return static_cast<unsigned>((counts_by_nibble >> 4 * (bits & 15) & 15) +
                               (counts_by_nibble >> 4 * (bits >> 4) & 15));
}

/// Visits every leaf that the query does not cull, depth first and in lane order. False if the
/// query ended the walk.
template <class Source, class Query>
COLLIDRA_INLINE bool walk_any_order(const Source& source, Query& query) {
  using scalar = typename Source::scalar_type;
  if (is_empty(source)) return true;
  tree_link stack[walk_stack_size];
  tree_link* top = stack;
  for (tree_link link = root_link;;) {
    if (!is_leaf(link)) {
      const auto links = links_in(source, link);
      lanes<scalar> keys;
      unsigned open = open_children(source, link, query, keys);
      if (open != 0) {
        link = fetch_child(source, links, take_lowest_bit(open));
        top += count_bits(open);
        for (tree_link* slot = top; open != 0;)
          *--slot = fetch_child(source, links, take_lowest_bit(open));
        continue;
      }
    } else if (!visit_leaf(source, link, query)) {
      return false;
    }
    if (top == stack) return true;
    link = *--top;
  }
}

/// The limits of a walk that opens the nodes on its stack a few at a time.
struct node_batch {
  static constexpr unsigned size = 4, most_children = size * tree_width;
  /// Past this many nodes, they are opened one at a time, which bounds the stack.
  static constexpr unsigned most_pending = 24;
  static constexpr unsigned stack_size = most_pending + most_children + walk_stack_size;

  /// Where the next batch starts, on a stack of `count` nodes.
  static COLLIDRA_INLINE unsigned start(unsigned count) {
    return count - (count > most_pending ? 1 : minimum(count, size));
  }
};

/// Visits at least every triangle whose bounds touch `box`, once. The query must cull by that box.
/// Nodes are tested a few at a time and leaves are deferred, so that their cache misses overlap. An
/// index with a faster method overloads this for its own source.
template <class Source, class T, class Query>
COLLIDRA_INLINE bool walk_region(const Source& source, const bounds<T>& /*box*/, Query& query) {
  if (is_empty(source)) return true;
  constexpr unsigned enough_leaves = 24;
  tree_link nodes[node_batch::stack_size], leaves[enough_leaves + node_batch::most_children + 1];
  nodes[0] = root_link;
  for (unsigned node_count = 1; node_count != 0;) {
    unsigned leaf_count = 0;
    do {
      tree_link children[node_batch::most_children];
      tree_link* end = children;
      const unsigned last = node_count;
      node_count = node_batch::start(last);
      for (unsigned i = node_count; i != last; ++i) {
        lanes<T> keys;
        const unsigned open = open_children(source, nodes[i], query, keys);
        end = append_links(links_in(source, nodes[i]), open, end);
      }
      for (const tree_link* child = children; child != end; ++child) {
        prefetch_link(source, *child);
        nodes[node_count] = leaves[leaf_count] = *child;
        node_count += !is_leaf(*child);
        leaf_count += is_leaf(*child);
      }
    } while (node_count != 0 && leaf_count < enough_leaves);
    for (unsigned i = 0; i < leaf_count; ++i) {
      if (!visit_leaf(source, leaves[i], query)) return false;
    }
  }
  return true;
}
