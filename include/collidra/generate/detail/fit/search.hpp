// The search that boxes and capsules share: many starts are ranked, the best distinct ones are
// refined on the coreset, and then the coreset gains the points that the best of them leaves out.
#pragma once

#include <cstddef>

#include "cloud.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A `Fit` has a `volume`, and:
///
///   Fit around(points, grain)          turned alike, and just holding these points
///   Fit refined(points, grain, runs)   at a local minimum of volume
///   double distance_outside(point)
///   bool is_turned_like(other)
template <class Fit, class Alloc>
class fit_search {
public:
  explicit fit_search(fit_cloud<Alloc>& cloud)
      : cloud_(cloud), starts_(cloud.points.get_allocator()) {}

  [[nodiscard]] bool add_start(const Fit& start) { return starts_.push_back(start); }

  /// Refines `count` of the starts. The result holds all the points.
  result<Fit> run(std::size_t count) {
    const double grain = cloud_.frame.grain;
    keep_best(count);
    for (Fit& start : starts_) start = start.refined(cloud_.coreset, grain, 2);
    keep_best(count);
    // Those that may only seem worse for not having converged.
    for (std::size_t i = 1; i < minimum(starts_.size(), 4); ++i) {
      starts_[i] = starts_[i].refined(cloud_.coreset, grain, 12);
    }
    // More points only make a shape larger, so a volume on the coreset is a lower bound.
    Fit best = starts_[0].around(cloud_.points, grain);
    constexpr int most_rounds = 48;
    for (int round = 0; round < most_rounds; ++round) {
      const double share = 0.5 + round / (2.0 * most_rounds);
      if (const auto going = cloud_.report(share); !going) return going.error();
      Fit& fit = starts_[smallest_from(0)];
      if (round > 0 && mul(fit.volume, 1 + 0x1p-16) >= best.volume) break;
      fit = fit.refined(cloud_.coreset, grain, 12);
      if (fit.volume >= best.volume) continue;
      const Fit whole = fit.around(cloud_.points, grain);
      if (whole.volume < best.volume) best = whole;
      const auto distance = [&](const dvec3& point) { return fit.distance_outside(point); };
      if (!cloud_.add_outliers(distance)) return out_of_memory();
    }
    return best;
  }

private:
  std::size_t smallest_from(std::size_t first) const {
    std::size_t least = first;
    for (std::size_t i = first; i < starts_.size(); ++i) {
      if (starts_[i].volume < starts_[least].volume) least = i;
    }
    return least;
  }

  /// Keeps the smallest, in order, of which no two are turned alike.
  void keep_best(std::size_t count) {
    for (std::size_t kept = 0; kept < minimum(count, starts_.size()); ++kept) {
      const std::size_t least = smallest_from(kept);
      const Fit chosen = starts_[least];
      starts_[least] = starts_[kept];
      starts_[kept] = chosen;
      std::size_t end = kept + 1;
      for (std::size_t i = end; i < starts_.size(); ++i) {
        if (!chosen.is_turned_like(starts_[i])) starts_[end++] = starts_[i];
      }
      starts_.truncate(end);
    }
    starts_.truncate(minimum(count, starts_.size()));
  }

  fit_cloud<Alloc>& cloud_;
  buffer<Fit, Alloc> starts_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
