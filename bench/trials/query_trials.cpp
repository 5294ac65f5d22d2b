// Trials of queries on an index that is already built.
#include <algorithm>

#include "../../tests/support/random.hpp"
#include "../reference/reference.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

/// Jolt stores points in 21 bits across the bounds, and a slanting ray stretches that error, so
/// distances may differ by 32 such steps. Rays that graze a surface, pass an outline or end just at
/// a triangle can still differ by any amount, and the peers leak at seams: one in 500 may, and the
/// reference then checks our answer.
tolerance ray_tolerance(const scene& mesh) { return {0x1p-16 * mesh.magnitude(), 0.002}; }

/// `ask` is the member of `mesh_index` that takes these queries.
template <class Query>
trial query_trial(indexed_scene& on, const std::vector<Query>& queries,
                  job (mesh_index::*ask)(const std::vector<Query>&) const,
                  answer (*reference)(const scene&, const Query&), tolerance allowed) {
  constexpr std::size_t reference_triangle_tests = 16'000'000;
  trial work;
  work.divisor = static_cast<double>(queries.size());
  work.job_for = [&on, queries, ask](const contender& who) {
    return (on.index_of(who).*ask)(queries);
  };
  work.allowed = allowed;
  work.reference = [&on, queries, reference](std::size_t number) {
    return reference(on.mesh, queries[number]);
  };
  work.reference_budget =
      std::max<std::size_t>(8, reference_triangle_tests / on.mesh.triangles.size());
  return work;
}

trial closest_hit_trial(indexed_scene& on, const std::vector<ray>& rays,
                        decltype(&mesh_index::closest_hits) ask = &mesh_index::closest_hits) {
  return query_trial(on, rays, ask, reference::closest_hit, ray_tolerance(on.mesh));
}

/// Jolt iterates towards a shape's answer, and stops early or astray on thin triangles.
constexpr double shape_mismatch_share = 0.01;

/// A ray's allowance and Jolt's own tolerance.
double shape_difference(const scene& mesh) { return ray_tolerance(mesh).difference + 1e-3; }

/// Shapes from 2L to 3L above that touch nothing. None if fewer than one in 50 are so.
std::vector<shape_query> clear_shapes(indexed_scene& on, sampling draw, shape_kind kind) {
  const mesh_index& ours = on.index_of(collidra_contenders()[0]);
  support::random seeds(draw.seed);
  std::vector<shape_query> kept;
  for (int attempt = 0; attempt < 50; ++attempt) {
    const auto drawn = shapes_above(on.mesh, {seeds.bits(), draw.query_count}, kind, 2, 3);
    const std::vector<answer> touches = ours.overlaps(drawn).answers();
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      if (touches[i].hi == 0) kept.push_back(drawn[i]);
      if (kept.size() == draw.query_count) return kept;
    }
  }
  return {};
}

}  // namespace

trial candidates(indexed_scene& on, sampling draw) {
  return query_trial(on, surface_boxes(on.mesh, draw), &mesh_index::candidates,
                     reference::candidates, {});
}

trial ray_far(indexed_scene& on, sampling draw) {
  return closest_hit_trial(on, far_rays(on.mesh, draw));
}

trial ray_probe(indexed_scene& on, sampling draw) {
  return closest_hit_trial(on, probe_rays(on.mesh, draw));
}

trial ray_any(indexed_scene& on, sampling draw) {
  return query_trial(on, sight_lines(on.mesh, draw), &mesh_index::any_hits, reference::any_hit,
                     {0, ray_tolerance(on.mesh).mismatch_share});
}

std::optional<trial> ray_leaks(indexed_scene& on, sampling draw) {
  if (!on.mesh.surrounds_origin) return {};
  trial work;
  work.counts_faults = true;
  work.job_for = [&on, rays = seam_rays(on.mesh, draw)](const contender& who) {
    job leaks;
    leaks.count = 0;
    for (const answer& t : on.index_of(who).closest_hits(rays).answers()) {
      *leaks.count += t.lo == no_hit;
    }
    return leaks;
  };
  return work;
}

trial batch_far(indexed_scene& on, sampling draw) {
  return closest_hit_trial(on, far_rays(on.mesh, draw), &mesh_index::batched_hits);
}

trial batch_probe(indexed_scene& on, sampling draw) {
  return closest_hit_trial(on, probe_rays(on.mesh, draw), &mesh_index::batched_hits);
}

trial closest_point(indexed_scene& on, sampling draw) {
  return query_trial(on, points_above(on.mesh, draw, 0, 4), &mesh_index::closest_points,
                     reference::distance, ray_tolerance(on.mesh));
}

std::optional<trial> signed_distance(indexed_scene& on, sampling draw) {
  if (!on.mesh.surrounds_origin) return {};
  return query_trial(on, points_above(on.mesh, draw, -4, 4), &mesh_index::signed_distances,
                     reference::signed_distance, ray_tolerance(on.mesh));
}

trial winding_number(indexed_scene& on, sampling draw) {
  draw.query_count = draw.query_count / 100 + 1;
  return query_trial(on, points_above(on.mesh, draw, -4, 4), &mesh_index::winding_numbers,
                     reference::winding_number, {});
}

trial overlaps(indexed_scene& on, sampling draw, shape_kind kind) {
  return query_trial(on, shapes_above(on.mesh, draw, kind, 0, 2), &mesh_index::overlaps,
                     reference::overlaps, {0, shape_mismatch_share});
}

trial contacts(indexed_scene& on, sampling draw, shape_kind kind) {
  return query_trial(on, shapes_above(on.mesh, draw, kind, -0.5, 0.5), &mesh_index::contacts,
                     reference::contacts, {0, shape_mismatch_share});
}

trial manifolds(indexed_scene& on, sampling draw, shape_kind kind) {
  return query_trial(on, shapes_above(on.mesh, draw, kind, -0.5, 0.5), &mesh_index::manifolds,
                     reference::overlaps, {0, shape_mismatch_share});
}

trial separation(indexed_scene& on, sampling draw, shape_kind kind) {
  std::vector<shape_query> shapes = shapes_above(on.mesh, draw, kind, 0, 2);
  for (shape_query& query : shapes) query.motion = {static_cast<float>(on.mesh.unit), 0, 0};
  return query_trial(on, shapes, &mesh_index::separations, reference::separation,
                     {shape_difference(on.mesh), shape_mismatch_share});
}

std::optional<trial> sweep(indexed_scene& on, sampling draw, shape_kind kind) {
  const std::vector<shape_query> shapes = clear_shapes(on, draw, kind);
  if (shapes.empty()) return {};
  const double difference = shape_difference(on.mesh) / length(shapes[0].motion);
  return query_trial(on, shapes, &mesh_index::sweeps, reference::sweep,
                     {difference, shape_mismatch_share});
}

std::optional<trial> move_and_slide(indexed_scene& on, sampling draw) {
  const std::vector<shape_query> capsules = clear_shapes(on, draw, shape_kind::upright_capsule);
  if (capsules.empty()) return {};
  // The skin follows the scalar type, so a variant in double ends a little elsewhere.
  return query_trial(on, capsules, &mesh_index::moves, reference::move,
                     {on.mesh.unit / 16, shape_mismatch_share});
}

}  // namespace bench::trials
