#pragma once

#include <stdexcept>
#include <string>

#include "abut/export.hpp"

namespace abut {

/// The base of every exception that abut throws itself.
class ABUT_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An argument was refused. `what()` is "field: cause".
class ABUT_API InvalidInput : public Error {
 public:
  InvalidInput(std::string field, std::string cause);

  [[nodiscard]] const std::string& field() const noexcept { return field_; }
  [[nodiscard]] const std::string& cause() const noexcept { return cause_; }

 private:
  std::string field_;
  std::string cause_;
};

}  // namespace abut
