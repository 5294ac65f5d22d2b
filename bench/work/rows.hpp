// The rows of the table: what work is done, and by whom.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "contender.hpp"
#include "queries.hpp"
#include "scene.hpp"

namespace bench {

/// A scene, and the indexes built for it so far, which the rows share.
class indexed_scene {
public:
  explicit indexed_scene(const scene_source& source) : mesh(source.make()) {}

  const scene mesh;

  const mesh_index& index_of(const contender& who) {
    auto& index = indexes_[who.name];
    if (!index) index = who.build(mesh);
    return *index;
  }

private:
  std::map<std::string, std::unique_ptr<mesh_index>> indexes_;
};

/// How far a peer's answers may lie from ours.
struct tolerance {
  double difference = 0;      ///< Answers no farther apart than this agree.
  double mismatch_share = 0;  ///< This share of them may disagree.
};

/// One row's work on one input.
struct trial {
  /// A time or count is divided by this: the number of queries, triangles or bytes.
  double divisor = 1;
  std::function<job(const contender&)> job_for;
  tolerance allowed;
  /// The right answer to the query with this number, if there is a way to know it.
  std::function<answer(std::size_t)> reference;
  /// How many queries are checked against the reference, which is slow.
  std::size_t reference_budget = 0;
  /// For work on several threads, whose CPU time would show no gain.
  bool uses_wall_clock = false;
  /// The figure counts wrong answers, so the run fails unless ours is zero.
  bool counts_faults = false;
};

/// Stands for whichever peer of a row did best on each input.
inline constexpr const char* best_peer = "best peer";

/// An input that is no scene.
struct own_input {
  std::string name;
  std::function<trial(sampling)> make;
};

/// Gives no trial if the scene does not suit the row.
using scene_trial = std::function<std::optional<trial>(indexed_scene&, sampling)>;

struct row {
  std::string name;
  std::string unit;                     ///< Less is always better.
  std::vector<std::string> contenders;  ///< Ours first.
  /// The contender, or `best_peer`, that the row's headline ratio is against. Empty for none.
  std::string against;
  scene_trial on_scene;
  std::vector<own_input> own_inputs = {};
  std::function<trial(const scene&)> on_prop = nullptr;
};

const std::vector<row>& all_rows();

}  // namespace bench
