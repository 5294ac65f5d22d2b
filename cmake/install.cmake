# What `cmake --install` writes. None of it is compiled, so it all goes under include/ and share/.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_folder ${CMAKE_INSTALL_DATADIR}/cmake/collidra)
set(pkgconfig_folder ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(DIRECTORY include/collidra DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}
        FILES_MATCHING PATTERN *.hpp PATTERN *.inl)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/collidra)

# The one header is written as it is installed, so that it is never stale and needs no build step.
set(one_header ${PROJECT_BINARY_DIR}/one_header/collidra.hpp)
install(CODE "
  execute_process(COMMAND [[${CMAKE_COMMAND}]] [[-DOUT=${one_header}]]
    -P [[${PROJECT_SOURCE_DIR}/cmake/amalgamate.cmake]] RESULT_VARIABLE status)
  if(NOT status EQUAL 0)
    message(FATAL_ERROR [[Could not write ${one_header}.]])
  endif()")
install(FILES ${one_header} DESTINATION ${CMAKE_INSTALL_DATADIR}/collidra)

# With no dependency to find, the exported target is the whole config file.
install(TARGETS collidra EXPORT collidra INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT collidra FILE collidraConfig.cmake NAMESPACE collidra:: DESTINATION ${config_folder})
write_basic_package_version_file(collidraConfigVersion.cmake
  VERSION ${version} COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES ${PROJECT_BINARY_DIR}/collidraConfigVersion.cmake DESTINATION ${config_folder})

# The .pc file finds the headers from its own place, so that the prefix can move.
if(IS_ABSOLUTE ${CMAKE_INSTALL_INCLUDEDIR} OR IS_ABSOLUTE ${pkgconfig_folder})
  string(REPLACE " " "\\ " pkgconfig_includedir "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
else()
  file(RELATIVE_PATH to_headers
       ${PROJECT_BINARY_DIR}/${pkgconfig_folder} ${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_INCLUDEDIR})
  set(pkgconfig_includedir "\${pcfiledir}/${to_headers}")
endif()
configure_file(cmake/collidra.pc.in collidra.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/collidra.pc DESTINATION ${pkgconfig_folder})
