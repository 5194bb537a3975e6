#pragma once

#include "optics/sampler.h"
#include "optics/sampling.h"

namespace rushlight::trace {

using optics::first_square, optics::make_sampler, optics::mix_bits, optics::pixel_seed, optics::whitted_point;
using optics::Sampler;

}  // namespace rushlight::trace
