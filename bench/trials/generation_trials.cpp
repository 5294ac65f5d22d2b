// Trials that generate a collider. Contenders' results differ, so each is scored, not compared.
#include <cmath>
#include <stdexcept>

#include "../score/score.hpp"
#include "../work/props.hpp"
#include "trials.hpp"

namespace bench::trials {
namespace {

/// Times `make` and scores what it made last.
template <class Make, class Score>
job generation_job(const contender& who, Make make, Score qualities_of) {
  const auto made = std::make_shared<decltype(make())>();
  job work;
  work.run = [made, make] { *made = make(); };
  work.qualities = [made, qualities_of] { return qualities_of(*made); };
  work.most_runs = is_slow_peer(who.name) ? 1 : 3;
  return work;
}

trial scored_trial(std::function<job(const contender&)> job_for) {
  [[maybe_unused]] static const bool is_scorer_checked = (score::check_known_cases(), true);
  trial work;
  work.divisor = 1e6;  // To milliseconds.
  work.job_for = std::move(job_for);
  return work;
}

job decompose_job(const contender& who, const scene& prop) {
  const auto qualities_of = [prop, is_ours = is_collidra(who)](const score::pieces& pieces) {
    const score::of_pieces scores = score::measure_pieces(prop, pieces);
    if (is_ours && (scores.count > piece_budget || scores.most_points > points_a_piece)) {
      throw std::runtime_error("the pieces are over their budget");
    }
    return std::vector<quality>{{"error %", 100 * scores.error},
                                {"excess %", 100 * scores.excess},
                                {"excess_p99 %", 100 * scores.excess_p99},
                                {"missing %", 100 * scores.missing},
                                {"pieces", static_cast<double>(scores.count)},
                                {"points", static_cast<double>(scores.most_points)},
                                {"thickness %", 100 * scores.least_thickness}};
  };
  return generation_job(
      who, [prop, make = who.decompose] { return make(prop); }, qualities_of);
}

/// Lowers what is asked, 15% at a time, until the true distance is within the bound.
double tuned_distance(const contender& who, const scene& prop, double asked) {
  for (int tries = 0; tries < 100; ++tries, asked *= 0.85) {
    if (score::is_within(prop, who.simplify(prop, asked), simplify_bound)) return asked;
  }
  throw std::runtime_error(who.name + " does not come within the bound");
}

job simplify_job(const contender& who, const scene& prop) {
  const auto qualities_of = [prop, is_ours = is_collidra(who)](const scene& simplified) {
    const score::of_mesh scores = score::measure_mesh(prop, simplified);
    if (is_ours && scores.hausdorff > simplify_bound) {
      throw std::runtime_error("the simplified mesh is " + std::to_string(100 * scores.hausdorff) +
                               "% of the diagonal away, which is over its bound");
    }
    if (is_ours && scores.is_source_closed && !scores.is_closed) {
      throw std::runtime_error("the simplified mesh is open, and its source is closed");
    }
    return std::vector<quality>{{"triangles", static_cast<double>(scores.triangles)},
                                {"hausdorff %", 100 * scores.hausdorff},
                                {"closed", scores.is_closed ? 1.0 : 0.0}};
  };
  double asked = simplify_bound * score::diagonal(prop);
  if (who.estimates_distance) asked = tuned_distance(who, prop, asked);
  return generation_job(
      who, [prop, asked, make = who.simplify] { return make(prop, asked); }, qualities_of);
}

/// "collidra" works once on a ring of 40,000 triangles, and "collidra-tenth" ten times on 4,000.
trial growth_on_ring(job (*job_on)(const contender&, const scene&)) {
  trial work = scored_trial([job_on](const contender& who) {
    const bool is_whole = who.name == "collidra";
    job timed = job_on(who, is_whole ? rippled_ring(250, 80) : rippled_ring(80, 25));
    timed.run = [once = timed.run, repeats = is_whole ? 1 : 10] {
      for (int i = 0; i < repeats; ++i) once();
    };
    timed.most_runs = 2;
    return timed;
  });
  work.divisor = 40000;
  return work;
}

}  // namespace

trial decompose(const scene& prop) {
  return scored_trial([prop](const contender& who) { return decompose_job(who, prop); });
}

trial simplify(const scene& prop) {
  return scored_trial([prop](const contender& who) { return simplify_job(who, prop); });
}

trial fit(const scene& prop, primitive kind) {
  const auto qualities_of = [prop](const shape& fitted) {
    const score::of_fit scores = score::measure_fit(prop, fitted);
    if (scores.missing > 1e-12) throw std::runtime_error("a point is outside the fitted shape");
    return std::vector<quality>{{"volume %", 100 * scores.volume}};
  };
  trial work = scored_trial([=](const contender& who) {
    job timed = generation_job(
        who, [prop, kind, make = who.fit] { return make(prop, kind); }, qualities_of);
    timed.most_runs.reset();
    return timed;
  });
  work.divisor = 1e3;  // To microseconds.
  return work;
}

trial growth_of_decompose(sampling /*draw*/) { return growth_on_ring(decompose_job); }
trial growth_of_simplify(sampling /*draw*/) { return growth_on_ring(simplify_job); }

}  // namespace bench::trials
