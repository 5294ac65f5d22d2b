#include "measure.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <sstream>
#include <stdexcept>

namespace bench {
namespace {

bool agree(const answer& a, const answer& b, double difference) {
  return a.lo <= b.hi + difference && b.lo <= a.hi + difference;
}

std::string describe_mismatch(std::size_t number, const answer& ours, const std::string& other,
                              const answer& theirs) {
  std::ostringstream text;
  text.precision(9);
  text << "on query " << number << " we answer " << ours.lo << " and " << other << ' ' << theirs.lo;
  if (theirs.hi != theirs.lo) text << " to " << theirs.hi;
  return text.str();
}

/// The numbers of the queries on which a peer differs from us. Throws if they are too many.
std::vector<std::size_t> find_mismatches(const std::vector<answer>& ours, const std::string& peer,
                                         const std::vector<answer>& theirs, tolerance allowed) {
  if (ours.size() != theirs.size()) throw std::logic_error(peer + " answers other queries");
  std::vector<std::size_t> mismatches;
  for (std::size_t number = 0; number < ours.size(); ++number) {
    if (!agree(ours[number], theirs[number], allowed.difference)) mismatches.push_back(number);
  }
  if (static_cast<double>(mismatches.size()) >
      allowed.mismatch_share * static_cast<double>(ours.size())) {
    const std::size_t first = mismatches.front();
    throw std::runtime_error(std::to_string(mismatches.size()) + " of " +
                             std::to_string(ours.size()) + " answers disagree; " +
                             describe_mismatch(first, ours[first], peer, theirs[first]));
  }
  return mismatches;
}

/// The queries on which most peers differ from us come first, and then the others, so our
/// answers are checked even with no peer.
void check_against_reference(const trial& work, const std::vector<answer>& ours,
                             const std::vector<int>& mismatching_peers) {
  std::vector<std::size_t> order(ours.size());
  for (std::size_t number = 0; number < order.size(); ++number) order[number] = number;
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
    return mismatching_peers[a] > mismatching_peers[b];
  });
  order.resize(std::min(order.size(), work.reference_budget));
  for (const std::size_t number : order) {
    const answer right = work.reference(number);
    if (agree(ours[number], right, 0)) continue;
    throw std::runtime_error(describe_mismatch(number, ours[number], "brute force", right));
  }
}

void check_answers(const trial& work, const std::vector<job>& jobs, std::vector<figure>& figures) {
  const std::vector<answer> ours = jobs[0].answers();
  std::vector<int> mismatching_peers(ours.size());
  for (std::size_t peer = 1; peer < jobs.size(); ++peer) {
    const auto mismatches =
        find_mismatches(ours, figures[peer].contender, jobs[peer].answers(), work.allowed);
    figures[peer].mismatches = mismatches.size();
    for (const std::size_t number : mismatches) ++mismatching_peers[number];
  }
  if (work.reference) check_against_reference(work, ours, mismatching_peers);
}

class time_collector final : public benchmark::BenchmarkReporter {
public:
  bool uses_wall_clock = false;
  std::vector<double> nanoseconds;

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      nanoseconds.push_back(
          (uses_wall_clock ? run.real_accumulated_time : run.cpu_accumulated_time) * 1e9);
    }
  }
};

/// Each job's times, in ascending order. The jobs take turns, so that a slow spell of the
/// machine falls on all of them. The whole process is clocked, in case a peer starts a thread.
std::vector<std::vector<double>> time_in_turns(const std::vector<job>& jobs, std::uint64_t rounds,
                                               bool uses_wall_clock) {
  std::vector<std::size_t> turns;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      if (round < jobs[i].most_runs.value_or(rounds)) turns.push_back(i);
    }
  }
  std::size_t turn = 0;
  const auto take_turn = [&](benchmark::State& state) {
    const job& work = jobs[turns.at(turn++)];
    while (state.KeepRunning()) work.run();
    if (work.tidy) work.tidy();
  };
  for (std::size_t i = 0; i < turns.size(); ++i) {
    benchmark::RegisterBenchmark("turn", take_turn)->Iterations(1)->MeasureProcessCPUTime();
  }
  time_collector collector;
  collector.uses_wall_clock = uses_wall_clock;
  benchmark::RunSpecifiedBenchmarks(&collector, "turn");
  benchmark::ClearRegisteredBenchmarks();
  if (collector.nanoseconds.size() != turns.size()) {
    throw std::runtime_error("a BENCHMARK_ environment variable has changed what is run");
  }

  std::vector<std::vector<double>> times(jobs.size());
  for (std::size_t i = 0; i < turn; ++i) times[turns[i]].push_back(collector.nanoseconds[i]);
  for (auto& of_one : times) std::sort(of_one.begin(), of_one.end());
  return times;
}

}  // namespace

std::vector<figure> measure(const trial& work, const std::vector<contender>& contenders,
                            std::uint64_t rounds) {
  std::vector<job> jobs;
  std::vector<figure> figures;
  for (const contender& who : contenders) {
    const job& added = jobs.emplace_back(work.job_for(who));
    if (!added.run && !added.count) throw std::logic_error(who.name + " cannot do this work");
    const double count = added.count.value_or(0) / work.divisor;
    figures.push_back({who.name, count, count});
  }
  if (jobs[0].count) return figures;

  if (!jobs[0].qualities) check_answers(work, jobs, figures);
  const auto times = time_in_turns(jobs, rounds, work.uses_wall_clock);
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    figures[i].best = times[i].front() / work.divisor;
    figures[i].median = times[i][times[i].size() / 2] / work.divisor;
    if (jobs[i].qualities) figures[i].qualities = jobs[i].qualities();
  }
  return figures;
}

}  // namespace bench
