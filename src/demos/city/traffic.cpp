// Cars along the quays and over the bridges, and boats on the canal.
#include "demos/city/city.hpp"

namespace rushlight::demos::city {
namespace {

/// Cars drive in platoons, one block apart and all at this speed. Those of crossing streets are half a block out of
/// step, so that none meet.
constexpr double car_speed = 10.5;
/// Metres that all have driven when the flight begins, which brings a platoon before the camera.
constexpr double driven_at_first = 36;
constexpr double boat_speed = 2.5;

/// It faces -Z, and has few parts, since each is an instance to move.
Piece make_city_car(Scene& scene, const Materials& materials, MaterialId paint) {
  using streets::rounded_block;
  PieceBuilder car;
  const MaterialId dark = materials.street.dark_glass;
  car.body.add(paint, rounded_block({0.88f, 0.33f, 2.15f}, 5, 0.04f, 24), at({0, 0.57f, 0}));
  car.body.add(dark, rounded_block({0.8f, 0.48f, 1.36f}, 4.5f, 0.2f, 20), at({0, 0.88f, 0.25f}));
  car.body.add(paint, rounded_block({0.62f, 0.06f, 0.92f}, 4, 0, 12), at({0, 1.33f, 0.27f}));
  const Face front{{0, 0, -2.1f}, {-1, 0, 0}}, back{{0, 0, 2.1f}, {1, 0, 0}};
  for (const float side : {-1.0f, 1.0f}) {
    for (const float z : {-1.3f, 1.3f})
      car.body.rod(dark, {side * 0.68f, 0.33f, z}, {side * 0.9f, 0.33f, z}, 0.33f, 14);
    const float x = 0.52f * side;
    front.panel(car.glow, materials.car_lamps, {x - 0.16f, 0.58f}, {x + 0.16f, 0.7f}, 0.05f, {0.25f, 0.5f}, vec2(0));
    back.panel(car.glow, materials.car_lamps, {x - 0.2f, 0.62f}, {x + 0.2f, 0.72f}, 0.05f, {0.75f, 0.5f}, vec2(0));
    car.spot({x, 0.66f, -2.25f}, {0, -0.14f, -1}, {1, 0.93f, 0.8f}, 700, 26, 0.45f);
  }
  car.spot({0, 0.7f, 2.3f}, {0, -0.4f, 1}, {1, 0.02f, 0.01f}, 50, 7, 1.3f);
  return car.build(scene);
}

/// A pleasure boat, with a lit cabin and bulbs over its deck. It faces -Z.
Piece make_boat(Scene& scene, const Materials& materials) {
  PieceBuilder boat;
  boat.body.add(materials.white_steel, streets::rounded_block({2.4f, 0.9f, 9}, 3, -0.12f, 24), at({0, 0.1f, 0}));
  const Plan cabin{{1.6f, 4.6f}};
  cabin.extrude(boat.body, materials.street.cloths[0], 0.8f, 2.3f);
  cabin.grown(0.2f).extrude(boat.body, materials.limestone, 2.3f, 2.4f);
  for (const Face& face : cabin.faces()) {
    face.panel(boat.glow, materials.homes, {0.2f, 1.25f}, {face.width - 0.2f, 2.1f}, 0.03f, vec2(0),
               vec2(std::round(face.width), 1) / static_cast<float>(windows_in_row));
  }
  for (int bulb = -7; bulb <= 7; ++bulb) {
    const float z = 1.1f * static_cast<float>(bulb);
    const vec3 position(0, 4.6f - 0.35f * std::abs(z), z);
    boat.bulb(materials.street.bulb_glow, position, 0.1f);
    boat.lamp(position, warm_white, 9, 7);
  }
  boat.body.rod(materials.white_steel, {0, 2.4f, 0.5f}, {0, 4.6f, 0.5f}, 0.05f, 6);
  return boat.build(scene);
}

/// A straight way, which starts again where it ends.
struct Lane {
  dvec3 middle, direction;
  double length, speed;
};

struct Vehicle {
  ObjectId object;
  Lane lane;
  double head_start;  ///< Metres past the lane's middle, at first.
};

}  // namespace

std::function<void(Scene&, double)> add_traffic(Scene& scene, const Materials& materials) {
  std::vector<Piece> cars;
  for (const MaterialId paint : materials.street.cars) cars.push_back(make_city_car(scene, materials, paint));
  Random random(8);
  std::vector<Vehicle> vehicles;
  const auto add_street = [&](dvec3 middle, dvec3 along, int blocks, float fullness) {
    for (const double offset : {-4.8, -1.7, 1.7, 4.8}) {
      const dvec3 right(-along.z, 0, along.x);
      const Lane lane{middle + right * offset, offset > 0 ? along : -along, double{pitch} * blocks, car_speed};
      for (int place = 0; place < 3 * blocks; ++place) {
        if (!random.chance(fullness)) continue;
        const int platoon = place / 3;
        const Piece& car = cars[random.below(cars.size())];
        vehicles.push_back({car.place(scene, {}, CastShadows::dynamic_caster), lane,
                            driven_at_first + pitch * platoon + 10.0 * (place % 3 - 1) + random.between(-2, 2)});
      }
    }
  };
  // While the platoons of the quays are on the crossings, the others are between them.
  for (const double side : {-1.0, 1.0}) add_street({side * pitch / 2, 0, -3.5 * pitch}, {0, 0, -1}, 12, 0.7f);
  for (const int row : {0, 2, 4}) add_street({0, 0, -(row + 0.5) * pitch}, {1, 0, 0}, 6, 0.4f);

  const Piece boat = make_boat(scene, materials);
  for (const double side : {-1.0, 1.0}) {
    const Lane lane{{side * 3.2, water_y, -3.5 * pitch}, {0, 0, -side}, 11 * pitch, boat_speed};
    for (const double head_start : {-215.0, 25.0, 255.0})
      vehicles.push_back({boat.place(scene, {}, CastShadows::dynamic_caster), lane, head_start + 30 * side});
  }

  return [vehicles](Scene& moving, double seconds) {
    for (const auto& [object, lane, head_start] : vehicles) {
      const double travelled =
          glm::mod(head_start + lane.speed * seconds + lane.length / 2, lane.length) - lane.length / 2;
      moving.set_transform(
          object, {to_point(lane.middle + lane.direction * travelled), Rotation::facing(to_vec3(lane.direction))});
    }
  };
}

}  // namespace rushlight::demos::city
