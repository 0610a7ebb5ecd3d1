add_subdirectory(exact)

set(float_stage
  box_pair.cpp
  certificate.cpp
  closed_forms.cpp
  estimate.cpp
  overlap_test.cpp
  patch.cpp
  polytope_distance.cpp
  polytope_expansion.cpp
  polytope_pair.cpp
  polytope_round.cpp
  proximity.cpp
  query.cpp
  rim_search.cpp
  round_features.cpp
  round_pair.cpp
  rounding/filter.cpp
  rounding/stationary.cpp
  rounding/touch.cpp
)
target_sources(abut PRIVATE ${float_stage})

# GCC pairs two of a Vec3's three numbers, and then stalls on loading what it stored singly.
set_source_files_properties(${float_stage} TARGET_DIRECTORY abut
  PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
add_subdirectory(faces)
target_sources(abut PRIVATE fixed_contact.cpp)
add_subdirectory(lines)
add_subdirectory(support_route)
target_sources(abut PRIVATE flat_part.cpp gradient.cpp manifold.cpp)
