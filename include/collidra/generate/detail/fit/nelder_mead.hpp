// Local minimisation without derivatives (Nelder and Mead, "A simplex method for function
// minimization", 1965). The volume of a bounding shape has a crease wherever another point becomes
// extreme, and a simplex that has collapsed on one is restarted.
#pragma once

#include <cstdint>

#include "../../../core/detail/id_table.hpp"
#include "../../../core/detail/scalar.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <int N>
struct search_point {
  double x[static_cast<unsigned>(N)];
  double cost;
};

template <int N>
double chebyshev_distance(const search_point<N>& a, const search_point<N>& b) {
  double most = 0;
  for (int i = 0; i < N; ++i) most = maximum(most, abs(a.x[i] - b.x[i]));
  return most;
}

/// One run, until the simplex has shrunk a hundredfold. It never returns a higher cost.
template <int N, class Cost>
search_point<N> nelder_mead(const search_point<N>& start, double step, std::uint64_t signs,
                            const Cost& cost) {
  using point = search_point<N>;
  const auto blend = [&](const point& from, const point& to, double share) {
    point made{};
    for (int i = 0; i < N; ++i) made.x[i] = from.x[i] + mul(to.x[i] - from.x[i], share);
    made.cost = cost(made.x);
    return made;
  };
  point simplex[static_cast<unsigned>(N + 1)] = {start};  // By ascending cost.
  const auto insert = [&](int place, const point made) {
    for (; place > 0 && made.cost < simplex[place - 1].cost; --place) {
      simplex[place] = simplex[place - 1];
    }
    simplex[place] = made;
  };
  for (int i = 0; i < N; ++i) {
    point moved = start;
    moved.x[i] += (signs >> i & 1) != 0 ? step : -step;
    moved.cost = cost(moved.x);
    insert(i + 1, moved);
  }
  for (int round = 0; round < 12 * N * N; ++round) {
    if (chebyshev_distance(simplex[0], simplex[N]) < step / 100) break;
    point middle{};
    for (int i = 0; i < N; ++i) {
      for (int corner = 0; corner < N; ++corner) middle.x[i] += simplex[corner].x[i];
      middle.x[i] = fp_barrier(middle.x[i] / N);
    }
    const point reflected = blend(middle, simplex[N], -1);
    if (reflected.cost < simplex[0].cost) {
      const point expanded = blend(middle, simplex[N], -2);
      insert(N, expanded.cost < reflected.cost ? expanded : reflected);
    } else if (reflected.cost < simplex[N - 1].cost) {
      insert(N, reflected);
    } else {
      const point& nearer = reflected.cost < simplex[N].cost ? reflected : simplex[N];
      if (const point contracted = blend(middle, nearer, 0.5); contracted.cost < nearer.cost) {
        insert(N, contracted);
      } else {
        const point best = simplex[0];
        for (int i = 1; i <= N; ++i) insert(i, blend(best, simplex[i], 0.5));
      }
    }
  }
  return simplex[0];
}

/// Lowers `cost(x)` from x = 0, where a change of 1 in any parameter is a large one.
template <int N, class Cost>
search_point<N> minimize(int runs, const Cost& cost) {
  search_point<N> best{};
  best.cost = cost(best.x);
  double step = 0.1;
  for (int run = 0; run < runs && step > 1e-13; ++run) {
    const auto found = nelder_mead(best, step, mix_hash(0, static_cast<std::uint64_t>(run)), cost);
    step = clamped(chebyshev_distance(found, best), step / 16, 0.1);
    best = found;
  }
  return best;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
