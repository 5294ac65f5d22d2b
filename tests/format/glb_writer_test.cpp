#include <collidra/format/glb_writer.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "../support/catch.hpp"
#include "../support/failing_allocations.hpp"
#include "../support/json.hpp"
#include "made_model.hpp"

namespace glb_writer_test {

using namespace collidra;
using support::json;

std::uint32_t number_at(const std::string& bytes, std::size_t at, std::size_t size = 4) {
  std::uint32_t value = 0;
  while (size-- > 0) value = value << 8 | static_cast<unsigned char>(bytes.at(at + size));
  return value;
}

/// A GLB taken apart without the library's reader.
struct chunks {
  json document;
  std::string data;

  explicit chunks(const std::vector<made_model::part>& parts) {
    const auto encoded = encode_glb(made_model::of(parts));
    REQUIRE(encoded.has_value());
    const std::string bytes(encoded->begin(), encoded->end());
    CHECK(bytes.substr(0, 4) == "glTF");
    CHECK(number_at(bytes, 4) == 2);
    CHECK(number_at(bytes, 8) == bytes.size());
    CHECK(bytes.substr(16, 4) == "JSON");
    const std::size_t end = 20 + number_at(bytes, 12);
    CHECK(end % 4 == 0);
    CHECK(bytes.size() % 4 == 0);
    document = support::parse_json(bytes.substr(20, end - 20));
    if (end == bytes.size()) return;
    CHECK(bytes.substr(end + 4, 4) == std::string("BIN\0", 4));
    data = bytes.substr(end + 8);
    CHECK(number_at(bytes, end) == data.size());
    CHECK(document.at("/buffers/0/byteLength").text == std::to_string(data.size()));
  }

  const json& accessor(const std::string& path) const {
    return document["accessors"][document.at(path).text];
  }

  std::string bytes_of(const json& source) const {
    const json& view = document["bufferViews"][source["bufferView"].text];
    const std::size_t offset = std::stoul(view["byteOffset"].text);
    CHECK(offset % 4 == 0);
    return data.substr(offset, std::stoul(view["byteLength"].text));
  }
};

TEST_CASE("each part of a GLB is a node and a mesh, named in valid UTF-8") {
  for (const auto& [bytes, text] : made_model::awkward_names()) {
    const chunks file({made_model::triangle(bytes)});
    CHECK(file.document.at("/nodes/0/name").text == text);
    CHECK(file.document.at("/meshes/0/name").text == text);
  }
}

TEST_CASE("a GLB holds exact bounds, and indices of 16 bits only below 65535") {
  const chunks file(
      {made_model::triangle("a"), made_model::with_points(65535), made_model::with_points(65536)});
  const json& points = file.accessor("/meshes/0/primitives/0/attributes/POSITION");
  CHECK(points.at("/max/0").number == double{0.1F});
  CHECK(points.at("/max/2").number == double{1e-30F});
  CHECK(points.at("/min/2").number == -2);
  CHECK(number_at(file.bytes_of(points), 20) == 0xC0000000);

  const json& narrow = file.accessor("/meshes/1/primitives/0/indices");
  CHECK(narrow["componentType"].number == 5123);
  CHECK(file.bytes_of(narrow) == std::string("\0\0\1\0\xFE\xFF", 6));
  const json& wide = file.accessor("/meshes/2/primitives/0/indices");
  CHECK(wide["componentType"].number == 5125);
  CHECK(number_at(file.bytes_of(wide), 8) == 65535);
}

TEST_CASE("a GLB has no empty array, mesh or buffer") {
  const chunks mixed({{"empty", {}, {}}, {"cloud", {{1, 2, 3}}, {}}});
  CHECK(mixed.document.at("/scenes/0/nodes").items.size() == 2);
  CHECK(mixed.document.at("/nodes/0").find("mesh") == nullptr);
  CHECK(mixed.document.at("/nodes/1/mesh").number == 0);
  CHECK(mixed.document.at("/meshes/0/primitives/0/mode").number == 0);
  CHECK(mixed.document["accessors"].items.size() == 1);

  const chunks nothing{std::vector<made_model::part>()};
  CHECK(nothing.document.items.size() == 3);  // asset, scene and scenes
  CHECK(nothing.document.at("/scenes/0").items.empty());
}

TEST_CASE("encode_glb refuses what it cannot write, and uses the host's allocator") {
  const std::vector<vec3<double>> points = {{0, 0, 0}, {0, 1e39, 0}};
  std::vector<triangle_indices> triangles;
  const auto too_large = encode_glb(view_mesh(points, triangles));
  REQUIRE_FALSE(too_large.has_value());
  CHECK(too_large.error().code == errc::not_representable);
  CHECK(too_large.error().where.index == 1);
  triangles.push_back({0, 1, 2});
  CHECK(encode_glb(view_mesh(points, triangles)).error().code == errc::bad_index);

  const auto source = made_model::of({made_model::triangle("a")});
  support::fail_each_allocation(
      [&](const auto& allocator) { return encode_glb(source, allocator); });
}

}  // namespace glb_writer_test
