// For web/src/renderer.ts.
#include "core/checks.hpp"
#include "web/calls.hpp"

namespace rushlight::web {
namespace {

struct CanvasRenderer {
  flat::Renderer renderer;
  Image frame;

  flat::Pixels target(const flat::Scene& scene, const flat::View& view) {
    const Size size = checked_size(view, scene.look().upscale);
    if (frame.size() != size) frame = Image(size, 4, PixelType::uint8);
    return {frame.bytes().data(), size};
  }

  /// Its data is the module's own memory, and lasts only until the next call.
  val borrowed_frame() {
    const std::span<std::uint8_t> bytes = frame.values<std::uint8_t>();
    return to_js(std::vector{val(frame.width()), val(frame.height()),
                             val(emscripten::typed_memory_view(bytes.size(), bytes.data()))});
  }

  static Size checked_size(const flat::View& view, int upscale) {
    for (const int side : {view.size.width, view.size.height})
      check_between("size", side, 1, Image::max_side / upscale);  // NOLINT(bugprone-integer-division)
    return {view.size.width * upscale, view.size.height * upscale};
  }
};

using OwnedRenderer = Owned<CanvasRenderer>;

/// What `js` leaves out is as in the scene's own view.
flat::View view_of(OwnedLevel level, const val& js) {
  flat::View view = at_place("view", [&] { return changed(level->view, js); });
  view.threads = 1;
  return view;
}

flat::ConstPixels pixels_of(const Image& image) {
  return {image.width() > 0 ? image.bytes().data() : nullptr, image.size()};
}

}  // namespace

void offer_renderer() {
  offer("newRenderer", {}, [] { return OwnedRenderer{new CanvasRenderer()}; });
  offer("deleteRenderer", {"renderer"}, [](OwnedRenderer it) { delete it.thing; });
  offer("stats", {"renderer"}, [](OwnedRenderer it) { return it->renderer.stats(); });
  offer("listBuffers", {}, [] { return std::vector(flat::list_buffers().begin(), flat::list_buffers().end()); });
  offer("render", {"renderer", "scene", "view"}, [](OwnedRenderer it, OwnedLevel level, const val& js) {
    const flat::View view = view_of(level, js);
    it->renderer.render(level->scene, view, it->target(level->scene, view));
    return it->borrowed_frame();
  });
  offer("relight", {"renderer", "scene", "view", "surfaces"},
        [](OwnedRenderer it, OwnedLevel level, const val& js, const HostFrame& host) {
          const flat::View view = view_of(level, js);
          it->renderer.relight(level->scene, view, {pixels_of(host.color), pixels_of(host.normal), host.normal_format},
                               it->target(level->scene, view));
          return it->borrowed_frame();
        });
  offer("lightMap", {"renderer", "scene", "view", "surfaces"},
        [](OwnedRenderer it, OwnedLevel level, const val& js, const HostFrame& host) {
          const flat::View view = view_of(level, js);
          Image map(CanvasRenderer::checked_size(view, 1), 4, PixelType::float32);
          it->renderer.light_map(level->scene, view, {map.values<float>().data(), map.size()}, pixels_of(host.normal),
                                 host.normal_format);
          return map;
        });
  offer("image", {"renderer", "scene", "view", "buffer"},
        [](OwnedRenderer it, OwnedLevel level, const val& js, const std::string& buffer) {
          return it->renderer.image(level->scene, view_of(level, js), buffer);
        });
  offer("picture", {"renderer", "scene", "view", "buffer"},
        [](OwnedRenderer it, OwnedLevel level, const val& js, const std::string& buffer) {
          return it->renderer.picture(level->scene, view_of(level, js), buffer);
        });
}

}  // namespace rushlight::web
