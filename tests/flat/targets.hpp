#pragma once

#include <functional>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "rushlight/flat/renderer.hpp"

namespace rushlight::flat {

/// Calls `check` at every SIMD target that this processor has, and on several numbers of threads.
inline void at_every_target(View view, const std::function<void(const View&)>& check) {
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);
    for (const int threads : {1, 2, 5}) {
      SCOPED_TRACE(testing::Message() << hwy::TargetName(left & -left) << ", " << threads << " threads");
      view.threads = threads;
      check(view);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace rushlight::flat
