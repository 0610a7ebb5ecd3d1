abut_add_library(abut_robot robot)
target_sources(abut_robot PRIVATE cover.cpp obstacles.cpp path.cpp posture.cpp queries.cpp robot.cpp)
target_link_libraries(abut_robot PUBLIC abut::abut)
target_compile_options(abut_robot PRIVATE -fno-tree-slp-vectorize)

if(ABUT_BUILD_IO)
  find_package(pugixml REQUIRED)
  abut_find_dependency(urdfdom QUIET)
  abut_require("${urdfdom_FOUND}" urdfdom liburdfdom-dev)
  abut_find_dependency(console_bridge REQUIRED)
  target_sources(abut_robot PRIVATE packages.cpp urdf.cpp)
  target_link_libraries(abut_robot PUBLIC abut::io
    PRIVATE pugixml::pugixml urdfdom::urdfdom_model console_bridge::console_bridge)
endif()
