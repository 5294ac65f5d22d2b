# A program of its own, since it replaces the global operator new.
add_executable(threads_tests threads/main.cpp)
target_link_libraries(threads_tests PRIVATE collidra_own_code Threads::Threads)
# It has much to compile and little to run.
target_compile_definitions(threads_tests PRIVATE COLLIDRA_NO_FORCED_INLINE)
target_compile_options(threads_tests PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Og>)
# GCC sees free inside our operator delete, but not malloc inside our operator new.
target_compile_options(threads_tests PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-mismatched-new-delete>)
add_test(NAME threads COMMAND threads_tests)

# ThreadSanitizer excludes the other sanitizers, and some kernels cannot start it.
if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  # Clang's C++ runtime for it would define operator new a second time.
  set(thread_sanitizer -fsanitize=thread)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
    list(APPEND thread_sanitizer -fno-sanitize-link-c++-runtime)
  endif()

  include(CheckCXXSourceRuns)
  list(JOIN thread_sanitizer " " CMAKE_REQUIRED_FLAGS)
  check_cxx_source_runs("int main() { return 0; }" COLLIDRA_HAS_THREAD_SANITIZER)
  if(COLLIDRA_HAS_THREAD_SANITIZER)
    target_compile_options(threads_tests PRIVATE ${thread_sanitizer})
    target_link_options(threads_tests PRIVATE ${thread_sanitizer})
  else()
    add_test(NAME threads_sanitizer COMMAND ${CMAKE_COMMAND} -E echo "ThreadSanitizer cannot run.")
    set_tests_properties(threads_sanitizer PROPERTIES SKIP_REGULAR_EXPRESSION "cannot run")
  endif()
endif()
