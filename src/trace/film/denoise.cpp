#include "trace/film/denoise.hpp"

#include "core/error.hpp"

#ifdef RUSHLIGHT_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace rushlight::trace {

#ifdef RUSHLIGHT_HAS_DENOISER

void require_denoiser() {}

void denoise(Image& light, const Image& albedo, const Image& normal, float exposure, int threads) {
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  device.set("numThreads", threads);
  device.set("setAffinity", false);
  device.commit();
  oidn::FilterRef filter = device.newFilter("RT");
  const auto attach = [&](const char* name, const Image& image) {
    filter.setImage(name, const_cast<std::byte*>(image.bytes().data()), oidn::Format::Float3, image.width(),
                    image.height(), 0, image.channels() * sizeof(float));
  };
  attach("color", light);
  attach("albedo", albedo);
  attach("normal", normal);
  attach("output", light);
  filter.set("hdr", true);
  filter.set("inputScale", exposure);
  filter.commit();
  filter.execute();
  const char* message = nullptr;
  if (device.getError(message) != oidn::Error::None)
    fail(ErrorCode::device, "denoise: {}", message ? message : "failed");
}

#else

void require_denoiser() {
  fail(ErrorCode::no_device,
       "denoise: this build lacks Open Image Denoise; install it, and configure again with its folder in "
       "CMAKE_PREFIX_PATH");
}

void denoise(Image&, const Image&, const Image&, float, int) {
  require_denoiser();
}

#endif

}  // namespace rushlight::trace
