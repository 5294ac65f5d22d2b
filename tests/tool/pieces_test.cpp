#include <collidra/format/read_model.hpp>
#include <collidra/generate/pieces.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "png_reader.hpp"
#include "workspace.hpp"

namespace pieces_test {

using namespace tool_test;
using vec = collidra::vec3<float>;
using names = std::vector<std::string>;

// An L of volume 3, one unit thick.
constexpr const char* bracket =
    "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\n"
    "v 0 0 1\nv 2 0 1\nv 2 1 1\nv 1 1 1\nv 1 2 1\nv 0 2 1\n"
    "f 6 5 4 3 2 1\nf 7 8 9 10 11 12\nf 1 2 8 7\nf 2 3 9 8\nf 3 4 10 9\nf 4 5 11 10\n"
    "f 5 6 12 11\nf 6 1 7 12\n";

collidra::model<vec> model_in(const workspace& here, const std::string& name) {
  const std::string bytes = here.read(name);
  auto model = collidra::read_model<vec>(bytes.data(), bytes.size());
  REQUIRE(model.has_value());
  return std::move(*model);
}

names names_from(const workspace& here, const std::string& arguments, const std::string& format) {
  const std::string out = here.new_name() + '.' + format;
  here.done("bake " + arguments + ' ' + out);
  const auto model = model_in(here, out);
  names found;
  for (const auto& part : model.parts()) found.emplace_back(part.name);
  return found;
}

/// Whether each of `points` is behind every triangle of `mesh`.
bool holds(const collidra::mesh_view<vec>& mesh, const collidra::mesh_view<vec>& points) {
  const auto wide = [](const vec& p) { return support::dvec3{p.x, p.y, p.z}; };
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    const auto [a, b, c] = mesh.triangle(id);
    const auto from = wide(mesh.point(a));
    const auto normal = cross(wide(mesh.point(b)) - from, wide(mesh.point(c)) - from);
    for (std::size_t i = 0; i < points.point_count(); ++i) {
      if (dot(normal, wide(points.point(i)) - from) > 0) return false;
    }
  }
  return true;
}

TEST_CASE("baked pieces keep points of their own, and come back as hulls") {
  const workspace here;
  here.write("in", bracket);
  const std::string said = here.done("bake in out --scale 10 --weld 0 --pieces 8 --tolerance 0.1");
  CHECK(contains(said, "error "));
  const auto saved = model_in(here, "out");
  const auto hulls = collidra::build_hulls(saved.mesh());
  REQUIRE(hulls.has_value());
  CHECK(contains(said, std::to_string(hulls->size()) + " convex pieces"));
  CHECK(hulls->size() < 8);
  CHECK(std::abs(collidra::mass_of_union(*hulls, 1)->volume - 3000) < 30);

  CHECK(contains(here.done("bake in one --pieces 1 --tolerance 0.01"),
                 "was not reached; allow more --pieces\n"));
  CHECK_FALSE(contains(said, "taken as solid"));
  here.done("bake in few --pieces 1 --max-points 8 --enclose");
  const auto few = model_in(here, "few"), source = model_in(here, "in");
  CHECK(few.mesh().point_count() <= 8);
  CHECK(holds(few.mesh(), source.mesh()));
}

TEST_CASE("colliders are named as the engine expects") {
  const workspace here;
  here.write("step.obj", bracket);
  here.write("named", std::string("o Shelf\n") + bracket);
  CHECK(names_from(here, "step.obj --pieces 2", "obj") == names{"step_00", "step_01"});
  CHECK(names_from(here, "named --pieces 2 --names unreal", "glb") ==
        names{"Shelf", "UCX_Shelf_00", "UCX_Shelf_01"});
  CHECK(names_from(here, "./step.obj --hull --names unreal", "obj") ==
        names{"step", "UCX_step_00"});
  CHECK(names_from(here, "named --fit box --names unreal", "glb").back() == "UBX_Shelf_00");
  CHECK(names_from(here, "named --fit sphere --names unreal", "glb").back() == "USP_Shelf_00");
  CHECK(names_from(here, "named --fit capsule --names unreal", "glb").back() == "UCP_Shelf_00");
  CHECK(names_from(here, "named --hull --names godot", "glb") == names{"Shelf_00-convcolonly"});
  CHECK(names_from(here, "named --names godot", "glb") == names{"Shelf-colonly"});
}

TEST_CASE("names survive dots in the file's name, and a second bake") {
  const workspace here;
  here.write("rock.001.obj", bracket);
  here.done("bake rock.001.obj godot.obj --names godot");
  CHECK(names_from(here, "godot.obj --names godot", "obj") == names{"rock.001-colonly"});
  here.done("bake rock.001.obj unreal.obj --hull --names unreal");
  here.done("bake unreal.obj again.obj --fit box --names unreal");
  const auto again = model_in(here, "again.obj");
  REQUIRE(again.parts().size() == 2);
  CHECK(again.parts()[0].triangle_count == 20);
  CHECK(again.parts()[1].name == "UBX_rock.001_00");
}

TEST_CASE("bake says when it fills a room or a bin") {
  const workspace here;
  auto cube = support::unit_cube();
  here.write("room", as_ase(support::moved<float>(cube, -1)));
  cube.triangles.resize(10);
  here.write("bin", as_ase(cube));
  CHECK(contains(here.done("bake room a --pieces 4"), "taken as solid"));
  CHECK(contains(here.done("bake bin b --pieces 4"), "taken as solid"));
}

TEST_CASE("a fitted shape is printed, and its mesh holds the source") {
  const workspace here;
  here.write("cube", as_ase(support::unit_cube()));
  CHECK(contains(here.done("bake cube best --fit best --scale 4"),
                 "box: center 2,2,2, half extents 2,2,2, rotation 0,0,0,1"));
  CHECK(std::abs(here.inspect("best")["volume"].number - 64) < 1e-12);
  here.write("ball", as_ase(support::rough_ball(2, 0, 1)));
  CHECK(contains(here.done("bake ball round --fit best"), "sphere: center"));

  here.write("far", as_ase(support::moved<float>(support::rough_ball(1, 0.4, 2), 1, {5000, 0, 9})));
  const auto source = model_in(here, "far");
  for (const std::string shape : {"box", "sphere", "capsule"}) {
    CAPTURE(shape);
    here.done(std::string("bake far ").append(shape).append(" --fit ") + shape);
    const auto saved = model_in(here, shape);
    CHECK(holds(saved.mesh(), source.mesh()));
  }
}

TEST_CASE("bake says what flat input gives, and refuses flags that contradict each other") {
  const workspace here;
  here.write("flat", "v 0 0 0\nv 2 0 0\nv 2 1 0\nv 0 1 0\nf 1 2 3 4\n");
  here.write("line", "v 0 0 0\nv 2 0 0\nv 4 0 0\n");
  CHECK(contains(here.done("bake flat sheet --fit box"), "flat"));
  here.write("turned", "v 0.1 0.2 0.3\nv 1.1 0.9 0.4\nv 0.8 1.8 1.5\nv -0.2 1.1 1.4\nf 1 2 3 4\n");
  CHECK(contains(here.done("bake turned slanted --fit box"), "flat"));
  here.fails(2, "bake a b.stl --pieces 2", "STL cannot");
  here.fails(1, "bake line out --fit best", "is a line");
  here.fails(1, "bake flat out --pieces 4", "flat");
  for (const std::string other : {"--hull", "--fit box", "--simplify 1"}) {
    here.fails(2, "bake a b --pieces 4 " + other, "exclude each other");
  }
  here.fails(2, "bake a b --fit box --hull", "exclude each other");
  here.fails(2, "bake a b --fit box --max-points 8", "needs --hull or --pieces");
  here.fails(2, "bake a b --fit cone", "--fit needs");
  here.fails(2, "bake a b --pieces 0", "--pieces needs");
  here.fails(2, "bake a b --pieces 2 --max-points 3", "4 or more");
  here.fails(2, "bake a b --pieces 2 --tolerance -1", "--tolerance needs a distance");
  here.fails(2, "bake a b --tolerance 1", "needs --pieces");
  here.fails(2, "bake a b --enclose", "needs --pieces");
  here.fails(2, "bake a b --pieces 2 --names godot", "needs OBJ or GLB");
  here.fails(2, "bake a b.glb --names unreal", "needs --pieces, --fit or --hull");
  here.fails(2, "bake a b.glb --hull --names unity", "needs unreal or godot");
}

TEST_CASE("view tints what a collider covers, and the air that it adds") {
  const workspace here;
  here.write("in", bracket);
  here.done("bake in box.glb --fit box --names unreal");
  here.done("view in plain.png --size 20 --from z --color plain");
  here.done("view in over.png --size 20 --from z --collider box.glb");
  const png_file plain(here.read("plain.png")), over(here.read("over.png"));
  CHECK(plain.at(15, 5) == plain.at(0, 0));
  CHECK(over.at(0, 0) == plain.at(0, 0));
  CHECK(over.at(15, 5) != plain.at(15, 5));
  CHECK(over.at(5, 15) != plain.at(5, 15));
  CHECK(over.at(5, 15) != over.at(15, 5));
  here.fails(1, "view in out.png --collider missing", "missing");
  here.write("far", as_ase(support::moved<float>(support::unit_cube(), 1, {9, 0, 0})));
  here.fails(1, "view in out.png --collider far", "outside");
}

}  // namespace pieces_test
