// How far a shape is from one triangle, for the reference.
#pragma once

#include "../work/scene.hpp"

namespace bench::reference {

using wide_triangle = std::array<dvec3, 3>;

double distance_to(const wide_triangle& corners, const dvec3& p);

/// Positive just when they are apart, and never more than their distance. As either moves along a
/// line it is a convex function, which changes no faster than they move.
double gap(const shape& body, const wide_triangle& corners);

sphere bounding_sphere(const shape& body);

/// A box that holds the shape.
aabb loose_bounds(const shape& body);

}  // namespace bench::reference
