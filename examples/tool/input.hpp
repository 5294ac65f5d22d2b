// The file that a command works on.
#pragma once

#include <collidra/core/result.hpp>
#include <collidra/digest/sha256_digest.hpp>
#include <collidra/format/model.hpp>
#include <collidra/format/nnl_level.hpp>
#include <collidra/format/read_options.hpp>
#include <collidra/geometry/shapes.hpp>

#include <optional>
#include <string>

namespace tool {

/// Points are read as a collider stores them, so every command sees what `bake` would save.
using point = collidra::vec3<float>;
using model = collidra::model<point>;

/// Sums are made in `double`, so that no model is too large or too tiny to be reported.
using wide_point = collidra::vec3<double>;

inline wide_point widened(const point& p) { return {p.x, p.y, p.z}; }

inline point narrowed(const wide_point& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

struct input {
  tool::model model;
  collidra::sha256_digest digest;                   ///< Of the bytes that the model was read from.
  std::optional<collidra::nnl_level<point>> level;  ///< An NNL file holds more than its model.
};

/// Reads a file of any format, told by its content. A glTF's buffers come from its folder.
collidra::result<input> read_input(const std::string& path, collidra::read_options options = {});

/// Of the triangles, or failing those the points.
std::optional<collidra::aabb<point>> bounds_of(const collidra::mesh_view<point>& mesh);

}  // namespace tool
