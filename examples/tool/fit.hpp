// bake's --fit: a primitive around a model, and a mesh that holds the primitive.
#pragma once

#include <collidra/solid/convex_hull.hpp>

#include "input.hpp"
#include "output.hpp"

namespace tool {

enum class primitive { box, sphere, capsule, best };

struct fitted_primitive {
  primitive kind;  ///< Never `best`.
  collidra::convex_hull<point> hull;
};

/// Puts the exact shape in `report`.
collidra::result<fitted_primitive> fit_primitive(const collidra::mesh_view<point>& mesh,
                                                 primitive wanted, notes& report);

}  // namespace tool
