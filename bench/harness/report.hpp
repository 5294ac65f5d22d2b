// The figures of a run, summed up over the scenes as a table or as JSON.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "../work/rows.hpp"
#include "measure.hpp"

namespace bench {

/// One row on one input. Our figure comes first.
struct outcome {
  std::string input;
  std::vector<figure> figures;
};

struct row_report {
  const row* definition = nullptr;
  std::vector<contender> contenders;
  /// So many of the last contenders are variants of ours that `--also` has added.
  std::size_t variant_count = 0;
  std::vector<outcome> outcomes;
  /// One error near zero would decide a geometric mean, so qualities get an arithmetic mean, and
  /// their ratios a harmonic one.
  bool holds_qualities = false;
};

struct report {
  std::string machine, compiler;
  sampling draw;
  std::uint64_t rounds = 0;
  std::vector<contender> contenders;
  std::vector<std::string> missing_peers;
  std::vector<row_report> rows;
};

/// One line of the table: a contender's figures over all of a row's inputs.
struct summary {
  std::string contender;
  double mean = 0;  ///< Geometric, as is `ratio`, except for qualities.
  /// A peer's figure over ours. Our own line has none, nor does a row in which we score zero.
  std::optional<double> ratio;
  /// The lowest ratio, or without one the highest figure.
  double worst = 0;
  std::string worst_input;
};

std::vector<summary> summarise(const row_report& measured);

void print_heading(const report& run);
void print_outcome(const row& definition, const outcome& measured);
void print_table(const report& run);
void write_json(const report& run, std::ostream& out);

}  // namespace bench
