// The queries of an index, asked of a scene. Its meshes answer as their triangles would in one
// mesh, and its convex members as each would alone. An answer is a `scene_hit`, and ties go to the
// lowest instance, and then to the lowest triangle or piece.
//
// Only members in `options.layers` count. A filter may be `bool(instance, triangle)`, and is then
// asked about a convex member with `no_triangle`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "../spatial/scene.hpp"
#include "detail/scene/manifolds.hpp"
#include "detail/scene/mesh_pairs.hpp"
#include "detail/scene/rays.hpp"
#include "scene/pairs.hpp"
#include "scene/terrain_callback.hpp"
#include "separation.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The closest of the meshes' point and those that `ask(piece)` gives.
template <class Vec, class T, class Ask>
std::optional<scene_hit<closest_hit<Vec>>> closest_in_scene(const scene_meshes<T>& source,
                                                            const Vec& point,
                                                            const scene_options& options,
                                                            const Ask& ask) {
  const vec3<T> from = from_host(point);
  if (!is_finite(from)) return std::nullopt;
  auto best = closest_point_in(source, point, options);
  find_best_piece(source, options.filter, bounds<T>{from, from}, options.max_distance, best, ask,
                  [](const closest_hit<Vec>& hit) { return double{hit.distance}; });
  return best;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

namespace collidra {
inline namespace COLLIDRA_ISA {

template <class Scene, class Vec = typename Scene::vector_type, class Options = keep_all,
          detail::if_scene<Scene> = 0>
std::optional<scene_hit<ray_hit<Vec>>> raycast(const Scene& world, const ray<Vec>& probe,
                                               Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  return cast_into_scene(meshes_of<Vec>(world, settings), probe, settings);
}

template <class Scene, class Vec = typename Scene::vector_type, class Options = keep_all,
          detail::if_scene<Scene> = 0>
bool raycast_any(const Scene& world, const ray<Vec>& probe, Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  const auto source = meshes_of<Vec>(world, settings);
  const stop_at_first stop;
  return !on_active_backend([&](auto tag) {
    return find_hits(tag, source, probe, settings, stop);
  }) || !report_piece_hits(source, probe, settings, stop);
}

template <class Scene, class Vec = typename Scene::vector_type, class Visitor,
          class Options = keep_all, detail::if_scene<Scene> = 0>
void raycast_all(const Scene& world, const ray<Vec>& probe, Visitor&& visit,
                 Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  const auto source = meshes_of<Vec>(world, settings);
  if (on_active_backend([&](auto tag) { return report_hits(tag, source, probe, settings, visit); }))
    report_piece_hits(source, probe, settings, visit);
}

/// `hits` is a range of `std::optional<scene_hit<ray_hit<Vec>>>`, or of plain optional hits.
template <class Scene, class Rays, class Hits, class Options = keep_all,
          detail::if_scene<Scene> = 0>
void raycast_batch(const Scene& world, const Rays& rays, Hits&& hits, Options&& options = {}) {
  using namespace detail;
  using wanted = range_element_t<std::remove_reference_t<Hits>>;
  const std::size_t count =
      checked_batch_size<decltype(raycast(world, *data_of(rays)))>(rays, hits);
  for (std::size_t i = 0; i < count; ++i) {
    const auto hit = raycast(world, data_of(rays)[i], options);
    data_of(hits)[i] = hit ? wanted(*hit) : wanted();
  }
}

template <class Scene, class Vec = typename Scene::vector_type, class Options = keep_all,
          detail::if_scene<Scene> = 0>
std::optional<scene_hit<closest_hit<Vec>>> closest_point(const Scene& world, const Vec& point,
                                                         Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  return closest_in_scene(meshes_of<Vec>(world, settings), point, settings, [&](const auto& piece) {
    return closest_point(piece.template shape<Vec>(), point, with_filter(settings, keep_all{}));
  });
}

/// Whether the point is in a convex member, or the meshes together wind around it. Leave open
/// meshes, such as terrain, out by their layers.
template <class Scene, class Vec = typename Scene::vector_type, class Options = keep_all,
          detail::if_scene<Scene> = 0>
bool is_inside(const Scene& world, const Vec& point, Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  const auto source = meshes_of<Vec>(world, settings);
  const auto from = from_host(point);
  const auto is_outside = [&](const auto& piece) {
    return !is_inside(piece.template shape<Vec>(), point);
  };
  return is_finite(from) &&
         (!find_pieces(source, settings.filter, bounds<scalar_t<Vec>>{from, from}, 0, is_outside) ||
          winds_around(source, from, settings.filter));
}

/// The distance to the nearest surface of any member, negative where the point `is_inside`.
template <class Scene, class Vec = typename Scene::vector_type, class Options = keep_all,
          detail::if_scene<Scene> = 0>
std::optional<scalar_t<Vec>> signed_distance(const Scene& world, const Vec& point,
                                             Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  const auto ask = [&](const auto& piece) -> std::optional<closest_hit<Vec>> {
    const auto distance =
        signed_distance(piece.template shape<Vec>(), point, with_filter(settings, keep_all{}));
    if (!distance) return std::nullopt;
    return closest_hit<Vec>{to_host<Vec>(from_host(point)), abs(*distance), no_triangle};
  };
  const auto best = closest_in_scene(meshes_of<Vec>(world, settings), point, settings, ask);
  return distance_with_sign(world, best, point, settings);
}

/// Calls `visit(scene_candidate)` once for each triangle and each convex piece whose bounds touch
/// `area`, in no set order.
template <class Scene, class Vec = typename Scene::vector_type, class Visitor,
          class Options = keep_all, detail::if_scene<Scene> = 0>
void for_each_candidate(const Scene& world, const aabb<Vec>& area, Visitor&& visit,
                        Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  const auto source = meshes_of<Vec>(world, settings);
  const auto box = from_host_box(area);
  if (!is_valid(box)) return;
  const auto take = [&](const leaf_view<scalar_t<Vec>>& leaf, unsigned lane) {
    return !keeps(settings.filter, leaf.key(lane)) ||
           report(visit, scene_candidate{leaf.instance, leaf.ids[lane], 0});
  };
  if (!on_active_backend([&](auto tag) { return find_candidates(tag, source, box, take); })) return;
  find_pieces(source, settings.filter, box, 0, [&](const auto& piece) {
    return report(visit, scene_candidate{piece.instance, no_triangle, piece.piece});
  });
}

/// Writes up to `capacity` of those to `found`, and returns how many there are in all.
template <class Scene, class Vec = typename Scene::vector_type, class Options = keep_all,
          detail::if_scene<Scene> = 0>
std::size_t collect_candidates(const Scene& world, const aabb<Vec>& area, scene_candidate* found,
                               std::size_t capacity, Options&& options = {}) {
  return detail::collect_into(found, capacity, [&](const auto& collect) {
    for_each_candidate(world, area, collect, options);
  });
}

template <class Scene, class Shape, class Options = keep_all, detail::if_scene<Scene> = 0,
          detail::if_convex<Shape> = 0>
bool overlaps(const Scene& world, const Shape& shape, Options&& options = {}) {
  using namespace detail;
  using vector = shape_vector_t<Shape>;
  const scene_options settings = erase_scene_options(options);
  const auto source = meshes_of<vector>(world, settings);
  const auto solid = shape_traits<Shape>::convert(shape);
  const auto is_clear = [&](const auto& piece) {
    return !overlaps(piece.template shape<vector>(), shape);
  };
  return solid.is_valid() && (overlaps_in(source, solid, settings.filter) ||
                              !find_pieces(source, settings.filter,
                                           bounds_within<scalar_t<vector>>(solid, 0), 0, is_clear));
}

/// Calls `visit(scene_hit<contact>)` once for each triangle and each convex piece.
template <class Scene, class Shape, class Visitor, class Options = keep_all,
          detail::if_scene<Scene> = 0>
void for_each_contact(const Scene& world, const Shape& shape, Visitor&& visit,
                      Options&& options = {}) {
  using namespace detail;
  using vector = shape_vector_t<Shape>;
  scene_options settings = erase_scene_options(options);
  settings.faces = face_sides::both;
  auto source = meshes_of<vector>(world, settings);
  const auto solid = shape_traits<Shape>::convert(shape);
  using reporter = contact_reporter<vector, decltype(source), decltype(solid), Visitor, any_filter>;
  if (!solid.is_valid() || !is_valid_margin(settings.margin) ||
      !find_contacts_in(source, solid, settings.margin, reporter{source, solid, visit, settings})) {
    return;
  }
  const auto reach = bounds_within<scalar_t<vector>>(solid, settings.margin);
  find_pieces(source, settings.filter, reach, 0, [&](const auto& piece) {
    const auto found = touch_piece<vector>(source, settings, piece.placed.world, as_convex(solid));
    return !found || report(visit, piece.locate(*found));
  });
}

/// Calls `visit(scene_hit<manifold>)` for each flat patch on each member. Seams between members
/// never show.
template <class Scene, class Shape, class Visitor, class Options = keep_all,
          detail::if_scene<Scene> = 0>
void for_each_manifold(const Scene& world, const Shape& shape, Visitor&& visit,
                       Options&& options = {}) {
  using namespace detail;
  using vector = shape_vector_t<Shape>;
  const scene_options settings = erase_scene_options(options);
  const auto solid = shape_traits<Shape>::convert(shape);
  if (!solid.is_valid() || !is_valid_margin(settings.margin)) return;
  const auto take = [&](const patch& found, std::uint32_t instance, std::uint32_t piece) {
    return report(visit,
                  locate_manifold(to_manifold<vector>(found, solid.center), instance, piece));
  };
  find_scene_patches(meshes_of<vector>(world, settings), solid, settings, take);
}

template <class Scene, class Shape, class Options = keep_all, detail::if_scene<Scene> = 0,
          detail::if_convex<Shape> = 0, class Vec = detail::shape_vector_t<Shape>>
std::optional<scene_hit<separation_hit<Vec>>> separation(const Scene& world, const Shape& shape,
                                                         Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  const auto source = meshes_of<Vec>(world, settings);
  const auto solid = shape_traits<Shape>::convert(shape);
  if (!solid.is_valid()) return std::nullopt;
  auto best = separation_in<Vec>(source, solid, settings);
  const auto ask = [&](const auto& piece) {
    return separation(piece.template shape<Vec>(), shape, with_filter(settings, keep_all{}));
  };
  find_best_piece(source, settings.filter, bounds_within<scalar_t<Vec>>(solid, 0),
                  settings.max_distance, best, ask,
                  [](const separation_hit<Vec>& hit) { return double{hit.distance}; });
  return best;
}

template <class Scene, class Shape, class Options = keep_all,
          class Vec = detail::shape_vector_t<Shape>, detail::if_scene<Scene> = 0>
std::optional<scene_hit<sweep_hit<Vec>>> sweep(const Scene& world, const Shape& shape,
                                               const detail::exactly<Vec>& motion,
                                               Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  return sweep_scene<Vec>(meshes_of<Vec>(world, settings), shape_traits<Shape>::convert(shape),
                          widen(from_host(motion)), settings);
}

/// Whether a mesh meets any member. The filter is asked about the scene's triangles alone.
template <class Scene, class Index, class Options = keep_all, detail::if_scene<Scene> = 0,
          std::enable_if_t<is_spatial_index_v<Index>, int> = 0>
bool overlaps(const Scene& world, const Index& index, Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  return scene_overlaps_mesh(meshes_of<typename Index::vector_type>(world, settings), index,
                             settings.filter);
}

template <class Scene, class Index, class Options = keep_all, detail::if_scene<Scene> = 0,
          std::enable_if_t<is_spatial_index_v<Index>, int> = 0,
          class Vec = vector_t<typename Index::vector_type>>
std::optional<scene_hit<separation_hit<Vec>>> separation(const Scene& world, const Index& index,
                                                         Options&& options = {}) {
  using namespace detail;
  const scene_options settings = erase_scene_options(options);
  return separate_scene_and_mesh<Vec>(meshes_of<Vec>(world, settings), index, settings);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
