// The bytes of buffers and buffer views. A buffer is opened when it is first needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "../../../core/buffer.hpp"
#include "../../../core/span.hpp"
#include "../../read_options.hpp"
#include "document.hpp"
#include "support.hpp"
#include "uri.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

struct gltf_view {
  span<const std::uint8_t> bytes;
  std::uint64_t stride = 0;  ///< 0 if its elements are packed.
};

template <class Alloc>
class gltf_buffers {
  using bytes = span<const std::uint8_t>;

public:
  gltf_buffers(gltf_document& document, std::string_view binary_chunk, const buffer_source& source,
               const Alloc& allocator)
      : document_(document),
        binary_chunk_(reinterpret_cast<const std::uint8_t*>(binary_chunk.data()),
                      binary_chunk.size()),
        source_(source),
        opened_(allocator),
        decoded_(allocator) {}

  /// Empty after any error.
  gltf_view view(const json_value& index) {
    const auto [value, number] = document_.item("bufferViews", index);
    const std::uint64_t first = document_.whole_or(value["byteOffset"], 0);
    const std::uint64_t length = document_.whole(value["byteLength"]);
    const std::uint64_t stride = document_.whole_or(value["byteStride"], 0);
    const bytes all = contents(document_.item("buffers", value["buffer"]), value);
    if (first + length > all.size()) {
      document_.refuse(errc::truncated, value, "buffer view ", number, " ends at byte ",
                       first + length, " of a buffer of ", all.size());
    }
    if (!document_.ok()) return {};
    return {{all.data() + static_cast<std::size_t>(first), static_cast<std::size_t>(length)},
            stride};
  }

private:
  bytes contents(const gltf_item& item, const json_value& view) {
    if (!document_.allocated(opened_.resize(document_.list("buffers").size()))) return {};
    bytes& kept = opened_[item.number];
    if (kept.data() != nullptr) return kept;
    const std::uint64_t length = document_.whole(item.value["byteLength"]);
    const bytes found = open(item, view);
    if (found.size() < length) {
      document_.refuse(errc::truncated, item.value, "buffer ", item.number, " has ", found.size(),
                       " of its ", length, " bytes");
    }
    if (document_.ok()) kept = {found.data(), static_cast<std::size_t>(length)};
    return kept;
  }

  bytes open(const gltf_item& item, const json_value& view) {
    const json_value uri = item.value["uri"];
    const std::string_view text = document_.text(uri);
    if (!document_.ok()) return {};
    if (uri) return spells(text.substr(0, 5), "DATA:") ? decode(uri, item.number) : fetch(uri);
    if (item.number == 0 && binary_chunk_.data() != nullptr) return binary_chunk_;
    require_no_extension(document_, view, "EXT_meshopt_compression");
    require_no_extension(document_, view, "KHR_meshopt_compression");
    document_.refuse(errc::not_found, item.value, "buffer ", item.number,
                     " has no 'uri', and is not the binary chunk of a GLB");
    return {};
  }

  bytes decode(const json_value& uri, std::uint32_t number) {
    const std::string_view text = uri.text();
    const std::size_t comma = text.find(',');
    std::size_t size = SIZE_MAX;
    if (comma != text.npos && comma >= 7 && spells(text.substr(comma - 7, 7), ";BASE64")) {
      const std::size_t room = base64_room(text.size() - comma);
      buffer<std::uint8_t, Alloc> out(decoded_.get_allocator());
      if (!document_.allocated(out.resize(room) && decoded_.push_back(std::move(out)))) return {};
      size = decode_base64(text.substr(comma + 1), decoded_.back().data());
    }
    if (size != SIZE_MAX) return {decoded_.back().data(), size};
    document_.refuse(errc::malformed, uri, "the data of buffer ", number, " is not base64");
    return {};
  }

  bytes fetch(const json_value& uri) {
    buffer<char, Alloc> decoded(decoded_.get_allocator());
    if (!document_.allocated(decoded.reserve(uri.text().size()))) return {};
    percent_decode(uri.text(), decoded);
    if (!normalize_relative_path(decoded)) {
      document_.refuse(errc::malformed, uri, "the buffer '", uri.text().substr(0, 100),
                       "' is not a relative path within the model's folder");
      return {};
    }
    const std::string_view path(decoded.data(), decoded.size());
    if (!source_) {
      document_.refuse(errc::not_found, uri, "the buffer '", path.substr(0, 100),
                       "' is a separate file: use load_model, or set read_options::buffers");
      return {};
    }
    const result<bytes> found = source_(path);
    if (found) return *found;
    document_.pass_on(found.error(), uri, path.substr(0, 100));
    return {};
  }

  gltf_document& document_;
  bytes binary_chunk_;
  buffer_source source_;
  buffer<bytes, Alloc> opened_;
  buffer<buffer<std::uint8_t, Alloc>, Alloc> decoded_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
