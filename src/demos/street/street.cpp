// A street at night, after rain. Blocks are added ahead of the camera and removed behind it, for ever.
#include "demos/street/street.hpp"

#include <map>

#include "demos/demos.hpp"

namespace rushlight::demos {
namespace streets {
namespace {

constexpr int live_blocks = 16;  // Of 60 lights each. With the headlights that makes 1,024.
constexpr int car_count = 32;
constexpr int house_varieties = 9;
constexpr double camera_speed = 6;
constexpr double stretch = live_blocks * block_length;

class Street {
 public:
  explicit Street(Scene& scene) : materials_(make_materials(scene)) {
    Random random(3);
    ground_ = make_ground(scene, materials_);
    post_ = make_lamp_post(scene, materials_);
    PropBuilder globe;
    globe.add(materials_.lamp_glow, Sphere{0.13f, 20}, at(lamp_head));
    globe_ = globe.build(scene);
    for (int variety = 0; variety < house_varieties; ++variety)
      houses_.push_back(make_house(scene, materials_, variety));
    for (int variety = 0; variety < 3; ++variety) trees_.push_back(make_tree(scene, materials_, random));
    skyline_ = make_skyline(scene, materials_).place(scene, {}, CastShadows::disabled);
    add_cars(scene);
    camera_ = scene.add(Camera{});
  }

  void operator()(Scene& scene, double seconds) {
    const double z = -camera_speed * seconds;
    const double sway = std::sin(0.25 * seconds);
    scene.set(camera_, Camera::looking_at({0.1 + 0.3 * sway, 1.55, z}, {-1.7 + 5 * sway, 3.1, z - 20},
                                          Perspective{radians(52), 0.1f}));
    scene.set_transform(skyline_, {{0, 0, z - stretch}});

    const int first = static_cast<int>(std::floor(-z / block_length - 0.5));
    std::erase_if(blocks_, [&](const auto& block) {
      const bool is_gone = block.first < first || block.first >= first + live_blocks;
      if (is_gone) scene.remove(block.second);
      return is_gone;
    });
    for (int number = first; number < first + live_blocks; ++number) {
      if (!blocks_.contains(number)) blocks_[number] = add_block(scene, number);
    }

    for (int index = 0; index < car_count; ++index) {
      const int lane = index % 4;
      const double x = std::array{-4.7, -1.7, 1.9, 4.7}[lane];
      const double speed = std::array{7.0, 10.0, -9.0, -7.0}[lane];
      const double lead = std::array{30.0, 11.0, 12.0, 23.0}[lane] + (index - lane) * (stretch - 60) / car_count;
      const double ahead = glm::mod(lead + 15 - speed * seconds + z, stretch - 60) - 15;
      scene.set_transform(cars_[index], {{x, 0, z - ahead}, Rotation::about({0, 1, 0}, speed > 0 ? pi : 0)});
    }
  }

 private:
  void add_cars(Scene& scene) {
    std::vector<Prop> bodies;
    for (const MaterialId paint : materials_.cars) bodies.push_back(make_car(scene, materials_, paint));
    for (int index = 0; index < car_count; ++index) {
      cars_.push_back(bodies[index % bodies.size()].place(scene, {}, CastShadows::dynamic_caster));
      for (const float side : {-1.0f, 1.0f}) {
        scene.add(SpotLight{.position = to_point(headlight * vec3(side, 1, 1)),
                            .direction = {0, -0.12f, -1},
                            .intensity = 450,
                            .color = {1, 0.93f, 0.8f},
                            .range = 22,
                            .inner_angle = 0.1f,
                            .outer_angle = 0.42f,
                            .radius = 0.04f,
                            .parent = cars_.back()});
      }
    }
  }

  ObjectId add_block(Scene& scene, int number) const {
    Random random(static_cast<std::uint32_t>(number + 7));
    const ObjectId block = scene.add(Object{.transform = {{0, 0, -1.0 * block_length * number}}});
    const auto put = [&](const Prop& prop, const Transform& transform, ObjectId parent) {
      return prop.place(scene, transform, CastShadows::static_caster, parent);
    };
    put(ground_, {}, block);
    for (const float side : {-1.0f, 1.0f}) {
      const float facing = -side * pi / 2;
      for (const float z : {-house_width / 2, house_width / 2}) {
        const House& house = houses_[random.below(houses_.size())];
        const ObjectId body = put(house.body, at({side * front_x, 0, z}, facing), block);
        house.glow.place(scene, {}, CastShadows::disabled, body);
        for (Light light : house.lights) {
          std::visit([&](auto& any) { any.parent = body; }, light);
          scene.add(light);
        }
        const ObjectId post = put(post_, at({side * (kerb_x + 0.45f), pavement_y, z + 3 * side}, facing), block);
        globe_.place(scene, {}, CastShadows::disabled, post);
        scene.add(PointLight{.position = to_point(lamp_head),
                             .intensity = 190,
                             .color = {1, 0.8f, 0.55f},
                             .range = 13,
                             .radius = 0.11f,
                             .parent = post});
        if (z * side > 0)
          put(trees_[random.below(trees_.size())],
              at({side * (kerb_x + 0.9f), 0, z - 3 * side}, random.between(0, 2 * pi)), block);
      }
    }
    return block;
  }

  Materials materials_;
  Prop ground_, post_, globe_;
  std::vector<House> houses_;
  std::vector<Prop> trees_;
  std::vector<ObjectId> cars_;
  std::map<int, ObjectId> blocks_;
  ObjectId skyline_;
  CameraId camera_;
};

}  // namespace
}  // namespace streets

Demo street() {
  Demo demo;
  demo.scene.add(DirectionalLight{
      .direction = {0.45f, -0.75f, 0.4f}, .intensity = 2.5f, .color = {0.55f, 0.7f, 1}, .angular_diameter = 0.0093f});
  demo.scene.settings().set("environment.sky", "on");
  demo.scene.settings().set("exposure", "1.7");
  demo.animate = streets::Street(demo.scene);
  demo.animate(demo.scene, 0);
  return demo;
}

}  // namespace rushlight::demos
