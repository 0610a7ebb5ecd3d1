#pragma once

#include <span>
#include <string>
#include <vector>

#include "command.hpp"

namespace abut::cli {

/// Runs the one of `commands` that the words name. Without a name it runs `unnamed`, whose summary
/// and examples are the program's own. Throws abut::Error if the words make no sense.
ExitStatus parse_and_run(const Command& unnamed, std::span<const Command> commands,
                         const std::vector<std::string>& typed);

}  // namespace abut::cli
