// Rules for lighting a sheet that lets light through.
#ifndef RUSHLIGHT_REALTIME_SHADING_SHEETS_GLSL
#define RUSHLIGHT_REALTIME_SHADING_SHEETS_GLSL

#include "realtime/surfaces/surface.glsl"

// Away from its highlight, clear glass shows too little of a lamp to be worth a shadow: less than this for each lux.
const float FAINTEST_ON_GLASS = 2e-4;

// The side of a sheet that a light behind it shines on.
vec3 lit_side(Surface surface, vec3 to_light) {
  return is_lit_from_behind(surface.bsdf) && dot(surface.bsdf.normal, to_light) < 0.0 ? -surface.face_normal
                                                                                      : surface.face_normal;
}

#endif
