#version 460
// The LobeIntegrals, by the root of the view's cosine and by roughness.
#include "gpu/pass.glsl"
#include "optics/bsdf_albedo.h"

layout(local_size_x = 8, local_size_y = 8) in;

OUTPUT(rgba32f) writeonly image2D table;

// Exactly edge on, no facet is seen.
const float MIN_TABLE_COSINE = 1e-3;

void main() {
  vec2 place = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(table) - 1);
  LobeIntegrals entry = integrate_lobes(max(square(place.x), MIN_TABLE_COSINE), place.y);
  imageStore(table, ivec2(gl_GlobalInvocationID.xy),
             vec4(entry.ggx_albedo, entry.specular_weight, entry.diffuse_weight, 0.0));
}
