// Broad-phase overlap queries: the triangles whose bounding boxes touch a box.

template <class T, class Region, class Take>
struct candidate_query {
  Region area;
  Take& take;

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& /*keys*/) const {
    return area.touches(boxes);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    for (unsigned found = area.touches(triangle_boxes(leaf.triangles)) & leaf.used; found != 0;) {
      if (!take(leaf, take_lowest_bit(found))) return false;
    }
    return true;
  }
};

/// Calls `take(leaf, lane)` for each. Returns false as soon as `take` does.
template <class Source, class T, class Take>
bool find_candidates(tag /*backend*/, const Source source, const bounds<T>& box, Take& take) {
  candidate_query<T, region<T>, Take> query{region<T>(box), take};
  return walk_any_order(source, query);
}

/// Buffers the ids of many leaves before reporting them, since a short loop of varying length at
/// each leaf would defeat branch prediction.
template <class T, class Take>
struct id_query {
  static constexpr int flush_threshold = 120;

  region<T> box;
  Take& take;
  std::uint32_t* const first;
  std::uint32_t* last;
  bool is_stopped = false;  ///< By the visitor, at a node, where a walk cannot be ended.

  COLLIDRA_INLINE unsigned cull(const boxes8<T>& boxes, lanes<T>& /*keys*/) const {
    return box.touches(boxes);
  }

  COLLIDRA_INLINE bool visit(const leaf_view<T>& leaf) {
    if (is_stopped) return false;
    last = append_lanes(leaf.ids, box.touches(leaf), last);
    return last - first <= flush_threshold || flush();
  }

  COLLIDRA_INLINE bool operator()(const std::uint32_t* ids, unsigned count) {
    for (unsigned i = 0; i < count; ++i) {
      if (!take(ids[i])) return false;
    }
    return true;
  }

  COLLIDRA_INLINE bool flush() {
    return (*this)(first, static_cast<unsigned>(std::exchange(last, first) - first));
  }
};

/// Takes the leaves that are inside the box at once, without reading their corners.
template <class T, class Take>
COLLIDRA_INLINE unsigned open_children(const tree_source<T>& source, tree_link link,
                                       id_query<T, Take>& query, lanes<T>& /*keys*/) {
  const node<T>& parent = block_at<node<T>>(source.blocks, link);
  unsigned open = query.box.touches(parent.boxes);
  unsigned inside = open & query.box.contains(parent.boxes);
  if (inside == 0) return open;
  if (query.is_stopped) return 0;
  do {
    const unsigned lane = take_lowest_bit(inside);
    const tree_link child = parent.links[lane];
    std::memcpy(query.last, &block_at<leaf_ids>(source.blocks, child), sizeof(leaf_ids));
    query.last += is_leaf(child) ? leaf_size(child) : 0;
    open ^= unsigned{is_leaf(child)} << lane;
  } while (inside != 0);
  if (query.last - query.first > query.flush_threshold) query.is_stopped = !query.flush();
  return open;
}

/// The search of a compact tree, where reading corners from the mesh is most of the cost. A leaf
/// inside the box needs none. The others are read a batch at a time, so their cache misses overlap.
template <class T>
class compact_search {
public:
  static constexpr unsigned most_leaves = 56, most_ids = most_leaves * tree_width;

  COLLIDRA_INLINE compact_search(const tree_source<T>& tree, const bounds<T>& box)
      : tree_(tree), box_(box), node_count_(is_empty(tree) ? 0 : 1) {
    nodes_[0] = root_link;
  }

  COLLIDRA_INLINE bool is_done() const { return node_count_ == 0; }

  /// Writes the candidates among the next batch of leaves, and returns their number.
  COLLIDRA_NOINLINE unsigned next(std::uint32_t (&found)[most_ids]) {
    const region<T> box(box_);
    leaf_list inside, across;
    find_leaves(box, inside, across);
    std::uint32_t* end = found + copy_ids(inside, found);
    std::uint32_t doubtful[most_ids + tree_width];
    const unsigned count = copy_ids(across, doubtful);
    // The last gather may run past the end, into ids that must be of some triangle.
    std::memset(doubtful + count, 0, sizeof(leaf_ids));

    tree_.reader->prefetch(tree_.mesh, {doubtful, count});
    // A gather's narrow writes stall a wide load that comes at once, so each test waits a turn.
    triangles8<T> triangles[2];
    if (count != 0) tree_.reader->gather(tree_.mesh, doubtful, triangles[0]);
    for (unsigned first = 0, turn = 0; first < count; first += tree_width, turn ^= 1) {
      if (count - first > tree_width)
        tree_.reader->gather(tree_.mesh, doubtful + first + tree_width, triangles[turn ^ 1]);
      const unsigned used = (1U << minimum(count - first, tree_width)) - 1;
      end =
          append_lanes(doubtful + first, box.touches(triangle_boxes(triangles[turn])) & used, end);
    }
    return static_cast<unsigned>(end - found);
  }

private:
  static constexpr unsigned most_children = node_batch::most_children;

  struct leaf_list {
    tree_link links[most_leaves];
    unsigned count = 0;
  };

  /// Opens nodes a few at a time, as `walk_region` does, and sets apart the leaves inside the box.
  COLLIDRA_INLINE void find_leaves(const region<T>& box, leaf_list& inside, leaf_list& across) {
    const tree_source<T> tree = tree_;
    unsigned node_count = node_count_;
    const auto sort_out = [&](const tree_link* child, const tree_link* end, leaf_list& leaves) {
      unsigned count = leaves.count;
      for (; child != end; ++child) {
        const tree_link link = *child;
        prefetch_link(tree, link);
        nodes_[node_count] = leaves.links[count] = link;
        node_count += !is_leaf(link);
        count += is_leaf(link);
      }
      leaves.count = count;
    };
    while (node_count != 0 && inside.count + across.count + most_children <= most_leaves) {
      tree_link within[most_children], others[most_children];
      tree_link *within_end = within, *others_end = others;
      const unsigned last = node_count;
      node_count = node_batch::start(last);
      for (unsigned i = node_count; i != last; ++i) {
        const node<T>& parent = block_at<node<T>>(tree.blocks, nodes_[i]);
        const unsigned open = box.touches(parent.boxes), held = box.contains(parent.boxes);
        within_end = append_lanes(parent.links, open & held, within_end);
        others_end = append_lanes(parent.links, open & ~held, others_end);
      }
      sort_out(others, others_end, across);
      sort_out(within, within_end, inside);
    }
    node_count_ = node_count;
  }

  /// Returns their number.
  COLLIDRA_INLINE unsigned copy_ids(const leaf_list& leaves, std::uint32_t* to) const {
    unsigned count = 0;
    for (unsigned i = 0; i < leaves.count; ++i) {
      std::memcpy(to + count, &block_at<leaf_ids>(tree_.blocks, leaves.links[i]), sizeof(leaf_ids));
      count += leaf_size(leaves.links[i]);
    }
    return count;
  }

  const tree_source<T> tree_;
  const bounds<T> box_;
  unsigned node_count_;
  tree_link nodes_[node_batch::stack_size];
};

/// Calls `take(id)` for each, until it returns false.
template <class Source, class T, class Take>
void find_candidate_ids(tag /*backend*/, const Source source, const bounds<T>& box, Take take) {
  std::uint32_t ids[id_query<T, Take>::flush_threshold + tree_width * tree_width];
  id_query<T, Take> query{region<T>(box), take, ids, ids};
  if constexpr (std::is_same_v<Source, tree_source<T>>) {
    if (!source.has_full_leaves) {
      std::uint32_t found[compact_search<T>::most_ids];
      compact_search<T> search(source, box);
      while (!search.is_done() && query(found, search.next(found))) continue;
      return;
    }
  }
  if (walk_region(source, box, query)) query.flush();
}
