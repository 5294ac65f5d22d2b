// Runs one check on every index and every back end.
#pragma once

#include <collidra/simd/backend.hpp>
#include <collidra/spatial/bvh.hpp>
#include <collidra/spatial/bvh_file.hpp>
#include <collidra/spatial/placement.hpp>
#include <collidra/spatial/spatial_hash.hpp>

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "catch.hpp"

namespace support {

template <class Check>
void for_each_backend(Check check) {
  using collidra::backend;
  // The fastest comes last, and so stays chosen.
  for (const backend which :
       {backend::portable, backend::sse2, backend::neon, backend::avx2, backend::simd128}) {
    if (!collidra::use_backend(which)) continue;
    INFO(collidra::backend_name(which));
    check();
  }
}

/// A prebuilt tree over a copy of a mesh with its axes cycled, placed so that they are cycled back,
/// which is exact. Each type of index compiles every check again, so one type stands for both.
template <class Vec>
class placed_prebuilt_tree {
public:
  explicit placed_prebuilt_tree(const collidra::mesh_view<Vec>& mesh) {
    using traits = collidra::vector_traits<Vec>;
    for (std::uint32_t i = 0; i < mesh.point_count(); ++i) {
      const auto point = traits::read(mesh.point(i));
      points_.push_back(traits::make(point.y, point.z, point.x));
    }
    for (std::uint32_t id = 0; id < mesh.triangle_count(); ++id) {
      triangles_.push_back(mesh.triangle(id));
    }
    const auto cycled = collidra::view_mesh(points_, triangles_);
    file_ = value_of(collidra::encode_bvh(value_of(collidra::build_bvh(cycled)), {}));
    tree_ = value_of(collidra::view_bvh(file_.data(), file_.size(), cycled, {}));
    const collidra::affine<Vec> back{traits::make(0, 1, 0), traits::make(0, 0, 1),
                                     traits::make(1, 0, 0), traits::make(0, 0, 0)};
    placed_ = value_of(collidra::place(*tree_, back));
  }

  placed_prebuilt_tree(const placed_prebuilt_tree&) = delete;
  placed_prebuilt_tree& operator=(const placed_prebuilt_tree&) = delete;

  const auto& operator*() const { return *placed_; }

private:
  template <class T>
  static T value_of(collidra::result<T> made) {
    REQUIRE(made.has_value());
    return std::move(*made);
  }

  std::vector<Vec> points_;
  std::vector<collidra::triangle_indices> triangles_;
  collidra::buffer<std::uint8_t> file_;
  std::optional<collidra::bvh_view<Vec>> tree_;
  std::optional<collidra::placed_index<collidra::bvh_view<Vec>>> placed_;
};

/// Every kind of index over one mesh.
template <class Vec>
class all_indexes {
public:
  explicit all_indexes(const collidra::mesh_view<Vec>& mesh)
      : full_(collidra::build_bvh(mesh)),
        compact_(collidra::build_bvh(mesh, {collidra::bvh_layout::compact})),
        quick_(
            collidra::build_bvh(mesh, {collidra::bvh_layout::full, collidra::bvh_quality::fast})),
        hash_(collidra::build_spatial_hash(mesh)),
        placed_(mesh) {
    REQUIRE(full_.has_value());
    REQUIRE(compact_.has_value());
    REQUIRE(quick_.has_value());
    REQUIRE(hash_.has_value());
  }

  /// Calls `check(index)` with each index on each back end.
  template <class Check>
  void each(Check check) const {
    each_unplaced(check);
    for_each_backend([&] { named("placed prebuilt tree", *placed_, check); });
  }

  template <class Check>
  void each_unplaced(Check&& check) const {
    for_each_backend([&] {
      named("full tree", *full_, check);
      named("compact tree", *compact_, check);
      named("quickly built tree", *quick_, check);
      named("hash", *hash_, check);
    });
  }

private:
  template <class Index, class Check>
  static void named(const char* name, const Index& index, Check& check) {
    INFO(name);
    check(index);
  }

  collidra::result<collidra::bvh<Vec>> full_, compact_, quick_;
  collidra::result<collidra::spatial_hash<Vec>> hash_;
  placed_prebuilt_tree<Vec> placed_;
};

template <class Mesh, class Check>
void for_each_index(const Mesh& mesh, Check check) {
  all_indexes(mesh.view()).each(check);
}

}  // namespace support
