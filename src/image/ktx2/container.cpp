// The file structure of KTX 2.0 (Khronos, KTX File Format Specification, section 3).
#include "image/ktx2/container.hpp"

#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "core/files.hpp"

namespace rushlight::ktx2 {
namespace {

struct FileHeader {
  std::array<char, 12> identifier;
  std::uint32_t vk_format, type_size, width, height, depth, layer_count, face_count, level_count;
  Supercompression supercompression;
  std::uint32_t descriptor_offset, descriptor_length, key_values_offset, key_values_length;
  std::uint64_t global_data_offset, global_data_length;
};
static_assert(sizeof(FileHeader) == 80);

struct LevelIndex {
  std::uint64_t offset, length, uncompressed_length;
};

FileHeader read_file_header(Bytes file) {
  if (as_text(file).starts_with("\xabKTX 11")) fail(ErrorCode::format, "KTX 1 is not supported; convert it to KTX2");
  const auto header = record_at<FileHeader>(file, 0, "header");
  if (!as_text(file).starts_with("\xabKTX 20\xbb\r\n\x1a\n")) fail(ErrorCode::format, "the KTX2's header is damaged");
  return header;
}

DataFormat read_data_format(Bytes descriptor) {
  struct BasicBlock {
    std::uint32_t vendor_and_type;
    std::uint16_t version, length;
    std::uint8_t color_model, color_primaries, transfer_function, flags;
    std::array<std::uint8_t, 12> texel_block_and_planes;
  };
  constexpr std::string_view what = "data format descriptor";
  constexpr std::size_t block_offset = 4, sample_length = 16, channel_offset = 3;
  const auto block = record_at<BasicBlock>(descriptor, block_offset, what);
  const Bytes bytes = part_of(descriptor, block_offset, block.length, what);
  DataFormat format{block.color_model, block.color_primaries, (block.flags & 1) != 0};
  for (std::size_t sample = sizeof block; sample + sample_length <= bytes.size(); sample += sample_length) {
    format.channel_ids.push_back(std::to_integer<std::uint8_t>(bytes[sample + channel_offset]) & 15);
  }
  return format;
}

/// Empty if the key is not there.
std::string_view value_of(std::string_view key, Bytes key_values) {
  constexpr std::string_view what = "key/value data";
  for (std::size_t offset = 0; offset + 4 <= key_values.size();) {
    const std::size_t length = record_at<std::uint32_t>(key_values, offset, what);
    const std::string_view pair = as_text(part_of(key_values, offset + 4, length, what));
    if (pair.starts_with(key) && pair.find('\0') == key.size()) {
      const std::string_view value = pair.substr(key.size() + 1);
      return value.substr(0, value.find('\0'));
    }
    offset += 4 + (length + 3) / 4 * 4;
  }
  return {};
}

}  // namespace

Bytes part_of(Bytes whole, std::uint64_t offset, std::uint64_t length, std::string_view what) {
  if (offset > whole.size() || length > whole.size() - offset) {
    fail(ErrorCode::format, "the KTX2 is cut off or damaged in its {}", what);
  }
  return whole.subspan(offset, length);
}

Container read_container(Bytes file) {
  constexpr double most_pixels_per_byte = 1e9;  // BasisLZ fills any size with one colour in a few bytes.
  const FileHeader header = read_file_header(file);
  if (header.face_count > 1 || header.layer_count > 1 || header.depth > 1) {
    const char* kind = header.face_count > 1 ? "a cube map" : header.depth > 1 ? "a 3D texture" : "an array";
    fail(ErrorCode::format, "the KTX2 is {}; only a single 2D image is supported", kind);
  }
  const auto level = record_at<LevelIndex>(file, sizeof header, "level index");
  const Bytes key_values = part_of(file, header.key_values_offset, header.key_values_length, "key/value data");
  // A height of 0 marks a 1D texture, and a level count of 0 asks the reader to make the mipmaps.
  return {.vk_format = header.vk_format,
          .size = checked_size(header.width, std::max(header.height, 1u), file.size(), most_pixels_per_byte),
          .level_count = std::max(header.level_count, 1u),
          .supercompression = header.supercompression,
          .format = read_data_format(
              part_of(file, header.descriptor_offset, header.descriptor_length, "data format descriptor")),
          .swizzle = value_of("KTXswizzle", key_values),
          .orientation = value_of("KTXorientation", key_values),
          .global_data = part_of(file, header.global_data_offset, header.global_data_length, "global data"),
          .base_level = part_of(file, level.offset, level.length, "pixels")};
}

}  // namespace rushlight::ktx2
