// Storeys of windows, shops, signs and screens.
#include "demos/city/city.hpp"

namespace rushlight::demos::city {
namespace {

/// How far the glass lies behind a wall's face, and a lit room's picture before that.
constexpr float recess = 0.25f, lit_pane_z = -0.2f;

int bays_of(const Face& face, float bay) {
  return std::max(1, static_cast<int>(std::lround(face.width / bay)));
}

/// The top left of any picture in a texture that holds `count` along each side.
vec2 any_cell(Random& random, int count) {
  return vec2{random.below(count), random.below(count)} / static_cast<float>(count);
}

void add_lit_windows(PropBuilder& body, const Style& style, const Face& face, float floor_y, float share,
                     Random& random) {
  const int bays = bays_of(face, style.bay);
  const float bay = face.width / static_cast<float>(bays), margin = style.pier.x / 2;
  for (int first = 0, run = 0; first < bays; first += run) {
    run = std::min(1 + static_cast<int>(random.below(style.longest_run)), bays - first);
    if (!random.chance(share)) continue;
    face.panel(body, style.rooms, {bay * static_cast<float>(first) + margin, floor_y + style.spandrel.x},
               {bay * static_cast<float>(first + run) - margin, floor_y + style.storey}, lit_pane_z,
               any_cell(random, windows_in_row), vec2(run, 1) / static_cast<float>(windows_in_row));
  }
}

void add_trim(PropBuilder& body, const Materials& materials, const Style& style, const Face& face, float foot,
              int storeys) {
  const float top = foot + style.storey * static_cast<float>(storeys), front = std::max(style.pier.y, style.spandrel.y);
  for (int storey = 0; storey < storeys; ++storey) {
    const float sill = foot + style.storey * static_cast<float>(storey) + style.spandrel.x;
    face.box(body, materials.limestone, {0, sill - 0.16f, -0.1f}, {face.width, sill + 0.02f, front + 0.08f});
  }
  const int bays = bays_of(face, style.bay);
  for (int bay = 0; bay < bays; ++bay) {
    const float x = face.width * (static_cast<float>(bay) + 0.5f) / static_cast<float>(bays);
    face.pier(body, materials.limestone, {x - 0.04f, foot, -recess}, {x + 0.04f, top, -0.14f});
  }
  face.box(body, materials.limestone, {-0.6f, top + 0.15f, 0}, {face.width + 0.02f, top + 0.55f, 0.6f});
}

void add_display(PropBuilder& body, MaterialId material, const Face& face, vec2 from, vec2 to, float z,
                 Random& random) {
  constexpr float border = 0.004f;  // Keeps the next picture out of the filter.
  face.panel(body, material, from, to, z, any_cell(random, displays_in_row) + border,
             vec2(1.0f / displays_in_row - 2 * border));
}

std::string_view any_name(Random& random) {
  constexpr std::string_view names[] = {"HOTEL", "CAFE",  "JAZZ",  "BISTRO", "BAR",   "RAMEN", "CINEMA", "SUSHI",
                                        "RADIO", "TACOS", "BLUES", "DINER",  "LOTUS", "CLUB",  "ASTOR",  "MUSIC"};
  return names[random.below(std::size(names))];
}

void add_awning(PieceBuilder& piece, const Materials& materials, const Face& face, float left, float right,
                Random& random) {
  const MaterialId cloth = materials.street.cloths[random.below(3)];
  const int stripes = random.chance(0.5f) ? 11 : 1;
  for (int stripe = 0; stripe < stripes; ++stripe) {
    const auto across = [&](int edge) {
      return glm::mix(left, right, static_cast<float>(edge) / static_cast<float>(stripes));
    };
    const vec3 low_left = face.point({across(stripe), 2.9f, 1.9f}),
               low_right = face.point({across(stripe + 1), 2.9f, 1.9f});
    const vec3 high_left = face.point({across(stripe), 3.7f, 0}),
               high_right = face.point({across(stripe + 1), 3.7f, 0});
    const MaterialId paint = stripe % 2 == 0 ? cloth : materials.white_steel;
    const vec3 hem(0, -0.25f, 0);
    piece.body.add(paint, quadrilateral({low_left, low_right, high_right, high_left}));
    piece.body.add(paint, quadrilateral({low_left + hem, low_right + hem, low_right, low_left}));
    piece.body.add(paint, quadrilateral({high_left + hem, high_right + hem, low_right + hem, low_left + hem}));
  }
}

}  // namespace

float add_storeys(PieceBuilder& piece, const Materials& materials, const Style& style, const Plan& plan, float foot,
                  int storeys, Random& random) {
  const float top = foot + style.storey * static_cast<float>(storeys);
  const std::vector<Face> faces = plan.faces();
  plan.grown(-recess).extrude(piece.body, style.glass, foot, top);
  for (int storey = 0; storey < storeys; ++storey) {
    const float y = foot + style.storey * static_cast<float>(storey);
    plan.grown(style.spandrel.y).extrude(piece.body, style.wall, y, y + style.spandrel.x);
    // In offices, whole floors work late or have gone home.
    const float share = style.longest_run == 1 ? style.lit_share : random.chance(style.lit_share) ? 0.85f : 0.14f;
    for (const Face& face : faces) add_lit_windows(piece.body, style, face, y, share, random);
  }
  constexpr float parapet = 1.1f, slab = 0.4f;
  for (const Face& face : faces) {
    const int bays = bays_of(face, style.bay);
    for (int pier = 0; pier <= bays; ++pier) {
      const float x = face.width * static_cast<float>(pier) / static_cast<float>(bays);
      face.pier(piece.body, style.wall, {std::max(x - style.pier.x / 2, 0.01f), foot, -recess},
                {std::min(x + style.pier.x / 2, face.width - 0.01f), top, style.pier.y});
    }
    if (style.has_trim) add_trim(piece.body, materials, style, face, foot, storeys);
    face.box(piece.body, style.wall, {-0.3f, top, -0.3f}, {face.width - 0.31f, top + parapet, 0.32f});
  }
  plan.grown(-0.1f).extrude(piece.body, materials.roof, top + 0.01f, top + slab);
  return top + slab;
}

void add_shops(PieceBuilder& piece, const Materials& materials, const Face& face, bool lettering, Random& random) {
  const int shops = bays_of(face, 9);
  const float width = face.width / static_cast<float>(shops);
  for (int shop = 0; shop < shops; ++shop) {
    const float left = width * static_cast<float>(shop) + 0.7f, right = left + width - 1.4f,
                middle = (left + right) / 2;
    const auto [neon, color] = materials.street.neons[random.below(materials.street.neons.size())];
    add_display(piece.body, materials.shops, face, {left, 0.6f}, {right, 3.5f}, 0.04f, random);
    face.box(piece.body, materials.sign_board, {left - 0.1f, 3.7f, 0}, {right + 0.1f, 4.8f, 0.15f});
    piece.lamp(face.point({middle, 4.6f, 1.3f}), color, 55, 11, 0.3f);
    if (!lettering) {
      face.panel(piece.glow, neon, {middle - 1.6f, 4.1f}, {middle + 1.6f, 4.4f}, 0.18f);
      continue;
    }
    const std::string_view name = any_name(random);
    float x = middle - 0.38f * static_cast<float>(name.size() - 1);
    for (const char letter : name) {
      streets::add_letter(piece.glow, neon, letter, face.point({x, 4.27f, 0.22f}), face.right, 0.7f);
      x += 0.76f;
    }
    if (random.chance(0.65f)) add_awning(piece, materials, face, left, right, random);
    for (const float side : {left - 0.35f, right + 0.35f})
      piece.spot(face.point({side, 3.2f, 0.3f}), {0, -1, 0}, warm_white, 45, 5, 0.9f);
  }
}

void add_blade_sign(PieceBuilder& piece, const Materials& materials, const Face& face, vec2 foot, float letter_height,
                    Random& random) {
  const std::string_view name = any_name(random);
  const auto [neon, color] = materials.street.neons[random.below(materials.street.neons.size())];
  const float line = 1.35f * letter_height, reach = 0.4f + line;
  const float top = foot.y + line * (static_cast<float>(name.size()) + 0.3f);
  face.box(piece.body, materials.sign_board, {foot.x - 0.1f, foot.y, 0}, {foot.x + 0.1f, top, reach});
  face.box(piece.glow, neon, {foot.x - 0.14f, foot.y, reach}, {foot.x + 0.14f, top, reach + 0.08f});
  for (const float side : {-1.0f, 1.0f}) {
    float y = top - 0.65f * line;
    for (const char letter : name) {
      const vec3 middle = face.point({foot.x + side * (0.1f + 0.06f * letter_height), y, 0.3f + line / 2});
      streets::add_letter(piece.glow, neon, letter, middle, -side * face.out(), letter_height);
      y -= line;
    }
    for (const float share : {0.25f, 0.75f}) {
      piece.lamp(face.point({foot.x + side * letter_height, glm::mix(foot.y, top, share), reach}), color,
                 55 * letter_height * letter_height, 11 * letter_height, 0.4f);
    }
  }
}

void add_screen(PieceBuilder& piece, const Materials& materials, const Face& face, vec2 from, vec2 to, Random& random) {
  face.box(piece.body, materials.sign_board, {from - 0.25f, 0}, {to + 0.25f, 0.7f});
  add_display(piece.body, materials.screens, face, from, to, 0.75f, random);
}

}  // namespace rushlight::demos::city
