// The sky after sunset, and the outskirts.
#include "demos/city/city.hpp"

namespace rushlight::demos::city {
namespace {

constexpr float dome_radius = 6000;
constexpr float sky_white = 5.5f;  ///< The cd/m² of the sky texture's white.
/// Where the sun has set, in turns from +Z towards +X: ahead of the flight, and to its left.
constexpr float sunset_turns = 0.545f;

/// u runs round the horizon. v is the root of the elevation, which gives the low clouds most of the texels.
vec4 sky_texel(vec2 uv) {
  const float degrees = 90 * uv.y * uv.y;
  const float towards_sun = std::pow(0.5f + 0.5f * std::cos(2 * pi * (uv.x - sunset_turns)), 5.0f);
  const auto below = [&](float height) { return std::exp(-degrees / height); };
  vec3 color = glm::mix(vec3(0.07f, 0.13f, 0.3f), vec3(0.13f, 0.36f, 0.6f), below(20));
  color = glm::mix(color, glm::mix(vec3(0.4f, 0.33f, 0.52f), vec3(0.85f, 0.5f, 0.56f), towards_sun),
                   below(5 + 8 * towards_sun));
  color = glm::mix(color, vec3(1, 0.66f, 0.33f), towards_sun * below(8));

  // A sheet of cloud that curves with the earth, drawn out by the wind.
  const vec2 outward = vec2(std::sin(2 * pi * uv.x), std::cos(2 * pi * uv.x)) * vec2(0.075f, 0.1f);
  const vec2 in_clouds = outward * std::cos(radians(degrees)) / (std::sin(radians(degrees)) + 0.13f);
  const float thickness = tiling_noise(in_clouds, 14, 6, 31);
  const float cover = glm::smoothstep(0.47f, 0.68f, thickness) * glm::smoothstep(2.0f, 7.0f, degrees) * below(60);
  // The afterglow still reaches their far edges.
  const float underside =
      glm::clamp(0.45f + 5 * (thickness - tiling_noise(in_clouds + 0.13f * outward, 14, 4, 31)), 0.0f, 1.0f);
  const vec3 cloud =
      glm::mix(vec3(0.15f, 0.17f, 0.31f), vec3(1, 0.52f, 0.48f), underside * (0.25f + 0.75f * towards_sun) * below(20));
  const float dither = Random(static_cast<std::uint64_t>(uv.x * 4096 + uv.y * 0x1p26f)).between(-0.5f, 0.5f) / 255;
  return {glm::mix(color, cloud, cover) + dither, 1};
}

void add_sky(Scene& scene) {
  constexpr int columns = 48, rows = 24;
  Mesh dome;
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const vec2 uv = vec2(column, row) / vec2(columns, rows);
      const float around = 2 * pi * static_cast<float>(column % columns) / columns, up = 0.499f * pi * uv.y * uv.y;
      dome.positions.push_back(
          to_vec3(dome_radius * vec3(std::sin(around) * std::cos(up), std::sin(up), std::cos(around) * std::cos(up))));
      dome.uvs[0].push_back({uv.x, uv.y});
      const auto here = static_cast<std::uint32_t>(row * (columns + 1) + column), above = here + columns + 1;
      if (row < rows && column < columns)
        dome.indices.insert(dome.indices.end(), {here, above, here + 1, here + 1, above, above + 1});
    }
  }
  const TextureId picture = add_texture(scene, 1024, sky_texel);
  Texture clamped = scene.get(picture);
  clamped.wrap_v = Wrap::clamp;
  scene.set(picture, std::move(clamped));
  const MaterialId sky = scene.add(Material{.base_color = {},
                                            .roughness = 1,
                                            .emission = {sky_white, sky_white, sky_white},
                                            .specular = 0,
                                            .emission_map = {picture}});
  scene.add(Object{.mesh = scene.add(std::move(dome)),
                   .material = sky,
                   .transform = at({0, -10, 0}),
                   .cast_shadows = CastShadows::disabled});
}

vec4 far_windows_texel(vec2 uv) {
  const vec2 place = uv * 64.0f, from_middle = glm::abs(glm::fract(place) - 0.5f);
  Random random(static_cast<int>(place.x) + 64 * static_cast<int>(place.y));
  if (std::max(from_middle.x, from_middle.y) > 0.25f || !random.chance(0.26f)) return {0, 0, 0, 1};
  const vec3 tint = random.chance(0.2f) ? vec3(0.7f, 0.85f, 1) : vec3(1, 0.8f, 0.5f);
  return {tint * random.between(0.4f, 1), 1};
}

/// Three blocks by three of plain boxes, with their windows and street lamps painted on.
Prop make_district(Scene& scene, MaterialId walls, const Materials& materials, float tallest, Random& random) {
  PropBuilder district;
  for (int lot = 0; lot < 36; ++lot) {
    const ivec2 place(lot % 6, lot / 6);
    const vec2 middle = pitch * vec2(place / 2 - 1) + half_block * (vec2(place % 2) - 0.5f);
    const float usual = random.between(12, 26);
    const float height = glm::mix(usual, tallest, std::pow(random.between(0, 1), 6.0f));
    for (Face face : Plan{vec2(half_block / 2 - 1)}.faces()) {
      face.left += vec3(middle.x, 0, middle.y);
      face.panel(district, walls, {0, 0}, {face.width, height}, 0, vec2{random.below(64), random.below(64)} / 64.0f,
                 glm::round(vec2(face.width, height) / 3.4f) / 64.0f);
    }
    district.add(materials.roof, Quad{{half_block - 2, half_block - 2}}, at({middle.x, height, middle.y}));
  }
  return district.build(scene);
}

void add_outskirts(Scene& scene, const Materials& materials) {
  constexpr int reach = 15;  // In districts.
  const MaterialId walls = scene.add(Material{.base_color = {0.25f, 0.23f, 0.22f},
                                              .roughness = 0.9f,
                                              .emission = {8, 8, 8},
                                              .emission_map = {add_texture(scene, 256, far_windows_texel)}});
  Random random(12);
  std::vector<Prop> districts;
  for (const float tallest : {30.0f, 40.0f, 50.0f, 70.0f, 130.0f})
    districts.push_back(make_district(scene, walls, materials, tallest, random));
  const MeshId ground = scene.add(Quad{{3 * pitch, 3 * pitch}});
  const MaterialId lamplit = scene.add(Material{.base_color = {}, .roughness = 1, .emission = {1.6f, 0.7f, 0.2f}});
  for (int across = -reach; across <= reach; ++across) {
    for (int along = -reach / 3; along <= reach + 3; ++along) {
      const int column = 3 * across, row = first_row + 1 + 3 * along;
      const vec3 middle = middle_of_block(column, row);
      if ((std::abs(column) <= last_column && row >= first_row && row <= last_row) ||
          glm::length(middle) > 0.75f * dome_radius)
        continue;
      const Prop& district = districts[random.below(districts.size())];
      const ObjectId root =
          district.place(scene, at(middle, pi / 2 * static_cast<float>(random.below(4))), CastShadows::disabled);
      scene.add(Object{.mesh = ground, .material = lamplit, .parent = root, .cast_shadows = CastShadows::disabled});
    }
  }
  scene.add(Object{.mesh = scene.add(Quad{{2 * dome_radius, 2 * dome_radius}}),
                   .material = materials.roof,
                   .transform = at({0, water_y - 2, 0}),
                   .cast_shadows = CastShadows::disabled});
}

}  // namespace

void add_backdrop(Scene& scene, const Materials& materials) {
  add_sky(scene);
  add_outskirts(scene, materials);
  // The dome lights nothing, so this stands for it.
  scene.settings().set("environment.color", "0.16,0.27,0.62");
}

}  // namespace rushlight::demos::city
