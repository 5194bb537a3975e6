#pragma once

// Lighting for 2D games, on the CPU. Lengths are in pixels, y runs down, and a pixel's centre is at +0.5.
// Angles are in radians, clockwise from +x.
#include "rushlight/error.hpp"
#include "rushlight/flat/level.hpp"
#include "rushlight/flat/renderer.hpp"
#include "rushlight/flat/scene.hpp"
