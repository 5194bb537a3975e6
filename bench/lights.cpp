// Many moving point lights, spread through a scene's bounds.
#include <fmt/core.h>

#include "core/math.hpp"
#include "core/random.hpp"
#include "frames.hpp"

namespace rushlight::bench {
namespace {

enum class Edits { one_by_one, from_an_array };

struct Orbit {
  Point center;
  dvec2 start;  ///< From the centre, in X and Z.

  /// `turn` is the cosine and the sine of the angle.
  Point at(dvec2 turn) const {
    return {center.x + start.x * turn.x - start.y * turn.y, center.y, center.z + start.y * turn.x + start.x * turn.y};
  }
};

void add_moving_lights(Demo& demo, const Bounds& bounds, Edits edits, int count, float range, float brightness) {
  Random random(1);
  const auto random_vector = [&] { return dvec3{random.between(0, 1), random.between(0, 1), random.between(0, 1)}; };
  std::vector<LightId> ids;
  std::vector<Orbit> orbits;
  for (int index = 0; index < count; ++index) {
    const Point center = to_point(glm::mix(to_glm(bounds.min), to_glm(bounds.max), random_vector()));
    const vec3 color = random_vector();
    ids.push_back(demo.scene.add(PointLight{.position = center,
                                            .intensity = range * range * brightness,
                                            .color = {color.r, color.g, color.b},
                                            .range = range}));
    const float phase = random.between(0, 2 * pi);
    orbits.push_back({center, range / 4 * vec2(std::cos(phase), std::sin(phase))});
  }
  demo.animate = [edits, ids, orbits, positions = std::vector<Point>(ids.size())](Scene& scene,
                                                                                  double seconds) mutable {
    const dvec2 turn(std::cos(seconds), std::sin(seconds));
    for (std::size_t index = 0; index < ids.size(); ++index) positions[index] = orbits[index].at(turn);
    if (edits == Edits::from_an_array) return scene.set_lights(ids, {.positions = positions});
    for (std::size_t index = 0; index < ids.size(); ++index) {
      auto light = std::get<PointLight>(scene.get(ids[index]));
      light.position = positions[index];
      scene.set(ids[index], light);
    }
  };
}

/// The user's model or the warehouse, under such lights in place of its own.
Demo under_moving_lights(const Options& options, Edits edits, int count, float range, float brightness = 1) {
  // Two rooms of the warehouse, and a little more: about as much space as Sponza's bounds.
  constexpr Bounds rooms{{-10, -1, -27}, {10, 8, 9}};
  Demo demo = options.model ? options.model() : make_demo("warehouse");
  for (const LightId own : demo.scene.lights()) demo.scene.remove(own);
  add_moving_lights(demo, options.model ? demo.scene.bounds().value_or(rooms) : rooms, edits, count, range, brightness);
  demo.scene.settings().set("environment.color", "none");
  return demo;
}

}  // namespace

void lights(const Options& options, const Report& report) {
  for (const auto& [count, range] : {std::pair{1024, 3.0f}, std::pair{16384, 1.2f}}) {
    Demo demo = under_moving_lights(options, Edits::one_by_one, count, range);
    turn_effects_off(demo.scene.settings());
    for (const char* rasterizer : {"compute", "hardware"}) {
      demo.scene.settings().set("rasterizer", rasterizer);
      time_frames(report, fmt::format("lights/{}/{}", count, rasterizer), demo, options);
    }
  }
}

void many_lights(const Options& options, const Report& report) {
  struct Lamps {
    int count;
    float range, brightness;
  };
  for (const auto& [count, range, brightness] :
       {Lamps{4096, 1.9f, 1}, Lamps{16384, 1.2f, 1}, Lamps{163840, 1.2f, 0.1f}}) {
    const std::string name = fmt::format("many-lights/{}", count);
    if (!options.wants(name)) continue;
    Demo demo = under_moving_lights(options, Edits::from_an_array, count, range, brightness);
    demo.scene.settings().set("indirect", "off");
    demo.scene.settings().set("environment.sky", "off");
    demo.scene.settings().set("environment.map", "none");
    time_frames(report, name, demo, options, 2 * frames_per_second);
  }
}

}  // namespace rushlight::bench
