// One edge collapse: where its vertex goes, what it costs, and whether it is allowed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "ownership.hpp"
#include "quadric.hpp"
#include "seams.hpp"
#include "sheet.hpp"

namespace collidra::detail::simplifying {

/// The work is done on the host's coordinates times a power of two, which brings them below 1.
struct working_space {
  double scale;
  bounds<double> box;
  bool is_single;  ///< Whether the host's scalar is `float`.
};

inline namespace COLLIDRA_ISA {

/// An edge's possible collapse.
struct edge_plan {
  std::uint32_t from = no_id, to = no_id;  ///< `no_id` if neither end may leave.
  bool is_reversible = false;              ///< Whether `to` may leave instead.
  bool is_free = false;                    ///< Whether the vertex may go anywhere.
  quadric error = {};                      ///< Measured from `to`, as `best` is.
  dvec3 best = {};
  double cost = 0;
  double estimate = 0;  ///< The mean squared distance to the planes of both ends.
};

template <class Alloc>
class collapser {
public:
  corner_table<Alloc> mesh;
  /// For each triangle, a stack of the source that lies under it.
  buffer<std::uint32_t, Alloc> sources;
  collapse_site<Alloc> site;
  std::size_t triangle_count = 0;  ///< Of the result, with every stack in full.
  proof_limit limit;

  collapser(const sheet<Alloc>& input, span<const dvec3> points, const working_space& space,
            const Alloc& allocator)
      : mesh(allocator),
        sources(allocator),
        site(mesh, allocator),
        input_(input),
        space_(space),
        source_(points, input.triangles, input.kinds, allocator),
        owners_(source_, mesh, site, allocator),
        quadrics_(allocator) {}

  result<void> start(const parallel_for& threads) {
    if (!mesh.build(source_.points, source_.triangles, source_.kinds) || !site.start() ||
        !owners_.start() || !sources.reserve(source_.triangles.size()) ||
        !quadrics_.resize(source_.points.size(), {})) {
      return out_of_memory();
    }
    if (auto built = source_.build(mesh, space_.box, threads); !built) return built;
    // Art is made in `float`, whatever the host's scalar, so a seam is off by a few such roundings.
    fix_seams(mesh, source_,
              space_.is_single ? 0x1p-22 : mul(0x1p-21, max_abs(space_.box.hi - space_.box.lo)));
    triangle_count = input_.strays.size();
    for (std::uint32_t t = 0; t < source_.triangles.size(); ++t) {
      sources.push_reserved(t);
      triangle_count += input_.height_of(t);
      add_planes_of(t);
    }
    return {};
  }

  bool is_out_of_memory() const { return owners_.is_out_of_memory; }

  edge_plan plan(std::uint32_t edge) const {
    const std::uint32_t a = mesh.start_of(edge), b = mesh.end_of(edge);
    const bool a_leaves = may_leave(a, edge), b_leaves = may_leave(b, edge);
    edge_plan made;
    if (!a_leaves && !b_leaves) return made;
    made.from = a_leaves ? a : b;
    made.to = a_leaves ? b : a;
    made.is_reversible = a_leaves && b_leaves;
    made.is_free = made.is_reversible && mesh.twin_of(edge) != no_id;
    const dvec3 along = mesh.vertices[made.from].position - mesh.vertices[made.to].position;
    made.error = quadrics_[made.to].plus(quadrics_[made.from].from(-along));
    if (made.is_free) {
      made.best = made.error.least_near(along * 0.5);
    } else if (made.is_reversible && made.error.at(along) < made.error.c) {
      made.best = along;
    }
    const double error = made.error.at(made.best), weight = made.error.weight();
    // Where all is flat, short edges go first, which keeps triangles even and valences low.
    made.cost = error + mul(mul(weight, dot(along, along)), 0x1p-24);
    made.estimate = weight > 0 ? error / weight : 0;
    return made;
  }

  /// Whether a mean squared distance to the planes leaves a proof any real chance.
  bool is_promising(double estimate) const { return estimate <= limit.allowed; }

  /// Tries the best place and the better end. An end changes half as many triangles, and so halves
  /// the proof, so it goes first while its error is slight.
  bool try_collapse(const edge_plan& planned) {
    if (!site.keeps_topology(planned.from, planned.to)) return false;
    const dvec3 kept = mesh.vertices[planned.to].position,
                left = mesh.vertices[planned.from].position;
    const double error_at_left =
        planned.is_reversible ? planned.error.at(left - kept) : infinity<double>;
    const bool is_left_better = error_at_left < planned.error.c;
    const dvec3 better = is_left_better ? left : kept;
    const bool is_slight =
        minimum(error_at_left, planned.error.c) <= mul(planned.error.weight(), limit.allowed / 4);
    const dvec3 best = planned.is_free ? representable(kept + planned.best) : kept;
    if (is_slight && try_place(planned, better)) return true;
    if (best != kept && best != left && try_place(planned, best)) return true;
    return !is_slight && try_place(planned, better);
  }

private:
  bool may_leave(std::uint32_t v, std::uint32_t edge) const {
    const auto& vertex = mesh.vertices[v];
    return vertex.valence <= most_moved_valence &&
           (vertex.moves == freedom::anywhere ||
            (vertex.moves == freedom::along_border && mesh.twin_of(edge) == no_id));
  }

  /// The nearest point within the source's bounds that the host can hold.
  dvec3 representable(const dvec3& point) const {
    const dvec3 host = min_each(max_each(point, space_.box.lo), space_.box.hi) / space_.scale;
    return (space_.is_single ? widen(convert<float>(host)) : host) * space_.scale;
  }

  void add_planes_of(std::uint32_t t) {
    const corners<double> shape = mesh.shape_of(t);
    const dvec3& normal = site.normal_of(t);
    const quadric face =
        quadric::of_plane(normal, length(cross(shape.b - shape.a, shape.c - shape.a)));
    const auto add = [&](std::uint32_t v, const quadric& more) {
      quadrics_[v] = quadrics_[v].plus(more);
    };
    for (std::uint32_t c = 3 * t; c < 3 * t + 3; ++c) {
      add(mesh.start_of(c), face);
      if (mesh.twin_of(c) != no_id) continue;
      const dvec3 along = mesh.position_at(next_corner(c)) - mesh.position_at(c);
      const quadric wall = quadric::of_plane(normalized(cross(along, normal)), dot(along, along));
      add(mesh.start_of(c), wall);
      add(mesh.end_of(c), wall);
    }
  }

  bool try_place(const edge_plan& planned, const dvec3& place) {
    const dvec3 shift = place - mesh.vertices[planned.to].position;
    const double weight = planned.error.weight();
    if (weight > 0 && !is_promising(planned.error.at(shift) / weight)) return false;
    proof_limit used = limit;
    if (!site.keeps_shape(place) || !is_proved(used)) return false;
    limit = used;
    if (!owners_.accept()) owners_.is_out_of_memory = true;
    site.accept();
    for (std::size_t slot = 0; slot < site.changed_count; ++slot) {
      sources[site.members[slot].triangle] = site.members[slot].source;
    }
    for (const std::uint32_t edge : site.removed) {
      triangle_count -= input_.height_of(edge / 3);
      mesh.remove_at_edge(edge);
    }
    mesh.merge(planned.from, planned.to);
    mesh.vertices[planned.to].position = place;
    quadrics_[planned.to] = planned.error.from(shift);
    return true;
  }

  /// Both directions, with the tests that fail soonest first.
  bool is_proved(proof_limit& used) {
    if (!owners_.covers_corners(used)) return false;
    for (std::size_t slot = 0; slot < site.changed_count; ++slot) {
      auto& each = site.members[slot];
      each.source =
          source_.find_under(each.shape, each.normal, sources[each.triangle], used.allowed);
      if (each.source == no_id) return false;
    }
    const std::size_t most_steps = 256 + 16 * owners_.affected_count();
    for (std::size_t slot = 0; slot < site.changed_count; ++slot) {
      const auto& each = site.members[slot];
      if (!source_.covers(each.shape, each.source, used, most_steps)) return false;
    }
    return owners_.covers_the_rest();
  }

  const sheet<Alloc>& input_;
  working_space space_;
  source_surface<Alloc> source_;
  ownership<Alloc> owners_;
  buffer<quadric, Alloc> quadrics_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::simplifying
