#pragma once

// Include before any Highway header. Nodes are eight floats wide, so AVX-512 would gain nothing,
// and vectors of unknown width cannot be members of a struct. A better target has a lower bit, so
// these ranges also hold those that later versions add: all beyond AVX2, and Arm's from SVE on.
#define HWY_DISABLED_TARGETS \
  ((HWY_AVX2 - 1) | (2 * HWY_SVE - (2LL << HWY_HIGHEST_TARGET_BIT_X86)) | HWY_RVV)

// A build with -march=native keeps the narrower targets too, so that all can be tested.
#define HWY_COMPILE_ALL_ATTAINABLE
