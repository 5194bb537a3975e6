// A shadow catcher: an invisible floor whose darkness is the share of its light that the scene keeps from it (Debevec
// 1998, "Rendering Synthetic Objects into Real Scenes"). It is traced on a grid over the picture. Each cell of a tile
// takes its own part of one list of lights, and a filter that weighs those parts alike leaves no noise (Keller and
// Heidrich 2001, "Interleaved Sampling").
#ifndef RUSHLIGHT_OPTICS_GROUND_H
#define RUSHLIGHT_OPTICS_GROUND_H

#include "optics/color.h"
#include "optics/lens.h"
#include "optics/lights.h"
#include "optics/sampling.h"

SHARED_BEGIN

SHARED_CONSTANT int GROUND_TILE = 4;  // Cells along a side.
SHARED_CONSTANT float ENDLESS_GROUND_RAY = 1e30f;

// The floor, and the camera that sees it. Positions count from where the renderer's rays do.
struct GroundView {
  // As in a Projection.
  mat3 axes;
  vec3 eye;
  LensModel lens;
  ivec2 size;

  vec3 up;
  vec3 middle;     // Of the scene's footprint on it.
  vec3 half_size;  // Of that footprint.
  vec2 fade;       // The distances from the footprint at which shadows start to fade, and have gone.
  float border;    // The pixels over which they fade towards the picture's edges; 0 if they do not.
  float contact;   // What lies within this distance of the floor keeps its shadow almost up to those edges.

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
SHARED_SIZE(GroundLight, 92)

#ifdef __cplusplus
struct GroundSums {
  const vec3* at;
};
struct GroundDarkness {
  const float* at;
};
#else
// For each cell, summed over its rays: all their lux, those that were blocked, and those blocked by a contact.
layout(buffer_reference, scalar, buffer_reference_align = 4) readonly buffer GroundSums {
  vec3 at[];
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
  if (ground.cells.x == 0 || !(descent > 1e-6f) || (height < 0.0f && ground.lens.orthographic == 0u)) return met;
  vec3 offset = origin - ground.middle + direction * (height / descent);
  offset -= ground.up * dot(offset, ground.up);
  met.position = ground.middle + offset;
  met.strength = 1.0f - smoothstep(ground.fade.x, ground.fade.y, length(max(abs(offset) - ground.half_size, 0.0f)));
  return met;
}

SHARED GroundPoint ground_at_pixel(SHARED_IN(GroundView) ground, vec2 pixel) {
  LensRay ray = lens_ray(ground.lens, ground.axes, pixel);
  GroundPoint met = meet_ground(ground, ground.eye + ray.origin, ray.direction);
  if (!ray.exists) met.strength = 0.0f;
  return met;
}

SHARED GroundPoint ground_at_cell(SHARED_IN(GroundView) ground, ivec2 cell) {
  return ground_at_pixel(ground, (vec2(cell) + 0.5f) * ground.cell_pixels);
}

// Where a cell's part of the list of lights starts.
SHARED uint first_ground_light(SHARED_IN(GroundView) ground, ivec2 cell) {
  return uint(cell.y % GROUND_TILE * GROUND_TILE + cell.x % GROUND_TILE) * ground.rays;
}

// The share of a shadow that is left at a cell, if shadows fade over so many pixels towards the picture's edges.
SHARED float border_fade(SHARED_IN(GroundView) ground, ivec2 cell, float pixels) {
  if (pixels == 0.0f) return 1.0f;
  vec2 pixel = (vec2(cell) + 0.5f) * ground.cell_pixels;
  vec2 outside = 1.0f - clamp((min(pixel, vec2(ground.size) - pixel) - 1.5f * ground.cell_pixels) / pixels, 0.0f, 1.0f);
  return smoothstep(0.0f, 1.0f, (1.0f - square(outside.x)) * (1.0f - square(outside.y)));
}

struct GroundRay {
  vec3 origin;
  vec3 direction;
  float reach;
  float contact_reach;  // 0 if contacts need not be told apart.
  float lux;            // On the floor, if nothing is in the way.
};

// To the light of that number in the list, from a point of the cell.
SHARED GroundRay ground_ray(SHARED_IN(GroundView) ground, ivec2 cell, SHARED_IN(GroundLight) light, uint number) {
  vec2 within = lattice_point(int(number % ground.rays), int(ground.rays), vec2(0.5f));
  GroundPoint point = ground_at_pixel(ground, (vec2(cell) + within) * ground.cell_pixels);
  IncidentLight incident = incident_light(light.source, light.position - point.position);
  float area = has_area(light.source.kind) ? projected_area(light.source, -incident.direction) : 1.0f;
  float reach = light.source.kind == LIGHT_SUN ? ENDLESS_GROUND_RAY : incident.distance;
  // Reaches vary, so that a contact's shadow has no rim.
  float contact_reach = min(ground.contact * fract(float(number) * 0.41421356f), reach);
  float lux = luminance(incident.lux) * area * max(dot(incident.direction, ground.up), 0.0f);
  GroundRay ray = {point.position, incident.direction, reach,
                   border_fade(ground, cell, ground.border) < 1.0f ? contact_reach : 0.0f,
                   point.strength > 0.0f ? lux : 0.0f};
  return ray;
}

// Past the grid's edge it takes the nearest cell with the same lights.
SHARED int ground_cell_index(SHARED_IN(GroundView) ground, ivec2 cell) {
  int x = cell.x + (cell.x < 0 ? GROUND_TILE : cell.x >= ground.cells.x ? -GROUND_TILE : 0);
  int y = cell.y + (cell.y < 0 ? GROUND_TILE : cell.y >= ground.cells.y ? -GROUND_TILE : 0);
  return y * ground.cells.x + x;
}

SHARED vec3 ground_shares(SHARED_IN(GroundView) ground, vec3 sums) {
  return sums / max(sums.x, ground.least_lux * float(ground.rays));
}

// A cell's darkness, from 0 to 1.
SHARED float filter_ground(SHARED_IN(GroundView) ground, GroundSums sums, ivec2 cell) {
  float strength = ground_at_cell(ground, cell).strength;
  if (strength == 0.0f) return 0.0f;
  // A tent that is two tiles wide.
  vec3 around = vec3(0.0f);
  vec2 moments = vec2(0.0f);
  for (int y = 1 - GROUND_TILE; y < GROUND_TILE; ++y) {
    for (int x = 1 - GROUND_TILE; x < GROUND_TILE; ++x) {
      float weight = float((GROUND_TILE - abs(x)) * (GROUND_TILE - abs(y))) / square(square(float(GROUND_TILE)));
      vec3 beside = sums.at[ground_cell_index(ground, cell + ivec2(x, y))];
      float blocked = ground_shares(ground, beside).y;
      around += beside * weight;
      moments += vec2(blocked, blocked * blocked) * weight;
    }
  }
  // Where cells differ by more than their noise can, as at a foot or a sun's edge, they stay sharp.
  float sharpness = smoothstep(0.4f, 0.85f, sqrt(max(moments.y - square(moments.x), 0.0f) * float(ground.rays)));
  vec3 shares = ground_shares(ground, mix(around, sums.at[ground_cell_index(ground, cell)], sharpness));
  const float contact_border = 0.15f;
  return strength * saturate(mix(shares.z * border_fade(ground, cell, contact_border * ground.border), shares.y,
                                 border_fade(ground, cell, ground.border)));
}

// The share of the backdrop that the floor's shadow leaves at a point of the picture.
SHARED float shade_at_pixel(SHARED_IN(GroundView) ground, GroundDarkness grid, vec2 pixel) {
  if (ground.cells.x == 0) return 1.0f;
  vec2 place = clamp(pixel / ground.cell_pixels - 0.5f, vec2(0.0f), vec2(ground.cells - 1));
  ivec2 low = min(ivec2(place), ground.cells - 2);
  vec2 part = place - vec2(low);
  int first = low.y * ground.cells.x + low.x;
  int below = first + ground.cells.x;
  return 1.0f -
         mix(mix(grid.at[first], grid.at[first + 1], part.x), mix(grid.at[below], grid.at[below + 1], part.x), part.y);
}

// The same where a ray that glass has bent meets the floor.
SHARED float shade_along(SHARED_IN(GroundView) ground, GroundDarkness grid, vec3 origin, vec3 direction) {
  GroundPoint met = meet_ground(ground, origin, direction);
  vec3 seen = project_through_lens(ground.lens, (met.position - ground.eye) * ground.axes);
  if (met.strength == 0.0f || (ground.lens.orthographic == 0u && !(seen.z > 0.0f))) return 1.0f;
  return shade_at_pixel(ground, grid, vec2(seen));
}

SHARED_END
#endif
