// Converts a mesh or a model into an NNL level.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../core/detail/id_table.hpp"
#include "../core/validate_mesh.hpp"
#include "../geometry/detail/topology/position_numbers.hpp"
#include "detail/nnl/grid.hpp"
#include "model.hpp"
#include "nnl_level.hpp"

namespace collidra {

/// Later releases add members at the end.
struct nnl_options {
  /// A cell's side is 2 to this power, from 0 to 31.
  std::uint32_t shift = 5;
  /// Adds `push_back` to walls and `push_if_stuck` to ceilings, taking +Y for up.
  bool auto_walls = true;
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// Tests the bit pattern, as `is_finite` is.
inline bool is_nan_bits(float value) {
  return (bit_cast<std::uint32_t>(fp_barrier(value)) & 0x7FFFFFFF) > 0x7F800000;
}

inline bool has_nan(const vec3<float>& v) {
  return is_nan_bits(v.x) || is_nan_bits(v.y) || is_nan_bits(v.z);
}

/// The file's bytes depend on each rounding here: `normalized` would give other ones.
inline vec3<float> nnl_normal(const vec3<float>& p0, const vec3<float>& p1, const vec3<float>& p2) {
  const vec3<float> across = cross(p1 - p0, p2 - p0);
  vec3<float> normal = across * fp_barrier(1 / length(across));
  for (int axis = 0; axis < 3; ++axis) {
    // Processors differ in the NaN that they make. This one is x86's.
    if (is_nan_bits(normal[axis])) normal[axis] = bit_cast<float>(std::uint32_t{0xFFC00000});
  }
  return normal;
}

inline nnl_flags with_auto_walls(nnl_flags flags, const vec3<float>& normal) {
  constexpr float steepest_floor = 0.7F;
  if (is_finite(normal)) {
    if (abs(normal.y) <= steepest_floor) flags.push_back = true;
    if (normal.y > steepest_floor) flags.push_if_stuck = true;
  }
  if (flags.push_back && flags.pass_throwables) flags.push_if_stuck = true;
  return flags;
}

template <class Vec, class Alloc>
class nnl_builder {
public:
  nnl_builder(const mesh_view<Vec>& mesh, const nnl_options& options, const Alloc& allocator)
      : mesh_(mesh),
        options_(options),
        level_(allocator),
        point_ids_(allocator),
        normal_ids_(allocator) {}

  template <class FlagsOf>
  result<nnl_level<Vec, Alloc>> build(FlagsOf flags_of) {
    if (auto done = check_input(); !done) return done.error();
    if (auto done = place_grid(); !done) return done.error();
    if (!reserve()) return out_of_memory();
    for (std::uint32_t id = 0; id < mesh_.triangle_count(); ++id) {
      if (auto done = add(id, flags_of(id)); !done) return done.error();
    }
    if (auto done = nnl_grid_builder(level_).build(); !done) return done.error();
    if (!level_.points.shrink_to_fit() || !level_.normals.shrink_to_fit()) return out_of_memory();
    return std::move(level_);
  }

private:
  template <class Point>
  static vec3<float> narrow(const Point& point) {
    return convert<float>(from_host(point));
  }

  result<void> check_input() const {
    if (options_.shift > nnl_largest_shift) {
      return fail(errc::invalid_argument, nowhere, "the shift ", options_.shift, " is above 31");
    }
    if (mesh_.triangle_count() > nnl_most_triangles) {
      return fail(errc::limit_exceeded, nowhere, mesh_.triangle_count(),
                  " triangles are more than the ", nnl_most_triangles,
                  " that an NNL level holds; use fewer triangles");
    }
    if (auto done = validate_mesh(mesh_); !done) return done;
    if (mesh_.triangle_count() != 0) return {};
    return fail(errc::no_triangles, nowhere, "the mesh has no triangles");
  }

  result<void> place_grid() {
    vec3<float> lo = narrow(mesh_.point(0));
    vec3<float> hi = lo;
    for (std::size_t number = 0; number < mesh_.point_count(); ++number) {
      const vec3<float> point = narrow(mesh_.point(number));
      if (!is_finite(point)) {
        return fail(errc::not_representable, at_point(number), "a coordinate does not fit a float");
      }
      lo = min_each(lo, point);
      hi = max_each(hi, point);
    }
    level_.origin = lo;
    level_.shift = options_.shift;
    for (int axis = 0; axis < 3; ++axis) {
      const std::uint32_t last = nnl_coordinate(hi[axis] - lo[axis], options_.shift);
      if (last == no_nnl_coordinate) {
        return fail(errc::limit_exceeded, nowhere,
                    "an NNL level must be less than 2^32 wide; scale it down");
      }
      level_.dimensions[static_cast<std::size_t>(axis)] = last + 1;
    }
    if (nnl_cell_count(level_.dimensions) <= nnl_most_cells) return {};
    const auto [x, y, z] = level_.dimensions;
    return fail(errc::limit_exceeded, nowhere, "at shift ", options_.shift, " the grid is ", x,
                " by ", y, " by ", z, ", and the limit is ", nnl_most_cells,
                " cells; use a larger shift, or remove stray points");
  }

  bool reserve() {
    const std::size_t count = mesh_.triangle_count();
    // The triangle that overflows the table still adds its five points.
    const std::size_t points = minimum(5 * count, nnl_most_entries + 5);
    const auto no_hash_yet = [](std::uint32_t) { return std::uint64_t{0}; };
    return level_.triangles.reserve(count) && level_.faces.reserve(count) &&
           level_.normals.reserve(count) && normal_ids_.reserve(count, no_hash_yet) &&
           level_.points.reserve(points) && point_ids_.reserve(points, no_hash_yet);
  }

  /// The index of the first entry of `table` that equals `value`, which is added if none does.
  template <class Entry>
  static std::uint32_t intern(buffer<Entry, Alloc>& table, id_table<Alloc>& ids,
                              const vec3<float>& value) {
    const auto fresh = static_cast<std::uint32_t>(table.size());
    const auto equals = [&](std::uint32_t id) { return narrow(table[id]) == value; };
    // NaNs equal nothing but hash alike, so they would pile up in the table.
    const std::uint32_t id =
        has_nan(value) ? fresh : ids.find_or_insert(hash_position(value), fresh, equals);
    if (id == fresh) table.push_reserved(to_host<Entry>(value));
    return id;
  }

  result<void> add(std::uint32_t id, const nnl_flags& given) {
    if (static_cast<int>(given.surface) > 15) {
      return fail(errc::invalid_argument, at_triangle(id), "the surface is above 15");
    }
    const auto number = [&](const vec3<float>& p) { return intern(level_.points, point_ids_, p); };
    const auto [a, b, c] = mesh_.triangle(id);
    const vec3<float> p[] = {narrow(mesh_.point(c)), narrow(mesh_.point(b)),
                             narrow(mesh_.point(a))};
    const triangle_indices stored = {number(p[0]), number(p[1]), number(p[2])};
    // Bounds come from the table, whose zeros may have another sign than the input's.
    const auto entry = [&](std::size_t corner) { return narrow(level_.points[stored[corner]]); };
    const std::uint32_t lo = number(min_each(min_each(entry(0), entry(1)), entry(2)));
    const std::uint32_t hi = number(max_each(max_each(entry(0), entry(1)), entry(2)));
    if (level_.points.size() > nnl_most_entries) {
      return fail(errc::limit_exceeded, at_triangle(id), "an NNL level holds ", nnl_most_entries,
                  " points, with the corners of triangles' bounds, and is full here; ",
                  "use fewer triangles");
    }

    const vec3<float> normal = nnl_normal(p[0], p[1], p[2]);
    const auto flags = nnl_flags::from_words(given.push_word(), given.surface_word());
    level_.triangles.push_reserved({stored[2], stored[1], stored[0]});
    level_.faces.push_reserved(
        {static_cast<std::uint16_t>(intern(level_.normals, normal_ids_, normal)),
         static_cast<std::uint16_t>(lo), static_cast<std::uint16_t>(hi),
         options_.auto_walls ? with_auto_walls(flags, normal) : flags});
    return {};
  }

  mesh_view<Vec> mesh_;
  nnl_options options_;
  nnl_level<Vec, Alloc> level_;
  id_table<Alloc> point_ids_;
  id_table<Alloc> normal_ids_;
};

/// `flags` itself or, if it is callable, `flags(subject)`.
template <class Flags, class Subject>
nnl_flags nnl_flags_for(Flags& flags, const Subject& subject) {
  if constexpr (std::is_same_v<std::remove_const_t<Flags>, nnl_flags>) {
    return flags;
  } else {
    static_assert(std::is_invocable_r_v<nnl_flags, Flags&, const Subject&>,
                  "give nnl_flags, or a function to them from a triangle id or a model's part");
    return flags(subject);
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Makes a level of a mesh that has +Y up and its fronts toward open space. `flags` is one
/// `nnl_flags` for all, or `nnl_flags(std::uint32_t triangle)`. Triangles keep their ids, and
/// points are rounded to `float`. Whatever overflows the format is `limit_exceeded`, with advice.
template <class Vec, class Flags = nnl_flags, class Alloc = default_allocator<>>
result<nnl_level<Vec, Alloc>> build_nnl(const mesh_view<Vec>& mesh, Flags&& flags = {},
                                        const nnl_options& options = {},
                                        const Alloc& allocator = Alloc()) {
  return detail::nnl_builder<Vec, Alloc>(mesh, options, allocator).build([&](std::uint32_t id) {
    return detail::nnl_flags_for(flags, id);
  });
}

/// The same for a model, with `nnl_flags(const model_part&)`, which is asked once for each part
/// that has triangles.
template <class Vec, class ModelAlloc, class Flags = nnl_flags, class Alloc = default_allocator<>>
result<nnl_level<vector_t<Vec>, Alloc>> build_nnl(const model<Vec, ModelAlloc>& source,
                                                  Flags&& flags = {},
                                                  const nnl_options& options = {},
                                                  const Alloc& allocator = Alloc()) {
  std::size_t next_part = 0;
  std::uint32_t end = 0;
  nnl_flags current;
  const auto flags_in_order = [&](std::uint32_t id) {
    while (id >= end) {
      const model_part& part = source.parts()[next_part++];
      if (part.triangle_count == 0) continue;
      end = part.first_triangle + part.triangle_count;
      current = detail::nnl_flags_for(flags, part);
    }
    return current;
  };
  return build_nnl(source.mesh(), flags_in_order, options, allocator);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
