#include <collidra/files.hpp>

#include <algorithm>
#include <cmath>
#include <string>

#include "../format/sample_gltf.hpp"
#include "../support/failing_allocations.hpp"
#include "../support/json.hpp"
#include "scratch.hpp"

namespace load_model_test {

using namespace collidra;
using point = vec3<double>;
using scratch::code_of, scratch::put;

TEST_CASE("load_model finds a glTF's buffers within its folder") {
  const scratch::folder root;
  const sample_gltf::file source;
  scratch::fs::create_directories(root / "level/data");
  put(root / "level/data/a b.bin", source.binary);
  put(root / "outside.bin", source.binary);
  const std::string path = root / "level/model.gltf";

  put(path, source.json("data/a%20b.bin"));
  const auto read = load_model<point>(path);
  REQUIRE(read.has_value());
  CHECK(read->mesh().point(2) == point{0, 0, 3});
  support::fail_each_allocation(
      [&](const auto& allocator) { return load_model<point>(path, {}, allocator); });

  put(path, source.json("../outside.bin"));
  CHECK(code_of(load_model<point>(path)) == errc::malformed);
  put(path, source.json("data"));
  CHECK(code_of(load_model<point>(path)) == errc::not_regular_file);
  put(path, source.json("lost.bin"));
  const auto lost = load_model<point>(path);
  REQUIRE(code_of(lost) == errc::not_found);
  CHECK(std::string(lost.error().message()).find("lost.bin") != std::string::npos);

  buffer_folder<> folder(path);
  CHECK(code_of(folder("../outside.bin")) == errc::invalid_argument);
  const auto first = folder("data/a b.bin"), again = folder("./data/a b.bin");
  CHECK(first->data() == again->data());

  const auto elsewhere = [&](std::string_view) { return folder("data/a b.bin"); };
  read_options options;
  options.buffers = elsewhere;
  CHECK(load_model<point>(path, options).has_value());
}

struct measures {
  double area = 0, volume = 0, triangles = 0;
  point lo{1e300, 1e300, 1e300}, hi = -lo;

  void add(const mesh_view<point>& mesh, const affine<point>& where) {
    const double sign = dot(where.x_axis, cross(where.y_axis, where.z_axis)) < 0 ? -1 : 1;
    for (std::size_t id = 0; id < mesh.triangle_count(); ++id, ++triangles) {
      point p[3];
      for (std::size_t k = 0; k < 3; ++k) {
        p[k] = transform_point(where, mesh.point(mesh.triangle(id)[k]));
        lo = detail::min_each(lo, p[k]);
        hi = detail::max_each(hi, p[k]);
      }
      area += length(cross(p[1] - p[0], p[2] - p[0])) / 2;
      volume += sign * dot(p[0], cross(p[1], p[2])) / 6;
    }
  }

  void check_against(const support::json& expected) const {
    REQUIRE(triangles == expected["triangles"].number);
    if (triangles == 0) return;
    // The reference has nine digits.
    const double margin = 1e-7 * std::max(detail::max_abs(lo), detail::max_abs(hi));
    for (int axis = 0; axis < 3; ++axis) {
      CHECK(std::abs(lo[axis] - expected["min"][std::to_string(axis)].number) <= margin);
      CHECK(std::abs(hi[axis] - expected["max"][std::to_string(axis)].number) <= margin);
    }
    CHECK(area == Approx(expected["area"].number).epsilon(1e-7));
    CHECK(volume == Approx(expected["signed_volume"].number).epsilon(1e-7).margin(1e-12));
  }
};

TEST_CASE("real glTF files give what an independent reader does", "[.data]") {
  const std::string folder = support::data_path("meshes/gltf/");
  const auto all = support::parse_json(support::read_whole_file(folder + "expected.json"));
  REQUIRE_FALSE(all["files"].items.empty());
  for (const support::json& expected : all["files"].items) {
    INFO(expected.key);
    const auto flat = load_model<point>(folder + expected.key);
    const std::string message = flat ? "" : flat.error().message();
    INFO(message);
    if (const support::json* refusal = expected.find("error")) {
      const std::string prefix = "unsupported_format: ";
      REQUIRE(refusal->text.substr(0, prefix.size()) == prefix);
      CHECK(code_of(flat) == errc::unsupported_format);
      CHECK(message.find(refusal->text.substr(prefix.size())) != std::string::npos);
      continue;
    }
    const auto shared = load_instanced_model<point>(folder + expected.key);
    REQUIRE(flat.has_value());
    REQUIRE(shared.has_value());
    const auto& objects = expected["objects"].items;
    REQUIRE(flat->parts().size() == objects.size());
    REQUIRE(shared->placements().size() == objects.size());
    measures flattened, placed;
    flattened.add(flat->mesh(), to_affine(pose<point>{}));
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const model_part& part = flat->parts()[i];
      const auto& placement = shared->placements()[i];
      CHECK(part.name == objects[i]["name"].text);
      CHECK(placement.name == part.name);
      CHECK(part.point_count == objects[i]["vertices"].number);
      CHECK(part.triangle_count == objects[i]["triangles"].number);
      placed.add(shared->mesh(placement.mesh), placement.transform);
    }
    flattened.check_against(expected);
    placed.check_against(expected);
    if (objects.empty()) continue;
    CHECK(shared->mesh_count() == static_cast<std::size_t>(expected["distinct_meshes"].number));
  }
}

}  // namespace load_model_test
