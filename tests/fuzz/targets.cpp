// The libFuzzer targets, one for each reader. They share a program, so that it is compiled once:
//   targets --reader=NAME [libFuzzer's options]   fuzzes a reader
//   targets --seed=FILE                           saves FILE here in every format that we write
#include <collidra/format/glb_writer.hpp>
#include <collidra/format/instanced_model.hpp>
#include <collidra/format/nnl.hpp>
#include <collidra/format/obj_writer.hpp>
#include <collidra/format/ply_writer.hpp>
#include <collidra/format/read_model.hpp>
#include <collidra/format/stl_writer.hpp>
#include <collidra/format/text_model.hpp>

#include <cmath>
#include <fstream>
#include <iterator>
#include <string>
#include <string_view>

#include "invariants.hpp"
#include "tree_target.hpp"

namespace fuzz {
namespace {

using collidra::model_format;
using encoding = collidra::result<collidra::buffer<std::uint8_t>>;

struct writer {
  model_format format;
  const char* seed_name;
  encoding (*encode)(const model&);
};

/// With cells that grow with the model, so that the grid stays small.
encoding encode_as_nnl(const model& source) {
  collidra::nnl_options options;
  for (std::size_t number = 0; number < source.mesh().point_count(); ++number) {
    const float reach = collidra::detail::max_abs(source.mesh().point(number));
    while (std::ldexp(2.0F, static_cast<int>(options.shift)) < reach) ++options.shift;
  }
  const auto level = collidra::build_nnl(source.mesh(), collidra::nnl_flags{}, options);
  if (!level) return level.error();
  return collidra::encode_nnl(*level);
}

constexpr writer writers[] = {
    {model_format::b3collider, "written.b3collider",
     [](const model& source) { return collidra::encode_collider(source.mesh()); }},
    {model_format::obj, "written.obj",
     [](const model& source) { return collidra::encode_obj(source); }},
    {model_format::stl, "binary.stl",
     [](const model& source) { return collidra::encode_stl(source); }},
    {model_format::stl, "text.stl",
     [](const model& source) {
       return collidra::encode_stl(source, {collidra::stl_encoding::text});
     }},
    {model_format::ply, "written.ply",
     [](const model& source) { return collidra::encode_ply(source); }},
    {model_format::glb, "written.glb",
     [](const model& source) { return collidra::encode_glb(source); }},
    {model_format::dat, "written.dat",
     [](const model& source) { return collidra::encode_text_model(source); }},
    {model_format::nnl, "written.nnl", encode_as_nnl},
};

std::string_view chosen_reader;

void require_round_trip(const model& source, const writer& out) {
  const encoding bytes = out.encode(source);
  if (!bytes) return require_clear(bytes.error(), 0);
  const auto again = collidra::read_model(bytes->data(), bytes->size());
  require(again.has_value(), again ? "" : again.error().message());
  require(again->format() == out.format, "a written file is known by its content");
  require_valid(*again);
  require(sorted_triangles(*again) == sorted_triangles(source), "triangles read back the same");
}

encoding rewritten_level(const std::uint8_t* data, std::size_t size) {
  const auto level = collidra::decode_nnl(data, size);
  require(level.has_value(), "a level decodes if it reads as a model, or if we wrote it");
  for (const point& place : level->points) static_cast<void>(level->cell_at(place));
  encoding bytes = collidra::encode_nnl(*level);
  require(bytes.has_value(), "a level that decodes can be encoded");
  return bytes;
}

/// A level holds more than its model: edges, normals and the grid.
void require_level_round_trip(const std::uint8_t* data, std::size_t size) {
  const encoding once = rewritten_level(data, size);
  const encoding twice = rewritten_level(once->data(), once->size());
  require(std::equal(once->begin(), once->end(), twice->begin(), twice->end()),
          "a level reads back the same");
}

void require_same_parts(const model& flat,
                        const collidra::result<collidra::instanced_model<point>>& shared) {
  // A mesh or a transform alone may be beyond `float`, though their product is not.
  if (!shared)
    return require(shared.error().code == collidra::errc::non_finite, shared.error().message());
  require(shared->placements().size() == flat.parts().size(), "each part has a placement");
  for (std::size_t i = 0; i < flat.parts().size(); ++i) {
    const auto mesh = shared->mesh(shared->placements()[i].mesh);
    require(mesh.triangle_count() == flat.parts()[i].triangle_count, "a placed mesh is its part");
    require(collidra::validate_mesh(mesh).has_value(), "a placed mesh is valid");
  }
}

void write_seeds(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string text(std::istreambuf_iterator<char>(file), {});
  const auto source = collidra::read_model(text.data(), text.size());
  require(source.has_value(), "the seed can be read");
  for (const writer& out : writers) {
    const encoding bytes = out.encode(*source);
    require(bytes.has_value(), "the seed can be written");
    std::ofstream(out.seed_name, std::ios::binary) << std::string(bytes->begin(), bytes->end());
  }
}

}  // namespace
}  // namespace fuzz

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer's
// interface.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (int i = 1; i < *count; ++i) {
    const std::string_view argument = (*arguments)[i];
    if (argument.substr(0, 9) == "--reader=") fuzz::chosen_reader = argument.substr(9);
    if (argument.substr(0, 7) == "--seed=") {
      fuzz::write_seeds(argument.data() + 7);
      std::exit(0);
    }
  }
  fuzz::require(!fuzz::chosen_reader.empty(), "--reader=NAME is given");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace fuzz;
  if (chosen_reader == "bvh") {
    open_and_query_tree(data, size);
    return 0;
  }
  // The input stands in for each of its external buffers.
  const auto itself = [&](std::string_view path) -> collidra::buffer_source::answer {
    const std::string enclosed = "/" + std::string(path) + "/";
    require(enclosed.find("/../") == enclosed.npos && enclosed.find("//") == enclosed.npos,
            "a buffer's path stays in its folder");
    return collidra::span<const std::uint8_t>(data, size);
  };
  collidra::read_options options{2000, 2000, 200};
  options.buffers = itself;
  const auto read = collidra::read_model(data, size, options);
  if (!read) {
    require_clear(read.error(), size);
  } else if (collidra::format_name(read->format()) == chosen_reader) {
    require_valid(*read);
    for (const writer& out : writers) require_round_trip(*read, out);
    if (read->format() == model_format::nnl) require_level_round_trip(data, size);
    if (read->format() == model_format::gltf || read->format() == model_format::glb) {
      require_same_parts(*read, collidra::read_instanced_model(data, size, options));
    }
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
