#include "survey.hpp"

#include <collidra/geometry/clean.hpp>
#include <collidra/solid/build_hull.hpp>
#include <collidra/solid/mass_of.hpp>
#include <collidra/solid/mass_of_shell.hpp>
#include <collidra/solid/mass_of_solid.hpp>

#include <cmath>
#include <vector>

namespace tool {
namespace {

using weight = collidra::result<collidra::mass_properties<wide_point>>;

/// A copy in `double`.
struct wide_mesh {
  std::vector<wide_point> points;
  std::vector<collidra::triangle_indices> triangles;
  double area = 0;

  explicit wide_mesh(const collidra::mesh_view<point>& mesh)
      : points(mesh.point_count()), triangles(mesh.triangle_count()) {
    for (std::size_t number = 0; number < points.size(); ++number) {
      points[number] = widened(mesh.point(number));
    }
    for (std::size_t id = 0; id < triangles.size(); ++id) {
      const auto [a, b, c] = triangles[id] = mesh.triangle(id);
      area += length(cross(points[b] - points[a], points[c] - points[a])) / 2;
    }
  }

  collidra::mesh_view<wide_point> view() const { return collidra::view_mesh(points, triangles); }
};

weight weigh_hull(const std::vector<wide_point>& points, double density) {
  const auto hull = collidra::build_hull(points);
  if (!hull) return hull.error();
  return collidra::mass_of(*hull, density);
}

bool says_open(const weight& solid) {
  using collidra::errc;
  if (solid) return false;
  const errc code = solid.error().code;
  return code == errc::no_triangles || code == errc::open_mesh ||
         code == errc::inconsistent_winding;
}

/// Whether a refusal describes the mesh, and is no failure of the command.
bool is_finding(const weight& solid) {
  using collidra::errc;
  const errc code = solid.error().code;
  return says_open(solid) || code == errc::inside_out || code == errc::impossible_inertia ||
         code == errc::no_volume;
}

/// A flat sheet with a back encloses only what rounding to `float` leaves between the two.
bool is_solid(const collidra::mesh_view<point>& mesh) {
  const wide_mesh wide(mesh);
  const weight solid = collidra::mass_of_solid(wide.view(), 1);
  return solid && solid->volume > 1e-7 * wide.area * (std::sqrt(wide.area) + length(solid->center));
}

collidra::result<mending> find_mending(const collidra::mesh_view<point>& mesh) {
  const struct {
    const char* options;
    bool drop_repeated, fix_winding, close_holes;
  } remedies[] = {{"--fix-winding", false, true, false},
                  {"--drop-repeated", true, false, false},
                  {"--close-holes", false, false, true},
                  {"--close-holes --fix-winding", false, true, true}};
  mending found{};
  for (const auto& remedy : remedies) {
    const bool measures = remedy.close_holes && !remedy.fix_winding;
    if (found.options != nullptr && !measures) continue;
    collidra::clean_options steps;
    steps.drop_repeated = remedy.drop_repeated;
    steps.fix_winding = remedy.fix_winding;
    steps.close_holes = remedy.close_holes;
    collidra::closing_report closing;
    const auto mended = collidra::clean_mesh(mesh, steps, closing);
    if (!mended) return mended.error();
    if (measures) found = {closing, mended->report.flipped_triangles, found.options};
    if (found.options == nullptr && is_solid(mended->mesh())) found.options = remedy.options;
  }
  return found;
}

}  // namespace

collidra::result<survey> survey_mesh(const collidra::mesh_view<point>& mesh, const weighing& how) {
  const wide_mesh wide(mesh);
  const bool is_hull = !how.thickness && wide.triangles.empty() && !wide.points.empty();
  weight solid = is_hull ? weigh_hull(wide.points, how.density)
                         : collidra::mass_of_solid(wide.view(), how.thickness ? 0 : how.density);
  if (!solid && !is_finding(solid)) return solid.error();
  const bool is_closed = !is_hull && !says_open(solid);
  if (how.thickness) solid = collidra::mass_of_shell(wide.view(), *how.thickness, how.density);

  survey found{bounds_of(mesh), wide.area, is_closed, is_hull, solid, {}, {}};
  if (solid) {
    const auto principal = collidra::principal_axes_of(solid->inertia);
    if (!principal) return principal.error();
    found.principal = *principal;
  } else if (!is_finding(solid)) {
    return solid.error();
  } else if (!how.thickness && !wide.triangles.empty()) {
    const auto way = find_mending(mesh);
    if (!way) return way.error();
    found.mending = *way;
  }
  return found;
}

collidra::result<survey> survey_part(const model& source, const collidra::model_part& part,
                                     const weighing& how) {
  std::vector<point> points(part.point_count);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = source.mesh().point(part.first_point + i);
  std::vector<collidra::triangle_indices> triangles(part.triangle_count);
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    triangles[i] = source.mesh().triangle(part.first_triangle + i);
    for (std::uint32_t& corner : triangles[i]) corner -= part.first_point;
  }
  return survey_mesh(collidra::view_mesh(points, triangles), how);
}

}  // namespace tool
