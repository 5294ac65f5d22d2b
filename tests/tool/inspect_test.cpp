#include <string>
#include <utility>

#include "workspace.hpp"

namespace inspect_test {

using namespace tool_test;

TEST_CASE("inspect weighs a closed mesh") {
  const workspace here;
  here.write("in", as_ase({{{0, 0, 0}, {4, 0, 0}, {1, 3, 0}, {4, 2, 6}},
                           {{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}}));
  const json report = here.inspect("in --density=2");
  CHECK(report.at("/format").text == "ase");
  CHECK(report.at("/closed").text == "true");
  const std::pair<const char*, double> numbers[] = {
      {"/points", 4},          {"/triangles", 4},      {"/min/1", 0},
      {"/max/2", 6},           {"/volume", 12},        {"/mass", 24},
      {"/center/0", 2.25},     {"/center/1", 1.25},    {"/center/2", 1.5},
      {"/inertia/0/0", 40.5},  {"/inertia/0/1", 0.3},  {"/inertia/0/2", -12.6},
      {"/inertia/1/0", 0.3},   {"/inertia/1/1", 47.7}, {"/inertia/1/2", -5.4},
      {"/inertia/2/0", -12.6}, {"/inertia/2/1", -5.4}, {"/inertia/2/2", 23.4}};
  for (const auto& [path, value] : numbers) {
    CHECK(report.at(path).number == Approx(value).epsilon(1e-12));
  }
  CHECK(contains(here.done("inspect in"), "mass        12 at density 1\n"));
  here.fails(1, "inspect in --density 1e308", "in: the mass is outside the range");
}

TEST_CASE("inspect says why a mesh is not weighed, and gives no number") {
  const workspace here;
  const auto check_unweighed = [&](const support::test_mesh<>& mesh, const char* closed,
                                   const char* reason) {
    here.write("in", as_ase(mesh));
    const json report = here.inspect("in");
    CHECK(report.at("/closed").text == closed);
    CHECK(contains(report.at("/not_weighed").text, reason));
    CHECK(report.find("volume") == nullptr);
    CHECK(report.find("mass") == nullptr);
    CHECK(contains(here.done("inspect in"), reason));
  };
  check_unweighed({}, "false", "no triangles");
  CHECK(here.inspect("in").at("/min").text == "null");
  check_unweighed(support::quad(), "false", "open");
  check_unweighed(support::moved<float>(support::unit_cube(), -1), "true", "inside out");
  auto cube = support::unit_cube();
  std::swap(cube.triangles[0][0], cube.triangles[0][1]);
  check_unweighed(cube, "false", "inconsistent");
  check_unweighed({support::quad().points, {}}, "false", "the hull has no volume: it is flat");

  auto apart = support::unit_cube();
  const auto inward = support::moved<float>(support::unit_cube(), -0.5, {9, 0, 0});
  for (std::size_t id = 0; id < inward.triangles.size(); ++id) {
    apart.add(inward.corner(id, 0), inward.corner(id, 1), inward.corner(id, 2));
  }
  check_unweighed(apart, "true", "no solid has this mesh's inertia");
}

TEST_CASE("inspect gives principal moments, and weighs bare points as their hull") {
  const workspace here;
  auto brick = support::unit_cube();
  for (auto& p : brick.points) p = {p.x, 2 * p.y, 3 * p.z};
  const bool is_bare = GENERATE(false, true);
  if (is_bare) brick.triangles.clear();
  here.write("in.ase", as_ase(brick));
  here.done("bake in.ase in");

  const json report = here.inspect("in --density 2");
  CHECK(report.at("/weighed_as").text == (is_bare ? "hull" : "mesh"));
  CHECK(report.at("/closed").text == (is_bare ? "false" : "true"));
  CHECK(report.at("/mass").number == Approx(12));
  CHECK(report.at("/principal_moments/0").number == Approx(5));
  CHECK(report.at("/principal_moments/2").number == Approx(13));
  CHECK(report["principal_rotation"].items.size() == 4);
  const std::string table = here.done("inspect in --density 2");
  CHECK(contains(table, "principal   5 10 13\n"));
  CHECK(contains(table, "weighed as  the convex hull") == is_bare);
}

TEST_CASE("inspect says how far from closed a mesh is, and its advice works") {
  const workspace here;
  const auto check_mended = [&](const support::test_mesh<>& mesh, const std::string& options) {
    here.write("in", as_ase(mesh));
    CHECK(here.inspect("in").at("/mended_by").text == options);
    CHECK(contains(here.done("inspect in"), "to mend     bake with " + options + "\n"));
    const std::string name = here.new_name();
    here.done("bake in " + name + " " + options);
    CHECK(here.inspect(name).at("/volume").number == Approx(1));
  };
  auto cube = support::unit_cube();
  cube.triangles.push_back(cube.triangles[0]);
  check_mended(cube, "--drop-repeated");
  check_mended(support::moved<float>(support::unit_cube(), -1), "--fix-winding");
  cube.triangles.resize(10);
  check_mended(support::moved<float>(cube, -1), "--close-holes --fix-winding");
  auto twice = cube;
  twice.triangles.insert(twice.triangles.end(), cube.triangles.begin(), cube.triangles.end());
  check_mended(twice, "--drop-repeated --close-holes");
  check_mended(cube, "--close-holes");

  const json report = here.inspect("in");
  CHECK(report.at("/open_edges").number == 4);
  CHECK(report.at("/open_length").number == 4);
  CHECK(report.at("/holes").number == 1);
  CHECK(report.at("/missing_area").number == 1);
  CHECK(contains(here.done("bake in a --close-holes"), "1 hole with 2 triangles of area 1\n"));
  CHECK(contains(here.done("bake in b --close-holes --max-hole-area 0.9"), "left 1 hole open"));
  CHECK(contains(here.done("bake in c --clean"), " 10 triangles"));
  here.fails(2, "bake in d --max-hole-area 1", "needs --close-holes");
  here.fails(2, "bake in d --close-holes --max-hole-area -1", "zero or more");
}

TEST_CASE("inspect's advice leaves nothing inside out, and mends a part that another continues") {
  const workspace here;
  auto box = support::unit_cube(), lid = box;
  box.triangles.resize(10);
  lid.triangles.erase(lid.triangles.begin(), lid.triangles.begin() + 10);
  here.write("in",
             as_ase(box, "box") +
                 as_ase(support::moved<float>(support::unit_cube(), -0.5, {2, 1, 1}), "small"));
  CHECK(here.inspect("in").at("/mended_by").text == "--close-holes --fix-winding");
  CHECK(here.inspect("in --parts").at("/objects/0/mended_by").text == "--close-holes");
  here.done("bake in a --close-holes --fix-winding");
  CHECK(here.inspect("a").at("/volume").number == Approx(1.125));

  here.write("two", as_ase(box, "a $box") + as_ase(lid, "lid"));
  const std::string options = here.inspect("two --parts").at("/objects/0/mended_by").text;
  CHECK(options == "--object \"a ?box\" --close-holes");
  here.done("bake two b " + options);
  CHECK(here.inspect("b").at("/volume").number == Approx(1));
}

TEST_CASE("inspect weighs part by part, and as a sheet") {
  const workspace here;
  here.write("in", as_ase(support::quad(), "floor") + as_ase(support::unit_cube(), "crate"));
  const json report = here.inspect("in --parts --density 3");
  CHECK(report.at("/objects/0/mended_by").text == "null");
  CHECK(report.at("/objects/1/mass").number == Approx(3));
  CHECK(contains(here.done("inspect in --parts"), "--thickness weighs it as a sheet"));
  const json sheet = here.inspect("in --thickness 0.5");
  CHECK(sheet.at("/weighed_as").text == "shell");
  CHECK(sheet.at("/closed").text == "false");
  CHECK(sheet.at("/mass").number == Approx((16 + 6) * 0.5));
  here.fails(2, "inspect in --thickness 0", "above zero");
}

TEST_CASE("inspect lists the sample level's objects") {
  const json report = workspace().inspect(shell_word(COLLIDRA_SAMPLE_LEVEL));
  CHECK(report.at("/objects/3/name").text == "bench");
  CHECK(report.at("/objects/3/triangles").number == 20);
  CHECK(report.at("/triangles").number == 42);
}

TEST_CASE("no name breaks the JSON or reaches the terminal as a control") {
  const struct {
    const char *name, *in_json, *in_text;
  } cases[] = {{"a\\b", R"(a\\b)", "a\\b"},
               {"\x1b[2J\t", R"(\u001b[2J\u0009)", R"(\x1b[2J\x09)"},
               {"t\xC3\xBCr \xF0\x9F\x9A\xAA", "t\xC3\xBCr \xF0\x9F\x9A\xAA", "t\xC3\xBCr"},
               {"t\xFCr\xE2\x82", R"(t\u00fcr\u00e2\u0082)", R"(t\xfcr\xe2\x82)"},
               {"\xC2\x9B", R"(\u009b)", R"(\xc2\x9b)"},
               {"\xC0\xAF\xED\xA0\x80", R"(\u00c0\u00af\u00ed\u00a0\u0080)", R"(\xc0\xaf\xed)"}};
  const workspace here;
  for (const auto& each : cases) {
    here.write("in", as_ase(support::quad(), each.name));
    CHECK(here.inspect("in").at("/objects/0/name").escaped == each.in_json);
    CHECK(contains(here.done("inspect in"), each.in_text));
  }
}

}  // namespace inspect_test
