// Parses JSON (RFC 8259) without recursion. It also takes NaN and Infinity, which Python writes,
// any spelling of a number that `parse_number` does, and control characters in strings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/buffer.hpp"
#include "../../../core/result.hpp"
#include "../text/number.hpp"
#include "../text/text.hpp"
#include "value.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

inline constexpr std::size_t deepest_json = 256;

/// A JSON text of up to `most_text_bytes`, and where it lies in its file.
struct json_source {
  static constexpr std::size_t not_in_file = SIZE_MAX;

  std::string_view text;
  std::size_t first_byte = not_in_file;  ///< As for text that was converted from UTF-16.
  bool is_in_binary_file = false;

  /// A line, unless that would say nothing.
  position position_of(std::size_t offset) const {
    const bool has_lines = line_of(text, text.size()).index > 1;
    if (first_byte == not_in_file || (has_lines && !is_in_binary_file)) {
      return line_of(text, offset);
    }
    return at_byte(first_byte + offset);
  }
};

/// Takes exactly `count` hexadecimal digits off the front of `text`.
inline bool take_hex(std::string_view& text, std::size_t count, std::uint32_t& value) {
  if (text.size() < count) return false;
  value = 0;
  for (const char c : text.substr(0, count)) {
    const int letter = c | 0x20;
    const bool is_digit = c >= '0' && c <= '9';
    if (!is_digit && (letter < 'a' || letter > 'f')) return false;
    value = 16 * value + static_cast<std::uint32_t>(is_digit ? c - '0' : letter - 'a' + 10);
  }
  text.remove_prefix(count);
  return true;
}

/// Takes what follows a backslash. A surrogate without its partner becomes U+FFFD.
inline bool take_json_escape(std::string_view& text, std::uint32_t& code) {
  if (!take(text, 'u')) {
    const std::size_t which = text.empty() ? 8 : std::string_view("\"\\/bfnrt").find(text[0]);
    if (which >= 8) return false;
    code = static_cast<unsigned char>("\"\\/\b\f\n\r\t"[which]);
    text.remove_prefix(1);
    return true;
  }
  if (!take_hex(text, 4, code)) return false;
  if ((code & 0xF800) != 0xD800) return true;
  std::string_view after = text;
  std::uint32_t low = 0;
  const bool is_pair = code < 0xDC00 && take(after, '\\') && take(after, 'u') &&
                       take_hex(after, 4, low) && (low & 0xFC00) == 0xDC00;
  code = is_pair ? 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF)) : 0xFFFD;
  if (is_pair) text = after;
  return true;
}

/// Owns what the values that it returns refer to, apart from the text.
template <class Alloc>
class json_parser {
public:
  json_parser(const json_source& source, const Alloc& allocator)
      : source_(source),
        rest_(source.text),
        tree_{source.text},
        nodes_(allocator),
        pending_(allocator),
        unescaped_(allocator) {}

  result<json_value> parse() {
    do {
      if (auto done = read_value(); !done) return done.error();
      if (auto done = read_separator(); !done) return done.error();
    } while (depth_ != 0);
    if (skip_space()) return refuse(errc::trailing_data, "text follows the end of the JSON");
    tree_.nodes = nodes_.data();
    return json_value(tree_, pending_[0], "the JSON text");
  }

private:
  std::uint32_t offset() const {
    return static_cast<std::uint32_t>(source_.text.size() - rest_.size());
  }

  error refuse(errc code, const char* cause) const {
    return fail(code, source_.position_of(offset()), cause);
  }

  error cut_short() const { return refuse(errc::truncated, "the JSON ends early"); }

  error expected(const char* what) const {
    if (rest_.empty()) return cut_short();
    return fail(errc::malformed, source_.position_of(offset()), "the JSON has '",
                rest_.substr(0, minimum(rest_.find_first_of("\r\n"), 20)), "' in place of ", what);
  }

  static bool is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

  /// Whether anything is left.
  bool skip_space() {
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
    return !rest_.empty();
  }

  bool take_mark(char mark) { return skip_space() && take(rest_, mark); }

  bool is_in_object() const {
    return depth_ != 0 && pending_[open_[depth_ - 1]].kind == json_kind::object;
  }

  /// With its key, if it is a member. A container is only opened.
  result<void> read_value() {
    json_node node;
    if (is_in_object()) {
      if (!take_mark('"')) return expected("a key");
      if (auto done = read_string(node.key); !done) return done;
      if (!take_mark(':')) return expected("':'");
    }
    skip_space();
    node.offset = offset();
    if (take(rest_, '"')) {
      node.kind = json_kind::string;
      if (auto done = read_string(node.contents); !done) return done;
    } else if (const bool is_object = take(rest_, '{'); is_object || take(rest_, '[')) {
      if (depth_ == deepest_json) {
        return fail(errc::limit_exceeded, source_.position_of(node.offset),
                    "the JSON nests deeper than ", deepest_json);
      }
      node.kind = is_object ? json_kind::object : json_kind::array;
      open_[depth_++] = static_cast<std::uint32_t>(pending_.size());
    } else if (auto done = read_word(node); !done) {
      return done;
    }
    if (!pending_.push_back(node)) return out_of_memory();
    return {};
  }

  /// Closes the containers that end here, and stops before the next value.
  result<void> read_separator() {
    while (depth_ != 0) {
      const bool is_object = is_in_object();
      if (take_mark(is_object ? '}' : ']')) {
        if (!close_container()) return out_of_memory();
      } else if (open_[depth_ - 1] + 1 == pending_.size() || take_mark(',')) {
        break;
      } else {
        return expected(is_object ? "',' or '}'" : "',' or ']'");
      }
    }
    return {};
  }

  /// Moves its children out of `pending_`, to lie side by side.
  bool close_container() {
    const std::uint32_t index = open_[--depth_];
    json_node* const container = &pending_[index];
    const auto count = static_cast<std::uint32_t>(pending_.size() - index - 1);
    container->contents = {static_cast<std::uint32_t>(nodes_.size()), count};
    if (container->kind == json_kind::object && count > most_unsorted_members) {
      std::sort(container + 1, pending_.end(), [&](const json_node& a, const json_node& b) {
        const int order = tree_.characters(a.key).compare(tree_.characters(b.key));
        return order != 0 ? order < 0 : a.offset < b.offset;
      });
    }
    if (!nodes_.append(container + 1, count)) return false;
    pending_.truncate(index + 1);
    return true;
  }

  result<void> read_word(json_node& node) {
    std::size_t length = 0;
    for (; length < rest_.size(); ++length) {
      const char c = rest_[length];
      if (c == ',' || c == ']' || c == '}' || is_space(c)) break;
    }
    if (length == rest_.size() && depth_ != 0) return cut_short();
    const std::string_view word = rest_.substr(0, length);
    if (word == "true" || word == "false") {
      node.kind = json_kind::boolean;
      node.number = word == "true" ? 1 : 0;
    } else if (word != "null") {
      const number_status status = parse_number(word, node.number);
      if (status == number_status::malformed) return expected("a value");
      if (status != number_status::ok) node.number = not_a_number<double>;
      node.kind = json_kind::number;
    }
    rest_.remove_prefix(length);
    return {};
  }

  /// From after the opening quote. A string without escapes stays where it is.
  result<void> read_string(json_range& range) {
    const std::size_t first = unescaped_.size();
    for (const char* quote = nullptr;;) {
      if (quote == nullptr || quote < rest_.data()) {
        const std::size_t found = rest_.find('"');
        if (found == rest_.npos) return refuse(errc::truncated, "the JSON ends within a string");
        quote = rest_.data() + found;
      }
      const std::string_view run = rest_.substr(0, static_cast<std::size_t>(quote - rest_.data()));
      const std::size_t plain = minimum(run.find('\\'), run.size());
      const bool is_last = plain == run.size();
      if (is_last && unescaped_.size() == first) {
        range = {offset(), static_cast<std::uint32_t>(plain)};
      } else {
        if (!unescaped_.append(run.data(), plain)) return out_of_memory();
        tree_.unescaped = unescaped_.data();
        range = {static_cast<std::uint32_t>(source_.text.size() + first),
                 static_cast<std::uint32_t>(unescaped_.size() - first)};
      }
      rest_.remove_prefix(plain + 1);
      if (is_last) return {};
      std::uint32_t code = 0;
      if (!take_json_escape(rest_, code)) return expected("an escape");
      if (!append_utf8(unescaped_, code)) return out_of_memory();
    }
  }

  json_source source_;
  std::string_view rest_;
  json_tree tree_;
  buffer<json_node, Alloc> nodes_;
  buffer<json_node, Alloc> pending_;  ///< The open containers, each followed by its children.
  buffer<char, Alloc> unescaped_;
  std::uint32_t open_[deepest_json] = {};  ///< Indices in `pending_`.
  std::size_t depth_ = 0;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
