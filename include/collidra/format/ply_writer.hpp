// Writes binary PLY.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "../core/detail/little_endian.hpp"
#include "../core/validate_mesh.hpp"
#include "detail/text/text_writer.hpp"
#include "model.hpp"

namespace collidra {
inline namespace COLLIDRA_ISA {

/// A valid mesh as little-endian binary PLY. Its points keep their order and scalar type, so it
/// reads back exactly. Without triangles it is a point cloud.
template <class Vec, class Alloc = default_allocator<>>
result<buffer<std::uint8_t, Alloc>> encode_ply(const mesh_view<Vec>& mesh,
                                               const Alloc& allocator = Alloc()) {
  using namespace detail;
  if (auto valid = validate_mesh(mesh); !valid) return valid.error();
  constexpr std::size_t scalar_bytes = sizeof(scalar_t<Vec>), face_bytes = 13;
  text_writer<Alloc> header(allocator);
  header.write("ply\nformat binary_little_endian 1.0\nelement vertex ", mesh.point_count(), '\n');
  for (const char axis : {'x', 'y', 'z'}) {
    header.write(scalar_bytes == 4 ? "property float " : "property double ", axis, '\n');
  }
  if (mesh.triangle_count() != 0) {
    header.write("element face ", mesh.triangle_count(),
                 "\nproperty list uchar uint vertex_indices\n");
  }
  header.write("end_header\n");
  auto bytes = header.finish();
  if (!bytes) return bytes;

  const std::size_t start = bytes->size();
  const std::uint64_t size = start + std::uint64_t{mesh.point_count()} * 3 * scalar_bytes +
                             std::uint64_t{mesh.triangle_count()} * face_bytes;
  if (size > PTRDIFF_MAX || !bytes->resize(static_cast<std::size_t>(size))) return out_of_memory();
  std::uint8_t* at = bytes->data() + start;
  for (std::size_t number = 0; number < mesh.point_count(); ++number) {
    const auto point = from_host(mesh.point(number));
    for (int axis = 0; axis < 3; ++axis, at += scalar_bytes) store_little_endian(at, point[axis]);
  }
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    *at++ = 3;
    for (const std::uint32_t number : mesh.triangle(id)) {
      store_little_endian(at, number);
      at += sizeof number;
    }
  }
  return bytes;
}

/// The same for a model's mesh. PLY has no parts, and materials are not written.
template <class Vec, class ModelAlloc, class Alloc = default_allocator<>>
result<buffer<std::uint8_t, Alloc>> encode_ply(const model<Vec, ModelAlloc>& source,
                                               const Alloc& allocator = Alloc()) {
  return encode_ply(source.mesh(), allocator);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
