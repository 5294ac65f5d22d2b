// Hulls, mass and bodies.
#pragma once

#include <array>
#include <vector>

#include "pins.hpp"

namespace public_names {

static_assert(has_members<size_t, size_t>(&hull_options::max_points, &hull_options::max_faces));
using a_plane = plane<vec>;
static_assert(has_members<vec, float>(&a_plane::normal, &a_plane::offset));
static_assert(hull_options{}.max_points == 0 && hull_options{}.max_faces == 0);
static_assert(max_hull_points >= 1 << 20);

using hull_type = convex_hull<vec, heap>;

inline void hulls(const std::vector<vec>& points, const view& mesh, const hull_type& hull) {
  are<result<convex_hull<vec>>>(build_hull(points), build_hull(points, {}, heap()),
                                build_hull(mesh), build_hull(mesh, {}, heap()));
  are<int>(hull.dimension());
  are<span<const vec>>(hull.points());
  are<span<const triangle_indices>>(hull.triangles());
  are<span<const a_plane>>(hull.planes());
  are<view>(hull.mesh());
  are<float>(hull.distance_outside(), hull.volume_kept(), hull_type::scalar_type{});
  are<size_t>(hull.memory_bytes());

  const posed_hull<vec, heap> posed{hull, pose<vec>{}};
  are<hull_type>(posed.hull);
  are<vec>(posed.where.position, hull_type::vector_type{});
}

using a_cylinder = cylinder<vec>;
static_assert(has_members<vec, vec, float>(&a_cylinder::a, &a_cylinder::b, &a_cylinder::radius));
using a_cone = cone<vec>;
static_assert(has_members<vec, vec, float>(&a_cone::base, &a_cone::tip, &a_cone::radius));
using an_inertia_tensor = inertia_tensor<>;
static_assert(has_members<float, float, float, float, float, float>(
    &an_inertia_tensor::xx, &an_inertia_tensor::yy, &an_inertia_tensor::zz, &an_inertia_tensor::xy,
    &an_inertia_tensor::xz, &an_inertia_tensor::yz));
using a_mass_properties = mass_properties<vec>;
static_assert(has_members<float, vec, inertia_tensor<>, float>(&a_mass_properties::mass,
                                                               &a_mass_properties::center,
                                                               &a_mass_properties::inertia,
                                                               &a_mass_properties::volume));
using a_principal_axes = principal_axes<>;
static_assert(has_members<std::array<float, 3>, quat<>>(&a_principal_axes::moments,
                                                        &a_principal_axes::rotation));
static_assert(
    all_are<float, a_cylinder::scalar_type, a_cone::scalar_type, a_mass_properties::scalar_type>);

inline void masses(const view& mesh, const hull_type& hull, const a_mass_properties& body) {
  are<result<a_mass_properties>>(mass_of(sphere<vec>{}, 1), mass_of(box<vec>{}, 1),
                                 mass_of(capsule<vec>{}, 1), mass_of(a_cylinder{}, 1),
                                 mass_of(a_cone{}, 1), mass_of(hull, 1),
                                 mass_of(posed_hull{hull, pose<vec>{}}, 1), mass_of_solid(mesh, 1),
                                 mass_of_solid(mesh, 1, heap()), transform_mass(body, {vec{}}),
                                 combine_mass(std::array{body, body}), scale_to_mass(body, 1));
  are<result<a_mass_properties>>(mass_of_shell(mesh, 0.1, 1));
  const float matrix[3][3] = {};
  are<result<void>>(validate_inertia(body.inertia));
  are<result<an_inertia_tensor>>(validate_inertia(matrix), inverse_inertia(body.inertia),
                                 world_inverse_inertia(body.inertia, {0, 0, 0, 1}));
  are<result<a_principal_axes>>(principal_axes_of(body.inertia));
}

static_assert(count_from(0, {body_mode::fixed, body_mode::kinematic, body_mode::dynamic}));
static_assert(count_from(0, {mass_edit_kind::recalculate, mass_edit_kind::set_density,
                             mass_edit_kind::stage_density, mass_edit_kind::set_custom_mass}));
static_assert(count_from(0, {motion_locks::none, motion_locks::linear_x, motion_locks::linear_y}));
static_assert(motion_locks::linear_z == motion_locks{4} &&
              motion_locks::angular_x == motion_locks{8} &&
              motion_locks::angular_y == motion_locks{16} &&
              motion_locks::angular_z == motion_locks{32});
static_assert(motion_locks::linear == motion_locks{7} && motion_locks::angular == motion_locks{56});
static_assert((motion_locks::linear | motion_locks::angular) == motion_locks::all &&
              (motion_locks::linear & motion_locks::angular) == motion_locks::none);

using a_body_state = body_state<vec>;
static_assert(has_members<pose<vec>, vec, vec, bool, bool>(
    &a_body_state::where, &a_body_state::velocity, &a_body_state::angular_velocity,
    &a_body_state::awake, &a_body_state::enabled));
static_assert(has_members<uint64_t, uint64_t>(&shape_handle::body, &shape_handle::serial));
static_assert(has_members<bool, uint32_t>(&shape_options::sensor, &shape_options::material));
using a_shape_info = shape_info<vec>;
static_assert(has_members<a_mass_properties, float, shape_options>(&a_shape_info::mass,
                                                                   &a_shape_info::density,
                                                                   &a_shape_info::options));
using a_mass_edit = mass_edit<vec>;
static_assert(has_members<mass_edit_kind, shape_handle, float, a_mass_properties>(
    &a_mass_edit::kind, &a_mass_edit::shape, &a_mass_edit::density, &a_mass_edit::custom));

inline void bodies(const view& mesh, const hull_type& hull, shape_handle shape) {
  body_mass<vec> body(1);
  body = body_mass<vec, heap>(1, heap());
  are<result<shape_handle>>(body.add_shape(sphere<vec>{}, 1), body.add_shape(hull, 1),
                            body.add_shape(mesh, 1),
                            body.add_shape(surface_shape{}, 1, shape_options{}));
  are<result<void>>(body.remove_shape(shape), body.set_density(shape, 1),
                    body.stage_density(shape, 1), body.set_shape_options(shape, {}),
                    body.recalculate(), body.set_custom_mass(a_mass_properties{}),
                    body.apply(a_mass_edit{}), body.set_mode(body_mode::fixed),
                    body.set_locks(motion_locks::all), body.set_state(a_body_state{}));

  const body_mass<vec>& held = body;
  are<uint64_t>(held.id());
  are<body_mode>(held.mode());
  are<motion_locks>(held.locks());
  are<bool>(held.has_custom_mass());
  are<size_t>(held.shape_count());
  are<a_body_state>(held.state());
  are<a_mass_properties>(held.properties());
  are<result<float>>(held.inertia(0, 0));
  are<vec>(held.world_center(), body_mass<vec>::vector_type{});
  are<float>(held.inverse_mass(), body_mass<vec>::scalar_type{});
  are<result<an_inertia_tensor>>(held.world_inverse_inertia());
  are<result<a_shape_info>>(held.shape(shape));
}

}  // namespace public_names
