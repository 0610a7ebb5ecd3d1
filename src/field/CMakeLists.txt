target_sources(abut PRIVATE fill.cpp grid_body.cpp grids.cpp mesh_rows.cpp nodes.cpp)
