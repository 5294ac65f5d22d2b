// The triangles that one edge collapse touches, and the tests of topology and folding on them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "corner_table.hpp"
#include "cover.hpp"

namespace collidra::detail::simplifying {

/// A vertex with more triangles stays where it is, so that each collapse takes bounded work.
inline constexpr std::uint32_t most_moved_valence = 48;

inline namespace COLLIDRA_ISA {

/// Zero for a sliver so thin that the rounding of `float` corners decides its normal.
inline dvec3 reliable_normal(const corners<double>& t, double& aspect) {
  const dvec3 ab = t.b - t.a, ac = t.c - t.a, bc = t.c - t.b, normal = cross(ab, ac);
  const double twice_area = length(normal);
  aspect = twice_area / maximum(maximum(dot(ab, ab), dot(ac, ac)), maximum(dot(bc, bc), 0x1p-600));
  return aspect > 0x1p-20 ? normal * (1 / twice_area) : dvec3{0, 0, 0};
}

template <class Alloc>
class collapse_site {
public:
  /// A triangle that remains, as it would be afterwards.
  struct member {
    std::uint32_t triangle;
    std::uint32_t source;  ///< Filled in by the proof.
    corners<double> shape;
    dvec3 normal;
    double aspect;
    target_triangle target;
  };

  std::uint32_t from = no_id, to = no_id;
  dvec3 position = {};
  /// The collapsing edge, in each triangle that goes.
  buffer<std::uint32_t, Alloc> removed;
  /// First the triangles that change, then their neighbours.
  buffer<member, Alloc> members;
  std::size_t changed_count = 0;

  collapse_site(const corner_table<Alloc>& mesh, const Alloc& allocator)
      : removed(allocator),
        members(allocator),
        mesh_(mesh),
        slots_(allocator),
        normals_(allocator) {}

  /// Returns `false` when memory runs out.
  [[nodiscard]] bool start() {
    const std::size_t count = mesh_.corners.size() / 3;
    if (!removed.reserve(most_moved_valence) ||
        !members.reserve(minimum(count, 8 * most_moved_valence)) || !slots_.resize(count, no_id) ||
        !normals_.resize(count)) {
      return false;
    }
    for (std::uint32_t t = 0; t < count; ++t) {
      normals_[t].unit = reliable_normal(mesh_.shape_of(t), normals_[t].aspect);
    }
    return true;
  }

  const dvec3& normal_of(std::uint32_t triangle) const { return normals_[triangle].unit; }

  /// A triangle's place in `members`, or `no_id`.
  std::uint32_t slot_of(std::uint32_t triangle) const { return slots_[triangle]; }

  /// Whether it changes or goes.
  bool is_affected(std::uint32_t triangle) const {
    return slots_[triangle] < changed_count || removed_edge_of(triangle) != no_id;
  }

  /// The link condition (Dey and others 1999), with borders kept apart.
  bool keeps_topology(std::uint32_t leaving, std::uint32_t staying) {
    from = leaving;
    to = staying;
    removed.clear();
    bool keeps = true;
    mesh_.for_each_corner(from, [&](std::uint32_t c) {
      if (mesh_.end_of(c) != to && mesh_.apex_of(c) != to) return;
      const std::uint32_t edge = mesh_.end_of(c) == to ? c : previous_corner(c);
      removed.push_reserved(edge);
      keeps = keeps && (mesh_.twin_of(next_corner(edge)) != no_id ||
                        mesh_.twin_of(previous_corner(edge)) != no_id);
    });
    mesh_.for_each_corner(from, [&](std::uint32_t c) {
      const std::uint32_t a = mesh_.end_of(c), b = mesh_.apex_of(c);
      if (!keeps || a == to || b == to) return;
      const bool a_is_apex = is_apex(a), b_is_apex = is_apex(b);
      if (a_is_apex && b_is_apex) keeps = !may_join_target(a, b);
      if (!a_is_apex) keeps = !may_join_target(a, a);
      // Otherwise `b` is the `a` of the next triangle.
      if (keeps && !b_is_apex && mesh_.twin_of(previous_corner(c)) == no_id)
        keeps = !may_join_target(b, b);
    });
    return keeps;
  }

  /// Fills `members` for a collapse to `place`. False if a triangle would flip, fold against its
  /// neighbour or become a sliver.
  bool keeps_shape(const dvec3& place) {
    position = place;
    for (const member& each : members) slots_[each.triangle] = no_id;
    members.clear();
    bool keeps = true;
    const auto add_changed = [&](std::uint32_t c) {
      if (keeps && removed_edge_of(c / 3) == no_id) keeps = change(c);
    };
    if (place != mesh_.vertices[from].position) mesh_.for_each_corner(from, add_changed);
    if (keeps && place != mesh_.vertices[to].position) mesh_.for_each_corner(to, add_changed);
    changed_count = members.size();
    for (std::size_t slot = 0; keeps && slot < changed_count; ++slot) {
      for (std::uint32_t side = 0; keeps && side < 3; ++side) {
        keeps = keeps_angle(members[slot], mesh_.twin_of(3 * members[slot].triangle + side));
      }
    }
    if (!keeps) return false;
    for (const std::uint32_t edge : removed) {
      add_neighbor(mesh_.twin_of(next_corner(edge)));
      add_neighbor(mesh_.twin_of(previous_corner(edge)));
    }
    for (member& each : members) each.target.set(each.shape);
    return true;
  }

  /// Call it once the collapse is made.
  void accept() {
    for (std::size_t slot = 0; slot < changed_count; ++slot) {
      normals_[members[slot].triangle] = {members[slot].normal, members[slot].aspect};
    }
  }

private:
  static constexpr double least_turn_cosine = 0.2;   // A triangle turns by at most 78 degrees.
  static constexpr double least_fold_cosine = -0.7;  // No new crease is sharper than 45 degrees.
  static constexpr double least_aspect = 0x1p-12;    // Height over length.
  /// Sliding a sliver's tip along a strip thins it a little, and refusing that locks the strip.
  static constexpr double least_aspect_kept = 0.99;

  struct facing {
    dvec3 unit;
    double aspect;
  };

  std::uint32_t removed_edge_of(std::uint32_t triangle) const {
    for (const std::uint32_t edge : removed) {
      if (edge / 3 == triangle) return edge;
    }
    return no_id;
  }

  bool is_apex(std::uint32_t v) const {
    bool found = false;
    for (const std::uint32_t edge : removed) found = found || mesh_.apex_of(edge) == v;
    return found;
  }

  /// Whether a triangle has `a`, `b` and `to`. True without a look if all have high valence.
  bool may_join_target(std::uint32_t a, std::uint32_t b) const {
    if (mesh_.vertices[to].valence <= most_moved_valence) return mesh_.has_triangle_with(to, a, b);
    const bool is_a_smaller = mesh_.vertices[a].valence <= mesh_.vertices[b].valence;
    const std::uint32_t smaller = is_a_smaller ? a : b;
    return mesh_.vertices[smaller].valence > most_moved_valence ||
           mesh_.has_triangle_with(smaller, to,
                                   a == b         ? to
                                   : is_a_smaller ? b
                                                  : a);
  }

  member& add_member(std::uint32_t triangle) {
    slots_[triangle] = static_cast<std::uint32_t>(members.size());
    [[maybe_unused]] const bool had_room = members.resize(members.size() + 1);
    COLLIDRA_ASSERT(had_room);
    member& added = members.back();
    added.triangle = triangle;
    added.shape = mesh_.shape_of(triangle);
    return added;
  }

  void add_neighbor(std::uint32_t twin) {
    if (twin == no_id || slots_[twin / 3] != no_id || removed_edge_of(twin / 3) != no_id) return;
    add_member(twin / 3).normal = normal_of(twin / 3);
  }

  bool change(std::uint32_t c) {
    member& moved = add_member(c / 3);
    (c % 3 == 0 ? moved.shape.a : c % 3 == 1 ? moved.shape.b : moved.shape.c) = position;
    moved.normal = reliable_normal(moved.shape, moved.aspect);
    const facing& old = normals_[c / 3];
    if (moved.aspect < minimum(old.aspect * least_aspect_kept, least_aspect)) return false;
    if (position == mesh_.position_at(next_corner(c)) ||
        position == mesh_.position_at(previous_corner(c))) {
      return false;
    }
    return dot(old.unit, old.unit) == 0 || dot(old.unit, moved.normal) > least_turn_cosine;
  }

  bool keeps_angle(const member& moved, std::uint32_t twin) {
    if (twin == no_id) return true;
    const dvec3& old_neighbor = normal_of(twin / 3);
    if (const std::uint32_t edge = removed_edge_of(twin / 3); edge != no_id) {
      twin = mesh_.twin_of(twin == next_corner(edge) ? previous_corner(edge) : next_corner(edge));
      if (twin == no_id) return true;
    }
    add_neighbor(twin);
    if (slots_[twin / 3] == no_id) return false;
    const double cosine = dot(moved.normal, members[slots_[twin / 3]].normal);
    return cosine >= least_fold_cosine || cosine >= dot(normal_of(moved.triangle), old_neighbor);
  }

  const corner_table<Alloc>& mesh_;
  buffer<std::uint32_t, Alloc> slots_;
  buffer<facing, Alloc> normals_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
