// What all text formats share: encodings, line numbers and letter case.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/buffer.hpp"
#include "../../../core/result.hpp"

namespace collidra::detail {

/// 2 GiB. Within it, no count of points, triangles or parts can outgrow 32 bits.
inline constexpr std::uint64_t most_text_bytes = std::uint64_t{1} << 31;

enum class text_encoding : std::uint8_t { bytes, utf16_little, utf16_big };

inline namespace COLLIDRA_ISA {

constexpr bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}

/// Whether `text` is `capitals` in any letter case. ASCII only, so the locale has no say.
constexpr bool spells(std::string_view text, std::string_view capitals) {
  if (text.size() != capitals.size()) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c != capitals[i] && (c < 'a' || c > 'z' || c - 'a' + 'A' != capitals[i])) return false;
  }
  return true;
}

/// The line that holds `text[offset]`; LF, CR and CRLF each end one. The end of the text is on the
/// last line. Readers keep offsets, and count lines only when they fail.
inline position line_of(std::string_view text, std::size_t offset) {
  std::uint64_t line = 1;
  for (std::size_t i = 0; i < offset && i + 1 < text.size(); ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n')) ++line;
  }
  return at_line(line);
}

/// Without a byte order mark, UTF-16 shows in the zero halves of two leading ASCII characters.
inline text_encoding encoding_of(std::string_view bytes) {
  if (starts_with(bytes, "\xFF\xFE")) return text_encoding::utf16_little;
  if (starts_with(bytes, "\xFE\xFF")) return text_encoding::utf16_big;
  if (bytes.size() < 4) return text_encoding::bytes;
  const auto is_ascii_at = [&](std::size_t low) {
    return bytes[low] != 0 && bytes[low + 2] != 0 && bytes[1 - low] == 0 && bytes[3 - low] == 0;
  };
  if (is_ascii_at(0)) return text_encoding::utf16_little;
  return is_ascii_at(1) ? text_encoding::utf16_big : text_encoding::bytes;
}

template <class Alloc>
[[nodiscard]] bool append_utf8(buffer<char, Alloc>& out, std::uint32_t code) {
  if (code < 0x80) return out.push_back(static_cast<char>(code));
  const int trailing = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  char bytes[4] = {static_cast<char>(0xFF80U >> trailing | code >> 6 * trailing)};
  for (int i = trailing; i > 0; --i, code >>= 6) bytes[i] = static_cast<char>(0x80 | (code & 0x3F));
  return out.append(bytes, static_cast<std::size_t>(trailing) + 1);
}

/// A surrogate without its partner becomes U+FFFD.
template <class Alloc>
result<void> utf16_to_utf8(std::string_view bytes, text_encoding order, buffer<char, Alloc>& out) {
  const std::size_t count = bytes.size() / 2;
  const std::size_t low = order == text_encoding::utf16_little ? 0 : 1;
  const auto unit = [&](std::size_t i) {
    return std::uint32_t{static_cast<unsigned char>(bytes[2 * i + 1 - low])} << 8 |
           static_cast<unsigned char>(bytes[2 * i + low]);
  };
  // The slack spares a file with a few non-ASCII names from doubling the buffer.
  if (!out.reserve(count + count / 16)) return out_of_memory();
  for (std::size_t i = 0; i < count; ++i) {
    std::uint32_t code = unit(i);
    if ((code & 0xFC00) == 0xD800 && i + 1 < count && (unit(i + 1) & 0xFC00) == 0xDC00) {
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(++i) & 0x3FF));
    } else if ((code & 0xF800) == 0xD800) {
      code = 0xFFFD;
    }
    if (!append_utf8(out, code)) return out_of_memory();
  }
  if (bytes.size() % 2 == 0) return {};
  return fail(errc::truncated, line_of({out.data(), out.size()}, out.size()),
              "the file ends within a UTF-16 character");
}

inline error text_too_long(std::size_t size) {
  return fail(errc::limit_exceeded, nowhere, "the file has ", size,
              " bytes; the limit for text is ", most_text_bytes);
}

/// Drops the end marks of DOS and C. More zeros than one may stand where a failed write lost the
/// end of the file, so they stay.
inline std::string_view without_end_marks(std::string_view text) {
  if (!text.empty() && text.back() == '\0') text.remove_suffix(1);
  while (!text.empty() && text.back() == '\x1A') text.remove_suffix(1);
  return text;
}

/// A file's text, without byte order marks at its start or a DOS or C end mark at its end. UTF-16
/// becomes UTF-8 in `storage`. Any other encoding keeps its bytes, and is read in place.
template <class Alloc>
result<std::string_view> decode_text(std::string_view bytes, buffer<char, Alloc>& storage) {
  if (bytes.size() > most_text_bytes) return text_too_long(bytes.size());
  std::string_view text = bytes;
  if (const text_encoding encoding = encoding_of(bytes); encoding != text_encoding::bytes) {
    if (auto done = utf16_to_utf8(bytes, encoding, storage); !done) return done.error();
    text = {storage.data(), storage.size()};
  }
  while (starts_with(text, "\xEF\xBB\xBF")) text.remove_prefix(3);
  return without_end_marks(text);
}

/// Whether a copy in text mode explains a binary file's bytes beyond `size`: it put a CR before
/// each LF, and so shifted all that follows.
inline bool has_grown_line_ends(std::string_view bytes, std::size_t size) {
  std::size_t added = 0;
  for (std::size_t at = bytes.find('\n'); at < bytes.size(); at = bytes.find('\n', at + 1)) {
    if (at == 0 || bytes[at - 1] != '\r') return false;
    ++added;
  }
  return added == bytes.size() - size && bytes.find('\n') <= size;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
