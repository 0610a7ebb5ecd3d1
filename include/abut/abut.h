#ifndef ABUT_ABUT_H
#define ABUT_ABUT_H

// The C interface, in the library abut_c. It is C99, and gives the same bits as the C++ functions
// that it calls. docs/c.md has the rules in full:
//
// - A function that can fail returns a status. It then leaves its outputs as they were, except
//   that it sets a new handle to NULL, and abut_last_error() says why.
// - A pose may be NULL, for the identity. Any other NULL is refused, unless it is allowed below.
// - Arrays are copied. Handles keep what they need of each other, and may be freed in any order.
// - `threads` is the most threads that a call may use, or 0 for all. No answer depends on it.
// - Structs, signatures and the values of constants never change.

#include "abut/c/bodies.h"
#include "abut/c/clouds.h"
#include "abut/c/common.h"
#include "abut/c/curves.h"
#include "abut/c/deform.h"
#include "abut/c/fields.h"
#include "abut/c/fixed.h"
#include "abut/c/fixed_worlds.h"
#include "abut/c/meshes.h"
#include "abut/c/scenes.h"
#include "abut/c/shapes.h"
#include "abut/c/slides.h"

#endif
