#pragma once

#include <string>

// Each prints a Markdown table, and returns false if one of our answers is wrong.
namespace abut::bench {

/// Times beside the peers, for the pairs whose names contain `filter`.
bool report_distances(const std::string& filter);
bool report_intersections(const std::string& filter);

/// How often the exact stage runs on random poses, and what resting contact costs.
bool report_exact_stage();

/// How building and queries grow with a hull's size, for the clouds whose names contain `filter`.
bool report_large_hulls(const std::string& filter);

/// Each library's errors on the reference cases, and our slowest case.
bool report_reference_cases(const std::string& path);

}  // namespace abut::bench
