#pragma once

namespace abut::bench {

/// Times rays, casts, contacts and scenes in Q32.32 beside doubles. Returns how many answers of the
/// two disagree.
int report_worlds();

}  // namespace abut::bench
