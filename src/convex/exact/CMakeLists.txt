target_sources(abut PRIVATE approximate.cpp body.cpp candidates.cpp culling.cpp descent.cpp exact.cpp
  optimum.cpp resting.cpp rough_body.cpp skeleton.cpp solid.cpp upright.cpp witnesses.cpp)
