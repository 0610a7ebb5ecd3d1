abut_add_library(abut_io io)
target_sources(abut_io PRIVATE
  curve_file.cpp detect.cpp input.cpp mesh_builder.cpp obj.cpp off.cpp ply.cpp ply_header.cpp
  polygon.cpp pose_file.cpp query_format.cpp read.cpp row.cpp scene_file.cpp shape_json.cpp stl.cpp
  table.cpp text.cpp world_file.cpp whole_file.cpp)

abut_find_dependency(fmt QUIET)
abut_require("${fmt_FOUND}" fmt libfmt-dev)
target_link_libraries(abut_io PUBLIC abut::abut abut::sim PRIVATE fmt::fmt)

# These three are only headers, so users of the installed library do not need them.
find_package(FastFloat QUIET)
abut_require("${FastFloat_FOUND}" fast_float libfast-float-dev)
find_package(nlohmann_json QUIET)
abut_require("${nlohmann_json_FOUND}" nlohmann-json nlohmann-json3-dev)
find_path(ABUT_UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp)
abut_require("${ABUT_UTFCPP_INCLUDE_DIR}" utfcpp libutfcpp-dev)
target_link_libraries(abut_io PRIVATE $<BUILD_INTERFACE:FastFloat::fast_float>
  $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
target_include_directories(abut_io SYSTEM PRIVATE ${ABUT_UTFCPP_INCLUDE_DIR})

# minizip comes with Assimp, and has no CMake package on Debian.
if(ABUT_WITH_ASSIMP)
  find_path(ABUT_MINIZIP_INCLUDE_DIR minizip/unzip.h)
  find_library(ABUT_MINIZIP_LIBRARY minizip)
  if(ABUT_MINIZIP_INCLUDE_DIR AND ABUT_MINIZIP_LIBRARY)
    abut_find_dependency(assimp QUIET)
  endif()
endif()
if(ABUT_WITH_ASSIMP AND assimp_FOUND)
  target_sources(abut_io PRIVATE assimp.cpp assimp_child.cpp child_process.cpp three_mf.cpp)
  set_source_files_properties(read.cpp PROPERTIES COMPILE_DEFINITIONS ABUT_WITH_ASSIMP)
  target_include_directories(abut_io SYSTEM PRIVATE ${ABUT_MINIZIP_INCLUDE_DIR})
  target_link_libraries(abut_io PRIVATE assimp::assimp ${ABUT_MINIZIP_LIBRARY})
else()
  message(STATUS "abut: without Assimp and minizip, COLLADA, glTF and 3MF are not read")
endif()
