abut_add_library(abut_io io)
target_sources(abut_io PRIVATE
  cad_file.cpp cad_mesh.cpp covered_surfaces.cpp faceted_part.cpp ifc.cpp
  collada.cpp collada_document.cpp collada_primitives.cpp curve_file.cpp detect.cpp draco.cpp
  gltf.cpp gltf_document.cpp input.cpp mesh_builder.cpp mesh_cache.cpp obj.cpp off.cpp ply.cpp ply_header.cpp
  polygon.cpp pose_file.cpp query_format.cpp read.cpp row.cpp scene_file.cpp scene_graph.cpp
  shape_json.cpp sources.cpp stl.cpp table.cpp text.cpp three_mf.cpp xml.cpp
  world_file.cpp whole_file.cpp cloud_file.cpp)

abut_find_dependency(fmt QUIET)
abut_require("${fmt_FOUND}" fmt libfmt-dev)
target_link_libraries(abut_io PUBLIC abut::abut PRIVATE fmt::fmt ${CMAKE_DL_LIBS})
if(BUILD_SHARED_LIBS)
  abut_reads_cad(abut_io)
endif()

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

find_package(Boost CONFIG QUIET)
abut_require("${Boost_FOUND}" "Boost's headers" libboost-dev)
target_link_libraries(abut_io PRIVATE $<BUILD_INTERFACE:Boost::headers>)

abut_find_dependency(pugixml QUIET)
abut_require("${pugixml_FOUND}" pugixml libpugixml-dev)
abut_find_dependency(meshoptimizer QUIET)
abut_require("${meshoptimizer_FOUND}" meshoptimizer libmeshoptimizer-dev)
abut_find_dependency(draco QUIET)
abut_require("${draco_FOUND}" Draco libdraco-dev)
target_link_libraries(abut_io PRIVATE pugixml::pugixml meshoptimizer::meshoptimizer draco::draco)

# Debian's CMake package of libzip fails without libzip's programs, and ICU has none.
find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(ABUT_ZIP_AND_ICU QUIET libzip icu-uc)
endif()
abut_require("${ABUT_ZIP_AND_ICU_FOUND}" "libzip and ICU, through pkg-config"
  "libzip-dev libicu-dev pkgconf")
target_include_directories(abut_io SYSTEM PRIVATE ${ABUT_ZIP_AND_ICU_INCLUDE_DIRS})
target_link_libraries(abut_io PRIVATE ${ABUT_ZIP_AND_ICU_LINK_LIBRARIES})
