// Queries among 400 long pipes: "collidra" has the pipes and the queries turned off the axes, and
// "collidra-aligned" has the same along x.
#include "../../tests/support/meshes.hpp"
#include "../reference/reference.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

template <class Query>
struct pipe_rack {
  scene mesh;
  std::vector<Query> queries;
  std::unique_ptr<mesh_index> index;
};

/// `query_at(position, direction)` makes a query from a point between the pipes and a unit vector.
template <class Query, class QueryAt>
auto make_rack(sampling draw, bool is_turned, QueryAt query_at) {
  const auto placed = [=](const dvec3& p) { return narrow(is_turned ? support::turned(p) : p); };
  auto rack = std::make_shared<pipe_rack<Query>>();
  const auto pipes = support::pipes(20);
  for (const dvec3& p : pipes.points) rack->mesh.points.push_back(placed(p));
  rack->mesh.triangles = pipes.triangles;
  rack->mesh.bounds = {{-50, -50, -50}, {50, 50, 50}};
  rack->mesh.unit = 1;
  support::random numbers(draw.seed);
  for (std::uint64_t i = 0; i < draw.query_count / 10 + 1; ++i) {
    const dvec3 gap{numbers.between(0, 50), numbers.below(19) + 0.5, numbers.below(19) + 0.5};
    const dvec3 position = gap + numbers.in_cube(-0.1, 0.1);
    rack->queries.push_back(query_at(placed(position), placed(numbers.direction())));
  }
  return rack;
}

template <class Query, class QueryAt>
trial among_pipes(sampling draw, job (mesh_index::*ask)(const std::vector<Query>&) const,
                  answer (*reference)(const scene&, const Query&), QueryAt query_at) {
  const auto turned = make_rack<Query>(draw, true, query_at);
  const auto aligned = make_rack<Query>(draw, false, query_at);
  trial work;
  work.divisor = static_cast<double>(turned->queries.size());
  work.job_for = [=](const contender& who) {
    pipe_rack<Query>& rack = who.name == "collidra-aligned" ? *aligned : *turned;
    if (!rack.index) rack.index = who.build(rack.mesh);
    return (*rack.index.*ask)(rack.queries);
  };
  // Turning rounds the points, which tells on what only grazes a pipe.
  work.allowed = {1e-3, 0.01};
  work.reference = [=](std::size_t i) { return reference(turned->mesh, turned->queries[i]); };
  work.reference_budget = 200;
  return work;
}

}  // namespace

trial rays_among_pipes(sampling draw) {
  return among_pipes(draw, &mesh_index::closest_hits, reference::closest_hit,
                     [](const point& from, const point& toward) {
                       return ray{from, toward};
                     });
}

trial sweeps_among_pipes(sampling draw) {
  return among_pipes(draw, &mesh_index::sweeps, reference::sweep,
                     [](const point& from, const point& toward) {
                       return shape_query{sphere{from, 0.2F}, toward * 5};
                     });
}

trial closest_among_pipes(sampling draw) {
  return among_pipes(draw, &mesh_index::closest_points, reference::distance,
                     [](const point& from, const point& /*toward*/) { return from; });
}

trial contacts_among_pipes(sampling draw) {
  return among_pipes(draw, &mesh_index::contacts, reference::contacts,
                     [](const point& from, const point& /*toward*/) {
                       return shape_query{sphere{from, 0.45F}};
                     });
}

}  // namespace bench::trials
