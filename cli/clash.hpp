#pragma once

#include "command.hpp"

namespace abut::cli {

Command clash_command();

}  // namespace abut::cli
