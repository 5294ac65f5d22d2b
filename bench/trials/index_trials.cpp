// Trials of making and keeping an index.
#include <algorithm>

#include "trials.hpp"

namespace bench::trials {
namespace {

/// Times a build in place of the queries of `work`, whose answers then check it.
trial building(indexed_scene& on, trial work) {
  work.divisor = static_cast<double>(on.mesh.triangles.size());
  work.job_for = [&on, queries = work.job_for](const contender& who) {
    const auto built = std::make_shared<std::unique_ptr<mesh_index>>();
    job timed = queries(who);
    timed.run = [&on, built, make = who.build] { *built = make(on.mesh); };
    timed.tidy = [built] { built->reset(); };
    return timed;
  };
  return work;
}

/// An index that was built while the scene lay elsewhere, and has yet to follow it back.
struct stale_index {
  scene mesh;
  std::unique_ptr<mesh_index> index;

  stale_index(const scene& home, const contender& who) : mesh(home) {
    const dvec3 shift = dvec3{4, 4, 4} * home.unit;
    for (point& p : mesh.points) p = p + narrow(shift);
    for (dvec3& p : mesh.wide_points) p = p + shift;
    index = who.build(mesh);
    std::copy(home.points.begin(), home.points.end(), mesh.points.begin());
    std::copy(home.wide_points.begin(), home.wide_points.end(), mesh.wide_points.begin());
  }
};

}  // namespace

trial build(indexed_scene& on, sampling draw) { return building(on, ray_probe(on, draw)); }

trial hash_build(indexed_scene& on, sampling draw) { return building(on, candidates(on, draw)); }

trial threaded_build(indexed_scene& on, sampling draw) {
  trial work = build(on, draw);
  work.uses_wall_clock = true;
  return work;
}

trial open_tree(indexed_scene& on, sampling draw) {
  trial work = build(on, draw);
  work.job_for = [&on, rays = probe_rays(on.mesh, draw),
                  built = work.job_for](const contender& who) {
    return who.open_tree != nullptr ? who.open_tree(on.mesh, rays) : built(who);
  };
  return work;
}

trial refit(indexed_scene& on, sampling draw) {
  trial work = ray_probe(on, draw);
  work.divisor = static_cast<double>(on.mesh.triangles.size());
  work.job_for = [&on, rays = probe_rays(on.mesh, draw)](const contender& who) {
    const auto stale = std::make_shared<stale_index>(on.mesh, who);
    stale->index->refit();
    job timed = stale->index->closest_hits(rays);
    timed.run = [stale] { stale->index->refit(); };
    return timed;
  };
  return work;
}

trial memory(indexed_scene& on, sampling /*draw*/) {
  trial work;
  work.divisor = static_cast<double>(on.mesh.triangles.size());
  work.job_for = [&on](const contender& who) {
    job held;
    held.count = on.index_of(who).memory_bytes();
    return held;
  };
  return work;
}

}  // namespace bench::trials
