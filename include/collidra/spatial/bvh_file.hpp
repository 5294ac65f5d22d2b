// A built tree as bytes, which can be queried in place. docs/save/prebuilt.md has the format.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "../digest/detail/xxh64.hpp"
#include "../digest/sha256_digest.hpp"
#include "bvh.hpp"
#include "detail/build/tree_audit.hpp"

namespace collidra {

/// A tree in bytes that the host holds, made by `view_bvh`. Every query takes it. It borrows those
/// bytes and the mesh's arrays, which must outlive it and stay unchanged, and is cheap to copy.
template <class Vec>
class bvh_view {
public:
  using vector_type = Vec;
  using scalar_type = scalar_t<Vec>;

  COLLIDRA_INLINE const mesh_view<Vec>& mesh() const COLLIDRA_LIFETIMEBOUND { return mesh_; }

private:
  friend detail::index_access;
  friend detail::private_access;

  COLLIDRA_INLINE bvh_view(const mesh_view<Vec>& view, const void* blocks, bool has_full_leaves,
                           std::uint32_t slab_table)
      : mesh_(view), blocks_(blocks), slab_table_(slab_table), has_full_leaves_(has_full_leaves) {}

  COLLIDRA_INLINE detail::tree_source<scalar_type> tree() const {
    return detail::source_of(blocks_, mesh_, has_full_leaves_, slab_table_);
  }

  COLLIDRA_INLINE detail::tree_source<scalar_type> region() const { return tree(); }

  mesh_view<Vec> mesh_;
  const void* blocks_;
  std::uint32_t slab_table_;
  bool has_full_leaves_;
};

namespace detail {

/// In the writer's byte order, as is the tree that follows it.
struct bvh_file_header {
  char magic[8];
  std::uint32_t byte_order, version;
  std::uint64_t file_size;
  std::uint64_t checksum;  ///< Of all that follows it.
  std::uint8_t collider[32];
  std::uint32_t point_count, triangle_count, scalar_size, has_full_leaves;
  std::uint32_t slab_table;  ///< 0 in version 1.
  std::uint8_t unused[44];

  static constexpr char own_magic[9] = "CLDRABVH";
  static constexpr std::uint32_t own_byte_order = 0x01020304;
  static constexpr std::size_t first_summed_byte = 32;
};

static_assert(sizeof(bvh_file_header) == 128 && sizeof(node<float>) == 224 &&
                  sizeof(full_leaf<float>) == 320 && max_tree_depth >= 64,
              "files of version 1 must go on opening");

inline namespace COLLIDRA_ISA {

inline std::uint64_t bvh_file_checksum(const unsigned char* file, std::size_t size) {
  return xxh64(file + bvh_file_header::first_summed_byte,
               size - bvh_file_header::first_summed_byte);
}

/// The header of a file that is whole, and that this processor can use in place.
inline result<bvh_file_header> read_bvh_header(const unsigned char* file, std::size_t size) {
  using header = bvh_file_header;
  if (size < sizeof(header::magic) ||
      std::memcmp(file, header::own_magic, sizeof(header::magic)) != 0) {
    return fail(errc::unknown_format, at_byte(0), "this is not a prebuilt tree");
  }
  if (size < sizeof(header)) return fail(errc::truncated, at_byte(size), "the header is cut short");
  header found;
  std::memcpy(&found, file, sizeof found);
  if (found.byte_order != header::own_byte_order) {
    return fail(errc::unsupported_format, at_byte(offsetof(header, byte_order)),
                "the tree is for another byte order");
  }
  if (found.version != 1 && found.version != 2) {
    return fail(errc::unsupported_version, at_byte(offsetof(header, version)),
                "the tree is of version ", found.version, ", and only 1 and 2 can be opened");
  }
  if (found.file_size != size) {
    return fail(size < found.file_size ? errc::truncated : errc::trailing_data,
                at_byte(minimum<std::uint64_t>(size, found.file_size)), "the file has ", size,
                " bytes, but should have ", found.file_size);
  }
  if (size % sizeof(cache_line) != 0 || found.checksum != bvh_file_checksum(file, size) ||
      found.has_full_leaves > 1 || (found.version == 1) != (found.slab_table == 0)) {
    return fail(errc::malformed, at_byte(offsetof(header, checksum)),
                "the file is damaged: it fails its checks");
  }
  return found;
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// The tree as the bytes of a file, for `save_file`. `collider` names the mesh that it was built
/// over: the digest that `load_collider` or `save_collider` returned.
template <class Vec, class TreeAlloc, class Alloc = default_allocator<>>
result<buffer<std::uint8_t, Alloc>> encode_bvh(const bvh<Vec, TreeAlloc>& tree,
                                               const sha256_digest& collider,
                                               const Alloc& allocator = Alloc()) {
  using namespace detail;
  using header = bvh_file_header;
  const span<const cache_line> blocks = index_access::blocks_of(tree);
  const std::size_t size = sizeof(header) + blocks.size() * sizeof(cache_line);
  buffer<std::uint8_t, Alloc> file(allocator);
  if (!file.resize(size)) return out_of_memory();

  const auto source = index_access::tree_of(tree);
  header head{{},
              header::own_byte_order,
              source.slab_table == 0 ? 1U : 2U,
              size,
              0,
              {},
              static_cast<std::uint32_t>(tree.mesh().point_count()),
              static_cast<std::uint32_t>(tree.mesh().triangle_count()),
              sizeof(scalar_t<Vec>),
              source.has_full_leaves,
              source.slab_table,
              {}};
  std::memcpy(head.magic, header::own_magic, sizeof head.magic);
  std::memcpy(head.collider, collider.bytes.data(), sizeof head.collider);
  std::memcpy(file.data(), &head, sizeof head);
  if (!blocks.empty()) std::memcpy(file.data() + sizeof head, blocks.data(), size - sizeof head);
  head.checksum = bvh_file_checksum(file.data(), size);
  std::memcpy(file.data(), &head, sizeof head);
  return file;
}

/// Uses those bytes in place, from memory or a mapped file, as a tree over `mesh`, whose file has
/// the digest `collider`. It allocates nothing. The bytes must be aligned for the scalar type, and
/// are fastest aligned to 64. A tree built for another collider returns `errc::digest_mismatch`.
/// Damaged bytes, and those for another byte order or scalar type, return an error with its byte
/// offset.
template <class Vec>
result<bvh_view<Vec>> view_bvh(const void* data COLLIDRA_LIFETIMEBOUND, std::size_t size,
                               mesh_view<Vec> mesh COLLIDRA_LIFETIMEBOUND,
                               const sha256_digest& collider) {
  using namespace detail;
  using header = bvh_file_header;
  using scalar = scalar_t<Vec>;
  const auto* const file = static_cast<const unsigned char*>(data);
  const auto head = read_bvh_header(file, size);
  if (!head) return head.error();
  if (head->scalar_size != sizeof(scalar)) {
    return fail(errc::unsupported_format, at_byte(offsetof(header, scalar_size)),
                "the tree is for another scalar type");
  }
  if (std::memcmp(head->collider, collider.bytes.data(), sizeof head->collider) != 0) {
    return fail(errc::digest_mismatch, at_byte(offsetof(header, collider)),
                "the tree is stale: it was built for another collider");
  }
  if (head->point_count != mesh.point_count() || head->triangle_count != mesh.triangle_count()) {
    return fail(errc::count_mismatch, at_byte(offsetof(header, point_count)),
                "the tree is for a mesh of ", head->point_count, " points and ",
                head->triangle_count, " triangles");
  }
  if (reinterpret_cast<std::uintptr_t>(data) % sizeof(scalar) != 0) {
    return fail(errc::invalid_argument, nowhere, "the bytes must be aligned to ", sizeof(scalar));
  }
  if (auto valid = validate_for_index(mesh); !valid) return valid.error();

  const bool has_full_leaves = head->has_full_leaves != 0;
  const unsigned char* const blocks = file + sizeof(header);
  const auto sound = tree_audit(blocks, size - sizeof(header), block_sizes<scalar>(has_full_leaves),
                                mesh.triangle_count(), sizeof(header))
                         .run(head->slab_table, sizeof(slabs8<scalar>));
  if (!sound) return sound.error();
  return private_access::make<bvh_view<Vec>>(mesh, mesh.triangle_count() != 0 ? blocks : nullptr,
                                             has_full_leaves, head->slab_table);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
