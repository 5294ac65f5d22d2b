// The moves and destructor of a type that owns memory. They are always declared, since implicitly
// defined ones are shared between instruction sets (see COLLIDRA_ISA).
#pragma once

#include <new>

#include "../config.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a class's name.

/// For a type whose members all leave themselves empty when they are moved from.
#define COLLIDRA_DEFAULT_MOVES(type)                          \
  COLLIDRA_INLINE type(type&&) noexcept = default;            \
  COLLIDRA_INLINE type& operator=(type&&) noexcept = default; \
  COLLIDRA_INLINE ~type() = default

/// The same, for one that also copies.
#define COLLIDRA_DEFAULT_COPIES_AND_MOVES(type)           \
  COLLIDRA_INLINE type(const type&) = default;            \
  COLLIDRA_INLINE type& operator=(const type&) = default; \
  COLLIDRA_DEFAULT_MOVES(type)

/// For a type that writes its own move constructor.
#define COLLIDRA_ASSIGN_BY_MOVE(type)                      \
  COLLIDRA_INLINE type& operator=(type&& other) noexcept { \
    ::collidra::detail::rebuild_from(*this, other);        \
    return *this;                                          \
  }                                                        \
  COLLIDRA_INLINE ~type() = default

/// For an aggregate, which from C++20 on may declare no constructor.
#if __cplusplus > 201703L || (defined(_MSVC_LANG) && _MSVC_LANG > 201703L)
#define COLLIDRA_AGGREGATE_MOVES(type) static_assert(true)
#else
#define COLLIDRA_AGGREGATE_MOVES(type) \
  COLLIDRA_INLINE type() = default;    \
  COLLIDRA_DEFAULT_MOVES(type)
#endif

// NOLINTEND(bugprone-macro-parentheses)

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// `std::exchange(value, {})`, which would be shared between instruction sets.
template <class T>
COLLIDRA_INLINE T take_and_reset(T& value) {
  const T taken = value;
  value = T{};
  return taken;
}

/// Becomes a `std::optional<T>`, by a constructor that is not shared between instruction sets.
template <class T>
struct isa_local {
  T value;

  COLLIDRA_INLINE operator T() const { return value; }
};
template <class T>
isa_local(T) -> isa_local<T>;

/// Move assignment in place, since an allocator need not be assignable (std::pmr's is not).
template <class T>
COLLIDRA_INLINE void rebuild_from(T& target, T& source) {
  if (&target == &source) return;
  target.~T();
  ::new (static_cast<void*>(&target)) T(static_cast<T&&>(source));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
