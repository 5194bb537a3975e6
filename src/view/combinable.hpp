#pragma once

// On Windows this header of TBB's includes windows.h, whose macros would take over plain words.
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <tbb/combinable.h>
#undef near
#undef far
