#include "image/codecs.hpp"

#include <algorithm>

#include <spng.h>
#include <zlib.h>

#include "core/random.hpp"
#include "support/errors.hpp"
#include "support/options.hpp"
#include "support/scratch_folder.hpp"

#if RUSHLIGHT_WEBP
#include <webp/encode.h>
#endif

namespace rushlight {
namespace {

using namespace std::string_literals;

Image decode(std::string_view file) {
  return decode_image(std::as_bytes(std::span(file)));
}

template <class Value>
std::vector<Value> values_of(const Image& image) {
  return {image.values<Value>().begin(), image.values<Value>().end()};
}

Image noise(PixelType type) {
  Image image({13, 7}, 4, type);
  Random random(1);
  for (std::size_t i = 0; i < 13 * 7 * 4; ++i) {
    if (type == PixelType::uint8) image.values<std::uint8_t>()[i] = 1 + random.below(255);
    if (type == PixelType::float32) image.values<float>()[i] = i % 4 == 3 ? 1 : random.between(-1e6f, 1e6f);
  }
  return image;
}

std::string webp_of([[maybe_unused]] const Image& image) {
#if RUSHLIGHT_WEBP
  std::uint8_t* data = nullptr;
  const std::size_t size = WebPEncodeLosslessRGBA(image.values<std::uint8_t>().data(), 13, 7, 13 * 4, &data);
  std::string file(data, data + size);
  WebPFree(data);
  return file;
#else
  throw std::logic_error("this build has no libwebp");
#endif
}

std::string png_of(spng_ihdr header, std::string_view pixels) {
  spng_ctx* context = spng_ctx_new(SPNG_CTX_ENCODER);
  spng_set_option(context, SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(context, &header);
  int error = spng_encode_image(context, pixels.data(), pixels.size(), SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE);
  std::size_t size = 0;
  void* data = spng_get_png_buffer(context, &size, &error);
  std::string file(static_cast<char*>(data), size);
  std::free(data);
  spng_ctx_free(context);
  return file;
}

TEST(Codecs, LosslessFormatsKeepEveryBit) {
  const ScratchFolder folder;
  for (const std::string name : {"a.png", "a.EXR", "a.pfm"}) {
    if (name == "a.EXR" && !RUSHLIGHT_OPENEXR) continue;
    const Image image = noise(name == "a.png" ? PixelType::uint8 : PixelType::float32);
    write_image(folder / name, image);
    EXPECT_TRUE(std::ranges::equal(read_image(folder / name).bytes(), image.bytes())) << name;
  }
}

TEST(Codecs, ALosslessWebpKeepsEveryBit) {
  SKIP_WITHOUT(RUSHLIGHT_WEBP);
  EXPECT_TRUE(std::ranges::equal(decode(webp_of(noise(PixelType::uint8))).bytes(), noise(PixelType::uint8).bytes()));
}

TEST(Codecs, AJpegShowsAlphaOverBlack) {
  Image image({9, 9}, 4, PixelType::uint8);
  for (std::size_t i = 0; std::uint8_t & value : image.values<std::uint8_t>())
    value = std::array{200, 100, 0, 128}[i++ % 4];
  const auto read = values_of<std::uint8_t>(decode_image(encode_jpeg(image)));
  for (std::size_t i = 0; i < read.size(); ++i) ASSERT_NEAR(read[i], (std::array{100, 50, 0, 255}[i % 4]), 2);
}

TEST(Codecs, GreyAndSixteenBitPngsBecomeFourBytes) {
  EXPECT_EQ(values_of<std::uint8_t>(decode(png_of({1, 1, 16, SPNG_COLOR_TYPE_GRAYSCALE_ALPHA}, "\x80\x80\x40\x40"))),
            (std::vector<std::uint8_t>{128, 128, 128, 64}));
  EXPECT_EQ(values_of<std::uint8_t>(decode(png_of({2, 1, 1, SPNG_COLOR_TYPE_GRAYSCALE}, "\x40"))),
            (std::vector<std::uint8_t>{0, 0, 0, 255, 255, 255, 255, 255}));
}

TEST(Codecs, APfmRunsFromTheBottomInEitherByteOrder) {
  const std::vector<float> two_over_one{2, 2, 2, 1, 1, 1, 1, 1};
  EXPECT_EQ(values_of<float>(decode("Pf\n1 2\n1.0\n\x3f\x80\0\0\x40\0\0\0"s)), two_over_one);
  EXPECT_EQ(values_of<float>(decode("Pf\r\n1 2\r\n-1\r\n\0\0\x80\x3f\0\0\0\x40"s)), two_over_one);
}

const std::string radiance =
    "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 8\n\2\2\0\x08\x88\x80\x88\x40\x87\0\1\x20\x88\x82"s;

TEST(Codecs, RadianceRunsShareAnExponent) {
  const std::vector<float> values = values_of<float>(decode(radiance));
  EXPECT_EQ(std::vector(values.begin() + 24, values.end()), (std::vector<float>{2, 1, 0, 1, 2, 1, 0.5f, 1}));
}

/// One pixel of 1, 1, 1.
std::string radiance_with(std::string_view lines) {
  return "#?RADIANCE\n" + std::string(lines) + "FORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n\x80\x80\x80\x81";
}

// As Radiance's own pvalue -o and pcomb -o do.
TEST(Codecs, EveryExposureAndColorCorrectionOfARadiancePictureIsDividedOut) {
  const WarningLog log;
  const auto read = [](std::string_view lines) { return values_of<float>(decode(radiance_with(lines))); };
  EXPECT_EQ(read("EXPOSURE=4.0\n"), (std::vector<float>{0.25f, 0.25f, 0.25f, 1}));
  EXPECT_EQ(read("EXPOSURE= 8e+00\r\nCOLORCORR= 1 2 4\nEXPOSURE=.25\nCOLORCORR=0.5 1 2\n"),
            (std::vector<float>{1, 0.25f, 0.0625f, 1}));
  EXPECT_EQ(read("in.hdr:\n\tEXPOSURE=4\n# EXPOSURE=2\nPRIMARIES=0 0 0 0 0 0 0 0\n"), std::vector<float>(4, 1));
  EXPECT_EQ(read("PRIMARIES= 0.640 0.330 0.290 0.600 0.150 0.060 0.3333 0.3333\n"), std::vector<float>(4, 1));
  EXPECT_TRUE(log.messages.empty());
}

// Written by Pillow: 2x2 pixels, the third of them clear. The second frame is all one colour.
const std::string gif_start = "GIF89a\2\0\2\0\x81\0\0\0\0\0\xc8\x64\x32\x0a\x14\x1e\1\2\3"s,
                  gif_frame = "\x21\xf9\4\1\0\0\3\0\x2c\0\0\0\0\2\0\2\0\0\x08\7\0\3\x08\x18\x10\x20\x20\0"s,
                  gif_second_frame = "\x2c\0\0\0\0\2\0\2\0\0\x08\6\0\5\x08\x14\x10\x10\0"s;

TEST(Codecs, AGifGivesItsFirstFrameWithItsClearColor) {
  using Values = std::vector<std::uint8_t>;
  const Values wanted{200, 100, 50, 255, 10, 20, 30, 255, 0, 0, 0, 0, 200, 100, 50, 255};
  const WarningLog log;
  EXPECT_EQ(values_of<std::uint8_t>(decode(gif_start + gif_frame + ";")), wanted);
  EXPECT_TRUE(log.messages.empty());
  EXPECT_EQ(values_of<std::uint8_t>(decode(gif_start + gif_frame + gif_second_frame + ";")), wanted);
  std::string taller = gif_start + gif_frame + ";";
  taller[8] = 3;
  taller[11] = 1;  // The background's index.
  EXPECT_EQ(values_of<std::uint8_t>(decode(taller)).back(), 0) << "outside the frame";
  for (std::size_t length = 0; length < gif_start.size() + gif_frame.size(); ++length)
    EXPECT_THROW(decode((gif_start + gif_frame).substr(0, length)), Error) << length;
}

TEST(Codecs, WhatIsSkippedIsNamedWithItsFile) {
  std::string apng = png_of({1, 1, 8, SPNG_COLOR_TYPE_GRAYSCALE}, "\x40");
  apng.insert(apng.find("IDAT") - 4, "\0\0\0\10acTL\0\0\0\2\0\0\0\0\xf3\x8d\x93\x70"s);
  const std::pair<std::string, const char*> cases[] = {
      {apng, "sky: only the first of its frames"},
      {gif_start + gif_frame + gif_second_frame + ";", "sky: only the first of its 2 frames"},
      {"Pf\n1 1\n-4\n\0\0\x80\x3f"s, "sky: the scale 4"},
      {radiance_with("EXPOSURE=0\n"), "sky: \"EXPOSURE=0\" is ignored"},
      {radiance_with("EXPOSURE=2,5\n"), "sky: \"EXPOSURE=2,5\" is ignored"},
      {radiance_with("COLORCORR=1 2\n"), "sky: \"COLORCORR=1 2\" is ignored"},
      {radiance_with("PRIMARIES=0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329\n"), "sky: its primaries"}};
  for (const auto& [file, start] : cases) {
    const WarningLog log;
    decode_image(text_bytes(file), "sky");
    ASSERT_EQ(log.messages.size(), 1u) << start;
    EXPECT_TRUE(log.messages[0].starts_with(start)) << log.messages[0];
  }
}

std::string big_endian(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
          static_cast<char>(value)};
}

/// `chunk` is a type and its data.
std::string png_with(const std::string& chunk) {
  std::string file = png_of({1, 1, 8, SPNG_COLOR_TYPE_GRAYSCALE}, "\x40");
  const uLong checksum = crc32(0, reinterpret_cast<const Bytef*>(chunk.data()), chunk.size());
  return file.insert(file.find("IDAT") - 4, big_endian(chunk.size() - 4) + chunk + big_endian(checksum));
}

/// A PNG, a JPEG and a WebP, each with this profile and this EXIF block, as their specifications lay them out.
std::vector<std::string> files_with(const std::string& profile, const std::string& exif, bool png_has_profile) {
  std::string packed(256, 0);
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(profile.data()),
           profile.size());
  const auto segment = [](const char* marker, const std::string& data) {
    return marker + big_endian(data.size() + 2).substr(2) + data;
  };
  const auto chunk = [](const char* label, const std::string& data) {
    const std::string length = big_endian(data.size());
    return label + std::string(length.rbegin(), length.rend()) + data + std::string(data.size() % 2, 0);
  };
  const Image image = noise(PixelType::uint8);
  std::vector<std::string> files{
      png_with(png_has_profile ? "iCCPa\0\0"s + packed.substr(0, size) : "eXIf" + exif),
      std::string(as_text(encode_jpeg(image)))
          .insert(2, segment("\xff\xe1", "Exif\0\0"s + exif) + segment("\xff\xe2", "ICC_PROFILE\0\1\1"s + profile))};
  if (RUSHLIGHT_WEBP) {
    files.push_back(chunk("RIFF", "WEBP" + chunk("VP8X", "\x38\0\0\0\14\0\0\6\0\0"s) + chunk("ICCP", profile) +
                                      webp_of(image).substr(12) + chunk("EXIF", exif)));
  }
  return files;
}

TEST(Codecs, MetadataThatWouldChangeThePictureIsNamed) {
  const auto warnings_of = [](const std::string& file) {
    const WarningLog log;
    decode_image(text_bytes(file), "sky");
    std::string all;
    for (const std::string& message : log.messages) all += message.substr(0, message.find(';'));
    return all;
  };
  const std::string upright = "MM\0*\0\0\0\10\0\1\1\x12\0\3\0\0\0\1\0\1\0\0\0\0\0\0"s,
                    turned = "MM\0*\0\0\0\10\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0"s,
                    upside_down = "II*\0\10\0\0\0\1\0\x12\1\3\0\1\0\0\0\3\0\0\0\0\0\0\0"s;
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {files_with("desc sRGB IEC61966-2.1", upright, true), ""},
      {files_with("mluc\0s\0R\0G\0B"s, upright, true), ""},
      {files_with("desc Adobe RGB (1998)", upright, true), "sky: its colour profile is not applied"},
      {files_with("sRGB", upright, false), ""},
      {files_with("sRGB", turned, false), "sky: its EXIF orientation 6 is not applied"},
      {files_with("sRGB", upside_down, false), "sky: its EXIF orientation 3 is not applied"},
      {{png_with("gAMA" + big_endian(45455))}, ""},
      {{png_with("gAMA" + big_endian(100000))}, "sky: its gamma of 1 is not applied"}};
  for (const auto& [files, expected] : cases) {
    for (const std::string& file : files) EXPECT_EQ(warnings_of(file), expected) << file.substr(0, 4);
  }
}

TEST(Codecs, AFileThatIsCutOffAnywhereIsAnError) {
  const Image bytes = noise(PixelType::uint8), floats = noise(PixelType::float32);
  std::vector<std::string> files{radiance};
  if (RUSHLIGHT_WEBP) files.push_back(webp_of(bytes));
  if (RUSHLIGHT_OPENEXR) files.emplace_back(as_text(encode_exr(floats)));
  for (const auto& file : {encode_png(bytes), encode_jpeg(bytes), encode_pfm(floats)}) {
    files.emplace_back(as_text(file));
  }
  constexpr std::size_t trailer = 24;  // Checksums and end marks, which hold no pixel.
  for (const std::string& file : files) {
    for (std::size_t length = 0; length + trailer < file.size(); length += 7) {
      EXPECT_THROW(decode(file.substr(0, length)), Error) << file.substr(0, 4) << " at " << length;
    }
  }
}

TEST(Codecs, WhatCannotBeReadIsNamed) {
  EXPECT_TRUE(fails_with("the limit is 16384", [] { decode("PF\n20000 1\n-1\n"); }));
  EXPECT_TRUE(fails_with("cannot hold 16000x16000", [] { decode("#?RGBE\n\n-Y 16000 +X 16000\n"); }));
  EXPECT_TRUE(fails_with("Git LFS", [] { decode("version https://git-lfs.github.com/spec/v1\n"); }));
  EXPECT_TRUE(fails_with("KTX", [] { decode("\xabKTX 20"); }));
}

TEST(Codecs, AFailedWriteKeepsTheEarlierFile) {
  const ScratchFolder folder;
  Image ids({1, 1}, 1, PixelType::uint32);
  ids.values<std::uint32_t>()[0] = (1 << 24) + 1;
  EXPECT_TRUE(fails_with("would round", [&] { write_image(folder.write("id.pfm", "earlier"), ids); }));
  EXPECT_EQ(as_text(read_file(folder / "id.pfm")), "earlier");
}

}  // namespace
}  // namespace rushlight
