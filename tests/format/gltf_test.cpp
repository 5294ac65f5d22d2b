// What a glTF's geometry comes out as.
#include <collidra/format/instanced_model.hpp>

#include <string>
#include <vector>

#include "../support/failing_allocations.hpp"
#include "sample_gltf.hpp"
#include "sample_text.hpp"

namespace gltf_test {

using namespace collidra;
using namespace sample_text;
using sample_gltf::bytes_of, sample_gltf::chunk, sample_gltf::file, sample_gltf::glb_of;
using floats = std::vector<float>;
using indices = std::vector<std::uint32_t>;

/// The coordinates of every triangle's corners.
floats corners_in(const std::string& bytes) {
  const auto read = read_valid(bytes);
  floats all;
  for (std::size_t id = 0; id < read.mesh().triangle_count(); ++id) {
    for (const std::uint32_t number : read.mesh().triangle(id)) {
      const vec3<float> p = read.mesh().point(number);
      all.insert(all.end(), {p.x, p.y, p.z});
    }
  }
  return all;
}

floats corners_in(const file& source) { return corners_in(source.glb()); }

indices indices_in(const file& source) {
  const auto read = read_valid(source.glb());
  indices all;
  for (std::size_t id = 0; id < read.mesh().triangle_count(); ++id) {
    for (const std::uint32_t number : read.mesh().triangle(id)) all.push_back(number);
  }
  return all;
}

std::string names_in(const file& source) {
  const auto read = read_valid(source.text());
  std::string all;
  for (const model_part& part : read.parts()) all.append(part.name).append(";");
  return all;
}

const floats plain = {1, 0, 0, 0, 2, 0, 0, 0, 3};

TEST_CASE("glTF and GLB are told by content, however they are saved") {
  const file source;
  const std::string text = source.text(), json = chunk("JSON", source.json(""));
  const std::string binary = chunk({"BIN\0", 4}, source.binary);
  CHECK(read_valid(text).format() == model_format::gltf);
  CHECK(read_valid(source.glb()).format() == model_format::glb);
  const std::string with_unknown_chunk = glb_of(json + chunk("ODD!", "x") + binary);
  for (const std::string& bytes :
       {text, "\xEF\xBB\xBF \r\n" + text + "\n", utf16(widened(text), byte_order::big),
        replaced(text, "\n", "\r\n\t"), replaced(text, "/", "\\/"), replaced(text, "==", ""),
        replaced(text, "application/octet-stream", ""), replaced(text, ":3}", ":0.3E+1}"),
        replaced(text, "\"count\"", R"("count":9,"min":[NaN],"sparse":null,"\u0063ount")"),
        source.glb() + "past the end", with_unknown_chunk,
        glb_of(chunk("JSON", "\xEF\xBB\xBF" + source.json("") + '\0') + binary),
        glb_of(chunk("JSON", text))}) {
    CHECK(corners_in(bytes) == plain);
  }
}

TEST_CASE("the last duplicate key wins in a large JSON object too") {
  std::string node = "'name':'first','mesh':0";
  for (char key = 'z'; key >= 'a'; --key) node += std::string(",'name':'early','") + key + "\\n':0";
  CHECK(names_in(file().with("nodes", "[{" + node + ",'name':'last','zz':{}}]")) == "last;");
}

TEST_CASE("a glTF buffer in base64 may have any length") {
  for (std::size_t spare = 0; spare < 3; ++spare) {
    file source;
    source.add_view(std::string(spare, '\xFF')).add<std::uint8_t>({2, 0, 1}, "SCALAR", 5121);
    source.with_primitive("'attributes':{'POSITION':0},'indices':1");
    CHECK(corners_in(source.text()) == floats{0, 0, 3, 1, 0, 0, 0, 2, 0});
  }
}

TEST_CASE("glTF accessors: strides, integers and sparse values") {
  const auto second = [](file source) {
    return corners_in(source.with_primitive("'attributes':{'POSITION':1}"));
  };
  const std::string normalized = ",'normalized':true";
  const std::vector<std::int8_t> small = {-128, -127, 127, 0, 0, 0, 0, 0, 0};
  CHECK(second(file().add(small, "VEC3", 5120)) == floats{-128, -127, 127, 0, 0, 0, 0, 0, 0});
  CHECK(second(file().add(small, "VEC3", 5120, normalized)) == floats{-1, -1, 1, 0, 0, 0, 0, 0, 0});
  CHECK(second(file().add<std::uint8_t>({255, 51, 0, 0, 0, 0, 0, 0, 0}, "VEC3", 5121,
                                        normalized)) == floats{1, 0.2F, 0, 0, 0, 0, 0, 0, 0});
  CHECK(second(file().add<std::int16_t>({-32768, 32767, 0, 0, 0, 0, 0, 0, 0}, "VEC3", 5122,
                                        normalized)) == floats{-1, 1, 0, 0, 0, 0, 0, 0, 0});
  CHECK(second(file().add<std::uint16_t>({65535, 13107, 0, 0, 0, 0, 0, 0, 0}, "VEC3", 5123,
                                         normalized)) == floats{1, 0.2F, 0, 0, 0, 0, 0, 0, 0});

  // The last element has no padding.
  file strided;
  strided.add_view({9, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9}, ",'byteStride':4");
  strided.add_view({0, 2}).add_view({10, 11, 12, 13, 14, 15}, ",'byteStride':4");
  const std::string type = "'type':'VEC3','componentType':5121,'count':3";
  const std::string view = ",'bufferView':1,'byteOffset':1";
  const std::string sparse =
      ",'sparse':{'count':2,'indices':{'bufferView':2,'componentType':5121},'values':{'bufferView':"
      "3}}";
  const auto with = [&](const std::string& more) {
    return second(file(strided).append("accessors", type + more));
  };
  CHECK(with(view) == floats{1, 2, 3, 4, 5, 6, 7, 8, 9});
  CHECK(with(view + sparse) == floats{10, 11, 12, 4, 5, 6, 13, 14, 15});
  CHECK(with(sparse) == floats{10, 11, 12, 0, 0, 0, 13, 14, 15});
  CHECK(with("") == floats(9, 0));
}

TEST_CASE("glTF primitives: modes and indices") {
  const auto in_mode = [](int mode) {
    return indices_in(
        file(floats(18, 0))
            .with_primitive("'attributes':{'POSITION':0},'mode':" + std::to_string(mode)));
  };
  CHECK(in_mode(4) == indices{0, 1, 2, 3, 4, 5});
  CHECK(in_mode(5) == indices{0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4});
  CHECK(in_mode(6) == indices{1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0});
  for (int mode = 0; mode < 4; ++mode) CHECK(in_mode(mode).empty());
  CHECK(names_in(file().with_primitive("'attributes':{'NORMAL':0}")).empty());

  indices list, expected;
  for (std::uint32_t i = 0; i < 39; ++i) list.push_back(i * i % 7);
  for (const std::uint32_t first : {0U, 7U}) {
    for (const std::uint32_t index : list) expected.push_back(first + index);
  }
  file source(floats(21, 0));
  source.add(list, "SCALAR", 5125);
  source.add(std::vector<std::uint16_t>(list.begin(), list.end()), "SCALAR", 5123);
  source.with_primitive(
      "'attributes':{'POSITION':0},'indices':1},{'attributes':{'POSITION':0},'indices':2");
  CHECK(indices_in(source) == expected);
}

TEST_CASE("a glTF's point cloud is read on request, where its node places it") {
  const std::string bytes = file()
                                .with_primitive("'attributes':{'POSITION':0},'mode':0")
                                .with("nodes", "[{'mesh':0,'translation':[5,0,0]}]")
                                .glb();
  const auto plain_read = read_valid(bytes);
  CHECK(plain_read.parts().empty());
  read_options options;
  options.keep_gltf_points = true;
  const auto cloud = read_model(bytes.data(), bytes.size(), options);
  REQUIRE(cloud);
  CHECK(cloud->mesh().triangle_count() == 0);
  REQUIRE(cloud->mesh().point_count() == 3);
  CHECK(cloud->mesh().point(2) == vec3<float>{5, 0, 3});
}

TEST_CASE("each glTF triangle keeps its primitive's material") {
  std::string primitives = "'attributes':{'POSITION':0},'material':1";
  for (const char* material : {"null", "0", "2"})
    primitives.append("},{'attributes':{'POSITION':0},'material':").append(material);
  const auto read = read_valid(
      file().with_primitive(primitives).with("materials", "[{'name':'wood'},{'name':7}]").glb());
  REQUIRE(read.materials().size() == 2);
  CHECK(read.materials()[0].name == "wood");
  CHECK(read.materials()[1].name.empty());
  CHECK(read.parts()[0].material == 1);
  const indices found{read.triangle_material(0), read.triangle_material(1),
                      read.triangle_material(2), read.triangle_material(3)};
  CHECK(found == indices{1, no_material, 0, no_material});
}

TEST_CASE("glTF scenes: which nodes are read, in what order, and by what name") {
  file source;
  source.with("nodes",
              "[{'mesh':0,'name':'a','children':[3,1]},{'mesh':0},{'mesh':0,'name':'c'},"
              R"({'mesh':0,'name':'\u00e9\ud83d\ude00\ud83d\t','children':[4]},{'name':'empty'}])");
  const std::string odd = "\xC3\xA9\xF0\x9F\x98\x80\xEF\xBF\xBD\t;";
  CHECK(names_in(source) == "a;" + odd + "mesh;c;");
  CHECK(names_in(source.with("scenes", "[{'nodes':[2,3]},{}]")) == "c;" + odd);
  CHECK(names_in(source.with("scene", "1")).empty());
}

TEST_CASE("glTF transforms compose, and a mirror reverses the winding") {
  const auto placed = [](const std::string& nodes) {
    return corners_in(file().with("nodes", nodes));
  };
  // The quaternion is a quarter turn about z, of length other than 1.
  CHECK(placed("[{'mesh':0,'translation':[10,0,0],'rotation':[0,0,3,3],'scale':[2,1,1]}]") ==
        floats{10, 2, 0, 8, 0, 0, 10, 0, 3});
  CHECK(placed("[{'children':[1],'matrix':[0,1,0,0,-1,0,0,0,0,0,1,0,0,0,5,1]},"
               "{'mesh':0,'translation':[1,0,0]}]") == floats{0, 2, 5, -2, 1, 5, 0, 1, 8});
  CHECK(placed("[{'mesh':0,'scale':[-1,1,1]}]") == floats{-1, 0, 0, 0, 0, 3, 0, 2, 0});
  CHECK(placed("[{'children':[1],'scale':[1,-1,1]},{'mesh':0,'scale':[-1,1,1]}]") ==
        floats{-1, 0, 0, 0, -2, 0, 0, 0, 3});
  CHECK(
      placed(
          "[{'children':[1],'translation':[1e9,0,0]},{'mesh':0,'translation':[-999999999,0,0]}]") ==
      floats{2, 0, 0, 1, 2, 0, 1, 0, 3});
  CHECK(corners_in(file()
                       .with("nodes", "[{'children':[1],'scale':[5,5,5]},{'mesh':0}]")
                       .with("scenes", "[{'nodes':[1]}]")) == plain);
}

TEST_CASE("a glTF's chain of nodes may be of any length") {
  std::string nodes = "[";
  for (int i = 1; i <= 5000; ++i) nodes += "{'children':[" + std::to_string(i) + "]},";
  CHECK(corners_in(file().with("nodes", nodes + "{'mesh':0}]")) == plain);
}

/// A mesh placed by two rows of a node, by a second node, and morphed by a third.
file instanced_sample() {
  file source;
  source.add<float>({0, 0, 1, 0, 0, 2}, "VEC3", 5126).add<float>({1, 1, 1, -1, 1, 1}, "VEC3", 5126);
  source.add<std::int8_t>({0, 0, 127, 0, 0, 0, 0, 127}, "VEC4", 5120, ",'normalized':true");
  source.with("meshes",
              "[{'name':'kit\\u0021','primitives':[{'attributes':{'POSITION':0},'targets':[{'"
              "POSITION':0}]}]}]");
  return source.with(
      "nodes",
      "[{'mesh':0,'name':'rows','scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':"
      "{'attributes':{'TRANSLATION':1,'SCALE':2,'ROTATION':3}}}},"
      "{'mesh':0,'weights':[1]},{'mesh':0,'name':'last'}]");
}

TEST_CASE("glTF instances are flattened, or kept as placements of shared meshes") {
  const std::string bytes = instanced_sample().glb();
  CHECK(corners_in(bytes) == floats{-2, 0, 2, 0, -4, 2, 0, 0, 8, -2, 0, 4, 0, 0, 10, 0, 4, 4,
                                    2,  0, 0, 0, 4,  0, 0, 0, 6, 1,  0, 0, 0, 2, 0,  0, 0, 3});
  const auto level = read_instanced_model(bytes.data(), bytes.size());
  REQUIRE(level.has_value());
  REQUIRE(level->mesh_count() == 2);
  CHECK(level->mesh_name(0) == "kit!");
  CHECK(level->mesh(0).point(2) == vec3<float>{0, 0, 3});
  CHECK(level->mesh(1).point(2) == vec3<float>{0, 0, 6});
  CHECK(level->mesh(1).triangle(0) == triangle_indices{0, 1, 2});
  std::string summary;
  for (const auto& placed : level->placements()) {
    summary.append(placed.name).append(std::to_string(placed.mesh));
  }
  REQUIRE(summary == "rows0rows0kit!1last0");
  CHECK(transform_point(level->placements()[1].transform, vec3<float>{1, 2, 3}) ==
        vec3<float>{-2, 4, 10});
}

TEST_CASE("a format without instances gives each part as a mesh in place") {
  const std::string obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 7\no a\nf 1 2 3\no b\nf 4 2 1\n";
  const auto level = read_instanced_model(obj.data(), obj.size());
  REQUIRE(level.has_value());
  REQUIRE(level->placements().size() == 2);
  const auto& second = level->placements()[1];
  CHECK(second.name == "b");
  const auto mesh = level->mesh(second.mesh);
  REQUIRE(mesh.triangle(0) == triangle_indices{2, 1, 0});
  CHECK(transform_point(second.transform, mesh.point(2)) == vec3<float>{0, 0, 7});
}

/// Point 0 follows joint 0, point 1 both joints through two sets, and point 2 neither.
file skinned_sample() {
  file source;
  source.add<std::uint8_t>({0, 9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 0}, "VEC4", 5121);
  source.add<float>({2, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0}, "VEC4", 5126);
  source.add<std::uint16_t>({0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0}, "VEC4", 5123);
  source.add<float>({0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0}, "VEC4", 5126);
  source.add<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1,
                     2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 4, 1},
                    "MAT4", 5126);
  source.with(
      "meshes",
      "[{'weights':[0,1],'primitives':[{'targets':[{'POSITION':0},{'POSITION':0}],'attributes':"
      "{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4}}]}]");
  source.with("skins", "[{'joints':[1,2],'inverseBindMatrices':5}]");
  source.with("scenes", "[{'nodes':[0]}]");
  return source.with("nodes",
                     "[{'mesh':0,'skin':0,'translation':[100,0,0]},{'translation':[4,0,0]},"
                     "{'translation':[0,8,0]}]");
}

TEST_CASE("glTF points are morphed, then skinned") {
  const std::string text = skinned_sample().text();
  // Point 1 is morphed to (0, 4, 0), and is then ((4, 4, 0) + 3 (0, 16, 4)) / 4.
  CHECK(corners_in(text) == floats{6, 0, 0, 1, 13, 3, 100, 0, 6});
  CHECK(corners_in(replaced(text, ",\"inverseBindMatrices\":5", "")) ==
        floats{6, 0, 0, 1, 10, 0, 100, 0, 6});
  CHECK(corners_in(replaced(text, "\"skin\":0", "\"weights\":[0.5,0]")) ==
        floats{101.5F, 0, 0, 100, 3, 0, 100, 0, 4.5F});
  CHECK(corners_in(replaced(text, "\"translation\"", "\"scale\":[1,1,-1],\"translation\"")) ==
        floats{6, 0, 0, 100, 0, -6, 1, 13, -3});
  CHECK(refusal_of(replaced(text, "[1,2]", "[1]")).code == errc::bad_index);
  CHECK(refusal_of(replaced(text, "[1,2]", "[1,2,1]")).code == errc::count_mismatch);
  CHECK(refusal_of(replaced(text, "\"WEIGHTS_1\"", "\"OTHER\"")).code == errc::malformed);
}

TEST_CASE("glTF is read with the host's vector and allocator") {
  for (const std::string& bytes : {instanced_sample().text(), skinned_sample().glb()}) {
    support::fail_each_allocation([&](const auto& allocator) {
      return read_model<double[3]>(bytes.data(), bytes.size(), allocator);
    });
    support::fail_each_allocation([&](const auto& allocator) {
      return read_instanced_model<double[3]>(bytes.data(), bytes.size(), {}, allocator);
    });
  }
}

}  // namespace gltf_test
