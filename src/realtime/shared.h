// The prelude of the real-time files that both C++ and GLSL read. They see the names of the GPU's scene.
#ifndef RUSHLIGHT_REALTIME_SHARED_H
#define RUSHLIGHT_REALTIME_SHARED_H

#include "gpu_scene/shared.h"

#ifdef __cplusplus
#define REALTIME_BEGIN namespace rushlight::realtime {
namespace rushlight::realtime {
using namespace gpu_scene;
}
#else
#define REALTIME_BEGIN
#endif

#endif
