// The part of shade_paths.comp that reads the guide, and that keeps the records of training paths.
#ifndef RUSHLIGHT_GPU_TRACE_PATH_GUIDANCE_GLSL
#define RUSHLIGHT_GPU_TRACE_PATH_GUIDANCE_GLSL

#include "gpu_trace/integrators/direct_light.glsl"
#include "gpu_trace/path/queues.glsl"

bool trains() {
  return guide.record_sums > 0u;
}

float pixel_light_of(Path path) {
  return trains() ? 0.0 : uintBitsToFloat(path.guide_state << 16u);
}

uint cell_at(vec3 position, vec3 normal) {
  uvec2 node = guide_nodes.at[0];
  for (uint axis = node.y & 7u; axis != GUIDE_LEAF; axis = node.y & 7u) {
    vec3 of = axis < 3u ? position : normal;
    float coordinate = axis == 0u || axis == 3u ? of.x : axis == 1u || axis == 4u ? of.y : of.z;
    node = guide_nodes.at[(node.y >> 3u) + uint(coordinate > uintBitsToFloat(node.x))];
  }
  return node.y >> 3u;
}

// Moves a path to the cell of a surface that takes guidance.
Guidance consult_guide(inout Path path, Surface surface, float weight) {
  if (guide.has_cells == 0u) return no_guidance();
  path.guide_cell = cell_at(surface.position, surface.bsdf.normal);
  float pixel_light = pixel_light_of(path);
  Guidance guidance =
      make_guidance(path.guide_cell, guide_cells.at[path.guide_cell], weight, guide.dark_light, trains(), pixel_light);
  if (!trains()) path.guide_state = floatBitsToUint(pixel_light) >> 16u;
  return guidance;
}

// Bounce::sky_guide, which few rays need, and so none carries.
vec2 sky_guide_of(Path path) {
  if (path.guide_cell == NO_CELL) return vec2(0.0);
  float unused = 1.0;
  Guidance guidance = make_guidance(path.guide_cell, guide_cells.at[path.guide_cell], 0.0, 0.0, trains(), unused);
  return sky_part_of(guided_pdf(guide_words, guidance, path.ray.direction));
}

// See GuideSetup. These are places in `sums`: for the shadow rays of the path's last record, and for any other light.
uint record_sum(Path path, uint number) {
  return (path.guide_state * guide.group_sums + number) * size + path.number;
}

uint path_sum(Path path, uint number) {
  return trains() ? record_sum(path, guide.record_sums + number) : number * size + path.number;
}

uint last_record(Path path) {
  return path.number * GUIDE_PATH_RECORDS + path.guide_state - 1u;
}

#endif
