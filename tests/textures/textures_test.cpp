#include "gpu_scene/assets/textures.hpp"

#include <cmath>
#include <numeric>

#include <gtest/gtest.h>
#include <glm/packing.hpp>

#include "core/random.hpp"
#include "gpu/device.hpp"
#include "shaders/texture_probe.hpp"

namespace rushlight::gpu_scene {
namespace {

constexpr std::uint64_t mib = 1 << 20;

template <class Texel>
Image image_of(Size size, Texel texel) {
  Image image(size, 4, PixelType::uint8);
  auto* texels = reinterpret_cast<std::uint32_t*>(image.values<std::uint8_t>().data());
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) *texels++ = texel(x, y);
  }
  return image;
}

Image plain_image(Size size, std::uint32_t color) {
  return image_of(size, [&](int, int) { return color; });
}

int levels_of(Size size) {
  return size == Size{1, 1} ? 1 : 1 + levels_of(gpu::level_size(size, 1));
}

std::uint64_t bytes_with_mips(Size size) {
  const std::uint64_t bytes = std::uint64_t{4} * size.width * size.height;
  return bytes == 4 ? bytes : bytes + bytes_with_mips(gpu::level_size(size, 1));
}

/// One mip level in linear light, read as the Vulkan specification says.
struct PlainLevel {
  Size size;
  std::vector<glm::dvec4> texels;

  PlainLevel(const Image& image, bool srgb) : size(image.size()) {
    const std::span<const std::uint8_t> bytes = image.values<std::uint8_t>();
    texels.resize(bytes.size() / 4);
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      const double value = bytes[i] / 255.0;
      const double decoded = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
      texels[i / 4][static_cast<int>(i % 4)] = srgb && i % 4 < 3 ? decoded : value;
    }
  }

  /// Becomes the next level: each texel is the mean of the area that it covers.
  void halve() {
    const Size half = gpu::level_size(size, 1);
    const auto share = [](int fine, int fines, int coarse, int coarses) {
      const double scale = static_cast<double>(coarses) / fines;
      return std::max(std::min((fine + 1) * scale, coarse + 1.0) - std::max(fine * scale, coarse + 0.0), 0.0);
    };
    std::vector<glm::dvec4> coarser(std::size_t{1} * half.width * half.height);
    for (int i = 0; i < std::ssize(coarser); ++i) {
      const int u = i % half.width, v = i / half.width;
      for (int y = 2 * v; y < std::min(2 * v + 4, size.height); ++y) {
        for (int x = 2 * u; x < std::min(2 * u + 4, size.width); ++x)
          coarser[i] +=
              texels[y * size.width + x] * share(x, size.width, u, half.width) * share(y, size.height, v, half.height);
      }
    }
    size = half;
    texels = coarser;
  }

  glm::dvec4 bilinear(vec2 uv, Wrap wrap_u, Wrap wrap_v) const {
    const auto wrap = [](int at, int count, Wrap mode) {
      const int folded = (at % (2 * count) + 2 * count) % (2 * count);
      if (mode == Wrap::clamp) return std::clamp(at, 0, count - 1);
      return mode == Wrap::repeat ? folded % count : std::min(folded, 2 * count - 1 - folded);
    };
    const glm::dvec2 at = glm::dvec2(uv) * glm::dvec2(size.width, size.height) - 0.5, share = glm::fract(at);
    const auto texel = [&](int x, int y) {
      const ivec2 whole = ivec2(glm::floor(at)) + ivec2(x, y);
      return texels[wrap(whole.y, size.height, wrap_v) * size.width + wrap(whole.x, size.width, wrap_u)];
    };
    return glm::mix(glm::mix(texel(0, 0), texel(1, 0), share.x), glm::mix(texel(0, 1), texel(1, 1), share.x), share.y);
  }
};

class GpuTextures : public testing::Test {
 protected:
  struct Query {
    TextureRef image;
    vec2 uv{0.5f}, dx{0}, dy{0};
  };

  /// With a short table of images, and blocks so small that a few textures reach every pool.
  explicit GpuTextures(bool only_tiles = false) : graph(open(only_tiles)) {}

  static std::shared_ptr<gpu::Device> open(bool only_tiles) {
    gpu::Adapter adapter = gpu::choose_adapter("auto");
    gpu::Capabilities& device = adapter.capabilities;
    device.image_table_size = std::min(device.image_table_size, only_tiles ? 0u : 40u);
    device.anisotropic_filtering |= only_tiles;
    device.max_block_bytes = 12 * mib;
    return std::make_shared<gpu::Device>(std::move(adapter));
  }

  TextureRef use(TextureId texture, Encoding encoding = Encoding::linear) {
    textures.update(SceneData::of(scene));
    return textures.use(graph, SceneData::of(scene), texture.index, encoding);
  }

  /// Returns the number of its download.
  int add_read(const std::vector<Query>& queries) {
    textures.update(SceneData::of(scene));
    const TexturePools pools = textures.flush(graph, SceneData::of(scene));
    stored_bytes = graph.resident_bytes();
    const gpu::BufferId list = graph.upload(gpu::bytes_of(queries));
    const gpu::BufferId values = graph.buffer(queries.size() * sizeof(vec4));
    graph.compute(shaders::read_textures)
        .variant(textures.variant(graph.capabilities()))
        .read(pools, list)
        .write(values)
        .constants(static_cast<std::uint32_t>(queries.size()))
        .cover(queries.size());
    return graph.download(values);
  }

  std::vector<vec4> read(const std::vector<Query>& queries) {
    const int download = add_read(queries);
    const std::shared_ptr<gpu::Ticket> ticket = graph.submit();
    const auto* first = reinterpret_cast<const vec4*>(ticket->bytes(download).data());
    return {first, first + queries.size()};
  }

  /// Each of these is one colour: its index. All of its levels and its edges must show that.
  void expect_own_colors(const std::map<std::uint32_t, TextureId>& plain) {
    std::vector<Query> queries;
    for (const auto& [color, texture] : plain) {
      const float footprint = std::exp2(random.between(-12, 1));
      queries.push_back({use(texture), {random.between(-1, 1), 0}, {footprint, 0}, {0, footprint / 3}});
    }
    const std::vector<vec4> values = read(queries);
    auto value = values.begin();
    for (const auto& [color, texture] : plain) ASSERT_EQ(glm::packUnorm4x8(*value++), color);
  }

  void expect_as_sampled(std::initializer_list<Size> sizes, double between_levels);
  void expect_patches_to_read_as_a_new_texture(Size size);
  /// Adds 45 textures, and then removes most and replaces some.
  void expect_room_to_come_back();

  Random random{1};
  Scene scene;
  gpu::FrameGraph graph;
  Textures textures;
  std::uint64_t stored_bytes = 0;  ///< All that was on the device at the last read.
};

void GpuTextures::expect_as_sampled(std::initializer_list<Size> sizes, double between_levels) {
  std::vector<Query> queries;
  std::vector<glm::dvec4> expected;
  for (const Size size : sizes) {
    for (const auto& [wrap_u, wrap_v] :
         {std::pair(Wrap::repeat, Wrap::repeat), {Wrap::clamp, Wrap::mirror}, {Wrap::mirror, Wrap::repeat}}) {
      const bool srgb = random.chance(0.5f);
      const Image image = image_of(size, [&](int, int) { return random.next(); });
      const TextureRef stored =
          use(scene.add(Texture{image, wrap_u, wrap_v}), srgb ? Encoding::srgb : Encoding::linear);
      PlainLevel level(image, srgb);
      for (int number = 0; number < levels_of(size); ++number) {
        PlainLevel next = level;
        next.halve();
        for (int query = 0; query < 60; ++query) {
          vec2 uv{random.between(-2, 2), random.between(-2, 2)};
          // Half are at the edges of the image and of tiles.
          const vec2 texels(level.size.width, level.size.height);
          if (query % 2 == 0) uv = glm::round(uv) + (vec2(query % 4 == 0 ? 0 : TEXTURE_TILE_STEP) + uv / 2.0f) / texels;
          const double between = query % 3 == 0 ? between_levels : 0;
          const auto width = static_cast<float>(std::exp2(number + between));
          queries.push_back(
              {stored, uv, {width / static_cast<float>(size.width), 0}, {0, width / static_cast<float>(size.height)}});
          expected.push_back(glm::mix(level.bilinear(uv, wrap_u, wrap_v), next.bilinear(uv, wrap_u, wrap_v), between));
        }
        level = next;
      }
    }
  }
  const std::vector<vec4> values = read(queries);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // A sampler's weights have 8 bits, and each level is rounded to 8.
    for (int channel = 0; channel < 4; ++channel) ASSERT_NEAR(values[i][channel], expected[i][channel], 0.012) << i;
  }
}

void GpuTextures::expect_patches_to_read_as_a_new_texture(Size size) {
  const auto noise = [&](Size of) { return image_of(of, [&](int, int) { return random.next(); }); };
  const auto below = [&](int end) { return static_cast<int>(random.below(end)); };
  for (const auto& [wrap, encoding] :
       {std::pair(Wrap::repeat, Encoding::premultiplied_srgb), {Wrap::clamp, Encoding::linear}}) {
    const TextureId patched = scene.add(Texture{noise(size), wrap, wrap});
    const TextureRef before = use(patched, encoding);
    read({{before}});
    for (int round = 0; round < 6; ++round) {
      // The first two are in corners, whose texels the far edges repeat.
      const ivec2 far(size.width - 3, size.height - 2);
      for (int patch = 0; patch <= round / 4; ++patch) {
        const ivec2 at = round < 2 ? round * far : ivec2(below(far.x), below(far.y));
        scene.set_texels(patched, at.x, at.y, noise({3, 2}));
      }
      const TextureId whole = scene.add(scene.get(patched));
      const std::array both{use(patched, encoding), use(whole, encoding)};
      ASSERT_EQ(both[0].bits, before.bits);
      std::vector<Query> queries;
      for (int level = 0; level < levels_of(size); ++level) {
        const Size texels = gpu::level_size(size, level);
        const vec2 step = 1.0f / vec2(texels.width, texels.height);
        for (int texel = 0; texel < 2 * texels.width * texels.height; ++texel) {
          const vec2 uv = (vec2(texel / 2 % texels.width, texel / 2 / texels.width) + 0.8f) * step;
          queries.push_back({both[texel % 2], uv, {step.x, 0}, {0, step.y}});
        }
      }
      const std::vector<vec4> values = read(queries);
      for (std::size_t at = 0; at < values.size(); at += 2) ASSERT_EQ(values[at], values[at + 1]) << round << " " << at;
    }
  }
}

class TiledGpuTextures : public GpuTextures {
 protected:
  TiledGpuTextures() : GpuTextures(true) {}
};

TEST_F(GpuTextures, EveryLevelReadsAsASamplerWould) {
  // Drivers differ in how they halve an odd side, and in the share of each level between two.
  expect_as_sampled({{64, 64}, {256, 64}, {4, 8}}, 0);
}

TEST_F(TiledGpuTextures, EveryLevelOfAnyShapeReadsAsASamplerWould) {
  expect_as_sampled({{1, 1}, {2, 2}, {5, 3}, {63, 64}, {127, 130}, {4097, 1}, {1, 300}, {126, 9}}, 0.4);
}

TEST_F(GpuTextures, TakePatchesAtEveryLevel) {
  expect_patches_to_read_as_a_new_texture({128, 64});
}

TEST_F(TiledGpuTextures, TakePatchesAtEveryLevel) {
  expect_patches_to_read_as_a_new_texture({253, 126});
}

TEST_F(TiledGpuTextures, TheLastLevelIsTheMeanOfTheFirst) {
  // Dark, where an error in decoding sRGB counts most. The strip's means are ties half of the time.
  for (const auto& [size, encoding] : {std::pair(Size{300, 256}, Encoding::srgb), {{8192, 1}, Encoding::linear}}) {
    const Image image = image_of(size, [&](int, int) { return random.next() & 0x7f7f7f7f; });
    const PlainLevel level(image, encoding == Encoding::srgb);
    const glm::dvec4 mean =
        std::reduce(level.texels.begin(), level.texels.end(), glm::dvec4(0)) / (1.0 * size.width * size.height);
    const vec4 last = read({{use(scene.add(Texture{image}), encoding), vec2(0.5f), {4, 0}, {0, 4}}}).front();
    const double one_byte = encoding == Encoding::srgb ? 0.002 : 1.0 / 255;
    for (int channel = 0; channel < 3; ++channel) EXPECT_NEAR(last[channel], mean[channel], one_byte);
  }
}

TEST_F(TiledGpuTextures, ALongFootprintBlursAlongItsLengthAlone) {
  // Red is in stripes 8 texels wide that run along a diagonal, and green in stripes that cross it.
  constexpr int side = 256;
  const auto stripe = [](int at) { return (at + side) / 8 % 2 == 0 ? 0xffu : 0u; };
  const TextureRef image =
      use(scene.add(Texture{image_of({side, side}, [&](int x, int y) { return stripe(x - y) | stripe(x + y) << 8; })}));
  const vec2 along = vec2(16, 16) / float{side}, across = vec2(1, -1) / float{side};
  std::vector<Query> queries;
  for (int step = 0; step < 64; ++step) {
    const vec2 uv = vec2(4 + 8 * step, 0.5f) / float{side};
    // The same ellipse, however the pixel's axes lie in it.
    const float angle = random.between(0, 2 * pi), cosine = std::cos(angle), sine = std::sin(angle);
    queries.push_back({image, uv, cosine * along + sine * across, cosine * across - sine * along});
  }
  const std::vector<vec4> values = read(queries);
  for (std::size_t step = 0; step < values.size(); ++step) {
    EXPECT_NEAR(values[step].r, step % 2 == 0 ? 1 : 0, 0.05) << step;
    EXPECT_NEAR(values[step].g, 0.5, 0.05) << step;
  }
}

TEST_F(TiledGpuTextures, WildCoordinatesReadNothingButTheTable) {
  const TextureRef image = use(scene.add(Texture{plain_image({200, 70}, ~0u)}));
  std::vector<Query> queries;
  for (const float wild : {1e30f, -1e30f, INFINITY, NAN}) {
    queries.push_back({image, vec2(0.3f), vec2(wild, 0), vec2(1, wild)});
    queries.push_back({image, vec2(wild)});
  }
  const std::vector<vec4> values = read(queries);
  for (std::size_t finite = 0; finite < 4; ++finite) EXPECT_NEAR(values[finite].r, 1, 1e-3) << finite;
}

TEST_F(GpuTextures, TwentyThousandSmallOnesAndAStripTakeTheirOwnSize) {
  std::map<std::uint32_t, TextureId> plain{{0, scene.add(Texture{plain_image({4097, 1}, 0)})}};
  for (std::uint32_t color = 1; color <= 20000; ++color) plain[color] = scene.add(Texture{plain_image({8, 8}, color)});
  expect_own_colors(plain);
  EXPECT_LE(stored_bytes, 2 * (20000 * bytes_with_mips({8, 8}) + bytes_with_mips({4097, 1})) + 16 * mib);
}

void GpuTextures::expect_room_to_come_back() {
  constexpr Size size{500, 400};
  std::map<std::uint32_t, TextureId> plain;
  for (std::uint32_t color = 0; color < 45; ++color) {
    plain[color] = scene.add(Texture{plain_image(size, color)});
    if (color % 22 == 0) expect_own_colors(plain);
  }
  EXPECT_LE(stored_bytes, 2 * plain.size() * bytes_with_mips(size) + 16 * mib);

  // Every page keeps a part of a survivor.
  for (std::uint32_t color = 0; color < 45; ++color) {
    if (color % 4 != 0) scene.remove(plain.extract(color).mapped());
  }
  for (int round = 0; round < 4; ++round) {
    auto replaced = plain.extract(plain.begin());
    replaced.key() += 1000;
    scene.set(replaced.mapped(), Texture{plain_image(size, replaced.key())});
    plain.insert(std::move(replaced));
    expect_own_colors(plain);
  }
  EXPECT_LE(stored_bytes, 2 * plain.size() * bytes_with_mips(size) + 16 * mib);
}

TEST_F(GpuTextures, OverflowTheTableAndGiveTheirRoomBack) {
  expect_room_to_come_back();
}

TEST_F(TiledGpuTextures, SpreadOverPoolsAndGiveTheirRoomBack) {
  expect_room_to_come_back();
}

TEST_F(GpuTextures, MayBeDroppedWhileAFrameReadsThem) {
  const TextureRef image = use(scene.add(Texture{plain_image({64, 64}, 0xff0000ff)}));
  EXPECT_EQ((image.bits & TEXTURE_OWN_IMAGE) != 0, graph.capabilities().image_table_size > 0);
  read({{image}});
  const int download = add_read({{image}});
  textures = {};
  const std::shared_ptr<gpu::Ticket> ticket = graph.submit();
  EXPECT_EQ(*reinterpret_cast<const vec4*>(ticket->bytes(download).data()), vec4(1, 0, 0, 1));
}

}  // namespace
}  // namespace rushlight::gpu_scene
