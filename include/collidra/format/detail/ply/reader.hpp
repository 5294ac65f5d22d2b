// Reads PLY (Turk 1994): its points, faces and triangle strips, stepping over all else.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../geometry/detail/triangulate/triangulate.hpp"
#include "../../model.hpp"
#include "header.hpp"
#include "values.hpp"

namespace collidra::detail {

/// Of points, and of triangles: they are numbered in 32 bits.
inline constexpr std::uint32_t most_ply_items = UINT32_MAX - 1;
/// The triangulator's limit.
inline constexpr std::size_t most_ply_corners = std::size_t{1} << 30;

inline namespace COLLIDRA_ISA {

/// `Values` is `ply_text_values` or `ply_binary_values`.
template <class Values, class Vec, class Alloc>
class ply_body {
public:
  ply_body(const ply_header<Alloc>& header, const Values& in, owned_mesh<Vec, Alloc>& out)
      : header_(header),
        in_(in),
        out_(out),
        cutter_(out.points.get_allocator()),
        ring_(out.points.get_allocator()) {}

  result<void> read() {
    // Triangulation needs the points, and faces may come before them.
    const Values start = in_;
    std::size_t before_points = 0;
    while (before_points < header_.elements.size() && !has_points(before_points)) ++before_points;
    if (before_points < header_.elements.size()) {
      for (std::size_t i = 0; i < before_points; ++i) {
        if (auto done = skip_element(header_.elements[i]); !done) return done;
      }
      if (auto done = read_points(header_.elements[before_points]); !done) return done;
    }
    const Values after_points = in_;
    in_ = start;
    for (std::size_t i = 0; i < header_.elements.size(); ++i) {
      if (i == before_points) {
        in_ = after_points;
      } else if (auto done = read_surface(header_.elements[i]); !done) {
        return done;
      }
    }
    if (in_.is_finished()) return {};
    return fail(errc::trailing_data, in_.where(),
                "data follows the last declared row; is a count in the header too low?");
  }

private:
  bool has_points(std::size_t element) const {
    return header_.elements[element].kind == ply_kind::points &&
           header_.elements[element].count != 0;
  }

  /// The least room that a row takes, which is with its lists empty.
  std::size_t least_row_bytes(const ply_element& element) const {
    std::size_t bytes = 0;
    for (const ply_property& each : header_.properties_of(element)) {
      bytes += Values::least_bytes(each.is_list ? each.length_type : each.type);
    }
    return bytes;
  }

  /// How many rows to read: none if they take no room, however many are declared.
  result<std::size_t> count_rows(const ply_element& element) const {
    const std::size_t bytes = least_row_bytes(element);
    if (bytes == 0) return std::size_t{0};
    if (element.count <= in_.remaining() / bytes) return static_cast<std::size_t>(element.count);
    return fail(errc::truncated, in_.end(), "the file is too short for its ", element.count,
                " rows of '", element.name, "'");
  }

  COLLIDRA_INLINE result<void> read_length(const ply_property& list, std::size_t& length) {
    std::int64_t value = 0;
    if (auto done = in_.read_integer(list.length_type, "a list's length, as an integer", value);
        !done) {
      return done;
    }
    if (value < 0) return fail(errc::malformed, in_.where(), "a list has the length ", value);
    // A length is at most 10^18, so this product fits.
    if (static_cast<std::uint64_t>(value) * Values::least_bytes(list.type) > in_.remaining()) {
      return fail(errc::truncated, in_.where(), "the file ends within a list of ", value,
                  " values");
    }
    length = static_cast<std::size_t>(value);
    return {};
  }

  result<void> skip_property(const ply_property& property) {
    std::size_t length = 1;
    if (property.is_list) {
      if (auto done = read_length(property, length); !done) return done;
    }
    return in_.skip(property.type, length);
  }

  result<void> skip_element(const ply_element& element) {
    const auto rows = count_rows(element);
    if (!rows) return rows.error();
    for (std::size_t row = 0; row < *rows; ++row) {
      for (const ply_property& each : header_.properties_of(element)) {
        if (auto done = skip_property(each); !done) return done;
      }
    }
    return {};
  }

  error too_many(const char* what) const {
    return fail(errc::limit_exceeded, in_.where(), "the file has over ", most_ply_items, what);
  }

  result<void> read_points(const ply_element& element) {
    const auto rows = count_rows(element);
    if (!rows) return rows.error();
    if (*rows > most_ply_items) return too_many(" points");
    if (!out_.points.reserve(*rows)) return out_of_memory();
    for (std::size_t row = 0; row < *rows; ++row) {
      vec3<scalar_t<Vec>> point{};
      for (const ply_property& each : header_.properties_of(element)) {
        if (each.role == ply_role::skipped) {
          if (auto done = skip_property(each); !done) return done;
          continue;
        }
        auto& value = point[static_cast<int>(each.role)];
        if (auto done = in_.read_number(each.type, "a coordinate", value); !done) return done;
        if (!is_finite(value)) {
          return fail(errc::non_finite, in_.where(), "a coordinate of point ", row,
                      " is not finite, or too large for the scalar type");
        }
      }
      out_.points.push_reserved(to_host<Vec>(point));
    }
    return {};
  }

  /// Reads faces or strips, and skips any other element.
  result<void> read_surface(const ply_element& element) {
    if (element.kind == ply_kind::skipped) return skip_element(element);
    const auto rows = count_rows(element);
    if (!rows) return rows.error();
    // A face gives at least one triangle, and takes at least four bytes.
    if (element.kind == ply_kind::faces && out_.triangles.empty() &&
        !out_.triangles.reserve(minimum(*rows, in_.remaining() / 4))) {
      return out_of_memory();
    }
    for (std::size_t row = 0; row < *rows; ++row) {
      for (const ply_property& each : header_.properties_of(element)) {
        const result<void> done = each.role == ply_role::skipped    ? skip_property(each)
                                  : element.kind == ply_kind::faces ? read_face(each)
                                                                    : read_strips(each);
        if (!done) return done.error();
      }
    }
    if (out_.triangles.size() > most_ply_items) return too_many(" triangles");
    return {};
  }

  /// An index from `lowest` up to the last point.
  COLLIDRA_INLINE result<void> read_index(ply_type type, std::int64_t lowest, std::int64_t& index) {
    if (auto done = in_.read_integer(type, "an index", index); !done) return done;
    if (index >= lowest && index < static_cast<std::int64_t>(out_.points.size())) return {};
    return fail(errc::bad_index, in_.where(), "a face names point ", index, ", but there are ",
                out_.points.size(), " points, numbered from 0");
  }

  COLLIDRA_INLINE result<void> read_corners(ply_type type, std::uint32_t* corners,
                                            std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      std::int64_t index = 0;
      if (auto done = read_index(type, 0, index); !done) return done;
      corners[i] = static_cast<std::uint32_t>(index);
    }
    return {};
  }

  result<void> read_face(const ply_property& list) {
    std::size_t count = 0;
    if (auto done = read_length(list, count); !done) return done;
    if (count != 3) return read_polygon(list.type, count);
    std::uint32_t corners[3] = {};
    if (auto done = read_corners(list.type, corners, 3); !done) return done;
    if (!out_.triangles.push_back({corners[0], corners[1], corners[2]})) return out_of_memory();
    return {};
  }

  result<void> read_polygon(ply_type type, std::size_t count) {
    if (count < 3 || count > most_ply_corners) {
      return fail(count < 3 ? errc::malformed : errc::limit_exceeded, in_.where(),
                  "a face needs from 3 to ", most_ply_corners, " corners, not ", count);
    }
    if (!ring_.resize(count)) return out_of_memory();
    if (auto done = read_corners(type, ring_.data(), count); !done) return done;
    const auto point_at = [&](std::uint32_t i) { return widen(from_host(out_.points[ring_[i]])); };
    if (!cutter_.cut(static_cast<std::uint32_t>(count), point_at)) return out_of_memory();
    for (const triangle_indices& cut : cutter_.triangles()) {
      if (!out_.triangles.push_back({ring_[cut[0]], ring_[cut[1]], ring_[cut[2]]})) {
        return out_of_memory();
      }
    }
    return {};
  }

  /// The index -1 ends a strip. Every second triangle is flipped, so that all face the same way.
  result<void> read_strips(const ply_property& list) {
    std::size_t count = 0;
    if (auto done = read_length(list, count); !done) return done;
    std::uint32_t a = 0, b = 0;
    for (std::size_t i = 0, in_strip = 0; i < count; ++i) {
      std::int64_t index = 0;
      if (auto done = read_index(list.type, -1, index); !done) return done;
      in_strip = index < 0 ? 0 : in_strip + 1;
      const auto c = static_cast<std::uint32_t>(index);
      const auto triangle =
          in_strip % 2 == 1 ? triangle_indices{a, b, c} : triangle_indices{b, a, c};
      if (in_strip >= 3 && !out_.triangles.push_back(triangle)) return out_of_memory();
      a = b;
      b = c;
    }
    return {};
  }

  const ply_header<Alloc>& header_;
  Values in_;
  owned_mesh<Vec, Alloc>& out_;
  triangulator<Alloc> cutter_;
  buffer<std::uint32_t, Alloc> ring_;
};

template <class Vec, class Alloc>
result<void> read_ply_mesh(std::string_view bytes, owned_mesh<Vec, Alloc>& out) {
  ply_header<Alloc> header(bytes, out.points.get_allocator());
  if (auto done = header.read(); !done) return done;
  if (header.encoding != ply_encoding::text) {
    const ply_binary_values in(bytes, header.body_offset, header.encoding);
    return ply_body<ply_binary_values, Vec, Alloc>(header, in, out).read();
  }
  // Only now is it known that the limit for text applies, and that end marks are not data.
  if (bytes.size() > most_text_bytes) return text_too_long(bytes.size());
  const ply_text_values in(without_end_marks(bytes), header.body_offset);
  return ply_body<ply_text_values, Vec, Alloc>(header, in, out).read();
}

/// A file is one part without a name. The bytes must pass `is_ply`.
template <class Vec, class Alloc>
result<void> read_ply(std::string_view bytes, model_data<Vec, Alloc>& out) {
  if (auto done = read_ply_mesh(bytes, out.mesh); !done) return done;
  if (!out.parts.push_back(whole_part(out.mesh.mesh()))) return out_of_memory();
  return {};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
