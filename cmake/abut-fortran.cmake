# In a project that has enabled Fortran, abut::fortran is the module, compiled by its own compiler.
if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET abut::fortran)
  add_library(abut_fortran STATIC EXCLUDE_FROM_ALL ${abut_FORTRAN_MODULE})
  add_library(abut::fortran ALIAS abut_fortran)
  set_target_properties(abut_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/abut_fortran POSITION_INDEPENDENT_CODE ON)
  target_include_directories(abut_fortran PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/abut_fortran)
  target_link_libraries(abut_fortran PUBLIC abut::c)
endif()
