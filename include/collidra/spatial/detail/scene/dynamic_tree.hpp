// Changes to a scene's tree, none of which allocates. It grows as an R-tree does (Guttman,
// "R-trees: a dynamic index structure for spatial searching", 1984): a full node splits in two, and
// the new node goes to the parent. Unlike there, a large member may stay high in the tree. A
// member's box is exact. A node's is refitted when a child leaves it, and so may be a little loose.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tree_costs.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// It borrows its arrays, and is made anew for each change.
template <class T>
struct dynamic_tree {
  counted_node<T>* nodes;
  node_ties* ties;
  leaf_ties<T>* leaves;
  node_pool& pool;
  std::uint32_t node_capacity;  ///< At least `nodes_for` the members.
  unsigned most_height = max_tree_depth;

  using child = tree_child<T>;

  static child leaf(std::uint32_t slot, const bounds<T>& box) {
    return {box, link_to_slot(slot), 1, 0};
  }

  /// Fetches what `update` reads first, so that the wait overlaps other work.
  COLLIDRA_INLINE void prefetch_for(std::uint32_t slot) const {
    const tree_seat seat = leaves[slot].seat;
    if (seat == no_seat) return;
    prefetch_node(seat / tree_width);
    if (seat >= tree_width) prefetch_node(ties[seat / tree_width].seat / tree_width);
  }

  /// Gives a member this box. It may be in the tree or not, and leaves it if the box is empty.
  COLLIDRA_INLINE void update(std::uint32_t slot, const bounds<T>& box) {
    const auto& [seat, anchor] = leaves[slot];
    if (COLLIDRA_UNLIKELY(seat == no_seat || box.hi.x < box.lo.x)) return reinsert(slot, box);
    set_box(seat, box);
    const std::uint32_t number = seat / tree_width;
    const bounds<T> whole = number != 0 ? box_in(ties[number].seat) : box_of(0);
    // Once it has drifted by a good part of its node's size, another node may suit it better.
    const T drift = max_abs(max_each(abs(box.lo - anchor.lo), abs(box.hi - anchor.hi)));
    if (COLLIDRA_UNLIKELY(4 * drift > max_abs(whole.hi - whole.lo))) return reinsert(slot, box);
    if (!surely_holds(whole, box)) refit_until_held(number);
  }

  /// Takes over a tree that a builder made over `boxes`, whose ids index `slots`. Nothing
  /// changes if it is too deep or has too many nodes.
  void assign(const void* blocks, const bounds<T>* boxes, const std::uint32_t* slots) {
    std::uint32_t needed = 0;
    if (measure(blocks, root_link, needed) > most_height || needed > node_capacity) return;
    pool = {};
    copy_subtree(blocks, root_link, boxes, slots);
  }

private:
  static tree_link link_to(std::uint32_t number) {
    return make_link(std::size_t{number} * sizeof(counted_node<T>), node_mark);
  }
  static std::uint32_t number_at(tree_link link) {
    return static_cast<std::uint32_t>(offset_of(link) / sizeof(counted_node<T>));
  }

  COLLIDRA_INLINE void prefetch_node(std::uint32_t number) const {
    const auto* const start = reinterpret_cast<const unsigned char*>(nodes + number);
    prefetch(start);
    prefetch(start + 64);
    prefetch(start + 128);
    prefetch(start + 192);
  }

  COLLIDRA_INLINE bounds<T> box_of(std::uint32_t number) const {
    return enclosing(nodes[number].boxes);
  }

  COLLIDRA_INLINE bounds<T> box_in(tree_seat seat) const {
    return lane_of(nodes[seat / tree_width].boxes, seat % tree_width);
  }

  /// `box_contains` with one branch, as the outcome is hard to predict.
  static COLLIDRA_INLINE bool surely_holds(const bounds<T>& outer, const bounds<T>& inner) {
    const vec3<T> room = min_each(inner.lo - outer.lo, outer.hi - inner.hi);
    return minimum(minimum(room.x, room.y), room.z) >= 0;
  }

  /// For a node whose box has grown.
  COLLIDRA_NOINLINE void refit_until_held(std::uint32_t number) {
    while (number != 0) {
      const bounds<T> whole = box_of(number);
      set_box(ties[number].seat, whole);
      number = ties[number].seat / tree_width;
      if (number != 0 && surely_holds(box_in(ties[number].seat), whole)) return;
    }
  }

  bool is_full(std::uint32_t number) const { return ties[number].size == tree_width; }

  std::uint8_t height_of(std::uint32_t number) const {
    std::uint8_t most = 0;
    for (const std::uint8_t height : ties[number].heights) most = maximum(most, height);
    return static_cast<std::uint8_t>(most + 1);
  }

  child as_child(std::uint32_t number) const {
    std::uint32_t count = 0;
    for (const std::uint32_t below : nodes[number].counts) count += below;
    return {box_of(number), link_to(number), count, height_of(number)};
  }

  child child_in(std::uint32_t number, unsigned lane) const {
    const counted_node<T>& parent = nodes[number];
    return {lane_of(parent.boxes, lane), parent.links[lane], parent.counts[lane],
            ties[number].heights[lane]};
  }

  COLLIDRA_INLINE void set_box(tree_seat seat, const bounds<T>& box) {
    auto& [lows, highs] = nodes[seat / tree_width].boxes.sides;
    set_lane(lows, seat % tree_width, box.lo);
    set_lane(highs, seat % tree_width, box.hi);
  }

  void write(tree_seat seat, const child& held) {
    const std::uint32_t number = seat / tree_width, lane = seat % tree_width;
    set_box(seat, held.box);
    nodes[number].links[lane] = held.link;
    nodes[number].counts[lane] = held.count;
    ties[number].heights[lane] = held.height;
  }

  void put(tree_seat seat, const child& held) {
    write(seat, held);
    (is_leaf(held.link) ? leaves[slot_at(held.link)].seat : ties[number_at(held.link)].seat) = seat;
  }

  void append(std::uint32_t number, const child& held) {
    put(number * tree_width + ties[number].size++, held);
  }

  /// Replaces a node's children.
  void fill(std::uint32_t number, const child* children, unsigned count) {
    ties[number].size = 0;
    for (unsigned lane = 0; lane < count; ++lane) append(number, children[lane]);
    for (unsigned lane = count; lane < tree_width; ++lane) vacate(number * tree_width + lane);
  }

  void vacate(tree_seat seat) { write(seat, {no_bounds<T>, no_link, 0, 0}); }

  std::uint32_t take_node() {
    ++pool.used;
    if (pool.first_free == 0) return pool.touched++;
    const std::uint32_t number = pool.first_free;
    pool.first_free = ties[number].seat;
    return number;
  }

  void free_node(std::uint32_t number) {
    --pool.used;
    ties[number] = {pool.first_free, 0, {}};
    pool.first_free = number;
  }

  /// One child that stands for all of these.
  child grouped(const child* children, unsigned count) {
    if (count == 1) return children[0];
    const std::uint32_t number = take_node();
    fill(number, children, count);
    return as_child(number);
  }

  void refit_above(std::uint32_t number) {
    for (; number != 0; number = ties[number].seat / tree_width)
      write(ties[number].seat, as_child(number));
  }

  COLLIDRA_NOINLINE void reinsert(std::uint32_t slot, const bounds<T>& box) {
    if (leaves[slot].seat != no_seat) remove(leaves[slot].seat);
    leaves[slot] = {no_seat, box};
    if (box.lo.x <= box.hi.x) insert(leaf(slot, box));
  }

  void remove(tree_seat seat) {
    std::uint32_t number = seat / tree_width;
    const std::uint32_t last = --ties[number].size;
    put(seat, child_in(number, last));
    vacate(number * tree_width + last);
    if (last == 0) {
      pool = {};
    } else if (last == 1 && number != 0) {
      const tree_seat above = ties[number].seat;
      put(above, child_in(number, 0));
      free_node(number);
      number = above / tree_width;
    } else if (last == 1 && !is_leaf(nodes[0].links[0])) {
      const std::uint32_t only = number_at(nodes[0].links[0]);
      child children[tree_width];
      fill(0, children, list_children(only, children));
      free_node(only);
    }
    refit_above(number);
  }

  unsigned list_children(std::uint32_t number, child* out) const {
    for (unsigned lane = 0; lane < ties[number].size; ++lane) out[lane] = child_in(number, lane);
    return ties[number].size;
  }

  void insert(const child& member) {
    if (pool.used == 0) return fill(take_node(), &member, 1);
    // A split takes a node at each level, and two at the top.
    if (pool.used + height_of(0) + 1 > node_capacity) return insert_in_any_free_lane(member);
    for (std::uint32_t number = 0;;) {
      const unsigned lane = cheapest_lane(nodes[number], member.box);
      const child best = child_in(number, lane);
      if (!is_leaf(best.link) && box_cost(member.box) <= box_cost(best.box)) {
        number = number_at(best.link);
      } else if (is_leaf(best.link) && height_of(number) > 1) {
        return pair_up(number, lane, member);
      } else {
        return would_grow_too_high(number) ? insert_near_root(member) : attach(number, member);
      }
    }
  }

  void pair_up(std::uint32_t number, unsigned lane, const child& member) {
    const child pair[] = {child_in(number, lane), member};
    put(number * tree_width + lane, grouped(pair, 2));
    refit_above(number);
  }

  /// Adds a child to a node, splitting it and those above it as needed.
  void attach(std::uint32_t number, child added) {
    while (is_full(number)) {
      child children[tree_width + 1];
      children[list_children(number, children)] = added;
      const unsigned first = split_children(children);
      added = grouped(children + first, tree_width + 1 - first);
      const tree_seat above = ties[number].seat;
      // A node that is lower than its siblings grows a level, rather than split its parent.
      if (number == 0 ||
          (is_full(above / tree_width) && height_of(number) + 1 < height_of(above / tree_width))) {
        const child kept = grouped(children, first);
        fill(number, &kept, 1);
      } else {
        fill(number, children, first);
        write(above, as_child(number));
        number = above / tree_width;
      }
    }
    append(number, added);
    refit_above(number);
  }

  /// Only a split of the root adds to the tree's height.
  bool would_grow_too_high(std::uint32_t number) const {
    if (height_of(0) < most_height) return false;
    while (number != 0 && is_full(number)) number = ties[number].seat / tree_width;
    return is_full(number);
  }

  /// The lightest child of a full node has at most an eighth of its members, so this ends within
  /// nine levels.
  void insert_near_root(const child& member) {
    std::uint32_t number = 0;
    while (is_full(number)) {
      const counted_node<T>& parent = nodes[number];
      unsigned lightest = 0;
      for (unsigned lane = 1; lane < tree_width; ++lane)
        lightest = parent.counts[lane] < parent.counts[lightest] ? lane : lightest;
      if (is_leaf(parent.links[lightest])) return pair_up(number, lightest, member);
      number = number_at(parent.links[lightest]);
    }
    attach(number, member);
  }

  /// For when nodes run short. Full nodes would be too few for that, so some lane is free.
  void insert_in_any_free_lane(const child& member) {
    do {
      pool.cursor = (pool.cursor + 1) % pool.touched;
    } while (ties[pool.cursor].size == 0 || is_full(pool.cursor));
    attach(pool.cursor, member);
  }

  /// The height that a built subtree would have here. Adds its nodes to `needed`.
  static unsigned measure(const void* blocks, tree_link link, std::uint32_t& needed) {
    if (leaf_size(link) <= 1) return 0;
    ++needed;
    unsigned below = 0;
    for (unsigned lane = 0; lane < tree_width && !is_leaf(link); ++lane)
      below = maximum(below, measure(blocks, block_at<node<T>>(blocks, link).links[lane], needed));
    return below + 1;
  }

  child copy_subtree(const void* blocks, tree_link link, const bounds<T>* boxes,
                     const std::uint32_t* slots) {
    child children[tree_width];
    unsigned count = 0;
    if (is_leaf(link)) {
      for (const std::uint32_t id : ids_in_leaf(blocks, link)) {
        leaves[slots[id]].anchor = boxes[id];
        children[count++] = leaf(slots[id], boxes[id]);
      }
      return grouped(children, count);
    }
    const std::uint32_t number = take_node();
    for (const tree_link below : block_at<node<T>>(blocks, link).links) {
      if (below != no_link) children[count++] = copy_subtree(blocks, below, boxes, slots);
    }
    fill(number, children, count);
    return as_child(number);
  }
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
