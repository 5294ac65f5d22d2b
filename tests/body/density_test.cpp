// Mass that comes from shapes.
// The rules are numbered as in docs/weigh/bodies.md.
#include <collidra/solid/body_mass.hpp>

#include <limits>

#include "hammer.hpp"

namespace density_test {

using namespace collidra;
using namespace body_support;
using lock = motion_locks;

COLLIDRA_RULE("rule 1: a density is zero or finite and positive") {
  hammer<TestType> h;
  h.takes_density(0, grip_alone);
  h.takes_density(9, head_9);
  h.refuses_density(-1, errc::invalid_argument);
  h.refuses_density(h.nan, errc::non_finite);
  h.refuses_density(h.inf, errc::non_finite);
  h.refuses(errc::invalid_argument, [&] { return h.body.add_shape(surface_shape{}, -1); });
  h.refuses(errc::non_finite, [&] { return h.body.add_shape(h.cube(1), h.nan); });
  h.refuses(errc::invalid_argument, [&] { return h.body.add_shape(h.cube(-1), 1); });
}

COLLIDRA_RULE("rule 2: a density edit recalculates") {
  hammer<TestType> h;
  h.weighs(head_8);
  h.takes_density(1, head_1);
}

COLLIDRA_RULE("rule 3, rule 27: staging keeps the mass, custom or not, bit for bit") {
  for (const bool is_custom : {false, true}) {
    hammer<TestType> h;
    if (is_custom) h.customise();
    h.keeps_mass([&] { return h.body.stage_density(h.head, 1); });
    CHECK(h.body.shape(h.head)->density == 1);
  }
}

COLLIDRA_RULE("rule 4, rule 22: any recalculation uses the staged density and ends custom mass") {
  for (int cause = 0; cause < 6; ++cause) {
    CAPTURE(cause);
    hammer<TestType> h;
    const shape_handle spare = *h.body.add_shape(surface_shape{}, 1);
    h.customise();
    must(h.body.stage_density(h.head, 9));
    if (cause == 0) must(h.body.recalculate());
    if (cause == 1) must(h.body.set_density(h.grip, 1));
    if (cause == 2) must(h.body.add_shape(surface_shape{}, 1));
    if (cause == 3) must(h.body.remove_shape(spare));
    if (cause == 4) must(h.body.set_mode(body_mode::fixed));
    if (cause == 5) must(h.body.set_locks(lock::angular));
    must(h.body.set_mode(body_mode::dynamic));
    must(h.body.set_locks(lock::none));
    h.weighs(head_9);
  }
}

COLLIDRA_RULE("rule 5, rule 7: a shape's own mass must fit, staged or not") {
  hammer<TestType> h;
  h.head = *h.body.add_shape(h.cube(2), 0);
  h.customise();
  h.refuses_density(h.two_to(h.top - 1), errc::not_representable);
  h.refuses_density(std::numeric_limits<TestType>::denorm_min(), errc::not_representable);
}

COLLIDRA_RULE("rule 6, rule 7: the sum must fit too, staged or not") {
  hammer<TestType> h;
  const TestType dense = h.two_to(h.top);
  must(h.body.remove_shape(h.head));
  h.head = *h.body.add_shape(h.cube(1), 0);
  must(h.body.set_density(h.grip, 0));
  must(h.body.add_shape(h.cube(1), dense));
  CHECK(h.body.properties().mass == dense);
  h.refuses_density(dense, errc::not_representable);
  h.refuses(errc::not_representable, [&] { return h.body.add_shape(h.cube(1), dense); });
}

COLLIDRA_RULE("rule 8: a sensor has mass") {
  hammer<TestType> h;
  must(h.body.remove_shape(h.head));
  h.head = *h.body.add_shape(h.head_box, 8, {true, 0});
  CHECK(h.body.shape(h.head)->options.sensor);
  h.weighs(head_8);
}

COLLIDRA_RULE("rule 9: a shape of density zero adds nothing") {
  hammer<TestType> h;
  must(h.body.add_shape(sphere<vec3<TestType>>{{h.two_to(100), 5, 6}, 2}, 0));
  h.weighs(head_8);
  h.takes_density(0, grip_alone);
  must(h.body.set_density(h.grip, 0));
  h.is_weightless();
}

COLLIDRA_RULE("rule 10: meshes, even closed, and terrain weigh nothing") {
  hammer<TestType> h;
  const vec3<TestType> points[] = {{0, 0, 0}, {4, 0, 0}, {1, 3, 0}, {4, 2, 6}};
  const std::uint32_t indices[] = {0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3};
  for (const shape_handle surface :
       {*h.body.add_shape(view_mesh(points, indices), 5), *h.body.add_shape(surface_shape{}, 5)}) {
    must(h.body.set_density(surface, h.two_to(h.top)));
    agree(h.body.shape(surface)->mass, {});
    h.weighs(head_8);
  }
}

COLLIDRA_RULE(
    "rule 11, rule 12, rule 13: only a dynamic body has mass or takes it; shapes keep theirs") {
  for (const body_mode mode : {body_mode::fixed, body_mode::kinematic}) {
    hammer<TestType> h;
    must(h.body.set_mode(mode));
    must(h.body.set_density(h.head, 8));
    h.is_weightless();
    agree(h.body.shape(h.head)->mass, head_alone);
    h.refuses_custom(errc::not_dynamic);
  }
}

}  // namespace density_test
