// How well a generated collider fits its source. "Method" in docs/performance.md defines the
// measures. Distances are fractions of the diagonal of the source's bounds. The largest ones come
// from samples and a local search, so they are lower bounds.
#pragma once

#include "../work/scene.hpp"

namespace bench::score {

/// Each piece is the convex hull of its points.
using pieces = std::vector<std::vector<point>>;

struct of_pieces {
  double excess = 0, excess_p99 = 0, missing = 0, error = 0;
  std::size_t count = 0, most_points = 0;
  double least_thickness = 0;
};

struct of_mesh {
  double from_source = 0, to_source = 0, hausdorff = 0;
  std::size_t triangles = 0;
  bool is_closed = false, is_source_closed = false;
};

struct of_fit {
  double volume = 0;  ///< As a share of that of the source's bounds.
  double missing = 0;
};

/// Of the bounds of the triangles.
double diagonal(const scene& source);

of_pieces measure_pieces(const scene& source, const pieces& result);
of_mesh measure_mesh(const scene& source, const scene& result);

/// `result` is a box, a sphere or a capsule.
of_fit measure_fit(const scene& source, const shape& result);

/// Whether `hausdorff` is at most `bound`. It stops at the first sample that is not.
bool is_within(const scene& source, const scene& result, double bound);

/// Scores cases whose answers are known. Throws if one comes out wrong.
void check_known_cases();

}  // namespace bench::score
