// The scorer's convex hull.
#pragma once

#include "surface.hpp"

namespace bench::score {

/// The hull of points that are first rounded to a grid of 2^20 steps along their longest side, on
/// which 64-bit integers decide exactly. Flat points get a thickness of one step.
class piece {
public:
  /// There must be at least one.
  explicit piece(const std::vector<point>& points);

  /// Counter-clockwise from outside.
  const std::vector<triangle>& faces() const { return faces_; }

  /// Whether `p` is no more than `margin` beyond any face.
  bool contains(const dvec3& p, double margin) const;

  /// The least distance between two parallel planes that hold the piece.
  double thickness() const;

private:
  std::vector<dvec3> points_;
  std::vector<triangle> faces_;
  std::vector<dvec3> normals_;
  bounds box_;
};

}  // namespace bench::score
