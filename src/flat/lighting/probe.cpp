// The light at one point is that of a frame one pixel wide, so gameplay and picture cannot disagree.
#include "core/checks.hpp"
#include "core/per_thread.hpp"
#include "flat/lighting/light_pass.hpp"
#include "flat/occluders/walls.hpp"
#include "flat/scene/validation.hpp"

namespace rushlight::flat {
namespace {

struct ProbeMemory {
  ArtPlanes art;
  LightList lights;
  WallRasterizer wall_rasterizer;
  LightScratch scratch;
  BlockMask walls;
  BlockLight light;
};

}  // namespace

Color Scene::light_at(const Probe& probe) const {
  check_position("position", probe.position);
  check_finite("time", probe.time);
  thread_local auto& memory = new_for_thread<ProbeMemory>();
  auto& [art, lights, wall_rasterizer, scratch, walls, light] = memory;

  const Viewport viewport{to_glm(probe.position) - 0.5f, {1, 1}, probe.time, false, probe.ignoring};
  art.surface.resize(viewport.size);
  lights.build(*data_, viewport, 0, false);
  wall_rasterizer.fill(lights.edges(), 0, {&walls, 1});
  scratch.reserve(lights, 1);
  const Receiver receiver{probe.mask};
  const Band band{art, {&receiver, 1}, false, lights, 0, {&walls, 1}};
  find_lit_pixels(band, scratch);
  light_block(band, 0, scratch, light);

  const Color ambient = data_->look.ambient;
  if (!light.has_direct) return ambient;
  return {ambient.r + light.direct[0][0], ambient.g + light.direct[1][0], ambient.b + light.direct[2][0]};
}

}  // namespace rushlight::flat
