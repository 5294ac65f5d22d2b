// Which versions and extensions of glTF can be read.
#pragma once

#include <cstdint>
#include <string_view>

#include "../text/text.hpp"
#include "document.hpp"

namespace collidra::detail {

/// How the names start of the extensions that we read, or that leave the triangles alone.
inline constexpr const char* harmless_gltf_extensions[] = {
    "KHR_mesh_quantization", "EXT_mesh_gpu_instancing",
    "KHR_materials_",        "KHR_texture_",
    "EXT_texture_",          "KHR_lights_",
    "KHR_node_visibility",   "KHR_implicit_shapes",
    "KHR_physics_",          "OMI_physics_"};

inline namespace COLLIDRA_ISA {

inline bool require_gltf_2(gltf_document& document) {
  const json_value asset = document.root()["asset"];
  const json_value version = asset["version"], least = asset["minVersion"];
  // glTF 1 has objects where glTF 2 has arrays, and may omit its version or give it as a number.
  if (version.text().empty() && document.root()["meshes"].kind() == json_kind::object) {
    return document.refuse(errc::unsupported_format, asset,
                           "this is glTF 1.0; only glTF 2.0 is read");
  }
  if (!asset) return document.refuse(errc::unknown_format, asset, "this JSON has no glTF 'asset'");
  const std::string_view name = document.text(document.required(version));
  if (name != "2" && !starts_with(name, "2.")) {
    return document.refuse(errc::unsupported_format, version, "this is glTF ", name.substr(0, 20),
                           "; only glTF 2.0 is read");
  }
  if (least && document.text(least) != "2.0") {
    return document.refuse(errc::unsupported_format, least, "the file needs glTF ",
                           least.text().substr(0, 20), "; only glTF 2.0 is read");
  }
  return document.ok();
}

inline bool refuse_gltf_extension(gltf_document& document, const json_value& where,
                                  std::string_view name) {
  return document.refuse(errc::unsupported_format, where, "the file needs ", name.substr(0, 80),
                         ", which is not supported; export it without that extension");
}

/// Fails if `owner` has this extension. For where the data that it replaces is missing.
inline bool require_no_extension(gltf_document& document, const json_value& owner,
                                 const char* name) {
  const json_value extension = owner["extensions"][name];
  return !extension || refuse_gltf_extension(document, extension, name);
}

inline bool require_known_extensions(gltf_document& document) {
  const json_value names = document.list("extensionsRequired");
  for (std::uint32_t i = 0; i < names.size(); ++i) {
    const std::string_view name = document.text(names.at(i));
    bool is_harmless = false;
    for (const std::string_view start : harmless_gltf_extensions) {
      is_harmless = is_harmless || starts_with(name, start);
    }
    if (!is_harmless) return refuse_gltf_extension(document, names.at(i), name);
  }
  return document.ok();
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
