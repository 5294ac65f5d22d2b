#include "pieces.hpp"

#include <collidra/format/edit_model.hpp>
#include <collidra/generate/decompose.hpp>
#include <collidra/query/point/winding_number.hpp>
#include <collidra/spatial/bvh.hpp>
#include <collidra/threads.hpp>

#include <algorithm>
#include <cstdint>

#include "progress.hpp"
#include "text.hpp"
#include "values.hpp"

namespace tool {
namespace {

std::string stem_of(const std::string& path) {
  const std::string name = path.substr(path.find_last_of("/\\") + 1);
  const std::size_t dot = name.rfind('.');
  return dot == 0 ? name : name.substr(0, dot);
}

std::string name_of(const model& source, const convex_request& wanted) {
  const auto parts = source.parts();
  return parts.size() == 1 && !parts[0].name.empty() ? std::string(parts[0].name)
                                                     : wanted.file_name;
}

collidra::result<model> with_names(const collidra::mesh_view<point>& mesh,
                                   std::vector<collidra::model_part> parts,
                                   const std::vector<std::string>& names) {
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].name = names[i];
  return collidra::make_model(mesh, parts);
}

/// Whether a piece's middle counts as solid, though no closed, outward surface surrounds it.
collidra::result<bool> fills_a_room(const model& source,
                                    collidra::span<const collidra::convex_hull<point>> pieces) {
  const auto tree = collidra::build_bvh(source.mesh());
  if (!tree) return tree.error();
  const auto solid = collidra::build_winding_solid(*tree);
  if (!solid) return solid.error();
  return std::any_of(pieces.begin(), pieces.end(), [&](const auto& piece) {
    wide_point sum{};
    for (const point& corner : piece.points()) sum = sum + widened(corner);
    const point middle = narrowed(sum / static_cast<double>(piece.points().size()));
    const double winding = collidra::winding_number(*solid, middle).value_or(0);
    return winding <= -0.5 || (winding >= 0.5 && winding < 0.95);
  });
}

collidra::result<model> decomposed(const model& source, const convex_request& wanted,
                                   notes& report) {
  const progress_meter meter{"decomposing"};
  const collidra::thread_runner threads;
  collidra::decompose_options options;
  options.max_pieces = *wanted.max_pieces;
  options.max_points = wanted.max_points.value_or(options.max_points);
  options.tolerance = wanted.tolerance;
  options.encloses_source = wanted.encloses_source;
  options.threads = threads;
  options.progress = meter;
  const auto made = collidra::decompose(source.mesh(), options);
  if (!made) return made.error();

  std::size_t most_points = 0;
  for (const auto& piece : made->pieces()) {
    most_points = std::max(most_points, piece.points().size());
  }
  report.push_back(counted(made->pieces().size(), "convex piece") + " of up to " +
                   counted(most_points, "point"));
  report.push_back("error " + rounded_text(made->distance()) + ": they stand out by about " +
                   rounded_text(made->excess()) + " and fall short by about " +
                   rounded_text(made->missing()));
  if (wanted.tolerance > 0 && made->distance() > wanted.tolerance) {
    std::string advice;
    if (made->pieces().size() == options.max_pieces) advice = "; allow more --pieces";
    if (most_points == options.max_points)
      advice += advice.empty() ? "; allow more --max-points" : " or --max-points";
    report.push_back("the tolerance was not reached" + advice);
  }
  const auto is_filled = fills_a_room(source, made->pieces());
  if (!is_filled) return is_filled.error();
  if (*is_filled) {
    report.emplace_back(
        "the model is open or faces inward, and what it surrounds was taken as solid; "
        "a room or a bin needs walls with a thickness");
  }
  return pieces_model(source, wanted, made->pieces());
}

}  // namespace

std::vector<option> convex_options() {
  return {{"--pieces", "N", "Saves at most N convex pieces, and says how well they fit."},
          {"--tolerance", "DISTANCE", "Spends no more pieces than reach this error."},
          {"--enclose", "", "Makes the pieces hold all of the model."},
          {"--fit", "SHAPE", "Saves a tight box, sphere or capsule; best takes the smallest."},
          {"--names", "ENGINE", "OBJ and GLB: names colliders as unreal or godot expects."}};
}

std::string take_convex_request(const arguments& given, convex_request& wanted) {
  for (const std::string shape : {"--pieces", "--fit"}) {
    for (const std::string other : {"--fit", "--hull", "--simplify"}) {
      if (shape != other && given.has(shape) && given.has(other)) {
        return std::string(shape).append(" and ").append(other).append(" exclude each other");
      }
    }
  }
  for (const std::string name : {"--tolerance", "--enclose"}) {
    if (given.has(name) && !given.has("--pieces")) return name + " needs --pieces";
  }
  if (given.has("--pieces")) {
    wanted.max_pieces = parse_count(given.value("--pieces"), 1, 65536);
    if (!wanted.max_pieces) return "--pieces needs a whole number from 1 to 65536";
  }
  wanted.tolerance = parse_number(given.value("--tolerance", "0")).value_or(-1);
  if (wanted.tolerance < 0) return "--tolerance needs a distance, zero or more";
  wanted.encloses_source = given.has("--enclose");
  if (given.has("--fit")) {
    const auto shape = choice_of(given.value("--fit"), {"box", "sphere", "capsule", "best"});
    if (!shape) return "--fit needs box, sphere, capsule or best";
    wanted.fit = static_cast<primitive>(*shape);
  }
  if (given.has("--names")) {
    const auto chosen = choice_of(given.value("--names"), {"unreal", "godot"});
    if (!chosen) return "--names needs unreal or godot";
    wanted.names = static_cast<engine>(*chosen);
  }
  if (wanted.names == engine::unreal && !wanted.max_pieces && !wanted.fit && !given.has("--hull")) {
    return "--names unreal needs --pieces, --fit or --hull";
  }
  wanted.file_name = stem_of(given.operands[0]);
  return {};
}

collidra::result<model> pieces_model(const model& source, const convex_request& wanted,
                                     collidra::span<const collidra::convex_hull<point>> pieces,
                                     const std::string& kind) {
  std::vector<point> points;
  std::vector<collidra::triangle_indices> triangles;
  std::vector<collidra::model_part> parts;
  std::vector<std::string> names;
  const auto add = [&](const collidra::mesh_view<point>& mesh, const std::string& name) {
    const auto count = [](std::size_t size) { return static_cast<std::uint32_t>(size); };
    const std::uint32_t first = count(points.size());
    parts.push_back({{},
                     count(triangles.size()),
                     count(mesh.triangle_count()),
                     first,
                     count(mesh.point_count())});
    names.push_back(name);
    for (std::size_t i = 0; i < mesh.point_count(); ++i) points.push_back(mesh.point(i));
    for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
      const auto [a, b, c] = mesh.triangle(id);
      triangles.push_back({first + a, first + b, first + c});
    }
  };
  const std::string name = name_of(source, wanted);
  const bool is_unreal = wanted.names == engine::unreal;
  // Unreal gives its colliders to the visible mesh of their name, in the same file.
  if (is_unreal && source.mesh().triangle_count() != 0) add(source.mesh(), name);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    std::string full = is_unreal ? kind + '_' : "";
    full.append(name).append(i < 10 ? "_0" : "_").append(std::to_string(i));
    add(pieces[i].mesh(), wanted.names == engine::godot ? full + "-convcolonly" : full);
  }
  return with_names(collidra::view_mesh(points, triangles), parts, names);
}

collidra::result<model> make_convex(const model& source, const convex_request& wanted,
                                    notes& report) {
  if (!wanted.fit) return decomposed(source, wanted, report);
  const auto fitted = fit_primitive(source.mesh(), *wanted.fit, report);
  if (!fitted) return fitted.error();
  constexpr const char* kinds[] = {"UBX", "USP", "UCP"};
  return pieces_model(source, wanted, {&fitted->hull, 1}, kinds[static_cast<int>(fitted->kind)]);
}

collidra::result<model> named_as_triangles(const model& source, const convex_request& wanted) {
  std::vector<std::string> names;
  for (const collidra::model_part& part : source.parts()) {
    names.push_back(part.name.empty() ? wanted.file_name : std::string(part.name));
    if (!matches_glob("*-colonly", names.back())) names.back() += "-colonly";
  }
  return with_names(source.mesh(), {source.parts().begin(), source.parts().end()}, names);
}

bool is_unreal_collider(const collidra::model_part& part) {
  const std::string_view start = part.name.substr(0, 4);
  return start == "UCX_" || start == "UBX_" || start == "USP_" || start == "UCP_";
}

}  // namespace tool
