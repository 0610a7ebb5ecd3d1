#include "abut/error.hpp"
#include "deform/moving_pair.hpp"
#include "math/bounds.hpp"
#include "math/checks.hpp"
#include "runtime/parallel.hpp"
#include "runtime/strict_floats.hpp"

namespace abut {

using namespace detail;

namespace {

void require_points(std::span<const FourPoints> rows, std::string_view field) {
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (const Vec3& point : rows[row]) {
      if (!is_coordinate(point))
        require_coordinate(point, rows.size() == 1 ? std::string(field) : indexed(field, row));
    }
  }
}

ContactTime time_of(const MovingPair& pair) {
  const auto time = may_touch(pair, 1) ? first_touch(pair, infinity) : std::nullopt;
  return {time.has_value(), time.value_or(1)};
}

ContactTime checked_time_of(const MovingPair& pair) {
  const StrictFloats strict;
  require_points({&pair.start, 1}, "start");
  require_points({&pair.end, 1}, "end");
  return time_of(pair);
}

std::vector<ContactTime> times_of(const DifferencePolygon& polygon,
                                  std::span<const FourPoints> starts,
                                  std::span<const FourPoints> ends, Threads threads) {
  if (starts.size() != ends.size() && starts.size() != 1 && ends.size() != 1) {
    throw InvalidInput("ends", "there are " + std::to_string(ends.size()) + ", and " +
                                   std::to_string(starts.size()) + " starts");
  }
  require_points(starts, "starts");
  require_points(ends, "ends");
  return map_poses<ContactTime>(starts, ends, 64, threads,
                                [&](const FourPoints& start, const FourPoints& end) {
                                  return time_of({polygon, start, end});
                                });
}

}  // namespace

ContactTime vertex_face_contact(const FourPoints& start, const FourPoints& end) {
  return checked_time_of({vertex_and_face, start, end});
}

ContactTime edge_edge_contact(const FourPoints& start, const FourPoints& end) {
  return checked_time_of({edge_and_edge, start, end});
}

std::vector<ContactTime> vertex_face_contact_batch(std::span<const FourPoints> starts,
                                                   std::span<const FourPoints> ends,
                                                   Threads threads) {
  return times_of(vertex_and_face, starts, ends, threads);
}

std::vector<ContactTime> edge_edge_contact_batch(std::span<const FourPoints> starts,
                                                 std::span<const FourPoints> ends,
                                                 Threads threads) {
  return times_of(edge_and_edge, starts, ends, threads);
}

}  // namespace abut
