#include <string>

#include "../format/sample_gltf.hpp"
#include "workspace.hpp"

namespace gltf_test {

using namespace tool_test;

TEST_CASE("the tool reads a glTF with its buffer, and picks its parts by name") {
  const workspace here;
  sample_gltf::file source;
  source.with("nodes",
              "[{'mesh':0,'name':'Rock'},{'mesh':0,'name':'UCX_Rock_00','translation':[5,0,0]},"
              "{'mesh':0,'name':'UCX_Rock_01','translation':[7,0,0]}]");
  here.write("in", source.json("rock.bin"));
  here.fails(1, "inspect in", "rock.bin");
  here.write("rock.bin", source.binary);
  CHECK(here.inspect("in").at("/format").text == "gltf");

  here.done("bake in out.glb --object 'UCX_*'");
  const json report = here.inspect("out.glb");
  CHECK(report.at("/format").text == "glb");
  CHECK(report.at("/triangles").number == 2);
  CHECK(report.at("/min/0").number == 5);
  CHECK(report.at("/objects/1/name").text == "UCX_Rock_01");
}

TEST_CASE("the example fills a scene from a real level", "[.data]") {
  const outcome got =
      workspace().run(COLLIDRA_INSTANCED_LEVEL,
                      shell_word(support::data_path("meshes/gltf/proto-level-shared.glb")));
  CAPTURE(got.out, got.err);
  CHECK(got.status == 0);
  CHECK(contains(got.out, "348 placements of 63 meshes\n348 rays hit"));
}

}  // namespace gltf_test
