#pragma once

#include "command.hpp"

namespace abut::cli {

/// `abut sweep A B --from POSE --to POSE`.
Command sweep_command();

}  // namespace abut::cli
