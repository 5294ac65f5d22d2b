// collidra bake: a model to a saved collider, or to another format.
#include <string>
#include <vector>

#include "command.hpp"
#include "edits.hpp"
#include "encode.hpp"
#include "input.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace tool {
namespace {

/// Of the text formats, only OBJ is refused for having no triangles.
collidra::error with_advice(const collidra::error& cause, const collidra::read_options& reading) {
  const bool lacks_faces = cause.code == collidra::errc::no_triangles &&
                           cause.where.unit == collidra::position_unit::line;
  if (!lacks_faces || reading.allow_obj_without_faces) return cause;
  return {cause.code, {}, cause.message(), " (if it is a point cloud, --hull reads it)"};
}

exit_status bake(const arguments& given) {
  output to;
  encoding how;
  edits wanted;
  std::string problem = take_output(given, to);
  if (problem.empty()) problem = take_encoding(given, how);
  if (problem.empty()) problem = take_edits(given, wanted);
  if (!problem.empty()) return wrong_usage(problem);

  const std::string& from = given.operands[0];
  collidra::read_options reading;
  reading.allow_obj_without_faces = wanted.hull_points || wanted.convex.fit;
  reading.keep_gltf_points = reading.allow_obj_without_faces;
  auto source = read_input(from, reading);
  if (!source) return refuse(from, with_advice(source.error(), reading));
  // No triangle uses the points of a cloud, but its hull or fit does.
  if (wanted.cleaning && reading.allow_obj_without_faces &&
      source->model.mesh().triangle_count() == 0) {
    wanted.cleaning->drop_unused_points = false;
  }
  notes report;
  if (const auto made = make_edits(wanted, source->model, report); !made) {
    return refuse(from, made.error());
  }
  show_progress("encoding");
  const encoded bytes = encode(*source, wanted, how, report);
  if (!bytes) return refuse(from, bytes.error());
  return save(to, *bytes, report);
}

}  // namespace

command bake_command() {
  std::vector<option> options = {replace_option()};
  for (const option& each : edit_options()) options.push_back(each);
  for (const option& each : convex_options()) options.push_back(each);
  for (const option& each : encoding_options()) options.push_back(each);
  return {"bake",
          {"IN", "OUT"},
          "Saves the model IN (glTF, GLB, PLY, OBJ, STL, ASE, dat, NNL or b3collider) as OUT.",
          options,
          {"collidra bake level.ase level.b3collider",
           "collidra bake level.ase level.b3collider --replace \"$old_digest\"",
           "collidra bake rock.stl rock.b3collider --hull --max-points 32",
           "collidra bake mug.glb mug_collision.glb --pieces 16 --names unreal",
           "collidra bake crate.obj crate.b3collider --fit best",
           "collidra bake house.obj house.b3collider --object 'UCX_*' --weld 0.001 --clean",
           "collidra bake level.ase level.nnl --axes x,z,-y --flags 'fence*=wood+pass_camera'",
           "collidra bake scan.ply scan.b3collider --hull",
           "collidra bake level.ase level.glb --axes x,z,-y",
           "collidra bake level.b3collider level.obj"},
          bake};
}

}  // namespace tool
