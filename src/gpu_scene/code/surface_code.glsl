// Runs a material's own surface(). It is a part of material_sample.glsl, in shaders that CodeProgram has edited.
#ifndef RUSHLIGHT_GPU_SCENE_CODE_SURFACE_CODE_GLSL
#define RUSHLIGHT_GPU_SCENE_CODE_SURFACE_CODE_GLSL

// What the running code reaches by the functions of its interface.
WordsIn code_words;
MaterialsIn code_materials;
PairsIn code_tiles;
uint code_place, code_material;
mat3x2 code_corner_uvs;
mat2 code_uv_steps;  // To the next pixels.

float code_float(uint place) {
  return uintBitsToFloat(code_words.at[code_place + place]);
}

#include "gpu_scene/code/user_code.glsl"

vec4 read_code_map(uint index, vec2 uv, vec4 absent) {
  if ((code_materials.at[code_material].factors.flags & 1u << index) == 0u) return absent;
  Map map = map_on_triangle(code_tiles, code_materials.at[code_material].maps[index], code_corner_uvs);
  return read_texture(code_tiles, map.image, map_coordinates(map, vec3(tamed(vec3(uv, 0.0), -1e6, 1e6).xy, 1.0)),
                      map_coordinates(map, vec3(code_uv_steps[0], 0.0)),
                      map_coordinates(map, vec3(code_uv_steps[1], 0.0)));
}

vec4 code_base_color_map(vec2 uv) {
  return read_code_map(MAP_BASE_COLOR, uv, vec4(1.0));
}

vec4 code_metallic_roughness_map(vec2 uv) {
  return read_code_map(MAP_METALLIC_ROUGHNESS, uv, vec4(1.0));
}

vec4 code_normal_map(vec2 uv) {
  return read_code_map(MAP_NORMAL, uv, vec4(0.5, 0.5, 1.0, 1.0));
}

vec4 code_emission_map(vec2 uv) {
  return read_code_map(MAP_EMISSION, uv, vec4(1.0));
}

bool has_code_trait(World world, uint material, uint trait) {
  uint code = world.materials.at[material].factors.code;
  return code != 0u && (uint(uintBitsToFloat(world.words.at[code - 1u + CODE_TRAITS])) & trait) != 0u;
}

// `weights` are as for sample_maps(). Returns the tangent of the normal map too.
CodePoint code_point(World world, Triangle triangle, mat3 weights, out vec4 tangent) {
  Instance instance = triangle.instance;
  mat3 corners = read_positions(world, triangle.mesh.positions, triangle.vertices);
  mat2x3 local_edges = mat2x3(corners[1] - corners[0], corners[2] - corners[0]), edges = instance.linear * local_edges;
  mat2 steps = mat2(weights[1].yz, weights[2].yz);
  float handedness = (instance.flags & MIRRORED) != 0u ? -1.0 : 1.0;

  CodePoint at;
  at.local_position = corners[0] + local_edges * weights[0].yz;
  at.origin = instance.position.high;
  at.position = instance.position.high + (instance.position.low + instance.linear * at.local_position);
  at.normal = tamed_direction(cross(edges[0], edges[1]) * handedness, vec3(0.0, 1.0, 0.0));
  if (triangle.mesh.normals != ABSENT) {
    uvec3 words = corner_words(world, triangle, triangle.mesh.normals);
    vec3 local = mat3(unpack_direction(words.x), unpack_direction(words.y), unpack_direction(words.z)) * weights[0];
    at.normal = tamed_direction(cofactors(instance.linear / instance.scale) * local * handedness, at.normal);
  }
  Map map = world.materials.at[instance.material].maps[MAP_NORMAL];
  tangent = triangle_tangent(world, triangle, weights[0], edges, map, at.normal);
  at.tangent = normalize_or(tangent.xyz - at.normal * dot(at.normal, tangent.xyz), vec3(0.0));
  at.bitangent = cross(at.normal, at.tangent) * (tangent.w < 0.0 ? -1.0 : 1.0);
  mat3x2 uvs = read_uvs(world, triangle.mesh.uvs.x, triangle.vertices);
  mat2 uv_edges = mat2(uvs[1] - uvs[0], uvs[2] - uvs[0]);
  at.uv = uvs[0] + uv_edges * weights[0].yz;
  code_corner_uvs = uvs;
  code_uv_steps = uv_edges * steps;
  at.second_uv = read_uvs(world, triangle.mesh.uvs.y, triangle.vertices) * weights[0];
  at.color = vertex_color(world, triangle, weights[0]);
  at.time = code_float(CODE_TIME);
  at.footprint = max(length(edges * steps[0]), length(edges * steps[1]));
  return at;
}

// `sampled` has had all of its maps, since the code may make any value from any other.
void run_surface_code(World world, Triangle triangle, mat3 weights, inout MaterialSample sampled) {
  if (sampled.factors.code == 0u) return;
  code_words = world.words;
  code_materials = world.materials;
  code_tiles = world.tiles;
  code_place = sampled.factors.code - 1u;
  code_material = triangle.instance.material;
  vec4 tangent;
  CodePoint at = code_point(world, triangle, weights, tangent);

  MaterialFactors it = sampled.factors, own = world.materials.at[code_material].factors;
  vec3 normal = at.normal;
  if (has_map(it, MAP_NORMAL)) normal = apply_normal_map(normal, tangent, sampled.tangent_normals.of[BASE_NORMAL]);
  CodeSurface result = CodeSurface(it.base_color.rgb, it.base_color.a, it.roughness, it.metallic, it.emission, normal,
                                   sampled.occlusion, it.specular, it.specular_color, it.transmission, it.clearcoat,
                                   it.clearcoat_roughness, it.sheen_color, it.iridescence, it.diffuse_transmission);
  run_user_code(uint(code_float(CODE_NUMBER)), at, result);

  const float most = 1e15;  // As in a Material.
  it.base_color = vec4(tamed(result.base_color, 0.0, 1.0), tamed(result.alpha));
  it.roughness = tamed(result.roughness);
  it.metallic = tamed(result.metallic);
  it.emission = tamed(result.emission, 0.0, most);
  it.specular = tamed(result.specular);
  it.specular_color = tamed(result.specular_color, 0.0, most);
  it.clearcoat_roughness = tamed(result.clearcoat_roughness);
  // These decide which passes draw it, so code cannot add one that the material lacks.
  if (own.transmission > 0.0) it.transmission = tamed(result.transmission);
  if (own.clearcoat > 0.0) it.clearcoat = tamed(result.clearcoat);
  if (own.sheen_color != vec3(0.0)) it.sheen_color = tamed(result.sheen_color, 0.0, 1.0);
  if (own.iridescence > 0.0) it.iridescence = tamed(result.iridescence);
  if (own.diffuse_transmission > 0.0) it.diffuse_transmission = tamed(result.diffuse_transmission);
  sampled.factors = it;
  sampled.occlusion = tamed(result.occlusion);
  sampled.coded_alpha = it.base_color.a;
  if (result.normal != normal) sampled.coded_normal = tamed_direction(result.normal, normal);
}

#endif
