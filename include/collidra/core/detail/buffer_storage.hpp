// A buffer's memory without its element type, so that growing it is compiled once for an allocator.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../config.hpp"

namespace collidra::detail {

struct buffer_storage {
  void* data;
  std::size_t size, capacity;  ///< In elements.
  unsigned char* block;
  std::size_t block_bytes;
};

inline namespace COLLIDRA_ISA {

/// Copies the elements, as bytes, to a new block with room for `capacity` of them. Returns false,
/// and changes nothing, if memory runs out.
template <class ByteAlloc>
COLLIDRA_NOINLINE bool reallocate(buffer_storage& held, ByteAlloc& allocator, std::size_t capacity,
                                  std::size_t element_bytes, std::size_t alignment) {
  buffer_storage moved{nullptr, held.size, capacity, nullptr, 0};
  if (capacity != 0) {
    if (capacity > (PTRDIFF_MAX - alignment) / element_bytes) return false;
    // An allocator of bytes promises no alignment, so each block has room to align within.
    moved.block_bytes = capacity * element_bytes + alignment - 1;
    moved.block = allocator.allocate(moved.block_bytes);
    if (moved.block == nullptr) return false;
    const auto address = reinterpret_cast<std::uintptr_t>(moved.block);
    moved.data = moved.block + ((0 - address) & (alignment - 1));
    if (held.size != 0) std::memcpy(moved.data, held.data, held.size * element_bytes);
  }
  if (held.block != nullptr) allocator.deallocate(held.block, held.block_bytes);
  held = moved;
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
