// The edge-connected shells of a mesh, and the flips that make the winding of each consistent.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/id_table.hpp"
#include "../../../core/span.hpp"
#include "../topology/position_numbers.hpp"
#include "../topology/shells.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Triangles connected across manifold edges. At a non-manifold edge, two triangles are connected
/// if no third uses the same point numbers, so solids that touch stay separate and whole. Pieces
/// that are closed only together, with the winding that they were given, are one shell.
struct mesh_shell {
  span<const std::uint32_t> ids;
  bool is_orientable = true;
  bool is_closed = true;
};

template <class Alloc>
class shell_finder {
public:
  explicit shell_finder(const Alloc& allocator)
      : uses_(allocator),
        members_(allocator),
        order_(allocator),
        joined_(allocator),
        shells_(allocator) {}

  /// Call it once, with the same triangles numbered by position and as given. Leaves out collapsed
  /// ones. Returns `false` when memory runs out.
  [[nodiscard]] bool find(span<const triangle_indices> triangles,
                          span<const triangle_indices> given) {
    const std::size_t count = triangles.size();
    // Each triangle is in `sides` twice: 2 id as it is wound, and 2 id + 1 flipped.
    disjoint_sets<Alloc> sides(uses_.get_allocator());
    if (count > UINT32_MAX / 2 || !sides.start(2 * count) || !members_.resize(count)) return false;
    if (!list_edges(triangles, given)) return false;
    join_neighbours(sides);
    return list_shells(triangles, sides) && mark_open_shells() && join_pieces();
  }

  span<const mesh_shell> shells() const { return shells_; }

  /// Whether a triangle must be flipped to match the winding of the first in its shell.
  bool needs_flip(std::uint32_t id) const { return members_[id].needs_flip; }

  /// Calls `visit(edge_use, edge_use)` for each edge across which two triangles are connected.
  template <class Visit>
  void for_each_pair(Visit visit) const {
    const auto visit_pair = [&](span<const edge_use> uses) {
      if (uses.size() == 2) visit(uses[0], uses[1]);
    };
    for_each_run(uses_, &edge_use::edge, [&](span<const edge_use> uses) {
      visit_pair(uses);
      if (uses.size() > 2) for_each_run(uses, &edge_use::given_edge, visit_pair);
    });
  }

private:
  struct edge_use {
    std::uint64_t edge, given_edge;
    std::uint32_t triangle;
    std::uint8_t side;
    bool is_ascending;
  };
  struct member {
    std::uint32_t owner = no_id;
    bool needs_flip = false;
  };

  template <class Visit>
  static void for_each_run(span<const edge_use> uses, std::uint64_t edge_use::*key, Visit visit) {
    for (std::size_t first = 0, end = 0; first < uses.size(); first = end) {
      while (end < uses.size() && uses[end].*key == uses[first].*key) ++end;
      visit(span<const edge_use>(&uses[first], end - first));
    }
  }

  /// Sorts by `edge` and then `given_edge`: a counting sort by the lower point, then each point's.
  bool list_edges(span<const triangle_indices> triangles, span<const triangle_indices> given) {
    const auto for_each_use = [&](const auto& visit) {
      for (std::uint32_t id = 0; id < triangles.size(); ++id) {
        if (is_collapsed(triangles[id])) continue;
        for (std::uint8_t side = 0; side < 3; ++side) {
          const std::size_t next = (side + 1U) % 3;
          const std::uint32_t from = triangles[id][side], to = triangles[id][next];
          visit(minimum(from, to),
                edge_use{edge_key(from, to), edge_key(given[id][side], given[id][next]), id, side,
                         from < to});
        }
      }
    };
    std::uint32_t highest = 0;
    for_each_use([&](std::uint32_t point, const edge_use&) { highest = maximum(highest, point); });
    buffer<std::size_t, Alloc> places(uses_.get_allocator());
    if (!places.resize(std::size_t{highest} + 1, 0)) return false;
    for_each_use([&](std::uint32_t point, const edge_use&) { ++places[point]; });
    std::size_t total = 0;
    for (std::size_t& place : places) total += std::exchange(place, total);
    if (!uses_.resize(total)) return false;
    for_each_use([&](std::uint32_t point, const edge_use& use) { uses_[places[point]++] = use; });

    std::size_t first = 0;
    for (const std::size_t end : places) {
      std::sort(uses_.data() + first, uses_.data() + end, [](const edge_use& a, const edge_use& b) {
        return a.edge != b.edge ? a.edge < b.edge : a.given_edge < b.given_edge;
      });
      first = end;
    }
    return true;
  }

  void join_neighbours(disjoint_sets<Alloc>& sides) const {
    for_each_pair([&](const edge_use& one, const edge_use& other) {
      const std::uint32_t first = 2 * one.triangle;
      const std::uint32_t second = 2 * other.triangle + (one.is_ascending == other.is_ascending);
      sides.join(first, second);
      sides.join(first ^ 1, second ^ 1);
    });
  }

  // A set's root is a side of its first triangle. A shell that has both in one set is not
  // orientable.
  bool list_shells(span<const triangle_indices> triangles, disjoint_sets<Alloc>& sides) {
    buffer<std::uint32_t, Alloc> ends(uses_.get_allocator());
    for (std::uint32_t id = 0; id < triangles.size(); ++id) {
      if (is_collapsed(triangles[id])) continue;
      const std::uint32_t root = sides.root_of(2 * id);
      if (root / 2 == id) {
        members_[id].owner = static_cast<std::uint32_t>(shells_.size());
        if (!shells_.push_back({{}, sides.root_of(2 * id + 1) != root}) || !ends.push_back(0))
          return false;
      }
      members_[id] = {members_[root / 2].owner, root % 2 != 0};
      ++ends[members_[id].owner];
    }
    if (!order_.resize(uses_.size() / 3)) return false;
    for (std::uint32_t owner = 0, first = 0; owner < shells_.size(); ++owner) {
      shells_[owner].ids = {&order_[first], ends[owner]};
      ends[owner] = first;
      first += static_cast<std::uint32_t>(shells_[owner].ids.size());
    }
    for (std::uint32_t id = 0; id < triangles.size(); ++id) {
      if (members_[id].owner != no_id) order_[ends[members_[id].owner]++] = id;
    }
    return true;
  }

  // Once its winding is consistent, a closed shell uses each edge equally often in both directions.
  bool mark_open_shells() {
    buffer<std::int64_t, Alloc> excess(uses_.get_allocator());
    if (!excess.resize(shells_.size(), 0)) return false;
    for_each_run(uses_, &edge_use::edge, [&](span<const edge_use> uses) {
      for (const edge_use& use : uses) {
        excess[members_[use.triangle].owner] +=
            use.is_ascending != needs_flip(use.triangle) ? 1 : -1;
      }
      for (const edge_use& use : uses) {
        const std::uint32_t owner = members_[use.triangle].owner;
        if (excess[owner] != 0) shells_[owner].is_closed = false;
      }
    });
    return true;
  }

  bool is_closed_as_given(const mesh_shell& found) const {
    return found.is_closed && found.is_orientable &&
           std::none_of(found.ids.begin(), found.ids.end(),
                        [&](std::uint32_t id) { return needs_flip(id); });
  }

  // Non-manifold edges can cut a solid into pieces, and flipping one alone would open the solid.
  bool join_pieces() {
    struct piece {
      bool is_whole = false, has_boundary = false;
    };
    buffer<piece, Alloc> pieces(uses_.get_allocator());
    disjoint_sets<Alloc> groups(uses_.get_allocator());
    if (!pieces.reserve(shells_.size()) || !groups.start(shells_.size())) return false;
    for (const mesh_shell& found : shells_) pieces.push_reserved({is_closed_as_given(found)});
    for_each_run(uses_, &edge_use::edge, [&](span<const edge_use> uses) {
      std::uint32_t last = no_id;
      std::int64_t excess = 0;
      for (const edge_use& use : uses) {
        const std::uint32_t owner = members_[use.triangle].owner;
        if (pieces[owner].is_whole) continue;
        if (last != no_id) groups.join(last, owner);
        last = owner;
        excess += use.is_ascending ? 1 : -1;
      }
      if (excess != 0) pieces[last].has_boundary = true;
    });
    for (std::uint32_t i = 0; i < pieces.size(); ++i) {
      if (pieces[i].has_boundary) pieces[groups.root_of(i)].has_boundary = true;
    }

    std::size_t kept = 0;
    for (std::uint32_t i = 0; i < pieces.size(); ++i) {
      const mesh_shell found = shells_[i];
      const std::uint32_t group = groups.root_of(i);
      if (pieces[i].is_whole || pieces[group].has_boundary) {
        shells_[kept++] = found;
        continue;
      }
      for (const std::uint32_t id : found.ids) members_[id] = {group, false};
      if (!joined_.append(found.ids.data(), found.ids.size())) return false;
    }
    return shells_.resize(kept) && add_joined_shells();
  }

  bool add_joined_shells() {
    const auto owner = [&](std::uint32_t id) { return members_[id].owner; };
    std::sort(joined_.begin(), joined_.end(), [&](std::uint32_t a, std::uint32_t b) {
      return owner(a) != owner(b) ? owner(a) < owner(b) : a < b;
    });
    for (std::size_t first = 0, end = 0; first < joined_.size(); first = end) {
      while (end < joined_.size() && owner(joined_[end]) == owner(joined_[first])) ++end;
      if (!shells_.push_back({{&joined_[first], end - first}})) return false;
    }
    return true;
  }

  buffer<edge_use, Alloc> uses_;
  buffer<member, Alloc> members_;
  buffer<std::uint32_t, Alloc> order_, joined_;
  buffer<mesh_shell, Alloc> shells_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
