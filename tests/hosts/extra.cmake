# Users need none of these libraries: the tests of one that is missing are reported as skipped.
function(collidra_use_host_library name header subfolder)
  find_path(COLLIDRA_${name}_HEADERS ${header} PATH_SUFFIXES ${subfolder})
  if(COLLIDRA_${name}_HEADERS)
    target_include_directories(hosts_tests SYSTEM PRIVATE ${COLLIDRA_${name}_HEADERS})
    target_compile_definitions(hosts_tests PRIVATE COLLIDRA_TEST_${name})
  elseif(COLLIDRA_REQUIRE_ALL_TESTS)
    message(FATAL_ERROR "The tests with ${name} are required, but ${header} was not found.")
  else()
    add_test(NAME hosts_${name} COMMAND ${CMAKE_COMMAND} -E echo "${header} was not found.")
    set_tests_properties(hosts_${name} PROPERTIES SKIP_REGULAR_EXPRESSION "not found")
  endif()
endfunction()

collidra_use_host_library(GLM glm/vec3.hpp glm)
collidra_use_host_library(EIGEN Eigen/Core eigen3)
collidra_use_host_library(BULLET LinearMath/btVector3.h bullet)

# The library is compiled once for each vector type, so do not optimise.
set_target_properties(hosts_tests PROPERTIES COLLIDRA_UNOPTIMIZED ON)
