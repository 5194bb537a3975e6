#include "support/stage.hpp"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "scene/scene_data.hpp"
#include "view/projection.hpp"

namespace rushlight {
namespace {

/// Lets go of the renderers after the last test, while their drivers are still loaded.
class SharedRenderers : public testing::Environment {
 public:
  Renderer& get(const RendererChoice& choice) { return renderers_.try_emplace(choice.name, choice.kind).first->second; }
  void TearDown() override { renderers_.clear(); }

 private:
  std::map<std::string, Renderer> renderers_;
};

auto* const shared_renderers = static_cast<SharedRenderers*>(testing::AddGlobalTestEnvironment(new SharedRenderers));

float luminance_of(Color color) {
  return 0.2126f * color.r + 0.7152f * color.g + 0.0722f * color.b;
}

/// The mean of `luminance` over `steps` by `steps` points of a pixel, if they all see the plane.
std::optional<double> mean_over_pixel(const Projection& projection, ivec2 pixel, int steps, double height,
                                      const std::function<double(Point)>& luminance) {
  double sum = 0;
  for (int step = 0; step < steps * steps; ++step) {
    const dvec2 inside = (dvec2(ivec2(step % steps, step / steps)) + 0.5) / static_cast<double>(steps);
    const Projection::Ray ray = projection.ray_through(dvec2(pixel) + inside);
    const double depth = (height - ray.origin.y) / ray.direction.y;
    if (!(depth > 0)) return std::nullopt;
    sum += luminance(to_point(ray.origin + depth * ray.direction));
  }
  return sum / (steps * steps);
}

}  // namespace

Renderer& shared_renderer(const RendererChoice& choice) {
  return shared_renderers->get(choice);
}

void PrintTo(const RendererChoice& choice, std::ostream* out) {
  *out << choice.name;
}

Color color_at(const Image& image, int x, int y) {
  const float* pixel = &image.values<float>()[(static_cast<std::size_t>(y) * image.width() + x) * image.channels()];
  return image.channels() < 3 ? Color{*pixel, *pixel, *pixel} : Color{pixel[0], pixel[1], pixel[2]};
}

Color mean_color(const Image& image) {
  dvec3 sum(0);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) sum += to_glm(color_at(image, x, y));
  }
  const vec3 mean = sum / (static_cast<double>(image.width()) * image.height());
  return {mean.r, mean.g, mean.b};
}

testing::AssertionResult is_near(Color actual, Color expected, float tolerance) {
  const vec3 excess = glm::abs(to_glm(actual) - to_glm(expected)) - glm::abs(to_glm(expected)) * tolerance;
  if (excess.r <= 1e-6f && excess.g <= 1e-6f && excess.b <= 1e-6f) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "got " << actual.r << ", " << actual.g << ", " << actual.b << "; expected "
                                     << expected.r << ", " << expected.g << ", " << expected.b;
}

Material matte(float albedo) {
  return {.base_color = {albedo, albedo, albedo}, .roughness = 1, .specular = 0};
}

Stage::Stage() {
  settings().set("environment.studio", "off");
  // So that scripts/check-ray-queries can put any test to the other back end.
  if (const char* rays = std::getenv("RUSHLIGHT_TEST_RAYS")) settings().set("rays", rays);
}

Stage Stage::matte_floor(float albedo, Point center) {
  Stage stage;
  stage.place(Quad{{40, 40}}, matte(albedo), {center});
  return stage;
}

ObjectId Stage::place(const Shape& shape, const Material& material, const Transform& transform) {
  return add(Object{.mesh = add(shape), .material = add(material), .transform = transform});
}

Frame Stage::render(const RendererChoice& renderer, std::vector<std::string> buffers) {
  for (const auto& [key, value] : renderer.settings) settings().set(key, value);
  shot.buffers = std::move(buffers);
  return shared_renderer(renderer).render_still(*this, shot);
}

Color Stage::color_at(Point point, const RendererChoice& renderer) {
  const Shot kept = shot;
  const dvec3 offset = to_glm(eye_offset);
  shot.size = {8, 8};
  shot.camera = Camera::looking_at(to_point(to_glm(point) + offset), point,
                                   Perspective{0.002f, static_cast<float>(glm::length(offset) / 20)});
  const Frame frame = render(renderer);
  shot = kept;
  return mean_color(frame.image("light"));
}

float Stage::luminance_at(Point point, const RendererChoice& renderer) {
  return luminance_of(color_at(point, renderer));
}

testing::AssertionResult Stage::floor_matches(const RendererChoice& renderer,
                                              const std::function<double(Point)>& luminance, double height) {
  const Frame frame = render(renderer);
  const Projection projection = make_projection(SceneData::of(*this), shot.camera.value(), shot.size);
  const int steps = renderer.kind == RendererKind::realtime ? 1 : 8;
  std::vector<std::pair<ivec2, double>> expected;
  double brightest = 0;
  for (int index = 0; index < shot.size.width * shot.size.height; ++index) {
    const ivec2 pixel(index % shot.size.width, index / shot.size.width);
    if (const std::optional<double> mean = mean_over_pixel(projection, pixel, steps, height, luminance)) {
      expected.emplace_back(pixel, *mean);
      brightest = std::max(brightest, *mean);
    }
  }
  if (brightest == 0) return testing::AssertionFailure() << "the camera sees no lit floor";
  for (const auto& [pixel, value] : expected) {
    const float actual = luminance_of(rushlight::color_at(frame.image("light"), pixel.x, pixel.y));
    if (!(std::abs(actual - value) <= 0.01 * value + 0.001 * brightest)) {
      return testing::AssertionFailure() << "pixel " << pixel.x << ", " << pixel.y << " is " << actual << ", not "
                                         << value;
    }
  }
  return testing::AssertionSuccess();
}

}  // namespace rushlight
