#include "error/reference_file.hpp"

#include <algorithm>
#include <cmath>

#include <ImfDoubleAttribute.h>
#include <ImfFloatAttribute.h>
#include <ImfIntAttribute.h>
#include <ImfRgbaFile.h>
#include <ImfStandardAttributes.h>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/writing.hpp"

namespace rushlight::bench {
namespace {

/// A ninth of OpenEXR's default, since the loss counts as a frame's error.
constexpr float dwa_level = 5;

}  // namespace

/// The file holds exposed light, which fits in half floats.
void write_reference(const std::filesystem::path& path, const Reference& reference) {
  const Size size = reference.light.size();
  const std::span<const float> values = reference.light.values<float>();
  std::vector<Imf::Rgba> pixels(values.size() / 4);
  for (std::size_t pixel = 0; pixel < pixels.size(); ++pixel) {
    const auto exposed = [&](int channel) {
      return std::min(values[pixel * 4 + channel] * reference.exposure, static_cast<float>(HALF_MAX) / 2);
    };
    pixels[pixel] = {exposed(0), exposed(1), exposed(2), values[pixel * 4 + 3]};
  }
  Imf::Header header(size.width, size.height);
  header.compression() = Imf::DWAB_COMPRESSION;
  header.dwaCompressionLevel() = dwa_level;
  header.insert("exposure", Imf::FloatAttribute(reference.exposure));
  header.insert("noise", Imf::DoubleAttribute(reference.noise));
  header.insert("samples", Imf::IntAttribute(reference.samples));
  std::filesystem::create_directories(folder_of(path));
  Replacement replacement(path);
  {
    Imf::RgbaOutputFile file(to_utf8(replacement.draft()).c_str(), header);
    file.setFrameBuffer(pixels.data(), 1, size.width);
    file.writePixels(size.height);
  }
  replacement.commit();
}

std::optional<Reference> read_reference(const std::filesystem::path& path, Size size) try {
  if (!is_file(path)) return std::nullopt;
  const Imf::Header header = Imf::RgbaInputFile(to_utf8(path).c_str()).header();
  Reference reference{read_image(path), header.typedAttribute<Imf::FloatAttribute>("exposure").value(),
                      header.typedAttribute<Imf::DoubleAttribute>("noise").value(),
                      header.typedAttribute<Imf::IntAttribute>("samples").value()};
  if (reference.light.size() != size || !std::isnormal(reference.exposure) || !(reference.noise >= 0))
    fail(ErrorCode::format, "it is not a reference of this size");
  const std::span<float> values = reference.light.values<float>();
  for (std::size_t at = 0; at < values.size(); ++at) values[at] /= at % 4 < 3 ? reference.exposure : 1;
  return reference;
} catch (const std::exception& error) {
  warn("{}: cannot be used, and is traced again: {}", to_utf8(path), error.what());
  return std::nullopt;
}

}  // namespace rushlight::bench
