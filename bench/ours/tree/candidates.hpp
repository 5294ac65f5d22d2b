// The candidates query, for either index.
#pragma once

#include <collidra/query/candidates.hpp>

#include "../jobs.hpp"

namespace bench {

template <class Index>
job candidates_job(const Index& index, const std::vector<aabb>& boxes) {
  // Summing the ids makes the library produce every one, which counting alone would not.
  struct tally {
    std::uint32_t count = 0, id_sum = 0;
  };
  const auto ask = [](const Index& within, const auto& box) {
    tally found;
    collidra::for_each_candidate(within, box, [&found](std::uint32_t id) {
      ++found.count;
      found.id_sum += id;
    });
    return found;
  };
  return index_job(index, converted(boxes, precision_of(index)), ask,
                   [](tally found) { return found.count; });
}

}  // namespace bench
