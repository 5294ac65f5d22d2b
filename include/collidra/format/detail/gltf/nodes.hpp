// The node hierarchy: each node's world transform, and the order of the default scene.
#pragma once

#include <cstdint>

#include "../../../core/buffer.hpp"
#include "../../../geometry/transform_algebra.hpp"
#include "accessor.hpp"
#include "document.hpp"

namespace collidra::detail {

using gltf_transform = affine<dvec3>;

inline constexpr gltf_transform gltf_identity{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

inline namespace COLLIDRA_ISA {

inline gltf_transform from_column_major(const double (&m)[16]) {
  return {{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

inline bool is_gltf_identity(const gltf_transform& t) {
  return t.x_axis == dvec3{1, 0, 0} && t.y_axis == dvec3{0, 1, 0} && t.z_axis == dvec3{0, 0, 1} &&
         t.origin == dvec3{0, 0, 0};
}

inline bool is_mirroring(const gltf_transform& t) { return determinant(axes_of(t)) < 0; }

struct gltf_trs {
  double translation[3] = {0, 0, 0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};

  gltf_transform transform() const {
    const pose<dvec3> where{{translation[0], translation[1], translation[2]},
                            {rotation[0], rotation[1], rotation[2], rotation[3]}};
    return to_affine(where, {scale[0], scale[1], scale[2]});
  }
};

/// The rows of EXT_mesh_gpu_instancing. A node without it has one row, the identity.
struct gltf_instances {
  std::uint32_t count = 1;
  const gltf_accessor *translations = nullptr, *rotations = nullptr, *scales = nullptr;

  gltf_transform row(std::uint32_t i) const {
    gltf_trs parts;
    if (translations != nullptr) translations->read(i, parts.translation, 3);
    if (rotations != nullptr) rotations->read(i, parts.rotation, 4);
    if (scales != nullptr) scales->read(i, parts.scale, 3);
    return parts.transform();
  }
};

template <class Alloc>
gltf_instances instances_of(const json_value& node, gltf_document& document,
                            gltf_accessors<Alloc>& accessors) {
  const json_value columns =
      document.object(node["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]);
  gltf_instances rows;
  if (columns.size() == 0) return rows;
  // Any column gives the count, even one of the application's own.
  const std::uint64_t count =
      document.whole(document.item("accessors", columns.at(0)).value["count"]);
  rows.count = static_cast<std::uint32_t>(minimum(count, UINT32_MAX));
  const auto column = [&](const json_value& index, const gltf_type& type) -> const gltf_accessor* {
    if (!index) return nullptr;
    const gltf_accessor* const found = accessors.get(index, type);
    return accessors.require_count(found, rows.count, index) ? found : nullptr;
  };
  rows.translations = column(columns["TRANSLATION"], gltf_vec3);
  rows.rotations = column(columns["ROTATION"], gltf_vec4);
  rows.scales = column(columns["SCALE"], gltf_vec3);
  return rows;
}

template <class Alloc>
class gltf_nodes {
public:
  gltf_nodes(gltf_document& document, const Alloc& allocator)
      : document_(document), nodes_(allocator), stack_(allocator), order_(allocator) {}

  bool read() {
    list_ = document_.list("nodes");
    if (!document_.allocated(nodes_.resize(list_.size()) && order_.reserve(list_.size()))) {
      return false;
    }
    find_parents();
    const json_value chosen = document_.root()["scene"], scenes = document_.list("scenes");
    const bool has_scene = chosen || scenes.size() != 0;
    if (has_scene) {
      const json_value scene =
          chosen ? document_.item("scenes", chosen).value : document_.object(scenes.at(0));
      const json_value roots = document_.array(scene["nodes"]);
      for (std::uint32_t i = 0; i < roots.size(); ++i) {
        walk(document_.item("nodes", roots.at(i)).number, on_return::refuse);
      }
    }
    // A skin's joints may lie outside the scene, so every node gets its transform.
    const std::size_t in_scene = order_.size();
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
      if (!nodes_[i].has_parent) walk(i, on_return::skip);
    }
    if (has_scene) order_.truncate(in_scene);
    for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].is_reached) continue;
      return document_.refuse(errc::malformed, list_.at(i), "node ", i, " is in or below a cycle");
    }
    return document_.ok();
  }

  /// The numbers of the default scene's nodes, depth first.
  const buffer<std::uint32_t, Alloc>& scene() const { return order_; }
  json_value value(std::uint32_t number) const { return list_.at(number); }
  const gltf_transform& world(std::uint32_t number) const { return nodes_[number].world; }

private:
  /// What a walk does at a node that has been reached before.
  enum class on_return : std::uint8_t { refuse, skip };

  struct node {
    gltf_transform world = gltf_identity;
    bool has_parent = false, is_reached = false;
  };

  struct visit {
    std::uint32_t number;
    const gltf_transform* parent;
  };

  void find_parents() {
    for (std::uint32_t i = 0; i < list_.size(); ++i) {
      const json_value children = document_.array(document_.object(list_.at(i))["children"]);
      for (std::uint32_t k = 0; k < children.size(); ++k) {
        const std::uint32_t child = document_.item("nodes", children.at(k)).number;
        if (nodes_[child].has_parent) {
          document_.refuse(errc::malformed, children.at(k), "node ", child, " has two parents");
        }
        nodes_[child].has_parent = true;
      }
    }
  }

  void walk(std::uint32_t root, on_return rule) {
    document_.allocated(stack_.push_back({root, &gltf_identity}));
    while (document_.ok() && !stack_.empty()) {
      const auto [number, parent] = stack_.back();
      stack_.pop_back();
      node& here = nodes_[number];
      if (here.is_reached) {
        if (rule == on_return::skip) continue;
        document_.refuse(errc::malformed, value(number), "the scene reaches node ", number,
                         " twice: it is listed again, or is in a cycle");
        return;
      }
      here = {compose(*parent, local_transform(value(number))), here.has_parent, true};
      order_.push_reserved(number);
      const json_value children = value(number)["children"];
      for (std::uint32_t k = children.size(); k-- > 0;) {
        const auto child = static_cast<std::uint32_t>(children.at(k).number());
        document_.allocated(stack_.push_back({child, &here.world}));
      }
    }
  }

  gltf_transform local_transform(const json_value& source) {
    if (const json_value matrix = source["matrix"]) {
      double entries[16] = {};
      document_.numbers(matrix, entries, 16);
      return from_column_major(entries);
    }
    gltf_trs parts;
    document_.numbers(source["translation"], parts.translation, 3);
    document_.numbers(source["rotation"], parts.rotation, 4);
    document_.numbers(source["scale"], parts.scale, 3);
    return parts.transform();
  }

  gltf_document& document_;
  json_value list_;
  buffer<node, Alloc> nodes_;
  buffer<visit, Alloc> stack_;
  buffer<std::uint32_t, Alloc> order_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
