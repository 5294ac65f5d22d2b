# These tests run the built tool through a POSIX shell, as its users do.
add_dependencies(tool_tests collidra_tool tour instanced_level)
target_compile_definitions(tool_tests PRIVATE
  COLLIDRA_TOOL="$<TARGET_FILE:collidra_tool>"
  COLLIDRA_TOUR="$<TARGET_FILE:tour>"
  COLLIDRA_INSTANCED_LEVEL="$<TARGET_FILE:instanced_level>"
  COLLIDRA_SAMPLE_LEVEL="${PROJECT_SOURCE_DIR}/examples/sample_level.ase")
