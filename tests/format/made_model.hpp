// Models with parts and names that no file could give.
#pragma once

#include <collidra/format/model.hpp>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

namespace made_model {

struct part {
  std::string name;
  std::vector<collidra::vec3<float>> points;
  std::vector<collidra::triangle_indices> triangles;  ///< By the part's own point numbers.
};

inline part triangle(const std::string& name) {
  return {name, {{0, 0, 0}, {0.1F, 0, -2}, {0, 3, 1e-30F}}, {{0, 1, 2}}};
}

/// One triangle, which uses the last of `count` points.
inline part with_points(std::uint32_t count) {
  part made{std::to_string(count), {}, {{0, 1, count - 1}}};
  for (std::uint32_t i = 0; i < count; ++i) {
    made.points.push_back({static_cast<float>(i), static_cast<float>(i % 7), 0});
  }
  return made;
}

/// Bytes, and the UTF-8 that they are to be written as.
inline std::vector<std::pair<std::string, std::string>> awkward_names() {
  std::vector<std::pair<std::string, std::string>> all = {
      {"t\xFCr", "t\xC3\xBCr"},                                  // Latin-1
      {"\x80\xFF", "\xC2\x80\xC3\xBF"},                          // Never first in UTF-8
      {"\xE5\xB2", "\xC3\xA5\xC2\xB2"},                          // Cut short
      {"\xE5\xB2\"", "\xC3\xA5\xC2\xB2\""},                      // Cut short by a quote
      {"\xC0\x80", "\xC3\x80\xC2\x80"},                          // Overlong
      {"\xE0\x9F\xBF", "\xC3\xA0\xC2\x9F\xC2\xBF"},              // Overlong
      {"\xF0\x8F\xBF\xBF", "\xC3\xB0\xC2\x8F\xC2\xBF\xC2\xBF"},  // Overlong
      {"\xED\xA0\x80", "\xC3\xAD\xC2\xA0\xC2\x80"},              // A surrogate
      {"\xF4\x90\x80\x80", "\xC3\xB4\xC2\x90\xC2\x80\xC2\x80"},  // Above U+10FFFF
      {{"a\0b", 3}, {"a\0b", 3}}};
  for (const char* text : {"", "UCX_Rock_00", "\"},{\"", "C:\\new\\", "\\u0041", "\t\r\n\x1B\x7F",
                           "123", "null", "\xEF\xBB\xBF", "\xE5\xB2\xA9\xF4\x8F\xBF\xBF"}) {
    all.emplace_back(text, text);
  }
  return all;
}

inline collidra::model<collidra::vec3<float>> of(const std::vector<part>& parts) {
  using namespace collidra;
  const auto must = [](bool has_memory) {
    if (!has_memory) std::abort();
  };
  detail::model_data<vec3<float>, default_allocator<>> data{default_allocator<>()};
  for (const part& each : parts) {
    model_part made;
    const auto first = made.first_point = static_cast<std::uint32_t>(data.mesh.points.size());
    made.point_count = static_cast<std::uint32_t>(each.points.size());
    made.first_triangle = static_cast<std::uint32_t>(data.mesh.triangles.size());
    made.triangle_count = static_cast<std::uint32_t>(each.triangles.size());
    must(detail::keep_name(data, each.name, made.name) && data.parts.push_back(made));
    must(data.mesh.points.append(each.points.data(), each.points.size()));
    for (const auto& [a, b, c] : each.triangles) {
      must(data.mesh.triangles.push_back({first + a, first + b, first + c}));
    }
  }
  return detail::private_access::make<model<vec3<float>>>(model_format::ase, std::move(data));
}

}  // namespace made_model
