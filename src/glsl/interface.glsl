// All that a material's own code sees of the engine. Users know these without "Code" or "code_": see docs/shaders.md.
#ifndef RUSHLIGHT_GLSL_INTERFACE_GLSL
#define RUSHLIGHT_GLSL_INTERFACE_GLSL

struct CodePoint {
  vec3 position;
  vec3 local_position;
  vec3 origin;
  vec3 normal;
  vec3 tangent;
  vec3 bitangent;
  vec2 uv;
  vec2 second_uv;
  vec4 color;
  float time;
  float footprint;
};

struct CodeSurface {
  vec3 base_color;
  float alpha;
  float roughness;
  float metallic;
  vec3 emission;
  vec3 normal;
  float occlusion;
  float specular;
  vec3 specular_color;
  float transmission;
  float clearcoat;
  float clearcoat_roughness;
  vec3 sheen_color;
  float iridescence;
  float diffuse_transmission;
};

struct CodeVertex {
  vec3 offset;
  vec3 normal;
};

// The shader that runs the code defines these. Only one that runs surface() has the maps.
bool is_parameter_given(uint number);
vec4 given_parameter(uint number);
vec4 code_base_color_map(vec2 uv);
vec4 code_metallic_roughness_map(vec2 uv);
vec4 code_normal_map(vec2 uv);
vec4 code_emission_map(vec2 uv);

// Value noise from 0 to 1, with a random value at each whole point. The hash is from Wellons's "Prospecting for Hash
// Functions".
float code_noise(vec3 point) {
  vec3 cell = floor(point), share = point - cell;
  share *= share * (3.0 - 2.0 * share);
  uvec3 low = uvec3(ivec3(cell)) * uvec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
  uvec4 square = low.x + low.y + uvec4(0u, 0x8da6b343u, 0xd8163841u, 0x8da6b343u + 0xd8163841u);
  vec4 values = vec4(0.0);
  for (uint side = 0u; side < 2u; ++side) {
    uvec4 bits = square + low.z + side * 0xcb1ab31fu;
    bits = (bits ^ bits >> 16u) * 0x7feb352du;
    bits = (bits ^ bits >> 15u) * 0x846ca68bu;
    values += vec4(bits >> 8u) * ((side == 0u ? 1.0 - share.z : share.z) / 16777216.0);
  }
  vec2 rows = mix(values.xz, values.yw, share.x);
  return mix(rows.x, rows.y, share.y);
}

float code_noise(vec2 point) {
  return code_noise(vec3(point, 0.0));
}

#endif
