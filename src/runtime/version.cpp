#include "abut/version.hpp"

namespace abut {

std::string_view version() { return ABUT_VERSION; }

}  // namespace abut
