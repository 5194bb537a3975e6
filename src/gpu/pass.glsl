// The prelude of every shader. What a pass declares reaches the shader so:
//
//   ARGUMENTS { ... };             the addresses of its buffers, then its constants, each in the order declared
//   IMAGE texture2D name;          the image of read("name", ...)
//   OUTPUT(format) image2D name;   the image of write("name", ...)
//
// The graph checks each pass against its shader, down to whether a buffer may be written. In a raster pass the
// fragment shader declares everything, and the vertex shader's arguments are the first of those.
#ifndef RUSHLIGHT_GPU_PASS_GLSL
#define RUSHLIGHT_GPU_PASS_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#define ARGUMENTS layout(binding = 0, scalar) uniform Arguments
// Images get their own binding numbers when the shader is loaded.
#define IMAGE layout(binding = 8) uniform
#define OUTPUT(format) layout(binding = 8, format) uniform
#define VARIANT(n) layout(constant_id = n) const

// Declares NameIn and NameOut: the address of an array of `type`, to read and to write.
#define BUFFER(Name, type, alignment)                                                              \
  layout(buffer_reference, scalar, buffer_reference_align = alignment) readonly buffer Name##In {  \
    type at[];                                                                                     \
  };                                                                                               \
  layout(buffer_reference, scalar, buffer_reference_align = alignment) restrict buffer Name##Out { \
    type at[];                                                                                     \
  }

BUFFER(Words, uint, 4);
BUFFER(Floats, float, 4);
BUFFER(Pairs, uvec2, 8);
BUFFER(Vectors, vec4, 16);
// NVIDIA's driver writes a struct one word at a time, and reads a part of a vector so. Busy passes use whole ones.
BUFFER(Quads, uvec4, 16);

// In the order of Device::samplers.
layout(binding = 1) uniform sampler nearest_clamp;
layout(binding = 2) uniform sampler linear_clamp;
layout(binding = 3) uniform sampler linear_repeat;

// A device may allow only 65,535 workgroups along an axis, so Pass::cover(count) folds long work into rows.
const uint GROUPS_PER_ROW = 32768u;
#define GROUP_INDEX (gl_WorkGroupID.y * GROUPS_PER_ROW + gl_WorkGroupID.x)
#define THREAD_INDEX (GROUP_INDEX * gl_WorkGroupSize.x + gl_LocalInvocationID.x)

uint divide_up(uint count, uint by) {
  return (count + by - 1u) / by;
}

#endif
