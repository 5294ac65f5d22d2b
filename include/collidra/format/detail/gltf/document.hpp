// A glTF's JSON, read by type. The first error is kept and later reads give harmless values, so a
// caller needs to ask `ok()` only before it relies on one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "../../../core/result.hpp"
#include "../../read_options.hpp"
#include "../json/parser.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// An element of one of the top-level arrays.
struct gltf_item {
  json_value value;
  std::uint32_t number = 0;
};

class gltf_document {
public:
  gltf_document(const json_source& source, const json_value& root, const read_options& options)
      : source_(source),
        root_(root),
        work_limit_(8 * (std::uint64_t{options.max_gltf_points} + options.max_gltf_triangles)) {}

  const json_value& root() const { return root_; }
  bool ok() const { return status_.has_value(); }
  const result<void>& status() const { return status_; }

  /// Returns false.
  template <class... Pieces>
  COLLIDRA_NOINLINE bool refuse(errc code, const json_value& where, Pieces... pieces) {
    if (ok()) status_ = fail(code, source_.position_of(where.offset()), pieces...);
    return false;
  }

  /// Keeps the error of a host's callback, with its codes.
  void pass_on(const error& cause, const json_value& where, std::string_view path) {
    error named = fail(cause.code, source_.position_of(where.offset()), "the buffer '", path,
                       "': ", cause.message());
    named.system_code = cause.system_code;
    if (ok()) status_ = named;
  }

  bool allocated(bool has_succeeded) {
    if (!has_succeeded && ok()) status_ = out_of_memory();
    return ok();
  }

  /// Counts values that are read but make the model no larger, and so escape the other limits.
  bool add_work(const json_value& where, std::uint64_t values, std::uint64_t times = 1) {
    if (values != 0 && times > (work_limit_ - work_) / values) {
      return refuse(errc::limit_exceeded, where,
                    "morph targets, skins and sparse accessors hold more values than the limit of ",
                    work_limit_);
    }
    work_ += values * times;
    return ok();
  }

  /// These three also take an absent value.
  json_value array(const json_value& value) { return typed(value, json_kind::array, "an array"); }
  json_value object(const json_value& value) {
    return typed(value, json_kind::object, "an object");
  }
  std::string_view text(const json_value& value) {
    return typed(value, json_kind::string, "a string").text();
  }

  json_value required(const json_value& value) {
    if (!value) refuse(errc::malformed, value, "a value of '", value.name(), "' is missing");
    return value;
  }

  COLLIDRA_NOINLINE double number(const json_value& value) {
    const double found = typed(required(value), json_kind::number, "a number").number();
    if (is_finite(found)) return found;
    refuse(errc::non_finite, value, "a value of '", value.name(), "' is not finite");
    return 0;
  }

  /// Below 2^53, so that sums of a few cannot overflow.
  COLLIDRA_NOINLINE std::uint64_t whole(const json_value& value) {
    const double found = number(value);
    const auto rounded = found >= 0 && found < 0x1p53 ? static_cast<std::uint64_t>(found) : 0;
    if (static_cast<double>(rounded) == found) return rounded;
    refuse(errc::malformed, value, "a value of '", value.name(),
           "' is not a whole number from 0 to 2^53");
    return 0;
  }

  std::uint64_t whole_or(const json_value& value, std::uint64_t fallback) {
    return value ? whole(value) : fallback;
  }

  /// Leaves `into` as it is if the array is absent.
  void numbers(const json_value& value, double* into, std::uint32_t count) {
    if (!array(value)) return;
    if (value.size() != count) {
      refuse(errc::malformed, value, "'", value.name(), "' has ", value.size(), " numbers, not ",
             count);
    }
    for (std::uint32_t i = 0; i < count; ++i) into[i] = number(value.at(i));
  }

  json_value list(const char* name) { return array(root_[name]); }

  /// The object that `index` picks from a top-level array. It is absent after any error.
  COLLIDRA_NOINLINE gltf_item item(const char* name, const json_value& index) {
    const std::uint64_t wanted = whole(index);
    const json_value all = list(name);
    if (wanted >= all.size()) {
      refuse(errc::bad_index, index, "'", index.name(), "' refers to ", name, "[", wanted,
             "], but there are ", all.size());
    }
    const auto place = static_cast<std::uint32_t>(wanted);
    const json_value found = object(required(all.at(place)));
    return ok() ? gltf_item{found, place} : gltf_item{};
  }

private:
  COLLIDRA_NOINLINE json_value typed(const json_value& value, json_kind kind, const char* what) {
    if (!value || value.kind() == kind) return value;
    refuse(errc::malformed, value, "a value of '", value.name(), "' is not ", what);
    return {};
  }

  json_source source_;
  json_value root_;
  result<void> status_;
  std::uint64_t work_ = 0, work_limit_;
};

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
