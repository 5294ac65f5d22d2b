// A buffer's URI: base64 data (RFC 2397 and 4648), or a relative path (RFC 3986).
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/little_endian.hpp"
#include "../json/parser.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// What a character adds, at each place in a group of four, to the group's three bytes as a
/// little-endian word. One that is not base64 sets the fourth byte.
struct base64_table {
  static constexpr std::uint32_t invalid = 1U << 24;

  std::uint32_t bits[4][256];

  base64_table() {
    constexpr char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (int place = 0; place < 4; ++place) {
      for (std::uint32_t& entry : bits[place]) entry = invalid;
      for (std::uint32_t digit = 0; digit < 64; ++digit) {
        const std::uint32_t big = digit << (18 - 6 * place);
        bits[place][static_cast<unsigned char>(alphabet[digit])] =
            big >> 16 | (big & 0xFF00) | (big & 0xFF) << 16;
      }
    }
  }

  COLLIDRA_INLINE std::uint32_t operator()(std::size_t place, char c) const {
    return bits[place][static_cast<unsigned char>(c)];
  }
};

/// The room that `decode_base64` needs.
constexpr std::size_t base64_room(std::size_t characters) { return characters / 4 * 3 + 4; }

/// Gives the count of bytes, or `SIZE_MAX` if the text is not base64. Padding is optional.
inline std::size_t decode_base64(std::string_view text, std::uint8_t* out) {
  for (int i = 0; i < 2 && !text.empty() && text.back() == '='; ++i) text.remove_suffix(1);
  const base64_table table;
  const std::size_t groups = text.size() / 4, spare = text.size() % 4;
  const char* in = text.data();
  std::uint32_t seen = 0, last = 0;
  for (std::size_t i = 0; i < groups; ++i, in += 4, out += 3) {
    const std::uint32_t word =
        table(0, in[0]) | table(1, in[1]) | table(2, in[2]) | table(3, in[3]);
    seen |= word;
    store_little_endian(out, word);
  }
  for (std::size_t place = 0; place < spare; ++place) last |= table(place, in[place]);
  store_little_endian(out, last);
  if ((seen | last) >= base64_table::invalid || spare == 1) return SIZE_MAX;
  return 3 * groups + spare * 3 / 4;
}

/// `out` has room for `uri`. A '%' without two hexadecimal digits stays.
template <class Alloc>
void percent_decode(std::string_view uri, buffer<char, Alloc>& out) {
  while (!uri.empty()) {
    const char c = uri[0];
    uri.remove_prefix(1);
    std::uint32_t code = 0;
    out.push_reserved(c == '%' && take_hex(uri, 2, code) ? static_cast<char>(code) : c);
  }
}

/// Removes empty, "." and ".." segments in place. False unless it is a relative path that stays
/// within its folder on every system.
template <class Alloc>
bool normalize_relative_path(buffer<char, Alloc>& path) {
  std::string_view rest(path.data(), path.size());
  if (starts_with(rest, "/") || rest.find_first_of({":\\\0", 3}) != rest.npos) return false;
  std::size_t length = 0;
  while (!rest.empty()) {
    const std::string_view segment = rest.substr(0, rest.find('/'));
    rest.remove_prefix(minimum(segment.size() + 1, rest.size()));
    if (segment == "..") {
      if (length == 0) return false;
      const std::size_t slash = std::string_view(path.data(), length).rfind('/');
      length = slash == rest.npos ? 0 : slash;
    } else if (!segment.empty() && segment != ".") {
      // Windows drops final dots and spaces, and so may take ".. " for "..".
      if (segment.find_first_not_of(". ") == rest.npos) return false;
      if (length != 0) path[length++] = '/';
      for (const char c : segment) path[length++] = c;
    }
  }
  path.truncate(length);
  return length != 0;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
