// Records, handles, failures and host types.
// The rules are numbered as in docs/weigh/bodies.md.
#include <collidra/solid/body_mass.hpp>
#include <collidra/solid/build_hull.hpp>

#include <array>

#include "../support/failing_allocations.hpp"
#include "hammer.hpp"

namespace body_mass_test {

using namespace collidra;
using namespace body_support;
using kind = mass_edit_kind;

COLLIDRA_RULE("rule 37: recorded edits replay bit for bit") {
  using edit = mass_edit<vec3<TestType>>;
  static_assert(std::is_trivially_copyable_v<edit>);
  hammer<TestType> live, replay;
  live.spin({1, 2, 3}, {1, 2, 3, 4});
  replay.spin({1, 2, 3}, {1, 2, 3, 4});
  const auto replays = [&](const result<void>& outcome, const edit& recorded) {
    CHECK(replay.body.apply(recorded).has_value() == outcome.has_value());
    CHECK(replay.bits() == live.bits());
  };
  replays(live.body.set_density(live.head, 3), {kind::set_density, live.head, 3});
  replays(live.body.set_custom_mass(live.custom), {kind::set_custom_mass, {}, 0, live.custom});
  replays(live.body.stage_density(live.head, 9), {kind::stage_density, live.head, 9});
  replays(live.body.set_density(live.head, -1), {kind::set_density, live.head, -1});
  replays(live.body.recalculate(), {kind::recalculate});
  replay.weighs(head_9);
}

COLLIDRA_RULE("rule 38: reading changes nothing") {
  hammer<TestType> h;
  must(h.body.stage_density(h.head, 1));
  h.set_flags(false, true);
  const auto before = h.bits();
  must(h.body.inertia(0, 0));
  must(h.body.world_inverse_inertia());
  agree(h.body.world_center(), head_8.center);
  CHECK(h.bits() == before);
  CHECK_FALSE(h.body.state().awake);
  h.weighs(head_8);
}

COLLIDRA_RULE("rule 39: a dead handle, or another body's, is an error") {
  hammer<TestType> h, other(2);
  const shape_handle dead = h.grip;
  must(h.body.remove_shape(dead));
  h.grip = *h.body.add_shape(h.grip_box, 1);
  for (const shape_handle bad : {dead, other.head, shape_handle{}, shape_handle{1, 99}}) {
    h.refuses(errc::stale_handle, [&] { return h.body.shape(bad); });
    h.refuses(errc::stale_handle, [&] { return h.body.remove_shape(bad); });
    h.refuses(errc::stale_handle, [&] { return h.body.set_density(bad, 1); });
    h.refuses(errc::stale_handle, [&] { return h.body.stage_density(bad, 1); });
    h.refuses(errc::stale_handle, [&] { return h.body.set_shape_options(bad, {}); });
  }
  h.takes_density(1, head_1);
}

COLLIDRA_RULE("rule 40: rows and columns are 0 to 2") {
  hammer<TestType> h;
  h.takes_tensor({20, 21, 22, 1, 2, 3});
  const TestType expected[3][3] = {{20, 1, 2}, {1, 21, 3}, {2, 3, 22}};
  for (int i = 0; i < 9; ++i) CHECK(*h.body.inertia(i / 3, i % 3) == expected[i / 3][i % 3]);
  for (const int bad : {-1, 3}) {
    h.refuses(errc::bad_index, [&] { return h.body.inertia(bad, 0); });
    h.refuses(errc::bad_index, [&] { return h.body.inertia(0, bad); });
  }
}

COLLIDRA_RULE("a body refuses a bad state, mode, lock or edit") {
  hammer<TestType> h;
  h.refuses(errc::non_finite, [&] { return h.body.set_state({{{h.nan, 0, 0}}}); });
  h.refuses(errc::non_finite, [&] { return h.body.set_state({{}, {0, h.inf, 0}}); });
  h.refuses(errc::invalid_argument, [&] { return h.body.set_state({{{}, {0, 0, 0, 0}}}); });
  h.refuses(errc::invalid_argument, [&] { return h.body.set_mode(body_mode{3}); });
  h.refuses(errc::invalid_argument, [&] { return h.body.set_locks(motion_locks{64}); });
  h.refuses(errc::invalid_argument, [&] { return h.body.apply({kind{4}}); });
}

COLLIDRA_RULE("a failed allocation leaves the body as it was") {
  hammer<TestType> h;
  h.customise();
  h.memory.fail_at = h.memory.allocations;
  h.refuses(errc::out_of_memory, [&] { return h.body.add_shape(h.cube(1), 1); });
  CHECK(h.body.add_shape(h.cube(1), 1)->serial == 3);

  support::fail_each_allocation([&](const arena_allocator<>& allocator) {
    typename hammer<TestType>::body_type pile(1, allocator);
    auto added = pile.add_shape(h.cube(1), 1);
    while (added && pile.shape_count() < 9) added = pile.add_shape(h.cube(1), 1);
    return added;
  });
}

TEST_CASE("a body inverts a turned rod whose least moment float would round away") {
  body_mass<vec3<float>> rod(1);
  const float thin = 1.0F / 8192;
  must(rod.add_shape(box<vec3<float>>{{0, 0, 0}, {1, thin, thin}, {0, 0, 1, 2}}, 1));
  must(rod.set_state({{{0, 0, 0}, {0, 0, -1, 2}}}));
  const double squared = thin * thin, mass = 8 * squared, across = 3 / (mass * (1 + squared));
  agree(*rod.world_inverse_inertia(), {3 / (mass * 2 * squared), across, across, 0, 0, 0});
}

TEST_CASE("a body takes a posed hull, and does not borrow it") {
  using vec = vec3<float>;
  body_mass<vec> body(1);
  shape_handle shape;
  {
    const vec points[] = {{0, 0, 0}, {4, 0, 0}, {1, 3, 0}, {4, 2, 6}};
    const auto hull = build_hull(points);
    shape = *body.add_shape(posed_hull{*hull, {{1, 0, 0}}}, 7);
  }
  must(body.set_density(shape, 1));
  agree(body.properties(), {12, {3.25, 1.25, 1.5}, {20.25, 23.85, 11.7, 0.15, -6.3, -2.7}});
}

TEST_CASE("a body takes built-in arrays as vectors, and its handles survive a move") {
  body_mass<float[3]> first(1);
  const shape_handle ball = *first.add_shape(sphere<float[3]>{{1, 2, 3}, 0.5F}, 1);
  body_mass<float[3]> body = std::move(first);
  must(body.set_state({{{1, 0, 0}}}));
  must(body.apply({kind::set_density, ball, 3}));
  CHECK(body.properties().mass == Approx(std::acos(0.0)));
  CHECK(body.world_center() == std::array<float, 3>{2, 2, 3});
}

}  // namespace body_mass_test
