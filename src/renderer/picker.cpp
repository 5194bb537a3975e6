#include "rushlight/picker.hpp"

#include "core/checks.hpp"
#include "core/error.hpp"
#include "trace/camera/camera_rays.hpp"

namespace rushlight {

struct Picker::State {
  std::uint32_t scene;
  trace::World world;
  bool has_warned = false;
};

Picker::Picker() = default;
Picker::Picker(Picker&&) noexcept = default;
Picker& Picker::operator=(Picker&&) noexcept = default;
Picker::~Picker() = default;

std::optional<Pick> Picker::pick(const Scene& scene, const Camera& camera, Size size, Vec2 pixel) {
  check_between("width", size.width, 1, Image::max_side);
  check_between("height", size.height, 1, Image::max_side);
  for (const float coordinate : {pixel.x, pixel.y}) check_finite("pixel", coordinate);
  const SceneData& data = SceneData::of(scene);
  const Projection projection = at_place("camera", [&] { return make_projection(data, camera, size); });

  // Held aside meanwhile, so that after an error the next call starts afresh.
  std::unique_ptr<State> state = std::move(state_);
  if (!state || state->scene != data.identity) state = std::make_unique<State>(State{data.identity});
  state->world.update(data, /*emission_scale=*/1, /*still=*/false);
  const MaterialShader* shader = state->has_warned ? nullptr : find_shader_that_reshapes(data);
  if (shader) warn("picking cannot run {}, so it finds surfaces as they are without their shaders", shader->name);
  state->has_warned |= shader != nullptr;
  state_ = std::move(state);

  const auto [origin, direction, exists] = projection.ray_through(to_glm(pixel));
  if (!exists) return std::nullopt;
  const trace::Hit hit = trace::first_surface(state_->world, trace::camera_ray(projection, to_glm(pixel)));
  if (!hit) return std::nullopt;
  return Pick{data.objects.id_at(hit.primitive.object),
              to_point(origin + direction * double{trace::depth_of(projection, hit)})};
}

}  // namespace rushlight
