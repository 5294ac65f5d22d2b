// Reads the formats that put one statement on a line, word by word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/result.hpp"
#include "../../../core/vec3.hpp"
#include "number.hpp"
#include "text.hpp"

namespace collidra::detail {

enum class line_syntax : std::uint8_t {
  plain,
  obj  ///< A word that starts with '#' ends its line, and a final backslash continues one.
};

inline namespace COLLIDRA_ISA {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// Words are separated by spaces, tabs, and the byte order marks that joining files leaves behind.
class line_reader {
public:
  explicit line_reader(std::string_view text, line_syntax syntax = line_syntax::plain)
      : text_(text), syntax_(syntax) {}

  /// The next word of this line; empty if it has no more.
  std::string_view word() {
    skip_blanks();
    if (syntax_ == line_syntax::obj && at_ < text_.size() && text_[at_] == '#') skip_to_line_end();
    start_ = at_;
    while (at_ < text_.size() && !ends_word(at_)) ++at_;
    return {text_.data() + start_, at_ - start_};
  }

  /// The next word, on this line or a later one; empty at the end of the text.
  std::string_view next_word() {
    for (;; ++at_) {
      const std::string_view found = word();
      if (!found.empty() || at_ == text_.size()) return found;
    }
  }

  /// Whether the latest word starts with `capitals`, in any case. If so, its rest is the next word.
  bool take_start(std::string_view capitals) {
    if (!spells(latest().substr(0, capitals.size()), capitals)) return false;
    at_ = start_ + capitals.size();
    return true;
  }

  /// The same for the next word, on this line or a later one.
  bool take_next(std::string_view capitals) {
    next_word();
    return take_start(capitals);
  }

  /// What is left of this line as it is written, without blanks at either end.
  std::string_view rest_of_line() {
    skip_blanks();
    start_ = at_;
    skip_to_line_end();
    std::size_t end = at_;
    while (end > start_ && is_blank(text_[end - 1])) --end;
    return {text_.data() + start_, end - start_};
  }

  void skip_words() {
    while (!word().empty()) {
    }
  }

  /// Goes on from `offset`, which is at most the text's size.
  void move_to(std::size_t offset) { start_ = at_ = offset; }

  /// Where the latest word starts.
  std::size_t offset() const { return start_; }

  template <class... Pieces>
  error fail_here(errc code, Pieces... pieces) const {
    return fail(code, line_of(text_, start_), pieces...);
  }

  /// The latest word is not `what`. If nothing follows it, the file was cut short.
  error expected(std::string_view what) const {
    if (text_.find_first_not_of(" \t\r\n", at_) == std::string_view::npos &&
        (start_ == at_ || at_ == text_.size())) {
      return fail_here(errc::truncated, "the file ends where ", what, " should be");
    }
    if (start_ == at_)
      return fail_here(errc::malformed, "the line ends where ", what, " should be");
    return fail_here(errc::malformed, "expected ", what, ", not '", latest(), "'");
  }

  /// Three finite numbers from this line.
  template <class T>
  result<void> read_point(vec3<T>& point) {
    for (int axis = 0; axis < 3; ++axis) {
      const number_status status = parse_number(word(), point[axis]);
      if (status == number_status::ok) continue;
      if (status == number_status::malformed) return expected("a coordinate");
      return fail_here(errc::non_finite, "the coordinate ", latest(), " is not finite");
    }
    return {};
  }

private:
  static constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\f' || c == '\v'; }

  std::string_view latest() const { return text_.substr(start_, at_ - start_).substr(0, 40); }

  bool ends_word(std::size_t at) const {
    const char c = text_[at];
    if (c == '\\') return continuation_end(at) != at;
    return c <= ' ' && (is_blank(c) || is_line_end(c));
  }

  /// Where the next line starts if the backslash at `at` continues this one, and `at` otherwise.
  std::size_t continuation_end(std::size_t at) const {
    if (syntax_ != line_syntax::obj) return at;
    std::size_t end = at + 1;
    while (end < text_.size() && is_blank(text_[end])) ++end;
    if (end == text_.size() || !is_line_end(text_[end])) return at;
    while (end < text_.size() && is_line_end(text_[end])) ++end;
    return end < text_.size() ? end : at;
  }

  void skip_blanks() {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      std::size_t end = at_;
      if (is_blank(c)) {
        ++end;
      } else if (c == '\\') {
        end = continuation_end(at_);
      } else if (c == '\xEF' && starts_with(text_.substr(at_), "\xEF\xBB\xBF")) {
        end += 3;
      }
      if (end == at_) return;
      at_ = end;
    }
  }

  void skip_to_line_end() {
    while (at_ < text_.size() && !is_line_end(text_[at_])) ++at_;
  }

  std::string_view text_;
  std::size_t start_ = 0;
  std::size_t at_ = 0;
  line_syntax syntax_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
