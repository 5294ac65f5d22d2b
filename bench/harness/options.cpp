#include "options.hpp"

#include <algorithm>
#include <charconv>

namespace bench {
namespace {

void append_names(std::vector<std::string>& names, const std::string& list) {
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    names.push_back(list.substr(start, end - start));
    start = end + 1;
  }
}

std::uint64_t parse_number(const std::string& option, const std::string& text) {
  std::uint64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, number);
  if (parsed.ec != std::errc() || parsed.ptr != end) {
    throw usage_error(option + " needs a whole number, not '" + text + "'");
  }
  return number;
}

}  // namespace

const char* const usage = R"(usage: bench/run [OPTION...] [FILE...]

Measures Collidra beside its peers: on the meshes in FILE..., or else on two generated scenes and
the colliders in $COLLIDRA_TEST_DATA/scenes. Lists are separated by commas.

  --with-peers     install the peers first
  --only ROWS      these rows; "ray" stands for every "ray-" row, "sweep" for every "sweep-" row
  --scene NAMES    these scenes, or props for decompose, simplify and fit
  --against PEERS  these peers, or "none"; coacd and cgal are slow, so they are installed and run
                   only when named here
  --also VARIANTS  compact or double: our tree in that form too, beside the default; double is
                   compiled only when asked for, in a build folder of its own
  --backend NAME   portable, sse2, neon or avx2, for Collidra's queries (default: the best)
  --seed N         for the queries (default: 1)
  --queries N      how many a row asks (default: 100000); fewer are quicker, but stay in the cache
  --rounds N       how often the contenders take turns; the best round counts (default: 5)
  --json FILE      also write every figure to FILE

Exit status: 0 measured, 1 an answer is wrong or an input is refused, 2 wrong usage.
)";

options parse_options(const std::vector<std::string>& arguments) {
  options chosen;
  for (auto next = arguments.begin(); next != arguments.end();) {
    const std::string& word = *next++;
    const auto value = [&]() -> const std::string& {
      if (next == arguments.end()) throw usage_error(word + " needs a value");
      return *next++;
    };
    if (word == "--help" || word == "-h") {
      chosen.wants_help = true;
    } else if (word == "--only") {
      append_names(chosen.rows, value());
    } else if (word == "--scene") {
      append_names(chosen.scenes, value());
    } else if (word == "--against") {
      append_names(chosen.peers, value());
    } else if (word == "--also") {
      append_names(chosen.variants, value());
    } else if (word == "--backend") {
      chosen.backend = value();
    } else if (word == "--seed") {
      chosen.draw.seed = parse_number(word, value());
    } else if (word == "--queries") {
      chosen.draw.query_count = parse_number(word, value());
    } else if (word == "--rounds") {
      chosen.rounds = parse_number(word, value());
    } else if (word == "--json") {
      chosen.json_path = value();
    } else if (word[0] == '-') {
      throw usage_error("unknown option " + word);
    } else {
      chosen.files.push_back(word);
    }
  }
  if (chosen.rounds < 1 || chosen.rounds > 1000) throw usage_error("--rounds is from 1 to 1000");
  if (chosen.draw.query_count < 1000 || chosen.draw.query_count > 10'000'000) {
    throw usage_error("--queries is from 1000 to 10000000");
  }
  return chosen;
}

}  // namespace bench
