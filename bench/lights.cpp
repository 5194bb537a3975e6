// Many moving point lights, spread through a scene's bounds.
#include <fmt/core.h>

#include "core/math.hpp"
#include "core/random.hpp"
#include "frames.hpp"

namespace rushlight::bench {
namespace {

struct Orbit {
  LightId id;
  PointLight light;
  float phase;
};

void add_moving_lights(Demo& demo, const Bounds& bounds, int count, float range) {
  Random random(1);
  const auto random_vector = [&] { return dvec3{random.between(0, 1), random.between(0, 1), random.between(0, 1)}; };
  std::vector<Orbit> orbits;
  for (int index = 0; index < count; ++index) {
    const dvec3 position = glm::mix(to_glm(bounds.min), to_glm(bounds.max), random_vector());
    const vec3 color = random_vector();
    const PointLight light{.position = to_point(position),
                           .intensity = range * range,
                           .color = {color.r, color.g, color.b},
                           .range = range};
    orbits.push_back({demo.scene.add(light), light, random.between(0, 2 * pi)});
  }
  demo.animate = [orbits, range](Scene& scene, double seconds) {
    for (auto [id, light, phase] : orbits) {
      const float angle = static_cast<float>(seconds) + phase;
      light.position.x += range / 4 * std::cos(angle);
      light.position.z += range / 4 * std::sin(angle);
      scene.set(id, light);
    }
  };
}

}  // namespace

void lights(const Options& options, const Report& report) {
  // Two rooms of the warehouse, and a little more: about as much space as Sponza's bounds.
  constexpr Bounds rooms{{-10, -1, -27}, {10, 8, 9}};
  for (const auto& [count, range] : {std::pair{1024, 3.0f}, std::pair{16384, 1.2f}}) {
    Demo demo = options.model ? options.model() : make_demo("warehouse");
    for (const LightId own : demo.scene.lights()) demo.scene.remove(own);
    add_moving_lights(demo, options.model ? demo.scene.bounds().value_or(rooms) : rooms, count, range);
    turn_effects_off(demo.scene.settings());
    demo.scene.settings().set("environment.color", "none");
    for (const char* rasterizer : {"compute", "hardware"}) {
      demo.scene.settings().set("rasterizer", rasterizer);
      report(time_frames(fmt::format("lights/{}/{}", count, rasterizer), demo, options));
    }
  }
}

}  // namespace rushlight::bench
