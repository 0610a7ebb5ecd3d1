#pragma once

#include <filesystem>

#include "clash_output.hpp"

namespace abut::cli {

/// One page that needs no other file: the ranked table, and pictures of the worst faults.
void write_html(const std::string& path, const ClashReport& report, Threads threads);

/// A topic for each fault, the worst first.
void write_bcf(const std::string& path, const ClashReport& report, const AssemblyOptions& options);

}  // namespace abut::cli
