#include <string>
#include <utility>

#include "workspace.hpp"

namespace usage_test {

using namespace tool_test;

TEST_CASE("wrong usage ends with status 2, before any file is touched") {
  const workspace here;
  const std::pair<const char*, const char*> cases[] = {
      {"", "a command is needed"},
      {"melt a", "unknown command 'melt'"},
      {"bake a", "bake needs OUT"},
      {"bake a b c", "unexpected argument 'c'"},
      {"bake a b --json", "bake has no option --json"},
      {"bake a b --replace", "--replace needs a value"},
      {"bake a b --replace 12ab", "64 hex digits"},
      {"bake a b.ASE", "writes only b3collider, nnl"},
      {"bake a b --format ase", "--format needs"},
      {"bake a b.obj --text", "needs STL output"},
      {"bake a b --shift 4", "needs NNL output"},
      {"bake a b.nnl --shift 32", "0 to 31"},
      {"bake a b.nnl --flags wood", "GLOB=FLAGS"},
      {"bake a b.nnl --flags a=lava", "lava"},
      {"bake a b --weld -1", "zero or more"},
      {"bake a b --scale 0", "above zero"},
      {"bake a b --axes x,y", "once each"},
      {"bake a b --axes x,-x,z", "once each"},
      {"bake a b --axes x,y,w", "once each"},
      {"view a", "view needs OUT.png"},
      {"view a b.jpg", "only .png"},
      {"view a b --size 0x9", "1 to 8192"},
      {"view a b --size 9x9x9", "WIDTHxHEIGHT"},
      {"view a b --from 0,0,0", "not all zero"},
      {"view a b --up 0,1,0", "an axis"},
      {"view a b --color red", "part, surface or plain"},
      {"view a b --back blue", "plain, red or hidden"},
      {"bake a b --max-points 8", "needs --hull"},
      {"bake a b --hull --max-points 3", "4 or more"},
      {"bake a b --hull --max-points 8.5", "whole number"},
      {"bake a b --hull --max-points many", "whole number"},
      {"inspect", "inspect needs FILE"},
      {"inspect a --json --json", "given twice"},
      {"inspect a --json=yes", "takes no value"},
      {"inspect a --density -1", "zero or more"},
      {"inspect a --density nan", "zero or more"},
      {"inspect a --density 1e999", "zero or more"},
      {"inspect a --density 2,5", "zero or more"},
      {"inspect a --density=", "zero or more"}};
  for (const auto& [arguments, words] : cases) here.fails(2, arguments, words);
  CHECK(here.file_count() == 0);
}

TEST_CASE("help and version go to standard output") {
  const workspace here;
  CHECK(contains(here.done("--help"), "collidra inspect FILE [OPTIONS]"));
  CHECK(contains(here.done("--help"), "\n  --density D  "));
  CHECK(contains(here.done("bake -h"), "collidra bake IN OUT [OPTIONS]"));
  CHECK(here.done("--version").find("collidra " + std::to_string(COLLIDRA_VERSION_MAJOR)) == 0);
  here.fails(1, "inspect -- --help", "collidra: --help: ");
}

TEST_CASE("output that cannot be written is a failure") {
  workspace().fails(1, "--version >&-", "cannot write to standard output");
}

TEST_CASE("the tour does the main job, and does it again") {
  const workspace here;
  const outcome first = here.run(COLLIDRA_TOUR, "");
  CAPTURE(first.out, first.err);
  CHECK(first.status == 0);
  // The bench is a 0.5 x 2 x 0.5 seat and a 0.125 x 2 x 0.5 back.
  for (const char* words :
       {"stale digest is refused", "at (4, 3, 0.75), t = 4.25", "at (8, 0, 3.5), t = 8",
        "sky: misses", "triangles 0 1 ", "volume 0.625 m3, mass 437.5 kg, centre (-3.7875, ",
        "upstairs lands on member 1, at height 10", "downstairs lands on member 2, at height 1",
        "crate was lands on member 0, at height 0", "the mesh is open", "Back end in use: "}) {
    CAPTURE(words);
    CHECK(contains(first.out, words));
  }
  CHECK(here.run(COLLIDRA_TOUR, "").out == first.out);
}

}  // namespace usage_test
