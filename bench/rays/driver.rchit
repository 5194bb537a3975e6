#version 460
#extension GL_EXT_ray_tracing : require

layout(location = 0) rayPayloadInEXT uvec4 hit;
hitAttributeEXT vec2 uv;

void main() {
  hit = uvec4(gl_PrimitiveID, floatBitsToUint(vec3(gl_HitTEXT, uv)));
}
