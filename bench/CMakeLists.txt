include(${PROJECT_SOURCE_DIR}/cmake/dependencies.cmake)
collidra_find_benchmark()

add_executable(collidra_bench
  work/contender.cpp work/convex_pairs.cpp work/fields.cpp work/props.cpp work/queries.cpp
  work/read_scene.cpp work/rows.cpp work/scene.cpp work/walks.cpp
  trials/file_trials.cpp trials/growth_trials.cpp trials/height_field_trials.cpp
  trials/hull_trials.cpp trials/index_trials.cpp trials/level_trials.cpp trials/mesh_pair_trials.cpp
  trials/pipe_trials.cpp trials/slender_trials.cpp trials/query_trials.cpp trials/generation_trials.cpp
  score/fit.cpp score/known_cases.cpp score/piece.cpp score/score.cpp score/surface.cpp
  reference/gaps.cpp reference/reference.cpp reference/reference_shapes.cpp
  ours/tree/candidates.cpp ours/tree/closest_point.cpp ours/tree/contacts.cpp
  ours/tree/manifolds.cpp ours/tree/moves.cpp ours/tree/opening.cpp ours/tree/overlaps.cpp
  ours/tree/query_hull.cpp ours/tree/ray_batch.cpp ours/tree/rays.cpp ours/tree/separations.cpp
  ours/tree/signed_distance.cpp ours/tree/sweeps.cpp ours/tree/tree.cpp
  ours/collidra.cpp ours/convex_targets.cpp ours/files.cpp ours/hash.cpp ours/height_field.cpp
  ours/hull.cpp ours/level_changes.cpp ours/level_queries.cpp ours/mesh_pairs.cpp ours/placed.cpp
  ours/walks.cpp ours/generation.cpp
  peers/memcpy.cpp
  harness/json.cpp harness/measure.cpp harness/options.cpp harness/table.cpp
  main.cpp)
find_package(Threads REQUIRED)
target_link_libraries(collidra_bench
  PRIVATE collidra_own_code benchmark::benchmark Threads::Threads)

option(COLLIDRA_BENCH_DOUBLE "Compile the benchmarks' queries in double as well" OFF)
if(COLLIDRA_BENCH_DOUBLE)
  target_compile_definitions(collidra_bench PRIVATE COLLIDRA_BENCH_DOUBLE)
endif()

string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" flags)
set_property(SOURCE main.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  COLLIDRA_BENCH_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} ${flags}")

# Each peer is a library of its own, so that its flags never reach our side.
function(add_peer name)
  if(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/peers/${name})
    add_library(bench_${name} STATIC peers/${name}/${name}.cpp)
  else()
    add_library(bench_${name} STATIC peers/${name}.cpp)
  endif()
  target_link_libraries(bench_${name} PRIVATE collidra_own_code benchmark::benchmark ${ARGN})
  target_compile_definitions(bench_${name} PRIVATE NDEBUG)
  target_compile_options(bench_${name} PRIVATE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O3>)
  target_link_libraries(collidra_bench PRIVATE bench_${name})
  string(TOUPPER ${name} upper)
  set_property(SOURCE work/contender.cpp APPEND PROPERTY COMPILE_DEFINITIONS COLLIDRA_BENCH_${upper})
endfunction()

set(COLLIDRA_PEERS_DIR ${PROJECT_SOURCE_DIR}/build/peers CACHE PATH
    "Where to look for conda-forge's peers before the system's folders")

# Peers from conda-forge need the newer C++ runtime that comes with them.
if(EXISTS ${COLLIDRA_PEERS_DIR}/lib/libstdc++.so)
  target_link_libraries(collidra_bench PRIVATE ${COLLIDRA_PEERS_DIR}/lib/libstdc++.so)
endif()

find_package(embree 4 QUIET CONFIG HINTS ${COLLIDRA_PEERS_DIR})
if(embree_FOUND)
  add_peer(embree embree)
endif()

find_package(Jolt QUIET CONFIG HINTS ${COLLIDRA_PEERS_DIR})
if(Jolt_FOUND)
  # Jolt's package picks its debugging features by our build type, not by its own, and aborts at
  # start if they differ. The Distribution build, its fastest, has none of them.
  get_target_property(configurations Jolt::Jolt IMPORTED_CONFIGURATIONS)
  if(configurations STREQUAL "DISTRIBUTION")
    get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
    list(FILTER definitions EXCLUDE REGEX "[<>]")
    set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")
    add_peer(jolt Jolt::Jolt)
    target_sources(bench_jolt PRIVATE peers/jolt/jolt_pairs.cpp peers/jolt/jolt_level.cpp
      peers/jolt/jolt_shapes.cpp peers/jolt/jolt_walks.cpp)
  else()
    message(STATUS "Jolt is left out: ${Jolt_DIR} is not a Distribution build")
  endif()
endif()

# Coal's own package file fails the whole configuration if Boost's or Eigen's is missing.
find_path(COLLIDRA_COAL_HEADERS coal/collision.h HINTS ${COLLIDRA_PEERS_DIR}/include)
find_path(COLLIDRA_COAL_EIGEN Eigen/Core HINTS ${COLLIDRA_PEERS_DIR}/include PATH_SUFFIXES eigen3)
find_library(COLLIDRA_COAL_LIBRARY coal HINTS ${COLLIDRA_PEERS_DIR}/lib)
if(COLLIDRA_COAL_HEADERS AND COLLIDRA_COAL_EIGEN AND COLLIDRA_COAL_LIBRARY)
  add_peer(coal ${COLLIDRA_COAL_LIBRARY})
  target_include_directories(bench_coal SYSTEM PRIVATE ${COLLIDRA_COAL_HEADERS} ${COLLIDRA_COAL_EIGEN})
  target_compile_definitions(bench_coal PRIVATE COAL_HAS_OCTOMAP COAL_HAVE_OCTOMAP)
endif()

find_package(meshoptimizer 1.0 QUIET CONFIG HINTS ${COLLIDRA_PEERS_DIR})
if(meshoptimizer_FOUND)
  add_peer(meshoptimizer meshoptimizer::meshoptimizer)
endif()

find_path(COLLIDRA_COACD_HEADERS coacd/coacd.h HINTS ${COLLIDRA_PEERS_DIR}/include)
find_library(COLLIDRA_COACD_LIBRARY _coacd HINTS ${COLLIDRA_PEERS_DIR}/lib)
if(COLLIDRA_COACD_HEADERS AND COLLIDRA_COACD_LIBRARY)
  add_peer(coacd ${COLLIDRA_COACD_LIBRARY})
  target_include_directories(bench_coacd SYSTEM PRIVATE ${COLLIDRA_COACD_HEADERS})
endif()

option(COLLIDRA_BENCH_WITH_CGAL "Compile the peer CGAL, which is slow to build" OFF)
if(COLLIDRA_BENCH_WITH_CGAL)
  list(APPEND CMAKE_PREFIX_PATH ${COLLIDRA_PEERS_DIR})
  set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
  find_package(CGAL 6 QUIET CONFIG)
  if(CGAL_FOUND)
    add_peer(cgal CGAL::CGAL)
  endif()
endif()

find_package(Bullet QUIET)
if(BULLET_FOUND)
  add_peer(bullet ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
  target_sources(bench_bullet PRIVATE peers/bullet_level.cpp)
  target_include_directories(bench_bullet SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
endif()

find_package(assimp 5 QUIET CONFIG)
if(assimp_FOUND)
  add_peer(assimp assimp::assimp)
endif()

find_package(TinyGLTF QUIET CONFIG)
if(TinyGLTF_FOUND)
  add_peer(tinygltf TinyGLTF::TinyGLTF)
  target_compile_definitions(bench_tinygltf PRIVATE COLLIDRA_TINYGLTF_VERSION="${TinyGLTF_VERSION}")
endif()

find_package(OpenSSL 3 QUIET COMPONENTS Crypto)
if(OpenSSL_FOUND)
  add_peer(openssl OpenSSL::Crypto)
endif()

find_path(COLLIDRA_QHULL_HEADERS libqhull_r/libqhull_r.h)
find_library(COLLIDRA_QHULL_LIBRARY qhull_r)
if(COLLIDRA_QHULL_HEADERS AND COLLIDRA_QHULL_LIBRARY)
  add_peer(qhull ${COLLIDRA_QHULL_LIBRARY})
  target_include_directories(bench_qhull SYSTEM PRIVATE ${COLLIDRA_QHULL_HEADERS})
endif()
