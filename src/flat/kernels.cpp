// Compiles the kernels of every stage for each instruction set. They share a unit, as most of the cost is Highway's
// headers. Each .inl file ends with the functions that pick an instruction set at run time.
#include <cstring>
#include <functional>

#include "flat/bounce/medium.hpp"
#include "flat/bounce/sweep.hpp"
#include "flat/bounce/upsample.hpp"
#include "flat/compose/compose.hpp"
#include "flat/lighting/light_pass.hpp"
#include "flat/lighting/packed_light.hpp"
#include "flat/post/dither.hpp"
#include "flat/post/resolve.hpp"
#include "optics/tone.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "flat/kernels.cpp"
#include <hwy/cache_control.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rushlight::flat::HWY_NAMESPACE {
namespace {
#include "flat/lanes.inl"
// Each builds on those above.
#include "flat/lighting/block_masks.inl"
#include "flat/srgb.inl"
}  // namespace
}  // namespace rushlight::flat::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#include "flat/bounce/field.inl"
#include "flat/bounce/medium.inl"
#include "flat/bounce/sweep.inl"
#include "flat/bounce/upsample.inl"
#include "flat/compose/compose.inl"
#include "flat/lighting/light_pass.inl"
#include "flat/lighting/lit_pixels.inl"
#include "flat/lighting/packed_light.inl"
#include "flat/post/resolve.inl"
