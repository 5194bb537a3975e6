#include <cstring>

#include <Iex.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>

#include "core/error.hpp"
#include "image/codecs.hpp"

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

/// What stands before R, G and B: nothing, or the first layer that has them, as in "ViewLayer.Combined.".
std::string color_layer(const Imf::ChannelList& channels) {
  if (channels.findChannel("R") || channels.findChannel("Y")) return "";
  for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
    const std::string name = channel.name();
    if (name.ends_with(".R")) return name.substr(0, name.size() - 1);
  }
  return "";
}

Image read_pixels(Imf::InputFile& file, std::size_t file_bytes) {
  constexpr double most_pixels_per_byte = 1 << 16;  // DWAB shrinks 256 rows of one colour to a few dozen bytes.
  const Imath::Box2i window = file.header().dataWindow();
  const Size size = checked_size(std::int64_t{window.max.x} - window.min.x + 1,
                                 std::int64_t{window.max.y} - window.min.y + 1, file_bytes, most_pixels_per_byte);
  const Imf::ChannelList& channels = file.header().channels();
  if (channels.begin() == channels.end()) fail(ErrorCode::format, "the EXR has no channels");
  if (channels.findChannel("RY")) fail(ErrorCode::format, "the EXR holds luminance and chroma; save it as RGB");
  const std::string layer = color_layer(channels);
  const bool grey = !channels.findChannel(layer + "R");

  Image image(size, 4, PixelType::float32);
  const std::span<float> values = image.values<float>();
  Imf::FrameBuffer frame;
  const auto take = [&](const std::string& name, int channel) {
    frame.insert(name, Imf::Slice::Make(Imf::FLOAT, &values[channel], window, 4 * sizeof(float),
                                        4 * sizeof(float) * size.width, 1, 1, channel == 3 ? 1.0 : 0.0));
  };
  for (int channel = grey ? 3 : 0; channel < 4; ++channel) take(layer + color_channels[channel], channel);
  if (grey) take(channels.findChannel("Y") ? "Y" : channels.begin().name(), 0);
  file.setFrameBuffer(frame);
  file.readPixels(window.min.y, window.max.y);
  for (std::size_t i = 0; grey && i < values.size(); i += 4) values[i + 1] = values[i + 2] = values[i];
  return image;
}

}  // namespace

Image decode_exr(Bytes bytes) {
  try {
    MemoryInput input(bytes);
    Imf::InputFile file(input);
    return read_pixels(file, bytes.size());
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
