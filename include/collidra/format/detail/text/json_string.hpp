// Writes any bytes as a JSON string that is valid UTF-8.
#pragma once

#include <cstddef>
#include <string_view>

#include "text_writer.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// The length of the UTF-8 character that `text` starts with, or 0 if it is ill-formed (RFC 3629).
constexpr std::size_t utf8_length(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned first = byte(0);
  if (first < 0x80) return 1;
  const std::size_t length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  if (first < 0xC2 || first > 0xF4 || text.size() < length) return 0;
  // The second byte's range rules out overlong forms, surrogates and codes above U+10FFFF.
  const unsigned lowest = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80;
  const unsigned highest = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < lowest || byte(1) > highest) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
  }
  return length;
}

/// A byte that is no part of a UTF-8 character is taken as Latin-1, which keeps most names from
/// older programs readable.
template <class Alloc>
void write_json_string(text_writer<Alloc>& out, std::string_view text) {
  constexpr std::string_view hex = "0123456789abcdef";
  out.write('"');
  while (!text.empty()) {
    const std::size_t first = static_cast<unsigned char>(text[0]), length = utf8_length(text);
    if (length == 0 || first < 0x20) {
      out.write("\\u00", hex[first / 16], hex[first % 16]);
    } else {
      out.write(first == '"' || first == '\\' ? "\\" : "", text.substr(0, length));
    }
    text.remove_prefix(maximum(length, 1));
  }
  out.write('"');
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
