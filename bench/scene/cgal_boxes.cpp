#include "cgal_boxes.hpp"

#include <CGAL/box_intersection_d.h>

#include <vector>

namespace abut::bench {

std::size_t count_with_cgal(std::span<const Bounds> frame, std::ptrdiff_t cutoff) {
  std::vector<CGAL::Box_intersection_d::Box_d<double, 3>> boxes;
  boxes.reserve(frame.size());
  for (const auto& [low, high] : frame)
    boxes.emplace_back(CGAL::Bbox_3(low.x, low.y, low.z, high.x, high.y, high.z));
  std::size_t count = 0;
  CGAL::box_self_intersection_d(
      boxes.begin(), boxes.end(), [&](const auto&, const auto&) { ++count; }, cutoff);
  return count;
}

}  // namespace abut::bench
