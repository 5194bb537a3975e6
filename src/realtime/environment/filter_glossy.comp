#version 460
// One level of the environment as seen in a GGX lobe, head on (Karis 2013). Each sample reads the level of the source
// that matches its share of the lobe (Křivánek and Colbert 2008).
#include "optics/microfacet.h"
#include "realtime/environment/cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  int level;
  uint most_samples;
};

IMAGE textureCube source;
OUTPUT(rgba32f) writeonly image2DArray filtered;

void main() {
  vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) / float(imageSize(filtered).x);
  mat3 basis = basis_around(normalize(point_on_cube(uv, gl_GlobalInvocationID.z)));
  float alpha = square(roughness_of_level(float(level)));
  float texel_solid_angle = 4.0 * PI / (6.0 * square(float(textureSize(source, 0).x)));
  uint count = level == 0 ? 1u : min(8u << level + level / 2, most_samples);
  vec4 sum = vec4(0.0);
  for (uint i = 0u; i < count; ++i) {
    vec3 halfway = sample_ggx_normal(hammersley(i, count), alpha);
    vec3 to_light = reflect(vec3(0.0, 0.0, -1.0), halfway);
    float solid_angle = 4.0 / (float(count) * ggx_distribution(vec3(0.0, 0.0, 1.0), halfway, alpha));
    float lod = level == 0 ? 0.0 : max(0.5 * log2(solid_angle / texel_solid_angle) + 0.5, float(level) - 1.0);
    sum += vec4(textureLod(samplerCube(source, linear_clamp), basis * to_light, lod).rgb, 1.0) * max(to_light.z, 0.0);
  }
  imageStore(filtered, ivec3(gl_GlobalInvocationID), sum / sum.w);
}
