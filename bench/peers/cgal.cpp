#include <CGAL/Polygon_mesh_processing/orient_polygon_soup.h>
#include <CGAL/Polygon_mesh_processing/polygon_soup_to_polygon_mesh.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/Surface_mesh.h>
#include <CGAL/Surface_mesh_simplification/Policies/Edge_collapse/Bounded_normal_change_filter.h>
#include <CGAL/Surface_mesh_simplification/Policies/Edge_collapse/Edge_count_stop_predicate.h>
#include <CGAL/Surface_mesh_simplification/Policies/Edge_collapse/Polyhedral_envelope_filter.h>
#include <CGAL/Surface_mesh_simplification/edge_collapse.h>

#include "../work/contender.hpp"

namespace bench {
namespace {

namespace collapse = CGAL::Surface_mesh_simplification;
using kernel = CGAL::Simple_cartesian<double>;
using cgal_mesh = CGAL::Surface_mesh<kernel::Point_3>;

/// Collapses edges, by the default cost and placement, for as long as the envelope allows.
scene simplify(const scene& mesh, double max_distance) {
  std::vector<kernel::Point_3> points;
  for (const point& p : mesh.points) points.emplace_back(p.x, p.y, p.z);
  std::vector<std::array<std::size_t, 3>> faces;
  for (const auto& [a, b, c] : mesh.triangles) faces.push_back({a, b, c});
  // Its mesh must be manifold, and this splits it where it is not.
  CGAL::Polygon_mesh_processing::orient_polygon_soup(points, faces);
  cgal_mesh surface;
  CGAL::Polygon_mesh_processing::polygon_soup_to_polygon_mesh(points, faces, surface);

  collapse::Polyhedral_envelope_filter<kernel, collapse::Bounded_normal_change_filter<>> envelope(
      max_distance);
  collapse::edge_collapse(surface, collapse::Edge_count_stop_predicate<cgal_mesh>(0),
                          CGAL::parameters::filter(envelope));
  surface.collect_garbage();

  scene made;
  for (const auto& p : surface.points()) made.points.push_back(narrow({p.x(), p.y(), p.z()}));
  for (const auto face : surface.faces()) {
    const auto edge = surface.halfedge(face);
    made.triangles.push_back({surface.source(edge).idx(), surface.target(edge).idx(),
                              surface.target(surface.next(edge)).idx()});
  }
  return made;
}

}  // namespace

contender cgal_contender() {
  contender cgal{"cgal", CGAL_VERSION_STR};
  cgal.simplify = simplify;
  return cgal;
}

}  // namespace bench
