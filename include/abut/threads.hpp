#pragma once

namespace abut {

/// How many threads a call may use. No answer depends on it.
struct Threads {
  /// 0 stands for all that the machine has.
  unsigned count = 0;
};

}  // namespace abut
