#pragma once

#include <memory>

#include "abut/cad.hpp"

class TopoDS_Shape;

namespace abut::cad {

/// The part that a solid, a shell or a face is.
std::shared_ptr<const Part> make_part(const TopoDS_Shape& shape);

}  // namespace abut::cad
