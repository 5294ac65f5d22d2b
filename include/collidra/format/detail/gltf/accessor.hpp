// Typed arrays within buffers. Every range is checked when one is opened, so reading needs none.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/buffer.hpp"
#include "../../../core/detail/little_endian.hpp"
#include "../../../core/vec3.hpp"
#include "buffers.hpp"
#include "document.hpp"

namespace collidra::detail {

enum class gltf_component : std::uint16_t { i8 = 5120, u8, i16, u16, u32 = 5125, f32 };

struct gltf_type {
  const char* name;
  std::uint32_t components;
};

inline constexpr gltf_type gltf_scalar{"SCALAR", 1}, gltf_vec3{"VEC3", 3}, gltf_vec4{"VEC4", 4},
    gltf_mat4{"MAT4", 16};

/// The one element of every accessor without a buffer view.
inline constexpr std::uint8_t gltf_zeros[64] = {};

inline namespace COLLIDRA_ISA {

constexpr std::size_t size_in_bytes(gltf_component type) {
  return type <= gltf_component::u8 ? 1 : type <= gltf_component::u16 ? 2 : 4;
}

constexpr bool is_unsigned(gltf_component type) {
  return type == gltf_component::u8 || type == gltf_component::u16 || type == gltf_component::u32;
}

inline std::uint32_t load_unsigned(gltf_component type, const std::uint8_t* bytes) {
  if (type == gltf_component::u32) return load_little_endian<std::uint32_t>(bytes);
  return type == gltf_component::u16 ? load_little_endian<std::uint16_t>(bytes) : *bytes;
}

struct gltf_accessor {
  const std::uint8_t* data = gltf_zeros;
  std::size_t stride = 0, element_size = 0;
  std::uint32_t count = 0, number = 0;
  gltf_component component = gltf_component::u8;
  bool is_normalized = false;

  gltf_component sparse_component = gltf_component::u8;
  std::uint32_t sparse_count = 0;
  const std::uint8_t* sparse_indices = nullptr;
  const std::uint8_t* sparse_values = nullptr;

  bool has_data() const { return stride != 0 || sparse_count != 0; }
  bool is_packed() const { return stride == element_size && sparse_count == 0; }

  std::uint32_t sparse_index(std::uint32_t i) const {
    return load_unsigned(sparse_component, sparse_indices + i * size_in_bytes(sparse_component));
  }

  const std::uint8_t* element(std::uint32_t i) const {
    for (std::uint32_t first = 0, last = sparse_count; first < last;) {
      const std::uint32_t middle = first + (last - first) / 2, found = sparse_index(middle);
      if (found == i) return sparse_values + middle * element_size;
      if (found < i) {
        first = middle + 1;
      } else {
        last = middle;
      }
    }
    return data + i * stride;
  }

  /// Component `k` of an element.
  double value(const std::uint8_t* bytes, std::size_t k) const {
    const auto scaled = [&](double stored, double most) {
      return is_normalized ? maximum(stored / most, -1) : stored;
    };
    switch (component) {
      case gltf_component::i8: return scaled(load_little_endian<std::int8_t>(bytes + k), 127);
      case gltf_component::u8: return scaled(bytes[k], 255);
      case gltf_component::i16:
        return scaled(load_little_endian<std::int16_t>(bytes + 2 * k), 32767);
      case gltf_component::u16:
        return scaled(load_little_endian<std::uint16_t>(bytes + 2 * k), 65535);
      case gltf_component::u32:
        return scaled(load_little_endian<std::uint32_t>(bytes + 4 * k), UINT32_MAX);
      default: return double{load_little_endian<float>(bytes + 4 * k)};
    }
  }

  void read(std::uint32_t i, double* into, std::size_t components) const {
    const std::uint8_t* const bytes = element(i);
    for (std::size_t k = 0; k < components; ++k) into[k] = value(bytes, k);
  }

  dvec3 vector(std::uint32_t i) const {
    const std::uint8_t* const bytes = element(i);
    return {value(bytes, 0), value(bytes, 1), value(bytes, 2)};
  }
};

/// Opens each accessor once.
template <class Alloc>
class gltf_accessors {
public:
  gltf_accessors(gltf_document& document, gltf_buffers<Alloc>& buffers, const Alloc& allocator)
      : document_(document), buffers_(buffers), opened_(allocator) {}

  /// Null after any error. It stays at its address.
  const gltf_accessor* get(const json_value& index, const gltf_type& type) {
    const gltf_item item = document_.item("accessors", index);
    if (item.value["type"].text() != type.name) {
      document_.refuse(errc::malformed, item.value, "accessor ", item.number, " is used for '",
                       index.name(), "', so its type must be ", type.name);
    }
    if (!document_.allocated(opened_.resize(document_.list("accessors").size()))) return nullptr;
    gltf_accessor& kept = opened_[item.number];
    if (kept.element_size == 0) open(item, type, kept);
    return document_.ok() ? &kept : nullptr;
  }

  /// Of unsigned integers.
  const gltf_accessor* get_indices(const json_value& index, const gltf_type& type) {
    const gltf_accessor* const found = get(index, type);
    if (found == nullptr || is_unsigned(found->component)) return found;
    document_.refuse(errc::malformed, index, "accessor ", found->number, " is used for '",
                     index.name(), "', so it must hold unsigned integers");
    return nullptr;
  }

  /// Fails if `found` is null, or has another count than what it goes with.
  bool require_count(const gltf_accessor* found, std::uint32_t count, const json_value& index) {
    if (found == nullptr) return false;
    return found->count == count ||
           document_.refuse(errc::count_mismatch, index, "accessor ", found->number, " has ",
                            found->count, " elements, but '", index.name(), "' needs ", count);
  }

private:
  void open(const gltf_item& item, const gltf_type& type, gltf_accessor& out) {
    const json_value& value = item.value;
    out.number = item.number;
    out.component = component_of(value);
    out.element_size = type.components * size_in_bytes(out.component);
    out.is_normalized = value["normalized"].number() == 1;
    out.count = count_of(value);
    if (value["bufferView"]) {
      const gltf_view view = buffers_.view(value["bufferView"]);
      const std::uint64_t stride = view.stride != 0 ? view.stride : out.element_size;
      if (stride < out.element_size || stride > UINT16_MAX) {
        document_.refuse(errc::malformed, value, "accessor ", out.number, " has elements of ",
                         out.element_size, " bytes, but a stride of ", stride);
        return;
      }
      out.stride = static_cast<std::size_t>(stride);
      out.data = locate(value, view, out.count, out.stride, out.element_size, out.number);
    }
    if (const json_value sparse = document_.object(value["sparse"])) open_sparse(sparse, out);
  }

  void open_sparse(const json_value& sparse, gltf_accessor& out) {
    const auto packed = [&](const json_value& part, std::size_t size) {
      const gltf_view view = buffers_.view(part["bufferView"]);
      return locate(part, view, out.sparse_count, size, size, out.number);
    };
    out.sparse_count = count_of(sparse);
    out.sparse_component = component_of(sparse["indices"]);
    out.sparse_indices = packed(sparse["indices"], size_in_bytes(out.sparse_component));
    out.sparse_values = packed(sparse["values"], out.element_size);
    if (!is_unsigned(out.sparse_component)) {
      document_.refuse(errc::malformed, sparse, "the sparse indices of accessor ", out.number,
                       " are not unsigned integers");
    }
    document_.add_work(sparse, out.sparse_count);
    for (std::uint32_t i = 0; i < out.sparse_count && document_.ok(); ++i) {
      const std::uint32_t index = out.sparse_index(i);
      if (index < out.count && (i == 0 || index > out.sparse_index(i - 1))) continue;
      document_.refuse(errc::bad_index, sparse, "sparse index ", i, " of accessor ", out.number,
                       " is ", index, "; they must rise, and stay below ", out.count);
    }
  }

  /// The first element, if the last lies within the view.
  const std::uint8_t* locate(const json_value& owner, const gltf_view& view, std::uint64_t count,
                             std::size_t stride, std::size_t size, std::uint32_t number) {
    const std::uint64_t first = document_.whole_or(owner["byteOffset"], 0);
    const std::uint64_t end = first + (count == 0 ? 0 : (count - 1) * stride + size);
    if (end > view.bytes.size()) {
      document_.refuse(errc::truncated, owner, "accessor ", number, " ends at byte ", end,
                       " of a buffer view of ", view.bytes.size());
    }
    return document_.ok() ? view.bytes.data() + static_cast<std::size_t>(first) : nullptr;
  }

  std::uint32_t count_of(const json_value& owner) {
    const std::uint64_t count = document_.whole(owner["count"]);
    if (count <= UINT32_MAX) return static_cast<std::uint32_t>(count);
    document_.refuse(errc::limit_exceeded, owner, "an accessor has ", count,
                     " elements; the limit is ", UINT32_MAX);
    return 0;
  }

  gltf_component component_of(const json_value& owner) {
    const std::uint64_t code = document_.whole(owner["componentType"]);
    if (code >= 5120 && code <= 5126 && code != 5124) return static_cast<gltf_component>(code);
    document_.refuse(errc::malformed, owner, code, " is no 'componentType'");
    return gltf_component::u8;
  }

  gltf_document& document_;
  gltf_buffers<Alloc>& buffers_;
  buffer<gltf_accessor, Alloc> opened_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
