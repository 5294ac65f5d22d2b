// A scene for a character to walk in.
#pragma once

#include <collidra/query/character.hpp>

#include "../support/catch.hpp"
#include "levels.hpp"

namespace character_test {

using namespace levels;
using collidra::hit_kind;
using vec = collidra::vec3<float>;
using crate = collidra::box<vec>;
using pose = collidra::pose<vec>;
using person = collidra::character<collidra::capsule<vec>>;

constexpr double tick = 1.0 / 60;

inline Approx about(double value) { return Approx(value).margin(2 * skin); }
inline double feet_of(const person& who) { return who.shape().a.y - radius; }

struct indexed {
  explicit indexed(const plan& level)
      : mesh(support::moved<float>(level, 1)), tree(collidra::build_bvh(mesh.view())) {
    REQUIRE(tree.has_value());
  }
  support::test_mesh<float> mesh;
  collidra::result<collidra::bvh<vec>> tree;
};

/// A scene whose member 0 is a floor of triangles.
struct stage {
  stage() { add(*floor.tree); }

  template <class Member>
  std::uint32_t add(const Member& member, vec at = {0, 0, 0}) {
    const auto id = world.add(member, pose{at});
    REQUIRE(id.has_value());
    return *id;
  }
  void move(std::uint32_t id, const pose& to) { REQUIRE(world.move(id, to).has_value()); }
  template <class Character>
  void run(Character& who, vec walk, int ticks) {
    for (int i = 0; i < ticks; ++i) REQUIRE(who.update(world, walk, tick));
  }

  indexed floor{open_floor()};
  collidra::scene<vec> world;
};

}  // namespace character_test
