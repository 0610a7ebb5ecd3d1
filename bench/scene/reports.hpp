#pragma once

// Each prints a table, and says whether the answers agreed with the peers'.
namespace abut::bench {

bool report_moving_boxes();
bool report_mesh_against_shapes();
bool report_robots();

}  // namespace abut::bench
