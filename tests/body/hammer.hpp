// A hammer with exactly known mass, and the checks that the body tests share.
#pragma once

#include <collidra/solid/body_mass.hpp>

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <vector>

#include "../support/allocators.hpp"
#include "../support/catch.hpp"

#define COLLIDRA_RULE(name) TEMPLATE_TEST_CASE(name, "[body]", float, double)

namespace body_support {

using namespace collidra;
using support::arena_allocator;
using exact_mass = mass_properties<vec3<double>>;

inline constexpr exact_mass grip_alone{
    2.0 / 25, {0, 0, 0}, {101.0 / 3750, 1.0 / 1875, 101.0 / 3750, 0, 0, 0}},
    head_alone{2, {0, 1, 0}, {1.0 / 12, 5.0 / 24, 5.0 / 24, 0, 0, 0}},
    head_8{2.08, {0, 25.0 / 26, 0}, {18251.0 / 97500, 3133.0 / 15000, 60877.0 / 195000, 0, 0, 0}},
    head_1{
        0.33, {0, 25.0 / 33, 0}, {64651.0 / 660000, 1063.0 / 40000, 149927.0 / 1320000, 0, 0, 0}},
    head_9{2.33,
           {0, 225.0 / 233, 0},
           {2767153.0 / 13980000, 28189.0 / 120000, 9466181.0 / 27960000, 0, 0, 0}};

template <class Outcome>
void must(const Outcome& outcome) {
  if (!outcome) FAIL(outcome.error().message());
}

/// To within a share of the largest expected entry, so that all zeros must be exact.
template <class T>
void agree(std::initializer_list<T> found, std::initializer_list<double> expected) {
  double scale = 0;
  for (const double entry : expected) scale = std::fmax(scale, std::abs(entry));
  const T* next = found.begin();
  for (const double entry : expected) {
    const double value = *next++;
    CAPTURE(value, entry);
    CHECK(std::abs(value - entry) <= scale * (sizeof(T) == 4 ? 1e-6 : 1e-12));
  }
}

template <class T>
void agree(const vec3<T>& a, const vec3<double>& b) {
  agree({a.x, a.y, a.z}, {b.x, b.y, b.z});
}

template <class T>
void agree(const inertia_tensor<T>& a, const inertia_tensor<double>& b) {
  agree({a.xx, a.yy, a.zz, a.xy, a.xz, a.yz}, {b.xx, b.yy, b.zz, b.xy, b.xz, b.yz});
}

template <class T>
void agree(const mass_properties<vec3<T>>& a, const exact_mass& b) {
  agree({a.mass}, {b.mass});
  agree(a.center, b.center);
  agree(a.inertia, b.inertia);
}

using bytes = std::vector<unsigned char>;

/// None of `values` may have padding.
template <class... Values>
void append_bits(bytes& out, const Values&... values) {
  const auto append = [&out](const void* value, std::size_t size) {
    const auto* first = static_cast<const unsigned char*>(value);
    out.insert(out.end(), first, first + size);
  };
  (append(&values, sizeof values), ...);
}

template <class T>
struct hammer {
  using vec = vec3<T>;
  using body_type = body_mass<vec, arena_allocator<>>;

  static constexpr T nan = std::numeric_limits<T>::quiet_NaN();
  static constexpr T inf = std::numeric_limits<T>::infinity();
  static constexpr int top = std::numeric_limits<T>::max_exponent - 1;
  static constexpr box<vec> grip_box{{0, 0, 0}, {T{1} / 10, 1, T{1} / 10}};
  static constexpr box<vec> head_box{{0, 1, 0}, {0.5, 0.25, 0.25}};

  support::arena memory;
  body_type body;
  shape_handle grip = *body.add_shape(grip_box, 1), head = *body.add_shape(head_box, 8);
  mass_properties<vec> custom{5, {1, 2, 3}, {3, 3, 3, -1, -1, -1}};

  explicit hammer(std::uint64_t id = 1) : body(id, arena_allocator<>(memory)) {}

  static T two_to(int power) { return std::ldexp(T{1}, power); }
  static box<vec> cube(T side) { return {{0, 0, 0}, {side / 2, side / 2, side / 2}}; }

  void customise() {
    must(body.set_custom_mass(custom));
    REQUIRE(body.has_custom_mass());
  }

  void spin(const vec& angular_velocity, const quat<T>& rotation = {}) {
    must(body.set_state({{{0, 0, 0}, rotation}, {1, 0, 0}, angular_velocity}));
  }

  void set_flags(bool awake, bool enabled) {
    auto state = body.state();
    state.awake = awake;
    state.enabled = enabled;
    must(body.set_state(state));
  }

  bytes mass_bits() const {
    bytes out;
    append_bits(out, body.properties(), body.has_custom_mass());
    return out;
  }

  /// All that can be read of the body.
  bytes bits() const {
    bytes out = mass_bits();
    const auto state = body.state();
    append_bits(out, state.where, state.velocity, state.angular_velocity, state.awake,
                state.enabled, body.mode(), body.locks(), body.shape_count(), memory.live_bytes);
    for (std::uint64_t serial = 0; serial < 8; ++serial) {
      if (const auto shape = body.shape({body.id(), serial})) {
        append_bits(out, serial, shape->mass, shape->density, shape->options.sensor,
                    shape->options.material);
      }
    }
    return out;
  }

  void weighs(const exact_mass& expected) const {
    CHECK_FALSE(body.has_custom_mass());
    agree(body.properties(), expected);
  }

  void is_weightless() const {
    weighs({});
    CHECK(body.inverse_mass() == 0);
    agree(*body.world_inverse_inertia(), {});
  }

  void takes_density(T density, const exact_mass& expected) {
    must(body.set_density(head, density));
    weighs(expected);
  }

  void takes_tensor(const inertia_tensor<T>& tensor) {
    custom.inertia = tensor;
    customise();
    bytes expected;
    append_bits(expected, custom, true);
    CHECK(mass_bits() == expected);
  }

  template <class Edit>
  void keeps_mass(Edit edit) {
    const bytes before = mass_bits();
    must(edit());
    CHECK(mass_bits() == before);
  }

  void was_refused(errc expected, const error* found, const bytes& before) const {
    REQUIRE(found != nullptr);
    CAPTURE(found->message());
    CHECK(found->code == expected);
    CHECK(bits() == before);
  }

  template <class Edit>
  void refuses(errc expected, Edit edit) {
    set_flags(false, true);
    const bytes before = bits();
    const auto outcome = edit();
    was_refused(expected, outcome ? nullptr : &outcome.error(), before);
  }

  void refuses_density(T density, errc expected) {
    refuses(expected, [&] { return body.set_density(head, density); });
    refuses(expected, [&] { return body.stage_density(head, density); });
  }

  void refuses_custom(errc expected) {
    refuses(expected, [&] { return body.set_custom_mass(custom); });
  }

  void refuses_tensor(const inertia_tensor<T>& tensor, errc expected) {
    custom.inertia = tensor;
    refuses_custom(expected);
  }
};

}  // namespace body_support
