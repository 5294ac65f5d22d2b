// Damaged, unsupported and oversized glTF, and its external buffers.
#include <collidra/format/instanced_model.hpp>

#include <limits>
#include <string>
#include <vector>

#include "../support/allocators.hpp"
#include "sample_gltf.hpp"
#include "sample_text.hpp"

namespace gltf_refusal_test {

using namespace collidra;
using namespace sample_text;
using sample_gltf::chunk, sample_gltf::file, sample_gltf::glb_of;

void check_refused(const std::string& bytes, errc code, const std::string& words) {
  INFO(words);
  const error cause = refusal_of(bytes);
  INFO(cause.message());
  CHECK(cause.code == code);
  CHECK(cause.where.unit != position_unit::none);
  CHECK(std::string(cause.message()).find(words) != std::string::npos);
}

void check_refused(const file& source, errc code, const std::string& words) {
  check_refused(source.text(), code, words);
  check_refused(source.glb(), code, words);
}

TEST_CASE("a glTF error gives its line, or its byte where lines say nothing") {
  const file source = file().with("nodes", "[{'mesh':7}]");
  CHECK(std::string(refusal_of(source.text()).message()) ==
        "line 7: 'mesh' refers to meshes[7], but there are 1");
  for (const std::string& bytes : {source.glb(), replaced(source.text(), "\n", "") + "\n"}) {
    CHECK(refusal_of(bytes).where.unit == position_unit::byte);
    CHECK(refusal_of(bytes).where.index == bytes.find("\"mesh\":7") + 7);
  }
}

TEST_CASE("a glTF cut anywhere is truncated") {
  const std::string glb = file().glb(), text = file().text();
  for (std::size_t size = 4; size < glb.size(); ++size) {
    REQUIRE(refusal_of(glb.substr(0, size)).code == errc::truncated);
  }
  for (std::size_t size = text.find(':'); size < text.size(); ++size) {
    REQUIRE(refusal_of(text.substr(0, size)).code == errc::truncated);
  }
  check_refused(glb_of(glb.substr(12, glb.size() - 13)), errc::truncated, "chunk");
  check_refused(glb_of(chunk("JSON", file().json(""))), errc::not_found, "buffer 0");
  check_refused(glb_of(chunk("JUNK", "{}")), errc::malformed, "JSON chunk");
}

TEST_CASE("a GLB that was copied as text is refused") {
  check_refused(replaced(file().glb(), "\n", "\r\n"), errc::trailing_data, "CR LF");
}

TEST_CASE("broken JSON is refused") {
  for (const char* value : {"[1,]", "[,1]", "[1 2]", "{'a'}", "{'a':1,}", "{a:1}", "[1}", "tru",
                            "'\\x'", "'\\u12g4'", "1e", ""}) {
    check_refused(file().with("extras", value), errc::malformed, "in place of");
  }
  check_refused(file().text() + "{}", errc::trailing_data, "follows");
  const auto nested = [](std::size_t depth) {
    return file().with("extras", std::string(depth, '[') + std::string(depth, ']'));
  };
  CHECK(try_read(nested(255).text()).has_value());
  check_refused(nested(256), errc::limit_exceeded, "256");
}

TEST_CASE("damaged glTF structure is refused with its cause") {
  const struct {
    const char *from, *to;
    errc code;
    const char* words;
  } edits[] = {
      {"\"count\":3", "\"count\":6", errc::truncated, "accessor 0 ends at byte 72"},
      {"\"count\":3", "\"count\":3,\"byteOffset\":9007199254740991", errc::truncated, "accessor 0"},
      {"\"count\":3", "\"count\":2", errc::malformed, "multiple of three"},
      {"\"count\":3", "\"count\":2.5", errc::malformed, "whole number"},
      {"\"count\":3", "\"count\":-3", errc::malformed, "whole number"},
      {"\"count\":3", "\"count\":\"3\"", errc::malformed, "not a number"},
      {"\"count\":3", "\"count\":4294967299", errc::limit_exceeded, "4294967299"},
      {"\"count\":3", "\"other\":3", errc::malformed, "'count' is missing"},
      {"5126", "5124", errc::malformed, "componentType"},
      {"VEC3", "VEC2", errc::malformed, "must be VEC3"},
      {"\"byteOffset\":1", "\"byteOffset\":2", errc::truncated, "buffer view 0"},
      {"\"byteOffset\":1", "\"byteStride\":8", errc::malformed, "stride of 8"},
      {"\"byteLength\":37", "\"byteLength\":38", errc::truncated, "37 of its 38"},
      {"\"buffer\":0", "\"buffer\":1", errc::bad_index, "buffers[1]"},
      {"base64,P", "base64,!", errc::malformed, "base64"},
      {";base64", "", errc::malformed, "base64"},
      {"\"attributes\"", "\"mode\":7,\"attributes\"", errc::malformed, "mode"},
      {"\"attributes\"", "\"other\"", errc::malformed, "'attributes' is missing"},
      {"\"primitives\"", "\"other\"", errc::malformed, "'primitives' is missing"},
  };
  for (const auto& [from, to, code, words] : edits) {
    check_refused(replaced(file().text(), from, to), code, words);
  }
  const auto nodes = [](const char* list) { return file().with("nodes", list); };
  check_refused(nodes("[{'children':[1]},{'children':[0]}]"), errc::malformed, "cycle");
  check_refused(nodes("[{'children':[0]}]").with("scenes", "[{'nodes':[0]}]"), errc::malformed,
                "cycle");
  check_refused(nodes("[{'children':[2]},{'children':[2]},{}]"), errc::malformed, "two parents");
  check_refused(file().with("scenes", "[{'nodes':[0,0]}]"), errc::malformed, "twice");
  check_refused(file().with("scene", "0"), errc::bad_index, "scenes[0]");
  check_refused(nodes("5"), errc::malformed, "not an array");
  check_refused(nodes("[{'scale':[1,1]}]"), errc::malformed, "2 numbers");
  check_refused(nodes("[{'mesh':0,'scale':[1,1,1e999]}]"), errc::non_finite, "scale");
  check_refused(nodes("[{'mesh':0,'rotation':[0,0,0,0]}]"), errc::non_finite, "node 0");
  check_refused(nodes("[{'mesh':0,'scale':[1,1,2e38]}]"), errc::non_finite, "point 2");
}

TEST_CASE("a bad glTF point or index is found wherever it is") {
  for (std::size_t at = 0; at < 18; ++at) {
    std::vector<float> points(18, 1);
    points[at] = std::numeric_limits<float>::infinity();
    check_refused(file(points), errc::non_finite, "point " + std::to_string(at / 3));
    std::vector<std::uint32_t> list(18, 2);
    list[at] = at % 2 == 0 ? 3 : UINT32_MAX;
    check_refused(
        file().add(list, "SCALAR", 5125).with_primitive("'attributes':{'POSITION':0},'indices':1"),
        errc::bad_index, "triangle " + std::to_string(at / 3));
  }
  check_refused(file()
                    .add<float>({0, 1, 2}, "SCALAR", 5126)
                    .with_primitive("'attributes':{'POSITION':0},'indices':1"),
                errc::malformed, "unsigned");
  for (const char* places : {"\1\1", "\2\1", "\1\3"}) {
    file source;
    source.add_view(places).with_primitive("'attributes':{'POSITION':1}");
    source.append("accessors",
                  "'type':'VEC3','componentType':5126,'count':3,'sparse':{'count':2,"
                  "'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':0}}");
    check_refused(source, errc::bad_index, "sparse index 1");
  }
}

TEST_CASE("unsupported glTF versions and extensions are named") {
  constexpr errc unsupported = errc::unsupported_format;
  check_refused(file().with("asset", "{'version':'1.0'}"), unsupported, "glTF 1.0");
  check_refused(file().with("asset", "{}").with("meshes", "{}"), unsupported, "glTF 1.0");
  check_refused(file().glb().replace(4, 1, "\1"), unsupported, "glTF 1.0");
  check_refused(file().with("asset", "{'version':'2.1','minVersion':'2.1'}"), unsupported, "2.1");
  CHECK(try_read(file().with("asset", "{'version':'2.1'}").text()).has_value());

  for (const std::string name : {"KHR_draco_mesh_compression", "EXT_meshopt_compression",
                                 "KHR_meshopt_compression", "ACME_unknown"}) {
    check_refused(file().with("extensionsRequired", "['" + name + "']"), unsupported, name);
  }
  CHECK(try_read(file()
                     .with("extensionsRequired",
                           "['KHR_materials_unlit','KHR_texture_transform','EXT_texture_webp',"
                           "'KHR_lights_punctual','KHR_node_visibility','OMI_physics_body',"
                           "'KHR_physics_rigid_bodies','KHR_implicit_shapes']")
                     .text())
            .has_value());

  file draco;
  draco.with_primitive(
      "'attributes':{'POSITION':0},'extensions':{'KHR_draco_mesh_compression':{}}");
  CHECK(try_read(draco.text()).has_value());
  check_refused(replaced(draco.text(), "\"bufferView\":0,", ""), unsupported, "KHR_draco");
  check_refused(replaced(file().json(""), "\"buffer\":0",
                         R"("buffer":0,"extensions":{"EXT_meshopt_compression":{}})"),
                unsupported, "EXT_meshopt");
}

TEST_CASE("a tiny glTF that would be enormous is refused before its geometry is allocated") {
  const auto refuses = [](const file& source, const char* words) {
    const std::string bytes = source.text();
    check_refused(bytes, errc::limit_exceeded, words);
    support::arena memory;
    CHECK_FALSE(
        read_model<double[3]>(bytes.data(), bytes.size(), support::arena_allocator<>(memory))
            .has_value());
    CHECK(memory.peak_bytes < 64000);
  };
  const auto zeros = [](const std::string& count) {
    return file()
        .append("accessors", "'type':'VEC3','componentType':5126,'count':" + count)
        .append("accessors", "'type':'SCALAR','componentType':5125,'count':" + count);
  };
  const std::string half = "60000000", large = "'attributes':{'POSITION':1}";
  refuses(zeros("4294967295").with_primitive(large), "points");
  refuses(zeros(half).with_primitive(large + "},{" + large), "points");
  refuses(zeros(half).with_primitive(large).with("nodes", "[{'mesh':0},{'mesh':0}]"), "points");
  refuses(zeros("300000000").with_primitive("'attributes':{'POSITION':0},'indices':2"),
          "triangles");
  refuses(zeros(half).with("nodes",
                           "[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':"
                           "{'attributes':{'_ID':2}}}}]"),
          "parts");
  std::string targets = "{'POSITION':1}", weights = "1";
  for (int i = 0; i < 20; ++i) targets += ",{'POSITION':1}", weights += ",1";
  refuses(zeros(half)
              .with_primitive(large + ",'targets':[" + targets + "]")
              .with("nodes", "[{'mesh':0,'weights':[" + weights + "]}]"),
          "morph targets");
}

TEST_CASE("a host lowers the glTF limits, and shared meshes count once") {
  const std::string bytes = file().with("nodes", "[{'mesh':0},{'mesh':0}]").glb();
  const auto fits = [&](const read_options& limits) {
    return read_model(bytes.data(), bytes.size(), limits).has_value();
  };
  CHECK(fits({6, 2, 2}));
  CHECK_FALSE(fits({5, 2, 2}));
  CHECK_FALSE(fits({6, 1, 2}));
  CHECK_FALSE(fits({6, 2, 1}));
  CHECK(read_instanced_model(bytes.data(), bytes.size(), {3, 1, 2}).has_value());
  CHECK_FALSE(read_instanced_model(bytes.data(), bytes.size(), {3, 1, 1}).has_value());
}

TEST_CASE("a glTF's external buffers come from the callback, by safe paths only") {
  file source;
  source.with("images", "[{'uri':'skin.png'}]").add<std::uint8_t>({0, 1, 2}, "SCALAR", 5121);
  source.with_primitive("'attributes':{'POSITION':0},'indices':1");
  const std::vector<std::uint8_t> stored(source.binary.begin(), source.binary.end());
  std::string asked;
  const auto callback = [&](std::string_view path) -> buffer_source::answer {
    asked += path;
    if (path == "lost") return error(errc::not_found, {}, "not in the pack");
    return span<const std::uint8_t>(stored);
  };
  read_options options;
  options.buffers = callback;
  const auto read = [&](const std::string& uri) {
    asked.clear();
    const std::string bytes = source.json(uri);
    return read_model(bytes.data(), bytes.size(), options);
  };

  const char* const accepted[][2] = {{"a%20b c+d%zz%2541%C3%a9%", "a b c+d%zz%41\xC3\xA9%"},
                                     {"./x//y/../z.bin", "x/z.bin"},
                                     {"x/../..z", "..z"}};
  for (const auto& [uri, path] : accepted) {
    CHECK(read(uri).has_value());
    CHECK(asked == path);
  }
  for (const char* uri : {"../a", "x/../../a", "%2e%2E%2fa", "/a", "//a/b", "file:a", "C:a",
                          "./C%3Aa", "a\\\\b", "a%5Cb", "a%00b", "a\\u0000", ".. /a", "."}) {
    INFO(uri);
    const auto outcome = read(uri);
    REQUIRE_FALSE(outcome.has_value());
    CHECK(outcome.error().code == errc::malformed);
    CHECK(asked.empty());
  }
  const auto lost = read("lost");
  REQUIRE_FALSE(lost.has_value());
  CHECK(lost.error().code == errc::not_found);
  CHECK(std::string(lost.error().message()) == "line 5: the buffer 'lost': not in the pack");
  check_refused(source.json("a.bin"), errc::not_found, "a.bin");

  source.with("buffers", "[{'uri':'used','byteLength':40},{'uri':'lost','byteLength':1}]");
  CHECK(read("").has_value());
  CHECK(asked == "used");
}

}  // namespace gltf_refusal_test
