// rushlight/c/flat.h: rendering.
#include "api/flat_scenes.hpp"

using namespace rushlight::c;
using namespace rushlight::flat;

namespace {

struct SharedFlatRenderer {
  Renderer renderer;
  rushlight::Image last_image;
  std::mutex mutex;
};

// It is never destroyed: a host's own statics may destroy handles as the process ends.
auto& flat_renderers = *new Registry<rush_flat_renderer, SharedFlatRenderer>("2D renderer");

rush_result draw(rush_flat_renderer renderer, rush_flat_scene scene, auto work) {
  return look_at_level(scene, [&](const Level& it) {
    const std::shared_ptr<SharedFlatRenderer> shared = flat_renderers[renderer];
    const std::scoped_lock lock(shared->mutex);
    work(*shared, it.scene);
  });
}

template <class Pixels>
Pixels to_pixels(const rush_pixels& given) {
  return {given.data, {given.size[0], given.size[1]}, given.stride, given.bgra};
}

}  // namespace

rush_result rush_flat_view_defaults(rush_flat_view* view) {
  return tell_defaults<View>(view);
}

rush_result rush_flat_renderer_create(rush_flat_renderer* renderer) {
  return guard([&] {
    required("renderer", renderer);
    *renderer = flat_renderers.add(std::make_shared<SharedFlatRenderer>());
  });
}

rush_result rush_flat_renderer_destroy(rush_flat_renderer renderer) {
  return guard([&] { flat_renderers.remove(renderer); });
}

rush_result rush_flat_output_size(rush_flat_scene scene, const rush_flat_view* view, int32_t size[2]) {
  return look_at_level(scene, [&](const Level& it) {
    const auto [width, height] = take<View>(view).size;
    rushlight::check_between("width", width, 1, rushlight::Image::max_side);
    rushlight::check_between("height", height, 1, rushlight::Image::max_side);
    required("size", size)[0] = width * it.scene.look().upscale;
    size[1] = height * it.scene.look().upscale;
  });
}

rush_result rush_flat_render(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                             const rush_pixels* target) {
  return draw(renderer, scene, [&](SharedFlatRenderer& shared, const Scene& it) {
    shared.renderer.render(it, take<View>(view), to_pixels<Pixels>(*required("target", target)));
  });
}

rush_result rush_flat_relight(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                              const rush_pixels* color, const rush_pixels* normal, const rush_pixels* target) {
  const rush_flat_surfaces surfaces{sizeof surfaces, color ? *color : rush_pixels{}, normal ? *normal : rush_pixels{}};
  return rush_flat_relight_with(renderer, scene, view, &surfaces, target);
}

rush_result rush_flat_relight_with(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                                   const rush_flat_surfaces* surfaces, const rush_pixels* target) {
  return draw(renderer, scene, [&](SharedFlatRenderer& shared, const Scene& it) {
    const rush_flat_surfaces given = read_sized(surfaces, rush_flat_surfaces{});
    const Surfaces drawn{
        to_pixels<ConstPixels>(given.color), to_pixels<ConstPixels>(given.normal), {given.green_down, given.red_left}};
    shared.renderer.relight(it, take<View>(view), drawn, to_pixels<Pixels>(*required("target", target)));
  });
}

rush_result rush_flat_light_map(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                                const rush_flat_surfaces* surfaces, const rush_flat_linear_pixels* target) {
  return draw(renderer, scene, [&](SharedFlatRenderer& shared, const Scene& it) {
    const rush_flat_surfaces given = surfaces ? read_sized(surfaces, rush_flat_surfaces{}) : rush_flat_surfaces{};
    if (given.color.data)
      rushlight::fail(rushlight::ErrorCode::invalid_argument, "color: a light map takes none; use relight");
    const auto& [data, size, stride] = *required("target", target);
    shared.renderer.light_map(it, take<View>(view), {data, {size[0], size[1]}, stride},
                              to_pixels<ConstPixels>(given.normal), {given.green_down, given.red_left});
  });
}

const char* rush_flat_buffer_name(size_t index) {
  // Each name is a whole string literal, so it ends in a null.
  return index < list_buffers().size() ? list_buffers()[index].name.data() : nullptr;
}

rush_result rush_flat_render_image(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                                   const char* buffer, rush_image* image) {
  return draw(renderer, scene, [&](SharedFlatRenderer& shared, const Scene& it) {
    required("image", image);
    shared.last_image = shared.renderer.image(it, take<View>(view), required("buffer", buffer));
    *image = view_of(shared.last_image);
  });
}

rush_result rush_flat_render_picture(rush_flat_renderer renderer, rush_flat_scene scene, const rush_flat_view* view,
                                     const char* buffer, rush_image* image) {
  return draw(renderer, scene, [&](SharedFlatRenderer& shared, const Scene& it) {
    required("image", image);
    shared.last_image = shared.renderer.picture(it, take<View>(view), required("buffer", buffer));
    *image = view_of(shared.last_image);
  });
}

rush_result rush_flat_renderer_stats(rush_flat_renderer renderer, rush_flat_stats* stats) {
  return with_locked<std::unique_lock>(flat_renderers, renderer,
                                       [&](const SharedFlatRenderer& shared) { tell(stats, shared.renderer.stats()); });
}
