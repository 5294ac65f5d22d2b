// Fewer triangles, within a proved distance of the source.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/detail/counting_sort.hpp"
#include "../core/owned_mesh.hpp"
#include "../core/parallel_for.hpp"
#include "../core/progress.hpp"
#include "../core/validate_mesh.hpp"
#include "detail/simplify/collapse_queue.hpp"

namespace collidra {

/// Give a distance, a budget or both. With both, the work ends when the budget is met, but the
/// distance is never exceeded to meet it.
struct simplify_options {
  /// In the mesh's units.
  double max_distance = detail::infinity<double>;
  /// Zero for no budget.
  std::size_t max_triangles = 0;
  /// Empty, or any number for each triangle, such as its material. Each group is kept within the
  /// distance of itself, and joined to the same neighbours.
  span<const std::uint32_t> triangle_groups = {};
  /// Builds the source's tree. The collapses depend on each other, and run on the calling thread.
  parallel_for threads = {};
  progress_callback progress = {};
};

/// What `simplify` makes. Its points are welded, and all are used.
template <class Vec, class Alloc = default_allocator<>>
struct simplified_mesh : owned_mesh<Vec, Alloc> {
  /// For each triangle, a source triangle of its group near its centre. They never descend.
  buffer<std::uint32_t, Alloc> source_triangles;
  /// No point of either surface is farther than this from the other. At most `max_distance`.
  double distance = 0;

  COLLIDRA_INLINE explicit simplified_mesh(const Alloc& allocator = Alloc())
      : owned_mesh<Vec, Alloc>(allocator), source_triangles(allocator) {}
  COLLIDRA_DEFAULT_MOVES(simplified_mesh);
};

namespace detail::simplifying {
inline namespace COLLIDRA_ISA {

inline result<void> validate_limits(const simplify_options& options, std::size_t triangle_count) {
  if (triangle_count == 0) return fail(errc::no_triangles, nowhere, "the mesh has no triangles");
  if (triangle_count > UINT32_MAX / 4) {
    return fail(errc::limit_exceeded, nowhere, triangle_count,
                " triangles are too many to simplify");
  }
  const bool is_unlimited =
      bit_cast<std::uint64_t>(options.max_distance) == bit_cast<std::uint64_t>(infinity<double>);
  if (!is_unlimited && (!is_finite(options.max_distance) || options.max_distance < 0)) {
    return fail(errc::invalid_argument, nowhere, "max_distance must be zero or more");
  }
  if (is_unlimited && options.max_triangles == 0) {
    return fail(errc::invalid_argument, nowhere, "give max_distance, max_triangles or both");
  }
  if (!options.triangle_groups.empty() && options.triangle_groups.size() != triangle_count) {
    return fail(errc::count_mismatch, nowhere, "there are ", options.triangle_groups.size(),
                " triangle_groups for ", triangle_count, " triangles");
  }
  return {};
}

/// Fills `points` with those that `triangles` use, scaled. Any other is left at the origin.
template <class Vec>
working_space enter_working_space(const mesh_view<Vec>& mesh,
                                  span<const triangle_indices> triangles, span<dvec3> points) {
  auto box = no_bounds<double>;
  for (const triangle_indices& triangle : triangles) {
    for (const std::uint32_t v : triangle) {
      points[v] = widen(from_host(mesh.point(v)));
      box = merged(box, {points[v], points[v]});
    }
  }
  int exponent = 0;
  ::frexp(maximum(max_abs(box.lo), max_abs(box.hi)), &exponent);
  const double scale = ::ldexp(1.0, -clamped(exponent, -1000, 1022));
  for (dvec3& point : points) point = point * scale;
  return {scale, {box.lo * scale, box.hi * scale}, sizeof(scalar_t<Vec>) == sizeof(float)};
}

/// Unstacks the triangles that remain, and adds the strays.
template <class Vec, class Alloc>
[[nodiscard]] bool collect_simplified(const mesh_view<Vec>& mesh, const sheet<Alloc>& input,
                                      const collapser<Alloc>& work, double scale,
                                      simplified_mesh<Vec, Alloc>& out) {
  struct named_triangle {
    triangle_indices vertices;
    std::uint32_t source;
  };
  buffer<named_triangle, Alloc> all(out.points.get_allocator());
  buffer<std::uint32_t, Alloc> numbers(out.points.get_allocator());
  if (!all.reserve(work.triangle_count) || !out.triangles.reserve(work.triangle_count) ||
      !out.source_triangles.reserve(work.triangle_count) ||
      !numbers.resize(mesh.point_count(), no_id)) {
    return false;
  }
  for (std::uint32_t t = 0; t < work.sources.size(); ++t) {
    const std::uint32_t a = work.mesh.start_of(3 * t), b = work.mesh.end_of(3 * t),
                        c = work.mesh.apex_of(3 * t);
    if (a == no_id) continue;
    const std::uint32_t stack = work.sources[t];
    for (std::uint32_t id = input.tops[stack]; id != no_id; id = input.next_in_stack[id]) {
      const bool is_back = winds_opposite(input.triangles[stack], input.welded[id]);
      all.push_reserved({{a, is_back ? c : b, is_back ? b : c}, id});
    }
  }
  for (const std::uint32_t id : input.strays) all.push_reserved({input.welded[id], id});
  if (!counting_sort(all, mesh.triangle_count(),
                     [](const named_triangle& each) { return each.source; })) {
    return false;
  }
  for (named_triangle& each : all) {
    const bool is_stray = is_collapsed(each.vertices);
    for (std::uint32_t& v : each.vertices) {
      const auto source_point = from_host(mesh.point(v));
      const dvec3& position = work.mesh.vertices[v].position;
      const bool has_moved = position != widen(source_point) * scale;
      // A stray keeps its place, so it cannot share a vertex that has moved.
      const bool is_apart = is_stray && has_moved;
      std::uint32_t number = numbers[v];
      if (number == no_id || is_apart) {
        number = static_cast<std::uint32_t>(out.points.size());
        const auto point =
            has_moved && !is_stray ? convert<scalar_t<Vec>>(position / scale) : source_point;
        if (!out.points.push_back(to_host<Vec>(point))) return false;
        if (!is_apart) numbers[v] = number;
      }
      v = number;
    }
    out.triangles.push_reserved(each.vertices);
    out.source_triangles.push_reserved(each.source);
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace detail::simplifying

inline namespace COLLIDRA_ISA {

/// Collapses edges, and proves for each collapse that the two surfaces stay within the distance of
/// each other, over whole triangles. Points are matched by position. Topology is kept, so a closed
/// mesh stays closed. A budget alone that cannot be met is `errc::limit_exceeded`, with the least
/// count reached. The result is the same on every platform.
template <class Vec, class Alloc = default_allocator<>>
result<simplified_mesh<Vec, Alloc>> simplify(const mesh_view<Vec>& mesh,
                                             const simplify_options& options,
                                             const Alloc& allocator = Alloc()) {
  using namespace detail;
  using namespace detail::simplifying;
  if (auto valid = validate_mesh(mesh); !valid) return valid.error();
  if (auto valid = validate_limits(options, mesh.triangle_count()); !valid) return valid.error();
  if (!options.progress(0)) return cancelled();
  auto welded = triangles_by_position(mesh, allocator);
  if (!welded) return welded.error();
  sheet<Alloc> input(allocator);
  buffer<dvec3, Alloc> points(allocator);
  if (!input.build(std::move(*welded), mesh.point_count(), options.triangle_groups) ||
      !points.resize(mesh.point_count(), {0, 0, 0})) {
    return out_of_memory();
  }
  if (input.triangles.empty()) {
    return fail(errc::no_triangles, nowhere, "no triangle has three different corners");
  }
  const working_space space = enter_working_space(mesh, input.triangles, points);
  collapser<Alloc> work(input, points, space, allocator);
  if (auto started = work.start(options.threads); !started) return started.error();

  // Nothing within the bounds is farther from the source than their diagonal.
  const double most = minimum(mul(options.max_distance, space.scale) - 2 * proof_rounding,
                              length(space.box.hi - space.box.lo));
  const std::size_t first_count = work.triangle_count;
  collapse_queue<Alloc> queue(work, options.max_triangles, options.progress, allocator);
  if (auto done = queue.run(most); !done) return done.error();
  if (!is_finite(options.max_distance) && work.triangle_count > options.max_triangles) {
    return fail(errc::limit_exceeded, nowhere, "max_triangles is ", options.max_triangles,
                ", but keeping the mesh's shells, holes and borders took ", work.triangle_count,
                " triangles");
  }

  simplified_mesh<Vec, Alloc> out(allocator);
  if (!collect_simplified(mesh, input, work, space.scale, out)) return out_of_memory();
  if (work.triangle_count != first_count) {
    out.distance = (square_root(work.limit.reached) + proof_rounding) / space.scale;
  }
  if (!options.progress(1)) return cancelled();
  return out;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
