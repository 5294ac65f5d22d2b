// What a change of mass does to locks, sleep and velocity.
// The rules are numbered as in docs/weigh/bodies.md.
#include <collidra/solid/body_mass.hpp>

#include "hammer.hpp"

namespace motion_test {

using namespace collidra;
using namespace body_support;
using kind = mass_edit_kind;
using lock = motion_locks;

COLLIDRA_RULE("rule 29: a body that cannot turn has a zero tensor, and keeps mass and centre") {
  hammer<TestType> h;
  must(h.body.set_locks(lock::angular));
  h.weighs({head_8.mass, head_8.center, {}});
  h.customise();
  agree(h.body.properties(), {5, {1, 2, 3}, {}});
  agree(*h.body.world_inverse_inertia(), {});
}

COLLIDRA_RULE("rule 30: fewer locks keep the whole tensor") {
  hammer<TestType> h;
  must(h.body.set_locks(lock::linear | lock::angular_x | lock::angular_z));
  h.takes_density(1, head_1);
  h.takes_tensor(h.custom.inertia);
}

COLLIDRA_RULE("rule 31: locks hold after a mass edit") {
  hammer<TestType> h;
  h.spin({1, 1, 3});
  must(h.body.set_locks(lock::linear_x | lock::angular_y));
  agree(h.body.state().angular_velocity, {1, 0, 3});
  h.takes_density(1, head_1);
  agree(h.body.state().velocity, {0, 0, -175.0 / 858});
  h.spin({4, 5, 6});
  agree(h.body.state().angular_velocity, {4, 0, 6});
  agree(h.body.state().velocity, {});
}

COLLIDRA_RULE("rule 32: recalculating and custom mass wake a body, and staging does not") {
  for (const kind what : {kind::set_density, kind::set_custom_mass, kind::stage_density}) {
    hammer<TestType> h;
    h.set_flags(false, true);
    must(h.body.apply({what, h.head, 8, h.custom}));
    CHECK(h.body.state().awake == (what != kind::stage_density));
  }
}

COLLIDRA_RULE("rule 33: only the centre moves") {
  hammer<TestType> h;
  must(h.body.set_state({{{1, 2, 3}, {0, 0, 1, 1}}}));
  h.takes_density(1, head_1);
  CHECK(h.body.state().where.position == vec3<TestType>{1, 2, 3});
  CHECK(h.body.state().where.rotation.z == 1);
  agree(h.body.shape(h.head)->mass.center, {0, 1, 0});
  agree(h.body.world_center(), {8.0 / 33, 2, 3});
}

COLLIDRA_RULE("rule 34: every point of the body keeps its velocity") {
  hammer<TestType> h, turned;
  h.spin({0, 0, 3});
  h.takes_density(1, head_1);
  agree(h.body.state().velocity, {461.0 / 286, 0, 0});
  agree(h.body.state().angular_velocity, {0, 0, 3});

  must(h.body.remove_shape(h.head));
  must(h.body.remove_shape(h.grip));
  h.is_weightless();
  agree(h.body.state().velocity, {1 + 3 * 25.0 / 26, 0, 0});

  turned.spin({0, 0, 3}, {0, 0, 1, 1});
  agree(*turned.body.world_inverse_inertia(),
        {15000.0 / 3133, 97500.0 / 18251, 195000.0 / 60877, 0, 0, 0});
  turned.takes_density(1, head_1);
  agree(turned.body.state().velocity, {1, 175.0 / 286, 0});
}

COLLIDRA_RULE("rule 35: momentum may change") {
  hammer<TestType> h;
  h.spin({0, 0, 3});
  h.takes_density(1, head_1);
  const auto now = h.body.properties();
  agree(h.body.state().velocity * now.mass, {0.33 * 461 / 286, 0, 0});
  agree(h.body.state().angular_velocity * now.inertia.zz, {0, 0, 149927.0 / 440000});
}

COLLIDRA_RULE("rule 36: a disabled body stays so, and its saved velocity is corrected") {
  hammer<TestType> h;
  h.spin({0, 0, 3});
  h.set_flags(false, false);
  h.takes_density(1, head_1);
  CHECK_FALSE(h.body.state().enabled);
  CHECK_FALSE(h.body.state().awake);
  agree(h.body.state().velocity, {461.0 / 286, 0, 0});
}

}  // namespace motion_test
