find_package(Bullet MODULE REQUIRED)

# Debian's CGAL needs Debian's Boost, so it must not see the peers' headers.
add_library(cgal_boxes STATIC EXCLUDE_FROM_ALL cgal_boxes.cpp)
abut_configure_target(cgal_boxes)
target_include_directories(cgal_boxes PRIVATE ${PROJECT_SOURCE_DIR}/include)

abut_add_benchmark(scene main.cpp against_coal.cpp boxes.cpp robot.cpp ../common/sample_mesh.cpp)
target_compile_definitions(bench_scene PRIVATE
  ABUT_SAMPLE_MESHES="${ABUT_SAMPLE_MESHES}" ABUT_PACKAGES="${ABUT_PEERS}/share")
target_include_directories(bench_scene SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
target_link_libraries(bench_scene PRIVATE
  abut::io cgal_boxes coal tinyxml2 ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
