// Finding the triangles near a box by looking up its cells.
#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

#include "../simd/baseline.hpp"
#include "cells.hpp"
#include "walk.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Cells are read from end to end, so past this many entries the pyramid's culling is quicker.
inline constexpr unsigned most_walked_entries = 512;

template <class Value, unsigned Capacity>
struct short_list {
  Value values[Capacity];
  unsigned count = 0;
};

/// A cell, and where a box lies in it.
struct cell_address {
  std::uint32_t key;
  bool is_unique;
  cell_outline outline;
};

using address_list = short_list<cell_address, most_walked_cells>;
/// With room to pad the last eight.
using nearby_ids = short_list<std::uint32_t, most_walked_entries + tree_width>;

/// Adds the cells in which a triangle of `level` that touches `box` can be. False if too many.
inline bool add_cells(const cell_level& level, const bounds<double>& box, address_list& cells) {
  // Rounding cannot carry a difference past a corner, since the corner is itself a double.
  const dvec3 lo = greater_each(box.lo - level.reach, level.low_corners.lo);
  const dvec3 hi = lesser_each(box.hi, level.low_corners.hi);
  if (lo.x > hi.x || lo.y > hi.y || lo.z > hi.z) return true;

  const grid_point first = cell_of(step_at(lo, level)), last = cell_of(step_at(hi, level));
  const auto across = [](std::uint64_t from, std::uint64_t to) {
    return static_cast<unsigned>(lesser<std::uint64_t>(to - from, most_walked_cells) + 1);
  };
  const unsigned added =
      across(first.x, last.x) * across(first.y, last.y) * across(first.z, last.z);
  if (cells.count + added > most_walked_cells) return false;

  const grid_point box_lo = step_at(box.lo, level), box_hi = step_at(box.hi, level);
  cell_address* out = cells.values + std::exchange(cells.count, cells.count + added);
  for (std::uint64_t z = first.z; z <= last.z; ++z) {
    for (std::uint64_t y = first.y; y <= last.y; ++y) {
      for (std::uint64_t x = first.x; x <= last.x; ++x) {
        *out++ = {key_of({x, y, z}, level), level.has_unique_keys,
                  outline_in({x, y, z}, box_hi, box_lo)};
      }
    }
  }
  return true;
}

/// Lists, once each, at least the triangles whose bounds touch `box`. Those that surely do go to
/// `sure` instead, if there is one. False if it would take too many cells or entries.
template <class T>
bool list_nearby(const cell_source<T>& source, const bounds<T>& box, nearby_ids& ids,
                 nearby_ids* sure) {
  address_list cells;
  for (unsigned i = 0; i < source.levels->count; ++i) {
    if (!add_cells(source.levels->used[i], {widen(box.lo), widen(box.hi)}, cells)) return false;
  }

  // In stages, so that the cache misses of each stage overlap.
  for (unsigned i = 0; i < cells.count; ++i) {
    prefetch(source.slots + home_slot(cells.values[i].key, source.slot_count));
  }
  struct {
    const cell_entry *begin, *end;
  } runs[most_walked_cells];
  std::size_t total = 0;
  for (unsigned i = 0; i < cells.count; ++i) {
    const cell_slot* const slot =
        source.slots + find_slot(source.slots, source.slot_count, cells.values[i].key);
    runs[i] = {source.entries + slot[0].begin, source.entries + slot[1].begin};
    const std::uint32_t size = slot[1].begin - slot[0].begin;
    for (std::uint32_t part = 0; part <= 4; ++part) prefetch(runs[i].begin + size * part / 4);
    total += size;
  }
  if (total > most_walked_entries) return false;

  unsigned count = 0;
  cell_outline overlaps[most_walked_entries + 1];
  for (unsigned i = 0; i < cells.count; ++i) {
    const cell_outline outline = cells.values[i].outline;
    const cell_outline trusted = cells.values[i].is_unique ? ~cell_outline{0} : tenth_bits;
    for (const cell_entry* entry = runs[i].begin; entry != runs[i].end; ++entry) {
      const cell_outline overlap = overlap_of(*entry, outline);
      ids.values[count] = entry->id;
      overlaps[count] = overlap & trusted;
      count += may_touch(overlap);
    }
  }
  if (sure != nullptr) {
    unsigned sure_count = 0, kept = 0;
    for (unsigned i = 0; i < count; ++i) {
      sure->values[sure_count] = ids.values[kept] = ids.values[i];
      sure_count += surely_touches(overlaps[i]);
      kept = i + 1 - sure_count;
    }
    sure->count = sure_count;
    count = kept;
  }
  for (unsigned i = count; i % tree_width != 0; ++i) ids.values[i] = ids.values[count - 1];
  ids.count = count;
  source.prefetch_corners(source.pyramid.mesh, ids.values, count);
  return true;
}

/// Starts the triangles' points on their way from the `mesh_view<Vec>` at `mesh`, all at once.
template <class Vec>
void prefetch_corners(const void* mesh, const std::uint32_t* ids, unsigned count) {
  const mesh_view<Vec> view = *static_cast<const mesh_view<Vec>*>(mesh);
  for (unsigned i = 0; i < count; ++i) {
    const triangle_indices numbers = view.triangle(ids[i]);
    prefetch(&view.point(numbers[0]));
    prefetch(&view.point(numbers[1]));
    prefetch(&view.point(numbers[2]));
  }
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail

#define COLLIDRA_KERNEL "../spatial/cell_walk.inl"
#include "../simd/each_backend.inl"
