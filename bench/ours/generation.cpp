#include <collidra/generate/decompose.hpp>
#include <collidra/generate/fit.hpp>
#include <collidra/generate/simplify.hpp>

#include "jobs.hpp"
#include "parts.hpp"

namespace bench::ours {

score::pieces decompose(const scene& mesh) {
  collidra::decompose_options options;
  options.max_pieces = piece_budget;
  options.max_points = points_a_piece;
  const auto made =
      value_of(collidra::decompose(collidra::view_mesh(mesh.points, mesh.triangles), options));
  score::pieces pieces;
  for (const auto& hull : made.pieces())
    pieces.emplace_back(hull.points().begin(), hull.points().end());
  return pieces;
}

scene simplify(const scene& mesh, double max_distance) {
  collidra::simplify_options options;
  options.max_distance = max_distance;
  const auto made =
      value_of(collidra::simplify(collidra::view_mesh(mesh.points, mesh.triangles), options));
  scene simplified;
  simplified.points.assign(made.points.begin(), made.points.end());
  simplified.triangles.assign(made.triangles.begin(), made.triangles.end());
  return simplified;
}

shape fit(const scene& mesh, primitive kind) {
  const auto view = collidra::view_mesh(mesh.points, mesh.triangles);
  if (kind == primitive::fitted_box) return value_of(collidra::fit_box(view));
  if (kind == primitive::fitted_sphere) return value_of(collidra::fit_sphere(view));
  return value_of(collidra::fit_capsule(view));
}

}  // namespace bench::ours
