// The search's input: the source in the unit frame, and a first piece for each large shell.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../../geometry/detail/topology/shells.hpp"
#include "search.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Alloc>
struct unit_mesh {
  explicit unit_mesh(const Alloc& allocator) : whole(allocator), rounded(allocator) {}

  unit_frame frame{};
  double largest_coordinate = 0;  ///< Before it was moved, but scaled.
  piece<Alloc> whole;             ///< Equal points are one, and unused ones are left out.
  buffer<vec3<float>, Alloc> rounded;
};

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
  const hull_simplex simplex = find_simplex(spread, {1, bounds_of_piece(points)});
  if (simplex.dimension == 3) return {};
  constexpr const char* shapes[] = {"at one point", "on one line", "in one plane"};
  return fail(errc::no_volume, nowhere, "the mesh has no volume: its triangles all lie ",
              shapes[simplex.dimension]);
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

/// Adds a piece for each of the `most` largest shells, and one for all the rest. False when memory
/// runs out.
template <class Alloc>
[[nodiscard]] bool add_shells(const piece<Alloc>& whole, std::size_t most, const Alloc& allocator,
                              split_search<Alloc>& search) {
  const std::size_t count = whole.points.size();
  disjoint_sets<Alloc> sets(allocator);
  if (!sets.start(count)) return false;
  for (const auto& [a, b, c] : whole.triangles) {
    sets.join(a, b);
    sets.join(a, c);
  }
  const buffer<std::uint32_t, Alloc> roots = std::move(sets).roots();
  buffer<bounds<double>, Alloc> boxes(allocator);
  if (!boxes.resize(count, no_bounds<double>)) return false;
  for (std::size_t i = 0; i < count; ++i)
    boxes[roots[i]] = merged(boxes[roots[i]], {whole.points[i].at, whole.points[i].at});
  buffer<ranked, Alloc> by_size(allocator);
  for (std::uint32_t i = 0; i < count; ++i) {
    if (roots[i] == i && !push_ranked(by_size, {length(boxes[i].hi - boxes[i].lo), i}))
      return false;
  }

  buffer<std::uint32_t, Alloc> owners(allocator), numbers(allocator);
  buffer<piece<Alloc>, Alloc> parts(allocator);
  if (!owners.resize(count) || !numbers.resize(count)) return false;
  while (!by_size.empty()) {
    if (parts.size() <= most && !parts.push_back(piece<Alloc>(allocator))) return false;
    owners[pop_largest(by_size)] = static_cast<std::uint32_t>(parts.size() - 1);
  }
  for (std::size_t i = 0; i < count; ++i) {
    auto& points = parts[owners[roots[i]]].points;
    numbers[i] = static_cast<std::uint32_t>(points.size());
    if (!points.push_back(whole.points[i])) return false;
  }
  for (const auto& [a, b, c] : whole.triangles) {
    if (!parts[owners[roots[a]]].triangles.push_back({numbers[a], numbers[b], numbers[c]}))
      return false;
  }
  for (piece<Alloc>& part : parts) {
    if (!search.add(std::move(part))) return false;
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
