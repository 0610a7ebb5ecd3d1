#pragma once

#include "command.hpp"

namespace abut::cli {

/// `abut simulate SCENARIO --steps N`.
Command simulate_command();

}  // namespace abut::cli
