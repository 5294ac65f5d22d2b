// Jolt's convex shapes against each other, with no bodies or broad phase between.
#pragma once

#include "../../work/convex_pairs.hpp"

namespace bench {

/// Jolt must have been started.
job jolt_convex_pairs(const convex_set& set, convex_question question);

}  // namespace bench
