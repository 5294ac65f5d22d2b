// Reads a model in any of our formats from bytes in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "../core/result.hpp"
#include "b3collider.hpp"
#include "detail/ase/reader.hpp"
#include "detail/dat/reader.hpp"
#include "detail/foreign_formats.hpp"
#include "detail/gltf/reader.hpp"
#include "detail/nnl/model.hpp"
#include "detail/obj/reader.hpp"
#include "detail/ply/reader.hpp"
#include "detail/stl/reader.hpp"
#include "detail/text/text.hpp"
#include "model.hpp"
#include "read_options.hpp"

namespace collidra {
namespace detail {
inline namespace COLLIDRA_ISA {

/// A collider is one part without a name.
template <class Vec, class Alloc>
result<void> read_collider_model(std::string_view bytes, model_data<Vec, Alloc>& out) {
  auto mesh = decode_collider<Vec>(bytes.data(), bytes.size(), out.parts.get_allocator());
  if (!mesh) return mesh.error();
  out.mesh = std::move(*mesh);
  if (!out.parts.push_back(whole_part(out.mesh.mesh()))) return out_of_memory();
  return {};
}

/// The error for a file that no reader recognises. `text` is what `bytes` decode to, if anything.
inline error unreadable(std::string_view bytes, const result<std::string_view>& text) {
  constexpr const char* readable =
      "; the readable formats are glTF, GLB, ASE, OBJ, STL, PLY, DAT, NNL and b3collider";
  const char* name = foreign_format_of(bytes);
  if (name == nullptr && text) name = foreign_format_of(*text);
  if (name != nullptr) return fail(errc::unsupported_format, nowhere, "this is ", name, readable);
  if (!text) return text.error();
  if (text->empty()) return fail(errc::unknown_format, nowhere, "the file is empty");
  return fail(errc::unknown_format, nowhere, "the format is not recognised", readable);
}

/// Detects the format, trying the most reliable signatures first.
template <class Vec, class Alloc>
result<model_format> read_any_format(std::string_view bytes, const read_options& options,
                                     model_data<Vec, Alloc>& out) {
  const auto as = [](model_format format, const result<void>& done) -> result<model_format> {
    if (!done) return done.error();
    return format;
  };
  if (is_collider(bytes.data(), bytes.size())) {
    return as(model_format::b3collider, read_collider_model(bytes, out));
  }
  if (is_nnl(bytes)) return as(model_format::nnl, read_nnl_model(bytes, out));
  if (is_whole_binary_stl(bytes)) return as(model_format::stl, read_binary_stl(bytes, out));
  if (is_glb(bytes)) return as(model_format::glb, read_gltf(split_glb(bytes), options, out));
  if (is_ply(bytes)) return as(model_format::ply, read_ply(bytes, out));

  buffer<char, Alloc> storage(out.parts.get_allocator());
  const auto text = decode_text(bytes, storage);
  if (text) {
    if (is_text_gltf(*text))
      return as(model_format::gltf, read_gltf(text_gltf_file(bytes, *text), options, out));
    if (is_ply(*text)) return as(model_format::ply, read_ply(*text, out));
    if (is_ase(*text)) return as(model_format::ase, ase_reader<Vec, Alloc>(*text, out).read());
    if (is_text_model(*text)) return as(model_format::dat, read_text_model(*text, out));
    if (is_text_stl(*text)) return as(model_format::stl, read_text_stl(*text, out));
    if (is_obj(*text))
      return as(model_format::obj, obj_reader<Vec, Alloc>(*text, out).read(options));
  }
  const error cause = unreadable(bytes, text);
  if (cause.code == errc::unsupported_format || !resembles_binary_stl(bytes)) return cause;
  return as(model_format::stl, read_binary_stl(bytes, out));
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Reads a file of any `model_format`, told apart by content. A damaged file is an error with its
/// line or byte, never a smaller mesh; a file known to be whole but without triangles is an empty
/// model. Text may be up to 2 GiB long, and its blocks 256 deep. A glTF's default scene is
/// flattened, with a part for each placed mesh.
template <class Vec = vec3<float>, class Alloc = default_allocator<>>
result<model<Vec, Alloc>> read_model(const void* data, std::size_t size,
                                     const read_options& options,
                                     const Alloc& allocator = Alloc()) {
  COLLIDRA_ASSERT(data != nullptr || size == 0);
  const std::string_view bytes(static_cast<const char*>(data), size);
  detail::model_data<Vec, Alloc> contents(allocator);
  const auto format = detail::read_any_format(bytes, options, contents);
  if (!format) return format.error();
  return detail::private_access::make<model<Vec, Alloc>>(*format, std::move(contents));
}

/// The same, with the default options.
template <class Vec = vec3<float>, class Alloc = default_allocator<>,
          std::enable_if_t<!std::is_same_v<Alloc, read_options>, int> = 0>
result<model<Vec, Alloc>> read_model(const void* data, std::size_t size,
                                     const Alloc& allocator = Alloc()) {
  return read_model<Vec, Alloc>(data, size, read_options{}, allocator);
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
