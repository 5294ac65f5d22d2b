// SIMD packs in AVX2 registers, compiled whatever the unit's flags and chosen at run time.
#pragma once

#include <cstdint>

#include "../../core/vec3.hpp"
#include "../backend.hpp"

#if COLLIDRA_HAS_AVX2
#include "x86_intrinsics.hpp"

namespace collidra::detail {

/// The left-packing table. For each 8-bit mask: its lanes' indices, three bits each, and their
/// count in the top byte.
struct lane_list_table {
  std::uint32_t of[256] = {};

  constexpr lane_list_table() {
    for (std::uint32_t set = 1; set < 256; ++set) {
      std::uint32_t highest = 7;
      while (set >> highest == 0) --highest;
      const std::uint32_t rest = of[set ^ 1U << highest];
      of[set] = rest + (1U << 24) + (highest << 3 * (rest >> 24));
    }
  }
};
inline constexpr lane_list_table lane_lists;

}  // namespace collidra::detail

COLLIDRA_BEGIN_AVX2
namespace collidra::detail::avx2 {
inline namespace COLLIDRA_ISA {

#include "halves.inl"

#define COLLIDRA_AVX_ENCODING
#define COLLIDRA_PACK pack<float, 8>
#define COLLIDRA_SCALAR float
#define COLLIDRA_OP(name) _mm256_##name##_ps
#include "x86_register.inl"

#define COLLIDRA_PACK pack<double, 4>
#define COLLIDRA_SCALAR double
#define COLLIDRA_OP(name) _mm256_##name##_pd
#include "x86_register.inl"
#undef COLLIDRA_AVX_ENCODING

// Floats that are not negative order as their bits do, and integer comparisons take one cycle
// rather than four. lanes.inl has the contracts, and the plain forms that these replace.

COLLIDRA_INLINE pack<float, 8> later(const pack<float, 8>& a, const pack<float, 8>& b) {
  return {
      _mm256_castsi256_ps(_mm256_max_epi32(_mm256_castps_si256(a.v), _mm256_castps_si256(b.v)))};
}

COLLIDRA_INLINE pack<float, 8> earlier(const pack<float, 8>& a, const pack<float, 8>& b) {
  return {
      _mm256_castsi256_ps(_mm256_min_epi32(_mm256_castps_si256(a.v), _mm256_castps_si256(b.v)))};
}

COLLIDRA_INLINE unsigned slab_hit_mask(pack<float, 8>& entry, const pack<float, 8>& exit) {
  const __m256i is_after =
      _mm256_cmpgt_epi32(_mm256_castps_si256(entry.v), _mm256_castps_si256(exit.v));
  const pack<float, 8> closed{_mm256_castsi256_ps(is_after)};
  entry = entry | closed;
  return bits(closed) ^ 0xFF;
}

COLLIDRA_INLINE pack<float, 8> greatest(const pack<float, 8>& values) {
  __m256 top = _mm256_max_ps(values.v, _mm256_permute2f128_ps(values.v, values.v, 1));
  top = _mm256_max_ps(top, _mm256_shuffle_ps(top, top, 0x4E));
  return {_mm256_max_ps(top, _mm256_shuffle_ps(top, top, 0xB1))};
}

/// The numbers of the `wanted` lanes, in the low bits of the first lanes.
COLLIDRA_INLINE __m256i lane_numbers(unsigned wanted) {
  return _mm256_srlv_epi32(_mm256_set1_epi32(static_cast<int>(lane_lists.of[wanted])),
                           _mm256_setr_epi32(0, 3, 6, 9, 12, 15, 18, 21));
}

COLLIDRA_INLINE std::uint32_t* append_lanes(const std::uint32_t* values, unsigned wanted,
                                            std::uint32_t* to) {
  const __m256i all = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(values));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(to),
                      _mm256_permutevar8x32_epi32(all, lane_numbers(wanted)));
  return to + (lane_lists.of[wanted] >> 24);
}

template <std::size_t Length>
COLLIDRA_INLINE void append_columns(const float (&from)[3][8], __m256i numbers,
                                    float (&to)[3][Length], std::size_t at) {
  _mm256_storeu_ps(to[0] + at, _mm256_permutevar8x32_ps(_mm256_loadu_ps(from[0]), numbers));
  _mm256_storeu_ps(to[1] + at, _mm256_permutevar8x32_ps(_mm256_loadu_ps(from[1]), numbers));
  _mm256_storeu_ps(to[2] + at, _mm256_permutevar8x32_ps(_mm256_loadu_ps(from[2]), numbers));
}

template <std::size_t Length>
COLLIDRA_INLINE void append_columns(const float (&from)[3][3][8], unsigned wanted,
                                    float (&to)[3][3][Length], std::size_t at) {
  const __m256i numbers = lane_numbers(wanted);
  append_columns(from[0], numbers, to[0], at);
  append_columns(from[1], numbers, to[1], at);
  append_columns(from[2], numbers, to[2], at);
}

COLLIDRA_INLINE pack<float, 8> load_bytes(const std::uint8_t (&bytes)[8], float /*type*/) {
  const __m128i packed = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(bytes));
  return {_mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(packed))};
}

COLLIDRA_INLINE pack<float, 8> load_shorts(const std::int16_t (&shorts)[8], float /*type*/) {
  const __m128i packed = _mm_loadu_si128(reinterpret_cast<const __m128i*>(shorts));
  return {_mm256_cvtepi32_ps(_mm256_cvtepi16_epi32(packed))};
}

COLLIDRA_INLINE pack<float, 8> shuffle_rows(const float* rows, std::size_t stride,
                                            const std::uint32_t (&slots)[8]) {
  const __m256i numbers = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(slots));
  const __m256 first_two = _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(rows)),
                                                _mm_loadu_ps(rows + stride), 1);
  const __m256 third = _mm256_castps128_ps256(_mm_loadu_ps(rows + 2 * stride));
  return {_mm256_blendv_ps(_mm256_permutevar8x32_ps(first_two, numbers),
                           _mm256_permutevar8x32_ps(third, numbers),
                           _mm256_castsi256_ps(_mm256_slli_epi32(numbers, 28)))};
}

template <class T>
class lane_queue;

/// Each key carries its lane's number in its last three bits, so that the minimum also gives the
/// lane.
template <>
class lane_queue<float> {
public:
  lane_queue() = default;
  COLLIDRA_INLINE lane_queue(const pack<float, 8>& keys, unsigned /*open*/)
      : keys_(_mm256_or_si256(_mm256_and_si256(_mm256_castps_si256(keys.v), _mm256_set1_epi32(~7)),
                              _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7))) {}

  COLLIDRA_INLINE unsigned within(float limit) const {
    const __m256i most =
        _mm256_or_si256(_mm256_castps_si256(_mm256_set1_ps(limit)), _mm256_set1_epi32(7));
    const __m256i is_out = _mm256_or_si256(_mm256_cmpgt_epi32(keys_, most), keys_);
    return bits(pack<float, 8>{_mm256_castsi256_ps(is_out)}) ^ 0xFF;
  }

  COLLIDRA_INLINE unsigned take_nearest() {
    __m256i least = _mm256_min_epu32(keys_, _mm256_permute2x128_si256(keys_, keys_, 1));
    least = _mm256_min_epu32(least, _mm256_shuffle_epi32(least, 0x4E));
    least = _mm256_min_epu32(least, _mm256_shuffle_epi32(least, 0xB1));
    keys_ = _mm256_or_si256(keys_, _mm256_cmpeq_epi32(keys_, least));
    return static_cast<unsigned>(_mm_cvtsi128_si32(_mm256_castsi256_si128(least))) & 7;
  }

private:
  __m256i keys_;
};

/// See quads.inl.
COLLIDRA_INLINE pack<double, 4> pick(const float (&row)[8], std::uint32_t lane_bytes) {
  const __m128i numbers = _mm_cvtepu8_epi32(_mm_cvtsi32_si128(static_cast<int>(lane_bytes)));
  const __m256 picked =
      _mm256_permutevar8x32_ps(_mm256_loadu_ps(row), _mm256_castsi128_si256(numbers));
  return {_mm256_cvtps_pd(_mm256_castps256_ps128(picked))};
}

COLLIDRA_INLINE pack<double, 4> load_quad(const float* values) {
  return {_mm256_cvtps_pd(_mm_loadu_ps(values))};
}

// triples.inl has the plain forms of these.

COLLIDRA_INLINE pack<double, 4> triple(const vec3<float>& v) {
  return {_mm256_cvtps_pd(_mm_setr_ps(v.x, v.y, v.z, 0))};
}

template <unsigned A, unsigned B, unsigned C, unsigned D>
COLLIDRA_INLINE pack<double, 4> shuffled(const pack<double, 4>& v) {
  return {_mm256_permute4x64_pd(v.v, A | B << 2 | C << 4 | D << 6)};
}

COLLIDRA_INLINE pack<double, 4> sums(const pack<double, 4>& a, const pack<double, 4>& b,
                                     const pack<double, 4>& c, const pack<double, 4>& d) {
  const __m256d first = _mm256_add_pd(_mm256_unpacklo_pd(a.v, b.v), _mm256_unpackhi_pd(a.v, b.v));
  const __m256d second = _mm256_add_pd(_mm256_unpacklo_pd(c.v, d.v), _mm256_unpackhi_pd(c.v, d.v));
  return {_mm256_add_pd(_mm256_blend_pd(first, second, 12),
                        _mm256_permute2f128_pd(first, second, 0x21))};
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail::avx2
COLLIDRA_END_TARGET
#endif
