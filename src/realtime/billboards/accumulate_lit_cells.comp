#version 460
// Adds each cell's samples to those of earlier frames, and forgets those where the light round it has changed.
#include "optics/color.h"
#include "realtime/billboards/lit_cells.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

ARGUMENTS {
  WordsIn places;
  VectorsIn means;
  View view;
  View before;
  LightGrid grid;
  LightGrid past_grid;
  uint has_past;
  uint is_still;
};
// The sum of a cell's samples, and their number. Then the same sum of the mean luminance round it.
IMAGE texture2DArray past_sums;
IMAGE texture2DArray past_surroundings;
OUTPUT(rgba32f) writeonly image2DArray sums;
OUTPUT(r32f) writeonly image2DArray surroundings;

const float MOST_FRAMES = 16.0, MOST_SAMPLES = 256.0;
// Of its samples, from frame to frame, in a cell that no billboard needs.
const float KEPT_WHILE_IDLE = 0.8;
// The light has changed if it differs by so many standard errors, and by this share.
const float SURE_ERRORS = 3.0, LEAST_CHANGE = 0.05;

vec4 read_past(texture2DArray image, vec3 place) {
  float slice = floor(place.z);
  return mix(textureLod(sampler2DArray(image, linear_clamp), vec3(place.xy, slice), 0.0),
             textureLod(sampler2DArray(image, linear_clamp), vec3(place.xy, slice + 1.0), 0.0), place.z - slice);
}

// Where a cell was in the last frame's grid. Returns false if it was well outside it.
bool find_past(ivec3 cell, out vec3 place) {
  const float margin = 0.05;
  ViewRay ray = ray_through(view, (vec2(cell.xy) + 0.5) / vec2(grid.cells) * vec2(view.size));
  vec3 position = ray.origin + normalize(ray.direction) * metres_at(grid, view, float(cell.z)) +
                  relative_to(view.origin, before.origin);
  vec3 then = project(before, position);
  place = vec3(then.xy / vec2(before.size),
               slice_at(past_grid, before, before.orthographic != 0u ? then.z : length(position)));
  return (then.z > 0.0 || before.orthographic != 0u) && all(greaterThan(place, vec3(-margin, -margin, -1.0))) &&
         all(lessThan(place, vec3(1.0 + margin, 1.0 + margin, LIGHT_SLICES)));
}

// The mean luminance of this frame's samples round a cell, and its standard error.
vec2 light_round(ivec3 cell) {
  vec3 moments = vec3(0.0);
  for (int i = 0; i < 27; ++i) {
    ivec3 other = cell + ivec3(i / 9, i / 3 % 3, i % 3) - 1;
    uint place = is_in_grid(grid, other) ? places.at[number_of_cell(grid, other)] : ABSENT;
    if (place == ABSENT) continue;
    vec4 found = means.at[place];
    if (found.a > 0.0) moments += vec3(1.0, luminance(found.rgb), square(luminance(found.rgb)));
  }
  float count = max(moments.x, 1.0), mean = moments.y / count;
  return vec2(mean, sqrt(max(moments.z / count - mean * mean, 0.0) / count));
}

void main() {
  ivec3 cell = ivec3(gl_GlobalInvocationID);
  if (!is_in_grid(grid, cell)) return;
  vec4 past = vec4(0.0);
  float past_round = 0.0;
  vec3 then;
  if (has_past != 0u && find_past(cell, then)) {
    past = read_past(past_sums, then);
    if (past.a > 0.0) past_round = read_past(past_surroundings, then).x;
  }
  uint place = places.at[number_of_cell(grid, cell)];
  vec4 now = vec4(0.0);
  vec2 around = vec2(0.0);
  float kept = past.a > 0.1 ? KEPT_WHILE_IDLE : 0.0;
  if (place != ABSENT) {
    now = means.at[place];
    around = light_round(cell);
    kept = 1.0;
    if (is_still == 0u && past.a > 0.0 && now.a > 0.0) {
      float remembered = past_round / past.a;
      float change =
          abs(around.x - remembered) / (SURE_ERRORS * around.y + LEAST_CHANGE * max(around.x, remembered) + 1e-30);
      kept = min(min(MOST_FRAMES * now.a, MOST_SAMPLES) / past.a, 1.0) / (1.0 + square(4.0 * max(change - 1.0, 0.0)));
    }
  }
  imageStore(sums, cell, past * kept + vec4(now.rgb, 1.0) * now.a);
  imageStore(surroundings, cell, vec4(past_round * kept + around.x * now.a));
}
