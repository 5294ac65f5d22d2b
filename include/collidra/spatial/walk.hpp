// The walks that every query is built on, and the tests of eight boxes that steer them.
#pragma once

#include <cstdint>
#include <type_traits>

#include "../geometry/bounds.hpp"
#include "../geometry/line_triangle.hpp"
#include "../simd/lanes.hpp"
#include "blocks.hpp"
#include "packed_box.hpp"

#define COLLIDRA_KERNEL "../spatial/cull.inl"
#include "../simd/each_backend.inl"

#define COLLIDRA_KERNEL "../spatial/walk.inl"
#include "../simd/each_backend.inl"

#define COLLIDRA_KERNEL "../spatial/walk_nearest.inl"
#include "../simd/each_backend.inl"
