# The promise that programs keep working. Add to this folder, but never take from it.
add_library(interface_names OBJECT interface/public_names.cpp)
target_link_libraries(interface_names PRIVATE collidra_test_code)
set_target_properties(interface_names PROPERTIES COLLIDRA_UNOPTIMIZED ON COLLIDRA_BACKENDS all)

add_test(NAME interface_flags COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:collidra_tool>
  -DMODEL=${PROJECT_SOURCE_DIR}/examples/sample_level.ase
  -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/interface_flags -P ${CMAKE_CURRENT_LIST_DIR}/flags.cmake)

# The files in stored/ are small, so do not optimise.
set_target_properties(interface_tests PROPERTIES COLLIDRA_UNOPTIMIZED ON)
target_compile_definitions(interface_tests
  PRIVATE COLLIDRA_STORED_FILES="${CMAKE_CURRENT_LIST_DIR}/stored/")
