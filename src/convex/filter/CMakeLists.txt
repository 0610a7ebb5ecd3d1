target_sources(abut PRIVATE box_pair.cpp cell_search.cpp certificate.cpp closed_forms.cpp
  estimate.cpp overlap_test.cpp patch.cpp polytope_distance.cpp polytope_expansion.cpp
  polytope_pair.cpp polytope_round.cpp rim_search.cpp round_features.cpp round_pair.cpp)
