// A seeded obstacle course. Each situation is drawn many times over, and asserts its outcome: the
// character arrives, is blocked, or comes to rest.
#include <collidra/query/character.hpp>
#include <collidra/spatial/spatial_hash.hpp>

#include <cmath>
#include <functional>
#include <sstream>

#include "../support/catch.hpp"
#include "brute_force.hpp"
#include "levels.hpp"

namespace course_test {

using namespace levels;
using collidra::hit_kind;
using collidra::detail::widen;
using vec = collidra::vec3<float>;
using hit = collidra::move_hit<vec>;

/// What is varied in every situation.
struct conditions {
  explicit conditions(int seed) : numbers(static_cast<std::uint64_t>(seed)) {
    const double rates[] = {30, 60, 144, 240};
    rate = rates[numbers.below(4)];
    girth = numbers.between(0.2, 0.45);
    speed = 0.1 * std::pow(80, numbers.between(0, 1));
    cuts = 1 + static_cast<int>(numbers.below(5));
    index = seed % 3;
    is_box = seed % 4 == 3;
    if (numbers.below(3) == 0) origin = {4000, 200, -3000};
    if (numbers.below(2) == 0) yaw = numbers.between(0, 6);
  }

  support::random numbers;
  double rate, girth, speed, yaw = 0, step = 0.3;
  int cuts, index;
  bool is_box;
  dvec3 origin{0, 0, 0};

  double gap() const { return std::max(girth / 128, 4100 * 0x1p-19 * (origin.x != 0)); }
};

std::ostream& operator<<(std::ostream& out, const conditions& c) {
  return out << "rate " << c.rate << ", radius " << c.girth << ", speed " << c.speed << ", yaw "
             << c.yaw << ", step " << c.step << ", cuts " << c.cuts << ", index " << c.index
             << ", box " << c.is_box << ", origin " << c.origin.x;
}

dvec3 turned(dvec3 v, double yaw) {
  return {v.x * std::cos(yaw) + v.z * std::sin(yaw), v.y,
          v.z * std::cos(yaw) - v.x * std::sin(yaw)};
}

/// A character in a level, both turned and moved as the conditions say. It speaks in the level's
/// own coordinates, and checks every tick by brute force.
class attempt {
public:
  attempt(const conditions& given, plan level, dvec3 start)
      : c_(given),
        mesh_(placed(std::move(level))),
        reference_(mesh_),
        tree_(collidra::build_bvh(mesh_.view())),
        hash_(collidra::build_spatial_hash(mesh_.view())),
        round_({narrow<float>(in_world(start) + dvec3{0, c_.girth, 0}),
                narrow<float>(in_world(start) + dvec3{0, height - c_.girth, 0}), float(c_.girth)}),
        square_({narrow<float>(in_world(start) + dvec3{0, height / 2, 0}),
                 narrow<float>({c_.girth, height / 2, c_.girth}),
                 {0, float(std::sin(c_.yaw / 2)), 0, float(std::cos(c_.yaw / 2))}}) {
    REQUIRE(tree_.has_value());
    REQUIRE(hash_.has_value());
    REQUIRE(world_.add(*tree_).has_value());
    round_.options.step_height = square_.options.step_height = c_.step;
    round_.options.snap_distance = square_.options.snap_distance = 0.3;
  }

  dvec3 feet() const {
    const dvec3 lowest = c_.is_box ? widen(square_.shape().center) - dvec3{0, height / 2, 0}
                                   : widen(round_.shape().a) - dvec3{0, c_.girth, 0};
    return turned(lowest - c_.origin, -c_.yaw);
  }
  bool is_grounded() const { return (c_.is_box ? square_.ground() : round_.ground()).has_value(); }
  bool jump(double speed) { return c_.is_box ? square_.jump(speed) : round_.jump(speed); }

  void tick(dvec3 walk) {
    if (!(c_.is_box ? tick(square_, walk) : tick(round_, walk))) FAIL("stuck at " << where());
    const auto foot = brute_force::at(in_world(feet()));
    // A capsule within the body, whichever its shape.
    if (reference_.has_within(foot + brute_force::point{0, c_.girth, 0},
                              foot + brute_force::point{0, height - c_.girth, 0}, c_.girth - 1e-4))
      FAIL("inside a triangle at " << where());
  }

  void go(dvec3 walk, double seconds) {
    for (long i = 0; i < std::lround(seconds * c_.rate); ++i) tick(walk);
  }

  /// The farthest that it strays from where it is, in a third of a second.
  double unrest(dvec3 walk) {
    const dvec3 from = feet();
    double most = 0;
    for (int i = 0; i < int(c_.rate / 3); ++i) {
      tick(walk);
      if (!is_grounded()) FAIL("off the ground at " << where());
      most = std::max(most, length(feet() - from));
    }
    return most;
  }

  /// Whether it gets to `x` in little more than the time that open floor would take.
  bool reaches(double x, dvec3 walk) {
    const double seconds = 1.1 * (x - feet().x) / walk.x;
    for (int i = 0; i < int(seconds * c_.rate) + 3 && feet().x < x; ++i) {
      const dvec3 from = feet();
      tick(walk);
      const dvec3 made = feet() - from;
      if (std::hypot(made.x, made.z) > length(walk) / c_.rate + 2 * c_.gap())
        FAIL("gained speed at " << where());
    }
    UNSCOPED_INFO("ends at " << where());
    return feet().x >= x;
  }

  bool has_hit(hit_kind kind) const { return (kinds_ >> int(kind) & 1) != 0; }

private:
  dvec3 in_world(dvec3 p) const { return turned(p, c_.yaw) + c_.origin; }

  support::test_mesh<float> placed(plan level) const {
    for (dvec3& p : level.points) p = turned(p, c_.yaw);
    return support::moved<float>(level, 1, c_.origin);
  }

  std::string where() const {
    std::ostringstream out;
    out << feet().x << ", " << feet().y << ", " << feet().z;
    return out.str();
  }

  template <class Character>
  bool tick(Character& person, dvec3 walk) {
    const auto on = [&](const auto& target) {
      return person.update(target, narrow<float>(turned(walk, c_.yaw)), 1 / c_.rate,
                           [this](const hit& met) { kinds_ |= 1U << int(met.kind); });
    };
    return c_.index == 0 ? on(*tree_) : c_.index == 1 ? on(*hash_) : on(world_);
  }

  conditions c_;
  support::test_mesh<float> mesh_;
  brute_force::scene reference_;
  collidra::result<collidra::bvh<vec>> tree_;
  collidra::result<collidra::spatial_hash<vec>> hash_;
  collidra::scene<vec> world_;
  collidra::character<collidra::capsule<vec>> round_;
  collidra::character<collidra::box<vec>> square_;
  unsigned kinds_ = 0;
};

void for_each_draw(const std::function<void(conditions&)>& situation) {
  for (int seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    conditions drawn(seed);
    situation(drawn);
  }
}

plan yard(const conditions& c) {
  plan level;
  add_sheet(level, {-12, 0, -12}, {24, 0, 0}, {0, 0, 24}, c.cuts);
  return level;
}

dvec3 heading(double degrees) {
  return {std::cos(radians(degrees)), 0, std::sin(radians(degrees))};
}

TEST_CASE("course: stairs are climbed while brushing a wall") {
  for_each_draw([](conditions& c) {
    const double rise = c.numbers.between(0.1, 0.28), tread = c.numbers.between(0.15, 0.4);
    const double degrees = c.numbers.between(2, 40);
    c.step = c.numbers.between(rise + 0.01, 0.45);
    c.speed = std::max(c.speed, 0.5);
    CAPTURE(c, rise, tread, degrees);
    plan level = yard(c);
    add_stairs(level, {0, 0, -3}, {tread, rise, 3}, 5, 5);
    add_sheet(level, {-3, 0, 0}, {9, 0, 0}, {0, 5, 0}, c.cuts);
    attempt person(c, level, {-0.6, 0, -c.girth - 0.02});
    CHECK(person.reaches(4 * tread + 0.1, heading(degrees) * c.speed));
    CHECK(person.feet().y == Approx(5 * rise).margin(2 * c.gap()));
    CHECK(person.is_grounded());
    CHECK(person.has_hit(hit_kind::wall));
  });
}

TEST_CASE("course: a step in a low doorway is passed with any step height that suffices") {
  for_each_draw([](conditions& c) {
    const double clear = c.numbers.between(1.84, 2);
    c.step = c.numbers.between(0.16, 0.6);
    CAPTURE(c, clear);
    plan level = yard(c);
    add_block(level, {0, 0, -2}, {3, 0.15, 4}, c.cuts);
    add_block(level, {0, 0.15 + clear, -2}, {0.2, 1, 4}, c.cuts);
    CHECK(attempt(c, level, {-0.5, 0, 0}).reaches(0.3, {c.speed, 0, 0}));
  });
}

TEST_CASE("course: a kerb is mounted at any speed and heading, unless it is too high") {
  for_each_draw([](conditions& c) {
    const double kerb = c.numbers.between(0.14, 0.45), degrees = c.numbers.between(0, 85);
    const double bevel = c.numbers.below(3) == 0 ? 0.03 : 0;
    const dvec3 walk = heading(c.speed > 0.5 && c.speed < 1.5 ? 85 : degrees) * c.speed;
    plan level = yard(c);
    add_sheet(level, {0, 0, -12}, {0, kerb - 2 * bevel, 0}, {0, 0, 24}, c.cuts);
    add_sheet(level, {0, kerb - 2 * bevel, -12}, {bevel, 2 * bevel, 0}, {0, 0, 24}, c.cuts);
    add_sheet(level, {bevel, kerb, -12}, {3, 0, 0}, {0, 0, 24}, c.cuts);
    for (const double spare : {0.01, -0.03}) {
      c.step = kerb + spare;
      CAPTURE(c, kerb, bevel, walk.x, walk.z);
      attempt person(c, level, {-c.girth - 0.02, 0, -6});
      CHECK(person.reaches(0.04, walk) == (spare > 0));
      CHECK(person.feet().y == Approx(spare > 0 ? kerb : 0).margin(2 * c.gap()));
    }
  });
}

TEST_CASE("course: courses that are set back by less than a tread are a wall") {
  for_each_draw([](conditions& c) {
    const double course = c.numbers.between(0.15, 0.28);
    const double setback = c.numbers.between(0.005, c.girth / 5);
    c.speed = std::max(c.speed, 1.0);
    CAPTURE(c, course, setback);
    plan level = yard(c);
    add_stairs(level, {0, 0, -8}, {setback, course, 16}, 14, 3);
    attempt person(c, level, {-0.5, 0, 0});
    person.go(heading(c.numbers.between(0, 40)) * c.speed, 1);
    CHECK(person.feet().y < 2 * c.gap());
    CHECK(person.is_grounded());
    CHECK_FALSE(person.has_hit(hit_kind::step));
  });
}

TEST_CASE("course: a gutter is ground, to rest in, walk along and jump from") {
  for_each_draw([](conditions& c) {
    const double degrees = c.numbers.between(47, 80), other = c.numbers.between(47, 80);
    const double grade = c.numbers.below(2) == 0 ? 0 : 0.3;
    c.speed = std::clamp(c.speed, 0.5, 3.0);
    CAPTURE(c, degrees, other, grade);
    plan level;
    for (const dvec3 side : {uphill(degrees), uphill(180 - other)})
      add_sheet(level, {-4, -4 * grade, 0}, {8, 8 * grade, 0}, dvec3{0, side.y, side.x} * 6,
                c.cuts);
    attempt person(c, level, {0, 2.8, 0.02});
    person.go({0, 0, 0}, 1.5);
    CHECK(person.unrest({0, 0, 0}) == 0);
    CHECK(person.reaches(person.feet().x + 1, heading(c.numbers.between(-10, 10)) * c.speed));
    person.go({0, 0, 0}, 0.2);
    const double rest = person.feet().y;
    CHECK(person.jump(4));
    person.go({0, 0, 0}, 0.3);
    CHECK(person.feet().y > rest + 0.7);
  });
}

TEST_CASE("course: pushing into a blunt corner of steep slopes comes to rest") {
  for_each_draw([](conditions& c) {
    const double degrees = c.numbers.between(60, 90), half = c.numbers.between(45, 85);
    c.speed = std::max(c.speed, 2.0);
    CAPTURE(c, degrees, half);
    plan level = yard(c);
    const dvec3 crease = dvec3{1 / std::tan(radians(degrees)) / std::sin(radians(half)), 1, 0} * 4;
    for (const double side : {-1.0, 1.0})
      add_sheet(level, {0, 0, 0}, heading(180 + side * half) * 6, crease, c.cuts);
    attempt person(c, level, {-1.2, 0, 0.03});
    const dvec3 walk = heading(c.numbers.between(-1, 1)) * c.speed;
    person.go(walk, 2);
    CHECK(person.unrest(walk) < c.gap() / 8);
    CHECK(person.feet().y < 2 * c.gap());
  });
}

TEST_CASE("course: a start below a floor comes straight up, however the floor is cut") {
  for_each_draw([](conditions& c) {
    const int tiles = 2 << c.numbers.below(4);
    const dvec3 start{c.numbers.between(-0.5, 0.5), -c.numbers.between(0.05, 0.8),
                      c.numbers.between(-0.5, 0.5)};
    CAPTURE(c, tiles, start.y);
    plan level;
    add_sheet(level, {-2, 0, -2}, {4, 0, 0}, {0, 0, 4}, tiles);
    attempt person(c, level, start);
    const dvec3 from = person.feet();
    person.tick({0, 0, 0});
    CHECK(length(person.feet() - dvec3{from.x, 0, from.z}) < 1.5 * c.gap());
    CHECK(person.is_grounded());
  });
}

TEST_CASE("course: a jump ends at a ceiling") {
  for_each_draw([](conditions& c) {
    CAPTURE(c);
    plan level = yard(c);
    add_sheet(level, {-9, height + 0.2, -9}, {18, 0, 0}, {0, 0, 18}, c.cuts);
    attempt person(c, level, {0, 0, 0});
    person.tick({0, 0, 0});
    REQUIRE(person.jump(5));
    // 0.04 s up and 0.2 s down. Without the hit it would take 0.7 s.
    person.go({c.speed, 0, 0}, 0.1);
    CHECK(person.has_hit(hit_kind::ceiling));
    CHECK_FALSE(person.is_grounded());
    person.go({c.speed, 0, 0}, 0.2);
    CHECK(person.is_grounded());
  });
}

TEST_CASE("course: a drop on rough ground comes to rest") {
  for_each_draw([](conditions& c) {
    CAPTURE(c);
    dvec3 grid[11][11];
    for (int i = 0; i < 11; ++i) {
      for (int j = 0; j < 11; ++j)
        grid[i][j] = {i - 5.0, i % 10 == 0 || j % 10 == 0 ? 4 : c.numbers.between(-1, 1), j - 5.0};
    }
    plan level;
    for (int i = 0; i < 10; ++i) {
      for (int j = 0; j < 10; ++j) {
        level.add(grid[i][j], grid[i][j + 1], grid[i + 1][j]);
        level.add(grid[i + 1][j], grid[i][j + 1], grid[i + 1][j + 1]);
      }
    }
    for (int drop = 0; drop < 4; ++drop) {
      CAPTURE(drop);
      attempt person(c, level, {c.numbers.between(-3, 3), 1.2, c.numbers.between(-3, 3)});
      person.go({0, 0, 0}, 1.5);
      CHECK(person.unrest({0, 0, 0}) < c.gap() / 8);
    }
  });
}

TEST_CASE("course: a doorway with 5 mm to spare on each side is passed") {
  for_each_draw([](conditions& c) {
    c.speed = std::max(c.speed, 0.5);
    const double half = c.girth + 0.005;
    CAPTURE(c);
    plan level = yard(c);
    add_block(level, {0, 0, half}, {0.2, 3, 2}, c.cuts);
    add_block(level, {0, 0, -half - 2}, {0.2, 3, 2}, c.cuts);
    CHECK(attempt(c, level, {-1, 0, 0}).reaches(1, {c.speed, 0, 0}));
  });
}

TEST_CASE("course: a slow box enters a doorway that has less than a skin to spare") {
  for_each_draw([](conditions& c) {
    c.is_box = true;
    c.speed = c.rate * c.gap() * c.numbers.between(0.1, 1);
    const double half = c.girth + std::min(0.005, c.gap() * c.numbers.between(0.6, 1));
    const double grade = c.numbers.below(3) == 0 ? 0.3 : 0;
    CAPTURE(c, half, grade);
    plan level;
    add_sheet(level, {-2, -2 * grade, -2}, {4, 4 * grade, 0}, {0, 0, 4});
    add_block(level, {0, -1, half}, {0.2, 4, 2});
    add_block(level, {0, -1, -half - 2}, {0.2, 4, 2});
    attempt person(c, level, {-c.girth - 2 * c.gap(), 0, 0});
    CHECK(person.reaches(-c.girth + 3 * c.gap(), {c.speed, 0, 0}));
  });
}

TEST_CASE("course: more triangles than a move can gather change nothing") {
  plan coarse, fine;
  for (plan* level : {&coarse, &fine}) {
    const int cuts = level == &fine ? 60 : 1;
    add_sheet(*level, {-1, 0, -0.5}, {1, 0, 0}, {0, 0, 1}, cuts);
    add_sheet(*level, {0, 0, -0.5}, {0, 0.2, 0}, {0, 0, 1}, cuts);
    add_sheet(*level, {0, 0.2, -0.5}, {1, 0, 0}, {0, 0, 1}, cuts);
    add_sheet(*level, {1, 0.2, -0.5}, {0, 1, 0}, {0, 0, 1}, cuts);
  }
  for (const int seed : {0, 3}) {
    conditions c(seed);
    c.rate = 30;
    CAPTURE(c);
    attempt plain(c, coarse, {-0.6, 0, 0}), crowded(c, fine, {-0.6, 0, 0});
    for (int i = 0; i < 20; ++i) {
      plain.tick({3, 0, 0});
      crowded.tick({3, 0, 0});
      REQUIRE(length(plain.feet() - crowded.feet()) < c.gap());
    }
    CHECK(length(crowded.feet() - dvec3{1 - c.girth, 0.2, 0}) < 2 * c.gap());
  }
}

}  // namespace course_test
