abut_add_library(abut abut)

abut_find_dependency(hwy QUIET GLOBAL)
abut_require("${hwy_FOUND}" Highway libhwy-dev)
target_link_libraries(abut PRIVATE hwy::hwy)

# Boost.Multiprecision is all headers, so users of the installed library do not need it.
find_package(Boost 1.74 CONFIG QUIET)
abut_require("${Boost_FOUND}" "Boost 1.74 or later" libboost-dev)
target_link_libraries(abut PRIVATE $<BUILD_INTERFACE:Boost::headers>)

# GCC pairs two of a Vec3's three numbers, and then stalls on loading what it stored singly.
target_compile_options(abut PRIVATE -fno-tree-slp-vectorize)

add_subdirectory(runtime)
add_subdirectory(number)
add_subdirectory(math)
add_subdirectory(predicate)
add_subdirectory(primitive)
add_subdirectory(shape)
add_subdirectory(convex)
add_subdirectory(tree)
add_subdirectory(curve)
add_subdirectory(mesh)
add_subdirectory(solid)
add_subdirectory(body)
add_subdirectory(ray)
add_subdirectory(contact)
add_subdirectory(sweep)
add_subdirectory(scene)
add_subdirectory(batch)
add_subdirectory(sim)

if(ABUT_BUILD_IO)
  add_subdirectory(io)
endif()
if(ABUT_BUILD_C)
  add_subdirectory(c)
endif()
