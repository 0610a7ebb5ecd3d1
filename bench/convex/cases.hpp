#pragma once

#include <string>
#include <vector>

#include "abut/proximity.hpp"

namespace abut::bench {

/// A query with its correct answer.
struct ReferenceCase {
  std::string id;
  /// For the program's own reader.
  std::string line;
  Relation relation;
  double distance;
  double scale;
};

/// Reads one of the tests' files of JSON Lines. Throws if it cannot.
std::vector<ReferenceCase> read_cases(const std::string& path);

}  // namespace abut::bench
