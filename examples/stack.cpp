// A tower of crates, a pile of rocks and a drum come to rest on a tiled floor, a crate slides
// across the tiles, and one barrel stands on another. The last frame is drawn to the file that is
// named, or to stack.png.
#include <collidra/solid/build_hull.hpp>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>

#include "height_grid.hpp"
#include "rigid_bodies.hpp"
#include "tool/png.hpp"

namespace {

using rigid::vec;

constexpr std::size_t crate_count = 10, rock_count = 12;
constexpr int ticks_a_second = 240;

/// The standard fixes what the generator gives, but not what a distribution makes of it.
float between(std::mt19937& numbers, float lo, float hi) {
  return lo + (hi - lo) * static_cast<float>(numbers() >> 8) / 0x1p24F;
}

std::vector<rigid::hull> make_rocks(std::mt19937& numbers) {
  std::vector<rigid::hull> rocks;
  while (rocks.size() < rock_count) {
    std::vector<vec> points(12);
    for (vec& point : points) {
      point = {between(numbers, -0.7F, 0.7F), between(numbers, -0.25F, 0.25F),
               between(numbers, -0.6F, 0.6F)};
    }
    if (auto rock = collidra::build_hull(points)) rocks.push_back(*std::move(rock));
  }
  return rocks;
}

/// The crates come first, from the bottom up, then the rocks, and the drum last.
bool fill(rigid::world& world, const std::vector<rigid::hull>& rocks, std::mt19937& numbers) {
  bool is_whole = true;
  for (std::size_t i = 0; i < crate_count; ++i) {
    const vec position{between(numbers, -3.03F, -2.97F), 0.51F + 1.02F * static_cast<float>(i), 0};
    is_whole &= world.add(
        {rigid::crate{{0.5F, 0.5F, 0.5F}}, {position, {0, between(numbers, -0.1F, 0.1F), 0, 1}}});
  }
  for (std::size_t i = 0; i < rock_count; ++i) {
    const vec position{between(numbers, 1.5F, 2.5F), 0.4F + 0.55F * static_cast<float>(i),
                       between(numbers, -0.5F, 0.5F)};
    is_whole &= world.add({&rocks[i], {position, {0, between(numbers, -1, 1), 0, 1}}});
  }
  return is_whole && world.add({rigid::drum{0.9F, 0.5F}, {{-1, 0.8F, 4}, {0, 0.3F, 0.05F, 1}}});
}

bool check(const char* what, float value, float most) {
  std::printf("%-52s %.6f\n", what, value);
  if (!(value <= most)) std::fprintf(stderr, "stack: that should be at most %g\n", most);
  return value <= most;
}

/// They get eleven seconds to settle, and must then stay put for five.
bool come_to_rest(rigid::world& world) {
  for (int tick = 0; tick < 11 * ticks_a_second; ++tick) world.step();
  const std::vector<rigid::body> settled = world.bodies;
  float drift = 0, speed = 0, highest_rock = 0;
  for (int tick = 0; tick < 5 * ticks_a_second; ++tick) {
    world.step();
    for (std::size_t i = 0; i < settled.size(); ++i) {
      const rigid::body& now = world.bodies[i];
      drift = std::max(drift, length(now.center() - settled[i].center()));
      speed = std::max({speed, length(now.velocity), length(now.spin) / 2});
    }
  }
  for (std::size_t i = 0; i < rock_count; ++i) {
    highest_rock = std::max(highest_rock, world.bodies[crate_count + i].center().y);
  }
  const vec top = world.bodies[crate_count - 1].center();
  bool holds = check("The farthest that a body drifts at rest, in metres", drift, 0.002F);
  holds &= check("The fastest that one moves, in metres a second", speed, 0.005F);
  holds &= check("The top crate's error in height", std::abs(top.y - 9.5F), 0.02F);
  holds &= check("Its distance from the tower's axis", length(vec{top.x + 3, 0, top.z}), 0.08F);
  holds &=
      check("The drum's error in height", std::abs(world.bodies.back().center().y - 0.5F), 0.002F);
  return holds && highest_rock > 0.5F;  // Some lie on others.
}

/// With no friction, only an internal edge could slow it, lift it or turn it.
bool slides_smoothly(const collidra::bvh<vec>& floor) {
  rigid::world world(floor);
  const vec velocity{4, 0, 1.5F};
  if (!world.add({rigid::crate{{0.5F, 0.5F, 0.5F}},
                  {{-8, 0.4995F, -3}, {0, 0.2F, 0, 1}},
                  velocity,
                  {},
                  0}))
    return false;
  float bump = 0;
  for (int tick = 0; tick < 4 * ticks_a_second; ++tick) {
    world.step();
    bump =
        std::max({bump, length(world.bodies[0].velocity - velocity), length(world.bodies[0].spin)});
  }
  return check("The largest change in a sliding crate's velocity", bump, 0.001F);
}

/// Their corners have six decimals, as in an OBJ file, so neither end is quite flat.
bool barrels_stand(const collidra::bvh<vec>& floor) {
  const auto rounded = [](float value) { return std::round(value * 1e6F) / 1e6F; };
  const rigid::pose askew = {{}, {0.3F, 0.1F, 0.2F, 1}};
  std::vector<vec> corners;
  for (int stave = 0; stave < 24; ++stave) {
    const float angle = static_cast<float>(stave) * 6.2831853F / 24;
    for (const float y : {-0.2F, 0.2F}) {
      const vec at = transform_point(askew, {std::cos(angle) / 4, y, std::sin(angle) / 4});
      corners.push_back({rounded(at.x), rounded(at.y), rounded(at.z)});
    }
  }
  const auto barrel = collidra::build_hull(corners);
  rigid::world world(floor);
  for (const float height : {0.21F, 0.62F}) {
    if (!barrel || !world.add({&*barrel, {{0, height, 0}, {-0.3F, -0.1F, -0.2F, 1}}})) return false;
  }
  float speed = 0;
  for (int tick = 0; tick < 4 * ticks_a_second; ++tick) {
    world.step();
    if (tick >= 3 * ticks_a_second) speed = std::max(speed, length(world.bodies[1].spin));
  }
  return check("The fastest that a barrel on a barrel turns at rest", speed, 0.005F);
}

struct surface {
  collidra::ray_hit<vec> hit;
  vec color;
};

std::optional<surface> trace(const collidra::bvh<vec>& floor, const rigid::world& world,
                             collidra::ray<vec> ray) {
  std::optional<surface> nearest;
  const auto take = [&](const std::optional<collidra::ray_hit<vec>>& hit, const vec& color) {
    if (!hit) return;
    nearest = surface{*hit, color};
    ray.max_t = hit->t;
  };
  const auto tile = raycast(floor, ray);
  take(tile, tile && tile->triangle % 2 == 0 ? vec{0.8F, 0.8F, 0.8F} : vec{0.7F, 0.72F, 0.75F});
  for (const rigid::body& one : world.bodies) {
    constexpr vec colors[] = {{0.9F, 0.6F, 0.25F}, {0.2F, 0.45F, 0.85F}, {0.45F, 0.6F, 0.4F}};
    one.with_shape([&](const auto& shape) { take(raycast(shape, ray), colors[one.form.index()]); });
  }
  return nearest;
}

tool::image draw(const collidra::bvh<vec>& floor, const rigid::world& world) {
  constexpr vec sun{0.5F, 0.77F, 0.39F}, right{0.96F, 0, -0.28F}, ahead{-0.26F, -0.37F, -0.89F};
  tool::image picture{480, 480, {}};
  for (std::size_t pixel = 0; pixel < picture.width * picture.height; ++pixel) {
    const std::size_t row = pixel / picture.width, column = pixel % picture.width;
    const vec origin = right * (static_cast<float>(column) / 36 - 7) +
                       cross(right, ahead) * (10 - static_cast<float>(row) / 36) - ahead * 30;
    vec color{0.95F, 0.96F, 0.97F};
    if (const auto seen = trace(floor, world, {origin, ahead})) {
      const bool is_lit = !trace(floor, world, {seen->hit.point + seen->hit.normal * 0.001F, sun});
      color = seen->color * (0.45F + 0.1F * seen->hit.normal.y +
                             (is_lit ? 0.5F * std::max(dot(seen->hit.normal, sun), 0.F) : 0));
    }
    for (int channel = 0; channel < 3; ++channel)
      picture.rgb.push_back(static_cast<std::uint8_t>(255 * color[channel]));
  }
  return picture;
}

}  // namespace

int main(int count, char** arguments) {
  const height_grid<vec> tiles(10, [](float, float) { return 0.F; });
  const auto floor = collidra::build_bvh(collidra::view_mesh(tiles.points, tiles.indices));
  if (!floor) return EXIT_FAILURE;

  std::mt19937 numbers(1);
  const std::vector<rigid::hull> rocks = make_rocks(numbers);
  rigid::world world(*floor);
  if (!fill(world, rocks, numbers)) return EXIT_FAILURE;
  const bool rests = come_to_rest(world), slides = slides_smoothly(*floor),
             stand = barrels_stand(*floor);

  const char* const path = count > 1 ? arguments[1] : "stack.png";
  const tool::byte_list png = tool::encode_png(draw(*floor, world));
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(png.data()), static_cast<std::streamsize>(png.size()))
      .flush();
  std::printf(file ? "The last frame is in %s\n" : "Could not write %s\n", path);
  return rests && slides && stand && file ? EXIT_SUCCESS : EXIT_FAILURE;
}
