#include <collidra/format/nnl.hpp>

#include <string>
#include <utility>
#include <vector>

#include "workspace.hpp"

namespace convert_test {

using namespace tool_test;

// Sides of 1, 2 and 3 along x, y and z.
constexpr const char* wedge =
    "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n";

constexpr const char* yard =
    "o UCX_floor\nv 0 0 0\nv 0 0 40\nv 40 0 0\nf 1 2 3\n"
    "o UCX_t\xC3\xBCr\nv 0 0 0\nv 40 0 0\nv 0 9 0\nf 4 5 6\n"
    "o wood\nv 0 9 0\nv 9 9 0\nv 0 9 9\nf 7 8 9\n";

TEST_CASE("every output is saved with the guard, under any name") {
  const workspace here;
  here.write("k\xC3\xA4se.stl", wedge);
  const std::pair<std::string, std::string> outputs[] = {{"\xE5\xB2\xA9.b3collider", "b3collider"},
                                                         {"\xE5\xB2\xA9.OBJ", "obj"},
                                                         {"a.stl", "stl"},
                                                         {"b.stl --text", "stl"},
                                                         {"a.dat", "dat"},
                                                         {"a.ply", "ply"},
                                                         {"a.glb", "glb"},
                                                         {"b.glb --format obj", "obj"},
                                                         {"a.nnl", "nnl"},
                                                         {"a.ase --format nnl", "nnl"},
                                                         {"a.png --size 4", ""}};
  for (const auto& [target, format] : outputs) {
    const std::string line = (format.empty() ? "view" : "bake") + (" k\xC3\xA4se.stl " + target);
    const std::string name = target.substr(0, target.find(' '));
    const std::string said = here.done(line);
    const std::string replace = " --replace " + said.substr(said.size() - 65, 64);
    here.fails(1, line, "(use" + replace + ')');
    here.done(line + replace);
    if (!format.empty()) {
      const json report = here.inspect(name);
      CHECK(report.at("/format").text == format);
      CHECK(report.at("/volume").number == Approx(1));
    }
    here.write(name, "someone's work");
    here.fails(1, line + replace, "has changed");
    CHECK(here.read(name) == "someone's work");
  }
}

TEST_CASE("STL is binary unless text is asked for, and no name breaks a file") {
  const workspace here;
  here.write("in", as_ase(support::quad(), "a\x1b[2J # \\"));
  here.done("bake in binary.stl");
  CHECK(here.read("binary.stl").size() == 84 + 2 * 50);
  for (const std::string name : {"text.stl", "text.obj"}) {
    here.done("bake in " + name + (name == "text.stl" ? " --text" : ""));
    CHECK(here.inspect(name).at("/area").number == here.inspect("in").at("/area").number);
    CHECK_FALSE(contains(here.read(name), "\x1b"));
  }
  CHECK(contains(here.read("text.stl"), "endsolid"));
  here.write("points", as_ase({support::quad().points, {}}));
  here.fails(1, "bake points out.stl", "there are no triangles");
}

TEST_CASE("bake writes GLB by extension or by flag, with the objects' names") {
  const workspace here;
  here.write("in", yard);
  here.done("bake in a.GLB");
  here.done("bake in b --format glb");
  CHECK(here.read("b").substr(0, 4) == "glTF");
  CHECK(here.inspect("b").at("/objects/1/name").text == "UCX_t\xC3\xBCr");
  CHECK(here.read("a.GLB") == here.read("b"));
  here.fails(2, "bake in c.gltf", "glb or ply");
}

TEST_CASE("a point cloud is baked as its hull, and otherwise refused with that advice") {
  const workspace here;
  here.write("ply",
             "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\n"
             "property float z\nend_header\n0 0 0\n1 0 0\n0 2 0\n0 0 3\n.1 .1 .1\n");
  here.write("obj", "v 0 0 0\nv 1 0 0\nv 0 2 0\nv 0 0 3\nv .1 .1 .1\n");
  for (const std::string line : {"bake ply ", "bake obj "}) {
    for (const char* output : {"out", "out.nnl", "out.glb", "out.ply --scale 2"}) {
      here.fails(1, line + output, "--hull");
    }
    const std::string name = here.new_name();
    CHECK(contains(here.done(line + name + " --hull"), "4 points, 4 triangles"));
    CHECK(here.inspect(name).at("/volume").number == Approx(1));
    CHECK(contains(here.done(line + here.new_name() + " --hull --clean"), "4 points"));
  }
}

TEST_CASE("bake turns and scales, and a mirror keeps faces outward") {
  const workspace here;
  here.write("in", wedge);
  here.done("bake in turned --axes x,z,-y --scale 2");
  const json turned = here.inspect("turned");
  CHECK(turned.at("/max/1").number == 6);
  CHECK(turned.at("/min/2").number == -4);
  CHECK(turned.at("/volume").number == Approx(8));
  here.done("bake in mirrored.obj --axes -Y,+X,-z");
  CHECK(here.inspect("mirrored.obj").at("/min/0").number == -2);
  CHECK(here.inspect("mirrored.obj").at("/volume").number == Approx(1));
  here.fails(1, "bake in out --scale 2e38", "collidra: in: ");
}

TEST_CASE("bake keeps the objects that a glob names") {
  const workspace here;
  here.write("in", yard);
  const std::pair<std::string, std::string> cases[] = {{"'UCX_*'", "2"},
                                                       {"'*t?r'", "1"},
                                                       {"'*oo*'", "2"},
                                                       {"'**'", "3"},
                                                       {"wood --object '*r'", "3"}};
  for (const auto& [globs, kept] : cases) {
    const std::string said = here.done("bake in " + here.new_name().append(" --object ") + globs);
    CHECK(contains(said, "kept " + kept + " of 3 objects"));
    CHECK(contains(said, "points, " + kept + " triangle"));
  }
  here.fails(1, "bake in out --object wood --object UCX", "no object is named 'UCX'");
  CHECK(contains(here.done("bake in joined --weld 0"), "joined: 6 points, 3 triangles"));
}

TEST_CASE("each cleaning step is optional, and is counted") {
  const workspace here;
  here.write(
      "in",
      as_ase({{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}, {0, 0, 3.001F}, {2, 0, 0}, {7, 7, 7}},
              {{0, 1, 2}, {0, 1, 3}, {1, 2, 3}, {2, 0, 4}, {0, 1, 3}, {0, 1, 5}}}));
  const std::pair<std::string, std::string> cases[] = {
      {"", "7 points, 6 triangles\n"},
      {"--weld 0.01", "6 points, 6 triangles\nwelded 1 point\n"},
      {"--weld 0.01 --scale 100", "7 points, 6 triangles\n"},
      {"--drop-zero-area", "7 points, 5 triangles\ndropped 1 triangle of zero area\n"},
      {"--drop-repeated", "7 points, 5 triangles\ndropped 1 repeated triangle\n"},
      {"--drop-unused", "6 points, 6 triangles\ndropped 1 unused point\n"}};
  for (const auto& [options, report] : cases) {
    const std::string said = here.done("bake in " + here.new_name().append(" ") + options);
    CHECK(contains(said, report + "sha256"));
  }
  CHECK(contains(here.done("bake in out.obj --weld 0.01 --clean"), "flipped 1 triangle\n"));
  CHECK(here.inspect("out.obj").at("/volume").number == Approx(1));
  here.fails(1, "bake in nothing.obj --weld 99", "leaves none of its 6 triangles");
}

collidra::nnl_level<> level_in(const workspace& here, const std::string& name) {
  const std::string bytes = here.read(name);
  auto level = collidra::decode_nnl(bytes.data(), bytes.size());
  REQUIRE(level);
  return std::move(*level);
}

TEST_CASE("bake sets an NNL level's shift, walls and flags") {
  const workspace here;
  here.write("in", yard);
  const auto words_of = [&](const std::string& arguments) {
    const std::string name = here.new_name() + ".nnl";
    here.done("bake " + arguments + ' ' + name);
    std::vector<unsigned> words;
    const auto level = level_in(here, name);
    for (const auto& face : level.faces) {
      words.push_back(face.flags.push_word() * 0x10000U + face.flags.surface_word());
    }
    return words;
  };
  using words = std::vector<unsigned>;
  CHECK(words_of("in") == words{0, 0x10000, 0x20000});
  CHECK(words_of("in --no-auto-walls --flags-from-names") == words{0, 0, 7});
  here.write("named",
             "o a_surf_0407_push_0001\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\no b\nf 1 2 3\n");
  CHECK(words_of("named --flags-from-names") == words{0x10407, 0});
  CHECK(contains(here.done("bake named named.nnl --flags-from-names"),
                 "found no flags in the name of 1 object"));
  CHECK(contains(here.done("bake in a.nnl --flags '*=sand' --flags '*t?r=metal+pass_camera'"),
                 "2x1x2 cells at shift 5, 1 wall triangle"));
  CHECK(words_of("a.nnl --scale 2") == words{3, 0x10409, 0x20003});
  CHECK(contains(here.done("bake in b.nnl --shift 3"), "6x2x6 cells at shift 3"));
  here.fails(1, "bake in c.nnl --flags lawn=grass", "no object is named 'lawn'");
  here.fails(1, "bake in c.nnl --shift 0 --scale 1000", "shift");
}

TEST_CASE("an NNL level keeps its wall edges until it is changed, and then says so") {
  const workspace here;
  here.write("in", yard);
  here.done("bake in plain.nnl --shift 4 --no-auto-walls --flags wood=water");
  auto level = level_in(here, "plain.nnl");
  REQUIRE(level.edges.push_back({0, 1, 0, 1, 0, {}}));
  const auto bytes = collidra::encode_nnl(level);
  REQUIRE(bytes);
  here.write("edged", {bytes->begin(), bytes->end()});
  CHECK(contains(here.done("bake edged same.nnl"), "1 wall edge\n"));
  CHECK(here.read("same.nnl") == here.read("edged"));
  CHECK(contains(here.done("bake edged other.nnl --shift 6"), "dropped 1 wall edge"));
}

TEST_CASE("each real NNL level bakes to the same bytes", "[.data]") {
  const workspace here;
  for (const std::string name : {"room", "room_manual", "terrain", "corner_cases", "edges"}) {
    const auto path = std::filesystem::absolute(support::data_path("nnl/" + name + ".bin"));
    here.done("bake --format nnl " + shell_word(path.string()) + ' ' + name);
    CHECK(here.read(name) == support::read_whole_file(path.string()));
  }
}

}  // namespace convert_test
