// The ASE statements that we act on, and the block that each belongs in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../text/text.hpp"
#include "scanner.hpp"

namespace collidra::detail {

/// A kind of statement, and so of the block that it opens. The file itself counts as a `group`.
enum class ase_key : std::uint8_t {
  unknown,
  other_top_level,
  group,
  material_list,
  material_count,
  material,
  sub_material,
  slot_count,
  material_name,
  diffuse_map,
  bitmap,
  object,
  object_name,
  material_ref,
  animation,
  mesh,
  point_count,
  face_count,
  texture_point_count,
  texture_face_count,
  point_list,
  face_list,
  texture_point_list,
  texture_face_list,
  point,
  face,
  face_material,
  texture_point,
  texture_face,
};

/// What a statement does outside the block that it belongs in.
enum class ase_stray : std::uint8_t {
  ignored,      ///< It means something else there, as NODE_NAME does in NODE_TM.
  refused,      ///< Skipping it would lose geometry.
  ends_blocks,  ///< Some exporters forget a closing brace before it.
};

struct ase_keyword {
  std::string_view spelling;
  ase_key key;
  ase_key parent;
  ase_stray stray = ase_stray::ignored;
};

/// The number of leading keywords that make up nearly all of a large file.
inline constexpr std::size_t frequent_ase_keywords = 8;

// A literal gives its length, which the compiler would otherwise count letter by letter.
using namespace std::string_view_literals;

inline constexpr ase_keyword ase_keywords[] = {
    {"*MESH_FACE"sv, ase_key::face, ase_key::face_list, ase_stray::refused},
    {"*MESH_MTLID"sv, ase_key::face_material, ase_key::face_list},
    {"*MESH_SMOOTHING"sv, ase_key::unknown, ase_key::face_list},
    {"*MESH_VERTEXNORMAL"sv, ase_key::unknown, ase_key::unknown},
    {"*MESH_FACENORMAL"sv, ase_key::unknown, ase_key::unknown},
    {"*MESH_VERTEX"sv, ase_key::point, ase_key::point_list, ase_stray::refused},
    {"*MESH_TFACE"sv, ase_key::texture_face, ase_key::texture_face_list},
    {"*MESH_TVERT"sv, ase_key::texture_point, ase_key::texture_point_list},
    {"*MESH_VERTEX_LIST"sv, ase_key::point_list, ase_key::mesh, ase_stray::refused},
    {"*MESH_FACE_LIST"sv, ase_key::face_list, ase_key::mesh, ase_stray::refused},
    {"*MESH_TVERTLIST"sv, ase_key::texture_point_list, ase_key::mesh},
    {"*MESH_TFACELIST"sv, ase_key::texture_face_list, ase_key::mesh},
    {"*MESH_NUMVERTEX"sv, ase_key::point_count, ase_key::mesh},
    {"*MESH_NUMFACES"sv, ase_key::face_count, ase_key::mesh},
    {"*MESH_NUMTVERTEX"sv, ase_key::texture_point_count, ase_key::mesh},
    {"*MESH_NUMTVFACES"sv, ase_key::texture_face_count, ase_key::mesh},
    {"*MESH"sv, ase_key::mesh, ase_key::object, ase_stray::refused},
    {"*MESH_ANIMATION"sv, ase_key::animation, ase_key::object},
    {"*NODE_NAME"sv, ase_key::object_name, ase_key::object},
    {"*MATERIAL_REF"sv, ase_key::material_ref, ase_key::object},
    {"*MATERIAL_COUNT"sv, ase_key::material_count, ase_key::material_list},
    {"*MATERIAL"sv, ase_key::material, ase_key::material_list, ase_stray::ends_blocks},
    {"*SUBMATERIAL"sv, ase_key::sub_material, ase_key::material},
    {"*NUMSUBMTLS"sv, ase_key::slot_count, ase_key::material},
    {"*MATERIAL_NAME"sv, ase_key::material_name, ase_key::material},
    {"*MAP_DIFFUSE"sv, ase_key::diffuse_map, ase_key::material},
    {"*BITMAP"sv, ase_key::bitmap, ase_key::diffuse_map},
    {"*GEOMOBJECT"sv, ase_key::object, ase_key::group, ase_stray::ends_blocks},
    {"*GROUP"sv, ase_key::group, ase_key::group, ase_stray::ends_blocks},
    {"*MATERIAL_LIST"sv, ase_key::material_list, ase_key::group, ase_stray::ends_blocks},
    {"*HELPEROBJECT"sv, ase_key::other_top_level, ase_key::group, ase_stray::ends_blocks},
    {"*SHAPEOBJECT"sv, ase_key::other_top_level, ase_key::group, ase_stray::ends_blocks},
    {"*LIGHTOBJECT"sv, ase_key::other_top_level, ase_key::group, ase_stray::ends_blocks},
    {"*CAMERAOBJECT"sv, ase_key::other_top_level, ase_key::group, ase_stray::ends_blocks},
    {"*SCENE"sv, ase_key::other_top_level, ase_key::group},
    {"*COMMENT"sv, ase_key::unknown, ase_key::group},
    {"*3DSMAX_ASCIIEXPORT"sv, ase_key::unknown, ase_key::group},
};

inline constexpr ase_keyword unknown_ase_keyword = {"", ase_key::unknown, ase_key::unknown};

inline namespace COLLIDRA_ISA {

inline const ase_keyword& find_ase_keyword(std::string_view word) {
  for (const ase_keyword& keyword : ase_keywords) {
    if (spells(word, keyword.spelling)) return keyword;
  }
  return unknown_ase_keyword;
}

/// Takes the keyword that `in` is at. The frequent ones are tried first as exporters spell them,
/// each as a constant, which compiles to a few wide comparisons.
template <std::size_t Index = 0>
COLLIDRA_INLINE const ase_keyword& take_ase_keyword(ase_scanner& in) {
  if constexpr (Index == frequent_ase_keywords) {
    return find_ase_keyword(in.take_token());
  } else {
    constexpr std::string_view spelling = ase_keywords[Index].spelling;
    return in.take_exactly(spelling) ? ase_keywords[Index] : take_ase_keyword<Index + 1>(in);
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
