// Why something failed, and where.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "config.hpp"

namespace collidra {

/// The cause of a failure. Later releases add causes at the end.
enum class errc : std::uint8_t {
  out_of_memory = 1,  ///< The allocator returned null.
  invalid_argument,   ///< An option or parameter is outside its range.
  limit_exceeded,     ///< A count, size or depth is above a stated limit.
  not_representable,  ///< A result does not fit the scalar type.

  non_finite,           ///< A number is NaN or infinite.
  bad_index,            ///< An index is out of range.
  repeated_index,       ///< A triangle has the same point index twice.
  incomplete_triangle,  ///< A flat index list's length is no multiple of three.
  too_few_points,
  no_triangles,

  unknown_format,       ///< The bytes are of no format that we recognise.
  unsupported_format,   ///< The format is recognised, but is not one that we read.
  unsupported_version,  ///< The format is ours, in a version that we do not read.
  truncated,            ///< The data ends early.
  trailing_data,        ///< Bytes follow the end of the data.
  malformed,            ///< The data breaks its format's rules.
  count_mismatch,       ///< A declared count differs from what is there.

  not_found,
  already_exists,        ///< The file exists, and no digest was given to replace it by.
  digest_mismatch,       ///< The data does not have the expected digest.
  not_regular_file,      ///< The path is a link, directory, device or pipe.
  io_failure,            ///< The system refused; `error::system_code` says why.
  read_back_mismatch,    ///< The temporary file did not hold what was written to it.
  directory_not_synced,  ///< The new file is in place, but may not survive a power cut.

  open_mesh,             ///< The mesh has a boundary edge.
  inconsistent_winding,  ///< Neighbouring triangles face opposite ways.
  inside_out,            ///< The enclosed volume is negative.
  no_volume,             ///< The shape is flat, a line or a point.

  singular_transform,  ///< A transform is not invertible.

  asymmetric_inertia,      ///< A matrix differs from its transpose.
  indefinite_inertia,      ///< A principal moment is negative.
  singular_inertia,        ///< A principal moment is zero, as that of a point or a rod is.
  impossible_inertia,      ///< A principal moment exceeds the sum of the other two.
  inertia_not_invertible,  ///< The determinant, a cofactor or the inverse does not fit the scalar.

  stale_handle,  ///< The handle is invalid, or its shape has been removed.
  not_dynamic,   ///< Only a dynamic body can do this.

  cancelled,   ///< The host's progress callback returned false.
  not_convex,  ///< A shell that must be convex has a dent.
};

/// The unit of a position's index.
enum class position_unit : std::uint8_t { none, line, byte, point, triangle };

/// A place in the input. Lines count from 1; bytes, points and triangles from 0.
struct position {
  position_unit unit = position_unit::none;
  std::uint64_t index = 0;
};

/// A failure. It owns its text and allocates nothing.
class error {
public:
  errc code;
  position where;
  int system_code = 0;  ///< `errno` or `GetLastError()` where the system refused, else 0.

  COLLIDRA_PER_ISA COLLIDRA_NOINLINE error(errc cause, position place) : code(cause), where(place) {
    static constexpr const char* units[] = {"", "line ", "byte ", "point ", "triangle "};
    if (place.unit == position_unit::none) return;
    append(units[static_cast<int>(place.unit)]);
    append(place.index);
    append(": ");
  }

  /// The message is the position, then `pieces`: any mix of strings and integers.
  template <class... Pieces>
  COLLIDRA_INLINE error(errc cause, position place, const Pieces&... pieces) : error(cause, place) {
    (append(pieces), ...);
  }

  /// One line with the position and the cause. It lives as long as this error.
  COLLIDRA_INLINE const char* message() const COLLIDRA_LIFETIMEBOUND { return text_; }

private:
  // Byte by byte through volatile, so that no instruction set's vector copy is compiled in.
  COLLIDRA_PER_ISA COLLIDRA_NOINLINE void append(std::string_view piece) {
    volatile char* const text = text_;
    for (const char c : piece) {
      const bool is_control = static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
      if (length_ + 1U < sizeof text_) text[length_++] = is_control ? '?' : c;
    }
  }

  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  COLLIDRA_INLINE void append(Integer value) {
    auto digits = static_cast<std::uint64_t>(+value);
    if constexpr (std::is_signed_v<Integer>) {
      if (value < 0) {
        append("-");
        digits = 0 - digits;
      }
    }
    append_digits(digits);
  }

  COLLIDRA_PER_ISA COLLIDRA_NOINLINE void append_digits(std::uint64_t value) {
    if (value >= 10) append_digits(value / 10);
    const char digit = static_cast<char>('0' + value % 10);
    append(std::string_view(&digit, 1));
  }

  std::uint8_t length_ = 0;
  char text_[227] = {};
};

namespace detail {

inline constexpr position nowhere{};

inline namespace COLLIDRA_ISA {

constexpr position at_line(std::uint64_t line) { return {position_unit::line, line}; }
constexpr position at_byte(std::uint64_t byte) { return {position_unit::byte, byte}; }
constexpr position at_point(std::uint64_t point) { return {position_unit::point, point}; }
constexpr position at_triangle(std::uint64_t id) { return {position_unit::triangle, id}; }

/// Makes an error out of line, to keep the cost of failing off the path that succeeds.
template <class... Pieces>
COLLIDRA_NOINLINE error fail(errc code, position where, Pieces... pieces) {
  return error(code, where, pieces...);
}

inline error out_of_memory() { return fail(errc::out_of_memory, nowhere, "out of memory"); }

}  // namespace COLLIDRA_ISA
}  // namespace detail
}  // namespace collidra
