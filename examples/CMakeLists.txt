add_executable(collidra_tool
  tool/bake.cpp tool/command.cpp tool/deflate.cpp tool/edits.cpp tool/encode.cpp tool/fit.cpp
  tool/input.cpp tool/overlay.cpp tool/pieces.cpp
  tool/inspect.cpp tool/json.cpp tool/main.cpp tool/output.cpp tool/png.cpp tool/progress.cpp
  tool/render.cpp tool/simplify.cpp tool/survey.cpp tool/text.cpp tool/values.cpp tool/view.cpp)
find_package(Threads REQUIRED)
target_link_libraries(collidra_tool PRIVATE Threads::Threads)
# One unit, so that the library's headers are compiled once.
set_target_properties(collidra_tool PROPERTIES
  OUTPUT_NAME collidra UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

add_executable(tour tour.cpp)
target_compile_definitions(tour PRIVATE
  COLLIDRA_TOUR_MODEL="${CMAKE_CURRENT_SOURCE_DIR}/sample_level.ase"
  COLLIDRA_TOUR_COLLIDER="${PROJECT_BINARY_DIR}/sample_level.b3collider")

add_executable(instanced_level instanced_level.cpp)

# Each of these checks its own outcome, and reports it in its exit status.
set(self_checking bowl character hammer stack)
find_package(Bullet QUIET)
if(BULLET_FOUND)
  list(APPEND self_checking bullet_terrain)
endif()
foreach(example IN LISTS self_checking)
  add_executable(${example} ${example}.cpp)
  if(BUILD_TESTING)
    add_test(NAME example_${example} COMMAND ${example})
  endif()
endforeach()
target_sources(stack PRIVATE tool/deflate.cpp tool/png.cpp)
if(BULLET_FOUND)
  target_include_directories(bullet_terrain SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
  target_link_libraries(bullet_terrain PRIVATE ${BULLET_LIBRARIES})
endif()

foreach(program collidra_tool tour instanced_level ${self_checking})
  target_link_libraries(${program} PRIVATE collidra_own_code)
  # Beside the tests they are built as tests are, in half the time. examples/run optimises fully.
  if(BUILD_TESTING AND NOT CMAKE_BUILD_TYPE AND NOT MSVC)
    target_compile_definitions(${program} PRIVATE COLLIDRA_NO_FORCED_INLINE COLLIDRA_NO_DISPATCH)
    # Only the stack wins back the time to optimise it as it runs, and the tool unless sanitized.
    if(program STREQUAL "stack" OR
       (program STREQUAL "collidra_tool" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize"))
      target_compile_options(${program} PRIVATE -Og)
    else()
      target_compile_options(${program} PRIVATE -O0)
    endif()
  endif()
  # The generator expression keeps multi-configuration generators from adding a folder.
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
endforeach()
