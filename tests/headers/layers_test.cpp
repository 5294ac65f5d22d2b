// A folder includes only from the folders below it, so that a host pays only for what it uses.
// What is public is in sight, and the rest is under a detail/.
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "../support/reference_data.hpp"

namespace layers_test {

namespace fs = std::filesystem;
using names = std::vector<std::string>;

const names layers = {"core",    "simd",  "digest",   "geometry", "solid",
                      "spatial", "query", "generate", "format",   "os"};
const names hidden_from_format = {"solid", "spatial", "query", "generate"};

// Allowed in every folder. It has no stream, thread, file or operating-system header.
const names light_headers = {
    "algorithm",        "array",       "atomic",  "cassert",     "cfloat",  "charconv",
    "climits",          "cmath",       "cstddef", "cstdint",     "cstdlib", "cstring",
    "initializer_list", "iterator",    "limits",  "memory",      "new",     "numeric",
    "optional",         "string_view", "tuple",   "type_traits", "utility", "version"};
// Allowed in simd/ and digest/.
const names processor_headers = {"arm_neon.h",  "arm64_neon.h", "cpuid.h",     "emmintrin.h",
                                 "immintrin.h", "intrin.h",     "xmmintrin.h", "smmintrin.h",
                                 "avxintrin.h", "avx2intrin.h", "shaintrin.h", "wasm_simd128.h"};

bool has(const names& list, const std::string& name) {
  return std::find(list.begin(), list.end(), name) != list.end();
}

/// The folder of a path within include/collidra. The umbrella headers rank as their top layer.
std::string layer_of(const fs::path& file) {
  if (file == "collidra.hpp") return "all but os";
  if (file == "generate.hpp") return "generate";
  return file == "files.hpp" || file == "threads.hpp" ? "os" : file.begin()->string();
}

bool may_use(const std::string& from, const std::string& to) {
  if (from == "all but os") return has(layers, to) && to != "os";
  if (to == "all but os") return from == "os";
  if (from == "format" && has(hidden_from_format, to)) return false;
  const auto own = std::find(layers.begin(), layers.end(), from);
  return own != layers.end() && std::find(layers.begin(), own + 1, to) <= own;
}

bool may_include(const fs::path& file, char opening, const std::string& name) {
  const std::string layer = layer_of(file);
  if (opening == '"') {
    return may_use(layer, layer_of((file.parent_path() / name).lexically_normal()));
  }
  if (opening != '<' || name.rfind("collidra/", 0) == 0) return false;
  if (has(processor_headers, name)) return layer == "simd" || layer == "digest";
  return layer == "os" || has(light_headers, name);
}

std::string unquoted(const std::string& name) { return name.substr(1, name.size() - 2); }

/// The headers that `text`, the content of `file`, includes against the rule.
names violations(const fs::path& file, const std::string& text) {
  names found;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    char hash = 0;
    std::string directive;
    std::string name;
    if (!(words >> hash >> directive >> name) || hash != '#') continue;
    // simd/ includes a kernel on behalf of the file that names it, so that file answers for it.
    if (directive == "define" && name == "COLLIDRA_KERNEL" && words >> name) {
      const fs::path kernel = ("simd/detail" / fs::path(unquoted(name))).lexically_normal();
      if (!may_use(layer_of(file), layer_of(kernel))) found.push_back(name);
    } else if (directive == "include" && name != "COLLIDRA_KERNEL") {
      if (!may_include(file, name.front(), unquoted(name))) found.push_back(name);
    }
  }
  return found;
}

TEST_CASE("the layering check tells a forbidden include from an allowed one") {
  const struct {
    const char* file;
    const char* line;
    bool is_allowed;
  } cases[] = {
      {"query/a.hpp", R"(#include "../core/b.hpp")", true},
      {"query/a.hpp", R"(#include "b.inl"  // a kernel)", true},
      {"core/a.hpp", R"(#include "../simd/b.hpp")", false},
      {"core/a.hpp", R"(  #  include "../core/../os/b.hpp")", false},
      {"core/a.hpp", R"(#include "../collidra.hpp")", false},
      {"query/a.hpp", R"(#define COLLIDRA_KERNEL "../../query/a.inl")", true},
      {"spatial/a.hpp", R"(#define COLLIDRA_KERNEL "../../query/a.inl")", false},
      {"format/a.hpp", R"(#include "../geometry/b.hpp")", true},
      {"format/a.hpp", R"(#include "../spatial/b.hpp")", false},
      {"unlisted/a.hpp", R"(#include "../core/b.hpp")", false},
      {"collidra.hpp", R"(#include "format/b.hpp")", true},
      {"generate.hpp", R"(#include "generate/b.hpp")", true},
      {"generate.hpp", R"(#include "format/b.hpp")", false},
      {"collidra.hpp", R"(#include "os/b.hpp")", false},
      {"collidra.hpp", R"(#include "files.hpp")", false},
      {"collidra.hpp", R"(#include "threads.hpp")", false},
      {"query/a.hpp", "#include <thread>", false},
      {"query/a.hpp", "#include <immintrin.h>", false},
      {"format/a.hpp", "#include <unistd.h>", false},
      {"os/a.hpp", "#include <unistd.h>", true},
      {"os/a.hpp", "#include <collidra/core/b.hpp>", false},
  };
  for (const auto& [file, line, is_allowed] : cases) {
    INFO(std::string(file) + ": " + line);
    CHECK(violations(file, line).empty() == is_allowed);
  }
}

/// The text of each file in include/collidra, by its path there.
std::map<fs::path, std::string> library_files() {
  const fs::path root = COLLIDRA_HEADER_FOLDER;
  std::map<fs::path, std::string> files;
  for (const auto& entry : fs::recursive_directory_iterator(root)) {
    if (!entry.is_regular_file()) continue;
    const std::string text = support::read_whole_file(entry.path().string());
    REQUIRE_FALSE(text.empty());
    files[entry.path().lexically_relative(root)] = text;
  }
  REQUIRE_FALSE(files.empty());
  return files;
}

bool is_private(const fs::path& file) {
  return std::find(file.begin(), file.end(), "detail") != file.end();
}

bool starts_with(const std::string& text, const char* start) { return text.rfind(start, 0) == 0; }

/// The lines of code in `text` that lie in namespace collidra but in no namespace detail. It relies
/// on clang-format, which labels the end of each namespace of more than one line.
names public_lines(const std::string& text) {
  names found, open;
  bool is_in_macro = false;
  int lines_since_opening = 0;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    ++lines_since_opening;
    if (is_in_macro || line[0] == '#') {
      is_in_macro = line.back() == '\\';
    } else if (starts_with(line, "}  // namespace") || (line == "}" && lines_since_opening == 2)) {
      REQUIRE_FALSE(open.empty());
      open.pop_back();
    } else if ((starts_with(line, "namespace ") || starts_with(line, "inline namespace ")) &&
               line.back() == '{') {
      open.push_back((open.empty() ? "" : open.back()) + line);
      lines_since_opening = 0;
    } else if (!starts_with(line, "//") && !open.empty() &&
               starts_with(open.back(), "namespace collidra") &&
               open.back().find("detail") == std::string::npos) {
      found.push_back(line);
    }
  }
  CHECK(open.empty());
  return found;
}

TEST_CASE("every header includes only what its layer may") {
  for (const auto& file : library_files()) {
    INFO(file.first.string());
    for (const std::string& name : violations(file.first, file.second)) {
      FAIL_CHECK("must not include " << name);
    }
  }
}

/// Adds `file`, and all of ours that it includes, to `read`.
void follow_includes(const std::map<fs::path, std::string>& files, const fs::path& file,
                     std::set<std::string>& read) {
  if (!read.insert(file.generic_string()).second) return;
  std::istringstream lines(files.at(file));
  for (std::string line; std::getline(lines, line);) {
    const bool is_kernel = starts_with(line, "#define COLLIDRA_KERNEL \"");
    if (!is_kernel && !starts_with(line, "#include \"")) continue;
    const std::size_t first = line.find('"') + 1;
    const fs::path name = line.substr(first, line.find('"', first) - first);
    const fs::path folder = is_kernel ? "simd/detail" : file.parent_path();
    follow_includes(files, (folder / name).lexically_normal(), read);
  }
}

TEST_CASE("a header does not bring the other subjects of its layers") {
  const std::map<std::string, names> strangers = {
      {"spatial/bvh.hpp", {"/hash/", "/height_field/", "/scene/", "/clean/", "/convex/", "solid/"}},
      {"query/raycast.hpp", {"/narrow_phase/", "/gjk/", "/tree/sah", "/scene/", "/height_field/"}},
      {"query/closest_point.hpp", {"/gjk/", "/ray/", "/manifold/", "/scene/", "/height_field/"}},
      {"query/sweep.hpp", {"/manifold/", "/character/", "/mesh_pair/", "/scene/", "/clean/"}},
      {"solid/build_hull.hpp", {"/mass/", "/gjk/", "/clean/"}},
      {"generate/simplify.hpp", {"/decompose/", "/fit/", "/gjk/"}},
      {"format/b3collider.hpp", {"/gltf/", "/obj/", "/ply/", "/clean/"}},
  };
  const auto files = library_files();
  for (const auto& header : strangers) {
    std::set<std::string> read;
    follow_includes(files, header.first, read);
    CHECK(read.count("core/config.hpp") == 1);
    for (const std::string& file : read) {
      for (const std::string& part : header.second) {
        if (file.find(part) != std::string::npos) FAIL_CHECK(header.first << " brings " << file);
      }
    }
  }
}

TEST_CASE("no folder holds more than 20 files") {
  std::map<fs::path, int> counts;
  for (const auto& file : library_files()) ++counts[file.first.parent_path()];
  for (const auto& folder : counts) {
    INFO(folder.first.string());
    CHECK(folder.second <= 20);
  }
}

TEST_CASE("the files outside detail/ are the listed public headers, and none is a kernel") {
  const std::string include = "#include <collidra/";
  std::set<std::string> listed;
  std::istringstream lines(support::read_whole_file(COLLIDRA_PUBLIC_HEADER_LIST));
  for (std::string previous, line; std::getline(lines, line); previous = line) {
    if (previous.empty() && starts_with(line, include.c_str())) {
      listed.insert(unquoted(line.substr(include.size() - 1)));
    }
  }
  for (const auto& file : library_files()) {
    if (is_private(file.first)) continue;
    INFO(file.first.string() << " belongs in tests/interface/public_headers.txt or in a detail/");
    CHECK(file.first.extension() == ".hpp");
    CHECK(listed.erase(file.first.generic_string()) == 1);
  }
  for (const std::string& path : listed) FAIL_CHECK("a public header is gone: " << path);
}

TEST_CASE("the check for public names tells them from private ones") {
  CHECK(public_lines("namespace collidra {\n"
                     "// A comment.\n"
                     "struct a;\n"
                     "namespace detail {\n"
                     "struct b;\n"
                     "}\n"
                     "inline namespace COLLIDRA_ISA {\n"
                     "#define C \\\n"
                     "  1\n"
                     "void d();\n"
                     "}  // namespace COLLIDRA_ISA\n"
                     "}  // namespace collidra\n"
                     "namespace collidra::detail {\n"
                     "struct e;\n"
                     "}  // namespace collidra::detail\n") == names{"struct a;", "void d();"});
}

TEST_CASE("nothing under detail/ declares a public name") {
  for (const auto& file : library_files()) {
    INFO(file.first.string());
    if (!is_private(file.first)) continue;
    for (const std::string& line : public_lines(file.second)) FAIL_CHECK("public: " << line);
  }
}

}  // namespace layers_test
