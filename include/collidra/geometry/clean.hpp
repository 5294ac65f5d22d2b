// Cleans a mesh: welds it, drops degenerate and duplicate triangles, fixes its winding and closes
// it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../core/owned_mesh.hpp"
#include "clean_options.hpp"
#include "detail/clean/plan_closing.hpp"

namespace collidra {

/// What `clean_mesh` makes. Points and triangles keep their order.
template <class Vec, class Alloc = default_allocator<>>
struct cleaned_mesh : owned_mesh<Vec, Alloc> {
  /// For each triangle, the id that it had. An added one has that of a triangle at its hole's rim.
  buffer<std::uint32_t, Alloc> source_triangles;
  clean_report report;

  COLLIDRA_AGGREGATE_MOVES(cleaned_mesh);
};

namespace detail {

/// The half-open range [first, end).
struct number_run {
  std::uint32_t first, end;
};

inline namespace COLLIDRA_ISA {

/// Carries out a plan, piece by piece. Pieces do not overlap, and share no point in the copy.
template <class Vec, class Alloc>
class plan_copier {
public:
  cleaned_mesh<Vec, Alloc> copy;

  plan_copier(const mesh_view<Vec>& mesh, const clean_plan<Alloc>& plan, const Alloc& allocator)
      : copy{owned_mesh<Vec, Alloc>(allocator), buffer<std::uint32_t, Alloc>(allocator),
             plan.report},
        mesh_(mesh),
        plan_(plan),
        slots_(allocator),
        at_position_(allocator) {}

  [[nodiscard]] bool reserve() {
    const std::size_t triangles = mesh_.triangle_count() + plan_.added.size();
    return slots_.resize(mesh_.point_count()) && copy.points.reserve(mesh_.point_count()) &&
           copy.triangles.reserve(triangles) && copy.source_triangles.reserve(triangles) &&
           at_position_.resize(plan_.positions.size(), no_id);
  }

  /// The triangles must use only these points. Pieces come in order, and all of them if the plan
  /// adds triangles. Returns `false` when memory runs out.
  [[nodiscard]] bool add_piece(number_run points, number_run triangles) {
    const std::size_t first_copied = copy.points.size();
    if (first_copied + (points.end - points.first) > copy.points.capacity() &&
        !copy.points.reserve(2 * first_copied + (points.end - points.first))) {
      return false;  // Earlier pieces took points from others.
    }
    for (std::uint32_t i = points.first; i < points.end; ++i) slot_of(i) = {};
    for (std::uint32_t id = triangles.first; id < triangles.end; ++id) {
      if (plan_.actions[id] == triangle_action::dropped) continue;
      for (const std::uint32_t point : mesh_.triangle(id)) slot_of(point).is_used = true;
    }
    for (std::uint32_t i = points.first; i < points.end; ++i) add_point(i);
    for (std::uint32_t id = triangles.first; id < triangles.end; ++id) {
      if (plan_.actions[id] == triangle_action::dropped) continue;
      const auto [a, b, c] = with_action(mesh_.triangle(id), plan_.actions[id]);
      copy.triangles.push_reserved({slot_of(a).number, slot_of(b).number, slot_of(c).number});
      copy.source_triangles.push_reserved(id);
    }
    return plan_.added.empty() || add_patches(points, triangles.end, first_copied);
  }

private:
  struct slot {
    std::uint32_t number = no_id;  // In the copy.
    bool is_used = false;
    bool is_seen = false;
  };

  slot& slot_of(std::uint32_t point) { return slots_[plan_.targets[point]]; }

  void add_point(std::uint32_t point) {
    slot& shared = slot_of(point);
    if (std::exchange(shared.is_seen, true)) {
      ++copy.report.welded_points;
    } else if (plan_.drops_unused_points && !shared.is_used) {
      ++copy.report.unused_points;
    } else {
      shared.number = static_cast<std::uint32_t>(copy.points.size());
      copy.points.push_reserved(welded_point(point));
    }
  }

  /// Copies the added triangles whose sources are in this piece. For a corner in another piece, it
  /// uses a point of its own at that position, which it may have to add.
  bool add_patches(number_run points, std::uint32_t end_id, std::size_t first_copied) {
    for (std::uint32_t i = points.first; i < points.end; ++i) {
      if (slot_of(i).is_used) at_position_[plan_.positions[i]] = slot_of(i).number;
    }
    for (; patched_ < plan_.added.size() && plan_.added[patched_].source < end_id; ++patched_) {
      triangle_indices triangle = plan_.added[patched_].corners;
      for (std::uint32_t& corner : triangle) {
        if (corner >= points.first && corner < points.end) {
          corner = slot_of(corner).number;
          continue;
        }
        std::uint32_t& number = at_position_[plan_.positions[corner]];
        if (number == no_id || number < first_copied) {
          number = static_cast<std::uint32_t>(copy.points.size());
          if (!copy.points.push_back(welded_point(corner))) return false;
        }
        corner = number;
      }
      copy.triangles.push_reserved(triangle);
      copy.source_triangles.push_reserved(plan_.added[patched_].source);
    }
    return true;
  }

  vector_t<Vec> welded_point(std::uint32_t point) const {
    return to_host<Vec>(from_host(mesh_.point(plan_.targets[point])));
  }

  mesh_view<Vec> mesh_;
  const clean_plan<Alloc>& plan_;
  buffer<slot, Alloc> slots_;
  buffer<std::uint32_t, Alloc> at_position_;  // The latest point of the copy there.
  std::size_t patched_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Copies a mesh through the steps that `options` ask for. A flipped triangle has its second and
/// third corners swapped. Returns the errors of `validate_mesh`, and `errc::invalid_argument` for a
/// weld distance or a limit that is negative or NaN, or an infinite distance. Added triangles come
/// last, and on success `closing` says what `close_holes` did.
template <class Vec, class Alloc = default_allocator<>>
result<cleaned_mesh<Vec, Alloc>> clean_mesh(const mesh_view<Vec>& mesh,
                                            const clean_options& options, closing_report& closing,
                                            const Alloc& allocator = Alloc()) {
  const auto plan = detail::plan_cleaning(mesh, options, allocator);
  if (!plan) return plan.error();
  detail::plan_copier<Vec, Alloc> copier(mesh, *plan, allocator);
  if (!copier.reserve() ||
      !copier.add_piece({0, static_cast<std::uint32_t>(mesh.point_count())},
                        {0, static_cast<std::uint32_t>(mesh.triangle_count())})) {
    return detail::out_of_memory();
  }
  closing = plan->closing;
  return std::move(copier.copy);
}

/// The same, without the report on closing.
template <class Vec, class Alloc = default_allocator<>>
result<cleaned_mesh<Vec, Alloc>> clean_mesh(const mesh_view<Vec>& mesh,
                                            const clean_options& options,
                                            const Alloc& allocator = Alloc()) {
  closing_report closing{};
  return clean_mesh(mesh, options, closing, allocator);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
