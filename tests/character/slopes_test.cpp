// A character's velocity on slopes, against the closed forms for a body under gravity.
#include "stage.hpp"

namespace character_test {

/// It rises toward +X from the origin.
plan ramp(double degrees, double length) {
  plan level;
  add_sheet(level, {0, 0, -20}, uphill(degrees) * length, {0, 0, 40}, 3);
  return level;
}

TEST_CASE("a slide down a steep slope gains speed along it, and flies on from the lip") {
  const double degrees = GENERATE(50, 60, 80);
  const float push = GENERATE(0.0F, 3.0F);
  CAPTURE(degrees, push);
  const indexed slope(ramp(degrees, 9));
  const dvec3 along = uphill(degrees), normal = uphill(degrees + 90);
  person who(person_at(along * 4 + normal * (radius + skin) - dvec3{0, radius, 0}));
  const auto speed_after = [&](int ticks, float walk) {
    vec from{};
    for (int i = 0; i < ticks; ++i) {
      from = who.shape().a;
      REQUIRE(who.update(*slope.tree, {walk, 0, 0}, tick));
    }
    return (who.shape().a - from) / float(tick);
  };
  speed_after(2, 0);
  const vec made = speed_after(34, push);
  const vec expected = narrow<float>(along * (-9.81 * along.y * 36 * tick));
  CHECK(length(who.velocity() - expected) < 0.2);
  CHECK(length(made - expected) < 0.2);

  const double at_lip = std::sqrt(2 * 9.81 * 4 * along.y);
  CHECK(speed_after(45, 0).x == Approx(-at_lip * along.x).epsilon(0.04));
  CHECK(who.shape().a.y < -1);
}

TEST_CASE("a jump while running uphill clears the slope as it would level ground") {
  const double degrees = GENERATE(15, 30, 44);
  const float run = GENERATE(0.0F, 8.0F);
  CAPTURE(degrees, run);
  const indexed slope(ramp(degrees, 30));
  const double grade = std::tan(radians(degrees));
  person who(person_at({2, 2 * grade + 0.13, 0}));
  for (int i = 0; i < 15; ++i) REQUIRE(who.update(*slope.tree, {run, 0, 0}, tick));
  const auto clearance = [&] { return feet_of(who) - who.shape().a.x * grade; };
  const double standing = clearance();
  REQUIRE(who.jump(4));
  for (int i = 0; i < 24; ++i) REQUIRE(who.update(*slope.tree, {run, 0, 0}, tick));
  CHECK(clearance() - standing == Approx(4 * 4 / (2 * 9.81)).margin(4 * tick + skin));
}

TEST_CASE("a jump gains nothing from a stair's edge, or from a run that a wall stops") {
  plan level = open_floor();
  add_stairs(level, {0, 0, -2}, {0.3, 0.2, 4}, 8, 5);
  const indexed stairs(level);
  person who(person_at({-0.5, 0, 0}));
  const auto speed_of_jump = [](person jumper, const indexed& target, vec walk) {
    REQUIRE(jumper.jump(4));
    REQUIRE(jumper.update(*target.tree, walk, tick));
    return jumper.velocity().y + 9.81 * tick;
  };
  for (int i = 0; i < 30; ++i) {
    REQUIRE(who.update(*stairs.tree, {3, 0, 0}, tick));
    CHECK(speed_of_jump(who, stairs, {3, 0, 0}) == Approx(4));
  }

  level = ramp(30, 9);
  add_sheet(level, {3, 0, -2}, {0, 9, 0}, {0, 0, 4});
  const indexed dead_end(level);
  who.teleport(person_at({2.5, 1.5, 0}));
  for (int i = 0; i < 20; ++i) REQUIRE(who.update(*dead_end.tree, {3, 0, 0}, tick));
  CHECK(speed_of_jump(who, dead_end, {3, 0, 0}) == Approx(4));
}

TEST_CASE("a round end does not rest in the air above an edge that it would only graze") {
  plan level;
  add_block(level, {-2, -2, -2}, {2, 2, 4});
  const indexed ledge(level);
  options rules = walking();
  rules.skin = 0.02;
  for (int i = 0; i <= 40; ++i) {
    // The sweep is made with half a skin.
    const double x = radius + rules.skin / 2 - 1e-6 * i * i;
    CAPTURE(x);
    const auto moved = move_and_slide(*ledge.tree, person_at({x, -0.02, 0}), {0, -0.25F, 0}, rules);
    CHECK(std::hypot(moved.shape.a.x, moved.shape.a.y) < radius + 3 * rules.skin);
  }
}

}  // namespace character_test
