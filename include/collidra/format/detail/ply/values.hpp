// The values in the body of a PLY file, as text or as binary. Both classes have the same members,
// and a copy of either keeps its place.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/detail/little_endian.hpp"
#include "../text/line_reader.hpp"
#include "header.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// A stream of words, in which line ends mean nothing. A value need not fit its declared type.
class ply_text_values {
public:
  ply_text_values(std::string_view text, std::size_t offset) : text_(text), in_(text) {
    in_.move_to(minimum(offset, text.size()));
  }

  /// The least room that a value takes: here a digit and a separator.
  static constexpr std::size_t least_bytes(ply_type) { return 2; }

  /// No less than the room that is left, counting a separator after the last value.
  std::size_t remaining() const { return text_.size() - in_.offset() + 1; }

  /// Of the latest value.
  position where() const { return line_of(text_, in_.offset()); }
  position end() const { return line_of(text_, text_.size()); }

  result<void> read_integer(ply_type, const char* what, std::int64_t& value) {
    std::string_view word = in_.next_word();
    const std::int64_t sign = take_sign(word) ? -1 : 1;
    std::uint64_t size = 0;
    if (!take_integer(word, size) || !word.empty()) return in_.expected(what);
    value = sign * static_cast<std::int64_t>(size);
    return {};
  }

  /// The value may come back not finite.
  template <class T>
  result<void> read_number(ply_type, const char* what, T& value) {
    const number_status status = parse_number(in_.next_word(), value);
    if (status == number_status::malformed) return in_.expected(what);
    if (status != number_status::ok) value = not_a_number<T>;
    return {};
  }

  result<void> skip(ply_type, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      const std::string_view word = in_.next_word();
      decimal unused;
      if (!split_decimal(word, unused) && !spells_non_finite(word)) return in_.expected("a number");
    }
    return {};
  }

  /// Whether only white space is left. If not, `where` tells the place of the rest.
  bool is_finished() { return in_.next_word().empty(); }

private:
  std::string_view text_;
  line_reader in_;
};

/// Values without padding, in either byte order.
class ply_binary_values {
public:
  ply_binary_values(std::string_view bytes, std::size_t offset, ply_encoding order)
      : bytes_(bytes), start_(offset), at_(offset), order_(order) {}

  static constexpr std::size_t least_bytes(ply_type type) { return size_of(type); }
  std::size_t remaining() const { return bytes_.size() - at_; }
  position where() const { return at_byte(start_); }
  position end() const { return at_byte(bytes_.size()); }

  COLLIDRA_INLINE result<void> read_integer(ply_type type, const char* what, std::int64_t& value) {
    if (!advance(size_of(type))) return ends_at(what);
    value = latest_integer(type);
    return {};
  }

  template <class T>
  COLLIDRA_INLINE result<void> read_number(ply_type type, const char* what, T& value) {
    if (!advance(size_of(type))) return ends_at(what);
    if (type == ply_type::float32) {
      value = bit_cast<float>(latest<std::uint32_t>());
    } else if (type == ply_type::float64) {
      value = static_cast<T>(bit_cast<double>(latest<std::uint64_t>()));
    } else {
      value = static_cast<T>(latest_integer(type));
    }
    return {};
  }

  /// `count` is 1, or has been compared with `remaining`, so its product cannot overflow.
  COLLIDRA_INLINE result<void> skip(ply_type type, std::size_t count) {
    if (!advance(count * size_of(type))) return ends_at("a number");
    return {};
  }

  bool is_finished() {
    start_ = at_;
    return bytes_.find_first_not_of(" \t\r\n", at_) == std::string_view::npos;
  }

private:
  COLLIDRA_INLINE bool advance(std::size_t size) {
    if (size > remaining()) return false;
    start_ = at_;
    at_ += size;
    return true;
  }

  error ends_at(const char* what) const {
    return fail(errc::truncated, at_byte(at_), "the file ends where ", what, " should be");
  }

  template <class Integer>
  COLLIDRA_INLINE Integer latest() const {
    const char* const first = bytes_.data() + start_;
    if (order_ == ply_encoding::little_endian) return load_little_endian<Integer>(first);
    char reversed[sizeof(Integer)];
    for (std::size_t i = 0; i < sizeof reversed; ++i) reversed[i] = first[sizeof reversed - 1 - i];
    return load_little_endian<Integer>(reversed);
  }

  COLLIDRA_INLINE std::int64_t latest_integer(ply_type type) const {
    switch (type) {
      case ply_type::int8: return latest<std::int8_t>();
      case ply_type::uint8: return latest<std::uint8_t>();
      case ply_type::int16: return latest<std::int16_t>();
      case ply_type::uint16: return latest<std::uint16_t>();
      case ply_type::int32: return latest<std::int32_t>();
      default: return latest<std::uint32_t>();
    }
  }

  std::string_view bytes_;
  std::size_t start_, at_;
  ply_encoding order_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
