// Slow answers from a loop over every triangle, sharing no code with any contender. Each is the
// range within which a correct `float` implementation must fall.
#pragma once

#include "../work/contender.hpp"
#include "../work/scene.hpp"

namespace bench::reference {

answer candidates(const scene& mesh, const aabb& box);
answer closest_hit(const scene& mesh, const ray& query);
answer any_hit(const scene& mesh, const ray& query);

answer distance(const scene& mesh, const point& from);
answer winding_number(const scene& mesh, const point& from);
answer signed_distance(const scene& mesh, const point& from);
answer contacts(const scene& mesh, const shape_query& query);
answer overlaps(const scene& mesh, const shape_query& query);
/// Only a lower bound where the shape touches nothing.
answer separation(const scene& mesh, const shape_query& query);
answer sweep(const scene& mesh, const shape_query& query);
/// Exact only where nothing is in the way.
answer move(const scene& mesh, const shape_query& query);

}  // namespace bench::reference
