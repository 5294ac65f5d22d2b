// What a host may choose about reading a model.
#pragma once

#include <cstdint>

namespace collidra {

/// The limits apply to glTF, where a tiny file can describe an enormous model. A file that would
/// pass one fails with `limit_exceeded` before any geometry is allocated.
struct read_options {
  std::uint32_t point_limit = std::uint32_t{1} << 26;
  std::uint32_t triangle_limit = std::uint32_t{1} << 26;
  std::uint32_t part_limit = std::uint32_t{1} << 22;
  /// Reads an OBJ that has points and no faces. By default it is refused, as it may be a cut file.
  bool allow_obj_without_faces = false;
};

}  // namespace collidra
