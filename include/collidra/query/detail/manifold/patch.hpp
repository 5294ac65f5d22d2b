// The points of one flat patch of contact, and their reduction to the four that a solver needs
// (Gregorius, "Robust contact creation for physics simulations", 2015).
#pragma once

#include <cstdint>

#include "../../../geometry/detail/convex/convex.hpp"
#include "../../../geometry/detail/tree/packed_box.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct patch_point {
  dvec3 at;  ///< On the target, measured from the shape's centre.
  double depth;
  std::uint32_t id, triangle;
  /// The squared distance to the vertex of the shape that `id` names; infinite if it names none.
  double off_vertex;

  bool is_at_vertex() const { return off_vertex < infinity<double>; }
};

class patch {
public:
  static constexpr int most_reported = 4;

  dvec3 normal;
  int count;
  patch_point points[16];

  /// Depths and positions count as equal to within the rounding of a `float` shape of this `size`.
  void start(const dvec3& unit_normal, double size) {
    normal = unit_normal;
    count = 0;
    tolerance_ = mul(size, 0x1p-20);
  }

  double tolerance() const { return tolerance_; }

  /// There must be one.
  const patch_point& deepest() const {
    int best = 0;
    for (int i = 1; i < count; ++i) best = points[i].depth > points[best].depth ? i : best;
    return points[best];
  }

  bool reaches(double depth) const { return count != 0 && deepest().depth >= depth - tolerance_; }

  /// Of two points with one id, the deeper stays, or else the nearer to its vertex.
  void add(const patch_point& point) {
    for (int i = 0; i < count; ++i) {
      if (points[i].id != point.id) continue;
      const double gain = point.depth - points[i].depth;
      if (abs(gain) > tolerance_ ? gain > 0 : point.off_vertex < points[i].off_vertex)
        points[i] = point;
      return;
    }
    if (count == capacity) keep_outline();
    points[count++] = point;
  }

  /// Keeps up to four points that span the most area, the deepest among them. It does not start
  /// from the deepest, which in a resting contact is a different one each frame.
  COLLIDRA_NOINLINE void reduce() {
    if (count < 2 || (count <= most_reported && is_spread())) return;
    const patch_point lowest = deepest();
    const dvec3 first_way = skew_tangent();
    choose(0, [&](const dvec3& at) { return dot(first_way, at - lowest.at); });
    const dvec3 a = points[0].at;
    const auto offset_of = [&](const dvec3& at) { return cross(normal, at - a); };
    const double squared =
        choose(1, [&](const dvec3& at) { return dot(offset_of(at), offset_of(at)); });
    int kept = 1;
    if (squared > 256 * mul(tolerance_, tolerance_))
      kept = 2 + add_corners(mul(squared, least_width));
    count = kept;
    // As a stack sways, its deepest point moves along an edge by a few millionths of its size. A
    // corner that gave way to each of those would lose its warm start, and keep the stack swaying.
    if (!reaches(lowest.depth - 63 * tolerance_)) swap_in(lowest);
  }

private:
  static constexpr int capacity = sizeof points / sizeof points[0];
  /// A patch that is narrower than this part of its length is a line.
  static constexpr double least_width = 0x1p-10;

  /// Whether each of two to four points is plainly a corner of their outline.
  COLLIDRA_INLINE bool is_spread() const {
    const dvec3 &a = points[0].at, ab = points[1].at - a, across = cross(normal, ab);
    const double squared = dot(across, across);
    if (!(squared > 256 * mul(tolerance_, tolerance_))) return false;
    if (count == 2) return true;
    const dvec3 ac = points[2].at - a, ad = points[count - 1].at - a;
    const double least = mul(maximum(squared, maximum(dot(ac, ac), dot(ad, ad))), 4 * least_width);
    const double abc = dot(across, ac);
    if (count == 3) return abs(abc) > least;
    // None is within the others' triangle if an even number of the four triangles is turned over.
    const double abd = dot(across, ad), acd = dot(normal, cross(ac, ad)), bcd = abc + acd - abd;
    return minimum(minimum(abs(abc), abs(abd)), minimum(abs(acd), abs(bcd))) > least &&
           ((abc < 0) != (abd < 0)) == ((acd < 0) != (bcd < 0));
  }

  /// An angle that no face of a level is likely to have, so that no two points tie along it.
  static constexpr double skew_cosine = 0.9553, skew_sine = 0.2955;

  dvec3 skew_tangent() const {
    const dvec3 u = perpendicular_to(normal);
    return u * skew_cosine + cross(normal, u) * skew_sine;
  }

  /// As parts of a score.
  static constexpr double near_tie = 0x1p-10;
  static double favor_of(const patch_point& point) { return point.is_at_vertex() ? 0x1p-6 : 0; }

  /// Of the points from `first` on, the one with the highest `score(number)`. A vertex of the shape
  /// wins a near tie, and then the earlier point, so that rounding does not change the choice.
  template <class Score>
  COLLIDRA_INLINE int best_from(int first, Score score, double& top) const {
    int best = first;
    double bar = -infinity<double>;
    for (int i = first; i < count; ++i) {
      const double own = score(i);
      const double weighed = own + mul(abs(own), favor_of(points[i]));
      if (!(weighed > bar)) continue;
      best = i;
      top = own;
      bar = weighed + mul(abs(own), near_tie);
    }
    return best;
  }

  using scores = four_of<double>;

  /// `best_from`, for four scores at once.
  struct best_of_four {
    scores best = scores::all(0), bar = scores::all(-infinity<double>);

    COLLIDRA_INLINE void offer(int number, const scores& own, const patch_point& point) {
      const scores weighed = own + abs(own) * scores::all(favor_of(point));
      const scores wins = weighed > bar;
      best = select(wins, scores::all(number), best);
      bar = select(wins, weighed + abs(own) * scores::all(near_tie), bar);
    }

    /// A bit for each winner.
    COLLIDRA_INLINE unsigned numbers() const {
      double all[4];
      best.store(all);
      unsigned set = 0;
      for (const double number : all) set |= 1U << static_cast<int>(number);
      return set;
    }
  };

  /// Moves that point to `slot`, keeping the others in order, and returns its score.
  template <class Score>
  COLLIDRA_INLINE double choose(int slot, Score score) {
    double top = -infinity<double>;
    if (slot == count) return top;
    const int best = best_from(
        slot, [&](int i) { return score(points[i].at); }, top);
    const patch_point chosen = points[best];
    for (int i = best; i > slot; --i) points[i] = points[i - 1];
    points[slot] = chosen;
    return top;
  }

  /// Chooses up to two more points, each of which adds more than `least` to twice the area.
  int add_corners(double least) {
    const dvec3 a = points[0].at, b = points[1].at, across = cross(normal, b - a);
    if (!(choose(2, [&](const dvec3& at) { return abs(dot(across, at - a)); }) > least)) return 0;
    const dvec3 c = points[2].at, out = dot(across, c - a) > 0 ? -normal : normal;
    const dvec3 past_ab = cross(out, b - a), past_bc = cross(out, c - b),
                past_ca = cross(out, a - c);
    const auto added_area = [&](const dvec3& at) {
      return maximum(maximum(dot(past_ab, at - a), dot(past_bc, at - b)), dot(past_ca, at - a));
    };
    return choose(3, added_area) > least ? 2 : 1;
  }

  void swap_in(const patch_point& point) {
    double top = 0;
    const auto nearness = [&](int i) {
      return -dot(points[i].at - point.at, points[i].at - point.at);
    };
    points[best_from(0, nearness, top)] = point;
  }

  dvec3 farthest_from(const dvec3& from) const {
    highest_score best{0};
    for (int i = 0; i < count; ++i)
      best.offer(static_cast<std::uint32_t>(i), max_abs(points[i].at - from));
    return points[best.number].at;
  }

  /// Keeps the deepest point, and the farthest in each of eight directions.
  COLLIDRA_NOINLINE void keep_outline() {
    dvec3 u = skew_tangent(), v = cross(normal, u);
    // On a narrow patch they would all find its two ends, so there they are stretched to fit it.
    const dvec3 from = deepest().at, end = farthest_from(from),
                lengthways = farthest_from(end) - end;
    const dvec3 sideways = cross(normal, lengthways);
    double width = 0;
    for (int i = 0; i < count; ++i) width = maximum(width, abs(dot(sideways, points[i].at - end)));
    const double squared = dot(lengthways, lengthways);
    if (4 * width < squared && width > mul(squared, least_width)) {
      const dvec3 stretched = sideways * (squared / width / 2);
      u = lengthways * skew_cosine + stretched * skew_sine;
      v = stretched * skew_cosine - lengthways * skew_sine;
    }
    unsigned kept = 1U << (&deepest() - points);
    best_of_four forward, backward;
    for (int i = 0; i < count; ++i) {
      const double along = dot(u, points[i].at - from), across = dot(v, points[i].at - from);
      const scores own = scores::of(along, across, along + across, along - across);
      forward.offer(i, own, points[i]);
      backward.offer(i, -own, points[i]);
    }
    kept |= forward.numbers() | backward.numbers();
    for (count = 0; kept != 0;) points[count++] = points[take_lowest_bit(kept)];
  }

  double tolerance_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
