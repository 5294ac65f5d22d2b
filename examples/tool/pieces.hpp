// bake's convex colliders, --pieces and --fit, and the names by which engines know them.
#pragma once

#include <collidra/solid/convex_hull.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "command.hpp"
#include "fit.hpp"
#include "input.hpp"
#include "output.hpp"

namespace tool {

enum class engine { unreal, godot };

struct convex_request {
  std::optional<std::size_t> max_pieces, max_points;
  double tolerance = 0;
  bool encloses_source = false;
  std::optional<primitive> fit;
  std::optional<engine> names;
  std::string file_name;  ///< Names the result, unless the model is one object with a name.
};

std::vector<option> convex_options();

/// Returns what is wrong, if anything.
std::string take_convex_request(const arguments& given, convex_request& wanted);

/// An object for each piece, with points of its own. `kind` is Unreal's prefix for them.
collidra::result<model> pieces_model(const model& source, const convex_request& wanted,
                                     collidra::span<const collidra::convex_hull<point>> pieces,
                                     const std::string& kind = "UCX");

/// Makes what --pieces or --fit asks for.
collidra::result<model> make_convex(const model& source, const convex_request& wanted,
                                    notes& report);

/// The same objects, named so that Godot makes each a collider of triangles.
collidra::result<model> named_as_triangles(const model& source, const convex_request& wanted);

/// Whether Unreal takes an object of this name as a collider.
bool is_unreal_collider(const collidra::model_part& part);

}  // namespace tool
