#include "encode.hpp"

#include <collidra/format/b3collider.hpp>
#include <collidra/format/glb_writer.hpp>
#include <collidra/format/nnl.hpp>
#include <collidra/format/obj_writer.hpp>
#include <collidra/format/ply_writer.hpp>
#include <collidra/format/stl_writer.hpp>
#include <collidra/format/text_model.hpp>
#include <collidra/geometry/clean.hpp>

#include <optional>
#include <utility>

#include "text.hpp"
#include "values.hpp"

namespace tool {
namespace {

using collidra::model_format;

std::string take_format(const arguments& given, encoding& how) {
  const std::string& path = given.operands[1];
  const std::string name = lower_case(given.value("--format", extension_of(path)));
  for (const model_format format :
       {model_format::b3collider, model_format::nnl, model_format::obj, model_format::stl,
        model_format::dat, model_format::glb, model_format::ply}) {
    if (name != collidra::format_name(format)) continue;
    how.format = format;
    return {};
  }
  const std::string writable = "b3collider, nnl, obj, stl, dat, glb or ply";
  if (given.has("--format")) return "--format needs " + writable;
  // A collider may have any name, but must not pass itself off as something else.
  const bool misleads = choice_of(name, {"ase", "fbx", "gltf", "png"}).has_value();
  return misleads ? path + ": bake writes only " + writable : "";
}

std::string take_nnl_options(const arguments& given, encoding& how) {
  for (const std::string name : {"--shift", "--no-auto-walls", "--flags", "--flags-from-names"}) {
    if (!given.has(name)) continue;
    if (how.format != model_format::nnl) return name + " needs NNL output";
    how.has_nnl_options = true;
  }
  if (given.has("--shift")) {
    const auto shift = parse_count(given.value("--shift"), 0, 31);
    if (!shift) return "--shift needs a whole number from 0 to 31";
    how.nnl.shift = static_cast<std::uint32_t>(*shift);
  }
  how.nnl.auto_walls = !given.has("--no-auto-walls");
  how.reads_flags_from_names = given.has("--flags-from-names");
  for (const std::string& rule : given.values("--flags")) {
    const std::size_t equals = rule.rfind('=');
    if (equals == std::string::npos) return "--flags needs GLOB=FLAGS, such as 'pond*=water'";
    const auto flags = collidra::parse_nnl_flags(rule.substr(equals + 1));
    if (!flags) return std::string("--flags: ") + flags.error().message();
    how.flag_rules.push_back({rule.substr(0, equals), *flags});
  }
  return {};
}

void note_counts(const collidra::mesh_view<point>& mesh, notes& report) {
  report.insert(report.begin(), counted(mesh.point_count(), "point") + ", " +
                                    counted(mesh.triangle_count(), "triangle"));
}

/// A collider forbids triangles that name a point twice. It has no objects, so after a weld those
/// that touch can share their points. Convex pieces never do.
encoded as_collider(const model& source, const edits& made, notes& report) {
  collidra::clean_options steps;
  steps.drop_collapsed = true;
  if (made.cleaning && made.cleaning->weld_distance && !made.convex.max_pieces)
    steps.weld_distance = 0;
  auto cleaned = collidra::clean_mesh(source.mesh(), steps);
  if (!cleaned) return cleaned.error();
  if (const std::size_t joined = std::exchange(cleaned->report.welded_points, 0U)) {
    report.push_back("joined objects at " + counted(joined, "point"));
  }
  note_cleaning(cleaned->report, report);
  const auto mesh = cleaned->mesh();
  // Points alone are a valid collider, but a mesh must not turn into one by losing its triangles.
  if (mesh.triangle_count() == 0 && source.mesh().triangle_count() != 0) {
    return collidra::error(collidra::errc::no_triangles, {}, "no triangle is left; ",
                           report.back());
  }
  note_counts(mesh, report);
  return collidra::encode_collider(mesh);
}

encoded as_level(const collidra::nnl_level<point>& level, notes& report) {
  note_counts(level.mesh(), report);
  std::size_t walls = 0;
  for (const collidra::nnl_face& face : level.faces) walls += face.flags.push_back ? 1 : 0;
  const auto [x, y, z] = level.dimensions;
  report.push_back(std::to_string(x) + 'x' + std::to_string(y) + 'x' + std::to_string(z) +
                   " cells at shift " + std::to_string(level.shift) + ", " +
                   counted(walls, "wall triangle") + ", " +
                   counted(level.edges.size(), "wall edge"));
  return collidra::encode_nnl(level);
}

encoded as_new_level(const input& source, const encoding& how, notes& report) {
  for (const flag_rule& rule : how.flag_rules) {
    if (const auto found = require_match(source.model, rule.glob); !found) return found.error();
  }
  std::size_t unflagged = 0;
  const auto flags_of = [&](const collidra::model_part& part) {
    const auto named = collidra::parse_nnl_flags(part.name);
    std::optional<collidra::nnl_flags> flags;
    if (named && (source.level || how.reads_flags_from_names)) flags = *named;
    for (const flag_rule& rule : how.flag_rules) {
      if (matches_glob(rule.glob, part.name)) flags = rule.flags;
    }
    if (!flags) ++unflagged;
    return flags.value_or(collidra::nnl_flags{});
  };
  const auto level = collidra::build_nnl(source.model, flags_of, how.nnl);
  if (!level) return level.error();
  if (how.reads_flags_from_names && unflagged != 0) {
    report.push_back("found no flags in the name of " + counted(unflagged, "object") +
                     ", left unset");
  }
  return as_level(*level, report);
}

}  // namespace

std::vector<option> encoding_options() {
  return {
      {"--format", "NAME", "b3collider, nnl, obj, stl, dat, glb or ply; else OUT's extension."},
      {"--text", "", "STL: writes text rather than binary."},
      {"--shift", "N", "NNL: a cell's side is 2 to this power. The default is 5."},
      {"--no-auto-walls", "", "NNL: does not flag walls and ceilings by their slope."},
      {"--flags", "GLOB=FLAGS", "NNL: flags for the objects of this name. May be repeated.", true},
      {"--flags-from-names", "", "NNL: an object named like wood+shadow gets those flags."}};
}

std::string take_encoding(const arguments& given, encoding& how) {
  if (std::string problem = take_format(given, how); !problem.empty()) return problem;
  how.is_text_stl = given.has("--text");
  if (how.is_text_stl && how.format != model_format::stl) return "--text needs STL output";
  const bool has_names = how.format == model_format::obj || how.format == model_format::glb;
  if (given.has("--names") && !has_names) return "--names needs OBJ or GLB output";
  if (given.has("--pieces") && how.format == model_format::stl)
    return "STL cannot keep --pieces apart";
  return take_nnl_options(given, how);
}

encoded encode(const input& source, const edits& made, const encoding& how, notes& report) {
  const bool is_level = how.format == model_format::nnl;
  if (is_level && source.level && made.empty() && !how.has_nnl_options) {
    return as_level(*source.level, report);
  }
  if (source.level && !source.level->edges.empty()) {
    report.push_back("dropped " + counted(source.level->edges.size(), "wall edge") +
                     ": only an unchanged NNL level keeps them");
  }
  // A collider may be points alone, but a whole scan is hardly ever meant to be one.
  const bool keeps_points =
      how.format == model_format::b3collider && source.model.format() != model_format::ply;
  const auto mesh = source.model.mesh();
  if (mesh.triangle_count() == 0 && !keeps_points) {
    return collidra::error(collidra::errc::no_triangles, {},
                           "there are no triangles to write (--hull makes them from points)");
  }
  if (is_level) return as_new_level(source, how, report);
  if (how.format == model_format::b3collider) return as_collider(source.model, made, report);

  note_counts(mesh, report);
  if (how.format == model_format::glb) return collidra::encode_glb(source.model);
  if (how.format == model_format::ply) return collidra::encode_ply(source.model);
  if (how.format == model_format::obj) return collidra::encode_obj(source.model);
  if (how.format == model_format::dat) return collidra::encode_text_model(source.model);
  collidra::stl_options stl;
  if (how.is_text_stl) stl.encoding = collidra::stl_encoding::text;
  return collidra::encode_stl(source.model, stl);
}

}  // namespace tool
