// Houses and towers.
#include "demos/city/city.hpp"

namespace rushlight::demos::city {
namespace {

constexpr Color gold{1, 0.62f, 0.25f};

template <typename Item>
const Item& any_of(const std::vector<Item>& items, Random& random) {
  return items[random.below(items.size())];
}

/// Pink, blue or violet. Green and orange stay with the shops.
std::pair<MaterialId, Color> skyline_neon(const Materials& materials, Random& random) {
  return materials.street.neons[std::array{0, 1, 1, 4}[random.below(4)]];
}

/// Spots that stand `distance` before the walls, and graze them from below.
void add_floodlights(PieceBuilder& piece, const Plan& plan, float y, Color color, float distance) {
  for (const Face& face : plan.faces()) {
    const int count = static_cast<int>(std::ceil(face.width / 4.5f));
    for (int index = 0; index < count; ++index) {
      const float x = face.width * (static_cast<float>(index) + 0.5f) / static_cast<float>(count);
      piece.spot(face.point({x, y + 1, distance}), vec3(0, 1, 0) - 0.1f * face.out(), color, 1500 * distance * distance,
                 24 * distance, 0.6f);
    }
  }
}

/// A band of neon round a building, which is itself the source of its light.
void add_neon_band(PieceBuilder& piece, MaterialId neon, const Plan& plan, float y, float height) {
  for (const Face& face : plan.grown(0.5f).faces()) face.panel(piece.body, neon, {0, y}, {face.width, y + height}, 0);
}

void add_mast(PieceBuilder& piece, const Materials& materials, vec3 foot, float height) {
  piece.body.add(materials.white_steel, Cone{0.2f + height / 45, height, 8}, at(foot + vec3(0, height / 2, 0)));
  piece.bulb(materials.beacon_glow, foot + vec3(0, height, 0), 0.8f, 6);
  piece.lamp(foot + vec3(0, height + 0.3f, 0), {1, 0.02f, 0.01f}, 60, 15);
}

void add_water_tank(PieceBuilder& piece, const Materials& materials, vec3 foot) {
  for (const vec3 leg : {vec3(-1, 0, -1), vec3(1, 0, -1), vec3(-1, 0, 1), vec3(1, 0, 1)})
    piece.body.box(materials.dark_steel, foot + leg - vec3(0.08f, 0, 0.08f), foot + leg + vec3(0.08f, 2.2f, 0.08f));
  piece.body.add(materials.street.walls[1],
                 lathe({{0, 2.2f}, {1.6f, 2.2f}, {1.6f, 2.2f}, {1.5f, 5}, {1.5f, 5}, {1.7f, 5}, {1.7f, 5}, {0, 6}}, 10),
                 at(foot));
}

/// Tables and parasols under strings of bulbs, in the half of a roof that is towards +Z.
void add_terrace(PieceBuilder& piece, const Materials& materials, float half, float y, Random& random) {
  piece.body.box(materials.limestone, {-half, y, 1}, {half, y + 0.1f, half});
  for (const float z : {0.3f * half, 0.85f * half}) {
    for (const float x : {-half, half})
      piece.body.box(materials.dark_steel, {x - 0.05f, y, z - 0.05f}, {x + 0.05f, y + 3.4f, z + 0.05f});
    constexpr int bulbs = 9;
    for (int bulb = 0; bulb < bulbs; ++bulb) {
      const float across = (2 * static_cast<float>(bulb) + 1) / bulbs - 1;
      const vec3 position(half * across, y + 2.7f + 0.7f * across * across, z);
      piece.bulb(materials.street.bulb_glow, position, 0.11f);
      piece.lamp(position, gold, 16, 7);
    }
  }
  for (const float x : {-0.62f * half, 0.0f, 0.62f * half}) {
    const vec3 foot{x + random.between(-1, 1), y, half * random.between(0.5f, 0.65f)};
    piece.body.rod(materials.dark_steel, foot, foot + vec3(0, 2.1f, 0), 0.04f, 4);
    piece.body.add(materials.white_steel, Cylinder{0.6f, 0.06f, 8}, at(foot + vec3(0, 0.8f, 0)));
    if (random.chance(0.6f))
      piece.body.add(materials.street.cloths[0], Cone{1.4f, 0.5f, 8}, at(foot + vec3(0, 2.3f, 0)));
  }
}

/// A stair head with a lamp over its door, and machinery, in the other half.
void add_roof_plant(PieceBuilder& piece, const Materials& materials, MaterialId wall, float half, float y,
                    Random& random) {
  const vec3 door(half * random.between(-0.6f, -0.2f), y, -0.25f * half);
  piece.body.box(wall, door + vec3(-2, 0, -0.5f * half), door + vec3(2, random.between(3, 4.5f), 0));
  piece.body.box(materials.dark_steel, door + vec3(-0.5f, 0, 0), door + vec3(0.5f, 2.1f, 0.05f));
  piece.bulb(materials.street.lamp_glow, door + vec3(0, 2.6f, 0.4f), 0.1f);
  piece.lamp(door + vec3(0, 2.6f, 0.4f), random.chance(0.5f) ? cool_white : warm_white, 70, 14);
  if (random.chance(0.5f)) add_water_tank(piece, materials, {0.6f * half, y, -0.65f * half});
  for (const float x : {0.15f * half, 0.45f * half, 0.75f * half}) {
    const vec3 foot(x, y, half * random.between(-0.25f, -0.1f));
    piece.body.box(materials.concrete, foot - vec3(0.8f, 0, 0.6f), foot + vec3(0.8f, random.between(0.8f, 1.6f), 0.6f));
  }
}

Style masonry_style(const Materials& materials, MaterialId wall, Random& random) {
  return {.wall = wall,
          .glass = materials.window_glass,
          .rooms = materials.homes,
          .bay = random.between(2.7f, 3.4f),
          .pier = {random.between(1.1f, 1.5f), random.chance(0.5f) ? 0.2f : 0.06f},
          .spandrel = {random.between(1.2f, 1.5f), random.chance(0.3f) ? 0.14f : 0.02f},
          .lit_share = random.between(0.2f, 0.38f)};
}

Style office_style(const Materials& materials, MaterialId wall, Random& random) {
  return {.wall = wall,
          .glass = any_of(materials.curtain_walls, random),
          .rooms = random.chance(0.55f) ? materials.warm_offices : materials.cool_offices,
          .bay = 2.6f,
          .storey = 3.9f,
          .pier = {0.22f, 0.04f},
          .spandrel = {random.between(0.9f, 1.5f), 0.1f},
          .lit_share = random.between(0.2f, 0.42f),
          .longest_run = 5};
}

/// Stone, with tall piers, floodlit setbacks and a spire.
void add_stepped_tower(PieceBuilder& piece, const Materials& materials, float y, int storeys, Color light,
                       Random& random) {
  Style style = masonry_style(materials, materials.limestone, random);
  style.storey = 3.9f;
  style.pier = {1.4f, 0.3f};
  Plan plan{vec2{random.between(21, 25), random.between(19, 23)}};
  for (const float share : {0.42f, 0.26f, 0.17f, 0.1f, 0.05f}) {
    add_floodlights(piece, plan, y, share < 0.2f ? light : gold, 2.4f);
    y = add_storeys(piece, materials, style, plan, y,
                    std::max(2, static_cast<int>(share * static_cast<float>(storeys))), random);
    plan = plan.grown(-3.3f);
  }
  const float spire = 0.35f * static_cast<float>(storeys);
  add_floodlights(piece, plan, y, light, 2.4f);
  plan.extrude(piece.body, materials.white_steel, y, y + spire, 0.2f);
  add_mast(piece, materials, {0, y + spire, 0}, 1.4f * spire);
}

/// Glass, drawn in once or twice, with a crown of fins that is lit from within.
void add_glass_tower(PieceBuilder& piece, const Materials& materials, Plan plan, float y, int storeys, Random& random) {
  Style style = office_style(materials, random.chance(0.6f) ? materials.dark_steel : materials.white_steel, random);
  const auto [neon, color] = skyline_neon(materials, random);
  const int lower = static_cast<int>(random.between(0.6f, 0.85f) * static_cast<float>(storeys));
  y = add_storeys(piece, materials, style, plan, y, lower, random);
  plan = plan.grown(-2.5f);
  y = add_storeys(piece, materials, style, plan, y, storeys - lower, random);
  add_neon_band(piece, neon, plan, y, 0.6f);
  const Plan core = plan.grown(-3.5f);
  core.extrude(piece.body, materials.white_steel, y, y + 10);
  add_floodlights(piece, core, y, color, 1.6f);
  for (const Face& face : plan.faces()) {
    for (float x = 0; x < face.width - 1; x += 3)
      face.box(piece.body, style.wall, {x, y, -0.9f}, {x + 0.35f, y + 12, 0});
  }
  if (random.chance(0.6f)) add_mast(piece, materials, {0, y + 10, 0}, random.between(18, 40));
}

/// A plain slab with ribs, under a floodlit pyramid or a row of beacons.
void add_slab_tower(PieceBuilder& piece, const Materials& materials, float y, int storeys, Random& random) {
  Style style = office_style(materials, random.chance(0.5f) ? materials.concrete : materials.white_steel, random);
  style.pier = {0.7f, 0.3f};
  const Plan plan{vec2{random.between(17, 24), random.between(13, 17)}};
  add_floodlights(piece, plan, y, warm_white, 2.6f);
  y = add_storeys(piece, materials, style, plan, y, storeys, random);
  const Plan top = plan.grown(-3);
  const bool is_pointed = random.chance(0.5f);
  top.extrude(piece.body, materials.white_steel, y, y + 7);
  add_floodlights(piece, top, y, is_pointed ? gold : cool_white, 1.5f);
  if (is_pointed) {
    top.extrude(piece.body, materials.curtain_walls[1], y + 7, y + 26, 0.04f);
    for (const Face& face : top.faces())
      piece.glow.rod(materials.street.bulb_glow, face.left + vec3(0, y + 7, 0), {0, y + 26.8f, 0}, 0.14f, 4);
  } else {
    for (const Face& face : top.faces()) add_mast(piece, materials, 0.9f * face.left + vec3(0, y + 7, 0), 4);
  }
}

}  // namespace

Piece make_house(Scene& scene, const Materials& materials, const Lot& lot, Random& random) {
  PieceBuilder piece;
  const bool is_tall = lot.storeys > 8;
  const MaterialId wall = random.chance(is_tall ? 0.6f : 0.25f)
                              ? (random.chance(0.6f) ? materials.limestone : materials.concrete)
                              : any_of(materials.street.walls, random);
  Style style =
      is_tall && random.chance(0.4f) ? office_style(materials, wall, random) : masonry_style(materials, wall, random);
  style.has_trim = lot.is_on_quay && style.rooms == materials.homes;
  if (lot.is_on_quay) style.lit_share += 0.15f;
  Plan plan{vec2(lot.half_side - 0.4f)};
  const std::vector<Face> faces = plan.faces();
  plan.extrude(piece.body, wall, 0, shop_height);
  const int upper = is_tall ? lot.storeys / 4 : 0;
  float y = add_storeys(piece, materials, style, plan, shop_height, lot.storeys - upper, random);

  for (const Face& face : std::span(faces).first(lot.is_corner ? 2 : 1)) {
    add_shops(piece, materials, face, lot.is_on_quay, random);
    if (!lot.is_on_quay) continue;
    add_blade_sign(piece, materials, face, {face.width - 0.4f, 6}, is_tall ? 1.9f : 1.15f, random);
    if (random.chance(0.35f)) {
      const float side = lot.half_side * 0.8f;
      add_screen(piece, materials, face, {1.5f, y - 1 - side}, {1.5f + side, y - 1}, random);
    }
  }
  if (upper > 0) {
    plan = plan.grown(-3);
    if (random.chance(0.55f))
      add_floodlights(piece, plan, y, random.chance(0.75f) ? gold : skyline_neon(materials, random).second, 1.5f);
    y = add_storeys(piece, materials, style, plan, y, upper, random);
  }
  add_roof_plant(piece, materials, wall, plan.half.x - 1, y, random);
  if (random.chance(lot.is_on_quay ? 0.6f : 0.3f)) add_terrace(piece, materials, plan.half.x - 1, y, random);
  return piece.build(scene);
}

Piece make_tower(Scene& scene, const Materials& materials, int variety, int storeys, Random& random) {
  PieceBuilder piece;
  const Plan podium{vec2(half_block - 0.4f)};
  podium.extrude(piece.body, materials.limestone, 0, shop_height);
  const float y = add_storeys(piece, materials, office_style(materials, materials.limestone, random), podium,
                              shop_height, 3, random);
  for (const Face& face : podium.faces()) {
    add_shops(piece, materials, face, false, random);
    if (random.chance(0.5f)) add_screen(piece, materials, face, {3, 6.5f}, {16, 19}, random);
  }
  const float half = random.between(17, 22);
  switch (variety % 5) {
    case 0:
      add_stepped_tower(piece, materials, y, storeys, variety % 2 == 0 ? warm_white : Color{0.3f, 0.6f, 1}, random);
      break;
    case 1: add_glass_tower(piece, materials, {vec2(half), 6, 1}, y, storeys, random); break;
    case 2: add_slab_tower(piece, materials, y, storeys, random); break;
    case 3: add_glass_tower(piece, materials, {vec2(half), half, 5}, y, storeys, random); break;
    default: add_glass_tower(piece, materials, {vec2(half + 3, half - 3)}, y, storeys, random);
  }
  return piece.build(scene);
}

}  // namespace rushlight::demos::city
