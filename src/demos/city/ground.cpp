// Streets, the canal, its bridges and its trees.
#include "demos/city/city.hpp"

namespace rushlight::demos::city {
namespace {

constexpr float half_pitch = pitch / 2;
constexpr float half_road = half_pitch - kerb;

/// A rectangle on the ground, between two corners in a face's x and z.
void add_paint(PieceBuilder& piece, MaterialId paint, const Face& face, vec2 from, vec2 to, float y = 0.005f) {
  piece.body.add(paint, quadrilateral({face.point({from.x, y, to.y}), face.point({to.x, y, to.y}),
                                       face.point({to.x, y, from.y}), face.point({from.x, y, from.y})}));
}

/// The markings and the lamps of the half of a street that lies before a kerb.
void add_roadside(PieceBuilder& piece, const Materials& materials, const Face& face, MaterialId bulb, Color color) {
  const MaterialId paint = materials.street.marking;
  add_paint(piece, paint, face, {5, half_road - 0.22f}, {face.width - 5, half_road - 0.1f});
  for (float x = 7; x < face.width - 8; x += 6) add_paint(piece, paint, face, {x, 3.2f}, {x + 2.5f, 3.32f});
  for (float z = 0.4f; z < half_road - 0.5f; z += 1.08f) {
    for (const float x : {0.5f, face.width - 3.5f}) add_paint(piece, paint, face, {x, z}, {x + 3, z + 0.5f});
  }
  for (const float share : {0.1f, 0.5f, 0.9f}) {
    const float x = share * face.width;
    face.box(piece.body, materials.street.iron, {x - 0.07f, 0, -0.67f}, {x + 0.07f, 8.4f, -0.53f});
    face.box(piece.body, materials.street.iron, {x - 0.05f, 8.4f, -0.67f}, {x + 0.05f, 8.5f, 1.6f});
    const vec3 head = face.point({x, 8.1f, 1.4f});
    // Its glass hangs below the arm, and shows from above too.
    piece.glow.add(bulb, lathe({{0, -0.02f}, {0.26f, 0.12f}, {0.22f, 0.3f}}, 6), at(head));
    piece.lamp(head, color, 750, 34, 0.15f);
  }
}

void add_globe_lamp(PieceBuilder& piece, const Materials& materials, vec3 foot) {
  piece.body.add(materials.street.iron, lathe({{0.16f, 0}, {0.07f, 0.7f}, {0.04f, 3.1f}}, 8), at(foot));
  piece.bulb(materials.street.bulb_glow, foot + vec3(0, 3.35f, 0), 0.27f, 12);
  piece.lamp(foot + vec3(0, 3.35f, 0), warm_white, 110, 16, 0.2f);
}

void add_railing(PieceBuilder& piece, const Materials& materials, const Face& face) {
  for (const float y : {0.65f, 1.15f})
    face.box(piece.body, materials.street.iron, {0, y, -0.28f}, {face.width, y + 0.06f, -0.22f});
  for (float x = 0.5f; x < face.width; x += 2)
    face.box(piece.body, materials.street.iron, {x, 0, -0.29f}, {x + 0.08f, 1.25f, -0.21f});
}

/// The two walls of the canal, as they face the water.
std::array<Face, 2> quay_walls(float half_length) {
  return {Face{{-half_canal, 0, half_length}, {0, 0, -1}, 2 * half_length},
          Face{{half_canal, 0, -half_length}, {0, 0, 1}, 2 * half_length}};
}

void add_promenade(PieceBuilder& piece, const Materials& materials, const Face& wall) {
  wall.box(piece.body, materials.street.pavement, {0, -0.3f, half_canal - kerb}, {wall.width, pavement_y, 0.15f});
  add_railing(piece, materials, wall);
}

/// Three shallow arches of stone, lit from below.
void add_stone_arches(PieceBuilder& piece, const Materials& materials, const Face& side, Color color) {
  constexpr int arches = 3, steps = 12;
  const float span = side.width / arches;
  for (int arch = 0; arch < arches; ++arch) {
    const auto soffit = [&](int step, float z) {
      const float across = static_cast<float>(step) / steps;
      const float rise = std::sqrt(std::max(0.0f, 1 - std::pow(2.2f * (across - 0.5f), 2.0f)));
      return side.point({span * (static_cast<float>(arch) + across), glm::mix(water_y - 0.2f, -0.8f, rise), z});
    };
    for (int step = 0; step < steps; ++step) {
      const vec3 left = soffit(step, 0), right = soffit(step + 1, 0);
      piece.body.add(materials.limestone,
                     quadrilateral({left, right, {right.x, -0.3f, right.z}, {left.x, -0.3f, left.z}}));
      piece.body.add(materials.limestone, quadrilateral({soffit(step, -10), soffit(step + 1, -10), right, left}));
    }
    const float middle = span * (static_cast<float>(arch) + 0.5f);
    piece.lamp(side.point({middle, water_y + 0.3f, -3}), color, 600, 16);
    for (const float x : {middle - span / 2 + 0.5f, middle + span / 2 - 0.5f})
      piece.spot(side.point({x, water_y + 0.3f, 1.4f}), vec3(0, 1, 0) - 0.7f * side.out(), warm_white, 130, 9, 1.2f);
  }
}

/// A bow of steel over the deck, with a tube of neon along it.
void add_steel_bow(PieceBuilder& piece, const Materials& materials, const Face& side, MaterialId neon, Color color) {
  constexpr int steps = 18;
  const auto on_bow = [&](int step, float lift = 0) {
    const float across = static_cast<float>(step) / steps;
    return side.point({side.width * across, 42 * across * (1 - across) + lift, -3});
  };
  for (int step = 0; step < steps; ++step) {
    const vec3 here = on_bow(step), foot(here.x, 0, here.z);
    piece.body.rod(materials.white_steel, here, on_bow(step + 1), 0.42f, 8);
    piece.glow.rod(neon, on_bow(step, 0.55f), on_bow(step + 1, 0.55f), 0.1f, 4);
    if (step == 0) continue;
    piece.body.rod(materials.white_steel, foot, here, 0.07f, 5);
    piece.spot(foot + vec3(0, 0.3f, 0) + 0.9f * side.out(), {0, 1, 0}, color, 22 * here.y * here.y + 40, 18, 0.5f);
  }
  side.box(piece.body, materials.white_steel, {0, -1.4f, -0.6f}, {side.width, -0.3f, -0.1f});
  side.panel(piece.body, neon, {0, -0.9f}, {side.width, -0.7f}, -0.05f);
}

}  // namespace

Piece make_block_ground(Scene& scene, const Materials& materials, MaterialId bulb, Color color) {
  PieceBuilder piece;
  piece.body.add(materials.street.road, Quad{{pitch, pitch}});
  Plan{vec2(kerb), 2, 3}.extrude(piece.body, materials.street.pavement, -0.1f, pavement_y);
  for (const Face& face : Plan{vec2(kerb)}.faces()) add_roadside(piece, materials, face, bulb, color);
  return piece.build(scene);
}

Piece make_canal(Scene& scene, const Materials& materials) {
  PieceBuilder piece;
  piece.body.add(materials.water, Quad{{2 * half_canal + 1, pitch}}, at({0, water_y, 0}));
  for (const Face& wall : quay_walls(half_pitch)) {
    add_paint(piece, materials.street.road, wall, {0, half_canal - half_pitch}, {pitch, 0}, 0);
    wall.box(piece.body, materials.street.walls.back(), {0, water_y - 1, -1}, {pitch, -0.05f, 0});
    for (float x = 3; x < pitch; x += 6)
      piece.spot(wall.point({x, -0.5f, 0.45f}), {0, -1, 0}, warm_white, 120, 7, 0.95f);
  }
  for (const Face& wall : quay_walls(kerb)) {
    add_promenade(piece, materials, wall);
    for (float x = 5.5f; x < wall.width; x += 12) add_globe_lamp(piece, materials, wall.point({x, pavement_y, -0.9f}));
  }
  const std::vector<Face> kerbs = Plan{vec2(kerb)}.faces();
  for (const int side : {1, 3}) add_roadside(piece, materials, kerbs[side], materials.street.lamp_glow, warm_white);
  return piece.build(scene);
}

Piece make_quay_link(Scene& scene, const Materials& materials) {
  PieceBuilder piece;
  for (const Face& wall : quay_walls(half_road)) {
    add_promenade(piece, materials, wall);
    add_globe_lamp(piece, materials, wall.point({half_road, pavement_y, -0.9f}));
  }
  return piece.build(scene);
}

Piece make_bridge(Scene& scene, const Materials& materials, int variety) {
  constexpr float half_deck = 10;
  PieceBuilder piece;
  piece.body.box(materials.street.road, {-half_canal, -0.5f, -half_road}, {half_canal, 0, half_road});
  const std::vector<Face> edges = Plan{{half_canal, half_deck}}.faces();
  for (const Face& side : {edges[0], edges[2]}) {
    side.box(piece.body, materials.limestone, {0.15f, -0.3f, half_road - half_deck},
             {side.width - 0.15f, pavement_y, 0.2f});
    add_paint(piece, materials.street.marking, side, {-8, 0.1f - half_deck}, {side.width + 8, 0.22f - half_deck});
    add_railing(piece, materials, side);
    for (const float share : {0.03f, 0.333f, 0.667f, 0.97f})
      add_globe_lamp(piece, materials, side.point({share * side.width, pavement_y, -0.7f}));
    const auto [neon, color] = materials.street.neons[variety % 4 == 1 ? 1 : 0];
    if (variety % 2 == 0) {
      add_stone_arches(piece, materials, side, sodium);
    } else {
      add_steel_bow(piece, materials, side, neon, color);
    }
  }
  return piece.build(scene);
}

Piece make_cherry_tree(Scene& scene, const Materials& materials, Random& random) {
  streets::Materials in_blossom = materials.street;
  in_blossom.leaves = materials.blossom;
  PieceBuilder piece;
  constexpr int lanterns = 10, floodlights = 3;
  for (int lantern = 0; lantern < lanterns; ++lantern) {
    const float angle = 2 * pi * static_cast<float>(lantern) / lanterns, height = random.between(-0.8f, 1);
    const float reach = 1.85f * std::sqrt(1 - height * height);
    const vec3 position(reach * std::cos(angle), 4.7f + 1.7f * height, reach * std::sin(angle));
    piece.bulb(materials.street.bulb_glow, position, 0.025f);
    piece.lamp(position, {1, 0.72f, 0.6f}, 11, 6);
  }
  for (int light = 0; light < floodlights; ++light) {
    const float angle = 2 * pi * static_cast<float>(light) / floodlights;
    piece.spot({1.9f * std::cos(angle), 0.3f, 1.9f * std::sin(angle)}, {0, 1, 0}, {1, 0.6f, 0.7f}, 260, 12, 0.75f);
  }
  Piece tree = piece.build(scene);
  tree.body = streets::make_tree(scene, in_blossom, random);
  return tree;
}

}  // namespace rushlight::demos::city
