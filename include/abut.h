#pragma once

// So that C programs may write <abut.h>.
#include "abut/abut.h"
