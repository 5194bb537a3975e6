// The environment as a light, from the tables of trace/lights/sky.hpp.
#ifndef RUSHLIGHT_GPU_TRACE_LIGHTS_SKY_GLSL
#define RUSHLIGHT_GPU_TRACE_LIGHTS_SKY_GLSL

#include "gpu_trace/lights/emitters.glsl"
#include "optics/equirectangular.h"

bool sky_is_dark() {
  return setup.sky.scale == vec3(0.0);
}

bool sky_is_uniform() {
  return !HAS(SKY_MAP) || setup.sky.map_size.x == 0;
}

vec3 read_sky_map(VectorsIn map, ivec2 size, vec2 uv) {
  vec2 place = uv * vec2(size) + 0.5;
  ivec2 after = clamp(ivec2(place), ivec2(0), size);
  vec2 share = place - vec2(after);
  ivec2 columns = ivec2(after.x > 0 ? after.x - 1 : size.x - 1, after.x < size.x ? after.x : 0);
  ivec2 rows = clamp(after.y + ivec2(-1, 0), 0, size.y - 1) * size.x;
  return mix(mix(map.at[rows.x + columns.x].rgb, map.at[rows.x + columns.y].rgb, share.x),
             mix(map.at[rows.y + columns.x].rgb, map.at[rows.y + columns.y].rgb, share.x), share.y);
}

vec3 sky_radiance(vec3 direction) {
  if (sky_is_uniform()) return setup.sky.scale;
  return setup.sky.scale * read_sky_map(sky.map, setup.sky.map_size, direction_to_equirectangular(direction));
}

// The lux on a surface that sees all the sky above it.
vec3 sky_irradiance(vec3 normal) {
  if (sky_is_uniform()) return setup.sky.scale * PI;
  return setup.sky.scale *
         read_sky_map(sky.irradiance, setup.sky.irradiance_size, direction_to_equirectangular(normal));
}

float sky_cell_pdf(ivec2 cell, vec3 direction) {
  int place = cell.y * (setup.sky.cells.x + 1) + cell.x;
  float probability = (sky.row_shares.at[cell.y + 1] - sky.row_shares.at[cell.y]) *
                      (sky.cell_shares.at[place + 1] - sky.cell_shares.at[place]);
  float sine = length(direction.xz);
  return sine > 0.0 ? probability * float(setup.sky.cells.x * setup.sky.cells.y) / (2.0 * PI * PI * sine) : 0.0;
}

float sky_pdf(vec3 normal, vec3 direction) {
  if (sky_is_uniform()) return normal == vec3(0.0) ? 1.0 / (4.0 * PI) : max(dot(normal, direction), 0.0) / PI;
  vec2 place = direction_to_equirectangular(direction) * vec2(setup.sky.cells);
  return sky_cell_pdf(clamp(ivec2(place), ivec2(0), setup.sky.cells - 1), direction);
}

// Which of `count` intervals `u` falls in. It becomes how far through that it is.
int find_share(FloatsIn shares, int first, int count, inout float u) {
  int low = 0;
  for (int high = count; high - low > 1;) {
    int middle = (low + high) / 2;
    if (shares.at[first + middle] <= u) {
      low = middle;
    } else {
      high = middle;
    }
  }
  u = (u - shares.at[first + low]) / (shares.at[first + low + 1] - shares.at[first + low]);
  return low;
}

// A map is sampled by its brightness. A uniform sky is sampled by the cosine to `normal`, or evenly if that is zero.
LightSample sample_sky(vec3 normal, vec2 u) {
  if (sky_is_uniform()) {
    vec3 direction = normal == vec3(0.0) ? sample_cone(u, 2.0) : basis_around(normal) * sample_cosine(u);
    return LightSample(direction, setup.sky.scale, sky_pdf(normal, direction), vec3(0.0));
  }
  u = min(u, ONE_MINUS_EPSILON);
  int row = find_share(sky.row_shares, 0, setup.sky.cells.y, u.y);
  int column = find_share(sky.cell_shares, row * (setup.sky.cells.x + 1), setup.sky.cells.x, u.x);
  vec2 uv = (vec2(column, row) + u) / vec2(setup.sky.cells);
  vec3 direction = normalize(equirectangular_to_direction(uv));
  return LightSample(direction, setup.sky.scale * read_sky_map(sky.map, setup.sky.map_size, uv),
                     sky_cell_pdf(ivec2(column, row), direction), vec3(0.0));
}

#endif
