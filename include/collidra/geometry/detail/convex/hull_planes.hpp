// Points and rays against the planes of a hull.
#pragma once

#include "convex.hpp"
#include "ray_round.hpp"

#define COLLIDRA_KERNEL "../../geometry/detail/convex/hull_planes.inl"
#include "../../../simd/detail/each_backend.inl"
