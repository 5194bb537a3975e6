#include "trace/film/denoise.hpp"

#include <tbb/task_arena.h>

#include "core/error.hpp"
#include "trace/denoise/guided_filter.hpp"
#include "view/develop.hpp"

#ifdef RUSHLIGHT_HAS_DENOISER
#include <OpenImageDenoise/oidn.hpp>
#endif

namespace rushlight::trace {

#ifdef RUSHLIGHT_HAS_DENOISER

void denoise(Image& light, const Guides& guides, const Image&) {
  oidn::DeviceRef device = oidn::newDevice(oidn::DeviceType::CPU);
  device.set("numThreads", tbb::this_task_arena::max_concurrency());
  device.set("setAffinity", false);
  device.commit();
  oidn::FilterRef filter = device.newFilter("RT");
  const auto attach = [&](const char* name, const Image& image) {
    filter.setImage(name, const_cast<std::byte*>(image.bytes().data()), oidn::Format::Float3, image.width(),
                    image.height(), 0, image.channels() * sizeof(float));
  };
  attach("color", light);
  attach("albedo", guides.albedo);
  attach("normal", guides.normal);
  attach("output", light);
  filter.set("hdr", true);
  filter.set("inputScale", meter(light));
  filter.commit();
  filter.execute();
  const char* message = nullptr;
  if (device.getError(message) != oidn::Error::None)
    fail(ErrorCode::device, "denoise: {}", message ? message : "failed");
}

#else

void denoise(Image& light, const Guides& guides, const Image& errors) {
  guided_filter(light, guides, errors);
}

#endif

}  // namespace rushlight::trace
