// What a material's own code takes on the GPU: a run of floats, with these at its start.
#ifndef RUSHLIGHT_GPU_SCENE_CODE_RECORDS_H
#define RUSHLIGHT_GPU_SCENE_CODE_RECORDS_H

#include "gpu_scene/shared.h"

GPU_SCENE_BEGIN

SHARED_CONSTANT uint CODE_NUMBER = 0u;
SHARED_CONSTANT uint CODE_TRAITS = 1u;
SHARED_CONSTANT uint CODE_TIME = 2u;
SHARED_CONSTANT uint CODE_GIVEN = 3u;       // A bit for each parameter that has a value.
SHARED_CONSTANT uint CODE_PARAMETERS = 4u;  // Four floats each.

// CODE_TRAITS.
SHARED_CONSTANT uint CODE_CUTS_HOLES = 1u;
SHARED_CONSTANT uint CODE_SHAPES_GLOW = 2u;

// For vertex(), the object's place comes before that run.
SHARED_CONSTANT uint DISPLACEMENT_ORIGIN = 0u;
SHARED_CONSTANT uint DISPLACEMENT_TO_WORLD = 3u;  // By columns.
SHARED_CONSTANT uint DISPLACEMENT_TO_MESH = 12u;
SHARED_CONSTANT uint DISPLACEMENT_LIMIT = 21u;
SHARED_CONSTANT uint DISPLACEMENT_CODE = 22u;

SHARED_END
#endif
