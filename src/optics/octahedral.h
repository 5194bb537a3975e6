// The octahedral map, which lays all directions out on the square from -1 to 1.
#ifndef RUSHLIGHT_OPTICS_OCTAHEDRAL_H
#define RUSHLIGHT_OPTICS_OCTAHEDRAL_H

#include "optics/shared.h"

SHARED_BEGIN

// Between the lower half of the octahedron and the corners of the square, either way.
SHARED vec2 fold_octahedron(vec2 p) {
  return (1.0f - abs(vec2(p.y, p.x))) * vec2(p.x < 0.0f ? -1.0f : 1.0f, p.y < 0.0f ? -1.0f : 1.0f);
}

SHARED_END
#endif
