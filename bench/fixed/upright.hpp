#pragma once

namespace abut::bench {

/// Times upright poses against tilted ones, in Q32.32 and in doubles.
void report_upright();

}  // namespace abut::bench
