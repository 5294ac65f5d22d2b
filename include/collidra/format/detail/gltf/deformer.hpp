// Morph targets and skins, in the pose that the file's nodes give.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>

#include "../../../core/buffer.hpp"
#include "accessor.hpp"
#include "document.hpp"
#include "nodes.hpp"
#include "primitive.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Set it to a node, then to each primitive of the node's mesh in turn.
template <class Alloc>
class gltf_deformer {
public:
  gltf_deformer(gltf_document& document, gltf_accessors<Alloc>& accessors,
                const gltf_nodes<Alloc>& nodes, const Alloc& allocator)
      : document_(document),
        accessors_(accessors),
        nodes_(nodes),
        joints_(allocator),
        targets_(allocator),
        influences_(allocator) {}

  bool set_node(std::uint32_t number, const json_value& mesh) {
    const json_value node = nodes_.value(number);
    weights_ = document_.array(node["weights"] ? node["weights"] : mesh["weights"]);
    unweighted_ = joint_at(nodes_.world(number));
    is_skinned_ = static_cast<bool>(node["skin"]);
    joints_.clear();
    if (is_skinned_) read_skin(document_.item("skins", node["skin"]).value);
    return document_.ok();
  }

  bool set_primitive(const gltf_primitive& source) {
    source_ = &source;
    handedness_ = 0;
    targets_.clear();
    influences_.clear();
    read_targets();
    if (is_skinned_) read_influences();
    return document_.ok();
  }

  bool moves_points() const { return is_skinned_ || !targets_.empty(); }

  /// How many values are read for the node, and for the primitive.
  std::uint64_t node_work() const { return joints_.size(); }
  std::uint64_t primitive_work() const {
    return minimum(weights_.size(), source_->value["targets"].size()) +
           std::uint64_t{source_->positions->count} * (targets_.size() + influences_.size());
  }

  /// In the mesh's space, or if it is skinned in the world's.
  dvec3 point(std::uint32_t i) {
    dvec3 morphed = source_->positions->vector(i);
    for (const auto& [offsets, weight] : targets_) morphed = morphed + offsets->vector(i) * weight;
    return is_skinned_ ? skinned(i, morphed) : morphed;
  }

  /// Whether most of the weight of the primitive's points so far is on joints that mirror.
  bool mirrors() const { return handedness_ < 0; }

private:
  struct joint {
    gltf_transform transform;
    double sign;  ///< Of its determinant.
  };

  struct target {
    const gltf_accessor* offsets;
    double weight;
  };

  struct influence {
    const gltf_accessor *joints, *weights;
  };

  static joint joint_at(const gltf_transform& transform) {
    return {transform, is_mirroring(transform) ? -1.0 : 1.0};
  }

  void read_skin(const json_value& skin) {
    const json_value members = document_.array(document_.required(skin["joints"]));
    const json_value index = skin["inverseBindMatrices"];
    const gltf_accessor* const binds = index ? accessors_.get(index, gltf_mat4) : nullptr;
    if (binds != nullptr && binds->count < members.size()) {
      accessors_.require_count(binds, members.size(), index);
    }
    for (std::uint32_t i = 0; i < members.size() && document_.ok(); ++i) {
      gltf_transform transform = nodes_.world(document_.item("nodes", members.at(i)).number);
      if (binds != nullptr) {
        double entries[16];
        binds->read(i, entries, 16);
        transform = compose(transform, from_column_major(entries));
      }
      document_.allocated(joints_.push_back(joint_at(transform)));
    }
  }

  void read_targets() {
    const json_value all = document_.array(source_->value["targets"]);
    for (std::uint32_t i = 0; i < minimum(all.size(), weights_.size()); ++i) {
      const double weight = document_.number(weights_.at(i));
      const json_value index = document_.object(all.at(i))["POSITION"];
      if (weight == 0 || !index) continue;
      const gltf_accessor* const offsets = accessors_.get(index, gltf_vec3);
      if (!accessors_.require_count(offsets, source_->positions->count, index)) return;
      document_.allocated(targets_.push_back({offsets, weight}));
    }
  }

  void read_influences() {
    const json_value attributes = source_->value["attributes"];
    const std::uint32_t count = source_->positions->count;
    for (std::uint32_t set = 0; document_.ok(); ++set) {
      char joints_key[20] = "JOINTS_", weights_key[20] = "WEIGHTS_";
      std::to_chars(joints_key + 7, joints_key + 19, set);
      std::to_chars(weights_key + 8, weights_key + 19, set);
      const json_value joints = attributes[joints_key], weights = attributes[weights_key];
      if (!joints) return;
      const influence found{accessors_.get_indices(joints, gltf_vec4),
                            accessors_.get(weights, gltf_vec4)};
      if (accessors_.require_count(found.joints, count, joints) &&
          accessors_.require_count(found.weights, count, weights)) {
        document_.allocated(influences_.push_back(found));
      }
    }
  }

  dvec3 skinned(std::uint32_t i, const dvec3& rest) {
    dvec3 sum{0, 0, 0};
    double total = 0;
    const auto add = [&](const joint& by, double weight) {
      sum = sum + transform_point(by.transform, rest) * weight;
      total += weight;
      handedness_ += by.sign * weight;
    };
    for (const auto& [joints, weights] : influences_) {
      const std::uint8_t *const numbers = joints->element(i), *const shares = weights->element(i);
      for (std::size_t k = 0; k < 4; ++k) {
        const double weight = weights->value(shares, k);
        if (weight == 0) continue;
        const std::uint32_t number =
            load_unsigned(joints->component, numbers + k * size_in_bytes(joints->component));
        if (number < joints_.size()) {
          add(joints_[number], weight);
        } else {
          document_.refuse(errc::bad_index, source_->value, "point ", i, " of accessor ",
                           joints->number, " uses joint ", number, ", but there are ",
                           joints_.size());
        }
      }
    }
    if (total == 0) add(unweighted_, 1);
    return sum / total;
  }

  gltf_document& document_;
  gltf_accessors<Alloc>& accessors_;
  const gltf_nodes<Alloc>& nodes_;

  json_value weights_;
  bool is_skinned_ = false;
  joint unweighted_ = {};  ///< A point that no joint moves follows its node.
  buffer<joint, Alloc> joints_;

  const gltf_primitive* source_ = nullptr;
  buffer<target, Alloc> targets_;
  buffer<influence, Alloc> influences_;
  double handedness_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
