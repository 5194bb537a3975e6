#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

#include "rushlight/flat/scene.hpp"

namespace rushlight::flat {

/// What to render.
struct View {
  Size size{480, 270};   ///< In pixels of art. The output is Look::upscale times as large.
  Vec2 position;         ///< The top left corner in the world. It is rounded, unless Look::smooth_scroll is on.
  double time = 0;       ///< For animations, in seconds.
  bool parallax = true;  ///< Off, every layer is in its own place, as in an overview of a map.
  int threads = 0;       ///< 0 is every core. The picture does not depend on it.
};

/// The caller's own pixels: sRGB with straight alpha, in rows from the top.
template <class Data>
struct BasicPixels {
  Data* data = nullptr;
  Size size;
  std::size_t stride = 0;  ///< Bytes from one row to the next. 0 is four times the width.
  bool bgra = false;       ///< Whether blue is the first byte of a pixel in memory, and not red.
};
using Pixels = BasicPixels<void>;
using ConstPixels = BasicPixels<const void>;

/// The caller's own floats: linear red, green, blue and alpha, in rows from the top.
struct LinearPixels {
  float* data = nullptr;
  Size size;
  std::size_t stride = 0;  ///< Bytes from one row to the next. 0 is sixteen times the width.
};

/// A frame that a game drew itself, of the view's size.
struct Surfaces {
  ConstPixels color;   ///< With none, all is white: the result is a light map, to multiply into a frame.
  ConstPixels normal;  ///< Optional.
  NormalFormat normal_format;
};

/// Where the last frame's time went, in milliseconds. The passes add up the time of every thread.
struct Stats {
  double frame_ms = 0;
  double compose_ms = 0;
  double light_ms = 0;  ///< With finding the occluders and casting their shadows.
  double bounce_ms = 0;
  double finish_ms = 0;
  int lights = 0;         ///< Those that reach the view.
  int edges = 0;          ///< Sides of occluders near the view.
  int rows_composed = 0;  ///< The other rows' art had not changed.
};

struct BufferInfo {
  std::string_view name;
  std::string_view help;
};

/// The buffers of Renderer::image().
RUSHLIGHT_API std::span<const BufferInfo> list_buffers();

/// Draws 2D scenes. A frame depends on nothing rendered before it, and allocates nothing once the renderer has
/// seen one as large. Use a renderer on one thread at a time.
class RUSHLIGHT_API Renderer {
 public:
  Renderer();
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  /// Draws and lights the scene. `target` is Look::upscale times the view's size.
  void render(const Scene& scene, const View& view, const Pixels& target);

  /// Lights `surfaces` in place of the scene's art, with the scene's lights and shadows. `target` may be their colour.
  void relight(const Scene& scene, const View& view, const Surfaces& surfaces, const Pixels& target);

  /// The light map of relight() in linear light that goes above 1, with an alpha of 1. Bands and exposure apply; the
  /// tone curve and the other post effects do not. `target` and the optional `normal` have the view's size.
  void light_map(const Scene& scene, const View& view, const LinearPixels& target, const ConstPixels& normal = {},
                 NormalFormat normal_format = {});

  /// Renders one of list_buffers(), with its real values.
  Image image(const Scene& scene, const View& view, std::string_view buffer = "picture");
  /// The same buffer in colours made for looking at, as four uint8 channels.
  Image picture(const Scene& scene, const View& view, std::string_view buffer = "picture");

  const Stats& stats() const;

 private:
  std::unique_ptr<class Pipeline> pipeline_;
};

}  // namespace rushlight::flat
