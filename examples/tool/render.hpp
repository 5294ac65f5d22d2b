// Drawing a mesh with rays.
#pragma once

#include <collidra/core/mesh_view.hpp>
#include <collidra/core/result.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "input.hpp"
#include "overlay.hpp"
#include "png.hpp"

namespace tool {

/// 0xRRGGBB, gamma-encoded.
using color = std::uint32_t;

enum class back_faces { plain, red, hidden };

struct picture_options {
  std::size_t width = 800, height = 600;
  wide_point up{};    ///< One of the axes.
  wide_point from{};  ///< From the model toward the camera. Not zero.
  back_faces backs = back_faces::plain;
};

/// An orthographic projection fitted to all the triangles, each in its entry of `colors`. Those of
/// `over`, which may be null, have the entries after the mesh's, and are translucent.
collidra::result<image> render(const collidra::mesh_view<point>& mesh,
                               const std::vector<color>& colors, const picture_options& options,
                               const overlay* over);

}  // namespace tool
