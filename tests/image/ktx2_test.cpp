// The files in ktx2/ are from Binomial's encoder, and the PNGs from its transcoder: see scripts/check-ktx2.
#include <algorithm>
#include <cstdlib>

#include <zlib.h>
#include <zstd.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/random.hpp"
#include "image/codecs.hpp"
#include "image/ktx2/huffman.hpp"
#include "image/ktx2/uastc_modes.hpp"
#include "support/errors.hpp"

namespace rushlight {
namespace {

using namespace std::string_literals;
using Pixels = std::vector<int>;

// Places in the header.
constexpr std::size_t vk_format_at = 12, width_at = 20, height_at = 24, depth_at = 28, layers_at = 32, faces_at = 36,
                      scheme_at = 44, global_data_at = 64, level_at = 80, level_length_at = 88;

std::string ktx2_sample(const std::string& name) {
  return std::string(as_text(read_file(KTX2_SAMPLES "/" + name + ".ktx2")));
}

std::string words(std::initializer_list<std::size_t> values) {
  std::string text;
  for (const std::size_t value : values) text.append(reinterpret_cast<const char*>(&value), 4);
  return text;
}

std::uint32_t word_in(const std::string& file, std::size_t offset) {
  return ktx2::BitReader(text_bytes(file).subspan(offset)).read(32);
}

std::string with_word(std::string file, std::size_t offset, std::size_t value) {
  return file.replace(offset, 4, words({value}));
}

/// A file of one level, as the specification lays it out.
struct Ktx2File {
  std::size_t vk_format = 37, width = 1, height = 1, scheme = 0;
  std::size_t color_model = 1, primaries = 1, flags = 0, channel_id = 0;
  std::vector<std::string> key_values;
  std::string level = "\1\2\3\4";

  std::string bytes() const {
    const std::string descriptor =
        words({44, 0, 2 | 40 << 16, color_model | primaries << 8 | flags << 24, 0, 0, 0, channel_id << 24, 0, 0, 0});
    std::string pairs;
    for (const std::string& pair : key_values) {
      pairs += words({pair.size() + 1}) + pair + std::string(4 - pair.size() % 4, '\0');
    }
    return "\xabKTX 20\xbb\r\n\x1a\n" + words({vk_format, 1, width, height, 0, 0, 1, 1, scheme}) +
           words({104, 44, 148, pairs.size(), 0, 0, 0, 0}) + words({148 + pairs.size(), 0, level.size(), 0, 0, 0}) +
           descriptor + pairs + level;
  }
};

Pixels pixels_of(const std::string& file) {
  const Image image = decode_image(text_bytes(file), "wood");
  return {image.values<std::uint8_t>().begin(), image.values<std::uint8_t>().end()};
}

testing::AssertionResult is_refused(const std::string& file, std::string_view cause) {
  return fails_with(cause, [&] { pixels_of(file); });
}

/// One texel of a solid UASTC block.
Ktx2File solid_uastc(std::size_t channel_id, std::uint64_t color = 0x04030201) {
  const std::uint64_t block = 0x17 | color << 5;
  return {.vk_format = 0, .color_model = 166, .channel_id = channel_id, .level = words({block, block >> 32, 0, 0})};
}

TEST(Ktx2, MatchesTheTranscoder) {
  const char* const other_folder = std::getenv("RUSHLIGHT_KTX2_FOLDER");
  int count = 0, greatest = 0;
  for (std::filesystem::path path : std::filesystem::directory_iterator(other_folder ? other_folder : KTX2_SAMPLES)) {
    if (path.extension() != ".ktx2") continue;
    const Image ours = read_image(path), theirs = read_image(path.replace_extension(".png"));
    ASSERT_EQ(ours.size(), theirs.size()) << path;
    const auto our_values = ours.values<std::uint8_t>(), their_values = theirs.values<std::uint8_t>();
    int difference = 0;
    for (std::size_t i = 0; i < our_values.size(); ++i) {
      difference = std::max(difference, std::abs(our_values[i] - their_values[i]));
    }
    EXPECT_EQ(difference, 0) << path;
    greatest = std::max(greatest, difference);
    ++count;
  }
  EXPECT_GT(count, 0);
  if (other_folder) fmt::print("{} images; the greatest difference is {} in 255\n", count, greatest);
}

TEST(Ktx2, TheSamplesHaveEveryUastcMode) {
  for (const char* name : {"uastc-rgba", "uastc-random-blocks"}) {
    const std::string file = ktx2_sample(name);
    for (const ktx2::UastcMode& mode : ktx2::uastc_modes) {
      int blocks = 0;
      for (std::size_t offset = word_in(file, level_at); offset < file.size(); offset += 16) {
        blocks += word_in(file, offset) % (1u << mode.code_bits) == mode.code;
      }
      EXPECT_GT(blocks, 0) << name << " lacks mode " << &mode - ktx2::uastc_modes.data();
    }
  }
}

// With lengths of 1, 2, ... 16 and 16, the code of symbol n is n ones and a zero, and the last is all ones.
TEST(Ktx2, HuffmanCodesMayBe16BitsLong) {
  const std::vector<std::uint8_t> lengths{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 16};
  const ktx2::HuffmanTable table(lengths);
  for (std::size_t symbol = 0; symbol <= 16; ++symbol) {
    const std::string stream = words({((std::size_t{1} << symbol) - 1) | std::size_t{0xab} << lengths[symbol]});
    ktx2::BitReader bits(text_bytes(stream));
    EXPECT_EQ(table.decode(bits), symbol);
    EXPECT_EQ(bits.read(8), 0xabu);
  }
  EXPECT_TRUE(fails_with("too many codes", [] { ktx2::HuffmanTable(std::vector<std::uint8_t>{1, 1, 2}); }));
}

TEST(Ktx2, UncompressedFormatsAreReadInTheirOrder) {
  const auto pair_in = [](std::size_t vk_format, const std::string& level) {
    return pixels_of(Ktx2File{.vk_format = vk_format, .height = 2, .level = level}.bytes());
  };
  EXPECT_EQ(pair_in(9, "\1\2"), (Pixels{1, 1, 1, 255, 2, 2, 2, 255}));            // R8_UNORM
  EXPECT_EQ(pair_in(16, "\1\2\3\4"), (Pixels{1, 2, 0, 255, 3, 4, 0, 255}));       // R8G8_UNORM
  EXPECT_EQ(pair_in(29, "\1\2\3\4\5\6"), (Pixels{1, 2, 3, 255, 4, 5, 6, 255}));   // R8G8B8_SRGB
  EXPECT_EQ(pair_in(30, "\1\2\3\4\5\6"), (Pixels{3, 2, 1, 255, 6, 5, 4, 255}));   // B8G8R8_UNORM
  EXPECT_EQ(pair_in(43, "\1\2\3\4\5\6\7\10"), (Pixels{1, 2, 3, 4, 5, 6, 7, 8}));  // R8G8B8A8_SRGB
  EXPECT_EQ(pair_in(50, "\1\2\3\4\5\6\7\10"), (Pixels{3, 2, 1, 4, 7, 6, 5, 8}));  // B8G8R8A8_SRGB
  EXPECT_EQ(pixels_of(Ktx2File{.height = 0}.bytes()), (Pixels{1, 2, 3, 4}));      // A 1D texture
}

TEST(Ktx2, ZstandardAndZlibAreUndoneAndChecked) {
  const std::string level = "\1\2\3\4\5\6\7\10";
  std::string zstandard(64, '\0'), zlib(64, '\0');
  zstandard.resize(ZSTD_compress(zstandard.data(), zstandard.size(), level.data(), level.size(), 1));
  uLongf length = zlib.size();
  compress(reinterpret_cast<Bytef*>(zlib.data()), &length, reinterpret_cast<const Bytef*>(level.data()), level.size());
  zlib.resize(length);
  for (const Ktx2File& packed : {Ktx2File{.scheme = 2, .level = zstandard}, Ktx2File{.scheme = 3, .level = zlib}}) {
    const std::string file = packed.bytes();
    EXPECT_EQ(pixels_of(with_word(file, width_at, 2)), (Pixels{1, 2, 3, 4, 5, 6, 7, 8}));
    EXPECT_TRUE(is_refused(file, packed.scheme == 2 ? "bad Zstandard" : "bad zlib"));
    EXPECT_TRUE(is_refused(with_word(file, width_at, 3), "does not match its size of 3x1"));
  }
}

TEST(Ktx2, TheDescriptorSaysWhereTheChannelsAre) {
  EXPECT_EQ(pixels_of(solid_uastc(0).bytes()), (Pixels{1, 2, 3, 255}));  // RGB
  EXPECT_EQ(pixels_of(solid_uastc(3).bytes()), (Pixels{1, 2, 3, 4}));    // RGBA
  EXPECT_EQ(pixels_of(solid_uastc(4).bytes()), (Pixels{1, 1, 1, 255}));  // RRR
  EXPECT_EQ(pixels_of(solid_uastc(5).bytes()), (Pixels{1, 4, 0, 255}));  // RRRG
  EXPECT_EQ(pixels_of(solid_uastc(6).bytes()), (Pixels{1, 2, 0, 255}));  // RG
  EXPECT_TRUE(is_refused(solid_uastc(7).bytes(), "unknown set of channels"));

  // The slices of RGB and AAA, called RRR and GGG.
  std::string file = ktx2_sample("etc1s-rgba");
  const std::size_t first_channel_at = word_in(file, 48) + 31;
  file[first_channel_at] = 3;
  file[first_channel_at + 16] = 4;
  const Image stored = read_image(KTX2_SAMPLES "/etc1s-rgba.png");
  const auto values = stored.values<std::uint8_t>();
  Pixels expected;
  for (std::size_t i = 0; i < values.size(); i += 4)
    expected.insert(expected.end(), {values[i], values[i + 3], 0, 255});
  EXPECT_EQ(pixels_of(file), expected);
}

TEST(Ktx2, ASwizzleMovesTheImagesOwnChannels) {
  const auto swizzled = [](Ktx2File file, const std::string& swizzle) {
    file.key_values = {"KTXorientation\0rd"s, "KTXswizzle\0"s + swizzle};
    return file.bytes();
  };
  EXPECT_EQ(pixels_of(swizzled({}, "a0r1")), (Pixels{4, 0, 1, 255}));
  EXPECT_EQ(pixels_of(swizzled({.vk_format = 44}, "rrgb")), (Pixels{3, 3, 2, 1}));
  EXPECT_EQ(pixels_of(swizzled({.vk_format = 9, .level = "\7"}, "gbar")), (Pixels{0, 0, 255, 7}));
  EXPECT_EQ(pixels_of(swizzled(solid_uastc(5), "rrrg")), (Pixels{1, 1, 1, 4}));
  for (const char* bad : {"rgb", "rgbx", "rgbaa"}) EXPECT_TRUE(is_refused(swizzled({}, bad), "KTXswizzle"));
}

TEST(Ktx2, WhatIsNotAppliedGetsAWarning) {
  const std::pair<Ktx2File, std::string> cases[]{
      {{.height = 2, .key_values = {"KTXorientation\0ru"s}}, "wood: its KTXorientation"},
      {{.height = 2, .primaries = 10}, "wood: its primaries"},
      {{.height = 2, .flags = 1}, "wood: its premultiplied alpha"},
      {{.height = 2, .primaries = 0, .key_values = {"KTXorientation\0rd"s}}, ""}};
  for (auto [file, warning] : cases) {
    file.level = "\1\2\3\4\5\6\7\10";
    const WarningLog log;
    EXPECT_EQ(pixels_of(file.bytes()), (Pixels{1, 2, 3, 4, 5, 6, 7, 8}));
    ASSERT_EQ(log.messages.size(), warning.empty() ? 0u : 1u);
    for (const std::string& message : log.messages) EXPECT_TRUE(message.starts_with(warning)) << message;
  }
}

TEST(Ktx2, WhatCannotBeReadIsNamed) {
  const std::string plain = Ktx2File{}.bytes();
  EXPECT_TRUE(is_refused("\xabKTX 11\xbb\r\n\x1a\n", "KTX 1 is not supported"));
  EXPECT_TRUE(is_refused(with_word(plain, faces_at, 6), "a cube map"));
  EXPECT_TRUE(is_refused(with_word(plain, layers_at, 2), "an array"));
  EXPECT_TRUE(is_refused(with_word(plain, depth_at, 2), "a 3D texture"));
  EXPECT_TRUE(is_refused(with_word(plain, vk_format_at, 145), "VkFormat 145"));
  EXPECT_TRUE(is_refused(with_word(plain, scheme_at, 9), "scheme 9"));
  EXPECT_TRUE(is_refused(with_word(plain, level_at + 4, 0xffffffff), "cut off or damaged in its pixels"));

  Ktx2File uastc = solid_uastc(3);
  uastc.level = words({0x45, 0, 0, 0});
  EXPECT_TRUE(is_refused(uastc.bytes(), "unknown mode"));
  uastc.level = words({0x03 | 11 << 20, 0, 0, 0});
  EXPECT_TRUE(is_refused(uastc.bytes(), "unknown partition"));

  const std::string etc1s = ktx2_sample("etc1s-rgb");
  const std::size_t global_data = word_in(etc1s, global_data_at), color_length_at = global_data + 28;
  EXPECT_TRUE(is_refused(with_word(etc1s, global_data, 0), "a codebook is empty"));
  EXPECT_TRUE(is_refused(with_word(etc1s, color_length_at, word_in(etc1s, level_length_at) - 2), "a slice is cut off"));
}

TEST(Ktx2, AClaimedSizeIsCheckedAgainstTheLimitAndTheData) {
  for (const char* name : {"etc1s-rgba", "uastc-rgba", "uastc-rgb-zstandard"}) {
    const std::string largest = with_word(with_word(ktx2_sample(name), width_at, 16384), height_at, 16384);
    EXPECT_EQ(claimed_size(text_bytes(largest)), (Size{16384, 16384}));
    EXPECT_THROW(pixels_of(largest), Error) << name;
    EXPECT_TRUE(is_refused(with_word(largest, width_at, 16385), "the limit is 16384"));
    EXPECT_TRUE(is_refused(with_word(largest, width_at, 0), "claims to be 0x"));
  }
}

TEST(Ktx2, ACutFileIsAnErrorAndADamagedOneNoCrash) {
  const WarningLog log;
  Random random(1);
  for (const char* name : {"etc1s-rgba", "uastc-rgb-zstandard"}) {
    const std::string file = ktx2_sample(name);
    for (std::size_t length = 0; length < file.size(); length += 5) {
      EXPECT_THROW(pixels_of(file.substr(0, length)), Error) << name << " at " << length;
    }
    for (int trial = 0; trial < 500; ++trial) {
      std::string damaged = file;
      damaged[random.below(file.size())] ^= static_cast<char>(1 << random.below(8));
      try {
        const Size size = decode_image(text_bytes(damaged)).size();
        EXPECT_EQ(size, claimed_size(text_bytes(damaged)));
      } catch (const Error& error) {
        EXPECT_TRUE(error.code() == ErrorCode::format || error.code() == ErrorCode::limit) << error.what();
      }
    }
  }
}

}  // namespace
}  // namespace rushlight
