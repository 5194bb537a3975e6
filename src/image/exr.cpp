#include <algorithm>
#include <cstring>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include "core/error.hpp"
#include "image/codecs.hpp"
#include "image/exr_layers.hpp"

namespace rushlight {
namespace {

class MemoryInput : public Imf::IStream {
 public:
  explicit MemoryInput(Bytes bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

  bool read(char* into, int count) override {
    if (count < 0 || position_ > bytes_.size() || static_cast<std::size_t>(count) > bytes_.size() - position_) {
      throw Iex::InputExc("The file is cut off.");
    }
    if (count > 0) std::memcpy(into, bytes_.data() + position_, count);
    position_ += count;
    return position_ < bytes_.size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  Bytes bytes_;
  std::uint64_t position_ = 0;
};

class MemoryOutput : public Imf::OStream {
 public:
  MemoryOutput() : Imf::OStream("EXR") {}

  void write(const char* from, int count) override {
    bytes.resize(std::max<std::size_t>(bytes.size(), position_ + count));
    if (count > 0) std::memcpy(bytes.data() + position_, from, count);
    position_ += count;
  }
  std::uint64_t tellp() override { return position_; }
  void seekp(std::uint64_t position) override { position_ = position; }

  std::vector<std::byte> bytes;

 private:
  std::uint64_t position_ = 0;
};

constexpr std::array color_channels{"R", "G", "B", "A"};

Size size_of(const Imath::Box2i& window, std::size_t file_bytes) {
  constexpr double most_pixels_per_byte = 1 << 16;  // DWAB shrinks 256 rows of one colour to a few dozen bytes.
  return checked_size(std::int64_t{window.max.x} - window.min.x + 1, std::int64_t{window.max.y} - window.min.y + 1,
                      file_bytes, most_pixels_per_byte);
}

Image read_data_window(Imf::InputPart& part, const ExrLayer& layer, std::size_t file_bytes) {
  const Imath::Box2i window = part.header().dataWindow();
  Image image(size_of(window, file_bytes), 4, PixelType::float32);
  const std::span<float> values = image.values<float>();
  Imf::FrameBuffer frame;
  for (int channel = 0; channel < 4; ++channel) {
    if (layer.channels[channel].empty()) continue;
    frame.insert(layer.channels[channel],
                 Imf::Slice::Make(Imf::FLOAT, &values[channel], window, 4 * sizeof(float),
                                  4 * sizeof(float) * image.width(), 1, 1, channel == 3 ? 1.0 : 0.0));
  }
  part.setFrameBuffer(frame);
  part.readPixels(window.min.y, window.max.y);
  const bool grey = layer.channels[1].empty(), opaque = layer.channels[3].empty();
  for (std::size_t i = 0; grey && i < values.size(); i += 4) values[i + 1] = values[i + 2] = values[i];
  for (std::size_t i = 3; opaque && i < values.size(); i += 4) values[i] = 1;
  return image;
}

/// The picture is the display window. Data beyond it is overscan, and where it has no data every channel is 0.
Image read_display_window(Imf::InputPart& part, const ExrLayer& layer, std::size_t file_bytes) {
  const Imath::Box2i data = part.header().dataWindow(), display = part.header().displayWindow();
  Image stored = read_data_window(part, layer, file_bytes);
  if (data == display) return stored;
  Image image(size_of(display, file_bytes), 4, PixelType::float32);
  const std::span<float> values = image.values<float>();
  const bool opaque = !part.header().channels().findChannel(layer.channels[3]);
  for (std::size_t i = 3; opaque && i < values.size(); i += 4) values[i] = 1;
  const int left = std::max(data.min.x, display.min.x), right = std::min(data.max.x, display.max.x);
  for (int y = std::max(data.min.y, display.min.y); left <= right && y <= std::min(data.max.y, display.max.y); ++y) {
    const auto row = [&](Image& of, const Imath::Box2i& window) {
      return &of.values<float>()[std::size_t{4} * ((y - window.min.y) * of.width() + (left - window.min.x))];
    };
    std::copy_n(row(stored, data), 4 * (right - left + 1), row(image, display));
  }
  return image;
}

void warn_of_attributes(const Imf::Header& header, std::string_view name) {
  if (Imf::hasChromaticities(header)) {
    const auto& [red, green, blue, white] = Imf::chromaticities(header);
    warn_of_primaries({red.x, red.y, green.x, green.y, blue.x, blue.y, white.x, white.y}, name);
  }
  if (Imf::hasWhiteLuminance(header) && Imf::whiteLuminance(header) != 1)
    warn("{}: its whiteLuminance of {:g} is not applied", name, Imf::whiteLuminance(header));
  if (Imf::hasEnvmap(header) && Imf::envmap(header) == Imf::ENVMAP_CUBE)
    warn("{}: it is a cube map, and is read as a flat image; convert it to latitude and longitude", name);
}

}  // namespace

void check_has_exr() {}

Image decode_exr(Bytes bytes, std::string_view name) {
  try {
    MemoryInput input(bytes);
    Imf::MultiPartInputFile file(input);
    const ExrLayer layer = choose_layer(file, name);
    Imf::InputPart part(file, layer.part);
    if (part.header().channels().findChannel("RY"))
      fail(ErrorCode::format, "the EXR holds luminance and chroma; save it as RGB");
    warn_of_attributes(part.header(), name);
    return read_display_window(part, layer, bytes.size());
  } catch (const Error&) {
    throw;
  } catch (const std::exception& error) {
    fail(ErrorCode::format, "bad EXR: {}", error.what());
  }
}

std::vector<std::byte> encode_exr(const Image& image) {
  const Imf::PixelType type = image.type() == PixelType::uint32 ? Imf::UINT : Imf::FLOAT;
  const std::size_t pixel_bytes = image.channels() * sizeof(float);
  Imf::Header header(image.width(), image.height());
  header.compression() = Imf::ZIP_COMPRESSION;
  Imf::FrameBuffer frame;
  for (int channel = 0; channel < image.channels(); ++channel) {
    const char* name = image.channels() == 1 ? "Y" : color_channels[channel];
    header.channels().insert(name, Imf::Channel(type));
    frame.insert(name, Imf::Slice::Make(type, &image.bytes()[channel * sizeof(float)], header.dataWindow(), pixel_bytes,
                                        pixel_bytes * image.width()));
  }
  MemoryOutput output;
  {
    Imf::OutputFile file(output, header);  // It writes its table of offsets as it closes.
    file.setFrameBuffer(frame);
    file.writePixels(image.height());
  }
  return std::move(output.bytes);
}

}  // namespace rushlight
