// A picture's mattes, in rows. Each renderer's shader adds samples to them by its own surfaces.
#ifndef RUSHLIGHT_GPU_SCENE_BACKDROP_MATTES_GLSL
#define RUSHLIGHT_GPU_SCENE_BACKDROP_MATTES_GLSL

#include "gpu/pass.glsl"
#include "optics/backdrop.h"

BUFFER(Mattes, Matte, 4);

#endif
