// Distances and winding numbers for the scorer, which uses none of the library's geometry.
#pragma once

#include <limits>

#include "../work/scene.hpp"

namespace bench::score {

using triangle = std::array<dvec3, 3>;

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// Along the normal, and twice as long as the area.
inline dvec3 area_vector(const triangle& t) { return cross(t[1] - t[0], t[2] - t[0]); }

double squared_distance_to_segment(const dvec3& p, const dvec3& from, const dvec3& to);

struct bounds {
  dvec3 lo{infinity, infinity, infinity}, hi{-infinity, -infinity, -infinity};

  void add(const dvec3& p);
  double squared_distance(const dvec3& p) const;
};

/// Triangles in a binary tree that is split at medians.
class surface {
public:
  /// There must be at least one.
  explicit surface(std::vector<triangle> triangles);

  const std::vector<triangle>& triangles() const { return triangles_; }
  double diagonal() const { return length(nodes_[0].box.hi - nodes_[0].box.lo); }

  /// With equal positions merged, every edge is run equally often each way.
  bool is_closed() const { return nodes_[0].boundary.empty(); }

  /// Quickest when `p` is close to the point of the last call.
  double distance(const dvec3& p);

  /// Jacobson, Kavan and Sorkine-Hornung, "Robust Inside-Outside Segmentation using Generalized
  /// Winding Numbers", 2013.
  double winding_number(const dvec3& p) const;

private:
  /// From x, y and z to x, y and z.
  using edge = std::array<double, 6>;

  struct node {
    bounds box;
    std::size_t begin = 0, end = 0;
    /// Zero in a leaf. The first child is the next node.
    std::size_t second_child = 0;
    /// The edges that no opposite edge within the node cancels.
    std::vector<edge> boundary;
  };

  std::size_t add_node(std::size_t begin, std::size_t end);
  void find_nearest(std::size_t at, const dvec3& p, double& least_squared);
  double solid_angle_of(std::size_t at, const dvec3& p) const;

  std::vector<triangle> triangles_;
  std::vector<node> nodes_;
  std::size_t last_nearest_ = 0;
};

}  // namespace bench::score
