// A compiler instantiates a `std::optional` of a fixed type even in a template that is never used,
// and each takes it as long as a few hundred lines of ours do.
#pragma once

#include <optional>
#include <type_traits>

namespace collidra::detail {

/// `std::optional<T>`, instantiated only with the template that has `Parameter`.
template <class T, class Parameter>
using lazy_optional = std::optional<std::conditional_t<true, T, Parameter>>;

}  // namespace collidra::detail
