#pragma once

#include "command.hpp"

namespace abut::cli {

Command query_command();

}  // namespace abut::cli
