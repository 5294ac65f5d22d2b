// The tolerances that all queries in floating point share.
#pragma once

namespace collidra::detail {

/// As a part of the largest coordinate involved, the length that counts as rounding error. A narrow
/// phase takes a few dozen steps in `double`, each off by up to 2^-53 of numbers a few times that
/// coordinate. This allows for 512 such errors, and is still a millionth of a `float`'s.
inline constexpr double relative_noise = 0x1p-44;

/// What a cull allows, as a part of each length involved: sixteen epsilons of `float`, and more
/// than any narrow phase's error.
template <class T>
inline constexpr T cull_rounding = T(0x1p-19);

}  // namespace collidra::detail
