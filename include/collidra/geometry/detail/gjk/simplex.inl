// GJK's step without branches. The point nearest to the origin lies on an edge or a face at the
// newest corner, so each of the three earlier corners takes a slot, with its edge to the newest and
// the face from there to the next slot's. A corner that is not needed stays until its slot is.

struct simplex_step {
  quad_vec closest;  ///< The same in every slot.
  double squared;
  unsigned kept;  ///< A bit for each earlier corner that it needs. All three enclose the origin.
  unsigned free_slot;
};

class lane_simplex {
public:
  COLLIDRA_INLINE lane_simplex() : corners_{four(0), four(0), four(0)} {}

  /// Takes the place of `closest_with` for the first corner.
  COLLIDRA_INLINE simplex_step start(const difference_point& first, const quad_vec& corner,
                                     const quad_vec& tip) {
    corners_ = {corner.x, corner.y, corner.z};
    for (unsigned slot = 0; slot < 4; ++slot) set_point(slot, first);
    return {tip, slot_of(dot(tip, tip), 0), 0, 0};
  }

  /// The nearest point once `corner` is added, and all are moved so that it lies at `tip`. The
  /// points are made of cross products, and so stay at right angles to their edge or face however
  /// near the origin it passes. `is_well_within` is set if they enclose it by more than rounding.
  COLLIDRA_INLINE simplex_step closest_with(const quad_vec& corner, const quad_vec& tip,
                                            bool may_enclose,
                                            bool* is_well_within = nullptr) const {
    const quad zero = four(0);
    const quad_vec edge = corners_ - corner, next_edge = from_next(edge);
    const quad_vec turn = cross(tip, edge), normal = cross(edge, next_edge);
    const quad area = dot(normal, normal), height = dot(normal, tip), steps = height / area;
    if (may_enclose && encloses_origin(edge, normal, height, tip, is_well_within))
      return {{zero, zero, zero}, 0, 7, 3};

    const quad squared_length = dot(edge, edge), scale = four(1) / squared_length;
    // Barycentric coordinates of the origin's projection, times `area`. The first is negated.
    const quad of_own = dot(normal, from_next(turn)), of_next = dot(normal, turn);
    // A sliver no wider than the noise has no normal to trust, and is left to its edges.
    const quad least = maximum(squared_length, from_next(squared_length)) * four(relative_noise);
    const quad on_face =
        (of_own < zero) & (zero < of_next) & (of_next - of_own < area) & (least * least < area);
    const quad along = dot(tip, edge);
    const quad on_edge =
        and_not((along < zero) & (zero < along + squared_length), from_previous(on_face));

    const quad squared = select(on_face, height * steps,
                                select(on_edge, dot(turn, turn) * scale, four(infinity<double>)));
    const unsigned slot =
        lowest_bit(bits(squared <= minimum(from_next(squared), from_previous(squared))) | 4);
    double axes[3][4];
    store(select(on_face, normal * steps, select(on_edge, cross(edge, turn) * scale, tip)), axes);
    const dvec3 closest{axes[0][slot], axes[1][slot], axes[2][slot]};
    const unsigned own = 1U << slot, faces = bits(on_face) & own;
    const unsigned kept = (bits(on_edge) & own) | ((faces * 3 | faces >> 2) & 7);
    return {four(closest), dot(closest, closest), kept, slot == 0 ? 2 : slot - 1};
  }

  COLLIDRA_INLINE void add(const difference_point& point, const quad_vec& corner,
                           const simplex_step& step) {
    static constexpr double is_fourth[] = {0, 0, 0, 1, 0, 0, 0};
    corners_ = select(four(0) < quad::load(is_fourth + 3 - step.free_slot), corner, corners_);
    set_point(step.free_slot, point);
    kept_ = step.kept | 1U << step.free_slot;
  }

  /// The corners around the nearest point, moved by `shift`.
  COLLIDRA_INLINE void copy_to(simplex& out, const dvec3& shift) const {
    int count = 0;
    for (unsigned slot = 0; slot < 4; ++slot) {
      const auto& [at, on_target] = points_[slot];
      out.points[count] = {dvec3{at[0], at[1], at[2]} + shift,
                           {on_target[0], on_target[1], on_target[2]}};
      count += static_cast<int>(kept_ >> slot & 1);
    }
    out.count = count;
  }

private:
  COLLIDRA_INLINE void set_point(unsigned slot, const difference_point& point) {
    point.at.store(points_[slot][0]);
    point.on_target.store(points_[slot][1]);
  }

  COLLIDRA_INLINE static bool encloses_origin(const quad_vec& edge, const quad_vec& normal,
                                              const quad& height, const quad_vec& tip,
                                              bool* is_well_within) {
    if ((bits(four(0) < height * from_next(height)) & 7) != 7) return false;
    // The barycentric coordinates of the origin are the heights over minus the volume.
    const double volume = dot(slot_of(normal, 0), slot_of(edge, 2));
    const dvec3 weights = vector_in(height) * (volume < 0 ? 1 : -1);
    // A tetrahedron with no more volume than its rounding error is flat.
    const double size = max_abs(vector_in(max_abs(edge)));
    const double error = mul(size, size) * (size + max_abs(slot_of(tip, 0))) * determinant_error;
    const double sum = weights.x + weights.y + weights.z;
    if (is_well_within != nullptr) {
      *is_well_within =
          minimum(minimum(weights.x, weights.y), minimum(weights.z, abs(volume) - sum)) > 4 * error;
    }
    return weights.x > 0 && sum < abs(volume) && abs(volume) > error;
  }

  quad_vec corners_;
  double points_[4][2][4];
  unsigned kept_ = 1;
};
