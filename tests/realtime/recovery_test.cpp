// A device that is lost or runs out of memory, played by standing in for one call to the driver.
#include "gpu/device.hpp"
#include "realtime/rig.hpp"
#include "rushlight/views.hpp"
#include "support/errors.hpp"

namespace rushlight {
namespace {

/// While it lives, the function answers `calls` times and then only with `result`.
template <auto& Function>
class FailingCall {
 public:
  FailingCall(int calls, VkResult result) {
    left = calls;
    failure = result;
    real = std::exchange(Function, [](auto... arguments) { return left-- > 0 ? real(arguments...) : failure; });
  }
  FailingCall(const FailingCall&) = delete;
  ~FailingCall() { Function = real; }

  static int calls_left() { return left; }

 private:
  static inline int left = 0;
  static inline VkResult failure = VK_SUCCESS;
  static inline std::remove_reference_t<decltype(Function)> real = nullptr;
};

class Recovery : public testing::Test {
 protected:
  Recovery() {
    stage.place(Quad{{2, 2}}, matte(0.5f));
    stage.add(DirectionalLight{.intensity = 100});
    apply(compute, stage);
    expect_lit(renderer);
  }

  void expect_lit(Renderer& with) {
    EXPECT_NEAR(red_at(with.render_still(stage, shot).image("light"), 4, 4), 0.5f * 100 / pi, 0.05f);
  }

  Stage stage;
  Shot shot{.size = {8, 8}, .camera = Camera::looking_at({0, 1, 0.1}, {}), .buffers = {"light"}};
  Renderer renderer;
};

TEST_F(Recovery, ALostDeviceIsAnErrorThatANewRendererGetsOver) {
  const std::shared_ptr<gpu::Device> before = gpu::open_device("auto");
  {
    const FailingCall<vkQueueSubmit> lost(0, VK_ERROR_DEVICE_LOST);
    EXPECT_TRUE(fails_with("the Vulkan device was lost", [&] { renderer.render_frame(stage, shot).stats(); }));
  }
  EXPECT_NE(gpu::open_device("auto")->handle, before->handle);
  Renderer fresh;
  expect_lit(fresh);
  expect_lit(renderer);
}

TEST_F(Recovery, APipelineCacheThatTheDriverRefusesIsLeftOut) {
  static const PFN_vkCreatePipelineCache create = vkCreatePipelineCache;
  static int calls = 0;
  calls = 0;
  vkCreatePipelineCache = [](auto... arguments) { return calls++ == 0 ? VK_ERROR_UNKNOWN : create(arguments...); };
  EXPECT_THROW(gpu::check(VK_ERROR_DEVICE_LOST, "go on"), Error);  // So the next renderer opens a new one.
  Renderer fresh;
  EXPECT_NO_THROW(expect_lit(fresh));
  EXPECT_EQ(calls, 2);
  vkCreatePipelineCache = create;
}

TEST_F(Recovery, OtherScenesGiveWayWhenMemoryRunsOut) {
  // Once it is full, the driver has nothing more to give until all that it gave for the first scene is back.
  static const PFN_vkAllocateMemory allocate = vkAllocateMemory;
  static const PFN_vkFreeMemory give_back = vkFreeMemory;
  static bool is_full = false;
  static int held = 0;
  held = 0;
  vkAllocateMemory = [](auto... arguments) {
    held += !is_full;
    return is_full ? VK_ERROR_OUT_OF_DEVICE_MEMORY : allocate(arguments...);
  };
  vkFreeMemory = [](auto... arguments) {
    is_full &= --held > 0;
    give_back(arguments...);
  };
  Renderer crowded;
  expect_lit(crowded);
  is_full = true;
  Stage next;
  next.place(Torus{.segments = 600}, matte(0.5f));
  apply(compute, next);
  EXPECT_NO_THROW(crowded.render_still(next, shot).stats());
  EXPECT_FALSE(is_full);
  vkAllocateMemory = allocate;
  vkFreeMemory = give_back;
}

TEST_F(Recovery, ABatchThatIsTooLargeForTheMemoryIsSplit) {
  static const PFN_vkCreateImage create = vkCreateImage;
  static int refused = 0;
  shot = {.size = {24, 24}, .buffers = {"depth"}};
  vkCreateImage = [](VkDevice device, const VkImageCreateInfo* info, auto... rest) {
    const bool fits = info->extent.width != 24 || info->arrayLayers <= 10;
    refused += !fits;
    return fits ? create(device, info, rest...) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
  };
  std::vector<Viewpoint> views;
  for (int height = 1; height <= 64; ++height)
    views.push_back({Camera::looking_at({0, 0.1 * height, 0}, {}, Perspective{}, {0, 0, -1})});
  std::optional<Frames> frames;
  EXPECT_NO_THROW(frames = Renderer().render_views(stage, shot, views));
  vkCreateImage = create;
  EXPECT_GT(refused, 0);
  ASSERT_TRUE(frames);
  for (std::size_t view = 0; view < views.size(); ++view)
    EXPECT_NEAR((*frames)[view].image("depth").values<float>()[12 * 24 + 12], 0.1 * static_cast<double>(view + 1),
                1e-4);
}

TEST_F(Recovery, MemoryMayRunOutAtAnyPointOfAFirstFrame) {
  int needed = 0;
  {
    Renderer fed;
    constexpr int plenty = 500;
    const FailingCall<vkAllocateMemory> counted(plenty, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    expect_lit(fed);
    needed = plenty - FailingCall<vkAllocateMemory>::calls_left();
  }
  EXPECT_GT(needed, 0);
  for (int allocations = 0; allocations < needed; ++allocations) {
    Renderer starved;
    const FailingCall<vkAllocateMemory> full(allocations, VK_ERROR_OUT_OF_DEVICE_MEMORY);
    EXPECT_TRUE(fails_with("out of GPU memory", [&] { starved.render_still(stage, shot).stats(); })) << allocations;
  }
  Renderer fresh;
  expect_lit(fresh);
}

}  // namespace
}  // namespace rushlight
