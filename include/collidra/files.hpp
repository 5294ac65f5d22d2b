// Load, save and hash files. docs/save/saving.md has the promises of a save, and their limits.
#pragma once

// libstdc++ removes a host's `min` and `max` macros, or else fails on them.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "core/allocator.hpp"
#include "core/buffer.hpp"
#include "core/owned_mesh.hpp"
#include "core/result.hpp"
#include "digest/sha256.hpp"
#include "format/b3collider.hpp"
#include "format/instanced_model.hpp"
#include "format/read_model.hpp"
#include "os/detail/guarded_save.hpp"
#include "os/detail/path_beside.hpp"
#include "os/detail/read_file.hpp"
#include "os/detail/system.hpp"
#include "os/expected_digest.hpp"
#include "os/file_path.hpp"

#pragma pop_macro("max")
#pragma pop_macro("min")

namespace collidra {

/// The most bytes that `read_file` takes, unless it is given another limit.
inline constexpr std::size_t default_file_size_limit = (std::size_t{1} << 31) - 1;

/// A collider from a file: `points` and `triangles` to edit, and the digest to replace it by.
template <class Vec, class Alloc = default_allocator<>>
struct loaded_collider : owned_mesh<Vec, Alloc> {
  sha256_digest digest;  ///< Of exactly the bytes that were decoded.

  COLLIDRA_AGGREGATE_MOVES(loaded_collider);
};

/// A callback for `read_options::buffers`. It reads each file once, and keeps its bytes. It refuses
/// a path that leaves the model's folder, but follows the symbolic links that are in it.
template <class Alloc = default_allocator<>>
class buffer_folder {
public:
  /// Borrows the path of the model's own file.
  COLLIDRA_INLINE explicit buffer_folder(file_path model, const Alloc& allocator = Alloc())
      : model_(model), names_(allocator), files_(allocator) {}
  COLLIDRA_DEFAULT_MOVES(buffer_folder);

  COLLIDRA_INLINE result<span<const std::uint8_t>> operator()(std::string_view relative_path) {
    using namespace detail;
    const Alloc allocator = files_.get_allocator();
    buffer<char, Alloc> name(allocator), path(allocator);
    if (!name.append(relative_path.data(), relative_path.size())) return out_of_memory();
    if (!normalize_relative_path(name)) {
      return fail(errc::invalid_argument, nowhere, "the path is not within the model's folder");
    }
    const std::string_view wanted(name.data(), name.size());
    for (std::size_t i = 0; i < files_.size(); ++i) {
      if (std::string_view(names_[i].data(), names_[i].size()) == wanted) return bytes_of(i);
    }
    if (!path_beside(model_, wanted, path)) return out_of_memory();
    auto bytes = read_whole_file<native_file>(std::string_view(path.data(), path.size()),
                                              default_file_size_limit, allocator);
    if (!bytes) return bytes.error();
    if (!names_.push_back(std::move(name))) return out_of_memory();
    if (files_.push_back(std::move(*bytes))) return bytes_of(files_.size() - 1);
    names_.pop_back();
    return out_of_memory();
  }

private:
  COLLIDRA_INLINE span<const std::uint8_t> bytes_of(std::size_t i) const { return files_[i]; }

  file_path model_;
  buffer<buffer<char, Alloc>, Alloc> names_;
  buffer<buffer<std::uint8_t, Alloc>, Alloc> files_;
};

namespace detail {

template <class Source>
inline constexpr bool is_collider_source = std::is_same_v<Source, collider_view>;
template <class Vec>
inline constexpr bool is_collider_source<mesh_view<Vec>> = true;

inline namespace COLLIDRA_ISA {

/// Calls `read(data, size, options, allocator)` on a file, with its folder as the default source
/// of buffers.
template <class Model, class Alloc>
result<Model> load_with(result<Model> (*read)(const void*, std::size_t, const read_options&,
                                              const Alloc&),
                        file_path path, read_options options, const Alloc& allocator) {
  const auto bytes = read_whole_file<native_file>(path, default_file_size_limit, allocator);
  if (!bytes) return bytes.error();
  buffer_folder<Alloc> folder(path, allocator);
  if (!options.buffers) options.buffers = folder;
  return read(bytes->data(), bytes->size(), options, allocator);
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// All the bytes of a regular file, following symbolic links. A file of more than `size_limit`
/// bytes fails before anything is allocated.
template <class Alloc = default_allocator<>>
result<buffer<std::uint8_t, Alloc>> read_file(file_path path, std::size_t size_limit,
                                              const Alloc& allocator = Alloc()) {
  return detail::read_whole_file<detail::native_file>(path, size_limit, allocator);
}

/// The same, up to `default_file_size_limit`.
template <class Alloc = default_allocator<>, std::enable_if_t<is_allocator_v<Alloc>, int> = 0>
result<buffer<std::uint8_t, Alloc>> read_file(file_path path, const Alloc& allocator = Alloc()) {
  return read_file(path, default_file_size_limit, allocator);
}

/// The digest of a regular file of any size. It allocates nothing.
inline result<sha256_digest> sha256_file(file_path path) {
  return detail::hash_file<detail::native_file>(path);
}

/// Creates a file, atomically and durably, and gives its digest. It never replaces one. After any
/// failure but `directory_not_synced`, nothing has changed. It allocates nothing.
inline result<sha256_digest> save_file(file_path path, const void* data, std::size_t size) {
  return detail::guarded_save<detail::native_destination>(path, data, size, nullptr);
}

/// Replaces a file likewise, but only if it exists and still has the digest `expected`. Of several
/// saves that hold the same digest, one succeeds. The file keeps its permissions. The empty string
/// for `expected` means a new file only, as above.
inline result<sha256_digest> save_file(file_path path, const void* data, std::size_t size,
                                       const expected_digest& expected) {
  const auto& [digest, is_empty] = detail::private_access::parts_of(expected);
  if (is_empty) return save_file(path, data, size);
  if (!digest) {
    return detail::fail(errc::invalid_argument, detail::nowhere,
                        "the digest to replace by is unreadable at ", digest.error().message());
  }
  return detail::guarded_save<detail::native_destination>(path, data, size, &*digest);
}

/// Reads, validates and decodes a .b3collider file.
template <class Vec = vec3<float>, class Alloc = default_allocator<>>
result<loaded_collider<Vec, Alloc>> load_collider(file_path path,
                                                  const Alloc& allocator = Alloc()) {
  const auto bytes = read_file(path, detail::max_collider_bytes, allocator);
  if (!bytes) return bytes.error();
  auto mesh = decode_collider<Vec>(bytes->data(), bytes->size(), allocator);
  if (!mesh) return mesh.error();
  return loaded_collider<Vec, Alloc>{std::move(*mesh), sha256(bytes->data(), bytes->size())};
}

/// `read_model` on a file. Unless `options.buffers` is set, a glTF's buffers come from its folder.
template <class Vec = vec3<float>, class Alloc = default_allocator<>>
result<model<Vec, Alloc>> load_model(file_path path, const read_options& options = {},
                                     const Alloc& allocator = Alloc()) {
  return detail::load_with<model<Vec, Alloc>, Alloc>(read_model<Vec, Alloc>, path, options,
                                                     allocator);
}

/// `read_instanced_model` on a file, likewise.
template <class Vec = vec3<float>, class Alloc = default_allocator<>>
result<instanced_model<Vec, Alloc>> load_instanced_model(file_path path,
                                                         const read_options& options = {},
                                                         const Alloc& allocator = Alloc()) {
  return detail::load_with(read_instanced_model<Vec, Alloc>, path, options, allocator);
}

/// Validates a `mesh_view`, or a bank as a `collider_view`, and creates a .b3collider file as
/// `save_file` does. Invalid data never reaches the disk.
template <class Source, class Alloc = default_allocator<>,
          std::enable_if_t<is_allocator_v<Alloc>, int> = 0>
result<sha256_digest> save_collider(file_path path, const Source& mesh,
                                    const Alloc& allocator = Alloc()) {
  static_assert(detail::is_collider_source<Source>, "give a mesh_view or a collider_view");
  const auto bytes = encode_collider(mesh, allocator);
  if (!bytes) return bytes.error();
  return save_file(path, bytes->data(), bytes->size());
}

/// The same, replacing the file that has the digest `expected`.
template <class Source, class Alloc = default_allocator<>>
result<sha256_digest> save_collider(file_path path, const Source& mesh,
                                    const expected_digest& expected,
                                    const Alloc& allocator = Alloc()) {
  static_assert(detail::is_collider_source<Source>, "give a mesh_view or a collider_view");
  const auto bytes = encode_collider(mesh, allocator);
  if (!bytes) return bytes.error();
  return save_file(path, bytes->data(), bytes->size(), expected);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
