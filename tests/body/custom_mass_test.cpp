// Mass that the host sets, and what ends it.
// The rules are numbered as in docs/weigh/bodies.md.
#include <collidra/solid/body_mass.hpp>

#include "hammer.hpp"

namespace custom_mass_test {

using namespace collidra;
using namespace body_support;
using lock = motion_locks;

COLLIDRA_RULE("rule 14: custom mass is above zero, with a finite reciprocal") {
  hammer<TestType> h;
  const std::pair<TestType, errc> rows[] = {{TestType{0}, errc::invalid_argument},
                                            {TestType{-1}, errc::invalid_argument},
                                            {h.nan, errc::non_finite},
                                            {h.inf, errc::non_finite},
                                            {h.two_to(-h.top - 1), errc::not_representable}};
  for (const auto& row : rows) {
    h.custom.mass = row.first;
    h.refuses_custom(row.second);
  }
  h.custom.mass = h.two_to(1 - h.top);
  h.customise();
  CHECK(h.body.inverse_mass() == h.two_to(h.top - 1));
}

COLLIDRA_RULE("rule 15: a custom centre must fit, also in the world") {
  hammer<TestType> h;
  for (const TestType bad : {h.nan, h.inf}) {
    h.custom.center.z = bad;
    h.refuses_custom(errc::non_finite);
  }
  h.custom.center.z = h.two_to(h.top);
  must(h.body.set_state({{h.custom.center}}));
  h.refuses_custom(errc::not_representable);
}

COLLIDRA_RULE("rule 16: the velocity correction must fit") {
  hammer<TestType> h;
  h.spin({0, 0, h.two_to(30)});
  h.custom.center = {h.two_to(h.top - 27), 0, 0};
  h.refuses_custom(errc::not_representable);
  h.spin({0, 0, h.two_to(27)});
  h.customise();
  CHECK(h.body.state().velocity.y == h.two_to(h.top));
}

COLLIDRA_RULE("rule 17, rule 19: the whole tensor is positive definite") {
  hammer<TestType> h;
  h.takes_tensor({2, 3, 4, 0, 0, 0});
  h.refuses_tensor({1, 1, 1, 2, 2, 2}, errc::indefinite_inertia);
  h.refuses_tensor({1, -1, -1, 0, 0, 0}, errc::indefinite_inertia);
  h.refuses_tensor({1, 1, 1, 0, h.nan, 0}, errc::non_finite);
  h.refuses_tensor({1, h.inf, 1, 0, 0, 0}, errc::non_finite);
  const TestType lopsided[3][3] = {{1, 0.25, 0}, {0, 1, 0}, {0, 0, 1}};
  CHECK(validate_inertia(lopsided).error().code == errc::asymmetric_inertia);
}

COLLIDRA_RULE("rule 18, rule 19: no principal moment exceeds the other two together") {
  hammer<TestType> h;
  h.takes_tensor({1, 1, 2, 0, 0, 0});
  h.takes_tensor({1.5, 1.5, 1, 0.5, 0, 0});
  h.takes_tensor({3, 3, 3, -1, -1, -1});
  h.refuses_tensor({1, 1, 2 + h.two_to(-10), 0, 0, 0}, errc::impossible_inertia);
  h.refuses_tensor({3, 3, 3, 1, 1, 1}, errc::impossible_inertia);
  h.refuses_tensor({2, 2, 2, 1.5, 0, 0}, errc::impossible_inertia);
}

COLLIDRA_RULE("rule 20: a point or a rod is refused, even with rotation locked") {
  hammer<TestType> h;
  for (const lock locks : {lock::none, lock::angular}) {
    must(h.body.set_locks(locks));
    h.refuses_tensor({}, errc::singular_inertia);
    h.refuses_tensor({0, 1, 1, 0, 0, 0}, errc::singular_inertia);
    h.refuses_tensor({0.5, 0.5, 1, -0.5, 0, 0}, errc::singular_inertia);
  }
}

COLLIDRA_RULE("rule 21: a custom tensor inverts in the scalar type; one from shapes is rescaled") {
  hammer<TestType> h;
  const auto ball = [&](int power) {
    return inertia_tensor<TestType>{h.two_to(power), h.two_to(power), h.two_to(power), 0, 0, 0};
  };
  const int third = h.top / 3;
  h.takes_tensor(ball(2 - third));
  h.takes_tensor(ball(third));
  h.refuses_tensor(ball(-2 - third), errc::inertia_not_invertible);
  h.refuses_tensor(ball(third + 1), errc::inertia_not_invertible);

  for (const TestType side : {static_cast<TestType>(0.001), TestType{200}}) {
    typename hammer<TestType>::body_type block(2, arena_allocator<>(h.memory));
    must(block.add_shape(h.cube(side), 1000));
    const double inverse = 6 / (1000 * std::pow(static_cast<double>(side), 5));
    agree(*block.world_inverse_inertia(), {inverse, inverse, inverse, 0, 0, 0});
  }
}

COLLIDRA_RULE("rule 23: a density edit recalculates even if the value is the same") {
  hammer<TestType> h;
  h.customise();
  h.takes_density(8, head_8);
  must(h.body.stage_density(h.head, 1));
  h.takes_density(1, head_1);
}

COLLIDRA_RULE("rule 24: adding or removing a shape ends custom mass") {
  hammer<TestType> h;
  h.customise();
  must(h.body.remove_shape(h.grip));
  h.weighs(head_alone);
  h.customise();
  must(h.body.add_shape(h.grip_box, 1));
  h.weighs(head_8);
}

COLLIDRA_RULE("rule 25: a new mode ends custom mass, and the same one does not") {
  hammer<TestType> h;
  h.customise();
  h.keeps_mass([&] { return h.body.set_mode(body_mode::dynamic); });
  must(h.body.set_mode(body_mode::kinematic));
  h.is_weightless();
  must(h.body.set_mode(body_mode::dynamic));
  h.weighs(head_8);
}

COLLIDRA_RULE("rule 26: only entering or leaving the full angular lock ends custom mass") {
  hammer<TestType> h;
  for (unsigned step = 0; step < 64 * 64; step += 3) {
    const unsigned from = step / 64, to = step % 64;
    CAPTURE(from, to);
    must(h.body.set_locks(static_cast<lock>(from)));
    h.customise();
    must(h.body.set_locks(static_cast<lock>(to)));
    const bool is_kept = (from >= 56) == (to >= 56);
    REQUIRE(h.body.has_custom_mass() == is_kept);
    REQUIRE((h.body.properties().mass == h.custom.mass) == is_kept);
  }
}

COLLIDRA_RULE("rule 28: a material change or a reset keeps custom mass") {
  hammer<TestType> h;
  h.spin({0, 0, 3});
  h.customise();
  h.keeps_mass([&] { return h.body.set_shape_options(h.head, {true, 7}); });
  CHECK(h.body.shape(h.head)->options.material == 7);
  h.keeps_mass([&] { return h.body.set_state({{{1, 2, 3}}}); });
  agree(h.body.state().velocity, {});
  agree(h.body.state().where.position, {1, 2, 3});
}

}  // namespace custom_mass_test
