# The extension module abut._core. A wheel's build starts here. With ABUT_BUILD_PYTHON the main
# build enters too, and its target abut_python puts the module beside the package's sources.
cmake_minimum_required(VERSION 3.25)
project(abut_python LANGUAGES CXX)

option(ABUT_USE_INSTALLED "Link an installed static abut, rather than compile the library" OFF)
if(PROJECT_IS_TOP_LEVEL AND ABUT_USE_INSTALLED)
  find_package(abut CONFIG REQUIRED)
  get_target_property(headers abut::abut INTERFACE_INCLUDE_DIRECTORIES)
  find_program(ABUT_PROGRAM abut PATHS ${headers}/../bin NO_DEFAULT_PATH REQUIRED)
  install(PROGRAMS ${ABUT_PROGRAM} DESTINATION _abut_command)
elseif(PROJECT_IS_TOP_LEVEL)
  set(ABUT_BUILD_CLI ON)
  set(ABUT_BUILD_C OFF)
  set(ABUT_BUILD_CAD ON)
  add_subdirectory(.. library)
  set_target_properties(abut_cli PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
  install(PROGRAMS $<TARGET_FILE:abut_cli> DESTINATION _abut_command)
endif()

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "abut needs Python 3.11 or later and its headers.\n"
                      "On Debian or Ubuntu: apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(abut_python NB_SUPPRESS_WARNINGS
  src/assemblies.cpp src/files.cpp src/fixed.cpp src/fixed_worlds.cpp
  src/geometry.cpp src/module.cpp src/queries.cpp
  src/robots.cpp src/rows.cpp src/scenes.cpp src/shortcuts.cpp src/sim.cpp)
target_sources(abut_python PRIVATE src/plane.cpp src/slides.cpp)
target_sources(abut_python PRIVATE src/deform.cpp src/fields.cpp)
target_compile_features(abut_python PRIVATE cxx_std_20)
target_link_libraries(abut_python PRIVATE abut::io abut::robot abut::sim)
set_target_properties(abut_python PROPERTIES OUTPUT_NAME _core)
# The rest is compiled for size, but the quickest queries spend half their time in these two.
set_source_files_properties(src/rows.cpp src/shortcuts.cpp PROPERTIES
  COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)

# The module's types, for mypy and editors.
set(stub $<TARGET_FILE_DIR:abut_python>/_core.pyi)
add_custom_command(TARGET abut_python POST_BUILD VERBATIM COMMAND Python::Interpreter
  -m nanobind.stubgen --quiet -i $<TARGET_FILE_DIR:abut_python> -m _core -o ${stub})

if(PROJECT_IS_TOP_LEVEL)
  install(TARGETS abut_python LIBRARY DESTINATION abut)
  install(FILES ${stub} DESTINATION abut)
  if(TARGET abut::cad)
    install(FILES $<TARGET_FILE:abut::cad> DESTINATION _abut_command
            RENAME $<TARGET_SONAME_FILE_NAME:abut::cad>)
    set_property(TARGET abut_python APPEND PROPERTY INSTALL_RPATH "$ORIGIN/../_abut_command")
  endif()
else()
  abut_reads_cad(abut_python)
  abut_configure_target(abut_python)
  set_target_properties(abut_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_SOURCE_DIR}/abut)
endif()
