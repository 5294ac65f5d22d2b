// Reads the statements of a Wavefront OBJ into lists that keep the file's own numbering.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

#include "../../../core/detail/id_table.hpp"
#include "../../../core/detail/lazy_optional.hpp"
#include "../../model.hpp"
#include "../../read_options.hpp"
#include "../text/line_reader.hpp"
#include "corners.hpp"

namespace collidra::detail {

struct obj_corner {
  std::uint32_t point;
  std::uint32_t texture_point;  ///< May be out of range, which does not affect the geometry.
};

struct obj_face {
  std::uint32_t first_corner, corner_count, group, material;
};

inline namespace COLLIDRA_ISA {

inline bool is_obj_keyword(std::string_view word) {
  for (const char c : word) {
    const bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!is_letter && c != '_') return spells(word, "CURV2");
  }
  return !word.empty();
}

/// Gives each name an index, in order of appearance.
template <class Alloc>
struct obj_names {
  buffer<std::string_view, Alloc> names;
  id_table<Alloc> table;

  explicit obj_names(const Alloc& allocator) : names(allocator), table(allocator) {}

  /// A new number, or `no_id` if memory runs out.
  std::uint32_t add(std::string_view name) {
    return names.push_back(name) ? static_cast<std::uint32_t>(names.size() - 1) : no_id;
  }

  /// The same, but a name that has come here before keeps its number.
  std::uint32_t find_or_add(std::string_view name) {
    const auto hash_of = [&](std::uint32_t id) {
      std::uint64_t hash = 0;
      for (const char c : names[id]) hash = mix_hash(hash, static_cast<unsigned char>(c));
      return hash;
    };
    const std::uint32_t fresh = add(name);
    if (fresh == no_id || !table.reserve(table.size() + 1, hash_of)) return no_id;
    const auto matches = [&](std::uint32_t id) { return names[id] == name; };
    const std::uint32_t found = table.find_or_insert(hash_of(fresh), fresh, matches);
    if (found != fresh) names.pop_back();
    return found;
  }
};

template <class T, class Alloc>
class obj_statements {
public:
  buffer<vec3<T>, Alloc> points;
  buffer<texture_point<T>, Alloc> texture_points;
  buffer<obj_corner, Alloc> face_corners;
  buffer<obj_face, Alloc> faces;
  obj_names<Alloc> groups, materials;

  obj_statements(std::string_view text, const Alloc& allocator)
      : points(allocator),
        texture_points(allocator),
        face_corners(allocator),
        faces(allocator),
        groups(allocator),
        materials(allocator),
        text_(text),
        in_(text, line_syntax::obj) {}

  result<void> read(const read_options& options) {
    if (auto done = select(group_, groups.find_or_add({})); !done) return done;
    for (auto keyword = in_.next_word(); !keyword.empty(); keyword = in_.next_word()) {
      if (auto done = read_statement(keyword); !done) return done;
    }
    // OBJ has no end mark, and this is how most files look when they are cut short.
    if (faces.empty() && (points.empty() || !options.allow_obj_without_faces)) {
      return in_.fail_here(errc::no_triangles, "the file ends before any face");
    }
    if (points_named_ <= points.size()) return {};
    return fail(errc::bad_index, line_of(text_, highest_offset_), "the face names point ",
                points_named_, ", but the file has ", points.size());
  }

  std::string_view current_group() const { return groups.names[group_]; }

private:
  result<void> read_statement(std::string_view keyword) {
    if (spells(keyword, "V")) return read_point();
    if (spells(keyword, "F") || spells(keyword, "FO")) return read_face();
    if (spells(keyword, "VT")) return read_texture_point();
    if (spells(keyword, "O")) return select(group_, groups.add(in_.rest_of_line()));
    if (spells(keyword, "G")) return select(group_, groups.find_or_add(in_.rest_of_line()));
    if (spells(keyword, "USEMTL")) {
      return select(material_, materials.find_or_add(in_.rest_of_line()));
    }
    if (spells(keyword, "SURF") || spells(keyword, "CALL")) {
      return in_.fail_here(errc::unsupported_format, "the geometry of '", keyword,
                           "' is not read; export the model as polygons in one file");
    }
    if (!is_obj_keyword(keyword)) return in_.expected("a keyword");
    if (ends_text(keyword) && !spells(keyword, "END")) return in_.expected("a whole statement");
    in_.skip_words();
    return {};
  }

  bool ends_text(std::string_view word) const { return in_.offset() + word.size() == text_.size(); }

  static result<void> select(std::uint32_t& current, std::uint32_t id) {
    current = id;
    if (id == no_id) return out_of_memory();
    return {};
  }

  result<void> read_point() {
    vec3<T> point{};
    if (auto done = in_.read_point(point); !done) return done;
    if (!points.push_back(point)) return out_of_memory();
    return skip_numbers();
  }

  result<void> read_texture_point() {
    texture_point<T> point{0, 0};
    for (T* value : {&point.u, &point.v}) {
      const std::string_view word = in_.word();
      if (word.empty() && value == &point.v) break;
      const number_status status = parse_number(word, *value);
      if (status == number_status::malformed) return in_.expected("a texture coordinate");
      if (status != number_status::ok) *value = not_a_number<T>;
    }
    if (!texture_points.push_back(point)) return out_of_memory();
    return skip_numbers();
  }

  /// A weight or a colour. Anything else may be a statement that has lost its line break.
  result<void> skip_numbers() {
    for (auto word = in_.word(); !word.empty(); word = in_.word()) {
      T unused = 0;
      if (parse_number(word, unused) == number_status::malformed) return in_.expected("a number");
    }
    return {};
  }

  result<void> read_face() {
    const auto first = static_cast<std::uint32_t>(face_corners.size());
    obj_corner_tally tally;
    if (auto done = read_corners(tally); !done) return done;
    if (tally.most_slashes > 2 && !tally.is_even_polygon()) {
      return in_.fail_here(errc::malformed, "a corner has over two slashes; is a space missing?");
    }
    if (tally.count >= 3) {
      const obj_face face{first, static_cast<std::uint32_t>(tally.count), group_, material_};
      if (!faces.push_back(face)) return out_of_memory();
      return {};
    }
    // A line or a point, unless the file was cut here.
    if (ends_text({})) return in_.expected("a corner");
    while (face_corners.size() > first) face_corners.pop_back();
    return {};
  }

  result<void> read_corners(obj_corner_tally& tally) {
    const line_reader start = in_;
    lazy_optional<obj_blank, Alloc> blank;
    std::size_t slashes_before = 0;
    for (auto word = in_.word(); !word.empty(); word = in_.word()) {
      if (!blank && ends_in_slash(word)) blank = meaning_of_blanks(start);
      obj_corner_text corner;
      corner.add(word);
      while (blank == obj_blank::pads_index && ends_in_slash(word)) corner.add(word = in_.word());
      if (ends_text(word) && corner.slashes < slashes_before) return in_.expected("a whole corner");
      if (blank == obj_blank::unclear) {
        return in_.fail_here(errc::malformed, "cannot tell whether the corner '",
                             word.substr(0, 40), "' ends at its slash; write all corners alike");
      }
      slashes_before = corner.slashes;
      tally.add(corner.slashes);
      if (auto done = read_corner(corner); !done) return done;
    }
    return {};
  }

  result<void> read_corner(const obj_corner_text& text) {
    obj_corner corner{no_id, no_id};
    if (!resolve(text.point, points.size(), corner.point) ||
        (!text.texture.empty() &&
         !resolve(text.texture, texture_points.size(), corner.texture_point))) {
      return in_.expected("an index");
    }
    if (corner.point == no_id) return bad_point(text.point);
    if (corner.point >= points_named_) {
      points_named_ = corner.point + 1;
      highest_offset_ = in_.offset();
    }
    if (!face_corners.push_back(corner)) return out_of_memory();
    return {};
  }

  /// Whether `word` is a number. A negative one counts back from the `count` entries that have come
  /// so far. `index` is left alone by 0, and by one that goes back too far.
  static bool resolve(std::string_view word, std::size_t count, std::uint32_t& index) {
    const bool is_relative = starts_with(word, "-");
    std::uint32_t number = 0;
    if (!parse_index(word.substr(is_relative ? 1 : 0), number)) return false;
    if (number == 0 || (is_relative && number > count)) return true;
    index = is_relative ? static_cast<std::uint32_t>(count - number) : number - 1;
    return true;
  }

  error bad_point(std::string_view word) const {
    if (word.find_first_of("123456789") == std::string_view::npos) {
      return in_.fail_here(errc::bad_index, "the index 0 is not valid; OBJ indices start at 1");
    }
    return in_.fail_here(errc::bad_index, "the index ", word.substr(0, 40),
                         " goes back beyond the ", points.size(), " entries before it");
  }

  std::string_view text_;
  line_reader in_;
  // The highest point number in a face so far, which later points may still meet, and its place.
  std::uint32_t points_named_ = 0;
  std::size_t highest_offset_ = 0;
  std::uint32_t group_ = 0, material_ = no_material;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
