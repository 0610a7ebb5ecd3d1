target_sources(abut PRIVATE ball.cpp big_float.cpp dyadic.cpp polynomial.cpp real.cpp
  real_evaluation.cpp real_sign.cpp real_vec.cpp roots.cpp rounding.cpp residues.cpp)
target_sources(abut PRIVATE fixed64.cpp)
