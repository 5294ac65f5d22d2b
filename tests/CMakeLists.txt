# Each folder's *_test.cpp files make one program, <folder>_tests. A folder's extra.cmake adds
# whatever else it needs.
option(COLLIDRA_SLOW_TESTS "Also run the tests tagged [.slow]" OFF)
option(COLLIDRA_REQUIRE_ALL_TESTS "Fail, not skip, where a test's data or library is missing" OFF)
# With -Og, g++ saves more on compiling the tests than it loses on running them. Clang reads -O1.
set(COLLIDRA_TEST_OPTIMIZATION -Og CACHE STRING "How tests are optimised if no build type is set")

include(${PROJECT_SOURCE_DIR}/cmake/dependencies.cmake)
collidra_find_catch2()
find_package(Threads REQUIRED)

# How test code is compiled, with or without Catch2: asserts stay on in every build type.
add_library(collidra_test_code INTERFACE)
target_link_libraries(collidra_test_code INTERFACE collidra_own_code)
# A target that forces each back end in turn sets the property COLLIDRA_BACKENDS to `all`, or to
# `native` to leave out the portable one. The rest compile only one, as the pinned answers show that
# all give the same.
set(backends $<TARGET_PROPERTY:COLLIDRA_BACKENDS>)
target_compile_definitions(collidra_test_code INTERFACE
  $<$<STREQUAL:${backends},all>:COLLIDRA_ALL_BACKENDS> $<$<STREQUAL:${backends},>:COLLIDRA_NO_DISPATCH>)
target_compile_options(collidra_test_code INTERFACE -UNDEBUG $<$<CXX_COMPILER_ID:GNU>:-Wno-psabi>)
if(MSVC)
  target_compile_options(collidra_test_code INTERFACE /bigobj)
elseif(NOT CMAKE_BUILD_TYPE)
  # Forced inlining is slow to compile. bare_host and the other programs that link only
  # collidra_own_code keep it, as a host does.
  target_compile_definitions(collidra_test_code INTERFACE COLLIDRA_NO_FORCED_INLINE)
  # A target with much to compile and little to run sets the property COLLIDRA_UNOPTIMIZED.
  target_compile_options(collidra_test_code INTERFACE
    $<IF:$<BOOL:$<TARGET_PROPERTY:COLLIDRA_UNOPTIMIZED>>,-O0,${COLLIDRA_TEST_OPTIMIZATION}>)
endif()

add_library(collidra_catch_main INTERFACE)
if(COLLIDRA_CATCH2_V2)
  add_library(catch2_main STATIC support/main.cpp)
  target_link_libraries(catch2_main PUBLIC Catch2::Catch2)
  target_compile_definitions(catch2_main PUBLIC COLLIDRA_CATCH2_V2 CATCH_CONFIG_FAST_COMPILE)
  target_compile_options(catch2_main PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  target_link_libraries(collidra_catch_main INTERFACE catch2_main)
else()
  target_link_libraries(collidra_catch_main INTERFACE Catch2::Catch2WithMain)
endif()

# A CTest entry for tests that read the folder named by COLLIDRA_TEST_DATA.
function(collidra_add_data_test name target filter)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:${target}>
    -DFILTER=${filter} -DREQUIRED=${COLLIDRA_REQUIRE_ALL_TESTS}
    -P ${PROJECT_SOURCE_DIR}/cmake/run_with_data.cmake)
  set_tests_properties(${name} PROPERTIES LABELS data SKIP_REGULAR_EXPRESSION "^-- Skipped: ")
endfunction()

# Catch2 leaves out hidden tests unless asked, so each kind found in the sources gets an entry.
function(collidra_add_hidden_tests folder)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  foreach(source IN LISTS ARGN)
    file(READ ${source} text)
    string(REGEX MATCHALL "(\\[[.a-z0-9_-]+\\])+\"" found "${text}")
    list(APPEND tag_lists ${found})
  endforeach()
  foreach(tags IN LISTS tag_lists)
    if(tags MATCHES "\\[\\.data\\]" AND tags MATCHES "\\[\\.slow\\]")
      set(has_slow_data ON)
    elseif(tags MATCHES "\\[\\.data\\]")
      set(has_data ON)
    elseif(tags MATCHES "\\[\\.slow\\]")
      set(has_slow ON)
    endif()
  endforeach()

  if(has_data)
    collidra_add_data_test(${folder}_data ${folder}_tests "[data]~[slow]")
  endif()
  if(has_slow_data AND COLLIDRA_SLOW_TESTS)
    collidra_add_data_test(${folder}_slow_data ${folder}_tests "[data][slow]")
  endif()
  if(has_slow AND COLLIDRA_SLOW_TESTS)
    add_test(NAME ${folder}_slow COMMAND ${folder}_tests "[slow]~[data]")
    set_tests_properties(${folder}_slow PROPERTIES LABELS slow)
  endif()
endfunction()

function(collidra_add_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(sources)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests
      PRIVATE collidra_test_code collidra_catch_main Threads::Threads)
    # Most of a small file's compile time goes on headers, which a unity unit parses once.
    set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
    add_test(NAME ${folder} COMMAND ${folder}_tests)
    collidra_add_hidden_tests(${folder} ${sources})
  endif()
  include(${CMAKE_CURRENT_SOURCE_DIR}/${folder}/extra.cmake OPTIONAL)
endfunction()

file(GLOB members CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp */extra.cmake)
list(TRANSFORM members REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  collidra_add_test_folder(${folder})
endforeach()

set_target_properties(digest_tests simd_tests PROPERTIES COLLIDRA_BACKENDS all)
# The portable back end is slow to compile and to run, so queries meet it in the slower runs.
set(query_backends native)
if(COLLIDRA_SLOW_TESTS OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(query_backends all)
endif()
foreach(folder character convex height_field mesh_pair query scene shapes spatial)
  set_target_properties(${folder}_tests PROPERTIES COLLIDRA_BACKENDS ${query_backends})
endforeach()

# These have much to compile and little to run.
foreach(folder body core format geometry height_field os scene simd solid spatial tool)
  set_target_properties(${folder}_tests PROPERTIES COLLIDRA_UNOPTIMIZED ON)
endforeach()
