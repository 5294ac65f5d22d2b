// What the harness asks of Collidra and of each peer.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "generation.hpp"
#include "level.hpp"
#include "mesh_pairs.hpp"
#include "scene.hpp"

namespace bench {

/// What one query came to, such as a distance or a count. It is a range where the one who answers
/// cannot be sure.
struct answer {
  double lo, hi;

  answer(double exact) : lo(exact), hi(exact) {}
  answer(double least, double most) : lo(least), hi(most) {}
};

inline constexpr double no_hit = std::numeric_limits<double>::infinity();

/// A measure of what was generated.
struct quality {
  std::string name;
  double value;
};

/// One contender's share of a trial. It has either `run`, or a `count` that needs no clock.
struct job {
  std::function<void()> run;                     ///< The whole loop, timed.
  std::function<std::vector<answer>()> answers;  ///< The same work, for checking.
  std::function<void()> tidy;                    ///< Follows each run, off the clock.
  std::optional<double> count;
  /// In place of `answers`, scores what the last run made. The first measure is the main one, and
  /// less of it is better. Throws if the result is wrong.
  std::function<std::vector<quality>()> qualities;
  /// For work too long to repeat in every round.
  std::optional<std::uint64_t> most_runs;
};

/// Times `ask` over all queries, forcing each whole result into being. `to_answer` answers one
/// query.
template <class Query, class Ask, class ToAnswer>
job query_job(const std::vector<Query>& queries, Ask ask, ToAnswer to_answer) {
  job work;
  work.run = [queries, ask] {
    for (const Query& query : queries) {
      auto found = ask(query);
      benchmark::DoNotOptimize(found);
    }
  };
  work.answers = [queries, to_answer] {
    std::vector<answer> all;
    all.reserve(queries.size());
    for (const Query& query : queries) all.emplace_back(to_answer(query));
    return all;
  };
  return work;
}

/// Queries in a contender's own terms, made before the clock starts.
template <class Query, class Convert>
auto converted(const std::vector<Query>& queries, Convert convert) {
  std::vector<decltype(convert(queries[0]))> all;
  all.reserve(queries.size());
  for (const Query& query : queries) all.push_back(convert(query));
  return all;
}

/// Times `play(round, is_checked)` on a new round of a level's motion in each run. Off the clock,
/// `prepare` puts the moves in a contender's own terms.
template <class Prepare, class Play>
job motion_job(const level& input, Prepare prepare, Play play) {
  const auto motion = std::make_shared<level_motion>(input);
  const auto round = std::make_shared<decltype(prepare(motion->next()))>(prepare(motion->next()));
  job work;
  work.run = [round, play] { benchmark::DoNotOptimize(play(*round, false).size()); };
  work.tidy = [round, motion, prepare] { *round = prepare(motion->next()); };
  work.answers = [round, play, tidy = work.tidy] {
    std::vector<answer> all = play(*round, true);
    tidy();
    return all;
  };
  return work;
}

inline aabb grown(const aabb& box, float margin) {
  const point by{margin, margin, margin};
  return {box.lo - by, box.hi + by};
}

/// Whether a triangle's bounds touch `box`.
inline bool bounds_touch(const std::array<point, 3>& corners, const aabb& box) {
  for (int axis = 0; axis < 3; ++axis) {
    const auto [lo, hi] = std::minmax({corners[0][axis], corners[1][axis], corners[2][axis]});
    if (lo > box.hi[axis] || hi < box.lo[axis]) return false;
  }
  return true;
}

/// Counts the manifolds of one query.
struct manifold_count {
  int all = 0, misshapen = 0;

  void add(std::size_t points) {
    ++all;
    misshapen += points < 1 || points > 4;
  }
  bool is_sound() const { return all > 0 && misshapen == 0; }
};

/// A scene as one contender has built it. Each overrides what its rows ask for. The scene outlives
/// the index, and the index outlives its jobs.
class mesh_index {
public:
  mesh_index() = default;
  mesh_index(const mesh_index&) = delete;
  mesh_index& operator=(const mesh_index&) = delete;
  virtual ~mesh_index() = default;

  virtual std::optional<std::size_t> memory_bytes() const { return {}; }
  /// Answers with the number of triangles whose bounds touch the box.
  virtual job candidates(const std::vector<aabb>& /*boxes*/) const { return {}; }
  /// Answers with `t`, or `no_hit`.
  virtual job closest_hits(const std::vector<ray>& /*rays*/) const { return {}; }
  /// The same, all in one call where there is one.
  virtual job batched_hits(const std::vector<ray>& rays) const { return closest_hits(rays); }
  /// Answers with 1 or 0.
  virtual job any_hits(const std::vector<ray>& /*rays*/) const { return {}; }
  /// Answers with the distance.
  virtual job closest_points(const std::vector<point>& /*points*/) const { return {}; }
  /// Answers with the distance, which is negative inside.
  virtual job winding_numbers(const std::vector<point>& /*points*/) const { return {}; }
  virtual job signed_distances(const std::vector<point>& /*points*/) const { return {}; }
  /// Answers with 1 or 0.
  virtual job overlaps(const std::vector<shape_query>& /*shapes*/) const { return {}; }
  /// Answers with the number of triangles touched.
  virtual job contacts(const std::vector<shape_query>& /*shapes*/) const { return {}; }
  /// Answers with 1 if there is a manifold, and each has from one to four points; or else with 0.
  virtual job manifolds(const std::vector<shape_query>& /*shapes*/) const { return {}; }
  /// Answers with the distance or minus the depth; with the length of the motion if that is less.
  virtual job separations(const std::vector<shape_query>& /*shapes*/) const { return {}; }
  /// Answers with `t`, or `no_hit`.
  virtual job sweeps(const std::vector<shape_query>& /*shapes*/) const { return {}; }
  /// Answers with how far from its start a capsule ends, or `no_hit` if it is stuck or in the mesh.
  virtual job moves(const std::vector<shape_query>& /*capsules*/) const { return {}; }
  /// Follows the scene's points, which have moved.
  virtual void refit() {}
};

using digest = std::array<unsigned char, 32>;

struct convex_set;
enum class convex_question;
struct recorded_walk;
enum class tick_figure;

struct contender {
  std::string name;
  std::string version;
  std::unique_ptr<mesh_index> (*build)(const scene&) = nullptr;
  digest (*sha256)(const void* data, std::size_t size) = nullptr;
  /// Goes once over a collider file, which outlives the job. Answers with 1 if it did so rightly.
  job (*scan_collider)(const std::string& file) = nullptr;
  /// Reads a text that outlives the job. Answers with each coordinate of each triangle's corners.
  job (*read_ase)(const std::string& text) = nullptr;
  /// Wraps points that outlive the job. Answers with the volume of their convex hull.
  job (*convex_hull)(const std::vector<point>& points) = nullptr;
  /// Opens a tree that was saved off the clock. Answers as `closest_hits` does on it.
  job (*open_tree)(const scene& mesh, const std::vector<ray>& rays) = nullptr;
  /// The same as `read_ase` for a "glb", "gltf" or "ply" file, ending with arrays of points and
  /// triangles.
  job (*read_file)(const std::string& file, const std::string& extension) = nullptr;
  /// Asks a question of props that outlive the job. Their trees are built off the clock.
  job (*mesh_pairs)(const prop_pairs& input, pair_question question) = nullptr;
  /// Asks its question of a level that outlives the job, and that is built off the clock.
  job (*on_level)(const level& input) = nullptr;
  /// Asks one question of each pair of convex shapes.
  job (*convex_pairs)(const convex_set& set, convex_question question) = nullptr;
  /// Makes each tick of a walk that outlives the job.
  job (*walk)(const recorded_walk& walk, tick_figure figure) = nullptr;
  /// Within `piece_budget` and `points_a_piece`.
  score::pieces (*decompose)(const scene& mesh) = nullptr;
  scene (*simplify)(const scene& mesh, double max_distance) = nullptr;
  shape (*fit)(const scene& mesh, primitive kind) = nullptr;
  /// Its `simplify` takes the distance as an estimate, not as a bound.
  bool estimates_distance = false;
};

inline bool is_collidra(const contender& who) { return who.name.rfind("collidra", 0) == 0; }

/// A peer that takes so long that it runs only when asked for by name, and then once.
inline bool is_slow_peer(const std::string& name) { return name == "coacd" || name == "cgal"; }

template <class Index, auto... Settings>
std::unique_ptr<mesh_index> build_index(const scene& mesh) {
  return std::make_unique<Index>(mesh, Settings...);
}

/// Collidra, then the peers that were found when this program was built.
std::vector<contender> installed_contenders();

/// Collidra as it comes, and then with other options, scalar types and indexes.
std::vector<contender> collidra_contenders();
contender memcpy_contender();
contender assimp_contender();
contender tinygltf_contender();
contender embree_contender();
contender embree_robust_contender();
contender jolt_contender();
contender jolt_field_contender();
contender bullet_contender();
contender coal_contender();
contender openssl_contender();
contender qhull_contender();
contender coacd_contender();
contender meshoptimizer_contender();
contender cgal_contender();

job jolt_on_level(const level& input);
job bullet_on_level(const level& input);

/// Makes Collidra's queries use the back end of this name. Throws if it does not run here.
void choose_backend(const std::string& name);

}  // namespace bench
