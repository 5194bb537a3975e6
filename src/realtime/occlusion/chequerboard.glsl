// Horizons are searched for every other pixel, in turns.
#ifndef RUSHLIGHT_REALTIME_OCCLUSION_CHEQUERBOARD_GLSL
#define RUSHLIGHT_REALTIME_OCCLUSION_CHEQUERBOARD_GLSL

#include "realtime/view.h"

ivec2 searched_pixel(View view, ivec2 place) {
  return ivec2(min(2 * place.x + (place.y + int(view.tick) & 1), view.size.x - 1), place.y);
}

#endif
