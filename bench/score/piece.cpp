#include "piece.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <stdexcept>

namespace bench::score {
namespace {

using face = std::array<std::size_t, 3>;

/// Positive if `p` is above the face. Coordinates are whole, and differ by at most 2^20 + 1, so
/// the normal is exact in `double` and the sum in 64 bits.
std::int64_t height_above(const std::vector<dvec3>& grid, const face& f, const dvec3& p) {
  const dvec3 normal = area_vector({grid[f[0]], grid[f[1]], grid[f[2]]}), offset = p - grid[f[0]];
  std::int64_t sum = 0;
  for (int axis = 0; axis < 3; ++axis) {
    sum += static_cast<std::int64_t>(normal[axis]) * static_cast<std::int64_t>(offset[axis]);
  }
  return sum;
}

/// Starts from a tetrahedron and adds one point at a time.
std::vector<face> hull_faces(std::vector<dvec3>& grid) {
  const std::size_t count = grid.size();
  // These complete the tetrahedron if the points are flat.
  for (const dvec3& step : {dvec3{1, 0, 0}, dvec3{0, 1, 0}, dvec3{0, 0, 1}}) {
    grid.push_back(grid[0] + step);
  }
  std::size_t b = 0, c = 0, d = 0;
  while (length(grid[b] - grid[0]) == 0) ++b;
  while (length(area_vector({grid[0], grid[b], grid[c]})) == 0) ++c;
  while (height_above(grid, {0, b, c}, grid[d]) == 0) ++d;
  if (height_above(grid, {0, b, c}, grid[d]) > 0) std::swap(b, c);
  std::vector<face> faces{{0, b, c}, {b, 0, d}, {c, b, d}, {0, c, d}};

  for (std::size_t i = 0; i < count; ++i) {
    std::vector<face> kept;
    std::set<std::pair<std::size_t, std::size_t>> visible_edges;
    for (const face& f : faces) {
      if (height_above(grid, f, grid[i]) <= 0) {
        kept.push_back(f);
      } else {
        for (std::size_t k = 0; k < 3; ++k) visible_edges.emplace(f[k], f[(k + 1) % 3]);
      }
    }
    for (const auto& [from, to] : visible_edges) {
      if (visible_edges.count({to, from}) == 0) kept.push_back({from, to, i});
    }
    faces = std::move(kept);
  }
  return faces;
}

}  // namespace

piece::piece(const std::vector<point>& points) {
  if (points.empty()) throw std::runtime_error("a piece has no points");
  for (const point& p : points) {
    points_.push_back(wide(p));
    if (!std::isfinite(length(wide(p)))) throw std::runtime_error("a piece's point is not finite");
    box_.add(wide(p));
  }
  const dvec3 size = box_.hi - box_.lo;
  const double step = std::max({size.x, size.y, size.z, 1e-30}) * 0x1p-20;
  std::vector<dvec3> grid;
  for (const dvec3& p : points_) {
    const dvec3 steps = (p - box_.lo) / step;
    grid.push_back({std::round(steps.x), std::round(steps.y), std::round(steps.z)});
  }
  for (const auto& [a, b, c] : hull_faces(grid)) {
    const dvec3 normal = area_vector({grid[a], grid[b], grid[c]});
    normals_.push_back(normal / length(normal));
    faces_.push_back(
        {box_.lo + grid[a] * step, box_.lo + grid[b] * step, box_.lo + grid[c] * step});
  }
}

bool piece::contains(const dvec3& p, double margin) const {
  if (box_.squared_distance(p) > margin * margin) return false;
  for (std::size_t i = 0; i < faces_.size(); ++i) {
    if (dot(p - faces_[i][0], normals_[i]) > margin) return false;
  }
  return true;
}

/// The planes touch a face and a corner, or two edges (Houle and Toussaint, "Computing the Width
/// of a Set", 1988). Either way they are parallel to two edges.
double piece::thickness() const {
  std::vector<dvec3> edges;
  for (const triangle& t : faces_) {
    for (std::size_t k = 0; k < 3; ++k) {
      const dvec3 e = t[(k + 1) % 3] - t[k];
      // Each edge comes twice, once each way.
      if (std::array{e.x, e.y, e.z} > std::array{0.0, 0.0, 0.0}) edges.push_back(e);
    }
  }
  const dvec3 size = box_.hi - box_.lo;
  double least = std::min({size.x, size.y, size.z});
  for (std::size_t i = 0; i < edges.size(); ++i) {
    for (std::size_t k = 0; k < i; ++k) {
      const dvec3 across = cross(edges[i], edges[k]);
      const double scale = length(across);
      double lo = 0, hi = 0;
      for (std::size_t n = 1; n < points_.size() && hi - lo < least * scale; ++n) {
        const double along = dot(points_[n] - points_[0], across);
        lo = std::min(lo, along);
        hi = std::max(hi, along);
      }
      if (hi - lo < least * scale) least = (hi - lo) / scale;
    }
  }
  return least;
}

}  // namespace bench::score
