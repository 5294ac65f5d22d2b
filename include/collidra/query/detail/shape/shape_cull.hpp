// The culls of contacts and sweeps, for each kind of shape.
#pragma once

#include "../../../geometry/detail/convex/convex.hpp"
#include "capsule_cull.hpp"

#define COLLIDRA_KERNEL "../../query/detail/shape/shape_cull.inl"
#include "../../../simd/detail/each_backend.inl"

#define COLLIDRA_KERNEL "../../query/detail/shape/slender_cull.inl"
#include "../../../simd/detail/each_backend.inl"
