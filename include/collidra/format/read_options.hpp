// What a host may choose about reading a model.
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "../core/config.hpp"
#include "../core/result.hpp"
#include "../core/span.hpp"

namespace collidra {

/// Borrows a host's `result<span<const std::uint8_t>> callback(std::string_view path)`, which gives
/// the bytes of a glTF's external buffer. They must stay valid until the model has been read. The
/// path is decoded and relative to the model's folder, with '/' between names and no "..".
class buffer_source {
public:
  using answer = result<span<const std::uint8_t>>;

  /// Has no buffers.
  COLLIDRA_INLINE buffer_source() = default;

  template <class Callback,
            std::enable_if_t<!std::is_same_v<std::remove_const_t<Callback>, buffer_source> &&
                                 std::is_invocable_r_v<answer, Callback&, std::string_view>,
                             int> = 0>
  COLLIDRA_INLINE buffer_source(Callback& callback COLLIDRA_LIFETIMEBOUND)
      : callback_(&callback), call_([](const void* erased, std::string_view path) -> answer {
          return (*static_cast<Callback*>(const_cast<void*>(erased)))(path);
        }) {
    static_assert(std::is_object_v<Callback>, "wrap a plain function in a lambda");
  }

  /// A temporary callback would be gone before it is used.
  template <class Callback, std::enable_if_t<!std::is_same_v<Callback, buffer_source> &&
                                                 std::is_invocable_v<Callback&, std::string_view>,
                                             int> = 0>
  buffer_source(const Callback&& callback) = delete;

  /// Whether it has a callback.
  COLLIDRA_INLINE explicit operator bool() const { return call_ != nullptr; }

  COLLIDRA_INLINE answer operator()(std::string_view path) const {
    COLLIDRA_ASSERT(call_ != nullptr);
    return call_(callback_, path);
  }

private:
  const void* callback_ = nullptr;
  answer (*call_)(const void* callback, std::string_view path) = nullptr;
};

/// The limits apply to glTF, where a tiny file can describe an enormous model. A file that would
/// pass one fails with `limit_exceeded` before any geometry is allocated.
struct read_options {
  std::uint32_t max_gltf_points = std::uint32_t{1} << 26;
  std::uint32_t max_gltf_triangles = std::uint32_t{1} << 26;
  std::uint32_t max_gltf_parts = std::uint32_t{1} << 22;
  /// Reads an OBJ that has points and no faces. By default it is refused, as it may be a cut file.
  bool allow_obj_without_faces = false;
  /// Reads the points of a glTF's `POINTS` primitives, which by default are skipped.
  bool keep_gltf_points = false;
  /// Asked once for each external buffer that the geometry needs, and never for an image.
  buffer_source buffers = {};
};

}  // namespace collidra
