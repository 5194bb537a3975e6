#pragma once

#include "core/random.hpp"
#include "demos/kit.hpp"

// The parts of demo:street, of which demo:city borrows some. The street runs along Z, and is built in blocks.
namespace rushlight::demos::streets {

inline constexpr float block_length = 24;
inline constexpr float house_width = block_length / 2;
inline constexpr float kerb_x = 6.4f;
inline constexpr float front_x = 10.6f;
inline constexpr float pavement_y = 0.14f;

struct Materials {
  MaterialId road, marking, pavement, stone, iron, chrome, rubber, glass, dark_glass, rooms, shop_wall, bark, leaves;
  MaterialId lamp_glow, bulb_glow, tail_glow;
  std::vector<MaterialId> walls, cloths, cars;
  std::vector<std::pair<MaterialId, Color>> neons;
};

/// The texture of Materials::rooms has this many lit windows along each side.
inline constexpr int rooms_in_row = 4;

Materials make_materials(Scene& scene);

/// A house with a shop. Its front lies in z = 0 and faces +Z.
struct House {
  Prop body;
  Prop glow;  ///< What shines, and casts no shadow.
  std::vector<Light> lights;
};

/// Writes a capital in tubes. It knows A to F, H to J, L to O, R to U, and Z.
void add_letter(PropBuilder& prop, MaterialId neon, char letter, vec3 middle, vec3 right, float height);
House make_house(Scene& scene, const Materials& materials, int variety);
/// Far towers, round the origin.
Prop make_skyline(Scene& scene, const Materials& materials);

/// Between a ball, for a `power` of 2, and a box, with its top drawn in by `taper`.
Mesh rounded_block(vec3 half_size, float power, float taper, int segments);

Prop make_ground(Scene& scene, const Materials& materials);
Prop make_tree(Scene& scene, const Materials& materials, Random& random);
/// Its arm reaches along +Z, and its light hangs at `lamp_head`.
Prop make_lamp_post(Scene& scene, const Materials& materials);
inline constexpr vec3 lamp_head{0, 6.3f, 1.3f};
/// It faces -Z.
Prop make_car(Scene& scene, const Materials& materials, MaterialId paint);
inline constexpr vec3 headlight{0.6f, 0.66f, -2.2f};

}  // namespace rushlight::demos::streets
