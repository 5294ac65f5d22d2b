// The search's input: the source in the unit frame, and a first piece for each large shell.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../geometry/detail/clean/shells.hpp"
#include "../../../geometry/detail/topology/shells.hpp"
#include "search.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Alloc>
struct unit_mesh {
  explicit unit_mesh(const Alloc& allocator)
      : whole(allocator), rounded(allocator), given(allocator) {}

  unit_frame frame{};
  double largest_coordinate = 0;  ///< Before it was moved, but scaled.
  piece<Alloc> whole;             ///< Equal points are one, and unused ones are left out.
  buffer<vec3<float>, Alloc> rounded;
  buffer<triangle_indices, Alloc> given;  ///< With the host's point numbers.
};

/// The dimension of the points' span, in which a width of up to `rounding` counts as none.
inline int dimension_of(span<const hull_point> points, const bounds<double>& box, double rounding) {
  const hull_simplex simplex = find_simplex(points, {1, box});
  if (simplex.dimension < 2) return simplex.dimension;
  const dvec3 a = points[simplex.corner[0]].at, along = points[simplex.corner[1]].at - a;
  const dvec3 normal = cross(along, points[simplex.corner[2]].at - a);
  if (length(normal) <= mul(length(along), rounding)) return 1;
  if (simplex.dimension == 2) return 2;
  const double height = dot(normalized(normal), points[simplex.corner[3]].at - a);
  return abs(height) <= rounding ? 2 : 3;
}

/// Fails with `no_triangles` or `no_volume` for a mesh that has nothing to decompose.
template <class Vec, class Alloc>
result<void> load_unit_mesh(const mesh_view<Vec>& mesh, const Alloc& allocator,
                            unit_mesh<Alloc>& unit) {
  if (mesh.triangle_count() == 0)
    return fail(errc::no_triangles, nowhere, "the mesh has no triangles to decompose");
  auto triangles = triangles_by_position(mesh, allocator);
  if (!triangles) return triangles.error();
  auto& points = unit.whole.points;
  buffer<std::uint32_t, Alloc> numbers(allocator);
  if (!numbers.resize(mesh.point_count(), no_id)) return out_of_memory();
  for (triangle_indices& triangle : *triangles) {
    for (std::uint32_t& corner : triangle) {
      if (numbers[corner] == no_id) {
        numbers[corner] = static_cast<std::uint32_t>(points.size());
        if (!points.push_back({widen(from_host(mesh.point(corner))), false}))
          return out_of_memory();
      }
      corner = numbers[corner];
    }
  }
  unit.whole.triangles = std::move(*triangles);
  if (!unit.given.reserve(mesh.triangle_count())) return out_of_memory();
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id)
    unit.given.push_reserved(mesh.triangle(id));

  const bounds<double> box = bounds_of_piece(points);
  const dvec3 half = box.hi * 0.5 - box.lo * 0.5;
  int exponent = 0;
  const double mantissa = ::frexp(max_abs(half), &exponent);
  if (exponent < -900 || exponent > 900)
    return fail(errc::not_representable, nowhere, "the mesh is too large or small to decompose");
  int rest = 0;
  ::frexp(mantissa > 0 ? length(half * ::ldexp(2.0, -exponent)) : 1, &rest);
  unit.frame = {box.lo + half, ::ldexp(1.0, -exponent - rest)};
  unit.largest_coordinate = mul(maximum(max_abs(box.lo), max_abs(box.hi)), unit.frame.scale);

  buffer<hull_point, Alloc> spread(allocator);
  if (!unit.rounded.reserve(points.size()) || !spread.reserve(points.size()))
    return out_of_memory();
  for (piece_point& point : points) {
    point.at = unit.frame.to_unit(point.at);
    unit.rounded.push_reserved(convert<float>(point.at));
    spread.push_reserved({widen(unit.rounded.back()), 0, no_id, no_id});
  }
  // The points were rounded to the host's scalar, and here to `float`.
  const double rounding =
      mul(unit.largest_coordinate, 3 * double{epsilon<scalar_t<Vec>>}) + 0x1p-23;
  const int dimension = dimension_of(spread, bounds_of_piece(points), rounding);
  if (dimension == 3) return {};
  constexpr const char* shapes[] = {"at one point", "on one line", "in one plane"};
  return fail(errc::no_volume, nowhere, "the mesh has no volume: its triangles all lie ",
              shapes[dimension]);
}

/// Whether the whole mesh's hull stays on its solid. Returns false when memory runs out.
template <class Alloc>
[[nodiscard]] bool test_convexity(const source_solid<Alloc>& source, const piece<Alloc>& whole,
                                  const Alloc& allocator, bool& is_convex) {
  piece_hull<Alloc> hull(allocator);
  if (!inner_hull_builder<Alloc>(allocator).build(whole.points, 96, negligible_error, hull))
    return false;
  excess_search<Alloc> search(source, allocator);
  if (!search.start({1024, 0.5, 1, negligible_error, negligible_error})) return false;
  for (const triangle_indices& face : hull.faces) {
    if (!search.add(hull.triangle(face), 0)) return false;
  }
  if (!search.run(nothing_hidden{})) return false;
  is_convex = search.deepest() <= negligible_error;
  return true;
}

/// Gives each triangle the number of a triangle in its group. Triangles that share a position are
/// in one group, but for the closed shells, which stay apart if there are at most `most` of them.
/// False when memory runs out.
template <class Alloc>
[[nodiscard]] bool group_triangles(const unit_mesh<Alloc>& unit, std::size_t most,
                                   buffer<std::uint32_t, Alloc>& groups) {
  const span<const triangle_indices> triangles = unit.whole.triangles;
  const Alloc allocator = groups.get_allocator();
  shell_finder<Alloc> finder(allocator);
  if (!finder.find(triangles, unit.given) || !groups.resize(triangles.size(), no_id)) return false;
  const auto is_closed = [](const mesh_shell& shell) { return shell.is_closed; };
  const span<const mesh_shell> shells = finder.shells();
  if (static_cast<std::size_t>(std::count_if(shells.begin(), shells.end(), is_closed)) <= most) {
    for (const mesh_shell& shell : shells) {
      if (!shell.is_closed) continue;
      for (const std::uint32_t id : shell.ids) groups[id] = shell.ids[0];
    }
  }

  disjoint_sets<Alloc> sets(allocator);
  buffer<std::uint32_t, Alloc> group_at(allocator);
  if (!sets.start(unit.whole.points.size()) || !group_at.resize(unit.whole.points.size(), no_id))
    return false;
  for (std::uint32_t id = 0; id < triangles.size(); ++id) {
    if (groups[id] != no_id) continue;
    sets.join(triangles[id][0], triangles[id][1]);
    sets.join(triangles[id][0], triangles[id][2]);
  }
  // A collapsed triangle is in no shell, and goes with one that it touches.
  for (const bool collapsed : {false, true}) {
    for (std::uint32_t id = 0; id < triangles.size(); ++id) {
      if (is_collapsed(triangles[id]) != collapsed || groups[id] != no_id) continue;
      std::uint32_t& group = group_at[sets.root_of(triangles[id][0])];
      groups[id] = group = group == no_id ? id : group;
    }
    for (std::uint32_t id = 0; id < triangles.size() && !collapsed; ++id) {
      for (const std::uint32_t corner : triangles[id]) {
        std::uint32_t& group = group_at[sets.root_of(corner)];
        if (group == no_id) group = groups[id];
      }
    }
  }
  return true;
}

/// Adds a piece for each of the `most` largest groups, and one for all the rest. False when memory
/// runs out.
template <class Alloc>
[[nodiscard]] bool add_shells(const unit_mesh<Alloc>& unit, std::size_t most,
                              const Alloc& allocator, split_search<Alloc>& search) {
  const piece<Alloc>& whole = unit.whole;
  const std::size_t count = whole.triangles.size();
  buffer<std::uint32_t, Alloc> groups(allocator);
  buffer<bounds<double>, Alloc> boxes(allocator);
  if (!group_triangles(unit, most, groups) || !boxes.resize(count, no_bounds<double>)) return false;
  for (std::size_t id = 0; id < count; ++id) {
    for (const std::uint32_t corner : whole.triangles[id]) {
      const dvec3& at = whole.points[corner].at;
      boxes[groups[id]] = merged(boxes[groups[id]], {at, at});
    }
  }
  buffer<ranked, Alloc> by_size(allocator);
  for (std::uint32_t id = 0; id < count; ++id) {
    if (groups[id] == id && !push_ranked(by_size, {length(boxes[id].hi - boxes[id].lo), id}))
      return false;
  }

  buffer<std::uint32_t, Alloc> owners(allocator), numbers(allocator);
  buffer<piece<Alloc>, Alloc> parts(allocator);
  if (!owners.resize(count) || !numbers.resize(whole.points.size(), no_id)) return false;
  while (!by_size.empty()) {
    if (parts.size() <= most && !parts.push_back(piece<Alloc>(allocator))) return false;
    owners[pop_largest(by_size)] = static_cast<std::uint32_t>(parts.size() - 1);
  }
  for (std::size_t id = 0; id < count; ++id) {
    if (!parts[owners[groups[id]]].triangles.push_back(whole.triangles[id])) return false;
  }
  for (piece<Alloc>& part : parts) {
    for (triangle_indices& triangle : part.triangles) {
      for (std::uint32_t& corner : triangle) {
        // A point that parts share may still have its number in an earlier one.
        std::uint32_t& number = numbers[corner];
        if (number >= part.points.size() || part.points[number].at != whole.points[corner].at) {
          number = static_cast<std::uint32_t>(part.points.size());
          if (!part.points.push_back(whole.points[corner])) return false;
        }
        corner = number;
      }
    }
    if (!search.add(std::move(part))) return false;
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
