// Which objects a light or a camera sees. Renderers keep the layers that its mask lacks, so that 0 sees everything.
#ifndef RUSHLIGHT_OPTICS_LAYER_MASKS_H
#define RUSHLIGHT_OPTICS_LAYER_MASKS_H

#include "optics/shared.h"

SHARED_BEGIN

// Stands for the layers of what every mask sees, such as fog.
SHARED_CONSTANT uint SEEN_BY_ALL = 0u;

SHARED bool overlooks(uint unseen_layers, uint layers) {
  return unseen_layers != 0u && layers != SEEN_BY_ALL && (layers & ~unseen_layers) == 0u;
}

SHARED_END

#endif
