#pragma once

#include <string_view>

namespace abut::test {

/// Gives bytes to a reader, and tells whether it accepted them. Throws if it breaks its contract.
using Feed = bool (*)(std::string_view bytes);

/// Null if there is no such reader.
Feed find_reader(std::string_view name);

}  // namespace abut::test
