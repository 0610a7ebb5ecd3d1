#pragma once

#include "abut/c/fields.h"
#include "abut/field.hpp"

namespace abut::detail::c {

/// It borrows the stretched axes.
Grid grid_of(const abut_grid* grid);

}  // namespace abut::detail::c
