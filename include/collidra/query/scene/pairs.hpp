// The broad phase: which members of a scene may touch.
#pragma once

#include <cstdint>
#include <type_traits>

#include "../../spatial/scene.hpp"
#include "../options.hpp"

#define COLLIDRA_KERNEL "../../query/detail/scene/pairs.inl"
#include "../../simd/detail/each_backend.inl"

namespace collidra {
inline namespace COLLIDRA_ISA {

/// Calls `visit(a, b)` once for each two members whose boxes touch, with the lower id first. The
/// boxes are those of `bounds_of(world, id)`. Some layer bit must be set in both members and in
/// `options.layers`; no other option applies. The visitor may return false to stop, and must not
/// change the scene. The order is the same for the same history of changes.
template <class Vec, class Alloc, class Visitor>
void for_each_pair(const scene<Vec, Alloc>& world, Visitor&& visit,
                   const query_options<>& options = {}) {
  using namespace detail;
  static_assert(std::is_invocable_v<Visitor&, std::uint32_t, std::uint32_t>,
                "the visitor must take two ids");
  const auto source = scene_access::source_of(world);
  const auto report_pair = [&](tree_link first, tree_link second) {
    const auto &a = source.members[slot_at(first)], &b = source.members[slot_at(second)];
    if ((a.layers & b.layers & options.layers) == 0) return true;
    auto visit_with = [&](std::uint32_t higher) { return visit(minimum(a.id, b.id), higher); };
    return report(visit_with, maximum(a.id, b.id));
  };
  on_active_backend([&](auto tag) { find_pairs(tag, source, report_pair); });
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
