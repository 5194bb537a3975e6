// demo:dungeon, built through the public API.
#include <algorithm>
#include <cmath>

#include "demos/dungeon/art.hpp"
#include "rushlight/flat/level.hpp"

namespace rushlight::flat {
namespace dungeon {
namespace {

constexpr Color firelight{1, 0.52f, 0.2f};

Vec2 to_vec2(vec2 v) {
  return {v.x, v.y};
}

/// A light that flickers about how it was made.
struct Flame {
  LightId id;
  Light steady;
};

/// It goes round an ellipse, and may carry a light.
struct Walker {
  SpriteId sprite;
  vec2 middle, radii;
  float speed;  ///< In radians a second.
  float start;
  LightId light, lantern;
};

struct Characters {
  std::vector<Flame> flames;
  std::vector<Walker> walkers;

  void operator()(Scene& scene, double seconds) const {
    const auto wave = [&](double rate, double phase) { return static_cast<float>(std::sin(seconds * rate + phase)); };
    // A scene file or a game may have taken lights out.
    const auto is_gone = [lights = scene.lights()](LightId id) { return std::ranges::count(lights, id) == 0; };
    for (auto [id, light] : flames) {
      if (is_gone(id)) continue;
      const float phase = light.position.x * 0.37f;
      light.intensity *= 1 + 0.07f * wave(9, phase) + 0.04f * wave(23, 2 * phase);
      light.position.x += 0.5f * wave(7, 3 * phase);
      scene.set(id, light);
    }
    for (const Walker& walker : walkers) {
      const vec2 round(wave(walker.speed, walker.start + pi / 2), wave(walker.speed, walker.start));
      const vec2 place = walker.middle + walker.radii * round,
                 way = walker.radii * vec2(-round.y, round.x) * walker.speed;
      Sprite sprite = scene.get(walker.sprite);
      sprite.position = to_vec2(glm::round(place));
      sprite.flip.horizontal = way.x < 0;
      scene.set(walker.sprite, sprite);
      for (const LightId id : {walker.light, walker.lantern}) {
        if (is_gone(id)) continue;
        Light light = scene.get(id);
        light.position = to_vec2(place - vec2(0, 1));
        light.angle = std::atan2(way.y, way.x) + 0.1f * wave(2.1, 0);
        scene.set(id, light);
      }
    }
  }
};

class Builder {
 public:
  explicit Builder(Scene& scene) : scene_(scene), figures_(add_figures(scene)) {}

  Characters build() {
    const SheetId masonry = scene_.add(draw_masonry());
    const LayerId floor = scene_.add(Layer{.name = "floor"});
    const LayerId walls = scene_.add(Layer{.name = "walls", .casts = Casts::box});
    things_ = scene_.add(Layer{.name = "things", .draw_order = DrawOrder::by_y});
    for (int row = 0; row < rows; ++row) {
      for (int column = 0; column < columns; ++column) {
        const TileId tile = scene_.add(Tile{masonry, {column * cell, row * cell, cell, cell}});
        scene_.set_cell(plan_at(column, row) == '#' ? walls : floor, column, row, {tile});
        furnish(plan_at(column, row), vec2(column, row) * float{cell} + vec2(8, 12));
      }
    }
    add_creatures();
    return std::move(cast_);
  }

 private:
  /// A light that is higher than `height` gives it a shadow that ends.
  SpriteId stand(TileId tile, vec2 foot, Vec2 footprint = {}, float height = Blocking{}.height, int lift = 0) {
    const Rect area = scene_.get(tile).area;
    return scene_.add(Sprite{.tile = tile,
                             .layer = things_,
                             .position = to_vec2(foot),
                             .pivot = to_vec2(ivec2(area.width / 2, area.height - 2 + lift)),
                             .animation_start = foot.x * 0.013,
                             .upright = true,
                             .footprint = footprint,
                             .blocking = {.height = height}});
  }

  void burn(vec2 place, float radius, float intensity, float height) {
    const Light light{.position = to_vec2(place),
                      .radius = radius,
                      .color = firelight,
                      .intensity = intensity,
                      .radial_falloff = 9,
                      .height = height,
                      .softness = 3,
                      .glow = 0.012f};
    cast_.flames.push_back({scene_.add(light), light});
  }

  LightId shine(vec2 place, float radius, Color color, float intensity) {
    return scene_.add(Light{.position = to_vec2(place),
                            .radius = radius,
                            .color = color,
                            .intensity = intensity,
                            .radial_falloff = 6,
                            .height = 9,
                            .softness = 3,
                            .glow = 0.03f});
  }

  void furnish(char mark, vec2 foot) {
    constexpr Color ice{0.15f, 0.5f, 1};
    switch (mark) {
      case 't':
        stand(figures_.sconce, foot);
        stand(figures_.flame, foot, {}, 1, 5);
        return burn(foot + vec2(0, 1), 130, 4.5f, 15);
      case 'B':
        stand(figures_.brazier, foot - vec2(0, 2));
        stand(figures_.fire, foot - vec2(0, 2), {}, 1, 7);
        return burn(foot - vec2(0, 4), 170, 6, 16);
      case 'C':
        stand(figures_.crystal, foot);
        shine(foot - vec2(0, 2), 84, ice, 3);
        return;
      case 'c':
        stand(figures_.shard, foot - vec2(0, 3));
        shine(foot - vec2(0, 4), 34, ice, 1.2f);
        return;
      case 'P': stand(figures_.pillar, foot, {13, 8}); return;
      case 'b': stand(figures_.barrel, foot, {11, 7}, 7); return;
      case 'k': stand(figures_.crate, foot, {14, 8}, 7); return;
      case 'f': stand(figures_.banner, foot); return;
      default: return;
    }
  }

  Walker& walk(SpriteId sprite, vec2 middle, vec2 radii, float speed, float start) {
    return cast_.walkers.emplace_back(Walker{sprite, middle, radii, speed, start});
  }

  void add_creatures() {
    Walker& hero = walk(stand(figures_.hero, {}, {8, 5}, 12), {168, 97}, {118, 7}, 0.16f, -1.95f);
    hero.light = shine({}, 40, {1, 0.85f, 0.55f}, 1.2f);
    hero.lantern = scene_.add(Light{.type = LightType::cone,
                                    .radius = 200,
                                    .color = {1, 0.92f, 0.7f},
                                    .intensity = 3.5f,
                                    .radial_falloff = 2,
                                    .height = 8,
                                    .spread = radians(46),
                                    .cone_softness = 0.5f,
                                    .softness = 1.5f,
                                    .glow = 0.035f});
    walk(stand(figures_.skeleton, {}, {9, 5}, 12), {344, 122}, {31, 27}, 0.45f, 0.5f);
    walk(stand(figures_.skeleton, {}, {8, 5}, 12), {246, 116}, {6, 52}, -0.3f, -0.35f);
    walk(stand(figures_.skeleton, {}, {8, 5}, 12), {350, 248}, {80, 3}, 0.2f, 1.2f);
    for (const float start : {0.6f, 3.3f}) {
      walk(stand(figures_.slime, {}), {104, 208}, {38, 18}, 0.25f, start).light =
          shine({}, 44, {0.35f, 1, 0.25f}, 1.3f);
    }
    walk(stand(figures_.wisp, {}, {}, 1, 6), {268, 246}, {36, 5}, 0.7f, 2).light = shine({}, 76, {0.62f, 0.25f, 1}, 3);
    for (const float start : {0.0f, 2.4f})
      walk(stand(figures_.bat, {}, {7, 3}, 4, 12), {96, 80}, {48, 22}, 1.1f, start - 1.2f);
  }

  Scene& scene_;
  Figures figures_;
  LayerId things_;
  Characters cast_;
};

}  // namespace
}  // namespace dungeon

Level make_dungeon() {
  Level level{.view = {.size = {480, 270}, .position = {0, 1}}};
  level.scene.set(Look{
      .ambient = {0.035f, 0.04f, 0.085f}, .background = {8, 8, 14}, .wall_depth = 14, .bounce = 1, .emission_glow = 1});
  level.animate = dungeon::Builder(level.scene).build();
  level.animate(level.scene, 0);
  return level;
}

}  // namespace rushlight::flat
