#pragma once

// Comes before any Highway header, and chooses the targets. The kernels need vectors of a known size with at least
// four lanes, and each target costs seconds to compile.
#define HWY_BROKEN_EMU128 0
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
