// Reads the header of a PLY file, which declares the rows of its body.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/buffer.hpp"
#include "../../../core/span.hpp"
#include "../text/line_reader.hpp"

namespace collidra::detail {

enum class ply_encoding : std::uint8_t { text, little_endian, big_endian };

enum class ply_type : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

struct ply_type_names {
  std::string_view name, sized_name;
  std::size_t bytes;
};

/// Indexed by `ply_type`.
inline constexpr ply_type_names ply_types[] = {
    {"char", "int8", 1}, {"uchar", "uint8", 1}, {"short", "int16", 2},   {"ushort", "uint16", 2},
    {"int", "int32", 4}, {"uint", "uint32", 4}, {"float", "float32", 4}, {"double", "float64", 8}};

/// What a property is read for. The first three are also the numbers of their axes.
enum class ply_role : std::uint8_t { x, y, z, indices, skipped };

struct ply_property {
  ply_type type = ply_type::int8;
  ply_type length_type = ply_type::int8;  ///< Of a list.
  bool is_list = false;
  ply_role role = ply_role::skipped;
};

enum class ply_kind : std::uint8_t { points, faces, strips, skipped };

struct ply_element {
  std::string_view name;
  ply_kind kind = ply_kind::skipped;
  std::uint64_t count = 0;
  std::size_t first_property = 0, property_count = 0;
  std::size_t offset = 0;  ///< Of its line in the header.
  unsigned roles = 0;      ///< A bit for each `ply_role` that a property has taken.
};

inline namespace COLLIDRA_ISA {

constexpr std::size_t size_of(ply_type type) { return ply_types[static_cast<int>(type)].bytes; }
constexpr bool is_integer(ply_type type) { return type < ply_type::float32; }
constexpr unsigned bit_of(ply_role role) { return 1U << static_cast<unsigned>(role); }

/// Whether the first line is the one word "ply".
inline bool is_ply(std::string_view bytes) {
  line_reader in(bytes);
  return in.take_next("PLY") && in.word().empty() && in.offset() < bytes.size();
}

template <class Alloc>
class ply_header {
public:
  ply_encoding encoding = ply_encoding::text;
  buffer<ply_element, Alloc> elements;
  std::size_t body_offset = 0;

  ply_header(std::string_view bytes, const Alloc& allocator)
      : elements(allocator), properties_(allocator), bytes_(bytes), in_(bytes) {}

  /// The bytes must pass `is_ply`.
  result<void> read() {
    in_.next_word();
    in_.skip_words();
    const bool has_cr_lines = bytes_[in_.offset()] == '\r' && !is_crlf(in_.offset());
    for (auto keyword = in_.next_word(); keyword != "end_header"; keyword = in_.next_word()) {
      if (keyword.empty()) return no_end();
      const result<void> done = read_statement(keyword);
      // A word that was cut short is not to be reported as unknown.
      if (!done) return is_on_last_line() ? no_end() : done.error();
      in_.rest_of_line();
    }
    if (!has_format_) return in_.fail_here(errc::malformed, "the header has no 'format' line");
    if (!in_.word().empty()) return in_.expected("a line end after 'end_header'");
    // Exactly one line end: the first byte of a binary body may look like another.
    const std::size_t end = in_.offset();
    body_offset = minimum(end + (!has_cr_lines && is_crlf(end) ? 2 : 1), bytes_.size());
    return validate_elements();
  }

  span<const ply_property> properties_of(const ply_element& element) const {
    return {properties_.data() + element.first_property, element.property_count};
  }

private:
  bool is_crlf(std::size_t at) const { return starts_with(bytes_.substr(at), "\r\n"); }

  bool is_on_last_line() const {
    return bytes_.find_first_of("\r\n", in_.offset()) == std::string_view::npos;
  }

  error no_end() const {
    return fail(errc::truncated, line_of(bytes_, bytes_.size()),
                "the file ends before 'end_header'");
  }

  /// Any other line is a comment, since some writers leave out that keyword.
  result<void> read_statement(std::string_view keyword) {
    if (keyword == "format") return read_format();
    if (keyword == "element") return read_element();
    if (keyword == "property") return read_property();
    return {};
  }

  result<void> read_format() {
    if (has_format_) return in_.fail_here(errc::malformed, "the header has two 'format' lines");
    has_format_ = true;
    const std::string_view name = in_.word();
    if (name.empty()) return in_.expected("an encoding");
    if (name == "binary_little_endian") {
      encoding = ply_encoding::little_endian;
    } else if (name == "binary_big_endian") {
      encoding = ply_encoding::big_endian;
    } else if (name != "ascii") {
      return in_.fail_here(errc::unsupported_format, "the PLY encoding '", name.substr(0, 40),
                           "' is not read");
    }
    const std::string_view version = in_.word();
    if (version.empty()) return in_.expected("a version");
    double number = 0;
    if (parse_number(version, number) == number_status::ok && number == 1) return {};
    return in_.fail_here(errc::unsupported_format, "PLY version ", version.substr(0, 40),
                         " is not read, only 1.0");
  }

  result<void> read_element() {
    ply_element element;
    element.offset = in_.offset();
    element.first_property = properties_.size();
    element.name = in_.word().substr(0, 40);
    if (element.name.empty()) return in_.expected("an element's name");
    std::string_view count = in_.word();
    take(count, '+');
    if (!take_integer(count, element.count) || !count.empty()) {
      return in_.expected("a count of rows");
    }
    if (element.name == "vertex") element.kind = ply_kind::points;
    if (element.name == "face") element.kind = ply_kind::faces;
    if (element.name == "tristrips") element.kind = ply_kind::strips;
    if (!elements.push_back(element)) return out_of_memory();
    return {};
  }

  static bool parse_type(std::string_view word, ply_type& type) {
    std::uint8_t number = 0;
    for (const ply_type_names& each : ply_types) {
      type = static_cast<ply_type>(number++);
      if (word == each.name || word == each.sized_name) return true;
    }
    return false;
  }

  static ply_role role_of(ply_kind kind, std::string_view name) {
    if (kind == ply_kind::points) {
      if (name == "x") return ply_role::x;
      if (name == "y") return ply_role::y;
      if (name == "z") return ply_role::z;
    } else if (kind != ply_kind::skipped) {
      if (name == "vertex_indices" || name == "vertex_index") return ply_role::indices;
    }
    return ply_role::skipped;
  }

  result<void> read_property() {
    if (elements.empty()) {
      return in_.fail_here(errc::malformed, "a property comes before any element");
    }
    ply_property property;
    std::string_view type = in_.word();
    property.is_list = type == "list";
    if (property.is_list) {
      if (!parse_type(in_.word(), property.length_type) || !is_integer(property.length_type)) {
        return in_.expected("an integer type for the list's length");
      }
      type = in_.word();
    }
    if (!parse_type(type, property.type)) return in_.expected("a type");
    const std::string_view name = in_.word();
    if (name.empty()) return in_.expected("a property's name");
    return add_property(name, property, elements.back());
  }

  result<void> add_property(std::string_view name, ply_property property, ply_element& element) {
    if (element.kind == ply_kind::points && name == "packed_position") {
      return in_.fail_here(errc::unsupported_format,
                           "compressed Gaussian splats ('packed_position') are not read");
    }
    property.role = role_of(element.kind, name);
    if (property.role == ply_role::indices) {
      if (!property.is_list || !is_integer(property.type)) {
        return in_.fail_here(errc::malformed, "'", name, "' must be a list of integers");
      }
    } else if (property.role != ply_role::skipped && property.is_list) {
      return in_.fail_here(errc::malformed, "the coordinate '", name, "' cannot be a list");
    }
    if (property.role != ply_role::skipped) {
      if ((element.roles & bit_of(property.role)) != 0) {
        return in_.fail_here(errc::malformed, "the element already has '", name, "'");
      }
      element.roles |= bit_of(property.role);
    }
    ++element.property_count;
    if (!properties_.push_back(property)) return out_of_memory();
    return {};
  }

  /// An element without rows may lack anything: point clouds often declare faces that way.
  result<void> validate_elements() const {
    constexpr unsigned axes = bit_of(ply_role::x) | bit_of(ply_role::y) | bit_of(ply_role::z);
    const auto refuse = [&](const ply_element& element, errc code, const char* cause) {
      return fail(code, line_of(bytes_, element.offset), "the element '", element.name, "' ",
                  cause);
    };
    const ply_element* grid = nullptr;
    bool has_points = false, has_surface = false;
    for (const ply_element& element : elements) {
      if (element.count == 0) continue;
      if (element.kind == ply_kind::points) {
        if (has_points) return refuse(element, errc::malformed, "is declared twice");
        if (element.roles != axes) return refuse(element, errc::malformed, "needs x, y and z");
        has_points = true;
      } else if (element.kind != ply_kind::skipped) {
        if (element.roles == 0) {
          return refuse(element, errc::malformed, "has no list named 'vertex_indices'");
        }
        has_surface = true;
      } else if (element.name == "range_grid") {
        grid = &element;
      }
    }
    if (grid == nullptr || has_surface) return {};
    return refuse(*grid, errc::unsupported_format, "is not read; export the scan with faces");
  }

  buffer<ply_property, Alloc> properties_;
  std::string_view bytes_;
  line_reader in_;
  bool has_format_ = false;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
