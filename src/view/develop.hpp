#pragma once

#include <array>

#include "optics/backdrop.h"
#include "optics/exposure.h"
#include "view/backend.hpp"

namespace rushlight {

using Histogram = std::array<std::uint32_t, optics::HISTOGRAM_BINS>;

/// Whether automatic exposure leaves a dim scene dim, and takes its colour: see optics/night_vision.h.
inline bool has_night_vision(const SettingValues& settings) {
  return settings.environment_sky && !settings.exposure_ev100 && settings.studio != Studio::on;
}

/// The exposure from readings of the light that falls on a job's subject: see optics/subject.h.
float exposure_for_subject(const Histogram& readings, const Job& job);
/// For a picture with no subject to meter: from the light that would fall on one in the middle of the scene.
float exposure_without_subject(const Job& job);

/// The exposure that suits four float32 channels of light, when nothing is known of what gave it.
float meter(const Image& light);

/// What tells how much of the backdrop shows in each pixel. There are no pixels if the light is finished as it is.
struct Mattes {
  optics::Backdrop backdrop{};
  std::vector<optics::Matte> pixels;
};

/// Makes light into the `light` buffer.
void add_ground(Image& light, const Mattes& mattes);

/// The finished picture from four float32 channels of light, on the CPU. `unlit`, unless it is empty, is the part of
/// that light which shows as it is.
Image develop(const Image& light, float exposure, const SettingValues& settings, const Image& unlit = {},
              const Mattes& mattes = {});

}  // namespace rushlight
