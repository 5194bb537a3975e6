#include <algorithm>
#include <numeric>
#include <set>

#include "core/random.hpp"
#include "gpu/device_arrays.hpp"
#include "gpu/resources.hpp"
#include "support/errors.hpp"

namespace rushlight::gpu {
namespace {

constexpr VkDeviceSize mib = 1 << 20, gib = 1 << 30;

/// Stands in for the driver of a desktop card, and only keeps accounts, so that gigabytes cost nothing.
class PretendCard : public testing::Test {
 protected:
  // Its memory types. Each has the heap of the same number.
  static constexpr std::uint32_t system = 0, video = 1, window = 2;

  struct Held {
    std::uint32_t type;
    VkDeviceSize bytes;
  };

  PretendCard() {
    adapter.capabilities = {.name = "the card", .max_block_bytes = gib};
    adapter.memory = {3,
                      {{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT, system},
                       {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT, video},
                       {VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, window}},
                      3,
                      {{256 * gib}, {256 * gib}, {256 * gib}}};
    room.fill(256 * gib);
    vkAllocateMemory = [](VkDevice, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks*,
                          VkDeviceMemory* out) {
      if (info->allocationSize > room[info->memoryTypeIndex]) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
      room[info->memoryTypeIndex] -= info->allocationSize;
      *out = reinterpret_cast<VkDeviceMemory>(new Held{info->memoryTypeIndex, info->allocationSize});
      live.insert(*out);
      return VK_SUCCESS;
    };
    vkFreeMemory = [](VkDevice, VkDeviceMemory memory, const VkAllocationCallbacks*) {
      room[held(memory).type] += held(memory).bytes;
      live.erase(memory);
      delete &held(memory);
    };
  }
  ~PretendCard() override {
    vkAllocateMemory = real_allocate_;
    vkFreeMemory = real_free_;
  }

  static const Held& held(VkDeviceMemory memory) { return *reinterpret_cast<const Held*>(memory); }
  MemoryAllocator::Allocation take(VkDeviceSize bytes, VkDeviceSize alignment = 16, Content content = Content::buffer) {
    return allocator.allocate({bytes, alignment, ~0u}, Residence::device, content);
  }

  static inline std::array<VkDeviceSize, 3> room;
  static inline std::set<VkDeviceMemory> live;
  Adapter adapter;
  MemoryAllocator allocator{adapter, nullptr};

 private:
  PFN_vkAllocateMemory real_allocate_ = vkAllocateMemory;
  PFN_vkFreeMemory real_free_ = vkFreeMemory;
};

TEST_F(PretendCard, SpansAreAlignedApartAndAllGivenBack) {
  Random random(1);
  std::vector<std::pair<MemoryAllocator::Allocation, Content>> spans;
  for (int step = 0; step < 1500; ++step) {
    if (!spans.empty() && random.chance(0.4f)) {
      spans.erase(spans.begin() + random.below(spans.size()));
      continue;
    }
    const VkDeviceSize bytes = 1 + random.below(2u << random.below(25)), alignment = 1u << random.below(18);
    const Content content = random.chance(0.5f) ? Content::buffer : Content::image;
    MemoryAllocator::Allocation span = take(bytes, alignment, content);
    ASSERT_EQ(span->offset % alignment, 0u);
    ASSERT_LE(span->offset + bytes, held(span->memory).bytes);
    for (const auto& [other, its_content] : spans) {
      if (other->memory != span->memory) continue;
      ASSERT_TRUE(other->offset + other->bytes <= span->offset || span->offset + bytes <= other->offset);
      ASSERT_EQ(its_content, content) << "bufferImageGranularity";
    }
    spans.emplace_back(std::move(span), content);
  }
  spans.clear();
  EXPECT_TRUE(live.empty());
}

TEST_F(PretendCard, SixtyFourGibTakeFewAllocationsOfAtMostOne) {
  for (const VkDeviceSize bytes : {4 * mib, 5 * mib, 65 * mib, 300 * mib}) {
    std::vector<MemoryAllocator::Allocation> spans;
    while (spans.size() * bytes < 64 * gib) spans.push_back(take(bytes));
    EXPECT_LT(live.size(), 125u) << bytes;  // The four kinds of device memory together stay under 500.
    for (VkDeviceMemory memory : live) ASSERT_LE(held(memory).bytes, gib);
    EXPECT_LT(256 * gib - room[video], 80 * gib) << bytes;
  }
}

TEST_F(PretendCard, ASmallSurvivorHoldsNoLargeBlock) {
  std::vector<MemoryAllocator::Allocation> load(400);
  for (MemoryAllocator::Allocation& span : load) span = take(20 * mib);
  const MemoryAllocator::Allocation survivor = take(1000);
  load.clear();
  EXPECT_LT(256 * gib - room[video], 20 * mib);
}

TEST_F(PretendCard, AFullHeapIsUsedToItsEndAndThenTheNextBest) {
  const WarningLog log;
  room = {3 * mib, 11 * mib, 2 * mib};
  std::vector<MemoryAllocator::Allocation> spans(16);
  for (std::size_t index = 0; index < spans.size(); ++index) {
    spans[index] = take(mib);
    EXPECT_EQ(held(spans[index]->memory).type, index < 11 ? video : index < 13 ? window : system) << index;
    EXPECT_EQ(log.messages.size(), index < 13 ? 0 : 1) << index;
  }
  EXPECT_TRUE(fails_with("1 MiB on the card: out of GPU memory", [&] { take(mib); }));
  spans[4].reset();
  EXPECT_EQ(held(take(mib)->memory).type, video);
}

TEST_F(PretendCard, SystemMemoryMayBeForbidden) {
  room = {3 * mib, 0, 0};
  allocator.may_spill = false;
  EXPECT_TRUE(fails_with("out of GPU memory", [&] { take(mib); }));
}

TEST_F(PretendCard, AResourceGetsOnlyATypeThatItAllows) {
  room[video] = 0;
  EXPECT_TRUE(fails_with("out of GPU memory", [&] {
    allocator.allocate({mib, 16, 1 << video}, Residence::device, Content::image);
  }));
}

/// The real device, with blocks so small that a test can pass them. It notes the largest allocation.
class SmallBlocks : public testing::Test {
 protected:
  static constexpr std::size_t block_bytes = 4 * mib;

  SmallBlocks() {
    largest = 0;
    real = std::exchange(vkAllocateMemory, [](VkDevice on, const VkMemoryAllocateInfo* info, auto... rest) {
      largest = std::max(largest, info->allocationSize);
      return real(on, info, rest...);
    });
  }
  ~SmallBlocks() override { vkAllocateMemory = real; }

  static std::shared_ptr<Device> open() {
    Adapter adapter = choose_adapter("auto");
    adapter.capabilities.max_block_bytes = block_bytes;
    return std::make_shared<Device>(std::move(adapter));
  }

  static std::vector<std::uint32_t> counting(std::size_t bytes, std::uint32_t first = 0) {
    std::vector<std::uint32_t> words(bytes / 4);
    std::iota(words.begin(), words.end(), first);
    return words;
  }

  template <class Id>
  bool holds(Id resource, const std::vector<std::uint32_t>& words) {
    const int download = graph.download(resource);
    const std::shared_ptr<Ticket> ticket = graph.submit();
    const std::span<const std::byte> bytes = ticket->bytes(download);
    return bytes.size() == 4 * words.size() && std::memcmp(bytes.data(), words.data(), bytes.size()) == 0;
  }

  static inline VkDeviceSize largest = 0;
  static inline PFN_vkAllocateMemory real = nullptr;
  const std::shared_ptr<Device> device = open();
  FrameGraph graph{device};
};

TEST_F(SmallBlocks, AHeapThatFitsInABlockNeverGrowsPastIt) {
  DeviceHeap heap(4);
  std::vector<std::uint32_t> plain;
  for (int step = 0; step < 5; ++step) {
    const std::vector<std::uint32_t> words = counting(3 * mib / 4, plain.size());
    heap.write(graph, heap.allocate(words.size()), bytes_of(words));
    plain.insert(plain.end(), words.begin(), words.end());
    EXPECT_TRUE(holds(heap.flush(graph).part(0, 4 * plain.size()), plain));
  }
  EXPECT_LE(largest, block_bytes);
}

TEST_F(SmallBlocks, AHeapGivesBackWhatItNoLongerNeeds) {
  DeviceHeap heap(4);
  const std::vector<std::uint32_t> kept = counting(1000);
  heap.write(graph, heap.allocate(kept.size()), bytes_of(kept));
  const Range dropped = heap.allocate(5 * mib);
  heap.flush(graph);
  graph.submit()->timings();
  EXPECT_GT(graph.resident_bytes(), 20 * mib);
  heap.free(dropped);
  EXPECT_TRUE(holds(heap.flush(graph).part(0, 1000), kept));
  EXPECT_LT(graph.resident_bytes(), 2 * mib);
}

TEST_F(SmallBlocks, LargeResourcesArriveWholeAndSpanBlocksWhereTheDeviceAllows) {
  const std::vector<std::uint32_t> words = counting(std::size_t{4} * 2000 * 1300);
  DeviceHeap heap(4);
  heap.write(graph, heap.allocate(words.size()), bytes_of(words));
  EXPECT_TRUE(holds(heap.flush(graph), words));
  const ImageId image = graph.image(Format::r32u, {2000, 1300});
  graph.copy(graph.stage(bytes_of(words)), image);
  EXPECT_TRUE(holds(image, words));
  EXPECT_EQ(largest <= block_bytes, device->logical->queue_binds_sparse);
}

}  // namespace
}  // namespace rushlight::gpu
