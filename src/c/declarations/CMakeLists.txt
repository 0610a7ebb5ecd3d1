# The Fortran module and the C# declarations. They are sources, since a compiled module suits only
# the compiler that made it.
find_package(Python3 3.10 COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  message(STATUS "Without Python 3.10, abut.f90 and Abut.cs are not made")
  return()
endif()

set(declarations ${CMAKE_CURRENT_BINARY_DIR}/abut.f90 ${CMAKE_CURRENT_BINARY_DIR}/Abut.cs)
set(include_folder ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE inputs CONFIGURE_DEPENDS *.py ${include_folder}/*.h)
add_custom_command(OUTPUT ${declarations} DEPENDS ${inputs} VERBATIM
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/generate.py ${include_folder} .)
add_custom_target(abut_declarations DEPENDS ${declarations})
add_dependencies(abut_c abut_declarations)

set(abut_FORTRAN_MODULE ${CMAKE_CURRENT_BINARY_DIR}/abut.f90)
include(${PROJECT_SOURCE_DIR}/cmake/abut-fortran.cmake)

if(ABUT_INSTALL)
  install(FILES ${declarations} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/abut)
endif()
