// The light tree: its walk, and a sample of the light that the walk picked.
#ifndef RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_GLSL
#define RUSHLIGHT_GPU_SCENE_LIGHTS_LIGHT_TREE_GLSL

#include "gpu_scene/lights/light_tree_glow.glsl"
#include "gpu_scene/lights/light_tree_walk.glsl"
#include "gpu_scene/lights/lights.glsl"

struct EmitterSample {
  vec3 direction;  // Unit. To the centre of a point or a spot.
  float reach;     // For the shadow ray; 0 if the light casts none.
  vec3 lux;        // Across the beam, over the pdf of the point on the light. Not over the walk's probability.
};

// Of a leaf, by its kind and its link.
uint unseen_by_emitter(Lights lights, uint kind, uint link) {
  return kind < LIGHT_TRIANGLE ? lights.lamps.at[link].source.unseen_layers : 0u;
}

// The cd/m² of a triangle leaf, under any clearcoat. `at` has the weights of the second and third of emitter_corners().
vec3 emitter_radiance(World world, LightTree tree, uint node, vec2 at) {
  // Whole, because lavapipe 22.3 gives 1 for a w that is read alone after emitter_corners().
  vec4 a = tree.corners.at[3u * node], b = tree.corners.at[3u * node + 1u], c = tree.corners.at[3u * node + 2u];
  vec3 marked = vec3(a.w, b.w, c.w);
  bvec3 traits = lessThan(floatBitsToInt(marked), ivec3(0));
  if (!traits[EMITS_UNEVENLY]) return abs(marked);
  Triangle triangle = find_triangle(world, tree.nodes.at[4u * node].w);
  return abs(marked) * glow_filter(world, triangle, traits[HAS_SWAPPED_CORNERS] ? at.yx : at, 0.0);
}

// The unit vector at `share` of the way in cosine from `from` to `to`, on the arc between them.
vec3 along_arc(vec3 from, vec3 to, float share) {
  vec3 chord = to - from;
  float drop = share * 0.5 * dot(chord, chord);
  return from * (1.0 - drop) +
         normalize_or(chord - from * dot(chord, from), vec3(0.0)) * sqrt(drop * max(2.0 - drop, 0.0));
}

// A direction from the origin to a triangle, and one over its pdf. A large one is sampled by solid angle (Arvo 1995, in
// the form of Peters 2021), so that points beside it get no spikes.
vec4 sample_seen_triangle(mat3 corners, vec3 area_normal, vec2 u) {
  const float least_half_angle = 0.01;  // Steradians. Below it floats serve the area better.
  vec3 inverse_lengths =
      inversesqrt(max(vec3(dot(corners[0], corners[0]), dot(corners[1], corners[1]), dot(corners[2], corners[2])),
                      MIN_DISTANCE_SQUARED));
  vec3 a = corners[0] * inverse_lengths.x, b = corners[1] * inverse_lengths.y, c = corners[2] * inverse_lengths.z;
  float volume = abs(2.0 * dot(a, area_normal)) * inverse_lengths.y * inverse_lengths.z;
  float ab = dot(a, b), ac_and_bc = dot(a + b, c);
  if (volume > least_half_angle * (1.0 + ab + ac_and_bc) && volume > 0.0) {
    float half_angle = atan(volume, 1.0 + ab + ac_and_bc);
    float cosine = cos(u.x * half_angle), sine = sin(u.x * half_angle);
    vec3 turn = (volume * cosine - ac_and_bc * sine) * a + (1.0 + ab) * sine * c;
    vec3 cut = 2.0 * dot(a, turn) / max(dot(turn, turn), 1e-30) * turn - a;
    return vec4(normalize(along_arc(b, cut, u.y)), 2.0 * half_angle);
  }
  vec3 point = corners[0] + mat2x3(corners[1] - corners[0], corners[2] - corners[0]) * sample_triangle(u);
  float distance_squared = max(dot(point, point), MIN_DISTANCE_SQUARED);
  vec3 direction = normalize_or(point, vec3(0.0, 0.0, 1.0));
  return vec4(direction, abs(dot(direction, area_normal)) / distance_squared);
}

EmitterSample sample_picked_emitter(World world, Lights lights, LightTree tree, PickedEmitter picked, vec3 position,
                                    vec2 u) {
  EmitterSample result = EmitterSample(vec3(0.0, 0.0, 1.0), 0.0, vec3(0.0));
  if (picked.probability == 0.0) return result;
  mat3 corners;  // From the point.
  bvec3 traits = bvec3(false);
  bool casts_shadows = true;
  if (picked.kind == LIGHT_TRIANGLE) {
    uint place = 3u * picked.node;
    vec4 a = tree.corners.at[place], b = tree.corners.at[place + 1u], c = tree.corners.at[place + 2u];
    corners = mat3(a.xyz - position, b.xyz - position, c.xyz - position);
    traits = lessThan(floatBitsToInt(vec3(a.w, b.w, c.w)), ivec3(0));
    result.lux = abs(vec3(a.w, b.w, c.w));
  } else {
    PlacedLamp placed = lights.placed.at[picked.link];
    LightSource source = lights.lamps.at[picked.link].source;
    vec3 offset = placed.position - position;
    float distance_squared = max(dot(offset, offset), MIN_DISTANCE_SQUARED);
    casts_shadows = source.casts_shadows != 0u;
    result.lux = placed.strength * range_window(distance_squared, placed.inverse_range_squared);
    if (picked.kind != LIGHT_RECTANGLE) {
      if (picked.kind == LIGHT_SPHERE) {
        AreaLightSample on_sphere = sample_area_light(source, offset, u);
        result = EmitterSample(on_sphere.direction, on_sphere.distance, result.lux / max(on_sphere.pdf, 1e-30));
      } else {
        result.direction = normalize_or(offset, result.direction);
        result.reach = sqrt(distance_squared);
        result.lux *= spot_filter(lights, picked.link, picked.kind, -result.direction) / distance_squared;
      }
      result.reach *= casts_shadows ? SHORT_OF_LIGHT : 0.0;
      return result;
    }
    // Either half of it.
    float side = u.x < 0.5 ? 1.0 : -1.0;
    u.x = fract(2.0 * u.x);
    vec3 across = side * half_width_of(source), up = side * half_height_of(source);
    corners = mat3(offset + across + up, offset + across - up, offset - across + up);
    result.lux *= 2.0;
  }

  mat2x3 edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]);
  vec3 area_normal = 0.5 * cross(edges[0], edges[1]);
  float height = dot(corners[0], area_normal);
  vec4 seen = sample_seen_triangle(corners, area_normal, u);
  float slope = dot(seen.xyz, area_normal);
  if (!(height * sign(slope) > 0.0) || (height > 0.0 && !traits[EMITS_BOTH_WAYS]))
    return EmitterSample(result.direction, 0.0, vec3(0.0));
  float distance = height / slope;
  result.direction = seen.xyz;
  result.lux *= seen.w;
  // Short of the triangle's plane by more than floats can misplace it, and never by more than half the way.
  float slack = 4e-6 * (length(position) + length(corners[0])) * length(area_normal) / abs(slope);
  result.reach = casts_shadows ? max(distance * (1.0 - 1e-3) - slack, 0.5 * distance) : 0.0;
  if (traits[EMITS_UNEVENLY]) {
    vec3 inside = seen.xyz * distance - corners[0];
    float twice_area = 2.0 * length(area_normal);
    vec3 normal = 2.0 * area_normal / twice_area;
    vec2 at = vec2(dot(cross(inside, edges[1]), normal), dot(cross(edges[0], inside), normal)) / twice_area;
    at = clamp(traits[HAS_SWAPPED_CORNERS] ? at.yx : at, 0.0, 1.0);
    Triangle triangle = find_triangle(world, picked.link);
    float coat = world.materials.at[triangle.instance.material].factors.clearcoat *
                 mix(COMMON_DIELECTRIC_F0, 1.0, schlick_weight(abs(dot(normal, seen.xyz))));
    result.lux *= glow_filter(world, triangle, at, 0.0) * (1.0 - coat);
  }
  return result;
}

#endif
