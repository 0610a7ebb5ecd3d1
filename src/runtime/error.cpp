#include "abut/error.hpp"

#include <utility>

namespace abut {

InvalidInput::InvalidInput(std::string field, std::string cause)
    : Error(field + ": " + cause), field_(std::move(field)), cause_(std::move(cause)) {}

}  // namespace abut
