#version 460
// The BRDF under a uniform sky, by the root of the view's cosine and by roughness: the specular lobe's albedo, and
// the mean schlick_weight() in the specular and in the diffuse lobe. The BRDF is linear in those weights.
#include "optics/brdf.h"
#include "realtime/environment/cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

OUTPUT(rgba32f) writeonly image2D table;

void main() {
  const uint count = 1024u;
  vec2 place = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(table) - 1);
  float n_dot_v = max(square(place.x), 1e-3);
  float alpha = ggx_alpha(place.y);
  vec3 to_eye = vec3(sqrt(1.0 - n_dot_v * n_dot_v), 0.0, n_dot_v);
  vec3 sum = vec3(0.0);
  for (uint i = 0u; i < count; ++i) {
    vec2 random = hammersley(i, count);
    vec3 halfway = ggx_halfway(random, alpha);
    float v_dot_h = saturate(dot(to_eye, halfway));
    float n_dot_l = saturate(reflect(-to_eye, halfway).z);
    float lobe = smith_visibility(n_dot_v, n_dot_l, alpha) * 4.0 * n_dot_l * v_dot_h / halfway.z;
    vec3 diffused = ggx_halfway(random, 1.0);  // At alpha 1 that is the cosine lobe.
    sum += vec3(lobe, lobe * schlick_weight(v_dot_h), schlick_weight(dot(to_eye, normalize(to_eye + diffused))));
  }
  imageStore(table, ivec2(gl_GlobalInvocationID.xy),
             vec4(min(sum.x / float(count), 1.0), sum.y / sum.x, sum.z / float(count), 0.0));
}
