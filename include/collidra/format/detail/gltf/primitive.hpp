// A mesh primitive's triangles, and the quick copies for data that is stored as we store it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "../../../core/mesh_view.hpp"
#include "accessor.hpp"
#include "document.hpp"
#include "support.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

enum class gltf_mode : std::uint8_t { triangles = 4, strip, fan };

struct gltf_primitive {
  json_value value;
  const gltf_accessor* positions = nullptr;
  const gltf_accessor* indices = nullptr;  ///< Null if the points are taken in order.
  gltf_mode mode = gltf_mode::triangles;
  std::uint32_t triangle_count = 0;

  triangle_indices triangle(std::uint32_t i) const {
    const auto index = [&](std::uint32_t k) {
      return indices != nullptr ? load_unsigned(indices->component, indices->element(k)) : k;
    };
    if (mode == gltf_mode::strip) return {index(i), index(i + 1 + i % 2), index(i + 2 - i % 2)};
    if (mode == gltf_mode::fan) return {index(i + 1), index(i + 2), index(0)};
    return {index(3 * i), index(3 * i + 1), index(3 * i + 2)};
  }
};

/// It has no `positions` if it is skipped.
template <class Alloc>
gltf_primitive open_primitive(const json_value& value, gltf_document& document,
                              gltf_accessors<Alloc>& accessors, const read_options& options) {
  const json_value position = document.object(document.required(value["attributes"]))["POSITION"];
  const std::uint64_t mode = document.whole_or(value["mode"], 4);
  if (mode > 6) document.refuse(errc::malformed, value["mode"], mode, " is no 'mode'");
  const bool is_cloud = mode == 0 && options.keep_gltf_points;
  if ((mode < 4 && !is_cloud) || !position) return {};

  gltf_primitive out{value, accessors.get(position, gltf_vec3)};
  if (value["indices"]) out.indices = accessors.get_indices(value["indices"], gltf_scalar);
  if (!document.ok()) return {};
  const gltf_accessor& corners = out.indices != nullptr ? *out.indices : *out.positions;
  if (!out.positions->has_data() || !corners.has_data()) {
    if (!require_no_extension(document, value, "KHR_draco_mesh_compression")) return {};
  }
  if (is_cloud) return {value, out.positions};
  out.mode = static_cast<gltf_mode>(mode);
  if (out.mode != gltf_mode::triangles) {
    out.triangle_count = maximum(corners.count, 2) - 2;
  } else if (corners.count % 3 == 0) {
    out.triangle_count = corners.count / 3;
  } else {
    document.refuse(errc::malformed, value, "accessor ", corners.number, " gives a triangle list ",
                    corners.count, " corners, which is no multiple of three");
  }
  return out.triangle_count != 0 ? out : gltf_primitive{};
}

/// Stores each `Word` plus `offset` in 32 bits. False if any, under `mask`, is `limit` or more.
template <class Word>
bool copy_words_below(const std::uint8_t* from, std::size_t count, void* to, std::uint32_t offset,
                      std::uint32_t mask, std::uint32_t limit) {
  // Loops of a fixed length over local arrays are those that compilers vectorise at -O2.
  constexpr std::size_t lanes = 4, block = 4 * lanes;
  auto* out = static_cast<std::uint8_t*>(to);
  std::uint32_t faults[lanes] = {};
  const auto copy = [&](std::size_t first, auto width) {
    std::uint32_t words[width];
    for (std::size_t k = 0; k < width; ++k) {
      const std::uint32_t word = load_little_endian<Word>(from + (first + k) * sizeof(Word));
      faults[k] |= (word & mask) >= limit ? UINT32_MAX : 0;
      words[k] = word + offset;
    }
    std::memcpy(out + 4 * first, words, sizeof words);
  };
  constexpr std::integral_constant<std::size_t, lanes> many;
  std::size_t i = 0;
  for (; count - i >= block; i += block) {
    copy(i, many), copy(i + lanes, many), copy(i + 2 * lanes, many), copy(i + 3 * lanes, many);
  }
  for (; i < count; ++i) copy(i, std::integral_constant<std::size_t, 1>());
  return (faults[0] | faults[1] | faults[2] | faults[3]) == 0;
}

/// False if the points are not packed floats, or one is not finite.
inline bool copy_packed_points(const gltf_accessor& points, vec3<float>* out) {
  static_assert(sizeof *out == 12);
  constexpr std::uint32_t exponent = 0x7F800000;
  return points.component == gltf_component::f32 && points.is_packed() &&
         copy_words_below<std::uint32_t>(points.data, std::size_t{3} * points.count, out, 0,
                                         exponent, exponent);
}

/// False if the primitive is not a packed list of 16 or 32 bits, or an index is out of range.
inline bool copy_packed_triangles(const gltf_primitive& source, std::uint32_t first_point,
                                  triangle_indices* out) {
  static_assert(sizeof *out == 12);
  const gltf_accessor* const list = source.indices;
  if (list == nullptr || source.mode != gltf_mode::triangles || !list->is_packed()) return false;
  const auto copy = list->component == gltf_component::u32 ? copy_words_below<std::uint32_t>
                                                           : copy_words_below<std::uint16_t>;
  return list->component != gltf_component::u8 &&
         copy(list->data, list->count, out, first_point, UINT32_MAX, source.positions->count);
}

/// Writes the triangles, with their points numbered from `first_point`.
inline bool write_triangles(const gltf_primitive& source, std::uint32_t first_point,
                            triangle_indices* out, gltf_document& document) {
  if (copy_packed_triangles(source, first_point, out)) return true;
  for (std::uint32_t i = 0; i < source.triangle_count; ++i) {
    out[i] = source.triangle(i);
    for (std::uint32_t& corner : out[i]) {
      if (corner >= source.positions->count) {
        return document.refuse(errc::bad_index, source.value, "triangle ", i, " of accessor ",
                               source.indices->number, " uses point ", corner, ", but there are ",
                               source.positions->count);
      }
      corner += first_point;
    }
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
