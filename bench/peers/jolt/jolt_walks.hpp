// Jolt's character controller on a recorded walk.
#pragma once

#include "../../work/walks.hpp"
#include "jolt_shapes.hpp"

namespace bench {

job jolt_walk(const JPH::Shape* mesh, const recorded_walk& walk, tick_figure figure);

}  // namespace bench
