// An index over a grid of heights, which needs no mesh.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "../core/buffer.hpp"
#include "../core/detail/moves.hpp"
#include "../core/result.hpp"
#include "detail/height_field/fit.hpp"
#include "detail/height_field/validate.hpp"
#include "detail/height_field/walk.hpp"
#include "detail/index.hpp"
#include "height_field_options.hpp"

namespace collidra {

/// A height field's points and triangles, worked out on demand. Point `row * columns + column` is
/// that sample's, and cell `row * (columns - 1) + column` has the triangles `2 * cell` and
/// `2 * cell + 1`. Those of holes keep their numbers. It is good for as long as its field.
template <class Vec>
class height_field_mesh {
public:
  using vector_type = Vec;
  using scalar_type = scalar_t<Vec>;

  COLLIDRA_INLINE std::size_t columns() const { return grid_ ? grid_->cell_columns + 1 : 0; }
  COLLIDRA_INLINE std::size_t rows() const { return grid_ ? grid_->cell_rows + 1 : 0; }
  COLLIDRA_INLINE std::size_t point_count() const { return columns() * rows(); }
  COLLIDRA_INLINE std::size_t triangle_count() const {
    return grid_ ? 2 * (columns() - 1) * (rows() - 1) : 0;
  }

  COLLIDRA_INLINE vector_t<Vec> point(std::size_t number) const {
    COLLIDRA_ASSERT(number < point_count());
    const auto at = static_cast<std::uint32_t>(number), width = grid_->cell_columns + 1;
    return detail::to_host<Vec>(detail::field_point(*grid_, at % width, at / width));
  }

  COLLIDRA_INLINE triangle_indices triangle(std::size_t id) const {
    COLLIDRA_ASSERT(id < triangle_count());
    const auto cell = static_cast<std::uint32_t>(id / 2), width = grid_->cell_columns + 1;
    const std::uint32_t first = cell + cell / grid_->cell_columns;
    const auto& [a, b, c] = grid_->cell_corners[id % 2];
    return {first + a.row * width + a.column, first + b.row * width + b.column,
            first + c.row * width + c.column};
  }

  /// Whether a triangle lies in a hole, so that no query finds it.
  COLLIDRA_INLINE bool is_hole(std::size_t id) const {
    COLLIDRA_ASSERT(id < triangle_count());
    return grid_->holes != nullptr && grid_->holes[id / 2] != 0;
  }

private:
  friend detail::private_access;

  COLLIDRA_INLINE explicit height_field_mesh(const detail::height_grid<scalar_type>* grid)
      : grid_(grid) {}

  const detail::height_grid<scalar_type>* grid_;
};

/// An index over a grid of heights, made by `build_height_field`. Every query takes it, and answers
/// as a tree over the same triangles does. It borrows the samples and the holes, which must outlive
/// it. It moves but does not copy; one that was moved from has no samples.
template <class Vec, class Alloc = default_allocator<>>
class height_field {
public:
  using vector_type = Vec;
  using scalar_type = scalar_t<Vec>;

  COLLIDRA_DEFAULT_MOVES(height_field);

  COLLIDRA_INLINE height_field_mesh<Vec> mesh() const COLLIDRA_LIFETIMEBOUND {
    return detail::private_access::make<height_field_mesh<Vec>>(layout_.empty() ? nullptr
                                                                                : &layout_[0].grid);
  }

  COLLIDRA_INLINE std::size_t columns() const { return mesh().columns(); }
  COLLIDRA_INLINE std::size_t rows() const { return mesh().rows(); }

  /// What it holds of the allocator's memory. The samples and the holes are not counted.
  COLLIDRA_INLINE std::size_t memory_bytes() const {
    return layout_.memory_bytes() + nodes_.memory_bytes() + blocks_.memory_bytes();
  }

  /// Follows changes to a rectangle of samples, and to the holes of the cells that touch them. Call
  /// it before the next query, and while none runs. It allocates nothing, and changes nothing if
  /// the rectangle leaves the field or holds a bad sample.
  COLLIDRA_INLINE result<void> refresh(std::size_t column, std::size_t row,
                                       std::size_t column_count, std::size_t row_count) {
    using namespace detail;
    if (column > columns() || column_count > columns() - column || row > rows() ||
        row_count > rows() - row) {
      return fail(errc::invalid_argument, nowhere, column_count, " x ", row_count,
                  " samples from column ", column, " of row ", row, " do not lie in a field of ",
                  columns(), " x ", rows());
    }
    if (column_count == 0 || row_count == 0) return {};
    return refresh_samples(layout_[0], {range_of(column, column_count), range_of(row, row_count)});
  }

  /// The same for all the samples.
  COLLIDRA_INLINE result<void> refresh() { return refresh(0, 0, columns(), rows()); }

private:
  friend detail::index_access;
  friend detail::private_access;
  using layout_buffer = buffer<detail::field_layout<scalar_type>, Alloc>;
  using node_buffer = buffer<detail::field_node<scalar_type>, Alloc>;
  using block_buffer = buffer<detail::field_block<scalar_type>, Alloc>;

  COLLIDRA_INLINE height_field(layout_buffer&& layout, node_buffer&& nodes, block_buffer&& blocks)
      : layout_(std::move(layout)), nodes_(std::move(nodes)), blocks_(std::move(blocks)) {}

  COLLIDRA_INLINE detail::height_field_source<scalar_type> tree() const { return {layout_.data()}; }
  COLLIDRA_INLINE detail::height_field_source<scalar_type> region() const { return tree(); }

  layout_buffer layout_;  ///< One, allocated so that a source can point to it.
  node_buffer nodes_;
  block_buffer blocks_;
};

namespace detail {
inline namespace COLLIDRA_ISA {

template <class Vec, class Sample, class Alloc>
result<height_field<Vec, Alloc>> make_height_field(const Sample* samples, std::size_t sample_count,
                                                   std::size_t columns, std::size_t rows,
                                                   const height_field_options& options,
                                                   const Alloc& allocator) {
  using scalar = scalar_t<Vec>;
  static_assert(sample_type_of<Sample> != sample_type::none,
                "heights must be float, double, std::int16_t or std::uint16_t, in one flat array");
  if (auto valid = validate_field_size(columns, rows, sample_count, sizeof(Sample), options);
      !valid) {
    return valid.error();
  }
  if (samples == nullptr) return fail(errc::invalid_argument, nowhere, "the heights are null");
  if (auto valid = validate_field_options<scalar>(options); !valid) return valid.error();
  const height_grid<scalar> grid = make_grid<scalar>(samples, columns, rows, options);
  if (auto valid = validate_extent(grid); !valid) return valid.error();

  buffer<field_layout<scalar>, Alloc> layout(allocator);
  buffer<field_node<scalar>, Alloc> nodes(allocator);
  buffer<field_block<scalar>, Alloc> blocks(allocator);
  if (!layout.reserve(1) || !layout.resize(1)) return out_of_memory();
  const std::uint32_t node_count = lay_out_field(grid, layout[0]);
  if (!nodes.reserve(node_count) || !nodes.resize(node_count)) return out_of_memory();
  const std::uint32_t block_count = lay_out_blocks(layout[0]);
  if (!blocks.reserve(block_count) || !blocks.resize(block_count)) return out_of_memory();
  layout[0].nodes = nodes.data();
  layout[0].blocks = blocks.data();
  if (auto done = refresh_samples(layout[0], {range_of(0, columns), range_of(0, rows)}); !done) {
    return done.error();
  }
  return private_access::make<height_field<Vec, Alloc>>(std::move(layout), std::move(nodes),
                                                        std::move(blocks));
}

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

/// Builds a field over `columns` x `rows` samples, row by row, of `float`, `double`, `std::int16_t`
/// or `std::uint16_t`. `heights` is a pointer, or a contiguous range, whose size is then checked. A
/// temporary container does not compile, as the field would dangle. A non-finite sample returns
/// `errc::non_finite` with its column and row.
template <class Vec, class Heights, class Alloc = default_allocator<>,
          std::enable_if_t<detail::is_borrowed_array<Heights>, int> = 0>
result<height_field<Vec, Alloc>> build_height_field(Heights&& heights, std::size_t columns,
                                                    std::size_t rows,
                                                    const height_field_options& options = {},
                                                    const Alloc& allocator = Alloc()) {
  using namespace detail;
  if constexpr (is_range<Heights>) {
    return make_height_field<Vec>(data_of(heights), static_cast<std::size_t>(size_of(heights)),
                                  columns, rows, options, allocator);
  } else {
    return make_height_field<Vec>(heights, unknown_size, columns, rows, options, allocator);
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
