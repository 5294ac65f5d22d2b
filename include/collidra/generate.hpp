// Makes colliders from meshes: convex pieces, simplified meshes and fitted shapes. It is not in
// collidra.hpp, since few of a game's units call it and each would take longer to compile.
#pragma once

// libstdc++ removes a host's `min` and `max` macros, or else fails on them.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include "generate/decompose.hpp"
#include "generate/fit.hpp"
#include "generate/pieces.hpp"
#include "generate/simplify.hpp"

#pragma pop_macro("max")
#pragma pop_macro("min")
