// Reads glTF 2.0 in two passes. The first finds the distinct meshes and their placements, and
// totals them against the limits. The second writes each mesh once, or once for each placement.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "../../../core/buffer.hpp"
#include "../../../core/result.hpp"
#include "../../model.hpp"
#include "../../read_options.hpp"
#include "accessor.hpp"
#include "buffers.hpp"
#include "container.hpp"
#include "deformer.hpp"
#include "document.hpp"
#include "nodes.hpp"
#include "primitive.hpp"
#include "support.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

template <class Vec, class Alloc>
class gltf_reader {
public:
  gltf_reader(gltf_document& document, std::string_view binary_chunk, const read_options& options,
              model_data<Vec, Alloc>& out, const Alloc& allocator)
      : document_(document),
        options_(options),
        out_(out),
        buffers_(document, binary_chunk, options.buffers, allocator),
        accessors_(document, buffers_, allocator),
        nodes_(document, allocator),
        deformer_(document, accessors_, nodes_, allocator),
        primitives_(allocator),
        meshes_(allocator),
        shapes_(allocator),
        uses_(allocator) {}

  bool read() {
    if (!require_gltf_2(document_) || !require_known_extensions(document_) || !nodes_.read() ||
        !document_.allocated(meshes_.resize(document_.list("meshes").size()))) {
      return false;
    }
    for (const std::uint32_t node : nodes_.scene()) {
      if (nodes_.value(node)["mesh"] && !plan_node(node)) return false;
    }
    return write();
  }

private:
  static constexpr std::uint32_t none = UINT32_MAX;

  struct mesh {
    json_value value;  ///< Absent until a node uses it.
    std::string_view name;
    std::size_t first_primitive = 0, end_primitive = 0;
    std::uint64_t points = 0, triangles = 0;
    std::uint32_t shared_shape = none;  ///< That of the nodes without a skin or weights.
  };

  /// A mesh in the pose that one node gives it.
  struct shape {
    const mesh* source;
    std::uint32_t node;
    std::uint64_t work;
  };

  /// A node that shows a shape.
  struct use {
    std::string_view name;
    std::uint32_t node, shape;
    gltf_instances rows;
  };

  bool keep(const json_value& owner, std::string_view& name) {
    const std::string_view text = document_.text(owner["name"]);
    return document_.allocated(text.empty() || keep_name(out_, text, name));
  }

  bool open_mesh(const json_value& value, mesh& found) {
    const json_value all = document_.array(document_.required(value["primitives"]));
    found.value = value;
    found.first_primitive = primitives_.size();
    for (std::uint32_t i = 0; i < all.size() && document_.ok(); ++i) {
      const gltf_primitive primitive = open_primitive(all.at(i), document_, accessors_, options_);
      if (primitive.positions == nullptr) continue;
      found.points += primitive.positions->count;
      found.triangles += primitive.triangle_count;
      document_.allocated(primitives_.push_back(primitive));
    }
    found.end_primitive = primitives_.size();
    return keep(value, found.name);
  }

  bool add_shape(const mesh& source, std::uint32_t node) {
    if (!deformer_.set_node(node, source.value)) return false;
    std::uint64_t work = deformer_.node_work();
    for (std::size_t i = source.first_primitive; i < source.end_primitive; ++i) {
      if (!deformer_.set_primitive(primitives_[i])) return false;
      work += deformer_.primitive_work();
    }
    return document_.allocated(shapes_.push_back({&source, node, work}));
  }

  bool plan_node(std::uint32_t node) {
    const json_value value = nodes_.value(node);
    const gltf_item item = document_.item("meshes", value["mesh"]);
    if (!document_.ok()) return false;
    mesh& source = meshes_[item.number];
    if (!source.value && !open_mesh(item.value, source)) return false;
    if (source.points == 0 && source.triangles == 0) return true;

    const bool has_own_pose = value["skin"] || value["weights"];
    use found{source.name, node, has_own_pose ? none : source.shared_shape,
              instances_of(value, document_, accessors_)};
    if (found.rows.count == 0) return document_.ok();
    const bool is_new = found.shape == none;
    if (is_new) {
      found.shape = static_cast<std::uint32_t>(shapes_.size());
      if (!has_own_pose) source.shared_shape = found.shape;
      if (!add_shape(source, node)) return false;
    }
    const std::uint32_t copies = !out_.keeps_placements ? found.rows.count : is_new ? 1 : 0;
    return add_to(parts_, 1, found.rows.count, options_.max_gltf_parts, "parts", node) &&
           add_to(points_, source.points, copies, options_.max_gltf_points, "points", node) &&
           add_to(triangles_, source.triangles, copies, options_.max_gltf_triangles, "triangles",
                  node) &&
           document_.add_work(value, shapes_[found.shape].work, copies) &&
           keep(value, found.name) && document_.allocated(uses_.push_back(found));
  }

  bool add_to(std::uint32_t& total, std::uint64_t each, std::uint32_t copies, std::uint32_t limit,
              const char* what, std::uint32_t node) {
    if (each != 0 && copies > (limit - total) / each) {
      return document_.refuse(errc::limit_exceeded, nodes_.value(node), "node ", node,
                              " takes the model past the limit of ", limit, " ", what);
    }
    total += static_cast<std::uint32_t>(each * copies);
    return true;
  }

  bool write() {
    const bool is_flat = !out_.keeps_placements;
    if (!document_.allocated(out_.mesh.points.reserve(points_) &&
                             out_.mesh.triangles.reserve(triangles_) &&
                             out_.parts.reserve(is_flat ? parts_ : shapes_.size()) &&
                             out_.placements.reserve(is_flat ? 0 : parts_))) {
      return false;
    }
    if (is_flat && !write_materials()) return false;
    for (const use& user : uses_) {
      const shape& shown = shapes_[user.shape];
      const json_value node = nodes_.value(user.node);
      const gltf_transform& world = node["skin"] ? gltf_identity : nodes_.world(user.node);
      if (!is_flat && user.shape == out_.parts.size()) {
        if (!write_part(shown, shown.source->name, gltf_identity)) return false;
      }
      for (std::uint32_t i = 0; i < user.rows.count; ++i) {
        const gltf_transform where = compose(world, user.rows.row(i));
        if (!require_finite<double>(where, user.node)) return false;
        if (!(is_flat ? write_part(shown, user.name, where) : write_placement(user, where))) {
          return false;
        }
      }
    }
    return true;
  }

  /// A fault in the materials is no reason to refuse the geometry, so they are not checked.
  bool write_materials() {
    const json_value all = document_.root()["materials"];
    for (std::uint32_t i = 0; all.kind() == json_kind::array && i < all.size(); ++i) {
      model_material material;
      material.slot = i;
      const std::string_view name = all.at(i)["name"].text();
      if (!document_.allocated((name.empty() || keep_name(out_, name, material.name)) &&
                               out_.materials.push_back(material)))
        return false;
    }
    return true;
  }

  /// For the triangles from `first` on, which are the primitive's.
  bool write_material(const gltf_primitive& primitive, std::size_t first) {
    const json_value index = primitive.value["material"];
    if (index.kind() != json_kind::number ||
        !(index.number() >= 0 && index.number() < static_cast<double>(out_.materials.size())))
      return true;
    const auto material = static_cast<std::uint32_t>(index.number());
    if (first == out_.parts.back().first_triangle) out_.parts.back().material = material;
    return document_.allocated(
        out_.triangle_materials.resize(first, no_material) &&
        out_.triangle_materials.resize(out_.mesh.triangles.size(), material));
  }

  template <class T>
  bool require_finite(const gltf_transform& where, std::uint32_t node) {
    for (const dvec3& column : {where.x_axis, where.y_axis, where.z_axis, where.origin}) {
      if (is_finite(convert<T>(column))) continue;
      return document_.refuse(errc::non_finite, nodes_.value(node), "the transform of node ", node,
                              " is not finite, or has a rotation of zero");
    }
    return true;
  }

  bool write_placement(const use& user, const gltf_transform& where) {
    if (!require_finite<scalar_t<Vec>>(where, user.node)) return false;
    out_.placements.push_reserved({user.name,
                                   user.shape,
                                   {to_host<Vec>(where.x_axis), to_host<Vec>(where.y_axis),
                                    to_host<Vec>(where.z_axis), to_host<Vec>(where.origin)}});
    return true;
  }

  bool write_part(const shape& shown, std::string_view name, const gltf_transform& where) {
    auto& triangles = out_.mesh.triangles;
    const mesh& source = *shown.source;
    const model_part part{name, static_cast<std::uint32_t>(triangles.size()),
                          static_cast<std::uint32_t>(source.triangles),
                          static_cast<std::uint32_t>(out_.mesh.points.size()),
                          static_cast<std::uint32_t>(source.points)};
    out_.parts.push_reserved(part);
    if (!deformer_.set_node(shown.node, source.value)) return false;
    std::uint32_t first_point = out_.keeps_placements ? 0 : part.first_point;
    for (std::size_t i = source.first_primitive; i < source.end_primitive; ++i) {
      const gltf_primitive& primitive = primitives_[i];
      const std::size_t first = triangles.size();
      if (!deformer_.set_primitive(primitive) || !write_points(primitive, where) ||
          !document_.allocated(triangles.resize(first + primitive.triangle_count)) ||
          !write_triangles(primitive, first_point, triangles.data() + first, document_) ||
          !write_material(primitive, first)) {
        return false;
      }
      first_point += primitive.positions->count;
      if (is_mirroring(where) == deformer_.mirrors()) continue;
      for (std::size_t id = first; id < triangles.size(); ++id) {
        triangles[id] = {triangles[id][0], triangles[id][2], triangles[id][1]};
      }
    }
    return true;
  }

  bool write_points(const gltf_primitive& primitive, const gltf_transform& where) {
    auto& points = out_.mesh.points;
    const gltf_accessor& stored = *primitive.positions;
    const bool stays = is_gltf_identity(where);
    if constexpr (std::is_same_v<vector_t<Vec>, vec3<float>>) {
      const std::size_t first = points.size();
      if (stays && !deformer_.moves_points() && points.resize(first + stored.count)) {
        if (copy_packed_points(stored, points.data() + first)) return true;
        points.truncate(first);
      }
    }
    for (std::uint32_t i = 0; i < stored.count; ++i) {
      const dvec3 local = deformer_.point(i);
      const auto point = convert<scalar_t<Vec>>(stays ? local : transform_point(where, local));
      if (!is_finite(point)) {
        return document_.refuse(errc::non_finite, primitive.value, "point ", i, " of accessor ",
                                stored.number,
                                " is not finite, or is too large where it is placed");
      }
      points.push_reserved(to_host<Vec>(point));
    }
    return document_.ok();
  }

  gltf_document& document_;
  const read_options& options_;
  model_data<Vec, Alloc>& out_;
  gltf_buffers<Alloc> buffers_;
  gltf_accessors<Alloc> accessors_;
  gltf_nodes<Alloc> nodes_;
  gltf_deformer<Alloc> deformer_;
  buffer<gltf_primitive, Alloc> primitives_;
  buffer<mesh, Alloc> meshes_;
  buffer<shape, Alloc> shapes_;
  buffer<use, Alloc> uses_;
  std::uint32_t parts_ = 0, points_ = 0, triangles_ = 0;
};

template <class Vec, class Alloc>
result<void> read_gltf(const result<gltf_file>& file, const read_options& options,
                       model_data<Vec, Alloc>& out) {
  if (!file) return file.error();
  const Alloc allocator = out.parts.get_allocator();
  json_parser<Alloc> parser(file->json, allocator);
  const auto root = parser.parse();
  if (!root) return root.error();
  gltf_document document(file->json, *root, options);
  gltf_reader<Vec, Alloc>(document, file->binary, options, out, allocator).read();
  return document.status();
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
