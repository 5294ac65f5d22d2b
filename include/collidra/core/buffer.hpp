// A growable array whose every allocation can fail without an exception.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "allocator.hpp"
#include "config.hpp"
#include "detail/buffer_storage.hpp"
#include "detail/moves.hpp"

namespace collidra {

/// Like `std::vector`, except that whatever may allocate returns `false` when it cannot, and then
/// leaves the buffer as it was. It moves, taking its allocator along, but does not copy.
template <class T, class Alloc = default_allocator<>>
class buffer {
  static_assert(is_allocator_v<Alloc>, "Alloc must be a standard allocator");
  static_assert(std::is_move_constructible_v<T>, "buffer<T> needs a movable element type");

  using byte_allocator = typename detail::rebound_to_bytes<Alloc>::type;

public:
  using value_type = T;

  COLLIDRA_INLINE explicit buffer(const Alloc& allocator = Alloc()) : allocator_(allocator) {}

  COLLIDRA_INLINE buffer(buffer&& other) noexcept
      : allocator_(other.allocator_), held_(detail::take_and_reset(other.held_)) {}

  COLLIDRA_INLINE buffer& operator=(buffer&& other) noexcept {
    detail::rebuild_from(*this, other);
    return *this;
  }

  COLLIDRA_INLINE ~buffer() {
    if constexpr (!is_plain) clear();
    if (held_.block != nullptr) allocator_.deallocate(held_.block, held_.block_bytes);
  }

  COLLIDRA_INLINE Alloc get_allocator() const { return Alloc(allocator_); }

  COLLIDRA_INLINE T* data() COLLIDRA_LIFETIMEBOUND { return static_cast<T*>(held_.data); }
  COLLIDRA_INLINE const T* data() const COLLIDRA_LIFETIMEBOUND {
    return static_cast<const T*>(held_.data);
  }
  COLLIDRA_INLINE std::size_t size() const { return held_.size; }
  COLLIDRA_INLINE std::size_t capacity() const { return held_.capacity; }
  COLLIDRA_INLINE bool empty() const { return held_.size == 0; }
  /// The bytes that it has allocated.
  COLLIDRA_INLINE std::size_t memory_bytes() const { return held_.block_bytes; }

  COLLIDRA_INLINE T* begin() COLLIDRA_LIFETIMEBOUND { return data(); }
  COLLIDRA_INLINE const T* begin() const COLLIDRA_LIFETIMEBOUND { return data(); }
  COLLIDRA_INLINE T* end() COLLIDRA_LIFETIMEBOUND { return data() + held_.size; }
  COLLIDRA_INLINE const T* end() const COLLIDRA_LIFETIMEBOUND { return data() + held_.size; }
  COLLIDRA_INLINE T& back() COLLIDRA_LIFETIMEBOUND { return (*this)[held_.size - 1]; }
  COLLIDRA_INLINE const T& back() const COLLIDRA_LIFETIMEBOUND { return (*this)[held_.size - 1]; }
  COLLIDRA_INLINE T& operator[](std::size_t index) COLLIDRA_LIFETIMEBOUND {
    COLLIDRA_ASSERT(index < held_.size);
    return data()[index];
  }
  COLLIDRA_INLINE const T& operator[](std::size_t index) const COLLIDRA_LIFETIMEBOUND {
    COLLIDRA_ASSERT(index < held_.size);
    return data()[index];
  }

  /// Makes room for `count` elements in all, and no more.
  [[nodiscard]] COLLIDRA_INLINE bool reserve(std::size_t count) {
    return count <= held_.capacity || move_to_block_of(count);
  }

  /// Gives back the room beyond `size()`.
  [[nodiscard]] COLLIDRA_INLINE bool shrink_to_fit() {
    return held_.size == held_.capacity || move_to_block_of(held_.size);
  }

  /// New elements are default-initialised: those of a plain type hold no value yet.
  [[nodiscard]] COLLIDRA_INLINE bool resize(std::size_t count) {
    if (!grow_to(count)) return false;
    if constexpr (!std::is_trivially_default_constructible_v<T>) {
      for (std::size_t i = held_.size; i < count; ++i) {
        ::new (static_cast<void*>(data() + i)) T;
        own_up_to(i + 1);
      }
    }
    set_size(count);
    return true;
  }

  [[nodiscard]] COLLIDRA_INLINE bool resize(std::size_t count, T value) {
    if (!grow_to(count)) return false;
    for (std::size_t i = held_.size; i < count; ++i) {
      ::new (static_cast<void*>(data() + i)) T(value);
      own_up_to(i + 1);
    }
    set_size(count);
    return true;
  }

  [[nodiscard]] COLLIDRA_INLINE bool push_back(T value) {
    if (!grow_to(held_.size + 1)) return false;
    push_reserved(std::move(value));
    return true;
  }

  /// `push_back` into room that `reserve` has made.
  COLLIDRA_INLINE void push_reserved(T value) {
    COLLIDRA_ASSERT(held_.size < held_.capacity);
    ::new (static_cast<void*>(data() + held_.size)) T(std::move(value));
    ++held_.size;
  }

  /// Copies in `count` elements from outside this buffer.
  [[nodiscard]] COLLIDRA_INLINE bool append(const T* first, std::size_t count) {
    if (count > PTRDIFF_MAX / sizeof(T) || !grow_to(held_.size + count)) return false;
    if constexpr (is_plain) {
      if (count != 0)
        std::memcpy(static_cast<void*>(data() + held_.size), first, count * sizeof(T));
      held_.size += count;
    } else {
      for (std::size_t i = 0; i < count; ++i) push_reserved(first[i]);
    }
    return true;
  }

  /// Keeps the first `count` elements.
  COLLIDRA_INLINE void truncate(std::size_t count) {
    COLLIDRA_ASSERT(count <= held_.size);
    set_size(count);
  }
  COLLIDRA_INLINE void pop_back() { truncate(held_.size - 1); }
  COLLIDRA_INLINE void clear() { truncate(0); }

private:
  static constexpr bool is_plain = std::is_trivially_copyable_v<T>;
  // A byte buffer often holds a file whose numbers are read in place, so it needs alignment too.
  static constexpr std::size_t alignment = std::is_same_v<T, std::uint8_t> ? 64 : alignof(T);

  // Counts each element as it is made, so that it is destroyed if the next one throws.
  COLLIDRA_INLINE void own_up_to([[maybe_unused]] std::size_t count) {
    if constexpr (!std::is_trivially_destructible_v<T>) held_.size = count;
  }

  COLLIDRA_INLINE void set_size(std::size_t count) {
    if constexpr (!is_plain) {
      for (std::size_t i = count; i < held_.size; ++i) data()[i].~T();
    }
    held_.size = count;
  }

  COLLIDRA_INLINE bool grow_to(std::size_t count) {
    if (!COLLIDRA_UNLIKELY(count > held_.capacity)) return true;
    return move_to_block_of(count > 2 * held_.capacity ? count : 2 * held_.capacity);
  }

  COLLIDRA_INLINE bool move_to_block_of(std::size_t count) {
    if constexpr (is_plain)
      return detail::reallocate(held_, allocator_, count, sizeof(T), alignment);
    else
      return move_one_by_one(count);
  }

  template <class = detail::this_isa>
  COLLIDRA_NOINLINE bool move_one_by_one(std::size_t count) {
    buffer moved(get_allocator());
    if (!detail::reallocate(moved.held_, moved.allocator_, count, sizeof(T), alignment))
      return false;
    for (T& element : *this) moved.push_reserved(std::move(element));
    *this = std::move(moved);
    return true;
  }

  byte_allocator allocator_;
  detail::buffer_storage held_ = {};
};

}  // namespace collidra
