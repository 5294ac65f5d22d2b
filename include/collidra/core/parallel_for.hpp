// The hook by which a build runs on the host's threads.
#pragma once

#include <cstdint>
#include <type_traits>

#include "config.hpp"
#include "detail/private_access.hpp"

namespace collidra {

/// A piece of work that any thread may call with a number. It neither throws nor allocates.
class parallel_task {
public:
  COLLIDRA_INLINE void operator()(std::uint32_t number) const { call_(work_, number); }

private:
  friend detail::private_access;

  template <class Work, std::enable_if_t<!std::is_same_v<Work, parallel_task>, int> = 0>
  COLLIDRA_INLINE explicit parallel_task(const Work& work)
      : work_(&work), call_([](const void* erased, std::uint32_t number) {
          (*static_cast<const Work*>(erased))(number);
        }) {}

  const void* work_;
  void (*call_)(const void* work, std::uint32_t number);
};

/// Borrows a host's `runner(std::uint32_t count, parallel_task task)`, which calls `task(i)` once
/// for each `i` below `count`, on any threads, and returns when all are done. threads.hpp has a
/// ready one.
class parallel_for {
public:
  /// Runs everything on the calling thread.
  COLLIDRA_INLINE parallel_for() = default;

  template <class Runner,
            std::enable_if_t<!std::is_same_v<std::remove_const_t<Runner>, parallel_for> &&
                                 std::is_invocable_v<Runner&, std::uint32_t, parallel_task>,
                             int> = 0>
  COLLIDRA_INLINE parallel_for(Runner& runner COLLIDRA_LIFETIMEBOUND)
      : parts_{&runner, [](const void* erased, std::uint32_t count, parallel_task task) {
                 (*static_cast<Runner*>(const_cast<void*>(erased)))(count, task);
               }} {
    static_assert(std::is_object_v<Runner>, "wrap a plain function in a lambda");
  }

  /// A temporary runner would be gone before it is used.
  template <class Runner, std::enable_if_t<!std::is_same_v<Runner, parallel_for>, int> = 0>
  parallel_for(const Runner&& runner) = delete;

  /// Whether it has a runner.
  COLLIDRA_INLINE explicit operator bool() const { return parts_.call != nullptr; }

private:
  friend detail::private_access;

  struct {
    const void* runner;
    void (*call)(const void* runner, std::uint32_t count, parallel_task task);
  } parts_ = {};
};

namespace detail {
inline namespace COLLIDRA_ISA {

/// Out of line, so that no task is compiled a second time into the loop.
COLLIDRA_NOINLINE inline void run_tasks(const parallel_for& threads, std::uint32_t count,
                                        parallel_task task) {
  const auto& [runner, call] = private_access::parts_of(threads);
  if (call != nullptr && count > 1) return call(runner, count, task);
  for (std::uint32_t number = 0; number < count; ++number) task(number);
}

/// Calls `work(number)` for each number below `count`.
template <class Work>
COLLIDRA_INLINE void share_out(const parallel_for& threads, std::uint32_t count, const Work& work) {
  run_tasks(threads, count, private_access::make<parallel_task>(work));
}

}  // namespace COLLIDRA_ISA
}  // namespace detail
}  // namespace collidra
