#include <collidra/simd/backend.hpp>

#include <stdexcept>

#include "../work/convex_pairs.hpp"
#include "../work/walks.hpp"
#include "parts.hpp"

namespace bench {
namespace {

std::string our_version() {
  const std::string version = std::to_string(COLLIDRA_VERSION_MAJOR) + "." +
                              std::to_string(COLLIDRA_VERSION_MINOR) + "." +
                              std::to_string(COLLIDRA_VERSION_PATCH);
  const std::string backend(collidra::backend_name(collidra::active_backend()));
  return version + " (" + backend + ")";
}

}  // namespace

std::vector<contender> collidra_contenders() {
  const std::string version = our_version();
  std::vector<contender> all{{"collidra", version, ours::build_tree, ours::sha256,
                              ours::validate_collider, ours::read_model, ours::convex_hull},
                             {"collidra-compact", version, ours::build_compact_tree},
                             {"collidra-fast", version, ours::build_fast_tree},
                             {"collidra-threads", version, ours::build_tree_on_two_threads},
                             {"collidra-hash", version, ours::build_hash},
                             {"collidra-field", version, ours::build_field},
                             {"collidra-aligned", version, ours::build_tree},
                             {"collidra-tenth", version},
                             {"collidra-opened", version}};
  all.back().open_tree = ours::open_tree;
  all.front().read_file = [](const std::string& file, const std::string& /*extension*/) {
    return ours::read_model(file);
  };
  all.front().mesh_pairs = ours::mesh_pairs;
  all.front().convex_pairs = ours::convex_pairs;
  all.front().walk = collidra_walk;
  all.front().on_level = ours::on_level;
  for (const auto& [name, on_level] : {std::pair{"collidra-aged", &ours::on_aged_level},
                                       {"collidra-placed", &ours::on_placed_prop},
                                       {"collidra-baked", &ours::on_baked_prop}}) {
    all.push_back({name, version});
    all.back().on_level = on_level;
  }
  for (contender& variant : all) {
    variant.decompose = ours::decompose;
    variant.simplify = ours::simplify;
    variant.fit = ours::fit;
  }
#ifdef COLLIDRA_BENCH_DOUBLE
  all.push_back({"collidra-double", version, ours::build_double_tree});
#endif
  return all;
}

void choose_backend(const std::string& name) {
  using collidra::backend;
  for (const backend choice : {backend::portable, backend::sse2, backend::neon, backend::avx2}) {
    if (name == collidra::backend_name(choice) && collidra::use_backend(choice)) return;
  }
  throw std::runtime_error("no back end named " + name + " runs here");
}

}  // namespace bench
