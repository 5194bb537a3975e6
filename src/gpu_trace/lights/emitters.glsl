// The lights by their numbers (see LightsSetup), and the ways to sample each.
#ifndef RUSHLIGHT_GPU_TRACE_LIGHTS_EMITTERS_GLSL
#define RUSHLIGHT_GPU_TRACE_LIGHTS_EMITTERS_GLSL

#include "gpu_scene/lights/patterns.glsl"
#include "gpu_trace/world/surface.glsl"
#include "optics/light_sampling.h"

// A direction misses its target by up to this share of the way there.
const float AIM_ROUNDING = 16.0 * ROUNDING;

bool is_glowing_object(uint light) {
  return HAS(GLOWING_OBJECTS) && light >= setup.lights.first_glowing && light < setup.lights.sampled_count;
}

bool has_glowing_objects() {
  return HAS(GLOWING_OBJECTS) && setup.lights.first_glowing < setup.lights.sampled_count;
}

bool is_lamp(uint light) {
  return HAS(LAMPS) && light < setup.lights.lamp_count;
}

bool is_punctual(uint light) {
  return HAS(PUNCTUAL_LIGHTS) && !is_lamp(light) && !is_glowing_object(light);
}

// A light that is no object.
struct Source {
  LightSource light;
  vec3 position;
  uint pattern;
};

Source source_of(uint light) {
  uint glowing_count = setup.lights.sampled_count - setup.lights.first_glowing;
  Lamp lamp = lights.sources.at[light < setup.lights.first_glowing ? light : light - glowing_count];
  return Source(lamp.source, relative_to(lamp.position, setup.origin), lamp.pattern);
}

bool casts_shadows(uint light) {
  return is_glowing_object(light) || source_of(light).light.casts_shadows != 0u;
}

uint unseen_by_light(uint light) {
  return HAS(MASKS) && !is_glowing_object(light) ? source_of(light).light.unseen_layers : 0u;
}

// Of a surface that glows.
uint light_of(Surface surface) {
  uint first_id = world.instances.at[surface.instance].first_id * MESHLET_SIZE;
  return lights.first_glowing.at[surface.instance] +
         (surface.triangle_id == ABSENT ? 0u : surface.triangle_id - first_id);
}

// What a punctual light sends to a point, through its pattern.
IncidentLight incident_from(Source source, vec3 point) {
  IncidentLight incident = incident_light(source.light, source.position - point);
  if (source.pattern != ABSENT && incident.lux != vec3(0.0))
    incident.lux *= read_pattern(lights.patterns, source.pattern, pattern_uv(source.light, -incident.direction));
  return incident;
}

// Aims a shadow ray from its origin at a point of a punctual light's disc. `normal` is as for shadow_disc().
void aim_at(Source source, vec2 u, vec3 normal, inout Ray ray) {
  vec4 way = source.light.kind == LIGHT_SUN ? vec4(-source.light.direction, ENDLESS)
                                            : vec4(source.position - ray.origin, SHORT_OF_LIGHT);
  if (source.light.radius > 0.0)
    way = shadow_disc_ray(shadow_disc(source.light, source.position - ray.origin, normal), sample_disc(u));
  ray.direction = way.xyz;
  ray.reach = min(way.w, ENDLESS);
  ray.unseen_layers = if_masked(source.light.unseen_layers);
}

// A point of an emitter with a size, or a direction to the sky.
struct LightSample {
  vec3 direction;
  vec3 radiance;
  float pdf;    // By solid angle. 0 if there is no sample.
  vec3 target;  // Where a shadow ray ends: just short of the emitter.
};

const LightSample NO_LIGHT_SAMPLE = LightSample(vec3(0.0, 0.0, 1.0), vec3(0.0), 0.0, vec3(0.0));

LightSample sample_lamp(Source lamp, vec3 from, vec2 u) {
  vec3 offset = lamp.position - from;
  AreaLightSample picked = sample_area_light(lamp.light, offset, u);
  // Clear of a surface that lies in the light's own.
  float margin = AIM_ROUNDING * (picked.distance + largest_size(lamp.position) + bounding_radius(lamp.light));
  vec3 target = lamp.light.kind == LIGHT_SPHERE
                    ? from + picked.direction * (picked.distance - margin)
                    : lamp.position + point_on_rectangle(lamp.light, u) + lamp.light.direction * margin;
  return LightSample(picked.direction, area_light_radiance(lamp.light, offset), picked.pdf, target);
}

// A glowing sphere, which may be stretched, as a point sees it.
struct EllipsoidView {
  mat3 to_local;  // To the unit sphere's space.
  vec3 offset;    // From the point to the centre, in that space.
};

EllipsoidView view_ellipsoid(Instance instance, vec3 from) {
  mat3 to_local = inverse(instance.linear / instance.scale) / instance.sphere.w;
  return EllipsoidView(to_local, to_local * (relative_to(instance.position, setup.origin) - from));
}

// With which sample_emitter() picks the direction to a surface that glows.
float glow_pdf(Surface surface, vec3 from) {
  if (!HAS(SPHERES) || surface.triangle_id != ABSENT)
    return flat_shape_pdf(surface.position - from, surface.area_normal);
  // A linear map takes solid angle round a unit direction d to |det| / |map * d|³ times as much.
  EllipsoidView view = view_ellipsoid(world.instances.at[surface.instance], from);
  float jacobian = abs(determinant(view.to_local / length(view.to_local * surface.bsdf.to_eye)));
  return cone_pdf(sphere_cone(view.offset, 1.0).height) * jacobian;
}

LightSample sample_glowing_object(uint light, vec3 from, vec2 u) {
  uvec2 part = lights.glowing.at[light - setup.lights.first_glowing];
  Instance instance = world.instances.at[part.x];
  Hit hit = Hit(part.x, instance.first_id * MESHLET_SIZE, sample_triangle(u), false);
  Ray ray = ray_to(from, vec3(0.0, 0.0, 1.0), ENDLESS);
  if (HAS(SPHERES) && part.y == ABSENT) {
    EllipsoidView view = view_ellipsoid(instance, from);
    ray.direction = normalize(instance.linear / instance.scale * sample_sphere_cone(sphere_cone(view.offset, 1.0), u));
    // A direction that rounding made miss counts as grazing it.
    vec2 chord = sphere_chord(view.offset, 1.0, view.to_local * ray.direction);
    float half_chord = sqrt(max(chord.y, 0.0));
    hit.uv = vec2(chord.x > half_chord ? chord.x - half_chord : chord.x + half_chord);
  } else {
    hit.triangle_id += part.y;
  }
  HitPoint point = hit_point(ray, hit);
  if (!point.is_on_sphere) ray.direction = direction_or(point.position - from, ray.direction);
  uint maps = HAS(EXTRA_LAYERS) && (instance.flags & EXTRA_LAYERS) != 0u
                  ? TRACED_MAPS
                  : 1u << MAP_EMISSION | ((instance.flags & (MASKED | BLENDED)) != 0u ? 1u << MAP_BASE_COLOR : 0u);
  Surface surface = surface_with(ray, hit, point, maps, false);
  float margin = surface.clearance + AIM_ROUNDING * surface.t;
  return LightSample(ray.direction, surface.emission * surface.alpha, glow_pdf(surface, from),
                     surface.position + surface.geometric_normal * margin);
}

// For a lamp or a glowing object.
LightSample sample_emitter(uint light, vec3 from, vec2 u) {
  if (is_glowing_object(light)) return sample_glowing_object(light, from, u);
  return HAS(LAMPS) ? sample_lamp(source_of(light), from, u) : NO_LIGHT_SAMPLE;
}

// Where a ray meets a lamp's glowing side within its range of t, or else a negative number.
float intersect_lamp(Source lamp, Ray ray) {
  vec2 crossings = intersect_area_light(lamp.light, lamp.position - ray.origin, ray.direction);
  float t = crossings.x > 0.0 ? crossings.x : crossings.y;
  if (!(t < ENDLESS)) return -1.0;
  // A lamp that lies in a surface is in front of it.
  float slope = lamp.light.kind == LIGHT_SPHERE ? length(ray.direction) : -dot(ray.direction, lamp.light.direction);
  float slack = AIM_ROUNDING * (t + (largest_size(lamp.position) + bounding_radius(lamp.light)) / slope);
  return t > ray.start && t - slack <= ray.reach ? min(t, ray.reach) : -1.0;
}

#endif
