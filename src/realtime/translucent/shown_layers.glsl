// Walking through a pixel's layers from the front.
#ifndef RUSHLIGHT_REALTIME_TRANSLUCENT_SHOWN_LAYERS_GLSL
#define RUSHLIGHT_REALTIME_TRANSLUCENT_SHOWN_LAYERS_GLSL

#include "optics/absorption.h"
#include "optics/coplanar.h"
#include "realtime/surfaces/resolve.glsl"
#include "realtime/translucent/layers.glsl"

// Layers behind these are averaged, in no order.
const int SORTED_LAYERS = 8;
const Layer BEFORE_ALL_LAYERS = Layer(ABSENT, ABSENT, 2.0);

bool is_behind(Layer layer, Layer other) {
  return layer.depth < other.depth || (layer.depth == other.depth && layer.triangle_id < other.triangle_id);
}

// The nearest that is behind `last`, or with `any`, the first that is. Its depth is 0 if there is none.
Layer next_layer(Layers layers, uint place, Layer last, bool any) {
  Layer found = Layer(ABSENT, 0u, 0.0);
  while (place != ABSENT && !(any && found.depth > 0.0)) {
    Layer layer = layers.nodes.at[place];
    if (is_behind(layer, last) && is_behind(found, layer)) found = layer;
    place = layer.next;
  }
  return found;
}

bool is_back_of(Hit hit, Surface surface) {
  return dot(hit.face_normal, surface.face_normal) < 0.0;
}

bool bounds_a_volume(World world, Hit hit, MaterialSample sampled) {
  return sampled.factors.base_color.a > 0.0 && !is_unlit(sampled) &&
         is_volume(world.materials.at[hit.triangle.instance.material].factors);
}

// Not where it is clear, where the ray leaves a volume, or where it is the back of a blended face. `front_depth` is
// that of the last face that looked at the eye.
bool shows_as_layer(Hit hit, MaterialSample sampled, Surface surface, inout float front_depth) {
  if (sampled.factors.base_color.a == 0.0) return false;
  if (!is_back_of(hit, surface)) {
    front_depth = hit.depth;
    return true;
  }
  if (sampled.factors.transmission > 0.0) return sampled.factors.thickness == 0.0;
  return abs(hit.depth - front_depth) > LAST_COPLANAR_RANK * COPLANAR_SHARE * length(hit.position);
}

#endif
