// Chooses rows, scenes and contenders, measures one scene at a time, and reports.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdio>
#include <fstream>

#include "harness/measure.hpp"
#include "harness/options.hpp"
#include "harness/report.hpp"
#include "work/props.hpp"

namespace bench {
namespace {

using names = std::vector<std::string>;

bool contains(const names& list, const std::string& name) {
  return std::find(list.begin(), list.end(), name) != list.end();
}

bool is_chosen(const names& choice, const std::string& name) {
  return choice.empty() || contains(choice, name);
}

void require_known(const std::string& kind, const names& choice, const names& known) {
  const auto unknown = std::find_if(choice.begin(), choice.end(), [&](const std::string& name) {
    return !contains(known, name);
  });
  if (unknown == choice.end()) return;
  std::string text = "no " + kind + " is named '" + *unknown + "'; choose from:";
  for (const std::string& name : known) text += " " + name;
  throw usage_error(text);
}

void add_once(names& list, const std::string& name) {
  if (!contains(list, name)) list.push_back(name);
}

/// "ray" for "ray-far".
std::string family_of(const row& definition) {
  return definition.name.substr(0, definition.name.find('-'));
}

void require_known_names(const options& chosen, const std::vector<scene_source>& sources) {
  names rows, peers{"none"}, scenes;
  for (const row& definition : all_rows()) {
    add_once(rows, family_of(definition));
    add_once(rows, definition.name);
    for (std::size_t i = 1; i < definition.contenders.size(); ++i) {
      add_once(peers, definition.contenders[i]);
    }
  }
  for (const scene_source& source : sources) add_once(scenes, source.name);
  for (const scene_source& prop : find_props()) add_once(scenes, prop.name);
  require_known("row", chosen.rows, rows);
  require_known("peer", chosen.peers, peers);
  require_known("variant", chosen.variants, {"compact", "double"});
  require_known("scene", chosen.scenes, scenes);
}

std::string describe_machine() {
  std::string model = "unknown processor";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (line.rfind("model name", 0) == 0 && colon != line.npos) model = line.substr(colon + 2);
  }
  return model + ", " + std::to_string(benchmark::CPUInfo::Get().num_cpus) + " logical cores";
}

/// Adds a contender to a row. False if it is not installed.
bool enter(row_report& planned, const report& run, const std::string& name) {
  const auto found = std::find_if(run.contenders.begin(), run.contenders.end(),
                                  [&](const contender& who) { return who.name == name; });
  if (found == run.contenders.end()) return false;
  planned.contenders.push_back(*found);
  return true;
}

/// A report with the chosen rows and their contenders, and no figures yet.
report plan(const options& chosen) {
  report run;
  run.machine = describe_machine();
  run.compiler = COLLIDRA_BENCH_COMPILER;
  run.draw = chosen.draw;
  run.rounds = chosen.rounds;
  run.contenders = installed_contenders();
  for (const row& definition : all_rows()) {
    if (!is_chosen(chosen.rows, definition.name) && !contains(chosen.rows, family_of(definition))) {
      continue;
    }
    row_report& planned = run.rows.emplace_back();
    planned.definition = &definition;
    for (const std::string& name : definition.contenders) {
      if (name != definition.contenders[0] && !is_chosen(chosen.peers, name)) continue;
      if (is_slow_peer(name) && !contains(chosen.peers, name)) continue;
      if (!enter(planned, run, name)) add_once(run.missing_peers, name);
    }
    if (!definition.on_scene || definition.contenders[0] != "collidra") continue;
    for (const std::string& variant : chosen.variants) {
      if (!enter(planned, run, "collidra-" + variant)) {
        throw usage_error("this build lacks the " + variant + " variant, which bench/run adds");
      }
      ++planned.variant_count;
    }
  }
  return run;
}

/// Puts `context` before the message of whatever `work` throws.
template <class Work>
void within(const std::string& context, Work work) {
  try {
    work();
  } catch (const std::exception& failure) {
    throw std::runtime_error(context + ": " + failure.what());
  }
}

void record(row_report& into, const std::string& input, const trial& work, std::uint64_t rounds) {
  const row& definition = *into.definition;
  within(definition.name, [&] {
    into.outcomes.push_back({input, measure(work, into.contenders, rounds)});
    print_outcome(definition, into.outcomes.back());
    if (work.counts_faults && into.outcomes.back().figures[0].best > 0) {
      throw std::runtime_error("Collidra gave wrong answers");
    }
  });
}

void measure_scene(report& run, const scene_source& source) {
  std::optional<indexed_scene> on;
  for (row_report& measured : run.rows) {
    if (!measured.definition->on_scene) continue;
    if (!on) on.emplace(source);
    if (const auto work = measured.definition->on_scene(*on, run.draw)) {
      record(measured, source.name, *work, run.rounds);
    }
  }
}

void measure_prop(report& run, const scene_source& prop) {
  for (row_report& measured : run.rows) {
    const auto& on_prop = measured.definition->on_prop;
    if (on_prop) record(measured, prop.name, on_prop(prop.make()), run.rounds);
  }
}

void measure_and_report(const options& chosen) {
  const std::vector<scene_source> sources = find_scenes(chosen.files);
  require_known_names(chosen, sources);
  if (!chosen.backend.empty()) choose_backend(chosen.backend);

  report run = plan(chosen);
  print_heading(run);
  for (const scene_source& source : sources) {
    if (!is_chosen(chosen.scenes, source.name)) continue;
    within(source.name, [&] { measure_scene(run, source); });
  }
  for (const scene_source& prop : find_props()) {
    if (is_chosen(chosen.scenes, prop.name)) within(prop.name, [&] { measure_prop(run, prop); });
  }
  for (row_report& measured : run.rows) {
    for (const own_input& input : measured.definition->own_inputs) {
      within(input.name, [&] { record(measured, input.name, input.make(run.draw), run.rounds); });
    }
  }
  print_table(run);

  if (chosen.json_path.empty()) return;
  std::ofstream json(chosen.json_path);
  write_json(run, json);
  if (!json.flush()) throw std::runtime_error(chosen.json_path + ": cannot be written");
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    const bench::options chosen = bench::parse_options({argv + 1, argv + argc});
    if (chosen.wants_help) {
      std::fputs(bench::usage, stdout);
      return 0;
    }
    int own_argument_count = 1;
    benchmark::Initialize(&own_argument_count, argv);
    bench::measure_and_report(chosen);
    return 0;
  } catch (const bench::usage_error& failure) {
    std::fprintf(stderr, "bench: %s (see --help)\n", failure.what());
    return 2;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "bench: %s\n", failure.what());
    return 1;
  }
}
