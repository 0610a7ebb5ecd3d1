abut_add_library(abut_sim sim)
target_sources(abut_sim PRIVATE
  broad_phase.cpp burial.cpp cells.cpp cluster.cpp constraints.cpp contacts.cpp events.cpp
  ground_contacts.cpp group.cpp heaps.cpp hold_back.cpp plane.cpp saved_state.cpp scenarios.cpp sleep.cpp solver.cpp step.cpp
  upkeep.cpp validation.cpp world.cpp)
target_link_libraries(abut_sim PUBLIC abut::abut)
target_compile_options(abut_sim PRIVATE -fno-tree-slp-vectorize)
