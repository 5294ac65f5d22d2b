#include <collidra/format/read_model.hpp>
#include <collidra/geometry/detail/topology/closedness.hpp>

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "../support/catch.hpp"
#include "../support/failing_allocations.hpp"
#include "../support/json.hpp"
#include "../support/reference_data.hpp"
#include "sample_text.hpp"

namespace read_model_test {

using namespace collidra;
using namespace sample_text;
using support::json;

template <class Model, class = void>
constexpr bool lends_mesh = false;
template <class Model>
constexpr bool lends_mesh<Model, std::void_t<decltype(std::declval<Model>().mesh())>> = true;
static_assert(lends_mesh<model<vec3<float>>&> && !lends_mesh<model<vec3<float>>>);

std::string ramp_collider() {
  const auto file = read_valid(ramp());
  const auto bytes = encode_collider(file.mesh());
  REQUIRE(bytes.has_value());
  return {reinterpret_cast<const char*>(bytes->data()), bytes->size()};
}

TEST_CASE("read_model takes a collider as one part") {
  const auto file = read_valid(ramp_collider());
  CHECK(std::string(format_name(file.format())) == "b3collider");
  REQUIRE(file.parts().size() == 1);
  CHECK(file.parts()[0].point_count == 4);
  CHECK(file.parts()[0].triangle_count == 2);
  CHECK(file.mesh().triangle(1) == triangle_indices{2, 3, 0});
  CHECK(file.triangle_material(1) == no_material);
  CHECK(!file.texture_triangle(1));
  CHECK(refusal_of(ramp_collider().substr(0, ramp_collider().size() - 1)).code == errc::truncated);
}

TEST_CASE("read_model names the formats that it does not read") {
  const std::string files[][2] = {
      {"Kaydara FBX Binary  ", "FBX"},
      {"; FBX 7.4.0 project file", "FBX"},
      {"ASEF", "Adobe swatch"},
      {{"\x01\0\x02\0\xE0\xA5\0", 7}, "Aseprite"},
      {{"\xFF\xFE\0\0*\0\0\0", 8}, "UTF-32"},
  };
  for (const auto& [bytes, name] : files) {
    const error cause = refusal_of(bytes);
    INFO(cause.message());
    CHECK(cause.code == errc::unsupported_format);
    CHECK(std::string(cause.message()).find(name) != std::string::npos);
  }
  for (const char* text : {"", " \n", "* a list", "*KEYWORD\n*NODE", "{}", "plywood"}) {
    CHECK(refusal_of(text).code == errc::unknown_format);
  }
  CHECK_FALSE(read_model(nullptr, 0).has_value());
}

TEST_CASE("read_model uses the host's vector and allocator") {
  const std::string text = utf16(widened(ramp()), byte_order::big);
  for (const std::string& bytes : {text, ramp_collider()}) {
    support::fail_each_allocation([&](const auto& allocator) {
      return read_model<double[3]>(bytes.data(), bytes.size(), allocator);
    });
  }
  support::arena memory;
  const auto file =
      read_model<double[3]>(text.data(), text.size(), support::arena_allocator<>(memory));
  REQUIRE(file.has_value());
  CHECK(file->mesh().point(2)[2] == -0.1);
}

std::string name_in(const json& object) {
  if (const json* name = object.find("name")) return name->text;
  const std::string& hex = object["name_bytes_hex"].text;
  std::string bytes;
  for (std::size_t i = 0; i < hex.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(hex.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

void compare_part(const model<vec3<float>>& file, const model_part& part, const json& expected) {
  CHECK(std::string(part.name) == name_in(expected));
  // For OBJ, the reference counts only the points that faces use.
  std::set<std::uint32_t> used;
  for (std::uint32_t i = 0; i < part.triangle_count; ++i) {
    for (const auto number : file.mesh().triangle(part.first_triangle + i)) used.insert(number);
  }
  const auto counted = file.format() == model_format::obj ? used.size() : part.point_count;
  CHECK(static_cast<double>(counted) == expected["vertices"].number);
  CHECK(part.triangle_count == expected["triangles"].number);
  const json* per_slot = expected.find("triangles_per_submaterial");
  if (per_slot == nullptr) return;
  std::vector<double> counts(file.materials()[part.material].slot_count), wanted;
  for (std::uint32_t i = 0; i < part.triangle_count; ++i) {
    ++counts.at(file.materials()[file.triangle_material(part.first_triangle + i)].slot);
  }
  for (const json& count : per_slot->items) wanted.push_back(count.number);
  CHECK(counts == wanted);
}

void compare_cloud(const mesh_view<vec3<float>>& mesh, const json& expected) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::set<float> along;
    for (std::size_t i = 0; i < mesh.point_count(); ++i) {
      along.insert(mesh.point(i)[static_cast<int>(axis)]);
    }
    CHECK(*along.begin() == static_cast<float>(expected["points_min"].items.at(axis).number));
    CHECK(*along.rbegin() == static_cast<float>(expected["points_max"].items.at(axis).number));
  }
}

void compare_geometry(const mesh_view<vec3<float>>& mesh, const json& expected) {
  REQUIRE(static_cast<double>(mesh.triangle_count()) == expected["triangles"].number);
  if (expected.find("points_min") != nullptr) return compare_cloud(mesh, expected);
  double area = 0, volume = 0, without_area = 0;
  std::vector<double> along[3];
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    const auto [a, b, c] = detail::widen(detail::corners_of(mesh, id));
    area += length(cross(b - a, c - a)) / 2;
    if (length(cross(b - a, c - a)) == 0) ++without_area;
    volume += dot(a, cross(b, c)) / 6;
    for (int i = 0; i < 3; ++i) along[i].insert(along[i].end(), {a[i], b[i], c[i]});
  }
  CHECK(without_area == expected["zero_area_triangles"].number);
  const auto welded = detail::triangles_by_position(mesh, default_allocator<>());
  REQUIRE(welded.has_value());
  const auto closed = detail::validate_closed(*welded, mesh.point_count(), default_allocator<>());
  CHECK(closed.has_value() == (expected["closed"].number != 0));
  CHECK(area == Approx(expected["area"].number).epsilon(1e-6));
  CHECK(volume == Approx(expected["signed_volume"].number).epsilon(1e-6).margin(1e-9));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto [lo, hi] = std::minmax_element(along[axis].begin(), along[axis].end());
    CHECK(*lo == static_cast<float>(expected["min"].items.at(axis).number));
    CHECK(*hi == static_cast<float>(expected["max"].items.at(axis).number));
  }
}

void compare_file(const std::string& bytes, const json& expected) {
  if (const json* wanted = expected.find("error")) {
    const error cause = refusal_of(bytes);
    if (detail::starts_with(wanted->text, "line ")) {
      CHECK(cause.where.index == std::stoul(wanted->text.substr(5)));
    } else if (detail::starts_with(wanted->text, "trailing_data")) {
      CHECK(cause.code == errc::trailing_data);
    } else if (detail::starts_with(wanted->text, "malformed")) {
      CHECK(cause.code == errc::malformed);
    } else {
      CHECK(cause.code == errc::unsupported_format);
    }
    return;
  }
  const auto file = read_valid(bytes);
  const std::vector<json>& objects = expected["objects"].items;
  REQUIRE(file.parts().size() == objects.size());
  for (std::size_t i = 0; i < objects.size(); ++i) compare_part(file, file.parts()[i], objects[i]);
  compare_geometry(file.mesh(), expected);
}

TEST_CASE("every reference model gives its expected values", "[.data]") {
  const std::pair<const char*, int> folders[] = {
      {"meshes/", 19}, {"meshes/quirks/", 19}, {"meshes/ply/", 12}};
  for (const auto& [subfolder, file_count] : folders) {
    const std::string folder = support::data_path(subfolder);
    const json expected = support::parse_json(support::read_whole_file(folder + "expected.json"));
    int compared = 0;
    for (const json& file : expected["files"].items) {
      INFO(file.key);
      compare_file(support::read_whole_file(folder + file.key), file);
      ++compared;
    }
    CHECK(compared >= file_count);
  }
}

}  // namespace read_model_test
