#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "image/codecs.hpp"

namespace rushlight::ktx2 {

enum class Supercompression : std::uint32_t { none, basis_lz, zstandard, zlib };

/// The fields that we use of the basic block of a data format descriptor (DFD).
struct DataFormat {
  std::uint8_t color_model = 0, color_primaries = 0;
  bool is_premultiplied = false;
  std::vector<std::uint8_t> channel_ids;  ///< One for each sample.
};

/// The parts of a KTX 2.0 file with one 2D image. Its views are into the file's bytes.
struct Container {
  std::uint32_t vk_format = 0;
  Size size;
  std::uint32_t level_count = 1;
  Supercompression supercompression = Supercompression::none;
  DataFormat format;
  std::string_view swizzle, orientation;  ///< Empty if the file gives none.
  Bytes global_data;
  Bytes base_level;  ///< The largest mip level, still supercompressed.
};

/// Throws Error if a part lies outside the file, if the image is past the size limit, or if there is more than one.
Container read_container(Bytes file);

/// Throws Error, which calls the part `what`, unless it lies within `whole`.
Bytes part_of(Bytes whole, std::uint64_t offset, std::uint64_t length, std::string_view what);

template <class Record>
Record record_at(Bytes whole, std::uint64_t offset, std::string_view what) {
  Record record;
  std::memcpy(&record, part_of(whole, offset, sizeof record, what).data(), sizeof record);
  return record;
}

}  // namespace rushlight::ktx2
