// The C API. rushlight/c/base.h gives the rules that every function follows.
#pragma once

#include "rushlight/c/base.h"
#include "rushlight/c/flat.h"
#include "rushlight/c/renderer.h"
#include "rushlight/c/scene.h"
