// Fills a scene from a glTF or GLB level, with one tree for each distinct mesh, and casts rays into
// it. The same rays are cast at the flattened level, which must agree.
//   instanced_level LEVEL.glb
#include <collidra/files.hpp>
#include <collidra/query/raycast.hpp>
#include <collidra/query/scene_queries.hpp>
#include <collidra/spatial/bvh.hpp>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

namespace {

using vec = collidra::vec3<float>;

int stop(const char* reason) {
  std::fprintf(stderr, "instanced_level: %s\n", reason);
  return EXIT_FAILURE;
}

/// A short ray at the front of a part's first triangle, if that has an area.
collidra::ray<vec> ray_at(const collidra::mesh_view<vec>& mesh, const collidra::model_part& part) {
  const auto [i, j, k] = mesh.triangle(part.first_triangle);
  const vec a = mesh.point(i), ab = mesh.point(j) - a, ac = mesh.point(k) - a;
  const vec normal = cross(ab, ac) / std::sqrt(length(cross(ab, ac)));
  return {a + ab * 0.31F + ac * 0.27F + normal * 0.37F, -normal};
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return stop("give the path of a glTF or GLB file");
  const auto level = collidra::load_instanced_model<vec>(arguments[1]);
  if (!level) return stop(level.error().message());

  // The scene borrows the trees, so all of them are built before any is added.
  std::vector<collidra::bvh<vec>> trees;
  for (std::size_t i = 0; i < level->mesh_count(); ++i) {
    auto tree = collidra::build_bvh(level->mesh(i));
    if (!tree) return stop(tree.error().message());
    trees.push_back(std::move(*tree));
  }
  collidra::scene<vec> world;
  for (const auto& placed : level->placements()) {
    const auto id = world.add(trees[placed.mesh], placed.transform);
    // Artists hide a node by scaling it to nothing.
    if (!id && id.error().code != collidra::errc::singular_transform) {
      return stop(id.error().message());
    }
  }
  std::printf("%zu placements of %zu meshes\n", world.size(), trees.size());

  const auto flat = collidra::load_model<vec>(arguments[1]);
  if (!flat) return stop(flat.error().message());
  const auto whole = collidra::build_bvh(flat->mesh());
  if (!whole) return stop(whole.error().message());
  int hits = 0;
  for (const collidra::model_part& part : flat->parts()) {
    if (part.triangle_count == 0) continue;
    const auto ray = ray_at(flat->mesh(), part);
    const auto expected = collidra::raycast(*whole, ray);
    if (!expected) continue;
    const auto hit = collidra::raycast(world, ray);
    if (!hit || length(hit->point - expected->point) > 1e-4F * (1 + length(expected->point))) {
      return stop("the scene and the flattened level disagree");
    }
    ++hits;
  }
  std::printf("%d rays hit the same points in both\n", hits);
  return hits != 0 ? EXIT_SUCCESS : stop("no ray hit anything");
}
