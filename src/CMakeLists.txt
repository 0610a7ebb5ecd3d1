abut_add_library(abut abut)

abut_find_dependency(hwy REQUIRED)
target_link_libraries(abut PRIVATE hwy::hwy)

add_subdirectory(runtime)
add_subdirectory(math)
