// The unshadowed light that a surface reflects of a sphere or a rectangle, for each cd/m² of it.
#ifndef RUSHLIGHT_REALTIME_SHADING_AREA_LIGHTS_GLSL
#define RUSHLIGHT_REALTIME_SHADING_AREA_LIGHTS_GLSL

#include "realtime/environment/sky.glsl"

// A lamp, from the point that it lights. A sphere has `across` and `along` of zero.
struct AreaLight {
  vec3 center;
  float radius;
  vec3 across;
  vec3 along;
};

float edge_integral(vec3 from, vec3 edge) {
  vec3 normal = cross(from, edge);
  float sine = length(normal);
  return sine > 1e-30 ? atan(sine, dot(from, from + edge)) * normal.z / sine : 0.0;
}

// The share of a cosine lobe round z that a parallelogram covers (Lambert 1760), cut at the horizon.
float rectangle_share(vec3 center, vec3 across, vec3 along) {
  vec3 corner = center - across - along;
  vec3 sets = vec3(0.0);
  vec3 rises = vec3(0.0);
  float sum = 0.0;
  [[unroll]] for (int i = 0; i < 4; ++i) {
    vec3 edge = (i % 2 == 0 ? across : along) * (i < 2 ? 2.0 : -2.0);
    float next = corner.z + edge.z;
    float crossing = corner.z > 0.0 != next > 0.0 ? -corner.z / edge.z : 0.0;
    if (corner.z > 0.0 && next <= 0.0) sets = corner + edge * crossing;
    if (corner.z <= 0.0 && next > 0.0) rises = corner + edge * crossing;
    vec2 above = vec2(corner.z > 0.0 ? 0.0 : crossing, next > 0.0 ? 1.0 : crossing);
    sum += edge_integral(corner + edge * above.x, edge * (above.y - above.x));
    corner += edge;
  }
  return abs(sum + edge_integral(sets, rises - sets)) / (2.0 * PI);
}

float diffuse_share(AreaLight light, vec3 normal) {
  if (light.radius == 0.0) {
    mat3 basis = basis_around(normal);
    return rectangle_share(light.center * basis, light.across * basis, light.along * basis);
  }
  float sine = min(light.radius / length(light.center), 1.0);
  float cosine = dot(normal, normalize_or(light.center, normal));
  // While it sets, a parabola joins the two exact cases.
  return sine * sine * (cosine >= sine ? cosine : square(max(cosine + sine, 0.0)) / (4.0 * sine));
}

// Half angles map a sphere to a disc, and GGX to a cosine lobe, of which a disc's share has a closed form.
float sphere_lobe_share(AreaLight light, vec3 axis, float alpha) {
  float distance = length(light.center);
  float middle = atan(length(cross(axis, light.center)), dot(axis, light.center));
  vec2 rims = tan(0.5 * min(middle + vec2(-1.0, 1.0) * asin(min(light.radius / distance, 1.0)), 3.1)) / alpha;
  float sum = 1.0 + rims.x * rims.y;
  float root = sqrt((1.0 + rims.x * rims.x) * (1.0 + rims.y * rims.y));
  return sum > 0.0 ? 0.5 * square(rims.y - rims.x) / (root * (root + sum)) : 0.5 * (1.0 - sum / root);
}

// The share of a GGX lobe that the light covers. The lobe is taken for a squeezed cosine (Heitz et al. 2016).
float lobe_share(AreaLight light, vec3 normal, vec3 to_eye, float roughness) {
  float alpha = ggx_alpha(roughness);
  vec3 axis = lobe_direction(normal, to_eye, roughness);
  float cosine = saturate(dot(normal, to_eye));
  if (light.radius > 0.0) {
    // A sphere that is smaller than the lobe is as good as a point, for which the BRDF itself serves.
    float sine_squared = min(square(light.radius) / dot(light.center, light.center), 1.0);
    vec3 to_light = normalize_or(light.center, normal);
    float as_point = ggx_lobe(normal, to_eye, to_light, normalize_or(to_eye + to_light, normal), alpha) *
                     diffuse_share(light, normal) * PI / max(read_brdf_table(cosine, roughness).x, 0.1);
    return mix(as_point, sphere_lobe_share(light, axis, alpha),
               smoothstep(0.1, 1.0, sqrt(sine_squared) / (2.0 * alpha)));
  }
  float width = 2.0 * alpha / (1.0 + 0.77 * alpha * alpha);
  vec3 sideways = normalize_or(cross(normal, to_eye), basis_around(axis)[0]);
  mat3 squeeze =
      mat3(cross(sideways, axis) / width, sideways / (width * mix(cosine, 1.0, min(1.2 * alpha + 0.02, 1.0))), axis);
  return rectangle_share(light.center * squeeze, light.across * squeeze, light.along * squeeze);
}

vec3 area_response(AreaLight light, Surface surface) {
  float diffuse = diffuse_share(light, surface.normal);
  if (diffuse == 0.0) return vec3(0.0);
  Albedos albedos = albedos_of(surface);
  vec3 sum = albedos.base * (diffuse * (1.0 - surface.reflectance.transmission));
  for (int layer = 0; layer < (albedos.clearcoat > 0.0 ? 2 : 1); ++layer) {
    sum += (layer == 0 ? albedos.specular : vec3(albedos.clearcoat)) *
           lobe_share(light, layer == 0 ? surface.normal : surface.clearcoat_normal, surface.to_eye,
                      layer == 0 ? surface.reflectance.roughness : surface.clearcoat_roughness);
  }
  return sum;
}

#endif
