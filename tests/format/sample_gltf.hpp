// Builds small glTF files.
#pragma once

#include <collidra/core/detail/little_endian.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace sample_gltf {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  std::string bytes(values.size() * sizeof(T), '\0');
  for (std::size_t i = 0; i < values.size(); ++i) {
    collidra::detail::store_little_endian(&bytes[i * sizeof(T)], values[i]);
  }
  return bytes;
}

inline std::string base64(const std::string& bytes) {
  const char* alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const std::string group = bytes.substr(at, 3);
    std::uint32_t bits = 0;
    for (const char c : group + std::string(3 - group.size(), '\0')) {
      bits = bits << 8 | static_cast<unsigned char>(c);
    }
    for (std::size_t k = 0; k < 4; ++k) {
      text += k <= group.size() ? alphabet[bits >> (18 - 6 * k) & 63] : '=';
    }
  }
  return text;
}

inline std::string chunk(const std::string& type, const std::string& data) {
  return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(data.size())}) + type + data;
}

inline std::string glb_of(const std::string& chunks) {
  return "glTF" + bytes_of<std::uint32_t>({2, static_cast<std::uint32_t>(12 + chunks.size())}) +
         chunks;
}

/// At first one node with one triangle, whose points are accessor 0. Nothing is aligned. Its JSON
/// has ' for ", and each top-level member on a line, in alphabetical order from line 2.
struct file {
  std::map<std::string, std::string> members = {
      {"asset", "{'version':'2.0'}"},
      {"meshes", "[{'name':'mesh','primitives':[{'attributes':{'POSITION':0}}]}]"},
      {"nodes", "[{'mesh':0}]"}};
  std::string binary = "?";

  explicit file(const std::vector<float>& points = {1, 0, 0, 0, 2, 0, 0, 0, 3}) {
    add(points, "VEC3", 5126);
  }

  file& with(const std::string& key, const std::string& value) {
    members[key] = value;
    return *this;
  }

  file& with_primitive(const std::string& inside) {
    return with("meshes", "[{'primitives':[{" + inside + "}]}]");
  }

  file& append(const std::string& list, const std::string& inside) {
    std::string& all = members[list];
    all = (all.empty() ? "[{" : all.substr(0, all.size() - 1) + ",{") + inside + "}]";
    return *this;
  }

  file& add_view(const std::string& bytes, const std::string& more = "") {
    append("bufferViews", "'buffer':0,'byteOffset':" + std::to_string(binary.size()) +
                              ",'byteLength':" + std::to_string(bytes.size()) + more);
    binary += bytes;
    ++views_;
    return *this;
  }

  /// An accessor, and a view for it.
  template <class T>
  file& add(const std::vector<T>& values, const std::string& type, int component,
            const std::string& more = "") {
    const std::map<std::string, std::size_t> widths{
        {"SCALAR", 1}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    append("accessors", "'bufferView':" + std::to_string(views_) + ",'type':'" + type +
                            "','componentType':" + std::to_string(component) +
                            ",'count':" + std::to_string(values.size() / widths.at(type)) + more);
    return add_view(bytes_of(values));
  }

  /// Without a URI if it is empty.
  std::string json(const std::string& uri) const {
    auto all = members;
    all.emplace("buffers", "[{'byteLength':" + std::to_string(binary.size()) +
                               (uri.empty() ? "" : ",'uri':'" + uri + "'") + "}]");
    std::string text;
    for (const auto& [key, value] : all) {
      text.append(text.empty() ? "{\n'" : ",\n'").append(key).append("':").append(value);
    }
    for (char& c : text) c = c == '\'' ? '"' : c;
    return text + "\n}";
  }

  std::string text() const {
    return json("data:application/octet-stream;base64," + base64(binary));
  }
  std::string glb() const { return glb_of(chunk("JSON", json("")) + chunk({"BIN\0", 4}, binary)); }

private:
  int views_ = 0;
};

}  // namespace sample_gltf
