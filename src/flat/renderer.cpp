#include "core/checks.hpp"
#include "flat/buffers.hpp"
#include "flat/scene/validation.hpp"

namespace rushlight::flat {
namespace {

/// The size of the output.
Size check_view(const View& view, int upscale) {
  const auto [width, height] = view.size;
  if (width < 1 || height < 1)
    fail(ErrorCode::invalid_argument, "size: must be at least 1x1, got {}x{}", width, height);
  if (std::max(width, height) > Image::max_side / upscale) {
    fail(ErrorCode::limit, "size: {}x{} at an upscale of {} is past the limit of {} pixels a side; give a smaller one",
         width, height, upscale, Image::max_side);
  }
  check_position("position", view.position);
  check_finite("time", view.time);
  check_not_negative("threads", view.threads);
  return {width * upscale, height * upscale};
}

/// With its stride filled in.
template <class Buffer>
Buffer checked(std::string_view field, Buffer pixels, Size size, std::size_t pixel_bytes = 4) {
  if (!pixels.data) fail(ErrorCode::invalid_argument, "{}: has no data", field);
  if (pixels.size != size) {
    fail(ErrorCode::invalid_argument, "{}: must be {}x{} for this view, got {}x{}", field, size.width, size.height,
         pixels.size.width, pixels.size.height);
  }
  const std::size_t row_bytes = pixel_bytes * size.width;
  if (pixels.stride == 0) pixels.stride = row_bytes;
  if (pixels.stride < row_bytes) {
    fail(ErrorCode::invalid_argument, "{}: the stride must be at least {} bytes, got {}", field, row_bytes,
         pixels.stride);
  }
  return pixels;
}

}  // namespace

Renderer::Renderer() : pipeline_(std::make_unique<Pipeline>()) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

void Renderer::render(const Scene& scene, const View& view, const Pixels& target) {
  const Pixels output = checked("target", target, check_view(view, scene.look().upscale));
  pipeline_->run({SceneData::of(scene), view, nullptr, &output});
}

void Renderer::relight(const Scene& scene, const View& view, const Surfaces& surfaces, const Pixels& target) {
  const Pixels output = checked("target", target, check_view(view, scene.look().upscale));
  Surfaces input = surfaces;
  if (input.color.data) input.color = checked("color", input.color, view.size);
  if (input.normal.data) input.normal = checked("normal", input.normal, view.size);
  pipeline_->run({SceneData::of(scene), view, &input, &output});
}

void Renderer::light_map(const Scene& scene, const View& view, const LinearPixels& target, const ConstPixels& normal,
                         NormalFormat normal_format) {
  const LinearPixels output = checked("target", target, check_view(view, 1), 4 * sizeof(float));
  const Surfaces input{{}, normal.data ? checked("normal", normal, view.size) : normal, normal_format};
  pipeline_->run({SceneData::of(scene), view, &input, nullptr, &output});
}

Image Renderer::image(const Scene& scene, const View& view, std::string_view buffer) {
  if (buffer == "picture") return picture(scene, view);
  check_buffer(buffer);
  check_view(view, 1);
  pipeline_->run({SceneData::of(scene), view});
  return read_buffer(*pipeline_, scene.look(), buffer);
}

Image Renderer::picture(const Scene& scene, const View& view, std::string_view buffer) {
  if (buffer == "picture") {
    Image image(check_view(view, scene.look().upscale), 4, PixelType::uint8);
    render(scene, view, {image.bytes().data(), image.size()});
    return image;
  }
  check_buffer(buffer);
  check_view(view, 1);
  pipeline_->run({SceneData::of(scene), view});
  return show_buffer(*pipeline_, scene.look(), buffer);
}

const Stats& Renderer::stats() const {
  return pipeline_->stats();
}

}  // namespace rushlight::flat
