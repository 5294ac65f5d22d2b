// The small meshes that pairs and levels are made of, and that colliders are generated for.
#pragma once

#include "scene.hpp"

namespace bench {

/// The colliders in `$COLLIDRA_TEST_DATA/props`, or else generated meshes.
std::vector<scene_source> find_props();

/// A closed ring with ripples, of `around` x `across` quads.
scene rippled_ring(std::uint32_t around, std::uint32_t across);

}  // namespace bench
