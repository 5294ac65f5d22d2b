// A collider as `view` draws it over a model: a colour for each piece, and lines on its creases.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "input.hpp"

namespace tool {

struct overlay {
  model collider;
  std::vector<std::size_t> pieces;           ///< For each triangle, the number of its shell.
  std::vector<std::array<bool, 3>> creases;  ///< For each triangle, by each edge's first corner.
};

/// Of a file made for Unreal, it leaves out the visible mesh.
collidra::result<overlay> read_overlay(const std::string& path);

}  // namespace tool
