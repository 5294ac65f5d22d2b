// From the input's points to the arrays that a hull holds.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "../../convex_hull.hpp"
#include "budget.hpp"
#include "outline.hpp"
#include "planes.hpp"
#include "query_tables.hpp"
#include "solid.hpp"
#include "spatial_order.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Each step returns false if memory ran out.
template <class Vec, class Alloc>
class hull_builder {
public:
  using made_vec = vector_t<Vec>;
  using parts = hull_parts<made_vec, Alloc>;

  hull_builder(const mesh_view<Vec>& input, const Alloc& allocator)
      : input_(input),
        allocator_(allocator),
        whole_(allocator),
        parts_(allocator),
        facet_planes_(allocator) {}

  /// Both budgets are at least 4.
  result<parts> build(std::size_t most_points, std::size_t most_faces) {
    const result<hull_frame> frame = load_hull_points(input_, points());
    if (!frame) return frame.error();
    frame_ = *frame;
    if (!sort_along_morton_curve(points(), frame_)) return out_of_memory();
    const hull_simplex simplex = find_simplex(points(), frame_);
    const bool had_room = simplex.dimension == 3   ? build_solid(simplex, most_points, most_faces)
                          : simplex.dimension == 2 ? build_flat(simplex, most_points)
                                                   : build_line_or_point(simplex);
    if (!had_room || !write_query_tables(parts_, facet_planes_.view())) return out_of_memory();

    parts_.dimension = simplex.dimension;
    parts_.distance_outside = rounded_up<scalar_t<Vec>>(loss_.distance / frame_.scale);
    parts_.volume_kept = static_cast<scalar_t<Vec>>(minimum(loss_.share_kept, 1));
    bool fits = is_finite(parts_.distance_outside);
    for (const plane<made_vec>& face : parts_.planes) fits = fits && is_finite(face.offset);
    if (!fits) {
      return fail(errc::not_representable, nowhere,
                  "the hull's distances are too large for the scalar type");
    }
    return std::move(parts_);
  }

private:
  buffer<hull_point, Alloc>& points() { return whole_.surface.points; }

  bool build_line_or_point(const hull_simplex& simplex) {
    const hull_point ends[] = {points()[simplex.corner[0]], points()[simplex.corner[1]]};
    if (simplex.dimension == 0) return write_points({ends, 1});
    return write_points(ends) && parts_.edges.push_back({0, 1, 0, 0});
  }

  bool build_flat(const hull_simplex& simplex, std::size_t most_points) {
    const auto corner = [&](int i) { return points()[simplex.corner[i]].at; };
    corners<double> front{corner(0), corner(1), corner(2)};
    const int axis = max_axis(abs(area_normal(front)));
    if (area_normal(front)[axis] < 0) std::swap(front.b, front.c);
    if (!keep_outline(points(), axis)) return false;
    if (points().size() > most_points && !trim_outline(points(), most_points, loss_)) return false;

    const auto count = static_cast<std::uint32_t>(points().size());
    if (!write_points(points()) || !parts_.triangles.reserve(count - 2) ||
        !parts_.edges.reserve(count) || !parts_.facets.reserve(2) || !parts_.planes.reserve(2)) {
      return false;
    }
    for (std::uint32_t i = 0; i < count; ++i) {
      parts_.edges.push_reserved({i, (i + 1) % count, 0, 1});
      if (i >= 2) parts_.triangles.push_reserved({0, i - 1, i});
    }
    const corners<double> back{front.a, front.c, front.b};
    for (const corners<double>& side : {front, back}) {
      parts_.facets.push_reserved({normalized(area_normal(side)), 0, 0});
      parts_.planes.push_reserved(supporting_plane<made_vec>(side, frame_));
    }
    return fill_lists(facet_planes_, 2, [](const auto& add) {
      add(0, 0);
      add(1, 1);
    });
  }

  bool build_solid(const hull_simplex& simplex, std::size_t most_points, std::size_t most_faces) {
    if (!whole_.build(simplex, frame_)) return false;
    if (points().size() <= most_points) {
      if (!write_solid(whole_)) return false;
      if (parts_.planes.size() <= most_faces) return true;
    }
    // With F faces a solid has at most 2F - 4 corners, and any F / 2 + 2 corners are few enough.
    const std::size_t faces = minimum(most_faces, 2 * points().size());
    const std::size_t most = minimum(minimum(most_points, points().size() - 1), 2 * faces - 4);
    return build_within(minimum(faces / 2 + 2, most), most, most_faces);
  }

  /// Keeps between `fewest` corners, which are sure to fit `most_faces`, and `most`.
  bool build_within(std::size_t fewest, std::size_t most, std::size_t most_faces) {
    hull_surface<Alloc>& surface = whole_.surface;
    const double whole_volume = enclosed_volume(surface, surface.at(0));
    buffer<hull_point, Alloc> chosen(allocator_);
    if (!choose_corners(surface, frame_, most, chosen)) return false;
    while (fewest < most) {
      const std::size_t middle = (fewest + most + 1) / 2;
      if (!write_hull_of({chosen.data(), middle})) return false;
      if (parts_.planes.size() <= most_faces) {
        fewest = middle;
      } else {
        most = middle - 1;
      }
    }
    if (fewest < chosen.size() && !choose_corners(surface, frame_, fewest, chosen)) return false;
    loss_.share_kept = enclosed_volume(surface, chosen[0].at) / whole_volume;
    return measure_outside(surface, loss_.distance) && write_hull_of(chosen);
  }

  bool write_hull_of(span<const hull_point> chosen) {
    solid_hull<Alloc> solid(allocator_);
    return solid.surface.points.append(chosen.data(), chosen.size()) &&
           solid.build(find_simplex(chosen, frame_), frame_) && write_solid(solid);
  }

  bool write_solid(const solid_hull<Alloc>& solid) {
    const hull_surface<Alloc>& surface = solid.surface;
    parts_ = parts(allocator_);
    if (!write_points(surface.points) || !parts_.triangles.reserve(solid.faces().size()) ||
        !parts_.facets.reserve(solid.facet_count()) ||
        !parts_.edges.reserve(surface.points.size() + solid.facet_count() - 2)) {
      return false;
    }
    for (const std::uint32_t number : solid.faces()) {
      const hull_face& face = surface.faces[number];
      parts_.triangles.push_reserved({face.corner[0], face.corner[1], face.corner[2]});
      if (face.mark == parts_.facets.size()) {
        const dvec3 across = normal_of<scalar_t<Vec>>(surface.triangle(face)).across;
        parts_.facets.push_reserved({normalized(across), 0, face.corner[0]});
      }
      for (int side = 0; side < 3; ++side) {
        const hull_edge edge{face.corner[side], face.corner[next_side(side)], face.mark,
                             solid.facet_beyond(face, side)};
        if (edge.left < edge.right) parts_.edges.push_reserved(edge);
      }
    }
    return plane_merger<made_vec, Alloc>(solid, frame_, parts_).add_planes(facet_planes_);
  }

  bool write_points(span<const hull_point> kept) {
    if (!parts_.points.reserve(kept.size())) return false;
    bounds<double> box = no_bounds<double>;
    dvec3 sum{0, 0, 0};
    for (const hull_point& point : kept) {
      const dvec3 given = widen(from_host(input_.point(point.source)));
      parts_.points.push_reserved(to_host<Vec>(given));
      box = merged(box, {given, given});
      sum = sum + (point.at - kept[0].at);
    }
    parts_.bounds = {box.lo, box.hi};
    parts_.interior = (kept[0].at + sum / static_cast<double>(kept.size())) / frame_.scale;
    return true;
  }

  const mesh_view<Vec>& input_;
  Alloc allocator_;
  hull_frame frame_{};
  solid_hull<Alloc> whole_;
  hull_loss loss_;
  parts parts_;
  owned_lists<Alloc> facet_planes_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
