// A character's changes between ticks: its height, and its own member of a scene.
#pragma once

#include <cstdint>
#include <optional>

#include "walker.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The same shape with its foot in place and another height, if it can have that one.
template <class T>
std::optional<capsule<vec3<T>>> with_height(capsule<vec3<T>> shape, const dvec3& up,
                                            double height) {
  const double axis = height - mul(double{shape.radius}, 2);
  if (!(axis >= -mul(height, epsilon<T>))) return std::nullopt;
  const bool is_a_lower = dot(widen(shape.a), up) <= dot(widen(shape.b), up);
  (is_a_lower ? shape.b : shape.a) =
      convert<T>(widen(is_a_lower ? shape.a : shape.b) + up * maximum(axis, 0));
  return shape;
}

template <class T>
std::optional<box<vec3<T>>> with_height(box<vec3<T>> shape, const dvec3& up, double height) {
  if (!(height >= 0)) return std::nullopt;
  const box_shape solid = kernel_shape(shape);
  const int tall = max_axis(abs(transposed_times(solid.axes, up)));
  const dvec3 axis = solid.axis(tall) * (dot(solid.axis(tall), up) < 0 ? -1 : 1);
  shape.half_extents[tall] = static_cast<T>(height / 2);
  shape.center = convert<T>(solid.center + axis * (height / 2 - solid.half_extents[tall]));
  return shape;
}

template <class Shape, class T>
std::optional<Shape> resized_if_room(const walker<Shape>& state, const obstacle_source<T>& source,
                                     const move_options<>& options, double height) {
  const dvec3 up = normalized(options.up);
  if (!is_usable(options) || up == dvec3{0, 0, 0} || !(abs(height) < largest<T> / 128))
    return std::nullopt;
  const std::optional<Shape> resized = with_height(state.shape, up, height);
  if (!resized ||
      kernel_shape(*resized).support_distance(up) <= kernel_shape(state.shape).support_distance(up))
    return resized;
  filter_without itself{source.filter, state.instance};
  hit_list penetrated;
  const bool is_stuck =
      make_move(itself.apply(source), *resized, {0, 0, 0}, in_free_flight(options), penetrated)
          .stuck;
  // A lift may have risen into its foot since the last tick.
  for (const hit_list::hit& hit : penetrated) {
    if (!state.is_grounded || hit.id.instance != state.ground.instance || dot(hit.normal, up) < 0.5)
      return std::nullopt;
  }
  return is_stuck ? std::nullopt : resized;
}

template <class Scene, class Shape>
pose<typename Scene::vector_type> pose_of(const Shape& shape) {
  return {to_host<typename Scene::vector_type>(anchor_of(shape))};
}

template <class Scene, class Shape>
result<std::uint32_t> add_walker(Scene& world, const Shape& shape) {
  return world.add(moved_by(shape, -anchor_of(shape)), pose_of<Scene>(shape));
}

/// Gives the character's member, if it has one, its place and its size.
template <class Scene, class Shape>
void follow_walker(Scene& world, std::uint32_t id, const Shape& shape) {
  // A shape that the scene refuses is one with which the character cannot move either.
  static_cast<void>(
      scene_access::reshape(world, id, moved_by(shape, -anchor_of(shape)), pose_of<Scene>(shape)));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
