// Characters, and moves with hits, boxes and scenes.
#pragma once

#include <optional>

#include "pins.hpp"

namespace public_names {

static_assert(count_from(0, {hit_kind::ground, hit_kind::wall, hit_kind::ceiling, hit_kind::step}));
using a_move_hit = move_hit<vec>;
static_assert(has_members<vec, vec, uint32_t, uint32_t, uint32_t, hit_kind>(
    &a_move_hit::point, &a_move_hit::normal, &a_move_hit::triangle, &a_move_hit::instance,
    &a_move_hit::piece, &a_move_hit::kind));
static_assert(std::is_base_of_v<move_result<box<vec>>, scene_move_result<box<vec>>>);
static_assert(move_options<>{}.layers == UINT32_MAX && move_options<>{}.faces == face_sides::both &&
              move_options<>{}.min_tread == 0);
static_assert(
    all_are<character<box<vec>, keep_all>, decltype(character(box<vec>{}))> &&
    all_are<character<sphere<vec>, filter>, decltype(character(sphere<vec>{}, filter{}))>);
static_assert(all_are<box<vec>, character<box<vec>>::shape_type> &&
              all_are<vec, character<box<vec>>::vector_type> &&
              std::is_copy_assignable_v<character<box<vec>>>);

inline void characters(scene<vec>& world, const bvh<vec>& level) {
  move_options rules;
  are<uint32_t>(rules.layers);
  are<face_sides>(rules.faces);
  are<double>(rules.min_tread);
  const auto on_hit = [](const move_hit<vec>& hit) {
    are<vec>(hit.point, hit.normal);
    are<uint32_t>(hit.triangle, hit.instance, hit.piece);
    are<hit_kind>(hit.kind, hit_kind::ground, hit_kind::wall, hit_kind::ceiling, hit_kind::step);
  };
  are<move_result<box<vec>>>(move_and_slide(level, box<vec>{}, vec{}, rules, on_hit),
                             move_and_slide(sphere<vec>{}, box<vec>{}, vec{}));
  const scene_move_result<sphere<vec>> moved = move_and_slide(world, sphere<vec>{}, vec{});
  are<uint32_t>(moved.instance, moved.piece);

  character player(capsule<vec>{});
  are<move_options<>>(player.options);
  are<double>(player.gravity);
  are<vec>(player.facing, player.velocity());
  are<bool>(player.update(level, vec{}, 1), player.update(world, vec{}, 1, on_hit), player.jump(1),
            player.add_velocity(vec{}), player.set_height(world, 1), player.is_crushed());
  are<result<uint32_t>>(player.add_to(world));
  are<uint32_t>(player.instance());
  are<capsule<vec>>(player.shape());
  are<std::optional<scene_hit<ground_hit<vec>>>>(player.ground());
  player.teleport(capsule<vec>{});

  const move_options by_member{[](uint32_t, uint32_t) { return true; }};
  static_assert(all_are<scene_move_result<box<vec>>,
                        decltype(move_and_slide(world, box<vec>{}, vec{}, by_member, on_hit)),
                        decltype(move_and_slide(world, box<vec>{}, vec{}, by_member.filter))>);
}

}  // namespace public_names
