#include <collidra/files.hpp>

#include <set>

#include "../support/catch.hpp"
#include "../support/reference_data.hpp"
#include "brute_force.hpp"
#include "levels.hpp"

namespace random_moves_test {

using brute_force::at;
using brute_force::point;
using levels::dvec3;

/// What a wanderer got done, in metres and moves.
struct tally {
  double asked = 0, travelled = 0, highest_ground = -brute_force::nowhere;
  int grounded = 0, on_open_floor = 0;
  brute_force::region roamed;
  std::set<std::pair<long, long>> squares;
};

/// Walks, creeps, jumps and is flung about, and has every move checked.
template <class T>
class wanderer {
public:
  using vec = collidra::vec3<T>;

  wanderer(const collidra::mesh_view<vec>& mesh, const brute_force::scene& reference, double metre)
      : tree_(collidra::build_bvh(mesh)), reference_(reference), metre_(metre) {
    REQUIRE(tree_.has_value());
  }

  void wander(collidra::capsule<vec> body, int moves, tally& log) {
    REQUIRE_FALSE(reference_.has_within(at(body.a), at(body.b), body.radius));
    dvec3 pace{};
    for (int i = 0; i < moves; ++i) {
      if (i % 25 == 0) pace = choose_pace();
      const dvec3 motion = numbers_.below(30) == 0 ? numbers_.direction() * numbers_.between(0, 6)
                                                   : pace + numbers_.direction() * length(pace) / 8;
      const auto moved =
          move_and_slide(*tree_, body, levels::narrow<T>(motion * metre_), std::as_const(options_));
      if (const char* fault = fault_in(body, length(motion), moved)) {
        CAPTURE(i, body.a.x, body.a.y, body.a.z, body.b.y, motion.x, motion.y, motion.z);
        CAPTURE(moved.shape.a.x, moved.shape.a.y, moved.shape.a.z);
        FAIL(fault);
      }
      if (is_on_open_floor(body, motion, moved)) {
        ++log.on_open_floor;
        const point lost = at(motion) * metre_ - at(moved.displacement);
        CAPTURE(i, body.a.x, body.a.y, body.a.z, body.b.y, motion.x, motion.y, motion.z);
        REQUIRE(std::hypot(lost.x, lost.z) < skin_of(body) / 8);
      }
      record(motion, moved, log);
      body = moved.shape;
    }
  }

private:
  using outcome = collidra::move_result<collidra::capsule<vec>>;

  dvec3 choose_pace() {
    options_ = numbers_.below(8) == 0 ? levels::options{} : levels::walking(metre_);
    if (numbers_.below(12) == 0) options_.up = {0, 0, 0};
    const double speed = numbers_.below(8) == 0 ? 0.001 : numbers_.between(0.02, 0.4);
    dvec3 pace = numbers_.direction() * speed;
    if (numbers_.below(10) != 0) pace.y = -numbers_.between(0, 0.2);
    return pace;
  }

  const char* fault_in(const collidra::capsule<vec>& from, double asked, const outcome& moved) {
    const auto& to = moved.shape;
    if (moved.stuck) return "stuck";
    if (reference_.has_within(at(to.a), at(to.b), to.radius)) return "ends inside a triangle";
    // Up and across, steps up and down, and a snap.
    const double budget = (2 * asked + 1) * metre_;
    const auto draw = [&](double lo, double hi) { return numbers_.between(lo, hi); };
    if (!reference_.connects(at(from.a), at(to.a), budget, draw) ||
        !reference_.connects(at(from.b), at(to.b), budget, draw)) {
      return "crosses a triangle";
    }
    if (!moved.ground) return nullptr;
    const point foot = at(moved.ground->point);
    if (moved.ground->normal.y < 0.7) return "stands on a steep slope";
    if (to_triangle(foot, foot, reference_[moved.ground->triangle]) > 0.002 * metre_ ||
        to_segment(foot, at(to.a), at(to.b)) > 1.25 * to.radius) {
      return "its ground is elsewhere";
    }
    return nullptr;
  }

  static double skin_of(const collidra::capsule<vec>& body) {
    const double extent = std::max({std::abs(body.a.x), std::abs(body.b.y), std::abs(body.a.z)});
    return std::max<double>(body.radius / 128, sizeof(T) == 4 ? extent * 0x1p-19 : 0);
  }

  /// Whether it kept to one height on the ground, with nothing in its way.
  bool is_on_open_floor(const collidra::capsule<vec>& from, const dvec3& motion,
                        const outcome& moved) const {
    if (!moved.ground || moved.displacement.y != 0 || motion.y > 0) return false;
    const point across = point{motion.x, 0, motion.z} * metre_, axis = at(from.b) - at(from.a);
    for (int i = 0; i <= 8; ++i) {
      // Balls along the axis. The lowest just clears the floor, and reaches past the skin at its
      // sides. The others are larger, to fill the dents between them.
      const point center = at(from.a) + axis * (i / 8.0) + point{0, skin_of(from), 0};
      const double reach = from.radius * (i > 0 && axis.y > 0 ? 1.2 : 1) + 1.9 * skin_of(from);
      if (reference_.has_within(center, center + across, reach)) return false;
    }
    return true;
  }

  void record(const dvec3& motion, const outcome& moved, tally& log) const {
    const point place = at(moved.shape.a) * (1 / metre_);
    log.asked += std::hypot(motion.x, motion.z);
    log.travelled += std::hypot(moved.displacement.x, moved.displacement.z) / metre_;
    log.roamed = log.roamed.with(place);
    log.squares.emplace(std::lround(place.x), std::lround(place.z));
    if (!moved.ground) return;
    ++log.grounded;
    log.highest_ground = std::max(log.highest_ground, moved.ground->point.y / metre_);
  }

  collidra::result<collidra::bvh<vec>> tree_;
  const brute_force::scene& reference_;
  double metre_;
  levels::options options_;
  support::random numbers_{static_cast<std::uint64_t>(metre_ * 1000)};
};

template <class T>
void run_the_course(double metre, dvec3 origin, int moves) {
  CAPTURE(sizeof(T), metre, origin.x);
  const auto level = support::moved<T>(levels::obstacle_course(), metre, origin * metre);
  const brute_force::scene reference(level);
  wanderer<T> walker(level.view(), reference, metre);
  tally log;
  for (const double tall : {levels::height, 2 * levels::radius}) {
    walker.wander(levels::person_at<T>((origin + dvec3{6, 0.1, 3}) * metre, metre, tall), moves / 2,
                  log);
  }
  const point lo = log.roamed.lo - at(origin), hi = log.roamed.hi - at(origin);
  CHECK(std::min({lo.x, lo.y, lo.z}) > 0);
  CHECK(std::max({hi.x, hi.y + 7, hi.z}) < 12);
  CHECK(log.squares.size() > 100);
  CHECK(log.travelled > log.asked / 2);
  CHECK(log.grounded > moves / 3);
  CHECK(log.on_open_floor > moves / 10);
  CHECK(log.highest_ground - origin.y > 1.5);
}

void run_every_course(int moves) {
  run_the_course<float>(1, {0, 0, 0}, moves);
  run_the_course<float>(0.001, {-6, -1, -6}, moves);
  run_the_course<float>(1000, {7, 0, -11}, moves);
  run_the_course<float>(1.1, {5000, -300, -8000}, moves);
  run_the_course<double>(0.9, {6e6, 1e5, -4e6}, moves);
}

TEST_CASE("the brute force sees a capsule inside a wall, and one that passed through") {
  const brute_force::scene reference(levels::obstacle_course());
  support::random numbers(1);
  const auto draw = [&](double lo, double hi) { return numbers.between(lo, hi); };
  CHECK(reference.has_within({11.71, 1, 7.5}, {11.71, 2, 7.5}, 0.3));
  CHECK_FALSE(reference.has_within({11.69, 1, 7.5}, {11.69, 2, 7.5}, 0.3));
  CHECK_FALSE(reference.connects({11.6, 1, 7.5}, {12.4, 1, 7.5}, 10, draw));
  CHECK_FALSE(reference.connects({3.1, 1, 5.5}, {3.9, 1, 5.5}, 2.6, draw));
  CHECK(reference.connects({3.1, 1, 5.5}, {3.9, 1, 5.5}, 5, draw));
}

TEST_CASE("100,000 random moves stay clear of a closed level") { run_every_course(20'000); }

TEST_CASE("two million random moves stay clear of a closed level", "[.slow]") {
  run_every_course(400'000);
}

void roam(const char* file, double metre, int moves) {
  INFO(file);
  const auto collider = collidra::load_collider<collidra::vec3<float>>(support::data_path(file));
  REQUIRE(collider.has_value());
  const brute_force::scene reference(*collider);
  wanderer<float> walker(collider->mesh(), reference, metre);
  support::random numbers(9);
  const auto [lo, hi] = reference.bounds();
  tally log;
  // The scenes are not sealed, so a wanderer is put back before it has fallen far.
  for (int made = 0; made < moves;) {
    const dvec3 feet{numbers.between(lo.x, hi.x), lo.y + 0.3 * metre, numbers.between(lo.z, hi.z)};
    const auto body = levels::person_at(feet, metre, made % 400 == 0 ? 0.6 : 1.6);
    if (reference.has_within(at(body.a), at(body.b), body.radius)) continue;
    // Every other walk starts with elbow room, or too few moves would cross open floor.
    const point waist = at(body.a) + point{0, body.radius, 0};
    if (made % 200 == 0 && reference.has_within(waist, waist, 2 * body.radius)) continue;
    if (!reference.blocks(at(body.a), at(body.a) - point{0, metre, 0})) continue;
    walker.wander(body, 100, log);
    made += 100;
  }
  CHECK(log.travelled > log.asked / 3);
  CHECK(log.grounded > moves / 3);
  CHECK(log.on_open_floor > moves / 10);
}

TEST_CASE("random moves stay clear of real interiors", "[.data]") {
  roam("scenes/apartment.b3collider", 1, 5'000);
  roam("scenes/hotel_room.b3collider", 1000, 5'000);
}

TEST_CASE("a move in an apartment's densest spot tries fewer triangles than a sweep", "[.data]") {
  using vec = collidra::vec3<float>;
  const auto collider =
      collidra::load_collider<vec>(support::data_path("scenes/apartment.b3collider"));
  REQUIRE(collider.has_value());
  const auto tree = collidra::build_bvh(collider->mesh());
  REQUIRE(tree.has_value());
  const vec foot{7.81325245F, 0.37711215F, -9.17714787F};
  const vec motion{0.0713075F, -0.002725F, -0.00277227F};
  const collidra::capsule<vec> body{foot, foot + vec{0, 1.1F, 0}, 0.25F};
  // A sweep asks its filter only about a nearer hit, so one that refuses all counts its whole path.
  long in_sweep = 0, in_move = 0;
  CHECK_FALSE(sweep(*tree, body, motion, [&](std::uint32_t) { return ++in_sweep < 0; }));
  collidra::move_options rules{[&](std::uint32_t) { return ++in_move > 0; }};
  rules.step_height = rules.snap_distance = 0.3;
  const auto moved = move_and_slide(*tree, body, motion, rules);
  CHECK(in_move < in_sweep);
  CHECK_FALSE(moved.stuck);
  CHECK(moved.ground.has_value());
  CHECK(moved.displacement.x > 0);
  CHECK(std::hypot(moved.displacement.x, moved.displacement.z) < length(motion));
  CHECK_FALSE(
      brute_force::scene(*collider).has_within(at(moved.shape.a), at(moved.shape.b), body.radius));
}

TEST_CASE("100,000 random moves stay clear of a real apartment", "[.data][.slow]") {
  roam("scenes/apartment.b3collider", 1, 100'000);
}

TEST_CASE("100,000 random moves stay clear of a real hotel room", "[.data][.slow]") {
  roam("scenes/hotel_room.b3collider", 1000, 100'000);
}

}  // namespace random_moves_test
