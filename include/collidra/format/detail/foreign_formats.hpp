// Recognises common unsupported formats, so that the error can name them.
#pragma once

#include <cstddef>
#include <string_view>

#include "text/text.hpp"

namespace collidra::detail {

struct foreign_signature {
  std::size_t offset;
  std::string_view bytes;
  const char* name;
};

inline constexpr foreign_signature foreign_signatures[] = {
    {0, "Kaydara FBX Binary", "an FBX model"},
    {0, "; FBX", "an FBX model"},
    {0, "BLENDER", "a Blender project"},
    {0, "ASEF", "an Adobe swatch exchange file (not a 3ds Max ASE)"},
    {4, "\xE0\xA5", "an Aseprite sprite (not a 3ds Max ASE)"},
    {0, "PK\x03\x04", "a ZIP archive"},
    {0, "\x1F\x8B", "a gzip archive"},
    {0, "version https://git-lfs", "a Git LFS pointer"},
    {0, {"\xFF\xFE\0\0", 4}, "UTF-32 text"},
    {0, {"\0\0\xFE\xFF", 4}, "UTF-32 text"},
};

inline namespace COLLIDRA_ISA {

/// What the bytes are, with its article, or null if we cannot tell.
inline const char* foreign_format_of(std::string_view bytes) {
  for (const auto& [offset, signature, name] : foreign_signatures) {
    if (offset < bytes.size() && starts_with(bytes.substr(offset), signature)) return name;
  }
  return nullptr;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
