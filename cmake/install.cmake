include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/abut)
if(NOT BUILD_SHARED_LIBS)
  get_property(ABUT_DEPENDENCIES GLOBAL PROPERTY ABUT_DEPENDENCIES)
endif()

configure_file(cmake/abut-config.cmake.in abut-config.cmake @ONLY)
write_basic_package_version_file(abut-config-version.cmake COMPATIBILITY AnyNewerVersion)

install(DIRECTORY include/abut TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT abut-targets NAMESPACE abut:: DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/abut-config.cmake ${PROJECT_BINARY_DIR}/abut-config-version.cmake
              cmake/abut-fortran.cmake DESTINATION ${package_dir})
