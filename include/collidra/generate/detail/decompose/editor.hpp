// Measures a piece, cuts pieces in two, and joins two into one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "chords.hpp"
#include "excess.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// What the search lowers is the sum of this over the pieces, so the worst count most.
inline double cost_of(double error) { return fourth_power(error); }
inline double error_for_cost(double cost) { return square_root(square_root(maximum(cost, 0))); }

/// Its methods return false when memory runs out.
template <class Alloc>
class piece_editor {
public:
  piece_editor(const source_solid<Alloc>& source, std::size_t most_points, const Alloc& allocator)
      : allocator_(allocator),
        most_points_(most_points),
        hulls_(allocator),
        excess_(source, allocator),
        clipper_(source, allocator),
        chords_(source, allocator),
        corners_(allocator) {}

  /// Errors well below this need not be told apart, which saves points and samples.
  void set_error_scale(double error) { error_scale_ = error; }

  /// Sets the piece's hull, bounds and error. An error above `limit` may be too low.
  [[nodiscard]] bool measure(piece<Alloc>& part, double limit = infinity<double>) {
    return measure_hull_of(part.points, 0, limit, part);
  }

  /// The same for the union of two pieces, from their hulls alone. `joint` gets no surface.
  [[nodiscard]] bool measure_joint(const piece<Alloc>& a, const piece<Alloc>& b,
                                   piece<Alloc>& joint) {
    corners_.clear();
    return corners_.append(a.hull.points.data(), a.hull.points.size()) &&
           corners_.append(b.hull.points.data(), b.hull.points.size()) &&
           measure_hull_of(corners_, maximum(a.hull.missing, b.hull.missing), infinity<double>,
                           joint);
  }

  /// Divides the union of one piece or two by the best of `tries` planes. If none costs less than
  /// `most_cost`, the halves stay empty.
  [[nodiscard]] bool cut(span<const piece<Alloc>* const> pieces, int tries, double most_cost,
                         random_sequence& random, piece<Alloc> (&halves)[2]) {
    if (!chords_.draw(pieces, random)) return false;
    piece<Alloc> back(allocator_), front(allocator_);
    for (int i = 0; i < tries; ++i) {
      const cut_plane plane = chords_.propose(random);
      double left = most_cost;
      if (!take_side(pieces, plane, back, left)) return false;
      if (left > 0 && !take_side(pieces, plane.reversed(), front, left)) return false;
      if (left <= 0) continue;
      most_cost = cost_of(back.error) + cost_of(front.error);
      std::swap(halves[0], back);
      std::swap(halves[1], front);
      if (maximum(halves[0].error, halves[1].error) < negligible_error) break;
    }
    return true;
  }

private:
  /// Takes the side's cost from `cost_left`, or all of it if the side is empty.
  bool take_side(span<const piece<Alloc>* const> pieces, const cut_plane& plane, piece<Alloc>& side,
                 double& cost_left) {
    side.points.clear();
    side.triangles.clear();
    for (const piece<Alloc>* whole : pieces) {
      if (!clipper_.add_behind(*whole, plane, side)) return false;
    }
    if (side.triangles.empty()) {
      cost_left = 0;
      return true;
    }
    if (!measure(side, error_for_cost(cost_left))) return false;
    cost_left -= cost_of(side.error);
    return true;
  }

  bool measure_hull_of(span<const piece_point> points, double missing, double limit,
                       piece<Alloc>& part) {
    piece_hull<Alloc>& hull = part.hull;
    if (!hulls_.build(points, most_points_, mul(error_scale_, 15 * 0.01), hull)) return false;
    hull.missing = maximum(hull.missing, missing);
    excess_.start({48, 0.3, maximum(mul(error_scale_, 0.25), hull.missing), limit});
    for (std::uint32_t face = 0; face < hull.faces.size(); ++face) {
      if (!excess_.add(hull.triangle(hull.faces[face]), face)) return false;
    }
    if (!excess_.run(nothing_hidden{})) return false;
    part.box = bounds_of_piece(hull.points);
    part.error = maximum(excess_.deepest(), hull.missing);
    part.worst_face = hull.triangle(hull.faces[excess_.deepest_tag()]);
    return true;
  }

  Alloc allocator_;
  std::size_t most_points_;
  double error_scale_ = negligible_error;
  inner_hull_builder<Alloc> hulls_;
  excess_search<Alloc> excess_;
  piece_clipper<Alloc> clipper_;
  chord_set<Alloc> chords_;
  buffer<piece_point, Alloc> corners_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
