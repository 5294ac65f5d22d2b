// An NNL triangle's surface and push flags, and their spelling in part names.
#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "../core/result.hpp"
#include "detail/text/text.hpp"

namespace collidra {

/// What a triangle is made of. Files may also hold 10 to 15, which have no known meaning.
enum class nnl_surface : std::uint8_t {
  unset,  ///< Acts as dirt.
  dirt,
  second_dirt,
  sand,
  stone,
  grass,
  water,
  wood,
  second_stone,
  metal,
};

/// A triangle's surface word and push flags.
struct nnl_flags {
  nnl_surface surface = nnl_surface::unset;
  bool shadow = false;           ///< A character that stands here is drawn darker.
  bool pass_throwables = false;  ///< Stops neither thrown objects nor the camera.
  bool pass_camera = false;      ///< Does not stop the camera.
  bool push_back = false;        ///< A wall.
  bool push_if_stuck = false;    ///< A ceiling.
  /// Bits of no known meaning, in their places in the file's words.
  std::uint16_t other_surface_bits = 0;
  std::uint16_t other_push_bits = 0;

  COLLIDRA_INLINE static constexpr nnl_flags from_words(std::uint16_t push, std::uint16_t word) {
    return {static_cast<nnl_surface>(word & 0xF),
            (word & 0x10) != 0,
            (word & 0x200) != 0,
            (word & 0x400) != 0,
            (push & 1) != 0,
            (push & 2) != 0,
            static_cast<std::uint16_t>(word & ~0x61F),
            static_cast<std::uint16_t>(push & ~3)};
  }

  COLLIDRA_INLINE constexpr std::uint16_t push_word() const {
    return static_cast<std::uint16_t>(other_push_bits | (push_back ? 1 : 0) |
                                      (push_if_stuck ? 2 : 0));
  }

  COLLIDRA_INLINE constexpr std::uint16_t surface_word() const {
    return static_cast<std::uint16_t>(other_surface_bits | static_cast<int>(surface) |
                                      (shadow ? 0x10 : 0) | (pass_throwables ? 0x200 : 0) |
                                      (pass_camera ? 0x400 : 0));
  }
};

namespace detail {

inline constexpr const char* nnl_surface_names[] = {
    "unset",      "dirt",       "second_dirt",  "sand",      "stone",      "grass",
    "water",      "wood",       "second_stone", "metal",     "surface_10", "surface_11",
    "surface_12", "surface_13", "surface_14",   "surface_15"};

/// By bit of `nnl_key`, from the first above the surface's number.
inline constexpr std::size_t nnl_first_flag_bit = 4;
inline constexpr const char* nnl_flag_names[] = {
    "shadow",          "surface_bit5",  "surface_bit6",  "surface_bit7",  "surface_bit8",
    "pass_throwables", "pass_camera",   "surface_bit11", "surface_bit12", "surface_bit13",
    "surface_bit14",   "surface_bit15", "push_back",     "push_if_stuck", "push_bit2",
    "push_bit3",       "push_bit4",     "push_bit5",     "push_bit6",     "push_bit7",
    "push_bit8",       "push_bit9",     "push_bit10",    "push_bit11",    "push_bit12",
    "push_bit13",      "push_bit14",    "push_bit15"};

inline namespace COLLIDRA_ISA {

/// Both words as one number.
constexpr std::uint32_t nnl_key(const nnl_flags& flags) {
  return std::uint32_t{flags.push_word()} << 16 | flags.surface_word();
}

/// The place of `word` in `names`, in any letter case, or `Count`.
template <std::size_t Count>
std::size_t find_nnl_name(const char* const (&names)[Count], std::string_view word) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  for (std::size_t place = 0; place < Count; ++place) {
    const std::string_view name = names[place];
    if (name.size() != word.size()) continue;
    std::size_t same = 0;
    while (same < word.size() && lower(word[same]) == name[same]) ++same;
    if (same == word.size()) return place;
  }
  return Count;
}

/// Takes `label` and four hexadecimal digits off the end of `name`, if they are there.
inline bool take_nnl_word(std::string_view& name, std::string_view label, std::uint16_t& word) {
  constexpr std::size_t digits = 4;
  if (name.size() < label.size() + digits) return false;
  const char* const end = name.data() + name.size();
  const std::size_t start = name.size() - digits - label.size();
  if (!spells(name.substr(start, label.size()), label)) return false;
  name = name.substr(0, start);
  return std::from_chars(end - digits, end, word, 16).ptr == end;
}

/// Flags as `parse_nnl_flags` reads them.
class nnl_spelling {
public:
  explicit nnl_spelling(const nnl_flags& flags) {
    const std::uint32_t key = nnl_key(flags);
    append(nnl_surface_names[key & 0xF]);
    for (std::size_t bit = nnl_first_flag_bit; bit < 32; ++bit) {
      if ((key >> bit & 1) == 0) continue;
      append("+");
      append(nnl_flag_names[bit - nnl_first_flag_bit]);
    }
  }

  std::string_view text() const { return {text_, size_}; }

private:
  void append(std::string_view word) { size_ += word.copy(text_ + size_, sizeof text_ - size_); }

  char text_[29 * 16] = {};  // A surface and 28 flags, none longer than 15 letters.
  std::size_t size_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace detail

inline namespace COLLIDRA_ISA {

constexpr bool operator==(const nnl_flags& a, const nnl_flags& b) {
  return detail::nnl_key(a) == detail::nnl_key(b);
}
constexpr bool operator!=(const nnl_flags& a, const nnl_flags& b) { return !(a == b); }

/// The enumerator's own name, such as "stone", or "surface_10" to "surface_15".
constexpr const char* nnl_surface_name(nnl_surface surface) {
  const auto number = static_cast<std::size_t>(surface);
  return number < 16 ? detail::nnl_surface_names[number] : "unknown";
}

/// Reads flags from words joined by '+' or ',', such as "wood+pass_camera": at most one surface,
/// and any of `nnl_flags`' switches. The parts that `read_model` makes of a level have such names.
/// Also reads the NNL library's part names, which end as "_surf_0007_push_0001" does.
inline result<nnl_flags> parse_nnl_flags(std::string_view text) {
  using namespace detail;
  std::string_view name = text;
  std::uint16_t push_word = 0, surface_word = 0;
  if (take_nnl_word(name, "_PUSH_", push_word) && take_nnl_word(name, "_SURF_", surface_word))
    return nnl_flags::from_words(push_word, surface_word);
  std::uint32_t key = 0;
  bool has_surface = false;
  for (std::size_t start = 0; start <= text.size();) {
    const std::string_view word = text.substr(start, text.find_first_of("+,", start) - start);
    start += word.size() + 1;
    const std::size_t surface = find_nnl_name(nnl_surface_names, word);
    const std::size_t bit = nnl_first_flag_bit + find_nnl_name(nnl_flag_names, word);
    if (bit < 32) {
      key |= std::uint32_t{1} << bit;
    } else if (surface == 16) {
      return fail(errc::invalid_argument, nowhere, "'", word.substr(0, 24),
                  "' is no surface (unset, dirt, second_dirt, sand, stone, grass, water, wood, "
                  "second_stone, metal) or flag (shadow, pass_throwables, pass_camera, push_back, "
                  "push_if_stuck)");
    } else if (has_surface) {
      return fail(errc::invalid_argument, nowhere, "'", word, "' is a second surface");
    } else {
      key |= static_cast<std::uint32_t>(surface);
      has_surface = true;
    }
  }
  return nnl_flags::from_words(static_cast<std::uint16_t>(key >> 16),
                               static_cast<std::uint16_t>(key));
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra
