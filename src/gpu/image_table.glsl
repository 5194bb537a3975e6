// The images that a shader reads by number (image_table.hpp). On a device without the table these reads are cut out of
// the shader as it is loaded, and must not be reached.
#ifndef RUSHLIGHT_GPU_IMAGE_TABLE_GLSL
#define RUSHLIGHT_GPU_IMAGE_TABLE_GLSL

#extension GL_EXT_nonuniform_qualifier : require

layout(set = 1, binding = 0) uniform sampler2D image_table[];

vec4 read_table_image(uint number, vec2 uv, vec2 dx, vec2 dy) {
  return textureGrad(image_table[nonuniformEXT(number)], uv, dx, dy);
}

vec4 read_sharp_table_image(uint number, vec2 uv) {
  return textureLod(image_table[nonuniformEXT(number)], uv, 0.0);
}

#endif
