// The proof that the source stays near the result. Each source triangle has owners: triangles of
// the result that together are within the tolerance of all of it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "collapse_site.hpp"
#include "source_surface.hpp"

namespace collidra::detail::simplifying {
inline namespace COLLIDRA_ISA {

template <class Alloc>
class ownership {
public:
  bool is_out_of_memory = false;

  ownership(const source_surface<Alloc>& source, const corner_table<Alloc>& mesh,
            const collapse_site<Alloc>& site, const Alloc& allocator)
      : source_(source),
        mesh_(mesh),
        site_(site),
        links_(allocator),
        first_owned_(allocator),
        sources_(allocator),
        points_(allocator),
        affected_(allocator),
        undecided_(allocator),
        claims_(allocator) {}

  /// Each triangle owns itself. Returns `false` when memory runs out.
  [[nodiscard]] bool start() {
    const std::size_t count = source_.triangles.size();
    if (!links_.reserve(count + count / 2) || !first_owned_.reserve(count) ||
        !sources_.reserve(count) || !affected_.reserve(count) || !undecided_.reserve(count) ||
        !points_.resize(source_.points.size())) {
      return false;
    }
    for (std::uint32_t t = 0; t < count; ++t) {
      links_.push_reserved({t, t, no_id, no_id});
      first_owned_.push_reserved(t);
      sources_.push_reserved({0, t});
    }
    return true;
  }

  std::size_t affected_count() const { return affected_.size(); }

  /// The first half of the proof, which is quick and finds most faults: the corners of each source
  /// triangle that an affected triangle owns.
  bool covers_corners(proof_limit& limit) {
    ++attempt_;
    affected_.clear();
    undecided_.clear();
    claims_.clear();
    limit_ = &limit;
    for (const std::uint32_t edge : site_.removed) {
      if (!covers_corners_owned_by(edge / 3)) return false;
    }
    for (std::size_t slot = 0; slot < site_.changed_count; ++slot) {
      if (!covers_corners_owned_by(site_.members[slot].triangle)) return false;
    }
    return true;
  }

  /// The second half: the triangles whose corners have different owners.
  bool covers_the_rest() {
    for (const claim& each : undecided_) {
      current_ = each.source;
      slot_ = each.slot;
      first_claim_ = claims_.size();
      if (!cover_proof<ownership>(*this, *limit_, 512).covers(source_.shape_of(current_)))
        return false;
    }
    return true;
  }

  /// Records the new owners. Returns `false` when memory runs out.
  [[nodiscard]] bool accept() {
    for (const std::uint32_t t : affected_) {
      for (std::uint32_t* at = &sources_[t].first_link; *at != no_id;) {
        link& each = links_[*at];
        if (!site_.is_affected(each.owner)) {
          at = &each.next_owner;
          continue;
        }
        first_owned_[each.owner] = no_id;
        each.next_owned = free_link_;
        free_link_ = *at;
        *at = each.next_owner;
      }
    }
    for (const claim& each : claims_) {
      const std::uint32_t owner = site_.members[each.slot].triangle;
      if (each.slot >= site_.changed_count && owns(owner, each.source)) continue;
      if (free_link_ == no_id) {
        if (links_.size() == no_id || !links_.push_back({0, 0, no_id, no_id})) return false;
        free_link_ = static_cast<std::uint32_t>(links_.size() - 1);
      }
      const std::uint32_t added = free_link_;
      free_link_ = links_[added].next_owned;
      links_[added] = {each.source, owner, first_owned_[owner], sources_[each.source].first_link};
      first_owned_[owner] = sources_[each.source].first_link = added;
    }
    return true;
  }

  /// For `cover_proof`: searches the site, and the current triangle's owners outside it.
  const target_triangle* locate(const dvec3& point) {
    const std::uint32_t kind = source_.kinds[current_];
    const auto count = static_cast<std::uint32_t>(site_.members.size());
    const target_triangle* best = nullptr;
    nearest_ = limit_->allowed;
    is_outside_ = false;
    const auto offer = [&](std::uint32_t slot, const target_triangle::projection& seen) {
      const auto& each = site_.members[slot];
      if (source_.kinds[each.triangle] != kind) return false;
      const double squared = each.target.offset_to(seen).squared;
      if (!(squared <= nearest_)) return false;
      nearest_ = squared;
      best = &each.target;
      slot_ = slot;
      return true;
    };
    // Most points are over a face, which is quicker to tell than a distance.
    std::uint32_t likeliest = slot_;
    double most_weight = -infinity<double>;
    for (std::uint32_t left = count, slot = slot_; left > 0;
         --left, slot = slot + 1 == count ? 0 : slot + 1) {
      const auto seen = site_.members[slot].target.project(point);
      const double weight = seen.least_weight();
      if (weight >= 0 && offer(slot, seen)) return best;
      likeliest = weight > most_weight ? slot : likeliest;
      most_weight = maximum(most_weight, weight);
    }
    if (count != 0 && offer(likeliest, site_.members[likeliest].target.project(point)) &&
        nearest_ < limit_->allowed / 16) {
      return best;
    }
    for (std::uint32_t slot = 0; slot < count; ++slot) {
      const auto& each = site_.members[slot];
      const double height = dot(point - each.shape.a, each.normal);
      if (mul(height, height) <= nearest_) offer(slot, each.target.project(point));
    }
    for (std::uint32_t at = sources_[current_].first_link; at != no_id;
         at = links_[at].next_owner) {
      const std::uint32_t owner = links_[at].owner;
      if (site_.slot_of(owner) != no_id || site_.is_affected(owner)) continue;
      target_triangle other;
      other.set(mesh_.shape_of(owner));
      const double squared = other.offset_to(point).squared;
      if (!(squared <= nearest_)) continue;
      nearest_ = squared;
      outside_ = other;
      best = &outside_;
    }
    is_outside_ = best == &outside_;
    return best;
  }

  /// For `cover_proof`. An owner outside the site has its link already.
  bool keep() {
    if (is_outside_) return true;
    for (std::size_t i = first_claim_; i < claims_.size(); ++i) {
      if (claims_[i].slot == slot_) return true;
    }
    is_out_of_memory = !claims_.push_back({current_, slot_}) || is_out_of_memory;
    return !is_out_of_memory;
  }

private:
  struct link {
    std::uint32_t source, owner;
    std::uint32_t next_owned, next_owner;
  };
  struct source_state {
    std::uint64_t attempt;
    std::uint32_t first_link;
  };
  /// In that attempt, the point was found within the tolerance of the member in `slot`.
  struct point_state {
    std::uint64_t attempt = 0;
    std::uint32_t slot = no_id;
  };
  struct claim {
    std::uint32_t source, slot;
  };

  bool owns(std::uint32_t owner, std::uint32_t t) const {
    std::uint32_t at = sources_[t].first_link;
    while (at != no_id && links_[at].owner != owner) at = links_[at].next_owner;
    return at != no_id;
  }

  bool covers_corners_owned_by(std::uint32_t owner) {
    const std::uint32_t own_slot = site_.slot_of(owner);
    slot_ = own_slot == no_id ? 0 : own_slot;
    for (std::uint32_t at = first_owned_[owner]; at != no_id; at = links_[at].next_owned) {
      current_ = links_[at].source;
      if (sources_[current_].attempt == attempt_) continue;
      sources_[current_].attempt = attempt_;
      affected_.push_reserved(current_);
      if (!covers_current_corners()) return false;
    }
    return true;
  }

  bool covers_current_corners() {
    const triangle_indices& corners = source_.triangles[current_];
    for (const std::uint32_t v : corners) {
      if (points_[v].attempt == attempt_) continue;
      if (locate(source_.points[v]) == nullptr || !limit_->accepts(nearest_)) return false;
      points_[v] = {attempt_, is_outside_ ? no_id : slot_};
    }
    // The owner of two corners is the likeliest to serve for all.
    const std::uint32_t second = points_[corners[1]].slot;
    const std::uint32_t slot =
        second == points_[corners[2]].slot ? second : points_[corners[0]].slot;
    bool is_whole =
        slot != no_id && source_.kinds[site_.members[slot].triangle] == source_.kinds[current_];
    for (const std::uint32_t v : corners) {
      is_whole = is_whole &&
                 (points_[v].slot == slot ||
                  limit_->accepts(site_.members[slot].target.offset_to(source_.points[v]).squared));
    }
    if (slot != no_id) slot_ = slot;
    if (!is_whole) {
      undecided_.push_reserved({current_, slot_});
      return true;
    }
    is_outside_ = false;
    first_claim_ = claims_.size();
    return keep();
  }

  const source_surface<Alloc>& source_;
  const corner_table<Alloc>& mesh_;
  const collapse_site<Alloc>& site_;
  buffer<link, Alloc> links_;
  std::uint32_t free_link_ = no_id;
  buffer<std::uint32_t, Alloc> first_owned_;
  buffer<source_state, Alloc> sources_;
  buffer<point_state, Alloc> points_;

  // Of the attempt in hand.
  std::uint64_t attempt_ = 0;
  proof_limit* limit_ = nullptr;
  buffer<std::uint32_t, Alloc> affected_;
  buffer<claim, Alloc> undecided_, claims_;

  // Of the source triangle in hand, and the last point located for it.
  std::uint32_t current_ = 0, slot_ = 0;
  std::size_t first_claim_ = 0;
  double nearest_ = 0;
  bool is_outside_ = false;
  target_triangle outside_ = {};
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
