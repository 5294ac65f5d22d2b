#include <collidra/format/nnl.hpp>

#include <string>

#include "workspace.hpp"

namespace simplify_tool_test {

using namespace tool_test;

/// Two floors of 32 triangles, side by side.
std::string two_floors() {
  const auto floor = support::height_field(4, [](double, double) { return 0.0; });
  return as_ase(floor, "lawn") + as_ase(support::moved<float>(floor, 1, {4, 0, 0}), "pond");
}

TEST_CASE("bake simplifies, keeps objects apart and prints the bound") {
  const workspace here;
  here.write("in", two_floors());
  const std::string said = here.done("bake in out.glb --simplify 0.01");
  const std::string words = "simplified 64 triangles to 4, within ";
  REQUIRE(contains(said, words));
  CHECK(std::stod(said.substr(said.find(words) + words.size())) <= 0.01);
  const json report = here.inspect("out.glb");
  CHECK(report.at("/objects/1/name").text == "pond");
  CHECK(report.at("/objects/1/triangles").number == 2);
  for (const char* value : {"0", "-1", "nan", "much"}) {
    here.fails(2, std::string("bake in no.obj --simplify=") + value, "above zero");
  }
}

TEST_CASE("bake's simplifying distance is in the output's units") {
  const workspace here;
  here.write(
      "in", as_ase(support::height_field(2, [](double x, double) { return x == 1 ? 0.05 : 0.0; })));
  CHECK(contains(here.done("bake in a.obj --simplify 0.1"), "8 triangles to 2,"));
  CHECK(contains(here.done("bake in b.obj --simplify 0.1 --scale 10"), "8 triangles to 4,"));
}

TEST_CASE("an NNL level's flags survive simplifying") {
  const workspace here;
  here.write("in", two_floors());
  here.done("bake in fine.nnl --flags lawn=grass --flags pond=water");
  here.done("bake fine.nnl coarse.nnl --simplify 0.01");
  const std::string bytes = here.read("coarse.nnl");
  const auto level = collidra::decode_nnl(bytes.data(), bytes.size());
  REQUIRE(level.has_value());
  REQUIRE(level->faces.size() == 4);
  const auto mesh = level->mesh();
  for (std::size_t id = 0; id < 4; ++id) {
    float x = 0;
    for (const std::uint32_t point : mesh.triangle(id)) x += mesh.point(point).x / 3;
    CHECK(level->faces[id].flags.surface ==
          (x < 4 ? collidra::nnl_surface::grass : collidra::nnl_surface::water));
  }
}

}  // namespace simplify_tool_test
