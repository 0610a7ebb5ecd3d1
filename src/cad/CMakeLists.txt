# Open CASCADE's own CMake package fails unless its viewer's headers are installed too.
find_path(ABUT_OCCT_INCLUDE_DIR STEPCAFControl_Reader.hxx PATH_SUFFIXES opencascade)
if(NOT ABUT_OCCT_INCLUDE_DIR)
  message(STATUS "abut: no STEP or IGES, as Open CASCADE was not found")
  return()
endif()

# Always shared: abut::io loads it on demand, since Open CASCADE is large and slow to start.
abut_add_library(abut_cad cad SHARED)
target_sources(abut_cad PRIVATE brep_part.cpp read.cpp tree.cpp)
target_include_directories(abut_cad SYSTEM PRIVATE ${ABUT_OCCT_INCLUDE_DIR})
foreach(toolkit TKernel TKMath TKG2d TKG3d TKBRep TKTopAlgo TKShHealing TKMesh TKCDF TKLCAF TKXCAF
                TKXSBase TKSTEP TKSTEPBase TKIGES TKXDESTEP TKXDEIGES)
  find_library(ABUT_${toolkit} ${toolkit} REQUIRED)
  target_link_libraries(abut_cad PRIVATE ${ABUT_${toolkit}})
endforeach()
set_target_properties(abut_cad PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
