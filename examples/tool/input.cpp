#include "input.hpp"

#include <collidra/files.hpp>
#include <collidra/format/nnl.hpp>
#include <collidra/format/read_model.hpp>

#include <algorithm>
#include <utility>

#include "progress.hpp"

namespace tool {

collidra::result<input> read_input(const std::string& path, collidra::read_options options) {
  show_progress("reading");
  const auto bytes = collidra::read_file(path);
  if (!bytes) return bytes.error();
  if (bytes->size() > 32 << 20) expect_long_work();
  show_progress("decoding");
  // Not `load_model`, since the digest must be of the very bytes that are decoded.
  collidra::buffer_folder<> folder(path);
  options.buffers = folder;
  auto contents = collidra::read_model<point>(bytes->data(), bytes->size(), options);
  if (!contents) return contents.error();
  input file{std::move(*contents), collidra::sha256(bytes->data(), bytes->size()), {}};
  if (file.model.format() == collidra::model_format::nnl) {
    auto level = collidra::decode_nnl<point>(bytes->data(), bytes->size());
    if (!level) return level.error();
    file.level = std::move(*level);
  }
  return file;
}

std::optional<collidra::aabb<point>> bounds_of(const collidra::mesh_view<point>& mesh) {
  std::optional<collidra::aabb<point>> bounds;
  const auto include = [&](const point& p) {
    if (!bounds) bounds = {p, p};
    for (int axis = 0; axis < 3; ++axis) {
      bounds->lo[axis] = std::min(bounds->lo[axis], p[axis]);
      bounds->hi[axis] = std::max(bounds->hi[axis], p[axis]);
    }
  };
  for (std::size_t id = 0; id < mesh.triangle_count(); ++id) {
    for (const std::uint32_t number : mesh.triangle(id)) include(mesh.point(number));
  }
  if (bounds) return bounds;
  for (std::size_t number = 0; number < mesh.point_count(); ++number) include(mesh.point(number));
  return bounds;
}

}  // namespace tool
