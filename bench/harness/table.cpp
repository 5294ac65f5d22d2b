#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "report.hpp"

namespace bench {
namespace {

double geometric_mean(const std::vector<double>& values) {
  double log_sum = 0;
  for (const double value : values) log_sum += std::log(value);
  return std::exp(log_sum / static_cast<double>(values.size()));
}

double arithmetic_mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

double harmonic_mean(std::vector<double> values) {
  for (double& value : values) value = 1 / value;
  return 1 / arithmetic_mean(values);
}

/// Sums up, for each input, the best figure of contenders `first` to `last`.
summary summarise_best_of(const row_report& measured, const std::string& name, std::size_t first,
                          std::size_t last) {
  std::vector<double> values, ratios;
  for (const outcome& one : measured.outcomes) {
    double best = one.figures[first].best;
    for (std::size_t i = first; i <= last; ++i) best = std::min(best, one.figures[i].best);
    values.push_back(best);
    const double ours = one.figures[0].best;
    if (first > 0 && (ours > 0 || measured.holds_qualities)) {
      ratios.push_back(best == ours ? 1 : best / ours);
    }
  }

  summary line;
  line.contender = name;
  line.mean = measured.holds_qualities ? arithmetic_mean(values) : geometric_mean(values);
  const bool has_ratio = ratios.size() == values.size();
  if (has_ratio)
    line.ratio = measured.holds_qualities ? harmonic_mean(ratios) : geometric_mean(ratios);
  const auto& ranked = has_ratio ? ratios : values;
  const auto [lowest, highest] = std::minmax_element(ranked.begin(), ranked.end());
  const auto worst = has_ratio ? lowest : highest;
  line.worst = *worst;
  line.worst_input = measured.outcomes[static_cast<std::size_t>(worst - ranked.begin())].input;
  return line;
}

std::string formatted(const char* format, double value) {
  char text[64];
  std::snprintf(text, sizeof text, format, value);
  return text;
}

std::string as_ratio(double ratio) { return formatted("%.2fx", ratio); }

std::string as_figure(double value) {
  const bool is_whole = std::abs(value - std::round(value)) < 1e-9;
  return formatted(value >= 100 || is_whole ? "%.0f" : "%.1f", value);
}

using cells = std::array<std::string, 7>;

void print_cells(const cells& line) {
  std::printf("%-16s %-16s %8s %-12s %7s %8s %s\n", line[0].c_str(), line[1].c_str(),
              line[2].c_str(), line[3].c_str(), line[4].c_str(), line[5].c_str(), line[6].c_str());
}

void print_summary(const row_report& measured, const std::string& label, const std::string& unit) {
  bool is_first = true;
  for (const summary& line : summarise(measured)) {
    print_cells({is_first ? label : "", line.contender, as_figure(line.mean), unit,
                 line.ratio ? as_ratio(*line.ratio) : "",
                 line.ratio ? as_ratio(line.worst) : as_figure(line.worst), line.worst_input});
    is_first = false;
  }
}

/// Sums up the main quality as if it were the time, if all inputs have one.
void print_quality_summary(row_report measured) {
  measured.holds_qualities = true;
  std::string unit;
  for (outcome& one : measured.outcomes) {
    for (figure& scored : one.figures) {
      if (scored.qualities.empty()) return;
      scored.best = scored.qualities[0].value;
      unit = scored.qualities[0].name;
    }
  }
  print_summary(measured, "", unit);
}

}  // namespace

std::vector<summary> summarise(const row_report& measured) {
  if (measured.outcomes.empty()) return {};
  std::vector<summary> lines;
  const std::size_t count = measured.contenders.size();
  for (std::size_t i = 0; i < count; ++i) {
    lines.push_back(summarise_best_of(measured, measured.contenders[i].name, i, i));
  }
  // The best of only some peers would flatter us.
  const row& definition = *measured.definition;
  const std::size_t usual = count - measured.variant_count;
  if (definition.against == best_peer && usual == definition.contenders.size()) {
    lines.push_back(summarise_best_of(measured, best_peer, 1, usual - 1));
  }
  return lines;
}

void print_heading(const report& run) {
  std::string text = "Machine: " + run.machine + "\nCompiler: " + run.compiler + "\nContenders:";
  for (const contender& who : run.contenders) text += " " + who.name + " " + who.version + ",";
  text.back() = '\n';
  if (!run.missing_peers.empty()) {
    text += "Left out, since not installed (see --with-peers):";
    for (const std::string& name : run.missing_peers) text += " " + name + ",";
    text.back() = '\n';
  }
  text += "CPU time (for build-threads, wall time), best of " + std::to_string(run.rounds) + ", " +
          std::to_string(run.draw.query_count) + " queries, seed " + std::to_string(run.draw.seed);
  std::printf("%s. A ratio is the peer's figure over ours.\n\n", text.c_str());
  std::fflush(stdout);
}

void print_outcome(const row& definition, const outcome& measured) {
  const double ours = measured.figures[0].best;
  std::printf("%-12s %-16s %6s %-11s", measured.input.c_str(), definition.name.c_str(),
              as_figure(ours).c_str(), definition.unit.c_str());
  for (std::size_t i = 1; i < measured.figures.size(); ++i) {
    const figure& peer = measured.figures[i];
    std::printf(" | %s %s", peer.contender.c_str(), as_figure(peer.best).c_str());
    if (ours > 0) std::printf(" %s", as_ratio(peer.best / ours).c_str());
    if (peer.mismatches > 0) std::printf(" (%zu differ)", peer.mismatches);
  }
  std::printf("\n");
  for (const figure& scored : measured.figures) {
    if (scored.qualities.empty()) continue;
    std::printf("%-12s   %-14s", "", scored.contender.c_str());
    const char* separator = " ";
    for (const quality& one : scored.qualities) {
      const bool is_whole = one.value == std::round(one.value);
      std::printf("%s%s %.*f", separator, one.name.c_str(), is_whole ? 0 : 3, one.value);
      separator = ", ";
    }
    std::printf("\n");
  }
  std::fflush(stdout);
}

void print_table(const report& run) {
  std::printf("\n");
  print_cells({"Row", "Contender", "Mean", "", "Ratio", "Worst"});
  for (const row_report& measured : run.rows) {
    const row& definition = *measured.definition;
    if (measured.outcomes.empty()) print_cells({definition.name, "no scene suits this row"});
    print_summary(measured, definition.name, definition.unit);
    print_quality_summary(measured);
  }
}

}  // namespace bench
