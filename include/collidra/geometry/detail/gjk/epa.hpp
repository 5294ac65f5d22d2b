// The penetration depth of two convex cores, by the expanding polytope algorithm (van den Bergen,
// "Proximity queries and penetration depth computation on 3D game objects", 2001). The origin may
// lie on the polytope or just outside it, so shapes that barely touch need no special care.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <utility>

#include "careful_simplex.hpp"
#include "gjk.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// With `IsCareful` it stays exactly convex and even a sliver has a true normal, at several times
/// the cost.
template <bool IsCareful>
class expanding_polytope {
public:
  explicit expanding_polytope(const minkowski_difference& pair) : pair_(pair) {}

  /// Starts from GJK's last simplex. False if the difference has no volume, so that any move along
  /// the normal parts the cores.
  bool start(const simplex& corners) {
    for (int i = 0; i < 4; ++i) points_[i] = corners.points[minimum(i, corners.count - 1)];
    point_count_ = corners.count;
    if (point_count_ == 1 && !add_point_across({0, 1, 0})) return false;
    if (point_count_ == 2 && !add_point_across(perpendicular_to(normalized(edge(1))))) return false;
    return point_count_ == 4 ||
           add_point_across(normalized(normal_of(points_[0].at, points_[1].at, points_[2].at)));
  }

  /// False if a face has no area.
  COLLIDRA_INLINE bool link_tetrahedron() {
    constexpr number corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    constexpr number neighbors[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    const int is_mirrored =
        (IsCareful ? height_over(points_[0].at, points_[1].at, points_[2].at, points_[3].at)
                   : dot(edge(3), cross(edge(1), edge(2)))) < 0;
    std::swap(points_[1], points_[1 + is_mirrored]);
    face_count_ = 4;
    for (int slot = 4; slot < 4 + key_group; ++slot) keys_[slot] = free_key;
    for (int slot = 0; slot < 4; ++slot) {
      for (int side = 0; side < 3; ++side) faces_[slot].neighbors[side] = neighbors[slot][side];
      const auto [a, b, c] = corners[slot];
      if (!set_face(slot, a, b, c, points_[c].at)) return false;
    }
    nearest_key_ = greatest_key();
    return true;
  }

  /// Of the face nearest to the origin.
  COLLIDRA_INLINE const dvec3& nearest_normal() const { return faces_[nearest()].normal; }

  /// Takes the point that is lowest along that normal. False if that ends the search.
  COLLIDRA_INLINE bool add(const minkowski_point& lowest) {
    const face& seen = faces_[nearest()];
    const double height = dot(seen.normal, lowest.at), gap = height / seen.size;
    has_converged_ = seen.height - height <= maximum(mul(pair_.tolerance, seen.size), seen.noise);
    // Writing each over the worse of two avoids a branch.
    tried_[best_ ^ 1] = {gap, seen.normal / seen.size, lowest.on_target};
    best_ ^= unsigned{has_converged_} | unsigned{gap > tried_[best_].gap};
    return !has_converged_ && expand(lowest);
  }

  /// The normal always parts the cores when the shape moves by the depth. Until it is proved, the
  /// depth may not be the least such, and the witness point means nothing.
  const proximity& best_tried() const { return tried_[best_]; }

  /// Whether it ran out of room in earnest. One that rounding has dented takes the same few points
  /// over and over.
  bool is_full() const {
    if (point_count_ < most_points || has_converged_) return false;
    for (int i = 0; i < most_points - 1; ++i) {
      if (points_[i].at == points_[most_points - 1].at) return false;
    }
    return true;
  }

  /// Whether that depth is the least, whatever rounding did to the faces' planes. If so, `found`
  /// has it with its witness point.
  bool prove(proximity& found) const {
    if (!has_converged_) return false;
    found = tried_[best_];
    if constexpr (!IsCareful) {
      const double most = found.gap + pair_.allowance();
      for (int slot = 0; slot < face_count_; ++slot) {
        const face& one = faces_[slot];
        if (COLLIDRA_UNLIKELY(one.height + one.noise > mul(most, one.size)) &&
            keys_[slot] != free_key && careful_gap(one) > most) {
          return false;
        }
      }
      // Planes alone prove nothing if the origin lies outside, beyond a sharp edge.
      const minkowski_point off_foot = witness();
      found.on_target = off_foot.on_target;
      if (max_abs(off_foot.at) <= pair_.allowance()) return true;
    }
    const simplex_foot off_foot = careful_witness();
    found.on_target = off_foot.on_target;
    return IsCareful || off_foot.distance <= pair_.allowance();
  }

private:
  static constexpr int most_points = 128, most_faces = 2 * most_points - 4;
  static constexpr int key_group = 8;
  static constexpr std::uint64_t free_key = 0;
  using number = std::uint8_t;

  /// Side `i` runs from corner `i` to the next.
  struct face {
    dvec3 normal;         ///< Inward: the way that the shape would move.
    double size, height;  ///< The normal's length, and its product with a corner.
    double noise;         ///< Of such a product. A sliver's normal magnifies the pair's.
    number corners[3], neighbors[3];
  };

  struct horizon_edge {
    number from, to, outer_face;
  };

  COLLIDRA_INLINE dvec3 edge(int to) const { return points_[to].at - points_[0].at; }
  COLLIDRA_INLINE number nearest() const { return static_cast<number>(nearest_key_); }

  COLLIDRA_INLINE static dvec3 normal_of(const dvec3& a, const dvec3& b, const dvec3& c) {
    return IsCareful ? careful_normal(a, b, c) : cross(b - a, c - a);
  }

  /// Unless it is careful, a point does not see a face that it lies in but for rounding.
  COLLIDRA_INLINE bool is_seen(const face& one, const dvec3& from) const {
    const auto [a, b, c] = one.corners;
    return IsCareful ? height_over(points_[a].at, points_[b].at, points_[c].at, from) < 0
                     : one.height - dot(one.normal, from) > one.noise;
  }

  COLLIDRA_NOINLINE double careful_gap(const face& one) const {
    const auto [a, b, c] = one.corners;
    return dot(normalized(careful_normal(points_[a].at, points_[b].at, points_[c].at)),
               points_[a].at);
  }

  static int next(int side) { return side == 2 ? 0 : side + 1; }

  static int side_from(const face& one, number corner) {
    return (one.corners[1] == corner) + 2 * (one.corners[2] == corner);
  }

  /// Adds the farthest point along a unit vector, whichever way is farther: the nearer may be in
  /// the simplex's own plane but for rounding. False if the difference is flat there.
  bool add_point_across(const dvec3& normal) {
    const minkowski_point below = pair_.support(normal), above = pair_.support(-normal);
    const double drop = dot(normal, points_[0].at - below.at),
                 rise = dot(normal, above.at - points_[0].at);
    points_[point_count_++] = drop < rise ? above : below;
    tried_[best_].normal = normal;
    return maximum(drop, rise) > pair_.noise;
  }

  /// False if it has no area.
  COLLIDRA_INLINE bool set_face(int slot, number a, number b, number c, const dvec3& at_c) {
    face& made = faces_[slot];
    const dvec3 &from = points_[a].at, ab = points_[b].at - from, ac = at_c - from;
    dvec3 normal = cross(ab, ac);
    double squared = dot(normal, normal), magnified = max_abs(ab) * max_abs(ac) * 0x1p-4;
    // A cylinder's side is made of needles, whose plain normals would leave most searches in doubt.
    if (IsCareful || COLLIDRA_UNLIKELY(mul(magnified, magnified) > mul(squared, 0x1p20))) {
      normal = careful_normal(from, points_[b].at, at_c);
      squared = dot(normal, normal);
      magnified = 0;
    }
    const double height = dot(normal, from);
    made.normal = normal;
    made.height = height;
    made.corners[0] = a;
    made.corners[1] = b;
    made.corners[2] = c;
    // Flipping the sign bit, and the rest of a negative number, makes doubles order as integers.
    const auto gap = bit_cast<std::uint64_t>(mul(height, abs(height)) / squared);
    const std::uint64_t ordered = gap ^ ((0 - (gap >> 63)) | std::uint64_t{1} << 63);
    keys_[slot] = ordered >> 8 << 8 | static_cast<number>(slot);
    made.size = square_root(squared);
    made.noise = mul(pair_.noise, maximum(made.size, magnified));
    return squared > 0;
  }

  COLLIDRA_INLINE std::uint64_t greatest_key() const {
    std::uint64_t top = free_key;
    for (const std::uint64_t* key = keys_; key < keys_ + face_count_; key += key_group) {
      top = maximum(top, maximum(maximum(maximum(key[0], key[1]), maximum(key[2], key[3])),
                                 maximum(maximum(key[4], key[5]), maximum(key[6], key[7]))));
    }
    return top;
  }

  /// Replaces the faces that a point sees with a fan from it. A face that it lies in
  /// stays, so no new one is without area. False if there is no room, or rounding has left
  /// the faces in no order.
  COLLIDRA_INLINE bool expand(const minkowski_point& point) {
    if (point_count_ == most_points) return false;
    const auto tip = static_cast<number>(point_count_);
    points_[point_count_++] = point;

    number freed[most_faces + 2];
    horizon_edge horizon[most_faces + 3];
    int freed_count = 1, edge_count = 0;
    freed[0] = nearest();
    keys_[freed[0]] = free_key;
    for (int i = 0; i < freed_count; ++i) {
      const face& gone = faces_[freed[i]];
      // It is written to both lists and counted in one at most, as no branch could be predicted.
      const auto cross_side = [&](int side) {
        const number slot = gone.neighbors[side];
        const unsigned is_live = keys_[slot] != free_key;
        const unsigned sees = is_seen(faces_[slot], point.at);
        keys_[slot] &= std::uint64_t{sees} - 1;
        freed[freed_count] = slot;
        horizon[edge_count] = {gone.corners[side], gone.corners[next(side)], slot};
        freed_count += static_cast<int>(is_live & sees);
        edge_count += static_cast<int>(is_live & ~sees);
      };
      cross_side(0);
      cross_side(1);
      cross_side(2);
    }
    // The freed faces must be a disc. It has two more edges, less two for each corner within it.
    if (edge_count < 3 || edge_count > freed_count + 2) return false;
    for (int i = 0; i < 2; ++i) {
      freed[freed_count + i] = static_cast<number>(face_count_ + i);
      keys_[face_count_ + key_group + i] = free_key;
    }
    std::uint64_t top = greatest_key();
    face_count_ += maximum(edge_count - freed_count, 0);

    number face_from[most_points];
    for (int i = 0; i < edge_count; ++i) face_from[horizon[i].from] = freed[i];
    for (int i = 0; i < edge_count; ++i) {
      const auto [from, to, outer] = horizon[i];
      const number slot = freed[i];
      if (face_from[from] != slot || !set_face(slot, from, to, tip, point.at)) return false;
      top = maximum(top, keys_[slot]);
      faces_[slot].neighbors[0] = outer;
      faces_[slot].neighbors[1] = face_from[to];
      faces_[face_from[to]].neighbors[2] = slot;
      faces_[outer].neighbors[side_from(faces_[outer], to)] = slot;
    }
    nearest_key_ = top;
    return true;
  }

  /// The origin's projection on the nearest plane.
  dvec3 foot() const {
    return tried_[best_].normal * (faces_[nearest()].height / faces_[nearest()].size);
  }

  simplex corners_from(const dvec3& place, int slot) const {
    simplex corners;
    for (const number corner : faces_[slot].corners) {
      corners.points[corners.count++] = {points_[corner].at - place, points_[corner].on_target};
    }
    return corners;
  }

  /// The surface's point at the foot, measured from there. A flat side is several faces, and any of
  /// them may be the one that lies over the origin.
  minkowski_point witness() const {
    const dvec3 place = foot();
    simplex best;
    double least = infinity<double>;
    const auto try_face = [&](int slot) {
      simplex corners = corners_from(place, slot);
      const simplex_point closest = closest_on_triangle(corners.points, 0, 1, 2);
      if (best.count != 0 && !(closest.squared < least)) return;
      corners.keep(closest.corners);
      best = corners;
      least = closest.squared;
    };
    try_face(nearest());
    for (int slot = 0; slot < face_count_ && least > mul(pair_.noise, pair_.noise); ++slot) {
      if (dot(faces_[slot].normal, tried_[best_].normal) > mul(faces_[slot].size, 1 - 0x1p-20))
        try_face(slot);
    }
    return best.nearest();
  }

  COLLIDRA_NOINLINE simplex_foot careful_witness() const {
    simplex_foot best = nearest_foot(corners_from(foot(), nearest()));
    for (int slot = 0; slot < face_count_ && best.distance > pair_.tolerance; ++slot) {
      if (keys_[slot] == free_key) continue;
      const simplex_foot other = nearest_foot(corners_from(foot(), slot));
      if (other.distance < best.distance) best = other;
    }
    return best;
  }

  const minkowski_difference& pair_;
  minkowski_point points_[most_points];
  face faces_[most_faces];
  /// They order as the gaps of the faces' planes do, to 2^-45, and end in the slot. A whole group
  /// past the last face is free.
  std::uint64_t keys_[most_faces + key_group], nearest_key_ = free_key;
  int point_count_ = 0, face_count_ = 0;
  proximity tried_[2] = {{-infinity<double>, {0, 1, 0}, {0, 0, 0}}};
  unsigned best_ = 0;
  bool has_converged_ = false;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../../geometry/detail/gjk/epa.inl"
#include "../../../simd/detail/each_backend.inl"
