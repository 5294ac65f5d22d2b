// A value, or the reason that there is none.
#pragma once

#include <new>
#include <type_traits>
#include <utility>

#include "config.hpp"
#include "detail/moves.hpp"
#include "error.hpp"

namespace collidra {

/// Reads like `std::expected`: test it, then take `*r`, `r->` or `r.error()`. Reading the value of
/// a failure, or the error of a success, asserts. It can be copied if `T` can.
template <class T>
class [[nodiscard]] result {
  // The compilers' own trait: those of <type_traits> take longer to instantiate.
  static_assert(!std::is_reference_v<T> && __is_constructible(T, T&&),
                "result<T> needs a movable object type, or void");

  // The copy constructor takes this type, and so exists only for a T that can be copied.
  struct not_copyable;
  using copy_source = std::conditional_t<__is_constructible(T, const T&), result, not_copyable>;

public:
  using value_type = T;

  COLLIDRA_INLINE result(const T& value) : held(value), has_value_(true) {}
  COLLIDRA_INLINE result(T&& value) : held(std::move(value)), has_value_(true) {}
  COLLIDRA_INLINE result(const collidra::error& cause) : failure(cause), has_value_(false) {}

  COLLIDRA_INLINE result(const copy_source& other) { take(other); }
  COLLIDRA_INLINE result(result&& other) noexcept { take(std::move(other)); }
  COLLIDRA_INLINE result& operator=(result other) noexcept {
    if (has_value_) held.~T();
    take(std::move(other));
    return *this;
  }
  COLLIDRA_INLINE ~result() {
    if (has_value_) held.~T();
  }

  COLLIDRA_INLINE bool has_value() const { return has_value_; }
  COLLIDRA_INLINE explicit operator bool() const { return has_value_; }

  COLLIDRA_INLINE const T* operator->() const COLLIDRA_LIFETIMEBOUND {
    COLLIDRA_ASSERT(has_value_);
    return &held;
  }
  COLLIDRA_INLINE T* operator->() COLLIDRA_LIFETIMEBOUND {
    COLLIDRA_ASSERT(has_value_);
    return &held;
  }
  COLLIDRA_INLINE const T& operator*() const& COLLIDRA_LIFETIMEBOUND { return *operator->(); }
  COLLIDRA_INLINE T& operator*() & COLLIDRA_LIFETIMEBOUND { return *operator->(); }
  COLLIDRA_INLINE T&& operator*() && COLLIDRA_LIFETIMEBOUND { return std::move(*operator->()); }
  COLLIDRA_INLINE const T& value() const& COLLIDRA_LIFETIMEBOUND { return **this; }
  COLLIDRA_INLINE T& value() & COLLIDRA_LIFETIMEBOUND { return **this; }
  COLLIDRA_INLINE T&& value() && COLLIDRA_LIFETIMEBOUND { return std::move(**this); }

  COLLIDRA_INLINE const collidra::error& error() const COLLIDRA_LIFETIMEBOUND {
    COLLIDRA_ASSERT(!has_value_);
    return failure;
  }

private:
  template <class Other>
  COLLIDRA_INLINE void take(Other&& other) {
    has_value_ = other.has_value_;
    if (has_value_) {
      ::new (static_cast<void*>(&held)) T(std::forward<Other>(other).held);
    } else {
      ::new (static_cast<void*>(&failure)) collidra::error(other.failure);
    }
  }

  union {
    T held;
    collidra::error failure;
  };
  bool has_value_;
};

/// Success with nothing to return (`return {};`), or an error.
template <>
class [[nodiscard]] result<void> {
public:
  using value_type = void;

  COLLIDRA_INLINE result() : outcome_(true) {}
  COLLIDRA_INLINE result(const collidra::error& cause) : outcome_(cause) {}
  COLLIDRA_DEFAULT_COPIES_AND_MOVES(result);

  COLLIDRA_INLINE bool has_value() const { return outcome_.has_value(); }
  COLLIDRA_INLINE explicit operator bool() const { return has_value(); }
  COLLIDRA_INLINE const collidra::error& error() const COLLIDRA_LIFETIMEBOUND {
    return outcome_.error();
  }

private:
  result<bool> outcome_;
};

}  // namespace collidra
