// Writes GLB, the binary form of glTF 2.0.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "../core/detail/little_endian.hpp"
#include "../core/validate_mesh.hpp"
#include "detail/text/json_string.hpp"
#include "model.hpp"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

/// A part with points has a mesh. Its points, and then any indices, each have an accessor and a
/// buffer view of the same number. glTF forbids empty ones, and empty arrays.
template <class Vec, class Alloc>
class glb_writer {
public:
  using bytes = buffer<std::uint8_t, Alloc>;

  glb_writer(const mesh_view<Vec>& mesh, span<const model_part> parts, const Alloc& allocator)
      : mesh_(mesh), parts_(parts), allocator_(allocator), json_(allocator) {}

  result<bytes> write() {
    if (auto valid = validate_mesh(mesh_); !valid) return valid.error();
    for (std::size_t number = 0; number < mesh_.point_count(); ++number) {
      if (is_finite(rounded_point(number))) continue;
      return fail(errc::not_representable, at_point(number),
                  "a coordinate is too large for GLB, which holds floats");
    }
    std::uint64_t data_bytes = 0;
    json_.write(R"({"asset":{"version":"2.0","generator":"Collidra"})");
    write_scene();
    write_nodes();
    if (mesh_.point_count() != 0) {
      write_meshes();
      write_accessors();
      data_bytes = write_views();
      json_.write(R"(,"buffers":[{"byteLength":)", data_bytes, "}]");
    }
    json_.write('}');
    const auto json = json_.finish();
    if (!json) return json.error();
    return assemble(*json, data_bytes);
  }

private:
  static constexpr std::uint64_t padded(std::uint64_t size) { return (size + 3) / 4 * 4; }

  /// The index 65535 would restart a strip, so 16 bits number only 65535 points.
  static bool has_short_indices(const model_part& part) { return part.point_count <= UINT16_MAX; }

  static std::uint64_t point_bytes(const model_part& part) {
    return std::uint64_t{part.point_count} * 12;
  }

  static std::uint64_t index_bytes(const model_part& part) {
    return std::uint64_t{part.triangle_count} * (has_short_indices(part) ? 6 : 12);
  }

  static const char* separator(std::uint64_t number) { return number == 0 ? "" : ","; }

  vec3<float> rounded_point(std::size_t number) const {
    return convert<float>(from_host(mesh_.point(number)));
  }

  void write_scene() {
    json_.write(R"(,"scene":0,"scenes":[{)", parts_.empty() ? "" : R"("nodes":[)");
    for (std::size_t i = 0; i < parts_.size(); ++i) json_.write(separator(i), i);
    json_.write(parts_.empty() ? "}]" : "]}]");
  }

  void open_named(std::size_t number, std::string_view name) {
    json_.write(separator(number), R"({"name":)");
    write_json_string(json_, name);
  }

  void write_nodes() {
    if (parts_.empty()) return;
    json_.write(R"(,"nodes":[)");
    std::size_t nodes = 0, meshes = 0;
    for (const model_part& part : parts_) {
      open_named(nodes++, part.name);
      if (part.point_count != 0) json_.write(R"(,"mesh":)", meshes++);
      json_.write('}');
    }
    json_.write(']');
  }

  void write_meshes() {
    json_.write(R"(,"meshes":[)");
    std::size_t accessors = 0;
    for (const model_part& part : parts_) {
      if (part.point_count == 0) continue;
      open_named(accessors, part.name);
      json_.write(R"(,"primitives":[{"attributes":{"POSITION":)", accessors++);
      if (part.triangle_count == 0) {
        json_.write(R"(},"mode":0}]})");  // POINTS
      } else {
        json_.write(R"(},"indices":)", accessors++, "}]}");
      }
    }
    json_.write(']');
  }

  /// As doubles, which is how JSON is read, so that they equal the floats exactly.
  void write_bound(const char* key, const vec3<float>& bound) {
    const dvec3 wide = widen(bound);
    json_.write(",\"", key, "\":[", wide.x, ',', wide.y, ',', wide.z, ']');
  }

  void open_accessor(std::size_t number, int component, const char* type, std::uint64_t count) {
    json_.write(separator(number), R"({"bufferView":)", number, R"(,"componentType":)", component,
                R"(,"type":")", type, R"(","count":)", count);
  }

  void write_accessors() {
    constexpr int unsigned_short = 5123, unsigned_int = 5125, single_float = 5126;
    json_.write(R"(,"accessors":[)");
    std::size_t accessors = 0;
    for (const model_part& part : parts_) {
      if (part.point_count == 0) continue;
      vec3<float> lo = rounded_point(part.first_point), hi = lo;
      for (std::uint32_t i = 1; i < part.point_count; ++i) {
        const vec3<float> point = rounded_point(part.first_point + i);
        lo = min_each(lo, point);
        hi = max_each(hi, point);
      }
      open_accessor(accessors++, single_float, "VEC3", part.point_count);
      write_bound("min", lo);
      write_bound("max", hi);
      json_.write('}');
      if (part.triangle_count == 0) continue;
      open_accessor(accessors++, has_short_indices(part) ? unsigned_short : unsigned_int, "SCALAR",
                    std::uint64_t{part.triangle_count} * 3);
      json_.write('}');
    }
    json_.write(']');
  }

  /// Returns the size of the buffer.
  std::uint64_t write_views() {
    constexpr int array_buffer = 34962, element_array_buffer = 34963;
    std::uint64_t offset = 0;
    const auto write_view = [&](std::uint64_t size, int target) {
      if (size == 0) return;
      json_.write(separator(offset), R"({"buffer":0,"byteOffset":)", offset, R"(,"byteLength":)",
                  size, R"(,"target":)", target, '}');
      offset += padded(size);
    };
    json_.write(R"(,"bufferViews":[)");
    for (const model_part& part : parts_) {
      write_view(point_bytes(part), array_buffer);
      write_view(index_bytes(part), element_array_buffer);
    }
    json_.write(']');
    return offset;
  }

  template <class T>
  static void put(std::uint8_t*& at, T value) {
    store_little_endian(at, value);
    at += sizeof value;
  }

  void put_part(std::uint8_t*& at, const model_part& part) const {
    for (std::uint32_t i = 0; i < part.point_count; ++i) {
      const vec3<float> point = rounded_point(part.first_point + i);
      for (int axis = 0; axis < 3; ++axis) put(at, point[axis]);
    }
    for (std::uint32_t i = 0; i < part.triangle_count; ++i) {
      for (const std::uint32_t number : mesh_.triangle(part.first_triangle + i)) {
        if (has_short_indices(part)) {
          put(at, static_cast<std::uint16_t>(number - part.first_point));
        } else {
          put(at, number - part.first_point);
        }
      }
    }
    if (index_bytes(part) % 4 != 0) put(at, std::uint16_t{0});
  }

  result<bytes> assemble(const bytes& json, std::uint64_t data_bytes) const {
    const std::uint64_t json_bytes = padded(json.size());
    const std::uint64_t size = 12 + 8 + json_bytes + (data_bytes == 0 ? 0 : 8 + data_bytes);
    if (size > UINT32_MAX) {
      return fail(errc::limit_exceeded, nowhere, "the file would have ", size,
                  " bytes; the limit for GLB is 4 GiB");
    }
    bytes file(allocator_);
    if (!file.resize(static_cast<std::size_t>(size))) return out_of_memory();
    std::uint8_t* at = file.data();
    const auto put_tag = [&](const char* tag) { put(at, load_little_endian<std::uint32_t>(tag)); };
    put_tag("glTF");
    put(at, std::uint32_t{2});
    put(at, static_cast<std::uint32_t>(size));
    put(at, static_cast<std::uint32_t>(json_bytes));
    put_tag("JSON");
    std::memcpy(at, json.data(), json.size());
    at += json.size();
    for (std::size_t i = json.size(); i < json_bytes; ++i) put(at, ' ');
    if (data_bytes == 0) return file;
    put(at, static_cast<std::uint32_t>(data_bytes));
    put_tag("BIN");  // With its final zero.
    for (const model_part& part : parts_) put_part(at, part);
    return file;
  }

  mesh_view<Vec> mesh_;
  span<const model_part> parts_;
  Alloc allocator_;
  text_writer<Alloc> json_;
};

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// A valid mesh as a GLB of one node, rounded to `float`. Without triangles it is drawn as points.
/// The axes are kept; glTF takes Y as up. The file may be up to 4 GiB long.
template <class Vec, class Alloc = default_allocator<>>
result<buffer<std::uint8_t, Alloc>> encode_glb(const mesh_view<Vec>& mesh,
                                               const Alloc& allocator = Alloc()) {
  const model_part whole = detail::whole_part(mesh);
  return detail::glb_writer<Vec, Alloc>(mesh, {&whole, 1}, allocator).write();
}

/// The same with a node and a mesh for each part, both of its name; a part without points has only
/// the node. Bytes of a name that are not UTF-8 are taken as Latin-1. Materials are not written.
template <class Vec, class ModelAlloc, class Alloc = default_allocator<>>
result<buffer<std::uint8_t, Alloc>> encode_glb(const model<Vec, ModelAlloc>& source,
                                               const Alloc& allocator = Alloc()) {
  return detail::glb_writer<vector_t<Vec>, Alloc>(source.mesh(), source.parts(), allocator).write();
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
