#include <collidra/format/read_model.hpp>
#include <collidra/format/replace_mesh.hpp>

#include <string_view>

#include "../support/failing_allocations.hpp"
#include "checks.hpp"

namespace simplify_test {

collidra::model<collidra::vec3<float>> two_parts() {
  constexpr std::string_view text =
      "v 0 0 0\nv 2 0 0\nv 1 1 0\nv 1 0 0\nv 1 -1 0\nv 3 1 0\nvt 0 0\n"
      "o deck\nusemtl wood\nf 1/1 4/1 3/1\nusemtl ice\nf 1 5 4\nusemtl wood\nf 4 2 3\nusemtl "
      "ice\nf 4 5 2\n"
      "o step\nusemtl wood\nf 2 6 3\n";
  auto read = collidra::read_model<collidra::vec3<float>>(text.data(), text.size());
  REQUIRE(read.has_value());
  return std::move(*read);
}

TEST_CASE("a simplified model keeps its parts, names and materials") {
  const auto source = two_parts();
  const auto groups = collidra::group_triangles(source);
  CHECK(numbers(groups->begin(), groups->end()) == numbers{0, 1, 0, 1, 4});
  const auto fewer = collidra::simplify(source.mesh(), {0.01, 0, *groups});
  const auto out = collidra::replace_mesh(source, fewer->mesh(), fewer->source_triangles);
  REQUIRE(out.has_value());
  REQUIRE(out->parts().size() == 2);
  REQUIRE(out->mesh().triangle_count() == 3);
  CHECK(out->parts()[0].name == "deck");
  CHECK(out->parts()[0].point_count == 4);
  CHECK(out->parts()[1].name == "step");
  CHECK(out->parts()[1].first_triangle == 2);
  for (const std::uint32_t point : out->mesh().triangle(2)) CHECK(point >= 4);
  for (std::size_t id = 0; id < 3; ++id) {
    float height = 0;
    for (const std::uint32_t point : out->mesh().triangle(id)) height += out->mesh().point(point).y;
    CHECK(out->materials()[out->triangle_material(id)].name == (height < 0 ? "ice" : "wood"));
    CHECK_FALSE(out->texture_triangle(id).has_value());
  }
}

TEST_CASE("replace_mesh refuses wrong source triangles, and survives failed allocations") {
  const auto source = two_parts();
  const auto refusal = [&](const numbers& ids) {
    const auto out = collidra::replace_mesh(source, source.mesh(), ids);
    return std::string(out ? "" : out.error().message());
  };
  CHECK(refusal({0, 1}) == "there are 2 source_triangles for 5 triangles");
  CHECK(refusal({0, 4, 1, 4, 4}).rfind("triangle 2: source triangle 1 ", 0) == 0);
  CHECK(refusal({0, 1, 2, 3, 5}).rfind("triangle 4: source triangle 5 ", 0) == 0);
  const numbers ids = {3, 1, 2, 4, 4};
  support::fail_each_allocation([&](const auto& allocator) {
    return collidra::replace_mesh(source, source.mesh(), ids, allocator);
  });
  support::fail_each_allocation(
      [&](const auto& allocator) { return collidra::group_triangles(source, allocator); });
}

}  // namespace simplify_test
