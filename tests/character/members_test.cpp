// Members of a scene that push, crush and tilt under a character.
#include <deque>

#include "stage.hpp"

namespace character_test {

/// A stage whose blocks are all convex shapes, or all meshes.
struct block_stage : stage {
  explicit block_stage(bool convex) : is_convex(convex) {}

  std::uint32_t add_block(dvec3 lo, dvec3 size) {
    if (is_convex) return add(crate{narrow<float>(lo + size / 2), narrow<float>(size / 2)});
    plan block;
    levels::add_block(block, lo, size);
    return add(*meshes.emplace_back(block).tree);
  }

  bool is_convex;
  std::deque<indexed> meshes;
};

vec foot_of(const collidra::capsule<vec>& shape) { return shape.a - vec{0, shape.radius, 0}; }
vec foot_of(const crate& shape) { return shape.center - vec{0, shape.half_extents.y, 0}; }

/// With a capsule and a box at `feet`, among blocks of either kind.
template <class Situation>
void for_each_pairing(dvec3 feet, const Situation& situation) {
  for (const bool is_convex : {false, true}) {
    CAPTURE(is_convex);
    block_stage first(is_convex), second(is_convex);
    situation(first, person(person_at(feet)));
    INFO("a box");
    situation(second, collidra::character(crate{narrow<float>(feet + dvec3{0, height / 2, 0}),
                                                narrow<float>({radius, height / 2, radius})}));
  }
}

TEST_CASE("a crushed character is not moved through a thin crusher") {
  for_each_pairing({0, skin, 0}, [](block_stage& set, auto who) {
    const std::uint32_t press = set.add_block({-3, 0, -3}, {6, 0.1, 6});
    for (int i = -16; i <= 16; ++i) {
      const float y = 0.25F + 0.1F * float(std::abs(i));
      CAPTURE(i);
      set.move(press, {{0, y, 0}});
      REQUIRE(who.update(set.world, {0, 0, 0}, tick) == (y > 1.8F));
      REQUIRE(length(foot_of(who.shape())) < 2 * skin);
    }
  });
  for_each_pairing({0, skin, 0}, [](block_stage& set, auto who) {
    const std::uint32_t wall = set.add_block({radius + skin, 0, -3}, {0.01, 4, 6});
    const std::uint32_t door = set.add_block({-0.05, 0, -3}, {0.05, 4, 6});
    for (int i = -5; i <= 5; ++i) {
      CAPTURE(i);
      set.move(door, {{0.05F * float(i), 0, 0}});
      REQUIRE_FALSE(who.update(set.world, {0, 0, 0}, tick));
      REQUIRE(who.is_crushed());
    }
    // The door draws back a little and the wall goes, which opens a way out.
    set.move(door, {{-0.1F, 0, 0}});
    REQUIRE(set.world.remove(wall).has_value());
    set.run(who, {0, 0, 0}, 1);
    CHECK(foot_of(who.shape()).x == about(radius - 0.1));
  });
}

TEST_CASE("a shape deep in a convex member is not pushed out through a wall") {
  stage set;
  plan sheet;
  add_sheet(sheet, {0.1, 0, -4}, {0, 8, 0}, {0, 0, 8});
  const indexed wall(sheet);
  set.add(*wall.tree);
  set.add(crate{{-1.8F, 4, 0}, {2, 4, 4}});
  const auto moved = move_and_slide(set.world, person_at({0, 2, 0}), {0, 0, 0}, walking());
  CHECK(moved.stuck);
  CHECK(moved.shape.a.x == 0);
}

TEST_CASE("a character is pushed up a kerb, and crushed against what is higher than a step") {
  const double kerb = GENERATE(0.15, 0.29, 0.5);
  const float pace = GENERATE(0.008F, 0.04F);
  CAPTURE(kerb, pace);
  for_each_pairing({0, skin, 0}, [&](block_stage& set, auto who) {
    set.add_block({radius + skin, 0, -3}, {4, kerb, 6});
    set.add_block({-3, kerb + height + 0.02, -3}, {6, 1, 6});
    const std::uint32_t pusher = set.add_block({-1 - radius, 0, -3}, {1, 2, 6});
    for (int i = 1; i <= 10; ++i) {
      CAPTURE(i);
      set.move(pusher, {{pace * float(i), 0, 0}});
      REQUIRE(who.update(set.world, {0, 0, 0}, tick) == (kerb < radius));
      if (kerb < radius) REQUIRE(foot_of(who.shape()).x == about(pace * float(i)));
    }
  });
}

TEST_CASE("a character keeps its ground and its place on a seesaw") {
  for_each_pairing({2, 5 + skin, 0}, [](block_stage& set, auto who) {
    const std::uint32_t plank = set.add_block({-4, -0.2, -1}, {8, 0.2, 2});
    for (int i = 0; i <= 60; ++i) {
      const float half_tilt = 0.2F * float(std::sin(radians(6 * i)));
      CAPTURE(i);
      set.move(plank, {{0, 5, 0}, {0, 0, std::sin(half_tilt), std::cos(half_tilt)}});
      set.run(who, {0, 0, 0}, 1);
      REQUIRE(who.ground());
    }
    CHECK(length(foot_of(who.shape()) - vec{2, 5, 0}) < 2 * skin);
  });
}

TEST_CASE("riders of a fast platform keep their places if the one in front is updated first") {
  stage set;
  const std::uint32_t deck = set.add(crate{{0, 0, 0}, {3, 1, 3}});
  person front(person_at({0.62, 1, 0})), back(person_at({0, 1, 0}));
  REQUIRE(front.add_to(set.world).has_value());
  REQUIRE(back.add_to(set.world).has_value());
  for (int i = 0; i <= 10; ++i) {
    set.move(deck, {{0.2F * float(i), 0, 0}});
    set.run(front, {0, 0, 0}, 1);
    set.run(back, {0, 0, 0}, 1);
  }
  CHECK(front.shape().a.x == about(2.62));
  CHECK(back.shape().a.x == about(2));
}

}  // namespace character_test
