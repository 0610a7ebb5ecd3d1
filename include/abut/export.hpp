#pragma once

/// Marks what a shared build exports. Everything else is private.
#if defined(__GNUC__)
#define ABUT_API __attribute__((visibility("default")))
#else
#define ABUT_API
#endif
