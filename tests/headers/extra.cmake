set_target_properties(headers_tests PROPERTIES COLLIDRA_UNOPTIMIZED ON)
target_compile_definitions(headers_tests
  PRIVATE COLLIDRA_HEADER_FOLDER="${PROJECT_SOURCE_DIR}/include/collidra"
          COLLIDRA_PUBLIC_HEADER_LIST="${PROJECT_SOURCE_DIR}/tests/interface/public_headers.txt")

# Built as an engine would build us: the usual back ends, and neither exceptions nor RTTI. Optimised, it
# is slow to compile, so it is left to the target run_bare_host.
add_executable(bare_host EXCLUDE_FROM_ALL headers/bare_host.cpp)
target_link_libraries(bare_host PRIVATE collidra_own_code)
set_target_properties(bare_host PROPERTIES CXX_STANDARD 20)
if(MSVC)
  target_compile_options(bare_host PRIVATE /EHs-c- /GR-)
  target_compile_definitions(bare_host PRIVATE _HAS_EXCEPTIONS=0)
else()
  target_compile_options(bare_host PRIVATE -fno-exceptions -fno-rtti)
endif()
add_custom_target(run_bare_host COMMAND bare_host ${CMAKE_CURRENT_BINARY_DIR}/bare_host.b3collider)
