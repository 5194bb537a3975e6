// The arrays of trace/guiding/path_guide.hpp, and the records that it is learnt from.
#ifndef RUSHLIGHT_GPU_TRACE_PATH_GUIDE_BUFFERS_GLSL
#define RUSHLIGHT_GPU_TRACE_PATH_GUIDE_BUFFERS_GLSL

#include "gpu/pass.glsl"
// After the extensions that it needs.
#include "optics/path_guide.h"

BUFFER(GuideCells, GuideCell, 16);
BUFFER(GuideRecords, GuideRecord, 16);

#endif
