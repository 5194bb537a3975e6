// The plan of the viewer's ray-traced stills, on devices of known speed.
#include "viewer/refinement.hpp"

#include <gtest/gtest.h>

namespace rushlight::viewer {
namespace {

constexpr Size full_hd{1920, 1080};
constexpr int most_samples = 4096;

/// A tracer that goes on from its last film. Its times are for a whole 1080p picture.
struct Tracer {
  Refinement::Step step() {
    const Refinement::Step next = plan.next(full_hd, most_samples);
    const int kept = !next.is_first && next.size == last.size ? last.samples : 0;
    EXPECT_GT(next.samples, kept);
    const double share = 1.0 * next.size.width * next.size.height / (full_hd.width * full_hd.height);
    plan.took(seconds = 0.003 + share * (develop_seconds + sample_seconds * (next.samples - kept)));
    return last = next;
  }

  Refinement::Step move_camera(int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      plan.restart();
      step();
    }
    return last;
  }

  double sample_seconds, develop_seconds;
  Refinement plan;
  Refinement::Step last;
  double seconds = 0;
};

TEST(Refinement, AFastDeviceFollowsTheCameraAtFullSize) {
  Tracer gpu{0.013, 0.04};
  EXPECT_EQ(gpu.move_camera(1).size.height, 135) << "nothing is known of it yet";
  EXPECT_EQ(gpu.step().size, full_hd);
  EXPECT_EQ(gpu.move_camera(20).size, full_hd);
  EXPECT_GT(gpu.step().samples, 1) << "and keeps that sample";
  EXPECT_EQ((Tracer{0.013, 0.02}.move_camera(4).size), full_hd) << "even if the camera never rests";
}

TEST(Refinement, ASlowDeviceFollowsItAtASteadySizeThatIsQuick) {
  for (const double sample_seconds : {0.1, 0.3, 0.7, 2.0}) {
    Tracer cpu{sample_seconds, 0.05};
    const Size size = cpu.move_camera(5).size;
    for (int frame = 0; frame < 5; ++frame) EXPECT_EQ(cpu.move_camera(1).size, size);
    EXPECT_LT(cpu.seconds, 0.08);
    EXPECT_GT(cpu.seconds, 0.03);
    EXPECT_EQ(cpu.step().size, full_hd);
    EXPECT_EQ(cpu.last.samples, 1);
  }
  EXPECT_EQ((Tracer{100, 1}.move_camera(5).size.height), 135);
}

TEST(Refinement, AtRestItRefreshesSeveralTimesASecondUpToTheLastSample) {
  Tracer gpu{0.013, 0.04};
  double all = 0;
  while (gpu.last.samples < most_samples && !HasFailure()) {
    gpu.step();
    ASSERT_LT(gpu.seconds, 0.3);
    all += gpu.seconds;
  }
  EXPECT_EQ(gpu.last.samples, most_samples);
  EXPECT_LT(all, 1.25 * most_samples * gpu.sample_seconds);
}

TEST(Refinement, WhereDevelopingIsSlowHalfOfTheTimeStillGoesToTracing) {
  Tracer gpu{0.02, 0.4};
  for (int step = 0; step < 12; ++step) gpu.step();
  EXPECT_NEAR(gpu.seconds, 2 * gpu.develop_seconds, 0.1);
}

}  // namespace
}  // namespace rushlight::viewer
