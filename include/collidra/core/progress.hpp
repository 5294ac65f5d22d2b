// The hook by which long work tells how far it has come, and is cancelled.
#pragma once

#include <type_traits>

#include "result.hpp"

namespace collidra {

/// Borrows a host's `bool(double done)`. `done` goes from 0 to 1 and never falls. Returning false
/// ends the work with `errc::cancelled`. Only the thread that started the work calls it.
class progress_callback {
public:
  /// Never cancels.
  COLLIDRA_INLINE progress_callback() = default;

  template <class Callback,
            std::enable_if_t<!std::is_same_v<std::remove_const_t<Callback>, progress_callback> &&
                                 std::is_invocable_r_v<bool, Callback&, double>,
                             int> = 0>
  COLLIDRA_INLINE progress_callback(Callback& callback COLLIDRA_LIFETIMEBOUND)
      : callback_(&callback), call_([](const void* erased, double done) -> bool {
          return (*static_cast<Callback*>(const_cast<void*>(erased)))(done);
        }) {
    static_assert(std::is_object_v<Callback>, "wrap a plain function in a lambda");
  }

  /// A temporary would be gone before it is used.
  template <class Callback, std::enable_if_t<!std::is_same_v<Callback, progress_callback>, int> = 0>
  progress_callback(const Callback&& callback) = delete;

  /// False if the host wants the work to end.
  [[nodiscard]] COLLIDRA_INLINE bool operator()(double done) const {
    return call_ == nullptr || call_(callback_, done);
  }

private:
  const void* callback_ = nullptr;
  bool (*call_)(const void* callback, double done) = nullptr;
};

namespace detail {
inline namespace COLLIDRA_ISA {

inline error cancelled() { return fail(errc::cancelled, nowhere, "cancelled"); }

}  // namespace COLLIDRA_ISA
}  // namespace detail
}  // namespace collidra
