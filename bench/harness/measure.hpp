// Checking a trial's answers, then timing it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "../work/rows.hpp"

namespace bench {

/// What one contender achieved, in its row's unit.
struct figure {
  std::string contender;
  double best = 0, median = 0;
  /// How many of its answers differed from ours.
  std::size_t mismatches = 0;
  std::vector<quality> qualities = {};
};

/// A figure for each of `contenders`, of which ours is the first. Throws if the answers disagree.
std::vector<figure> measure(const trial& work, const std::vector<contender>& contenders,
                            std::uint64_t rounds);

}  // namespace bench
