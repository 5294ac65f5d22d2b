# The queries here only show that the filter fits them, so do not optimise.
set_target_properties(nnl_tests PROPERTIES COLLIDRA_UNOPTIMIZED ON)

# A program of its own, built for this CPU and free to fuse multiplies and adds.
if(NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
  include(CheckCXXCompilerFlag)
  check_cxx_compiler_flag(-march=native COLLIDRA_HAS_MARCH_NATIVE)
  add_executable(nnl_fused nnl/fused/main.cpp)
  target_link_libraries(nnl_fused PRIVATE collidra_own_code)
  target_compile_options(nnl_fused
    PRIVATE -O2 -ffp-contract=fast $<$<BOOL:${COLLIDRA_HAS_MARCH_NATIVE}>:-march=native>)
  add_dependencies(nnl_tests nnl_fused)
  add_test(NAME nnl_fused COMMAND nnl_fused)
endif()
