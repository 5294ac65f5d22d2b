// Reads STL, as text and as binary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/detail/id_table.hpp"
#include "../../../core/detail/little_endian.hpp"
#include "../../../core/span.hpp"
#include "../../../geometry/detail/topology/position_numbers.hpp"
#include "../../model.hpp"
#include "../text/line_reader.hpp"

namespace collidra::detail {

// 80 free bytes and a count; then for each triangle a normal, three corners and two spare bytes.
inline constexpr std::size_t stl_count_offset = 80;
inline constexpr std::size_t stl_header_bytes = 84;
inline constexpr std::size_t stl_facet_bytes = 50;
inline constexpr std::size_t stl_vector_bytes = 12;

/// The most triangles whose vertices can still be indexed in 32 bits.
inline constexpr std::uint32_t most_stl_triangles = UINT32_MAX / 3 - 1;

inline namespace COLLIDRA_ISA {

inline std::uint32_t stl_count(std::string_view bytes) {
  return load_little_endian<std::uint32_t>(bytes.data() + stl_count_offset);
}

constexpr std::uint64_t stl_size(std::uint64_t count) {
  return stl_header_bytes + count * stl_facet_bytes;
}

/// The header is free text that may well start with "solid", so only the size tells. Bytes that are
/// too few for a triangle may follow the last one.
inline bool is_whole_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_bytes) return false;
  const std::uint32_t count = stl_count(bytes);
  return bytes.size() >= stl_size(count) &&
         bytes.size() - stl_size(count) < (count == 0 ? 1 : stl_facet_bytes);
}

/// Whether bytes of the wrong size still look like a binary STL: not text, and with numbers of a
/// likely size where the first corners belong.
inline bool resembles_binary_stl(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, static_cast<std::size_t>(stl_size(16)));
  const std::string_view header = start.substr(0, stl_count_offset);
  const bool is_named = starts_with(header, "solid") || header.find("STL") < header.size();
  if (start.size() < stl_header_bytes) return is_named;
  if (encoding_of(start) != text_encoding::bytes) return false;
  if (start.find('\0', stl_count_offset) == std::string_view::npos) return false;
  if (is_named) return true;
  if (stl_count(start) == 0 && (bytes.size() - stl_header_bytes) % stl_facet_bytes != 0)
    return false;
  for (std::size_t facet = stl_header_bytes; facet < start.size(); facet += stl_facet_bytes) {
    const std::size_t end = minimum(facet + 4 * stl_vector_bytes, start.size());
    for (std::size_t at = facet + stl_vector_bytes; at + 4 <= end; at += 4) {
      const float size = abs(load_little_endian<float>(start.data() + at));
      if (size != 0 && !(size > 1e-25F && size < 1e12F)) return false;
    }
  }
  return true;
}

/// After "endsolid" they are padding. Before it, the file is refused as cut all the same.
inline std::string_view without_final_zeros(std::string_view bytes) {
  return bytes.substr(0, bytes.find_last_not_of('\0') + 1);
}

/// A binary file's count holds a zero byte, which keeps it from passing for text.
inline bool is_text_stl(std::string_view text) {
  const bool has_zero = without_final_zeros(text).substr(0, 2 * stl_header_bytes).find('\0') !=
                        std::string_view::npos;
  line_reader in(text);
  if (has_zero || !in.take_next("SOLID")) return false;
  if (spells(line_reader(text).next_word(), "SOLID")) return true;
  in.skip_words();  // A name joined to the keyword, or the start of some other text.
  return in.take_next("FACET");
}

/// Builds parts from a triangle soup. Vertices at exactly one position in a part are welded.
template <class Vec, class Alloc>
class stl_solids {
public:
  using point = vec3<scalar_t<Vec>>;

  explicit stl_solids(model_data<Vec, Alloc>& out) : out_(out), seen_(out.parts.get_allocator()) {}

  [[nodiscard]] bool open(std::string_view name) {
    seen_ = id_table<Alloc>(out_.parts.get_allocator());
    model_part part;
    part.first_point = static_cast<std::uint32_t>(out_.mesh.points.size());
    part.first_triangle = static_cast<std::uint32_t>(out_.mesh.triangles.size());
    return keep_name(out_, name, part.name) && out_.parts.push_back(part);
  }

  /// The most triangles that `add` takes at once.
  static constexpr std::size_t batch = 16;

  /// Makes room for `count` more distinct points in the open part.
  [[nodiscard]] bool expect(std::size_t count) {
    return seen_.reserve(seen_.size() + count, [&](std::uint32_t id) {
      return hash_position(from_host(out_.mesh.points[id]));
    });
  }

  /// Takes three corners for each triangle. In a batch, the cache misses of a large table overlap.
  [[nodiscard]] bool add(span<const point> corners) {
    if (!expect(corners.size())) return false;
    std::uint64_t hashes[3 * batch];
    for (std::size_t i = 0; i < corners.size(); ++i) {
      hashes[i] = hash_position(corners[i]);
      prefetch(seen_.first_slot(hashes[i]));
    }
    auto& points = out_.mesh.points;
    triangle_indices triangle{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
      const auto fresh = static_cast<std::uint32_t>(points.size());
      const auto is_here = [&](std::uint32_t id) { return from_host(points[id]) == corners[i]; };
      triangle[i % 3] = seen_.find_or_insert(hashes[i], fresh, is_here);
      if (triangle[i % 3] == fresh && !points.push_back(to_host<Vec>(corners[i]))) return false;
      if (i % 3 == 2 && !out_.mesh.triangles.push_back(triangle)) return false;
    }
    out_.parts.back().point_count = static_cast<std::uint32_t>(seen_.size());
    out_.parts.back().triangle_count += static_cast<std::uint32_t>(corners.size() / 3);
    return true;
  }

private:
  model_data<Vec, Alloc>& out_;
  id_table<Alloc> seen_;
};

/// How many triangles a binary file holds, if its count and its size are consistent.
inline result<std::size_t> count_stl_triangles(std::string_view bytes) {
  if (bytes.size() < stl_header_bytes) {
    return fail(errc::truncated, at_byte(bytes.size()), "the file ends within an STL header");
  }
  const std::uint32_t count = stl_count(bytes);
  const auto wrong_size = [&](errc code, std::uint64_t at, const char* cause) {
    return fail(code, at_byte(at), "a binary STL of ", count, " triangles takes ", stl_size(count),
                " bytes, but the file has ", bytes.size(), cause);
  };
  if (bytes.size() < stl_size(count)) return wrong_size(errc::truncated, bytes.size(), "");
  const auto size = static_cast<std::size_t>(stl_size(count));
  const std::string_view spare = bytes.substr(size);
  if (spare.empty()) return std::size_t{count};
  if (has_grown_line_ends(bytes, size)) {
    return wrong_size(errc::trailing_data, size, "; a copy as text has turned each LF into CR LF");
  }
  constexpr std::string_view padding("\0\x1A \r\n", 5);
  const bool is_padding = spare.find_first_not_of(padding) == std::string_view::npos;
  if (count != 0 && (is_padding || spare.size() < stl_facet_bytes)) return std::size_t{count};
  if (count != 0 || is_padding) return wrong_size(errc::trailing_data, size, "");
  // A writer that cannot seek leaves the count at zero.
  const std::size_t end_of_data = without_final_zeros(bytes).size();
  if (bytes.size() - end_of_data >= stl_facet_bytes) {
    return fail(
        errc::truncated, at_byte(end_of_data),
        "the binary STL has a count of 0, and ends in zeros that may be padding or lost triangles");
  }
  if (spare.size() % stl_facet_bytes == 0) return spare.size() / stl_facet_bytes;
  return fail(errc::truncated, at_byte(bytes.size()),
              "the binary STL has a count of 0, and ends within triangle ",
              spare.size() / stl_facet_bytes);
}

template <class Vec, class Alloc>
result<void> read_binary_stl(std::string_view bytes, model_data<Vec, Alloc>& out) {
  const auto count = count_stl_triangles(bytes);
  if (!count) return count.error();
  if (*count > most_stl_triangles) {
    return fail(errc::limit_exceeded, at_byte(stl_count_offset), "the file has ", *count,
                " triangles; the limit is ", most_stl_triangles);
  }
  stl_solids<Vec, Alloc> solids(out);
  // A closed surface has half as many points as triangles, and an open one a few more.
  if (!solids.open({}) || !solids.expect(*count / 8 * 5) || !out.mesh.triangles.reserve(*count))
    return out_of_memory();
  constexpr std::size_t batch = stl_solids<Vec, Alloc>::batch;
  vec3<scalar_t<Vec>> corners[3 * batch] = {};
  for (std::size_t first = 0; first < *count; first += batch) {
    const std::size_t corner_count = 3 * minimum(*count - first, batch);
    for (std::size_t i = 0; i < corner_count; ++i) {
      const std::size_t triangle = first + i / 3;
      std::size_t at =
          static_cast<std::size_t>(stl_size(triangle)) + (1 + i % 3) * stl_vector_bytes;
      for (int axis = 0; axis < 3; ++axis, at += 4) {
        corners[i][axis] = load_little_endian<float>(bytes.data() + at);
        if (is_finite(corners[i][axis])) continue;
        return fail(errc::non_finite, at_byte(at), "a coordinate of triangle ", triangle,
                    " is not finite");
      }
    }
    if (!solids.add({corners, corner_count})) return out_of_memory();
  }
  return {};
}

/// Reads what follows the word "facet". Its normal is skipped, since the winding gives the front.
template <class T>
result<void> read_stl_facet(line_reader& in, vec3<T> (&facet)[3]) {
  for (int skipped = 0; !in.take_next("OUTER"); ++skipped) {
    if (skipped == 4) return in.expected("'outer loop'");
  }
  if (!in.take_next("LOOP")) return in.expected("'loop'");
  for (vec3<T>& corner : facet) {
    if (!in.take_next("VERTEX")) return in.expected("'vertex'");
    if (auto done = in.read_point(corner); !done) return done;
  }
  if (!in.take_next("END") || !in.take_next("LOOP")) return in.expected("'endloop'");
  if (!in.take_next("END") || !in.take_next("FACET")) return in.expected("'endfacet'");
  return {};
}

/// Writers differ in the spaces within and after keywords: "end solid", "endsolidname".
template <class Vec, class Alloc>
result<void> read_text_stl(std::string_view text, model_data<Vec, Alloc>& out) {
  line_reader in(without_final_zeros(text));
  stl_solids<Vec, Alloc> solids(out);
  while (!in.next_word().empty()) {
    if (!in.take_start("SOLID")) return in.expected("'solid'");
    if (!solids.open(in.rest_of_line())) return out_of_memory();
    while (in.take_next("FACET")) {
      vec3<scalar_t<Vec>> facet[3] = {};
      if (auto done = read_stl_facet(in, facet); !done) return done;
      if (!solids.add(facet)) return out_of_memory();
    }
    if (!in.take_start("END") || !in.take_next("SOLID")) {
      return in.expected("'facet' or 'endsolid'");
    }
    in.skip_words();
  }
  return {};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
