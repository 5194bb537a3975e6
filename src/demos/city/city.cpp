// A city on a canal, after sunset and rain. The camera flies from the street to above the roofs, and back.
#include "demos/city/city.hpp"

#include <map>

#include "demos/demos.hpp"

namespace rushlight::demos {
namespace city {
namespace {

/// Makes each kind of building once, when it is first placed.
class Builder {
 public:
  Builder(Scene& scene, const Materials& materials) : scene_(scene), materials_(materials) {}

  void add_block(int column, int row) {
    Random random(1000 + 64 * row + column);
    const vec3 middle = middle_of_block(column, row);
    // 1 in the middle of downtown, where the canal ends.
    const vec2 from_centre = (vec2(column, row) - vec2(0.7f, last_canal_row)) / vec2(4.6f, 5.2f);
    const float density = std::exp(-glm::dot(from_centre, from_centre));
    const bool is_on_quay = std::abs(column) == 1 && row < last_canal_row;
    if (column == 0 && row == last_canal_row + 1) {
      add_tower(middle, 0, 78, 0);
    } else if (row > 2 && random.chance(0.85f * density + 0.03f)) {
      const int storeys = 8 * static_cast<int>(2.5f + 4.8f * density * random.between(0.35f, 1));
      const std::uint32_t turns = random.below(4);
      add_tower(middle, static_cast<int>(random.below(10)), storeys, turns);
    } else {
      const bool is_low = random.chance(row < 2 ? 0.8f : 0.5f - 2 * density);
      for (std::uint32_t turns = 0; turns < 4; ++turns) {
        const int storeys = 10 + 4 * static_cast<int>(random.between(0, 1.7f + 4 * density));
        if (!is_low) {
          add_house(middle, turns, {15, storeys, true, is_on_quay}, random);
          continue;
        }
        for (const bool is_corner : {true, false})
          add_house(middle, turns, {10, 4 + static_cast<int>(random.below(4)), is_corner, is_on_quay}, random);
      }
    }
  }

 private:
  static float quarter_turns(std::uint32_t turns) { return pi / 2 * static_cast<float>(turns); }

  void add_tower(vec3 middle, int variety, int storeys, std::uint32_t turns) {
    auto [tower, is_new] = towers_.try_emplace({variety, storeys});
    Random random(100 * storeys + variety);
    if (is_new) tower->second = make_tower(scene_, materials_, variety, storeys, random);
    tower->second.place(scene_, at(middle, quarter_turns(turns)));
  }

  void add_house(vec3 middle, std::uint32_t turns, const Lot& lot, Random& random) {
    const int variety = static_cast<int>(random.below(lot.half_side > 10 ? 6 : 3));
    const int kind = ((variety * 64 + lot.storeys) * 2 + (lot.is_corner ? 1 : 0)) * 2 + (lot.is_on_quay ? 1 : 0);
    auto [house, is_new] = houses_.try_emplace(kind);
    Random own(kind);
    if (is_new) house->second = make_house(scene_, materials_, lot, own);
    const float front = half_block - lot.half_side;
    const vec3 offset = to_matrix(at({}, quarter_turns(turns)).rotation) * dvec3(lot.is_corner ? front : 0, 0, front);
    house->second.place(scene_, at(middle + offset, quarter_turns(turns)));
  }

  Scene& scene_;
  const Materials& materials_;
  std::map<std::pair<int, int>, Piece> towers_;
  std::map<int, Piece> houses_;
};

void add_blocks(Scene& scene, const Materials& materials) {
  const Piece side_streets = make_block_ground(scene, materials, materials.sodium_glow, sodium);
  const Piece quay_streets = make_block_ground(scene, materials, materials.street.lamp_glow, warm_white);
  Builder builder(scene, materials);
  for (int row = first_row; row <= last_row; ++row) {
    for (int column = -last_column; column <= last_column; ++column) {
      if (column == 0 && row <= last_canal_row) continue;
      (std::abs(column) <= 1 ? quay_streets : side_streets).place(scene, at(middle_of_block(column, row)));
      builder.add_block(column, row);
    }
  }
}

void add_waterfront(Scene& scene, const Materials& materials) {
  Random random(4);
  const Piece canal = make_canal(scene, materials), link = make_quay_link(scene, materials);
  std::vector<Piece> trees;
  for (int variety = 0; variety < 3; ++variety) trees.push_back(make_cherry_tree(scene, materials, random));
  for (int row = first_row; row <= last_canal_row; ++row) {
    const vec3 middle = middle_of_block(0, row);
    canal.place(scene, at(middle));
    (has_bridge(row) ? make_bridge(scene, materials, row / 2) : link).place(scene, at(middle - vec3(0, 0, pitch / 2)));
    for (const float x : {-half_canal - 6, half_canal + 6}) {
      for (float z = -30; z <= 30; z += 10) {
        Transform place = at(middle + vec3(x, 0, z), random.between(0, 2 * pi));
        const float spread = random.between(1.6f, 2);
        place.scale = {spread, random.between(1.1f, 1.35f), spread};
        trees[random.below(trees.size())].place(scene, place);
      }
    }
  }
  PropBuilder ends;
  for (const float z : {middle_of_block(0, first_row).z + pitch / 2, middle_of_block(0, last_canal_row).z - pitch / 2})
    ends.box(materials.limestone, {-half_canal, water_y - 1, z - 0.5f}, {half_canal, 1, z + 0.5f});
  ends.build(scene).place(scene, {});
}

dvec3 on_bezier(const std::array<dvec3, 4>& points, double share) {
  const auto blend = [&](dvec3 from, dvec3 to) { return glm::mix(from, to, share); };
  const dvec3 middle = blend(points[1], points[2]);
  return blend(blend(blend(points[0], points[1]), middle), blend(middle, blend(points[2], points[3])));
}

Camera flight_camera(double seconds) {
  const double share = 0.5 - 0.5 * std::cos(pi * seconds / city_flight_seconds);
  const dvec3 eye = on_bezier({{{pitch / 2, 1.8, 108}, {pitch / 2 + 4, 4, 60}, {-16, 34, 70}, {-10, 135, 10}}}, share);
  const dvec3 ahead = on_bezier({{{-0.1, 0.17, -1}, {-0.2, 0.05, -1}, {0.05, -0.02, -1}, {0.05, -0.12, -1}}}, share);
  return Camera::looking_at(to_point(eye), to_point(eye + ahead), Perspective{radians(52), 0.2f});
}

}  // namespace
}  // namespace city

Demo night_city() {
  Demo demo;
  Scene& scene = demo.scene;
  const city::Materials materials = city::make_materials(scene);
  city::add_blocks(scene, materials);
  city::add_waterfront(scene, materials);
  city::add_backdrop(scene, materials);
  for (const auto& [key, value] : {std::pair{"exposure", "1.7"},
                                   {"fog.density", "0.00045"},
                                   {"fog.distance", "4000"},
                                   {"fog.height", "30"},
                                   {"fog.falloff", "0.012"},
                                   {"fog.anisotropy", "0.3"}}) {
    scene.settings().set(key, value);
  }
  demo.animate = [drive = city::add_traffic(scene, materials), camera = scene.add(Camera{})](Scene& moving,
                                                                                             double seconds) {
    drive(moving, seconds);
    moving.set(camera, city::flight_camera(seconds));
  };
  demo.animate(scene, 0);
  return demo;
}

}  // namespace rushlight::demos
