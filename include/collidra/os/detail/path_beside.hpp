// The path of a file in another file's folder.
#pragma once

#include <string_view>

#include "../../core/buffer.hpp"
#include "../../format/detail/text/text.hpp"
#include "../file_path.hpp"

namespace collidra::detail {
inline namespace COLLIDRA_ISA {

/// Makes `out` the UTF-8 path of `name`, in the folder of the file `model`.
template <class Alloc>
[[nodiscard]] bool path_beside(file_path model, std::string_view name, buffer<char, Alloc>& out) {
  const auto& [narrow, wide] = private_access::parts_of(model);
  if (!out.append(narrow.data(), narrow.size())) return false;
#ifdef _WIN32
  constexpr const char* separators = "\\/:";
  const std::string_view units(reinterpret_cast<const char*>(wide.data()), 2 * wide.size());
  if (!utf16_to_utf8(units, text_encoding::utf16_little, out)) return false;
#else
  constexpr const char* separators = "/";
#endif
  out.truncate(std::string_view(out.data(), out.size()).find_last_of(separators) + 1);
  for (const char c : name) {
    if (!out.push_back(c == '/' ? separators[0] : c)) return false;
  }
  return true;
}

}  // namespace COLLIDRA_ISA
}  // namespace collidra::detail
