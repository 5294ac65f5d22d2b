// A non-owning view of contiguous elements.
#pragma once

#include <array>  // The lightest header with std::data and std::size.
#include <cstddef>

#include <type_traits>
#include <utility>

#include "config.hpp"

namespace collidra {
namespace detail {

/// The element type of a contiguous range, with its constness.
template <class Range>
using range_element_t = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

template <class Range>
using range_value_t = std::remove_cv_t<range_element_t<Range>>;

template <class Range, class = void>
inline constexpr bool is_range = false;
template <class Range>
inline constexpr bool is_range<
    Range, std::void_t<range_element_t<Range>, decltype(std::size(std::declval<Range&>()))>> = true;

/// Whether a range's elements outlive it. As with `std::span`, the sign of a range that only
/// borrows is that being const does not make its elements const, or that it names `element_type`.
template <class Range, class = void>
inline constexpr bool is_borrowed_range = !std::is_const_v<range_element_t<const Range>>;
template <class Range>
inline constexpr bool is_borrowed_range<Range, std::void_t<typename Range::element_type>> = true;

/// Whether a pointer into an argument of type `Range&&` is still valid after the call.
template <class Range>
inline constexpr bool outlives_call =
    std::is_lvalue_reference_v<Range> || is_borrowed_range<std::remove_reference_t<Range>>;

/// Whether a range surely owns its elements. A view has nothing to destroy.
template <class Range, class Plain = std::remove_reference_t<Range>, class = void>
inline constexpr bool is_container = false;
template <class Range, class Plain>
inline constexpr bool is_container<
    Range, Plain,
    std::void_t<range_element_t<const Plain>, std::enable_if_t<!is_borrowed_range<Plain>>>> =
    std::is_array_v<Plain> || !std::is_trivially_destructible_v<Plain>;

template <class Range, class T, class = void>
inline constexpr bool has_elements_of = false;
template <class Range, class T>
inline constexpr bool has_elements_of<Range, T, std::void_t<range_element_t<Range> (*)[]>> =
    std::is_convertible_v<range_element_t<Range> (*)[], T (*)[]>;

/// As a constructor's first condition, it spares each copy of a `Self` the time of the others.
template <class Self, class Argument>
using if_other_than =
    std::enable_if_t<!std::is_same_v<const std::remove_reference_t<Argument>, const Self>, int>;

template <class Range, class = void>
inline constexpr bool has_data_member = false;
template <class Range>
inline constexpr bool has_data_member<Range, std::void_t<decltype(std::declval<Range&>().data())>> =
    true;

inline namespace COLLIDRA_ISA {

/// `std::data` and `std::size`, which would call one instruction set's members for all.
template <class Range>
COLLIDRA_INLINE constexpr auto data_of(Range& range) {
  if constexpr (has_data_member<Range>) {
    return range.data();
  } else {
    return std::data(range);
  }
}

template <class Range>
COLLIDRA_INLINE constexpr auto size_of(Range& range) {
  if constexpr (has_data_member<Range>) {
    return range.size();
  } else {
    return std::size(range);
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

/// The part of C++20's `std::span` that we need.
template <class T>
class span {
public:
  using element_type = T;

  COLLIDRA_INLINE constexpr span() = default;
  COLLIDRA_INLINE constexpr span(T* first COLLIDRA_LIFETIMEBOUND, std::size_t count)
      : data_(first), size_(count) {}

  template <
      class Range, detail::if_other_than<span, Range> = 0,
      std::enable_if_t<detail::has_elements_of<Range, T> && detail::is_container<Range>, int> = 0>
  COLLIDRA_INLINE constexpr span(Range&& range COLLIDRA_LIFETIMEBOUND)
      : span(detail::data_of(range), detail::size_of(range)) {}

  template <
      class Range, detail::if_other_than<span, Range> = 0,
      std::enable_if_t<detail::has_elements_of<Range, T> && !detail::is_container<Range>, int> = 0>
  COLLIDRA_INLINE constexpr span(Range&& range)
      : span(detail::data_of(range), detail::size_of(range)) {}

  COLLIDRA_INLINE constexpr T* data() const { return data_; }
  COLLIDRA_INLINE constexpr std::size_t size() const { return size_; }
  COLLIDRA_INLINE constexpr bool empty() const { return size_ == 0; }
  COLLIDRA_INLINE constexpr T* begin() const { return data_; }
  COLLIDRA_INLINE constexpr T* end() const { return data_ + size_; }
  COLLIDRA_INLINE constexpr T& operator[](std::size_t index) const {
    COLLIDRA_ASSERT(index < size_);
    return data_[index];
  }

private:
  T* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace collidra
