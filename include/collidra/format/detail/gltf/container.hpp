// Recognises glTF, and finds the JSON and the binary chunk of a GLB.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/detail/little_endian.hpp"
#include "../../../core/result.hpp"
#include "../json/parser.hpp"
#include "../text/text.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct gltf_file {
  json_source json;
  std::string_view binary = {};  ///< Its data is null if there is no such chunk.
};

inline bool is_glb(std::string_view bytes) { return starts_with(bytes, "glTF"); }

/// Every glTF has an "asset", but a cut file may have lost it.
inline bool is_text_gltf(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t\r\n");
  if (first == text.npos || text[first] != '{') return false;
  for (const char* key : {"\"asset\"", "\"accessors\"", "\"buffers\"", "\"nodes\""}) {
    if (text.find(key) != text.npos) return true;
  }
  return false;
}

/// `text` is what `decode_text` made of `bytes`.
inline gltf_file text_gltf_file(std::string_view bytes, std::string_view text) {
  if (encoding_of(bytes) != text_encoding::bytes) return {{text}};
  return {{text, static_cast<std::size_t>(text.data() - bytes.data())}};
}

inline result<gltf_file> split_glb(std::string_view bytes) {
  constexpr std::size_t file_header = 12, chunk_header = 8;
  const auto word = [&](std::size_t at) { return load_little_endian<std::uint32_t>(&bytes[at]); };
  if (bytes.size() < file_header) {
    return fail(errc::truncated, at_byte(bytes.size()), "the file ends within the GLB header");
  }
  if (word(4) != 2) {
    return fail(errc::unsupported_format, at_byte(4), "this is glTF ", word(4),
                ".0; only glTF 2.0 is read");
  }
  const std::size_t total = word(8);
  if (total > bytes.size()) {
    return fail(errc::truncated, at_byte(bytes.size()), "the file ends, but the GLB header gives ",
                total, " bytes");
  }
  if (total < bytes.size() && has_grown_line_ends(bytes, total)) {
    return fail(errc::trailing_data, at_byte(total), "the GLB header gives ", total,
                " bytes; a copy as text has turned each LF into CR LF");
  }
  if (total < file_header + chunk_header || bytes.substr(file_header + 4, 4) != "JSON") {
    return fail(errc::malformed, at_byte(file_header), "the GLB does not start with a JSON chunk");
  }
  gltf_file file;
  std::string_view text;
  for (std::size_t at = file_header; total - at >= chunk_header;) {
    const std::size_t length = word(at), first = at + chunk_header;
    if (length > total - first) {
      return fail(errc::truncated, at_byte(at), "a chunk of ", length,
                  " bytes passes the end of the GLB");
    }
    if (at == file_header) text = bytes.substr(first, length);
    if (file.binary.data() == nullptr && bytes.substr(at + 4, 4) == std::string_view("BIN\0", 4)) {
      file.binary = bytes.substr(first, length);
    }
    at = first + length;
  }
  if (text.size() > most_text_bytes) {
    return fail(errc::limit_exceeded, at_byte(file_header), "the JSON has ", text.size(),
                " bytes; the limit is ", most_text_bytes);
  }
  if (starts_with(text, "\xEF\xBB\xBF")) text.remove_prefix(3);
  while (!text.empty() && text.back() == '\0') text.remove_suffix(1);
  file.json = {text, static_cast<std::size_t>(text.data() - bytes.data()), true};
  return file;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
