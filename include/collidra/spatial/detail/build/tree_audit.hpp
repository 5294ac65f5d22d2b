// Checks that bytes from outside are a tree which every walk can follow safely.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../../../core/result.hpp"
#include "../../../geometry/detail/tree/tree_writer.hpp"
#include "../oriented_slabs.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Each block must lie just where `tree_writer` would put it. That rules out cycles, sharing and
/// overlap in one pass, with no set of visited blocks.
class tree_audit {
public:
  /// Errors count their bytes from `first_byte`.
  tree_audit(const unsigned char* blocks, std::size_t size, tree_writer::sizes bytes,
             std::size_t triangle_count, std::size_t first_byte)
      : blocks_(blocks),
        size_(size),
        bytes_(bytes),
        triangle_count_(triangle_count),
        first_byte_(first_byte) {}

  /// `slab_table` is 0, or the line of a table of slabs that take `slab_bytes` for each node.
  result<void> run(std::uint32_t slab_table, std::size_t slab_bytes) {
    if (triangle_count_ != 0 && !check_node(root_link, 1)) return malformed();
    if (first_leaf_ != next_node_) {
      record_fault(next_node_, "the leaves do not start where the nodes end");
      return malformed();
    }
    std::uint64_t end = next_leaf_;
    if (slab_table != 0 && !check_slabs(slab_table, slab_bytes, end)) return malformed();
    if (size_ - end >= sizeof(cache_line)) {
      return fail(errc::trailing_data, at_byte(first_byte_ + end),
                  "the tree ends here, before the file does");
    }
    if (triangles_seen_ != triangle_count_) {
      return fail(errc::count_mismatch, at_byte(first_byte_), "the tree's leaves hold ",
                  triangles_seen_, " triangles, not ", triangle_count_);
    }
    return {};
  }

private:
  error malformed() const {
    return fail(errc::malformed, at_byte(first_byte_ + fault_at_), fault_);
  }

  bool record_fault(std::uint64_t at, const char* fault) {
    fault_at_ = at;
    fault_ = fault;
    return false;
  }

  static std::uint64_t start_of(tree_link link) { return std::uint64_t{link >> 4} * link_unit; }

  bool is_at(std::uint64_t next, tree_link link, std::size_t bytes) {
    if (start_of(link) != next)
      return record_fault(next, "a link skips the block that starts here");
    return next + bytes <= size_ || record_fault(minimum(next, size_), "a block runs past the end");
  }

  bool check_node(tree_link link, unsigned depth) {
    if (!is_at(next_node_, link, bytes_.node)) return false;
    if (depth > max_tree_depth) return record_fault(next_node_, "the tree is too deep");
    next_node_ += bytes_.node;
    const tree_link* const links = &block_at<tree_link>(blocks_, link);
    for (unsigned lane = 0; lane < tree_width; ++lane) {
      if (links[lane] == no_link) continue;
      if (!(is_leaf(links[lane]) ? check_leaf(links[lane]) : check_node(links[lane], depth + 1)))
        return false;
    }
    return true;
  }

  bool check_leaf(tree_link link) {
    if (triangles_seen_ == 0) first_leaf_ = next_leaf_ = start_of(link);
    if (!is_at(next_leaf_, link, bytes_.leaf)) return false;
    if (!is_filled_leaf(link))
      return record_fault(next_leaf_, "a leaf has no triangles, or more than eight");
    std::uint32_t highest = 0;
    for (const std::uint32_t id : block_at<leaf_ids>(blocks_, link).ids)
      highest = maximum(highest, id);
    if (highest >= triangle_count_)
      return record_fault(next_leaf_, "a leaf names a triangle that the mesh does not have");
    next_leaf_ += bytes_.leaf;
    triangles_seen_ += leaf_size(link);
    return true;
  }

  /// Moves `end` from that of the leaves to that of the slabs. Any numbers in them are safe.
  bool check_slabs(std::uint32_t table, std::size_t slab_bytes, std::uint64_t& end) {
    constexpr std::uint64_t line = sizeof(cache_line);
    const std::uint64_t start = table * line;
    if (table != (end + line - 1) / line)
      return record_fault(end, "the table of slabs does not start where the leaves end");
    const std::uint64_t first =
        start + slab_table_lines(static_cast<std::size_t>(next_node_)) * line;
    if (first > size_) return record_fault(start, "a block runs past the end");
    end = first;
    const std::uint32_t* entry = block_at_line<std::uint32_t>(blocks_, table);
    for (std::uint64_t at = start; at != first; at += sizeof *entry, ++entry) {
      if (*entry == 0) continue;
      end += slab_bytes;
      if (*entry * line < first || maximum(end, *entry * line + slab_bytes) > size_)
        return record_fault(at, "a node's slabs lie outside their part of the file");
    }
    return true;
  }

  const unsigned char* blocks_;
  std::size_t size_;
  tree_writer::sizes bytes_;
  std::size_t triangle_count_, first_byte_;
  std::size_t triangles_seen_ = 0;
  std::uint64_t next_node_ = 0, first_leaf_ = 0, next_leaf_ = 0, fault_at_ = 0;
  const char* fault_ = "";
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
