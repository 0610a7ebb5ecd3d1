#pragma once

// Include before any Highway header. Nodes are eight floats wide, so AVX-512 would gain nothing,
// and vectors of unknown width cannot be members of a struct.
#define HWY_DISABLED_TARGETS \
  (HWY_AVX3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

// A build with -march=native keeps the narrower targets too, so that all can be tested.
#define HWY_COMPILE_ALL_ATTAINABLE
