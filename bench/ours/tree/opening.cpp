#include <collidra/query/raycast.hpp>
#include <collidra/spatial/bvh_file.hpp>

#include "../jobs.hpp"
#include "../parts.hpp"

namespace bench::ours {

job open_tree(const scene& mesh, const std::vector<ray>& rays) {
  const auto view = collidra::view_mesh(mesh.points, mesh.triangles);
  const auto file = std::make_shared<collidra::buffer<std::uint8_t>>(
      value_of(collidra::encode_bvh(value_of(collidra::build_bvh(view)), {})));
  const auto open = [file, view] {
    return value_of(collidra::view_bvh(file->data(), file->size(), view, {}));
  };

  const auto cast = [tree = open()](const ray& query) { return time_of_hit(raycast(tree, query)); };
  job work = query_job(rays, cast, cast);
  work.run = [open] {
    auto tree = open();
    benchmark::DoNotOptimize(tree);
  };
  return work;
}

}  // namespace bench::ours
