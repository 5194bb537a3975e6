// An endless maze that is built round you as you walk, and is never the same when you come back. Arrow keys move.
#include <cmath>
#include <map>
#include <random>

#include <rushlight/readback.hpp>

#include "window.hpp"

using namespace rushlight;

class Maze {
 public:
  explicit Maze(Scene& scene) : scene_(scene) {}

  /// Forgets the cells that are out of reach, and makes those that have come within it.
  void follow(Point walker) {
    const Cell middle = cell_at(walker);
    std::erase_if(cells_, [&](const auto& entry) {
      const auto [x, z] = entry.first;
      const bool far = std::abs(x - middle.first) > reach || std::abs(z - middle.second) > reach;
      if (far) scene_.remove(entry.second);  // With its wall and lamp, which hang from it.
      return far;
    });
    for (int x = middle.first - reach; x <= middle.first + reach; ++x) {
      for (int z = middle.second - reach; z <= middle.second + reach; ++z) {
        if (!cells_.contains({x, z})) cells_[{x, z}] = build(x, z);
      }
    }
  }

 private:
  using Cell = std::pair<int, int>;
  static constexpr int reach = 4;
  static constexpr float side = 3;

  static Cell cell_at(Point point) { return {std::lround(point.x / side), std::lround(point.z / side)}; }

  /// One wall in each cell, on its north or its west side, leaves every cell reachable.
  ObjectId build(int x, int z) {
    const Rotation turn = Rotation::about({0, 1, 0}, chance_(random_) < 0.5f ? 0 : pi / 2);
    const ObjectId cell = scene_.add(Object{floor_, stone_, {{x * side, 0, z * side}, turn}});
    scene_.add(Object{wall_, brick_, {{0, 1.25, -side / 2}}, cell});
    if (chance_(random_) < 0.3f) {
      const Color color{1, 0.4f + 0.5f * chance_(random_), chance_(random_)};
      scene_.add(PointLight{.position = {0, 2, -0.5}, .intensity = 12, .color = color, .range = 7, .parent = cell});
    }
    return cell;
  }

  Scene& scene_;
  MeshId floor_ = scene_.add(Quad{{side, side}});
  MeshId wall_ = scene_.add(Box{{side + 0.2f, 2.5f, 0.2f}});
  MaterialId stone_ = scene_.add(Material{.base_color = {0.3f, 0.3f, 0.3f}, .roughness = 0.4f});
  MaterialId brick_ = scene_.add(Material{.base_color = {0.55f, 0.45f, 0.35f}, .roughness = 0.9f});
  std::map<Cell, ObjectId> cells_;
  std::mt19937 random_;
  std::uniform_real_distribution<float> chance_;
};

int main(int argc, char** argv) {
  Window window("Maze", 640, 360, 0, argc, argv);
  Scene scene;
  scene.settings().set("exposure", 1);
  scene.add(
      SpotLight{.position = {0.2, -0.2, 0}, .intensity = 30, .range = 12, .outer_angle = 0.5f, .on_camera = true});
  Maze maze(scene);
  Renderer renderer;
  Camera camera{.position = {0, 1.6, 0}};
  float heading = 0.8f;

  for (Uint64 before = SDL_GetTicks64(); window.next_frame();) {
    const float elapsed = std::min(0.1f, (SDL_GetTicks64() - before) / 1000.0f);
    before = SDL_GetTicks64();
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    heading += 2 * elapsed * (keys[SDL_SCANCODE_LEFT] - keys[SDL_SCANCODE_RIGHT]);
    camera.rotation = Rotation::about({0, 1, 0}, heading);
    const int pace = window.plays_itself() ? 1 : keys[SDL_SCANCODE_UP] - keys[SDL_SCANCODE_DOWN];
    const Vec3 step = camera.rotation * Vec3{0, 0, -3 * elapsed * pace};
    const Point ahead{camera.position.x + step.x, 1.6, camera.position.z + step.z};
    if (objects_in(scene, {Sphere{0.3f}, {ahead}}).empty()) camera.position = ahead;
    maze.follow(camera.position);

    SDL_Surface* screen = SDL_GetWindowSurface(window.handle);
    const Size size{screen->w, screen->h};
    const Frame frame = renderer.render_frame(scene, {size, camera}, elapsed);
    copy_picture(frame,
                 {screen->pixels, size, static_cast<std::size_t>(screen->pitch), false, screen->format->Rshift == 16});
    SDL_UpdateWindowSurface(window.handle);
    if (window.is_last_frame()) write_image("maze.png", frame.image());
  }
}
