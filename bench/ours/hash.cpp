#include <collidra/spatial/spatial_hash.hpp>

#include "parts.hpp"
#include "tree/candidates.hpp"

namespace bench {
namespace {

class collidra_hash final : public mesh_index {
public:
  explicit collidra_hash(const scene& mesh)
      : hash_(value_of(
            collidra::build_spatial_hash(collidra::view_mesh(mesh.points, mesh.triangles)))) {}

  job candidates(const std::vector<aabb>& boxes) const override {
    return candidates_job(hash_, boxes);
  }

private:
  collidra::spatial_hash<point> hash_;
};

}  // namespace

std::unique_ptr<mesh_index> ours::build_hash(const scene& mesh) {
  return build_index<collidra_hash>(mesh);
}

}  // namespace bench
