target_sources(abut_io PRIVATE
  assembly.cpp cad_bodies.cpp find_clashes.cpp judge_pair.cpp picture.cpp)
