#pragma once

#include "command.hpp"

namespace abut::cli {

/// `abut info FILE`
Command info_command();

}  // namespace abut::cli
