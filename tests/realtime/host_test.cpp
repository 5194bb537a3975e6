// Rendering on a host's device into its images, and picking. The Vulkan layer plays the host.
#include "gpu/frame_graph.hpp"
#include "gpu/resources.hpp"
// Vulkan's own header must not come before volk's.
#include "rushlight/picker.hpp"
#include "rushlight/vulkan.hpp"
#include "support/errors.hpp"

namespace rushlight {
namespace {

constexpr Size size{24, 16};

class Hosted : public testing::Test {
 protected:
  Hosted() {
    const MaterialId orange = scene.add(Material{.base_color = {0.8f, 0.3f, 0.1f}});
    floor = scene.add(Object{.mesh = scene.add(Quad{{4, 4}}), .material = orange, .id = 7});
    scene.add(PointLight{.position = {0.5, 1, 0}});
    for (const char* effect : {"shadows", "ao", "reflections", "indirect"}) scene.settings().set(effect, "off");
    scene.settings().set("antialiasing", "none");
  }

  Scene scene;
  ObjectId floor;
  const Shot shot{.size = size, .camera = Camera::looking_at({0, 3, 0}, {0, 0, 0}, Orthographic{4})};
};

TEST_F(Hosted, BuffersArriveInTheHostsImages) {
  const std::shared_ptr<gpu::Device> own = gpu::open_device("auto");
  gpu::FrameGraph host(own);
  std::vector<std::shared_ptr<gpu::Image>> images;
  std::vector<vulkan::Target> targets;
  using enum gpu::Format;
  for (const auto& [format, buffer] :
       {std::pair(rgba8, "picture"), {rgba8_srgb, "picture"}, {r32f, "depth"}, {r32u, "id"}}) {
    images.push_back(host.lasting_image({format, size}));
    targets.push_back({images.back()->handle, gpu::to_vulkan(format), size, buffer});
    host.clear(host.import(images.back()));
  }
  host.submit();
  vulkan::Renderer renderer({gpu::instance(), own->adapter.handle, own->adapter.queue_family, own->handle, own->queue});
  const Frame frame = renderer.render_still(scene, shot, targets);
  for (const std::shared_ptr<gpu::Image>& image : images) host.download(host.import(image));
  const std::shared_ptr<gpu::Ticket> ticket = host.submit();

  const std::span<const std::byte> picture = frame.image().bytes();
  constexpr int middle = 8 * size.width + 12;
  EXPECT_GT(picture[middle * 4], picture[middle * 4 + 2]);
  for (const int download : {0, 1}) {
    for (std::size_t at = 0; at < picture.size(); ++at)
      ASSERT_NEAR(static_cast<int>(ticket->bytes(download)[at]), static_cast<int>(picture[at]), download) << at;
  }
  EXPECT_NEAR(reinterpret_cast<const float*>(ticket->bytes(2).data())[middle], 3, 1e-4);
  EXPECT_EQ(reinterpret_cast<const std::uint32_t*>(ticket->bytes(3).data())[middle], 7u);
  EXPECT_TRUE(fails_with("did not keep", [&] { frame.image("depth"); }));

  targets[0].buffer = "id";
  EXPECT_TRUE(fails_with("must be R32_UINT", [&] { renderer.render_frame(scene, shot, targets); }));
  EXPECT_TRUE(fails_with("device: must be given", [] { vulkan::Renderer{vulkan::Device{}}; }));
}

TEST_F(Hosted, ADepthAttachmentGetsWhatTheHostsMatrixWouldWrite) {
  const std::shared_ptr<gpu::Device> own = gpu::open_device("auto");
  gpu::FrameGraph host(own);
  const auto attachment = host.lasting_image({.format = gpu::Format::depth32, .size = size, .attachment = true});
  host.clear(host.import(attachment));
  host.submit();
  const vulkan::Target targets[] = {{attachment->handle, VK_FORMAT_D32_SFLOAT, size, "depth"}};
  vulkan::Renderer renderer({gpu::instance(), own->adapter.handle, own->adapter.queue_family, own->handle, own->queue});
  scene.settings().set("antialiasing", "taa");

  // The eye is 1 m above the floor's near edge, and looks along it with a tangent of 1/2 up and down.
  constexpr double near = 0.5, far = 10, x = 4.0 / 3, y = 2;
  const auto matrix = [&](double a, double b) { return Matrix{x, 0, 0, 0, 0, y, 0, 0, 0, 0, a, -1, 0, 0, b, 0}; };
  const HostMatrices opengl{.projection = matrix((far + near) / (near - far), 2 * far * near / (near - far))};
  const HostMatrices reversed{.projection = matrix(0, near), .depth_range = DepthRange::one_to_zero};
  const Perspective plain{2 * std::atan(0.5f), near};
  for (const Lens& lens : {Lens(opengl), Lens(reversed), Lens(plain)}) {
    const HostMatrices* matrices = std::get_if<HostMatrices>(&lens);
    const bool rises = matrices && matrices->depth_range != DepthRange::one_to_zero;
    scene.settings().set("resolution.scale", rises ? 1 : 0.5);
    renderer.render_frame(scene, {size, Camera{.position = {0, 1, 2}, .lens = lens}, {}}, targets);
    const int download = host.download(host.import(attachment));
    const std::shared_ptr<gpu::Ticket> ticket = host.submit();
    for (int row = 0; row < size.height; ++row) {
      const double metres = 16 / (row + 0.5 - 8);
      const bool sees_floor = metres > 0 && metres < 4;
      const double expected = !sees_floor ? rises : rises ? far / (far - near) * (1 - near / metres) : near / metres;
      EXPECT_NEAR(reinterpret_cast<const float*>(ticket->bytes(download).data())[row * size.width + 13], expected, 1e-5)
          << row;
    }
  }
  const Shot all_round{size, Camera{.lens = Equirectangular{}}, {}};
  EXPECT_TRUE(fails_with("straight lines", [&] { renderer.render_frame(scene, all_round, targets); }));
}

TEST_F(Hosted, OnlyTheTargetsWaitForSemaphoresAndTheyAreLeftInTheirLayouts) {
  const std::shared_ptr<gpu::Device> own = gpu::open_device("auto");
  gpu::FrameGraph host(own);
  const auto image = host.lasting_image({gpu::Format::r32f, size});
  constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
  const vulkan::Target targets[] = {{image->handle, VK_FORMAT_R32_SFLOAT, size, "depth", layout}};
  vulkan::Renderer renderer({gpu::instance(), own->adapter.handle, own->adapter.queue_family, own->handle, own->queue});
  VkSemaphore free = nullptr, drawn = nullptr;
  const VkSemaphoreCreateInfo binary{VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
  for (VkSemaphore* semaphore : {&free, &drawn}) vkCreateSemaphore(own->handle, &binary, nullptr, semaphore);
  host.hand_over({.signals = {{free}}});
  host.submit();

  // How many semaphores each submission waits for, and signals.
  static std::vector<std::pair<std::uint32_t, std::uint32_t>> counts;
  static PFN_vkQueueSubmit real;
  real = std::exchange(vkQueueSubmit, [](VkQueue queue, std::uint32_t count, const VkSubmitInfo* info, VkFence fence) {
    counts.emplace_back(info->waitSemaphoreCount, info->signalSemaphoreCount);
    return real(queue, count, info, fence);
  });
  renderer.render_frame(scene, shot, targets, 0, {.wait = {{free}}, .signal = {{drawn}}});
  vkQueueSubmit = real;
  EXPECT_EQ(std::exchange(counts, {}), (decltype(counts){{0, 0}, {1, 1}}));

  // Validation checks the layout, and that the semaphore will be signalled.
  image->layout = layout;
  host.hand_over({.waits = {{drawn}}});
  const int download = host.download(host.import(image));
  const std::shared_ptr<gpu::Ticket> ticket = host.submit();
  EXPECT_NEAR(reinterpret_cast<const float*>(ticket->bytes(download).data())[8 * size.width + 12], 3, 1e-4);
  EXPECT_TRUE(fails_with("semaphore's handle", [&] { renderer.render_still(scene, shot, {}, {.wait = {{}}}); }));
  for (VkSemaphore semaphore : {free, drawn}) vkDestroySemaphore(own->handle, semaphore, nullptr);
}

TEST_F(Hosted, RayQueriesAreUsedOnlyIfTheHostHasEnabledThem) {
  const gpu::Adapter adapter = gpu::choose_adapter("auto");
  const auto depth_of_floor = [&](bool enabled, const char* rays) {
    gpu::Adapter opened = adapter;
    opened.capabilities.ray_queries &= enabled;
    const gpu::Device own(opened);
    scene.settings().set("rays", rays);
    vulkan::Renderer renderer({gpu::instance(), adapter.handle, adapter.queue_family, own.handle, own.queue, enabled});
    const Shot of_rays{size, shot.camera, {"rays"}};
    const Image depths = renderer.render_frame(scene, of_rays, {}).image("rays");
    return depths.values<float>()[(8 * size.width + 12) * static_cast<std::size_t>(depths.channels())];
  };
  EXPECT_NEAR(depth_of_floor(false, "auto"), 3, 1e-4);
  EXPECT_TRUE(fails_with("needs VK_KHR_ray_query", [&] { depth_of_floor(false, "hardware"); }));
  if (adapter.capabilities.ray_queries) {
    EXPECT_NEAR(depth_of_floor(true, "hardware"), 3, 1e-4);
  } else {
    EXPECT_TRUE(fails_with("has none", [&] { depth_of_floor(true, "auto"); }));
  }
}

TEST_F(Hosted, APickFindsTheNearestSurfaceAsTheSceneChanges) {
  Picker picker;
  const auto pick = [&](Vec2 pixel) { return picker.pick(scene, *shot.camera, size, pixel); };
  EXPECT_EQ(pick({16, 8}).value().object, floor);
  EXPECT_FALSE(pick({2, 8}));
  const ObjectId crate = scene.add(Object{.mesh = scene.add(Box{}), .transform = {{1, 0.5, 0}}});
  const Pick found = pick({16, 8}).value();
  EXPECT_EQ(found.object, crate);
  EXPECT_NEAR(found.position.x, 1, 1e-5);
  EXPECT_NEAR(found.position.y, 1, 1e-5);
}

}  // namespace
}  // namespace rushlight
