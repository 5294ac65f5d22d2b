// How the library reaches the parts of its types that a host cannot.
#pragma once

#include "../config.hpp"

namespace collidra::detail {

/// Those types name it as a friend.
struct private_access {
  template <class Type, class... Parts>
  static COLLIDRA_INLINE Type make(Parts&&... parts) {
    return Type(static_cast<Parts&&>(parts)...);
  }

  template <class Type>
  static COLLIDRA_INLINE const auto& parts_of(const Type& whole) {
    return whole.parts_;
  }
};

}  // namespace collidra::detail
