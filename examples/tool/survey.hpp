// What can be measured of a mesh.
#pragma once

#include <collidra/core/mesh_view.hpp>
#include <collidra/core/result.hpp>
#include <collidra/geometry/clean_options.hpp>
#include <collidra/geometry/shapes.hpp>
#include <collidra/solid/mass_algebra.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "input.hpp"

namespace tool {

struct weighing {
  double density;
  std::optional<double> thickness;  ///< With one, the triangles are weighed as a sheet.
};

/// What `bake --close-holes` would do to a mesh that is not weighed, and what would get it weighed.
struct mending {
  collidra::closing_report closing;
  std::size_t flipped_triangles;
  std::string options;  ///< Those of `bake`, found by trying them. Empty if none helps.
  unsigned remedy;      ///< The same, as a set of steps.
  double volume;        ///< What they give.
};

struct survey {
  std::optional<collidra::aabb<point>> bounds;  ///< Of the triangles, or failing those the points.
  double area;
  bool is_closed;
  bool is_hull;  ///< There are only points, so `solid` is their convex hull.
  collidra::result<collidra::mass_properties<wide_point>> solid;
  collidra::principal_axes<double> principal;  ///< Of `solid`, if there is one.
  std::optional<tool::mending> mending;        ///< If there are triangles and no `solid`.
};

/// A mesh that is no solid is a finding, not a failure: `survey::solid` then says why.
collidra::result<survey> survey_mesh(const collidra::mesh_view<point>& mesh, const weighing& how);

/// The same for each part, as if it were alone. Errors count from its first point and triangle.
collidra::result<std::vector<survey>> survey_parts(const model& source, const weighing& how);

}  // namespace tool
