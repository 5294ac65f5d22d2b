// The scene as a container, and its broad phase.
#pragma once

#include <optional>

#include "pins.hpp"

namespace public_names {

static_assert(no_instance == UINT32_MAX && scene<vec>::max_size() >= 1U << 22);
static_assert(all_are<scene<vec>, scene<vec, heap>> && all_are<vec, scene<vec>::vector_type> &&
              all_are<float, scene<vec>::scalar_type>);

template <class Member>
void add_to(scene<vec>& world, const Member& member) {
  are<result<uint32_t>>(world.add(member), world.add(member, pose<vec>{}),
                        world.add(member, pose<vec>{}, {1, 1, 1}),
                        world.add(member, affine<vec>{}));
}

inline void change_scene(const bvh<vec>& tree, const bvh_view<vec>& stored,
                         const spatial_hash<vec>& hash, const height_field<vec>& field,
                         span<const convex_hull<vec>> hulls) {
  scene<vec> world{heap()};
  add_to(world, tree);
  add_to(world, stored);
  add_to(world, hash);
  add_to(world, field);
  add_to(world, hulls);
  add_to(world, hulls[0]);
  add_to(world, posed_hull{hulls[0], pose<vec>{}});
  add_to(world, scaled_hull{hulls[0], pose<vec>{}, {1, 1, 1}});
  add_to(world, cone<vec>{});
  add_to(world, span<const box<vec>>());
  are<result<void>>(world.move(0, pose<vec>{}), world.move(0, pose<vec>{}, {1, 1, 1}),
                    world.move(0, affine<vec>{}), world.refresh(0), world.remove(0),
                    world.reserve(1), world.set_layers(0, 1), world.set_user_value(0, 1));
  are<bool>(world.optimize());
  world.clear();
}

inline void read_scene(const scene<vec>& world) {
  are<result<uint32_t>>(world.layers(0));
  are<result<uint64_t>>(world.user_value(0));
  are<result<affine<vec>>>(world.transform_of(0));
  are<bool>(world.contains(0), world.empty());
  are<size_t>(world.size(), world.memory_bytes());
  are<std::optional<aabb<vec>>>(bounds_of(world), bounds_of(world, 0));
  world.for_each_member([](uint32_t) {});
  for_each_pair(world, [](uint32_t, uint32_t) {});
  for_each_pair(
      world, [](uint32_t, uint32_t) { return true; }, query_options{});
}

}  // namespace public_names
