#pragma once

#include "command.hpp"

namespace abut::cli {

/// `abut distance A B`
Command distance_command();

/// `abut -i A... --distance B`, the form without a command's name.
Command distance_option_command();

}  // namespace abut::cli
