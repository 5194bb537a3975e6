#pragma once

#include <functional>
#include <ostream>
#include <string>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include "rushlight/renderer.hpp"

namespace rushlight {

/// A renderer under test. Tests that give the same name share one Renderer, since a Vulkan device is slow to make.
struct RendererChoice {
  std::string name;
  RendererKind kind;
  std::vector<std::pair<std::string, std::string>> settings;  ///< They override the stage's.
};

/// The one that tests of that choice share.
Renderer& shared_renderer(const RendererChoice& choice);

/// Prints the name, for testing::PrintToStringParamName().
void PrintTo(const RendererChoice& choice, std::ostream* out);

/// Facts about light that hold in all renderers. They are in the `light_suite` library; a test program links it, and
/// names its renderers with INSTANTIATE_TEST_SUITE_P.
class EveryRenderer : public testing::TestWithParam<RendererChoice> {};

/// The first three channels of a pixel of a float32 image.
Color color_at(const Image& image, int x, int y);
/// Over all pixels of a float32 image.
Color mean_color(const Image& image);
/// Whether each channel is within a share `tolerance` of what is expected.
testing::AssertionResult is_near(Color actual, Color expected, float tolerance);

/// An exactly Lambertian grey.
Material matte(float albedo);

/// A scene that is dark until a test lights it, with a tiny picture to take of it.
class Stage : public Scene {
 public:
  Stage();
  /// With a 40 m square of floor that faces +Y.
  static Stage matte_floor(float albedo, Point center = {});

  ObjectId place(const Shape& shape, const Material& material, const Transform& transform = {});

  Frame render(const RendererChoice& renderer, std::vector<std::string> buffers = {"light"});

  /// The cd/m² that leave a point towards `eye_offset`, through a lens so narrow that it sees nothing else.
  Color color_at(Point point, const RendererChoice& renderer);
  /// The luminance of color_at().
  float luminance_at(Point point, const RendererChoice& renderer);

  /// Whether every pixel of `shot` that sees the plane y = `height` is within 1% of `luminance` there, give or take
  /// a thousandth of the brightest. The ray tracers' pixels are held to the mean over their area.
  testing::AssertionResult floor_matches(const RendererChoice& renderer, const std::function<double(Point)>& luminance,
                                         double height = 0);

  Shot shot{.size = {32, 24}, .samples = 64};
  Vec3 eye_offset{0, 1, 1};
};

}  // namespace rushlight
