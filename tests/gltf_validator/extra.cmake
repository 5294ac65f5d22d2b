# Only `run` builds this program. The target is here so that clang-tidy finds it.
add_executable(gltf_validator_files EXCLUDE_FROM_ALL gltf_validator/write_files.cpp)
target_link_libraries(gltf_validator_files PRIVATE collidra_own_code)
