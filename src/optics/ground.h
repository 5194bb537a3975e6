// A shadow catcher: an invisible floor whose darkness is the share of its light that the scene keeps from it (Debevec
// 1998, "Rendering Synthetic Objects into Real Scenes"). It is traced on a grid over the picture. Each cell of a tile
// takes its own part of one list of lights, and a filter that weighs those parts alike leaves no noise (Keller and
// Heidrich 2001, "Interleaved Sampling").
#ifndef RUSHLIGHT_OPTICS_GROUND_H
#define RUSHLIGHT_OPTICS_GROUND_H

#include "optics/color.h"
#include "optics/lights.h"

SHARED_BEGIN

SHARED_CONSTANT int GROUND_TILE = 4;  // Cells along a side.
SHARED_CONSTANT float ENDLESS_GROUND_RAY = 1e30f;

// The floor, and the camera that sees it. Positions count from where the renderer's rays do.
struct GroundView {
  // As in a Projection.
  mat3 axes;
  vec3 eye;
  vec2 focal;
  vec2 center;
  float skew;
  uint orthographic;
  ivec2 size;

  vec3 up;
  vec3 middle;     // Of the scene's footprint on it.
  vec3 half_size;  // Of that footprint.
  vec2 fade;       // The distances from the footprint at which shadows start to fade, and have gone.
  float border;    // The pixels over which they fade towards the picture's edges; 0 if they do not.

  ivec2 cells;  // None if there is no floor.
  float cell_pixels;
  uint rays;        // Of each cell.
  float least_lux;  // Where less light falls, as outside a spot's cone, shadows fade with it.
};

// A point of a light, or a direction of the sky as a sun. Its strength is over the chance of picking it.
struct GroundLight {
  LightSource source;
  vec3 position;
};
SHARED_SIZE(GroundLight, 88)

#ifdef __cplusplus
struct GroundSums {
  const vec2* at;
};
struct GroundDarkness {
  const float* at;
};
#else
// For each cell, the lux that were blocked and all of them, summed over its rays.
layout(buffer_reference, scalar, buffer_reference_align = 8) readonly buffer GroundSums {
  vec2 at[];
};
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer GroundDarkness {
  float at[];
};
#endif

struct GroundPoint {
  vec3 position;
  float strength;  // Of shadows there; 0 if the ray misses the floor.
};

SHARED GroundPoint meet_ground(SHARED_IN(GroundView) ground, vec3 origin, vec3 direction) {
  GroundPoint met = {vec3(0.0f), 0.0f};
  float height = dot(origin - ground.middle, ground.up);
  float descent = -dot(direction, ground.up);
  // Parallel rays start wherever their camera happens to be.
  if (ground.cells.x == 0 || !(descent > 1e-6f) || (height < 0.0f && ground.orthographic == 0u)) return met;
  vec3 offset = origin - ground.middle + direction * (height / descent);
  offset -= ground.up * dot(offset, ground.up);
  met.position = ground.middle + offset;
  met.strength = 1.0f - smoothstep(ground.fade.x, ground.fade.y, length(max(abs(offset) - ground.half_size, 0.0f)));
  return met;
}

SHARED GroundPoint ground_at_pixel(SHARED_IN(GroundView) ground, vec2 pixel) {
  float y = (pixel.y - ground.center.y) / ground.focal.y;
  vec3 across = ground.axes[0] * ((pixel.x - ground.center.x - ground.skew * y) / ground.focal.x) + ground.axes[1] * y;
  if (ground.orthographic != 0u) return meet_ground(ground, ground.eye + across, ground.axes[2]);
  return meet_ground(ground, ground.eye, ground.axes[2] + across);
}

SHARED GroundPoint ground_at_cell(SHARED_IN(GroundView) ground, ivec2 cell) {
  return ground_at_pixel(ground, (vec2(cell) + 0.5f) * ground.cell_pixels);
}

// Where a cell's part of the list of lights starts.
SHARED uint first_ground_light(SHARED_IN(GroundView) ground, ivec2 cell) {
  return uint(cell.y % GROUND_TILE * GROUND_TILE + cell.x % GROUND_TILE) * ground.rays;
}

struct GroundRay {
  vec3 direction;
  float reach;
  float lux;  // On the floor, if nothing is in the way.
};

SHARED GroundRay ground_ray(SHARED_IN(GroundView) ground, SHARED_IN(GroundLight) light, vec3 position) {
  IncidentLight incident = incident_light(light.source, light.position - position);
  float area = has_area(light.source.kind) ? projected_area(light.source, -incident.direction) : 1.0f;
  GroundRay ray = {incident.direction, light.source.kind == LIGHT_SUN ? ENDLESS_GROUND_RAY : incident.distance,
                   luminance(incident.lux) * area * max(dot(incident.direction, ground.up), 0.0f)};
  return ray;
}

// Past the grid's edge it takes the nearest cell with the same lights.
SHARED int ground_cell_index(SHARED_IN(GroundView) ground, ivec2 cell) {
  int x = cell.x + (cell.x < 0 ? GROUND_TILE : cell.x >= ground.cells.x ? -GROUND_TILE : 0);
  int y = cell.y + (cell.y < 0 ? GROUND_TILE : cell.y >= ground.cells.y ? -GROUND_TILE : 0);
  return y * ground.cells.x + x;
}

// A cell's darkness, from 0 to 1.
SHARED float filter_ground(SHARED_IN(GroundView) ground, GroundSums sums, ivec2 cell) {
  float strength = ground_at_cell(ground, cell).strength;
  if (strength == 0.0f) return 0.0f;
  // A tent that is two tiles wide.
  vec2 around = vec2(0.0f);
  for (int y = 1 - GROUND_TILE; y < GROUND_TILE; ++y) {
    for (int x = 1 - GROUND_TILE; x < GROUND_TILE; ++x) {
      float weight = float((GROUND_TILE - abs(x)) * (GROUND_TILE - abs(y)));
      around += sums.at[ground_cell_index(ground, cell + ivec2(x, y))] * weight;
    }
  }
  around /= square(square(float(GROUND_TILE)));
  vec2 own = sums.at[ground_cell_index(ground, cell)];
  float least = ground.least_lux * float(ground.rays);
  float smooth_darkness = around.x / max(around.y, least);
  // Where a cell differs from the rest by more than its noise can, as at a foot or a sun's edge, it stays sharp.
  float detail = own.x / max(own.y, least) - smooth_darkness;
  float noise = 0.7f * inversesqrt(float(ground.rays));
  return strength * saturate(smooth_darkness + detail * smoothstep(noise, 3.0f * noise, abs(detail)));
}

// The share of the backdrop that the floor's shadow leaves at a point of the picture.
SHARED float shade_at_pixel(SHARED_IN(GroundView) ground, GroundDarkness grid, vec2 pixel) {
  if (ground.cells.x == 0) return 1.0f;
  vec2 place = clamp(pixel / ground.cell_pixels - 0.5f, vec2(0.0f), vec2(ground.cells - 1));
  ivec2 low = min(ivec2(place), ground.cells - 2);
  vec2 part = place - vec2(low);
  int first = low.y * ground.cells.x + low.x;
  int below = first + ground.cells.x;
  float darkness =
      mix(mix(grid.at[first], grid.at[first + 1], part.x), mix(grid.at[below], grid.at[below + 1], part.x), part.y);
  if (ground.border == 0.0f) return 1.0f - darkness;
  // A faint shadow goes gradually. A deep one is a contact, which may lie at the very margin.
  const float deep_share = 0.15f;
  float width = ground.border * mix(deep_share, 1.0f, square(1.0f - darkness));
  vec2 inside = smoothstep(0.0f, width, min(pixel, vec2(ground.size) - pixel) - 0.5f);
  return 1.0f - darkness * inside.x * inside.y;
}

// The same where a ray that glass has bent meets the floor.
SHARED float shade_along(SHARED_IN(GroundView) ground, GroundDarkness grid, vec3 origin, vec3 direction) {
  GroundPoint met = meet_ground(ground, origin, direction);
  vec3 seen = (met.position - ground.eye) * ground.axes;
  if (met.strength == 0.0f || (ground.orthographic == 0u && !(seen.z > 0.0f))) return 1.0f;
  vec2 across = vec2(ground.focal.x * seen.x + ground.skew * seen.y, ground.focal.y * seen.y);
  return shade_at_pixel(ground, grid, ground.center + (ground.orthographic != 0u ? across : across / seen.z));
}

SHARED_END
#endif
