#include <algorithm>
#include <atomic>
#include <numeric>
#include <thread>

#include <gtest/gtest.h>

#include "core/random.hpp"
#include "gpu/device.hpp"
#include "gpu/device_arrays.hpp"
#include "shaders/gpu.hpp"
#include "shaders/graph_test.hpp"
#include "support/errors.hpp"

namespace rushlight::gpu {
namespace {

using Words = std::vector<std::uint32_t>;

Words read_back(FrameGraph& graph, BufferId buffer, std::size_t count, Timing timing = Timing::sections) {
  const int download = graph.download(buffer.part(0, count * sizeof(std::uint32_t)));
  const std::shared_ptr<Ticket> ticket = graph.submit(timing);
  Words words(count);
  std::memcpy(words.data(), ticket->bytes(download).data(), count * sizeof(std::uint32_t));
  return words;
}

TEST(RangeAllocator, NeverOverlapsAndGivesEverythingBack) {
  Random random(1);
  RangeAllocator allocator;
  std::vector<Range> held;
  std::vector<bool> taken(100000);
  for (int step = 0; step < 3000; ++step) {
    const bool takes = held.empty() || random.chance(0.55f);
    if (takes) held.push_back(allocator.allocate(1 + random.below(40)));
    std::swap(held.back(), held[takes ? held.size() - 1 : random.below(held.size())]);
    for (std::uint32_t i = held.back().first; i < held.back().first + held.back().count; ++i) {
      ASSERT_NE(taken[i], takes);
      taken[i] = takes;
    }
    if (takes) continue;
    allocator.free(held.back());
    held.pop_back();
  }
  for (const Range range : held) allocator.free(range);
  EXPECT_EQ(allocator.end(), 0u);
}

TEST(DeviceTable, MatchesAVectorAsItGrowsAndChanges) {
  FrameGraph graph(open_device("auto"));
  Random random(2);
  DeviceTable<std::uint32_t> table;
  Words plain;
  for (std::uint32_t frame = 1; frame <= 6; ++frame) {
    for (int edit = 0; edit < 500; ++edit) {
      const std::uint32_t place = random.below(200 * frame * frame);
      plain.resize(std::max<std::size_t>(plain.size(), place + 1));
      table.set(place, plain[place] = random.next());
    }
    EXPECT_EQ(read_back(graph, table.flush(graph), plain.size()), plain);
  }
}

TEST(FrameGraph, BuffersInUseAtDifferentTimesShareMemory) {
  FrameGraph graph(open_device("auto"));
  constexpr std::size_t bytes = 1 << 20;
  BufferId last = graph.buffer(bytes);
  graph.fill(last, 7);
  for (int link = 0; link < 10; ++link) {
    const BufferId next = graph.buffer(bytes);
    graph.copy(std::exchange(last, next), next);
  }
  EXPECT_EQ(read_back(graph, last, 3), Words(3, 7));
  EXPECT_LT(graph.resident_bytes(), 3 * bytes);
}

TEST(FrameGraph, ImagesAndBuffersOfAnySizeShareMemory) {
  FrameGraph graph(open_device("auto"));
  const BufferId word = graph.buffer(4);
  graph.fill(word, 7);
  // Each link takes 8 MiB or less at once, and none is like another.
  for (int link = 0; link < 4; ++link) {
    const Size size{1024, 1024 >> link};
    const BufferId before = graph.buffer(std::size_t{4} * size.width * size.height), after = graph.buffer(before.bytes);
    const ImageId image = graph.image(Format::r32u, size);
    graph.copy(word, before.part(before.bytes - 4, 4));
    graph.copy(before, image);
    graph.copy(image, after);
    graph.copy(after.part(after.bytes - 4, 4), word);
  }
  EXPECT_EQ(read_back(graph, word, 1), Words{7});
  EXPECT_LT(graph.resident_bytes(), 9 << 20);
}

TEST(FrameGraph, PassesWaitForTheirTurnWhenMemoryIsSaved) {
  constexpr std::size_t bytes = 10 << 20;
  for (const bool saves : {false, true}) {
    FrameGraph graph(open_device("auto"));
    graph.save_memory(saves);
    const BufferId kept = graph.buffer(12);
    for (std::uint32_t place = 0; place < 3; ++place) {
      const BufferId own = graph.buffer(bytes).part(0, 4);
      graph.fill(own, place);
      graph.copy(own, kept.part(4 * std::size_t{place}, 4));
    }
    EXPECT_EQ(read_back(graph, kept, 3), (Words{0, 1, 2}));
    EXPECT_EQ(graph.resident_bytes() / bytes, saves ? 1 : 3);
  }
}

TEST(FrameGraph, ARescaledFrameFindsItsHistoryStretched) {
  FrameGraph graph(open_device("auto"));
  History history;
  const auto add_frame = [&](Size size, bool is_rescaled) {
    graph.start_view(history, is_rescaled);
    Words words(std::size_t{1} * size.width * size.height);
    std::iota(words.begin(), words.end(), 1);
    const BufferId records = graph.buffer(4 * words.size());
    const ImageId image = graph.image(Format::r32u, size);
    graph.copy(graph.stage(bytes_of(words)), records);
    graph.copy(records, image);
    return std::pair(graph.previous("records", records, size), graph.previous("image", image));
  };
  add_frame({2, 2}, false);
  graph.submit();
  const auto [records, image] = add_frame({4, 2}, true);
  ASSERT_TRUE(records && image);
  const BufferId both = graph.buffer(64);
  graph.copy(records, both.part(0, 32));
  graph.copy(image, both.part(32, 32));
  EXPECT_EQ(read_back(graph, both, 16), (Words{1, 1, 2, 2, 3, 3, 4, 4, 1, 1, 2, 2, 3, 3, 4, 4}));
  EXPECT_FALSE(add_frame({3, 2}, false).second);
}

TEST(FrameGraph, StrandsShareNoMemoryWithEachOther) {
  FrameGraph graph(open_device("auto"));
  graph.save_memory(true);
  constexpr std::size_t bytes = 10 << 20;
  const BufferId kept = graph.buffer(16);
  for (std::uint32_t strand = 0; strand < 4; ++strand) {
    const BufferId own = graph.buffer(bytes);
    graph.fill(own, strand);
    graph.copy(own.part(0, 4), kept.part(4 * std::size_t{strand}, 4));
    graph.start_strand();
  }
  EXPECT_EQ(graph.transient_bytes() / bytes, 4);
  EXPECT_EQ(read_back(graph, kept, 4), (Words{0, 1, 2, 3}));
  EXPECT_EQ(graph.resident_bytes() / bytes, 4);
}

TEST(FrameGraph, ReorderedPassesGiveWhatTheyWouldOneAfterAnother) {
  FrameGraph graph(open_device("auto"));
  Random random(3);
  for (int frame = 0; frame < 20; ++frame) {
    std::vector<BufferId> buffers;
    Words plain;
    for (std::uint32_t pass = 0; pass < 60; ++pass) {
      graph.section(random.chance(0.5f) ? "one" : "other");
      if (buffers.size() < 2 || random.chance(0.2f)) {
        // Large enough to share memory with one that is no longer used.
        graph.fill(buffers.emplace_back(graph.buffer(1 << 20).part(0, 4)), plain.emplace_back(pass));
        continue;
      }
      const std::size_t from = random.below(buffers.size()), to = random.below(buffers.size());
      from == to ? graph.fill(buffers[to], pass) : graph.copy(buffers[from], buffers[to]);
      plain[to] = from == to ? pass : plain[from];
    }
    const BufferId kept = graph.buffer(8);
    graph.copy(buffers.front(), kept.part(0, 4));
    graph.copy(buffers.back(), kept.part(4, 4));
    EXPECT_EQ(read_back(graph, kept, 2, frame % 2 == 0 ? Timing::whole : Timing::sections),
              (Words{plain.front(), plain.back()}));
  }
}

TEST(FrameGraph, UploadsOfEverySizeArriveWhole) {
  FrameGraph graph(open_device("auto"));
  const BufferId joined = graph.buffer(1 << 20);
  Words plain;
  for (const std::size_t count : {3, 0, 4, 1, 16384, 16385, 5}) {
    Words words(count);
    std::iota(words.begin(), words.end(), plain.size() + 1);
    graph.copy(graph.upload(bytes_of(words)), joined.part(4 * plain.size(), 4 * count));
    plain.insert(plain.end(), words.begin(), words.end());
  }
  EXPECT_EQ(read_back(graph, joined, plain.size()), plain);
}

TEST(FrameGraph, KeptTicketsHoldSmallDownloadsWithoutBuffers) {
  const std::shared_ptr<Device> device = open_device("auto");  // Each buffer holds a reference to it.
  FrameGraph graph(device);
  std::vector<std::shared_ptr<Ticket>> tickets;
  long settled = 0;
  for (std::uint32_t frame = 0; frame < 40; ++frame) {
    const BufferId word = graph.buffer(4);
    graph.fill(word, frame);
    graph.download(word);
    tickets.push_back(graph.submit());
    if (frame == 8) settled = device.use_count();
  }
  EXPECT_EQ(device.use_count(), settled);
  for (std::size_t frame = 0; frame < tickets.size(); ++frame) {
    EXPECT_EQ(std::to_integer<std::size_t>(tickets[frame]->bytes(0)[0]), frame);
  }
}

TEST(FrameGraph, RefusesAPassThatHidesAWrite) {
  FrameGraph graph(open_device("auto"));
  graph.compute(shaders::scatter).read(graph.buffer(4), graph.buffer(4), graph.buffer(4)).constants(0, 1).cover(1);
  EXPECT_TRUE(fails_with("the shader writes buffer 2", [&] { graph.submit(); }));
}

constexpr Size count_size{40, 24};

/// Adds 1 and a pixel's own number to each of `from`, and copies that to an image on demand.
ImageId add_count(FrameGraph& graph, ImageId from, ImageId copy, double cost = 0) {
  const ImageId counts = graph.image(Format::r32u, copy.size);
  graph.compute(shaders::count_up)
      .write("copy", copy)
      .on_demand(0, {copy})
      .write("counts", counts)
      .read("before", from ? from : graph.placeholder(Format::r32u))
      .cost(cost)
      .cover(counts);
  return counts;
}

Words read_back(FrameGraph& graph, ImageId image, int* submissions = nullptr) {
  const int download = graph.download(image);
  const std::shared_ptr<Ticket> ticket = graph.submit();
  if (submissions) *submissions = ticket->submissions();
  Words words(ticket->bytes(download).size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), ticket->bytes(download).data(), ticket->bytes(download).size());
  return words;
}

Words counted(std::uint32_t times, Size size = count_size) {
  Words words;
  for (int pixel = 1; pixel <= size.width * size.height; ++pixel) words.push_back(times * pixel);
  return words;
}

TEST(SharedDevice, GraphsOnSeveralThreadsCompileAPipelineOnceAndKeepTheirOwnMemory) {
  const auto logical = std::make_shared<LogicalDevice>(choose_adapter("auto"));
  static const PFN_vkCreateComputePipelines compile = vkCreateComputePipelines;
  static std::atomic<int> compiled;
  compiled = 0;
  vkCreateComputePipelines = [](auto... arguments) { return ++compiled, compile(arguments...); };
  const FrameGraph idle(std::make_shared<Device>(logical));
  {
    std::vector<std::jthread> threads;
    for (int width = 8; width < 12; ++width) {
      threads.emplace_back([&, size = Size{width, 8}] {
        for (int renderer = 0; renderer < 20; ++renderer) {
          FrameGraph graph(std::make_shared<Device>(logical));
          const ImageId copy = graph.image(Format::r32u, size);
          add_count(graph, {}, copy);
          EXPECT_EQ(read_back(graph, copy), counted(1, size));
        }
      });
    }
  }
  vkCreateComputePipelines = compile;
  EXPECT_EQ(compiled, 1);
  EXPECT_EQ(idle.resident_bytes(), 0);
}

TEST(SharedDevice, ThoseThatAreOpenTogetherShareOne) {
  const std::shared_ptr<Device> one = open_device("auto"), other = open_device("auto");
  EXPECT_EQ(one->handle, other->handle);
}

TEST(FrameGraph, NamesAnImageThatAPassLacksOrMisnames) {
  const auto submit = [](const char* name, const char* extra) {
    FrameGraph graph(open_device("auto"));
    const ImageId image = graph.image(Format::r32u, count_size);
    Pass& pass = graph.compute(shaders::count_up).read(name, image).write("counts", image).write("copy", image);
    if (extra) pass.read(extra, image);
    graph.submit();
  };
  EXPECT_TRUE(fails_with("does not give the image before", [&] { submit("earlier", nullptr); }));
  EXPECT_TRUE(fails_with("no place for the image after", [&] { submit("before", "after"); }));
}

TEST(FrameGraph, MakesAnOutputOnDemandOnlyIfItIsUsed) {
  FrameGraph graph(open_device("auto"));
  constexpr Size size{1024, 512};
  constexpr std::size_t bytes = std::size_t{4} * size.width * size.height;
  read_back(graph, add_count(graph, {}, graph.image(Format::r32u, size)));
  EXPECT_EQ(graph.resident_bytes() / bytes, 1);
  const ImageId copy = graph.image(Format::r32u, size);
  add_count(graph, {}, copy);
  EXPECT_EQ(read_back(graph, copy), counted(1, size));
}

TEST(FrameGraph, KeepsEachViewsHistoryUntilItMissesAFrameOrChangesSize) {
  FrameGraph graph(open_device("auto"));
  std::array<History, 2> views;
  const auto frame = [&](History& view, Size size = count_size) {
    graph.start_view(view);
    const ImageId kept = graph.image(Format::r32u, size);
    return read_back(graph, add_count(graph, graph.previous("counts", kept), kept));
  };
  for (std::uint32_t times = 1; times <= 3; ++times) {
    EXPECT_EQ(frame(views[0]), counted(2 * times - 1));
    EXPECT_EQ(frame(views[1]), counted(times));
    EXPECT_EQ(frame(views[0]), counted(2 * times));
  }
  graph.start_view(views[0]);
  EXPECT_EQ(frame(views[0]), counted(1));
  EXPECT_EQ(frame(views[1], {8, 8}), counted(1, {8, 8}));
}

TEST(FrameGraph, CutsLongWorkIntoSubmissionsWithTheSameResult) {
  FrameGraph graph(open_device("auto"));
  constexpr double fills_one = 1e6 * FrameGraph::safe_submission_ms / (count_size.width * count_size.height);
  // Three passes that fit in one submission, that take one each, and that are cut into rows and parts of rows.
  for (const auto& [cost, least, most] :
       {std::tuple{0.3, 1, 1}, std::tuple{0.9, 3, 3}, std::tuple{2.5, 9, 9}, std::tuple{7.0, 21, 27}}) {
    ImageId counts;
    for (int pass = 0; pass < 3; ++pass)
      counts = add_count(graph, counts, graph.image(Format::r32u, count_size), cost * fills_one);
    int submissions = 0;
    EXPECT_EQ(read_back(graph, counts, &submissions), counted(3));
    EXPECT_GE(submissions, least);
    EXPECT_LE(submissions, most);
  }
}

TEST(FrameGraph, NamesTheMemoryThatItCannotGet) {
  FrameGraph graph(open_device("auto"));
  EXPECT_TRUE(fails_with("out of GPU memory", [&] { graph.lasting_buffer(1ull << 42); }));
}

TEST(Device, GpuNeverFallsBackToSoftware) {
  if (std::ranges::all_of(list_capabilities(), &Capabilities::software)) {
    EXPECT_TRUE(fails_with("NVIDIA_DRIVER_CAPABILITIES", [] { open_device("gpu"); }));
  } else {
    EXPECT_FALSE(FrameGraph(open_device("gpu")).capabilities().software);
  }
}

}  // namespace
}  // namespace rushlight::gpu
