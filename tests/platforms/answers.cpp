// Prints the back ends in use, then digests of seeded answers, which every platform must share.
// answers.txt holds the digests. Change it only with an answer that is meant to change.
#include <cstdio>
#include <string>

#include "../digest/sha256_known_answers.hpp"
#include "made_answers.hpp"
#include "query_answers.hpp"

namespace {

using namespace platforms;

void check_sha256() {
  for (const auto& code : detail::sha256_backends) {
    if (!code.runs_here()) continue;
    const std::string fault = sha256_known_answers::fault_in_examples(code) +
                              sha256_known_answers::fault_in_lengths_and_splits(code);
    expect(fault.empty(), code.name, fault.c_str());
  }
}

}  // namespace

int main() {
  std::printf("%s %s\n", backend_name(active_backend()), sha256_backend_name());
  check_sha256();
  report answers;
  run_queries(answers);
  run_double_queries(answers);
  run_convex_queries(answers);
  run_mesh_pair_queries(answers);
  answers.print("height-fields", height_fields());
  answers.print("scenes", scenes());
  answers.print("winding-numbers", winding_numbers());
  answers.print("solids", solids());
  answers.print("open-meshes", open_meshes());
  answers.print("fits", fits());
  answers.print("simplified-meshes", simplified_meshes());
  answers.print("convex-pieces", convex_pieces());
  answers.print("files", files());
  answers.print("glb-and-ply", glb_and_ply());
  answers.print("convex-targets", convex_targets());
  run_scene_queries(answers);
  answers.finish();
}
