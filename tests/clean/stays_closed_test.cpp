#include <collidra/format/read_model.hpp>

#include <cmath>
#include <filesystem>
#include <string>

#include "../support/reference_data.hpp"
#include "cleaning.hpp"

namespace clean_test {

/// Adds triangles that change neither the closedness nor the volume.
void add_clutter(mesh& given, support::random& numbers) {
  auto& triangles = given.triangles;
  const std::uint32_t id = numbers.below(static_cast<std::uint32_t>(triangles.size()));
  const auto [a, b, c] = triangles[id];
  const std::uint32_t middle = given.add_point((given.points[a] + given.points[b]) / 2.0);
  switch (numbers.below(4)) {
    case 0:  // A T-junction, and the sliver that closes it.
      triangles[id] = {a, b, middle};
      triangles.insert(triangles.end(), {{a, middle, c}, {middle, b, c}});
      break;
    case 1: triangles.insert(triangles.end(), {{b, c, a}, {a, c, b}}); break;
    case 2: triangles.insert(triangles.end(), {{a, b, middle}, {b, a, middle}}); break;
    default: triangles.push_back({a, b, a});
  }
}

/// Cubes of side 256 that touch at faces, edges and corners. Some are hollow.
mesh cluttered_blocks(support::random& numbers, double& volume) {
  mesh all;
  volume = 0;
  for (int cell = 0; cell < 8; ++cell) {
    if (cell != 0 && numbers.below(2) == 0) continue;
    const dvec3 corner{256.0 * (cell & 1), 128.0 * (cell & 2), 64.0 * (cell & 4)};
    append(all, cube(256, corner));
    volume += 256 * 256 * 256;
    if (numbers.below(3) != 0) continue;
    append(all, inverted(cube(64, corner + dvec3{64, 64, 64})));
    volume -= 64 * 64 * 64;
  }
  for (std::uint32_t left = numbers.below(7); left > 0; --left) add_clutter(all, numbers);
  const std::uint32_t sharing = numbers.below(3);
  if (sharing == 0) return all;
  return sharing == 1 ? support::unshared(all) : mesh(cleaned(all, {0.0}));
}

TEST_CASE("clean: what was closed stays closed, with its volume, under all options") {
  support::random numbers(11);
  for (int round = 0; round < 24; ++round) {
    double volume = 0;
    const mesh given = cluttered_blocks(numbers, volume);
    for (unsigned bits = 0; bits < 32; ++bits) {
      CAPTURE(round, bits);
      for (const auto weld : {std::optional<double>(), std::optional(round % 2 * 0.5)}) {
        const outcome out = cleaned(given, combination(bits, weld));
        REQUIRE(is_closed(out));
        REQUIRE(volume_of(out) == volume);
      }
      // A weld that moves points changes the volume.
      REQUIRE(is_closed(cleaned(given, combination(bits, 70.0 + 10 * round))));
    }
  }
}

TEST_CASE("clean: any tangle of tetrahedra stays closed") {
  support::random numbers(12);
  for (unsigned round = 0; round < 960; ++round) {
    mesh given;
    const auto pick = [&] { return 1.0 * numbers.below(3); };
    for (int i = 0; i < 6; ++i) given.points.push_back({pick(), pick(), pick()});
    append(given, {given.points, {}});  // Each position has two numbers.
    for (int i = 0; i < 4; ++i) {
      const std::uint32_t a = numbers.below(6), b = numbers.below(6), c = numbers.below(6),
                          d = numbers.below(6);
      for (triangle_indices face : {triangle_indices{a, c, b}, {a, b, d}, {a, d, c}, {b, c, d}}) {
        for (std::uint32_t& corner : face) corner += 6 * numbers.below(2);
        given.triangles.push_back(face);
      }
    }
    CAPTURE(round);
    const auto weld = round % 3 == 0 ? std::optional(1.0) : std::nullopt;
    REQUIRE(is_closed(cleaned(given, combination(round, weld))));
  }
}

TEST_CASE("clean: the second copy of a solid goes, but not the front of a two-sided skin") {
  const mesh hollow = joined({cube(4), inverted(cube(1, {1, 1, 1}))});
  const mesh twice = cleaned(joined({hollow, hollow}), {0.0});
  CHECK(volume_of(cleaned(twice, winding)) == 126);
  CHECK(volume_of(cleaned(twice, everything)) == 63);
  const mesh skinned = joined({cube(2), cube(2), inverted(cube(2))});
  CHECK(volume_of(cleaned(skinned, only(&clean_options::drop_repeated))) == 8);
  const mesh wall = support::quad<double>();
  CHECK(cleaned(joined({wall, inverted(wall), wall}), everything).sources == ids{0, 1, 2, 3});
}

TEST_CASE("clean: closed reference meshes keep their volume", "[.data]") {
  int closed = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(support::data_path(""))) {
    if (!entry.is_regular_file()) continue;
    const std::string bytes = support::read_whole_file(entry.path().string());
    const auto file = read_model<dvec3>(bytes.data(), bytes.size());
    if (!file) continue;
    const mesh given = copy_of(file->mesh());
    if (given.triangles.empty() || !is_closed(given)) continue;
    ++closed;
    for (unsigned bits = 0; bits < 64; ++bits) {
      CAPTURE(entry.path().string(), bits);
      const auto weld = bits < 32 ? std::nullopt : std::optional(0.0);
      const outcome out = cleaned(given, combination(bits, weld));
      CHECK(is_closed(out));
      CHECK(std::abs(volume_of(out)) == Approx(std::abs(volume_of(given))));
    }
  }
  CHECK(closed >= 8);
}

}  // namespace clean_test
