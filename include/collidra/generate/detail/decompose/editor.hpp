// Measures a piece, cuts pieces in two, and joins two into one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "air_points.hpp"
#include "chords.hpp"
#include "excess.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// What the search lowers is the sum of this over the pieces, so the worst count most.
inline double cost_of(double error) { return fourth_power(error * error); }
inline double error_for_cost(double cost) {
  return square_root(square_root(square_root(maximum(cost, 0))));
}

/// Its methods return false when memory runs out.
template <class Alloc>
class piece_editor {
public:
  piece_editor(const source_solid<Alloc>& source, std::size_t most_points, const Alloc& allocator)
      : is_closed_(source.is_closed()),
        allocator_(allocator),
        most_points_(most_points),
        hulls_(allocator),
        excess_(source, allocator),
        clipper_(source, allocator),
        chords_(source, allocator),
        air_(allocator),
        corners_(allocator) {}

  /// Errors well below this need not be told apart, which saves points and samples.
  void set_error_scale(double error) { error_scale_ = error; }

  /// Sets the piece's hull and bounds, and an error that is quick to find but may be too low.
  [[nodiscard]] bool estimate(piece<Alloc>& part, double limit = infinity<double>) {
    return estimate_from(part.points, 0, limit, part);
  }

  /// The same for the union of two pieces, from their hulls alone. `joint` gets no surface.
  [[nodiscard]] bool estimate_joint(const piece<Alloc>& a, const piece<Alloc>& b, double limit,
                                    piece<Alloc>& joint) {
    corners_.clear();
    return corners_.append(a.hull.points.data(), a.hull.points.size()) &&
           corners_.append(b.hull.points.data(), b.hull.points.size()) &&
           estimate_from(corners_, maximum(a.hull.missing, b.hull.missing), limit, joint);
  }

  /// Raises an estimated error to about the true one, or to above `limit`.
  [[nodiscard]] bool measure(piece<Alloc>& part, double limit = infinity<double>) {
    if (part.is_measured) return true;
    if (!search_excess(part, 256, limit)) return false;
    part.is_measured = part.error <= limit;
    return true;
  }

  /// Takes in a point of the piece's hull that is deeper than `measure` found.
  [[nodiscard]] bool correct(piece<Alloc>& part, const excess_peak& peak) {
    part.error = maximum(part.error, peak.depth);
    part.worst_face = peak.face;
    return air_.add({peak.at, peak.depth});
  }

  /// Divides the union of one piece or two by the best of `tries` planes, by estimates. If none
  /// costs less than `most_cost`, the halves stay empty.
  [[nodiscard]] bool cut(span<const piece<Alloc>* const> pieces, int tries, double most_cost,
                         random_sequence& random, piece<Alloc> (&halves)[2]) {
    if (!chords_.draw(pieces, random)) return false;
    piece<Alloc> back(allocator_), front(allocator_);
    using planes = typename chord_set<Alloc>::planes;
    // A face's own plane goes first, since it parts flat walls exactly. On a curved surface it
    // severs few chords, and is not worth a trial.
    const cut_plane of_face = chords_.propose(planes::of_faces, random);
    for (int i = chords_.severs_most(of_face) ? -1 : 0; i < tries; ++i) {
      const cut_plane plane = i < 0 ? of_face
                              : pieces.size() == 2 && i == 0
                                  ? plane_between(*pieces[0], *pieces[1], random)
                                  : chords_.propose(planes::any, random);
      // An open mesh may have sheets, with no solid behind them.
      const bool by_facing = is_closed_ || random.below(2) == 0;
      double left = most_cost;
      if (!take_side(pieces, plane, by_facing, back, left)) return false;
      if (left > 0 && !take_side(pieces, plane.reversed(), by_facing, front, left)) return false;
      if (left <= 0) continue;
      // Estimates are low, so another plane must win clearly over a face's.
      most_cost = mul(cost_of(back.error) + cost_of(front.error), i < 0 ? 0.1 : 1);
      std::swap(halves[0], back);
      std::swap(halves[1], front);
      if (maximum(halves[0].error, halves[1].error) < negligible_error) break;
    }
    return true;
  }

private:
  static dvec3 center_of(const piece<Alloc>& part) {
    dvec3 sum{0, 0, 0};
    double total = 0;
    for (const triangle_indices& face : part.hull.faces) {
      const auto [a, b, c] = part.hull.triangle(face);
      const double area = length(cross(b - a, c - a)) + 0x1p-100;
      sum = sum + (a + b + c) * area;
      total += area;
    }
    return sum / mul(total, 3);
  }

  /// As in Lloyd's relaxation, which makes pieces round, but nearer to the worse one.
  static cut_plane plane_between(const piece<Alloc>& a, const piece<Alloc>& b,
                                 random_sequence& random) {
    const dvec3 from = center_of(a), along = center_of(b) - from;
    const double lead = (b.error - a.error) / (a.error + b.error + negligible_error);
    const double share = 0.5 + mul(lead, mul(random.fraction(), 0.5));
    return {normalized(along), dot(normalized(along), from + along * share)};
  }

  /// Takes the side's cost from `cost_left`, or all of it if the side is empty.
  bool take_side(span<const piece<Alloc>* const> pieces, const cut_plane& plane, bool by_facing,
                 piece<Alloc>& side, double& cost_left) {
    side.points.clear();
    side.triangles.clear();
    for (const piece<Alloc>* whole : pieces) {
      if (!clipper_.add_behind(*whole, plane, by_facing, side)) return false;
    }
    if (side.triangles.empty()) {
      cost_left = 0;
      return true;
    }
    if (!estimate(side, error_for_cost(cost_left))) return false;
    cost_left -= cost_of(side.error);
    return true;
  }

  bool estimate_from(span<const piece_point> points, double missing, double limit,
                     piece<Alloc>& part) {
    piece_hull<Alloc>& hull = part.hull;
    if (!hulls_.build(points, most_points_, mul(error_scale_, 0.15), hull)) return false;
    part.error = hull.missing = maximum(hull.missing, missing);
    part.box = bounds_of_piece(hull.points);
    part.is_measured = false;
    std::uint32_t worst = 0;
    if (!air_.find_deepest(hull, part.box, part.error, worst)) return false;
    part.worst_face = hull.triangle(hull.faces[worst]);
    return search_excess(part, 8, limit);
  }

  bool search_excess(piece<Alloc>& part, std::uint32_t most_samples, double limit) {
    if (part.error > limit) return true;
    const piece_hull<Alloc>& hull = part.hull;
    const double floor = maximum(mul(error_scale_, 0.6), part.error);
    if (!excess_.start({most_samples, 0.4, 1.5, floor, limit})) return false;
    for (std::uint32_t face = 0; face < hull.faces.size(); ++face) {
      if (!excess_.add(hull.triangle(hull.faces[face]), face)) return false;
    }
    if (!excess_.run(nothing_hidden{})) return false;
    if (excess_.deepest() <= part.error) return true;
    part.error = excess_.deepest();
    part.worst_face = hull.triangle(hull.faces[excess_.deepest_tag()]);
    return air_.add({excess_.deepest_point(), part.error});
  }

  bool is_closed_;
  Alloc allocator_;
  std::size_t most_points_;
  double error_scale_ = negligible_error;
  inner_hull_builder<Alloc> hulls_;
  excess_search<Alloc> excess_;
  piece_clipper<Alloc> clipper_;
  chord_set<Alloc> chords_;
  air_points<Alloc> air_;
  buffer<piece_point, Alloc> corners_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
