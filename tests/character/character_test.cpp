#include <collidra/query/bounds_of.hpp>
#include <collidra/query/character.hpp>

#include <algorithm>
#include <limits>
#include <vector>

#include "../support/catch.hpp"
#include "brute_force.hpp"
#include "stage.hpp"

namespace character_test {

TEST_CASE("hits come in order, with their kind and member") {
  stage set;
  const std::uint32_t kerb = set.add(crate{{3, 0, 0}, {2, 0.2F, 2}});
  const std::uint32_t wall = set.add(crate{{4, 0, 0}, {1, 4, 2}});
  std::vector<collidra::move_hit<vec>> hits;
  const auto moved = move_and_slide(set.world, person_at({0, skin, 0}), {5, 0, 0}, walking(),
                                    [&](const auto& hit) { hits.push_back(hit); });
  CHECK(moved.shape.a.x == about(3 - radius));
  CHECK(moved.instance == kerb);
  REQUIRE(hits.size() == 3);
  CHECK(hits[0].kind == hit_kind::step);
  CHECK(hits[0].instance == kerb);
  CHECK(length(hits[0].point - vec{1, 0.2F, 0}) < 1e-4);
  CHECK(hits[1].kind == hit_kind::wall);
  CHECK(hits[1].instance == wall);
  CHECK(hits[1].triangle == collidra::no_triangle);
  CHECK(length(hits[1].normal - vec{-1, 0, 0}) < 1e-4);
  CHECK(hits[2].kind == hit_kind::ground);
}

TEST_CASE("layers and filters choose a scene's solid members, and a convex shape is a target") {
  stage set;
  const crate block{{3, 0, 0}, {1, 4, 2}};
  const std::uint32_t wall = set.add(block);
  REQUIRE(set.world.set_layers(wall, 2).has_value());
  const auto start = person_at({0, skin, 0});
  CHECK(move_and_slide(block, start, {6, 0, 0}).shape.a.x == about(2 - radius));
  CHECK(move_and_slide(set.world, start, {6, 0, 0}).shape.a.x == about(2 - radius));
  const auto all_but_wall = [wall](std::uint32_t instance, std::uint32_t) {
    return instance != wall;
  };
  CHECK(move_and_slide(set.world, start, {6, 0, 0}, all_but_wall).shape.a.x == 6);
  collidra::move_options rules;
  rules.layers = 1;
  CHECK(move_and_slide(set.world, start, {6, 0, 0}, rules).shape.a.x == 6);
  CHECK(move_and_slide(set.world, start, {0, 1, 0}).instance == collidra::no_instance);
}

TEST_CASE("a character is never inside a floor or a leaning prop that are two indexes") {
  stage set;
  plan board;
  add_sheet(board, {3, 0, -4}, uphill(140) * 4, {0, 0, 8}, 3);
  const indexed prop(board);
  set.add(*prop.tree);
  const brute_force::scene reference(prop.mesh);
  person who(person_at({-2, 0, 0}));
  for (int i = 0; i < 120; ++i) {
    set.run(who, {3, 0, 0.5F}, 1);
    REQUIRE(feet_of(who) > 0);
    REQUIRE_FALSE(reference.has_within(brute_force::at(who.shape().a),
                                       brute_force::at(who.shape().b), radius));
  }
  CHECK(who.shape().a.x > 0.5F);
}

TEST_CASE("a character rides a member that rises, sinks, travels and turns") {
  for (const float climb : {3.0F, -6.0F}) {
    stage set;
    const std::uint32_t deck = set.add(crate{{0, -0.1F, 0}, {3, 0.1F, 3}}, {0, 10, 0});
    person who(person_at({2, 10, 0}));
    set.run(who, {0, 0, 0}, 1);
    for (int i = 1; i <= 60; ++i) {
      const float time = float(i) / 60, half_turn = time * float(radians(45));
      set.move(deck, {{4 * time, 10 + climb * time, 0},
                      {0, std::sin(half_turn), 0, std::cos(half_turn)}});
      set.run(who, {0, 0, 0}, 1);
      REQUIRE(who.ground());
    }
    CHECK(who.ground()->instance == deck);
    CHECK(length(who.shape().a - vec{4, 10.3F + climb, -2}) < 2 * skin);
    CHECK(length(who.facing - vec{1, 0, 0}) < 1e-4);
    CHECK(who.velocity().y == Approx(climb).margin(0.01));
  }
}

TEST_CASE("a jump from a moving member keeps its velocity, and lands on the same spot") {
  stage set;
  const std::uint32_t deck = set.add(crate{{0, 0, 0}, {1, 1, 1}});
  person who(person_at({0, 1, 0}));
  double highest = 0;
  for (int i = 0; i <= 90; ++i) {
    set.move(deck, {{float(i) / 10, 0, 0}});
    if (i == 5) REQUIRE(who.jump(4));
    if (i == 9) CHECK_FALSE(who.jump(4));
    set.run(who, {0, 0, 0}, 1);
    highest = std::max(highest, feet_of(who));
  }
  CHECK(highest == about(1 + 4 * 4 / (2 * 9.81)));
  CHECK(who.shape().a.x == about(9));
}

TEST_CASE("a door pushes a character, and then crushes it against a wall") {
  stage set;
  set.add(crate{{3, 0, 0}, {1, 4, 4}});
  const std::uint32_t door = set.add(crate{{-0.05F, 0, 0}, {0.05F, 4, 4}});
  person who(person_at({0.5, 0, 0}));
  for (int i = 0; i < 50; ++i) {
    const float x = 0.03F * float(i);
    CAPTURE(x);
    set.move(door, {{x, 0, 0}});
    CHECK(who.update(set.world, {0, 0, 0}, tick) == (x < 1.4F));
    CHECK(who.is_crushed() == (x > 1.4F));
    if (x < 1.4F) CHECK(who.shape().a.x == about(std::max(0.5, x + radius)));
  }
  set.move(door, {{0, 0, 0}});
  set.run(who, {0, 0, 0}, 1);
  CHECK_FALSE(who.is_crushed());
}

TEST_CASE("characters stop each other, and a crouched one stands only where there is room") {
  stage set;
  set.add(crate{{0, 2.2F, 0}, {1, 1, 4}});
  person left(person_at({-3, 0, 0})), right(person_at({3, 0, 0}));
  REQUIRE(left.add_to(set.world).has_value());
  REQUIRE(right.add_to(set.world).has_value());
  REQUIRE(set.world.set_user_value(left.instance(), 7).has_value());
  set.run(left, {3, 0, 0}, 60);
  CHECK(left.shape().a.x == about(-1 - radius));
  CHECK_FALSE(left.set_height(set.world, 0.5));
  REQUIRE(left.set_height(set.world, 1));
  CHECK(*set.world.user_value(left.instance()) == 7);
  set.run(left, {3, 0, 0}, 30);
  CHECK_FALSE(left.set_height(set.world, height));
  set.run(left, {3, 0, 0}, 30);
  REQUIRE(left.set_height(set.world, height));
  CHECK(left.shape().b.y == about(height - radius));
  set.run(right, {-3, 0, 0}, 60);
  CHECK(right.shape().a.x - left.shape().a.x == about(2 * radius));
  CHECK(length(right.velocity()) < 1e-3);
  CHECK(set.world.size() == 4);
}

TEST_CASE("a character's member keeps its id, and follows every change of size") {
  stage set;
  person who(person_at({0, skin, 0}));
  const std::uint32_t id = who.add_to(set.world).value();
  const auto top = [&] { return bounds_of(set.world, id).value().hi.y; };
  const person standing = who;
  REQUIRE(who.set_height(set.world, 1));
  CHECK(who.instance() == id);
  CHECK(top() == about(1));

  who = standing;
  set.run(who, {0, 0, 0}, 1);
  CHECK(top() == about(height));

  who.teleport(person_at({5, skin, 0}, 1, 3));
  set.run(who, {0, 0, 0}, 1);
  CHECK(top() == about(3));

  who.teleport({{0, 1, 0}, {0, 2, 0}, -1});
  CHECK_FALSE(who.update(set.world, {0, 0, 0}, tick));
  set.move(id, {{0, 10 + float(radius), 0}});
  CHECK(top() == about(13));
}

TEST_CASE("a character with a filter still steps by its radius") {
  stage set;
  const std::uint32_t ghost = set.add(crate{{1, 0, 0}, {0.1F, 4, 4}});
  set.add(crate{{4, 0, 0}, {2, 0.25F, 4}});
  collidra::character who(person_at({0, skin, 0}),
                          [=](std::uint32_t instance, std::uint32_t) { return instance != ghost; });
  set.run(who, {3, 0, 0}, 60);
  CHECK(who.shape().a.x > 2.9);
  CHECK(who.shape().a.y - radius == about(0.25));
}

TEST_CASE("a box crouches with its foot in place") {
  stage set;
  collidra::character who(crate{{0, 1, 0}, {0.25F, 1, 0.25F}});
  REQUIRE(who.set_height(set.world, 1));
  CHECK(who.shape().center.y == 0.5F);
  set.add(crate{{0, 2.5F, 0}, {1, 1, 1}});
  CHECK_FALSE(who.set_height(set.world, 2));
}

TEST_CASE("a one-way platform is jumped through without a jolt, and then stood on") {
  plan level;
  for (const double y : {0.0, 2.0}) add_sheet(level, {-8, y, -8}, {0, 0, 16}, {16, 0, 0}, 20);
  const indexed shelves(level);
  for (const double speed : {3.0, 7.0}) {
    person who(person_at({0, 0, 0}));
    who.options.faces = collidra::face_sides::front;
    REQUIRE(who.update(*shelves.tree, {0, 0, 0}, tick));
    REQUIRE(who.jump(speed));
    for (int i = 1; i <= 90; ++i) {
      REQUIRE(who.update(*shelves.tree, {1, 0, 0}, tick));
      const double time = i * tick;
      if (!who.ground()) REQUIRE(feet_of(who) == about(speed * time - 9.81 / 2 * time * time));
    }
    CHECK(feet_of(who) == about(speed > 5 ? 2 : 0));
    CHECK(who.shape().a.x == about(1.5));
  }
}

TEST_CASE("a tilted box that is flung about stays in a sealed room and out of its triangles") {
  const indexed room(obstacle_course());
  support::random numbers(2);
  crate shape{{6, 2, 3}, {0.2F, 0.6F, 0.3F}, {0.1F, 0.3F, 0.2F, 0.9F}};
  double travelled = 0;
  for (int i = 0; i < 1000; ++i) {
    const dvec3 motion = numbers.direction() * (i % 50 == 0 ? 1e5 : numbers.between(0, 1));
    const auto moved =
        move_and_slide(*room.tree, shape, narrow<float>(motion - dvec3{0, 0.3, 0}), walking());
    CAPTURE(i);
    shape = moved.shape;
    travelled += length(moved.displacement);
    REQUIRE_FALSE(overlaps(*room.tree, shape));
    REQUIRE(std::min({shape.center.x, shape.center.y, shape.center.z}) > 0);
    REQUIRE(std::max({shape.center.x, shape.center.y + 7, shape.center.z}) < 12);
  }
  CHECK(travelled > 300);
}

TEST_CASE("bad input leaves a character as it was") {
  stage set;
  person who(person_at({0, 1, 0}));
  const float endless = std::numeric_limits<float>::infinity();
  CHECK_FALSE(who.update(set.world, {endless, 0, 0}, tick));
  CHECK_FALSE(who.update(set.world, {1, 0, 0}, -tick));
  CHECK_FALSE(who.update(set.world, {3e38F, 0, 0}, 1));
  CHECK_FALSE(who.add_velocity({0, endless, 0}));
  CHECK_FALSE(who.set_height(set.world, endless));
  CHECK_FALSE(who.is_crushed());
  CHECK(who.shape().a == person_at({0, 1, 0}).a);
}

TEST_CASE("a jump in a moving cabin is the same as in a still one") {
  const vec speed = GENERATE(vec{0, 0, 0}, vec{10, 0, 0}, vec{0, 8, 0}, vec{0, -3, 0});
  INFO(speed.x << ", " << speed.y);
  stage set;
  const std::vector<crate> parts{
      {{0, -1, 0}, {9, 1, 3}}, {{2, 2, 0}, {1, 2, 3}}, {{0, 3.3F, 0}, {9, 1, 3}}};
  vec at{0, 100, 0};
  const std::uint32_t cabin = set.add(parts, at);
  person who(person_at({0, 100 + skin, 0}));
  const auto ride = [&](vec walk) {
    at = at + speed * static_cast<float>(tick);
    set.move(cabin, pose{at});
    set.run(who, walk, 1);
  };
  set.run(who, {0, 0, 0}, 2);
  REQUIRE(who.set_height(set.world, 1));
  ride({0, 0, 0});
  at = at + speed * static_cast<float>(tick);
  set.move(cabin, pose{at});
  REQUIRE(who.set_height(set.world, 1.8));
  set.run(who, {0, 0, 0}, 1);

  REQUIRE(who.jump(5));
  int ticks = 0;
  for (; ticks < 100 && (ticks == 0 || !who.ground()); ++ticks) ride({3, 0, 0});
  // It takes 0.11 s to rise 0.5 to the roof, and 0.32 s to fall back.
  CHECK(ticks == Approx(26).margin(4));
  CHECK(who.shape().a.x - at.x == Approx(1 - radius).margin(0.02));
}

TEST_CASE("two calls of jump in one tick are one jump") {
  stage set;
  person who(person_at({0, skin, 0}));
  set.run(who, {0, 0, 0}, 1);
  REQUIRE(who.jump(5));
  REQUIRE(who.jump(5));
  set.run(who, {0, 0, 0}, 1);
  CHECK(who.velocity().y == Approx(5 - 9.81 * tick));
}

}  // namespace character_test
