// What contenders are asked to generate.
#pragma once

#include "../score/score.hpp"

namespace bench {

inline constexpr int piece_budget = 16, points_a_piece = 32;

/// How far a simplified mesh may be from its source, as a share of the diagonal.
inline constexpr double simplify_bound = 0.005;

enum class primitive : std::uint8_t { fitted_box, fitted_sphere, fitted_capsule };

}  // namespace bench
