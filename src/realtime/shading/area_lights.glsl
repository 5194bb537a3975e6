// The unshadowed light that a surface reflects of a sphere or a rectangle, for each cd/m² of it.
#ifndef RUSHLIGHT_REALTIME_SHADING_AREA_LIGHTS_GLSL
#define RUSHLIGHT_REALTIME_SHADING_AREA_LIGHTS_GLSL

#include "optics/projected_solid_angle.h"
#include "realtime/environment/sky.glsl"

// A GGX lobe is as wide as a cosine lobe that is squeezed to 2 alpha / (1 + this alpha²),
const float LOBE_WIDTH_FIT = 0.77;
// and narrower sideways by the view's cosine while it is smooth. These say how soon roughness makes it round.
const float LOBE_ROUNDNESS_SLOPE = 1.2, MIN_LOBE_ROUNDNESS = 0.02;
// A sphere whose sine is below this share of the lobe's width counts as a point, and from 1 up as a disc.
const float POINT_LIKE_SPHERE = 0.1;
// Radians from a lobe's axis. It stops short of pi, where the half angle's tangent is infinite.
const float FARTHEST_RIM = 3.1;
// The least albedo that a lobe's value is divided by, so that an error in the table makes no spark.
const float MIN_GGX_ALBEDO = 0.1;

// The share of a cosine lobe that the light covers. `offset` goes to its centre.
float diffuse_share(LightSource light, vec3 offset, vec3 normal) {
  if (light.kind == LIGHT_RECTANGLE)
    return parallelogram_projected_solid_angle(offset, half_width_of(light), half_height_of(light), normal) / PI;
  float sine = min(light.radius / length(offset), 1.0);
  float cosine = dot(normal, normalize_or(offset, normal));
  // While it sets, a parabola stands in for sphere_projected_solid_angle(), and joins the two simple cases.
  return sine * sine * (cosine >= sine ? cosine : square(max(cosine + sine, 0.0)) / (4.0 * sine));
}

// Half angles map a sphere to a disc, and GGX to a cosine lobe, of which a disc's share has a closed form.
float sphere_lobe_share(LightSource light, vec3 offset, vec3 axis, float alpha) {
  float distance = length(offset);
  float middle = atan(length(cross(axis, offset)), dot(axis, offset));
  vec2 rims = tan(0.5 * min(middle + vec2(-1.0, 1.0) * asin(min(light.radius / distance, 1.0)), FARTHEST_RIM)) / alpha;
  float sum = 1.0 + rims.x * rims.y;
  float root = sqrt((1.0 + rims.x * rims.x) * (1.0 + rims.y * rims.y));
  return sum > 0.0 ? 0.5 * square(rims.y - rims.x) / (root * (root + sum)) : 0.5 * (1.0 - sum / root);
}

// A GGX lobe is taken for a squeezed cosine (Heitz et al. 2016). A vector times this is in the cosine's space.
mat3 lobe_squeeze(vec3 normal, vec3 to_eye, float roughness) {
  float alpha = ggx_alpha(roughness);
  vec3 axis = dominant_direction(normal, to_eye, roughness);
  float width = 2.0 * alpha / (1.0 + LOBE_WIDTH_FIT * alpha * alpha);
  float roundness = min(LOBE_ROUNDNESS_SLOPE * alpha + MIN_LOBE_ROUNDNESS, 1.0);
  vec3 sideways = normalize_or(cross(normal, to_eye), basis_around(axis)[0]);
  return mat3(cross(sideways, axis) / width, sideways / (width * mix(saturate(dot(normal, to_eye)), 1.0, roundness)),
              axis);
}

// The share of a GGX lobe that the light covers.
float glossy_share(LightSource light, vec3 offset, vec3 normal, vec3 to_eye, float roughness) {
  float alpha = ggx_alpha(roughness);
  vec3 axis = dominant_direction(normal, to_eye, roughness);
  float cosine = saturate(dot(normal, to_eye));
  if (light.kind == LIGHT_SPHERE) {
    // A sphere that is smaller than the lobe is as good as a point, for which the BRDF itself serves.
    float sine = min(light.radius / length(offset), 1.0);
    vec3 to_light = normalize_or(offset, normal);
    float brdf = ggx_distribution(normal, normalize_or(to_eye + to_light, normal), alpha) *
                 smith_visibility(cosine, abs(dot(normal, to_light)), alpha);
    float as_point = brdf * diffuse_share(light, offset, normal) * PI /
                     max(read_brdf_table(cosine, roughness).ggx_albedo, MIN_GGX_ALBEDO);
    return mix(as_point, sphere_lobe_share(light, offset, axis, alpha),
               smoothstep(POINT_LIKE_SPHERE, 1.0, sine / (2.0 * alpha)));
  }
  mat3 squeeze = lobe_squeeze(normal, to_eye, roughness);
  return parallelogram_projected_solid_angle(offset * squeeze, half_width_of(light) * squeeze,
                                             half_height_of(light) * squeeze, vec3(0.0, 0.0, 1.0)) /
         PI;
}

vec3 glossy_area_response(LightSource light, vec3 offset, Bsdf bsdf) {
  vec3 sum = has_sheen(bsdf.layers) ? sheen_albedo(bsdf) * diffuse_share(light, offset, bsdf.normal) : vec3(0.0);
  // One loop, so that the lobe's shape is compiled once.
  for (uint lobes = glossy_lobes(bsdf); lobes != 0u; lobes &= lobes - 1u) {
    uint lobe = uint(findLSB(lobes));
    sum += lobe_albedo(bsdf, lobe) *
           glossy_share(light, offset, lobe_normal(bsdf, lobe), bsdf.to_eye, lobe_roughness(bsdf, lobe));
  }
  return sum;
}

vec3 area_response(LightSource light, vec3 offset, Bsdf bsdf) {
  if (light.kind == LIGHT_RECTANGLE && dot(offset, light.direction) >= 0.0) return vec3(0.0);
  float diffuse = diffuse_share(light, offset, bsdf.normal);
  vec3 behind = vec3(0.0);
  if (transmits_diffusely(bsdf.layers))
    behind = lobe_albedo(bsdf, LOBE_DIFFUSE_TRANSMISSION) * diffuse_share(light, offset, -bsdf.normal);
  if (diffuse == 0.0) return behind;
  return behind + lobe_albedo(bsdf, LOBE_DIFFUSE) * diffuse + glossy_area_response(light, offset, bsdf);
}

#endif
