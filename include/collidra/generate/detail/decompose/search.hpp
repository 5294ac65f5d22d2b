// Chooses the pieces: cuts to beyond the budget, merges back down, then tries local changes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "editor.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Its methods return false when memory runs out, or when `go_on(share_done)` does.
template <class Alloc>
class split_search {
public:
  split_search(const source_solid<Alloc>& source, std::size_t most_pieces, std::size_t most_points,
               const Alloc& allocator)
      : source_(source),
        allocator_(allocator),
        most_pieces_(most_pieces),
        editor_(source, most_points, allocator),
        pool_(allocator),
        live_(allocator),
        kept_(allocator),
        pairs_(allocator),
        nearest_(allocator) {}

  std::size_t size() const { return live_.size(); }
  const piece<Alloc>& operator[](std::size_t place) const { return pool_[live_[place]].part; }

  double worst_error() const { return at(worst()).error; }

  [[nodiscard]] bool add(piece<Alloc>&& part) {
    return editor_.estimate(part) && editor_.measure(part) && insert(std::move(part));
  }

  /// Takes in an excess that the search's own samples missed.
  [[nodiscard]] bool correct(const excess_peak& peak) {
    return editor_.correct(pool_[live_[peak.piece]].part, peak);
  }

  /// Aims for no error above `target`, with as few pieces as it can. It spends about `effort`
  /// queries on each piece, or more if it needs them to reach the budget.
  template <class GoOn>
  [[nodiscard]] bool run(double target, std::uint64_t effort, const GoOn& go_on) {
    const std::uint64_t start = source_.query_count();
    const auto spent = [&] {
      return static_cast<double>(source_.query_count() - start) /
             static_cast<double>(effort * most_pieces_);
    };
    const std::size_t most = most_pieces_ * 5 / 2;
    for (std::size_t cuts = 0; size() < most && cuts < 2 * most && worst_error() > target; ++cuts) {
      if (2 * size() >= 3 * most_pieces_ && spent() > 0.3) break;
      editor_.set_error_scale(maximum(target, mul(worst_error(), 0.5)));
      if (!go_on(mul(0.25, share(size(), most))) || !cut(worst(), 2) || !measure_all())
        return false;
      commit();
    }
    editor_.set_error_scale(maximum(target, worst_error()));
    for (const std::size_t count = size(); size() > most_pieces_; commit()) {
      if (!go_on(0.25 + mul(0.15, share(count - size(), count - most_pieces_))) ||
          !merge_cheapest(infinity<double>)) {
        return false;
      }
    }
    const std::size_t fewest_steps = most_pieces_, most_steps = 16 * most_pieces_;
    for (std::size_t step = 0; step < most_steps && worst_error() > target; ++step) {
      if (step >= fewest_steps && spent() > 1) break;
      editor_.set_error_scale(worst_error());
      const double done = maximum(share(step, most_steps), minimum(spent(), 1));
      if (!go_on(maximum(0.4, done)) || !improve()) return false;
    }
    if (!merge_needless(target, go_on)) return false;
    // That may have freed pieces for where they are needed.
    for (std::size_t step = 2 * (most_pieces_ - size()); step > 0; --step) {
      if (size() == most_pieces_ || worst_error() <= target) break;
      editor_.set_error_scale(worst_error());
      if (!go_on(1.0) || !improve()) return false;
    }
    return true;
  }

private:
  struct slot {
    piece<Alloc> part;
    bool is_live, is_paired;
  };

  /// How well a pair's error is known. It is found more exactly only while the pair is cheapest.
  enum class estimate : std::uint8_t { by_bounds, by_chords, measured };
  struct piece_pair {
    double error;
    std::uint32_t a, b;
    estimate quality;
  };

  static double share(std::size_t part, std::size_t whole) {
    return static_cast<double>(part) / static_cast<double>(whole);
  }

  const piece<Alloc>& at(std::uint32_t id) const { return pool_[id].part; }

  std::uint32_t worst() const {
    std::uint32_t found = live_[0];
    for (const std::uint32_t id : live_) found = at(id).error > at(found).error ? id : found;
    return found;
  }

  double total_cost() const {
    double total = 0;
    for (const std::uint32_t id : live_) total += cost_of(at(id).error);
    return total;
  }

  bool insert(piece<Alloc>&& part) {
    std::uint32_t id = 0;
    while (id < pool_.size() && !at(id).points.empty()) ++id;
    if (id == pool_.size() && !pool_.push_back({piece<Alloc>(allocator_), false, false}))
      return false;
    pool_[id] = {std::move(part), true, false};
    return live_.push_back(id);
  }

  /// The piece is kept until `commit`, so that the change can be undone.
  void remove(std::uint32_t id) {
    pool_[id].is_live = false;
    *std::find(live_.begin(), live_.end(), id) = live_.back();
    live_.pop_back();
  }

  void commit() {
    const auto is_gone = [&](const piece_pair& pair) { return !is_live(pair); };
    const piece_pair* end = std::remove_if(pairs_.begin(), pairs_.end(), is_gone);
    pairs_.truncate(static_cast<std::size_t>(end - pairs_.begin()));
    for (slot& held : pool_) {
      if (!held.is_live && !held.part.points.empty()) held.part = piece<Alloc>(allocator_);
    }
  }

  bool is_live(const piece_pair& pair) const {
    return pool_[pair.a].is_live && pool_[pair.b].is_live;
  }

  static double gap_between(const bounds<double>& a, const bounds<double>& b) {
    return length(max_each(max_each(a.lo - b.hi, b.lo - a.hi), {0, 0, 0}));
  }

  /// Leaves the other pieces in `nearest_`, as a heap.
  bool rank_neighbors(std::uint32_t id) {
    nearest_.clear();
    for (const std::uint32_t other : live_) {
      const bounds<double>&a = at(id).box, &b = at(other).box;
      const double distance = gap_between(a, b) + mul(length(a.lo + a.hi - b.lo - b.hi), 0.1);
      if (other != id && !push_ranked(nearest_, {-distance, other})) return false;
    }
    return true;
  }

  bool pair_new_pieces() {
    for (const std::uint32_t id : live_) {
      if (pool_[id].is_paired) continue;
      pool_[id].is_paired = true;
      if (!rank_neighbors(id)) return false;
      for (int i = 0; i < 10 && !nearest_.empty(); ++i) {
        const std::uint32_t other = pop_largest(nearest_);
        const auto is_same = [&](const piece_pair& pair) {
          return pair.a == other && pair.b == id;
        };
        if (std::any_of(pairs_.begin(), pairs_.end(), is_same)) continue;
        const double least = mul(maximum(at(id).error, at(other).error), 0.7);
        if (!pairs_.push_back({least, id, other, estimate::by_bounds})) return false;
      }
    }
    return true;
  }

  bool refine(piece_pair& pair, double rival) {
    if (pair.quality == estimate::by_chords) {
      piece<Alloc> joint(allocator_);
      const double limit = mul(maximum(pair.error, rival), 1.25);
      if (!editor_.estimate_joint(at(pair.a), at(pair.b), limit, joint) ||
          !editor_.measure(joint, limit))
        return false;
      pair.error = joint.error;
      if (joint.error <= limit) pair.quality = estimate::measured;
      return true;
    }
    const auto corner = [&](std::uint32_t id) {
      return at(id).hull.points[random_.below(at(id).hull.points.size())].at;
    };
    for (int i = 0; i < 6; ++i) {
      const dvec3 from = corner(pair.a), to = corner(pair.b);
      pair.error = maximum(pair.error, source_.rough_depth(midpoint_of(from, to)));
    }
    pair.quality = estimate::by_chords;
    return true;
  }

  /// Merges the pair whose joint hull has the least error, if that is within `limit`.
  bool merge_cheapest(double limit) {
    if (size() < 2) return true;
    if (std::none_of(pairs_.begin(), pairs_.end(),
                     [&](const piece_pair& p) { return is_live(p); })) {
      for (slot& held : pool_) held.is_paired = false;
    }
    if (!pair_new_pieces()) return false;
    for (;;) {
      piece_pair* best = nullptr;
      for (piece_pair& pair : pairs_) {
        if ((best == nullptr || pair.error < best->error) && is_live(pair)) best = &pair;
      }
      if (best == nullptr || best->error > limit) return true;
      const bool is_measured = best->quality == estimate::measured;
      if (!(is_measured ? merge(*best, limit) : refine(*best, minimum(limit, worst_error()))))
        return false;
      if (!is_live(*best)) return true;
    }
  }

  template <class GoOn>
  bool merge_needless(double target, const GoOn& go_on) {
    editor_.set_error_scale(maximum(target, mul(worst_error(), 0.5)));
    for (std::size_t count = 0; count != size(); commit()) {
      count = size();
      if (!go_on(1.0) || !merge_cheapest(maximum(target, mul(worst_error(), 0.25)))) return false;
    }
    return true;
  }

  /// Air that was found since the pair was measured can put it over `limit`, and it then stays.
  bool merge(piece_pair& pair, double limit) {
    piece<Alloc> joint(allocator_);
    if (!append_surface(joint, at(pair.a)) || !append_surface(joint, at(pair.b)) ||
        !editor_.estimate(joint, 0))
      return false;
    joint.error = pair.error = maximum(joint.error, pair.error);
    if (pair.error > limit) return true;
    remove(pair.a);
    remove(pair.b);
    joint.is_measured = true;
    return insert(std::move(joint));
  }

  /// Replaces one piece or two by two others, if those cost less than `most_cost`.
  bool recut(span<const std::uint32_t> ids, int tries, double most_cost) {
    const piece<Alloc>* const pieces[] = {&at(ids[0]), &at(ids[ids.size() - 1])};
    piece<Alloc> halves[] = {piece<Alloc>(allocator_), piece<Alloc>(allocator_)};
    if (!editor_.cut({pieces, ids.size()}, tries, most_cost, random_, halves)) return false;
    if (halves[0].points.empty()) return true;
    for (const std::uint32_t id : ids) remove(id);
    return insert(std::move(halves[0])) && insert(std::move(halves[1]));
  }

  bool cut(std::uint32_t id, int tries) { return recut({&id, 1}, tries, infinity<double>); }

  std::uint32_t draw_by_cost() {
    double left = mul(total_cost(), random_.fraction());
    for (const std::uint32_t id : live_) {
      left -= cost_of(at(id).error);
      if (left < 0) return id;
    }
    return live_[0];
  }

  /// Stops once the pieces cost `most_cost` or more.
  bool measure_all(double most_cost = infinity<double>) {
    for (const std::uint32_t id : live_) {
      if (at(id).is_measured) continue;
      const double left = most_cost - total_cost();
      if (left <= 0) break;
      const double limit = mul(error_for_cost(left + cost_of(at(id).error)), 1.001);
      if (!editor_.measure(pool_[id].part, limit)) return false;
    }
    return true;
  }

  /// Makes one change around a bad piece, and undoes it unless it lowers the cost.
  bool improve() {
    const double cost = total_cost();
    const std::uint32_t bad = draw_by_cost();
    const bool is_recut = size() == most_pieces_ && size() > 1 && random_.below(10) < 7;
    kept_.clear();
    if (!kept_.append(live_.data(), size()) ||
        !(is_recut ? recut_with_neighbor(bad) : cut_and_merge(bad)))
      return false;
    if (size() <= most_pieces_ && !measure_all(cost)) return false;
    if (size() > most_pieces_ || total_cost() >= cost) {
      for (const std::uint32_t id : live_) pool_[id].is_live = false;
      for (const std::uint32_t id : kept_) pool_[id].is_live = true;
      live_ = std::move(kept_);
    }
    commit();
    return true;
  }

  bool recut_with_neighbor(std::uint32_t bad) {
    if (!rank_neighbors(bad)) return false;
    std::uint32_t both[] = {bad, pop_largest(nearest_)};
    for (auto skips = random_.below(5); skips > 0 && !nearest_.empty(); --skips)
      both[1] = pop_largest(nearest_);
    return recut(both, 2, cost_of(at(bad).error) + cost_of(at(both[1]).error));
  }

  bool cut_and_merge(std::uint32_t bad) {
    const double limit = mul(at(bad).error, 1.1);
    if (!cut(bad, 2)) return false;
    for (std::size_t count = 0; size() > most_pieces_ && count != size();) {
      count = size();
      if (!merge_cheapest(limit)) return false;
    }
    return true;
  }

  const source_solid<Alloc>& source_;
  Alloc allocator_;
  std::size_t most_pieces_;
  piece_editor<Alloc> editor_;
  random_sequence random_;
  buffer<slot, Alloc> pool_;  // A slot with no points is free.
  buffer<std::uint32_t, Alloc> live_, kept_;
  buffer<piece_pair, Alloc> pairs_;  // Of neighbours.
  buffer<ranked, Alloc> nearest_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
