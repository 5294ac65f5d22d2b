// A parsed JSON text, and a handle to one value in it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/config.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// `null` counts as absent.
enum class json_kind : std::uint8_t { absent, boolean, number, string, array, object };

/// An object with more members is sorted by key, so that no lookup takes linear time.
inline constexpr std::uint32_t most_unsorted_members = 16;

struct json_range {
  std::uint32_t first = 0, count = 0;
};

struct json_node {
  json_range key;
  json_range contents;  ///< A string's characters, or a container's nodes.
  double number = 0;    ///< 1 for `true`.
  std::uint32_t offset = 0;
  json_kind kind = json_kind::absent;
};

/// Strings with escapes are in `unescaped`, whose characters are numbered after those of `text`.
struct json_tree {
  std::string_view text;
  const char* unescaped = nullptr;
  const json_node* nodes = nullptr;

  std::string_view characters(json_range range) const {
    if (range.first < text.size()) return {text.data() + range.first, range.count};
    return {unescaped + (range.first - text.size()), range.count};
  }
};

/// Any lookup is safe. One that finds nothing gives an absent value, at its parent's offset.
class json_value {
public:
  json_value() = default;
  json_value(const json_tree& tree, const json_node& node, const char* name)
      : tree_(&tree), node_(&node), name_(name), kind_(node.kind) {}

  json_kind kind() const { return kind_; }
  explicit operator bool() const { return kind_ != json_kind::absent; }
  /// The key by which it, or the array that it is in, was found.
  const char* name() const { return name_; }
  std::size_t offset() const { return node_ != nullptr ? node_->offset : 0; }

  double number() const { return *this ? node_->number : 0; }
  std::string_view text() const {
    return kind_ == json_kind::string ? tree_->characters(node_->contents) : std::string_view();
  }

  /// Of an array's elements or an object's members.
  std::uint32_t size() const { return kind_ >= json_kind::array ? node_->contents.count : 0; }
  json_value at(std::uint32_t index) const {
    if (index >= size()) return absent(name_);
    return {*tree_, tree_->nodes[node_->contents.first + index], name_};
  }

  /// The last member with this key, which must outlive the answer.
  COLLIDRA_NOINLINE json_value operator[](const char* name) const {
    if (kind_ != json_kind::object || size() == 0) return absent(name);
    const std::string_view key = name;
    const json_node* first = tree_->nodes + node_->contents.first;
    const json_node* last = first + size();
    if (size() > most_unsorted_members) {
      last = std::partition_point(
          first, last, [&](const json_node& node) { return tree_->characters(node.key) <= key; });
      if (last != first) first = last - 1;
    }
    while (last != first) {
      if (tree_->characters((--last)->key) == key) return {*tree_, *last, name};
    }
    return absent(name);
  }

private:
  json_value absent(const char* name) const {
    json_value none = *this;
    none.name_ = name;
    none.kind_ = json_kind::absent;
    return none;
  }

  const json_tree* tree_ = nullptr;
  const json_node* node_ = nullptr;
  const char* name_ = "";
  json_kind kind_ = json_kind::absent;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
