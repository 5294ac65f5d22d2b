# The manual's C++ blocks compile, the README's example and the tutorial run, and links lead
# somewhere.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
set(readme ${PROJECT_SOURCE_DIR}/README.md)
set(extracted ${CMAKE_CURRENT_BINARY_DIR}/manual)
set(programs ${extracted}/snippets.cpp ${extracted}/readme_example.cpp ${extracted}/tutorial.cpp)

add_custom_command(OUTPUT ${programs}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUT=${extracted}
    -P ${CMAKE_CURRENT_LIST_DIR}/extract.cmake
  DEPENDS ${readme} ${pages} ${CMAKE_CURRENT_LIST_DIR}/extract.cmake VERBATIM)
# The targets below wait for this one, so that they never extract at the same time.
add_custom_target(manual_sources DEPENDS ${programs})

# Fragments leave their results unused and reuse names, so our strict warnings are not for them.
add_library(manual_snippets OBJECT ${extracted}/snippets.cpp)
target_link_libraries(manual_snippets PRIVATE collidra::collidra)
target_include_directories(manual_snippets PRIVATE ${CMAKE_CURRENT_LIST_DIR})
target_compile_definitions(manual_snippets PRIVATE COLLIDRA_NO_DISPATCH COLLIDRA_NO_FORCED_INLINE)

add_executable(manual_example ${extracted}/readme_example.cpp)
target_link_libraries(manual_example PRIVATE collidra_own_code)

add_executable(manual_tutorial ${extracted}/tutorial.cpp)
target_link_libraries(manual_tutorial PRIVATE collidra_test_code)
set_target_properties(manual_tutorial PROPERTIES COLLIDRA_UNOPTIMIZED ON)

add_dependencies(manual_tutorial manual_sources collidra_tool)
add_dependencies(manual_snippets manual_sources)
add_dependencies(manual_example manual_sources)
if(NOT MSVC)
  target_compile_options(manual_snippets PRIVATE -O0 -Wno-return-type -Wno-unused-value)
  target_compile_options(manual_example PRIVATE -O0)
endif()

add_test(NAME manual_example COMMAND manual_example)
set_tests_properties(manual_example PROPERTIES PASS_REGULAR_EXPRESSION "^t = 2[\r\n]*$")
add_test(NAME manual_tutorial COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}
  -DTOOL=$<TARGET_FILE:collidra_tool> -DPROGRAM=$<TARGET_FILE:manual_tutorial>
  -DFOLDER=${extracted}/tutorial -P ${CMAKE_CURRENT_LIST_DIR}/tutorial.cmake)
add_test(NAME manual_links
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_DIR}/links.cmake)
