// The order of collapses: cheapest first, in rounds, under a tolerance that a budget raises.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "../../../core/progress.hpp"
#include "collapser.hpp"

namespace collidra::detail::simplifying {
inline namespace COLLIDRA_ISA {

template <class Alloc>
class collapse_queue {
public:
  collapse_queue(collapser<Alloc>& work, std::size_t budget, const progress_callback& progress,
                 const Alloc& allocator)
      : work_(work),
        mesh_(work.mesh),
        budget_(budget),
        first_count_(work.triangle_count),
        progress_(progress),
        heap_(allocator),
        is_queued_(allocator),
        is_changed_(allocator) {}

  /// Collapses until the budget is met, or nothing more is within `most` of the source.
  result<void> run(double most) {
    if (!heap_.reserve(mesh_.corners.size()) || !is_queued_.resize(mesh_.corners.size(), false) ||
        !is_changed_.resize(mesh_.vertices.size())) {
      return out_of_memory();
    }
    for (double tolerance = 0; tolerance < most && !is_within_budget();) {
      tolerance = budget_ == 0 ? most : minimum(most, raised(tolerance));
      work_.limit.allowed = mul(tolerance, tolerance);
      for (bool& each : is_changed_) each = true;
      while (!is_within_budget() && fill()) {
        if (auto done = drain(); !done) return done;
      }
    }
    return {};
  }

private:
  /// The cost's leading bits and then the edge, so that no two are equal.
  static std::uint64_t key_of(double cost, std::uint32_t edge) {
    return bit_cast<std::uint64_t>(cost) >> 32 << 32 | edge;
  }

  struct is_later {
    bool operator()(std::uint64_t a, std::uint64_t b) const { return a > b; }
  };

  bool is_within_budget() const { return work_.triangle_count <= budget_; }

  /// An edge with two triangles is queued under the lower of its corners.
  bool names_edge(std::uint32_t c) const {
    return mesh_.start_of(c) != no_id && c < mesh_.twin_of(c);
  }

  /// The next tolerance for a budget. Steps shrink as it nears, and skip what is surely too tight.
  double raised(double tolerance) {
    heap_.clear();
    for (std::uint32_t c = 0; c < mesh_.corners.size(); ++c) {
      if (!names_edge(c)) continue;
      const edge_plan planned = work_.plan(c);
      if (planned.from != no_id)
        heap_.push_reserved(bit_cast<std::uint64_t>(abs(planned.estimate)));
    }
    if (heap_.empty()) return infinity<double>;
    std::uint64_t* const needed =
        heap_.begin() + minimum((work_.triangle_count - budget_) / 4, heap_.size() - 1);
    std::nth_element(heap_.begin(), needed, heap_.end(), ascending{});
    const double excess = static_cast<double>(work_.triangle_count) / static_cast<double>(budget_);
    return maximum(maximum(square_root(bit_cast<double>(*needed)), 0x1p-30),
                   mul(tolerance, clamped(square_root(excess), 1.1, 2)));
  }

  bool add(std::uint32_t edge) {
    const edge_plan planned = work_.plan(edge);
    if (planned.from == no_id || !work_.is_promising(planned.estimate)) return false;
    heap_.push_reserved(key_of(planned.cost, edge));
    is_queued_[edge] = true;
    return true;
  }

  /// Queues each edge near a change, since one that was refused may now pass.
  bool fill() {
    heap_.clear();
    for (std::uint32_t c = 0; c < mesh_.corners.size(); ++c) {
      if (names_edge(c) && (is_changed_[mesh_.start_of(c)] || is_changed_[mesh_.end_of(c)])) add(c);
    }
    for (bool& each : is_changed_) each = false;
    std::make_heap(heap_.begin(), heap_.end(), is_later{});
    return !heap_.empty();
  }

  result<void> drain() {
    while (!heap_.empty() && !is_within_budget()) {
      if (steps_++ % 256 == 0 && !progress_(share_done())) return cancelled();
      std::pop_heap(heap_.begin(), heap_.end(), is_later{});
      const std::uint64_t key = heap_.back();
      const auto edge = static_cast<std::uint32_t>(key);
      heap_.pop_back();
      is_queued_[edge] = false;
      if (!names_edge(edge)) continue;
      // Costs rise as quadrics are summed, so a key is renewed only when it comes up.
      const edge_plan planned = work_.plan(edge);
      if (planned.from == no_id || !work_.is_promising(planned.estimate)) continue;
      if (key_of(planned.cost, edge) > key) {
        heap_.push_reserved(key_of(planned.cost, edge));
        is_queued_[edge] = true;
        std::push_heap(heap_.begin(), heap_.end(), is_later{});
      } else if (work_.try_collapse(planned)) {
        note_changes();
      }
      if (work_.is_out_of_memory()) return out_of_memory();
    }
    return {};
  }

  void note_changes() {
    const auto& site = work_.site;
    is_changed_[site.to] = true;
    for (std::size_t slot = 0; slot < site.changed_count; ++slot) {
      for (std::uint32_t side = 0; side < 3; ++side) {
        const std::uint32_t c = 3 * site.members[slot].triangle + side,
                            edge = minimum(c, mesh_.twin_of(c));
        is_changed_[mesh_.start_of(c)] = true;
        if (is_queued_[edge] || (mesh_.start_of(c) != site.to && mesh_.end_of(c) != site.to))
          continue;
        if (add(edge)) std::push_heap(heap_.begin(), heap_.end(), is_later{});
      }
    }
  }

  /// Squared, since later collapses take longer.
  double share_done() const {
    const double share = static_cast<double>(first_count_ - work_.triangle_count) /
                         static_cast<double>(first_count_ - budget_);
    return mul(share, share);
  }

  collapser<Alloc>& work_;
  const corner_table<Alloc>& mesh_;
  std::size_t budget_, first_count_, steps_ = 0;
  progress_callback progress_;
  buffer<std::uint64_t, Alloc> heap_;
  buffer<bool, Alloc> is_queued_, is_changed_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
