#pragma once

#include "solid/shells.hpp"

namespace abut::detail {

/// Sets `outer` for each shell that lies wholly in another, is wound the other way, and is no part
/// of its own.
void find_cavities(const Mesh& mesh, Shells& shells);

}  // namespace abut::detail
