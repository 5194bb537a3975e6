// ETC1S under BasisLZ: the codebooks, and the texels that they give (KTX File Format Specification, "BasisLZ Global
// Data" and "BasisLZ/ETC1S Bitstream Specification").
#include "image/ktx2/etc1s.hpp"

#include <utility>

#include "image/ktx2/blocks.hpp"
#include "image/ktx2/etc1s_slice.hpp"

namespace rushlight::ktx2 {
namespace {

struct GlobalHeader {
  std::uint16_t endpoint_count, selector_count;
  std::uint32_t endpoints_length, selectors_length, tables_length, extended_length;
};

struct ImageDescription {
  std::uint32_t flags, color_offset, color_length, alpha_offset, alpha_length;
};

/// The four colours of an endpoint, darkest first.
using Palette = std::array<Texel, 4>;
/// For each texel of a block, two bits that choose from the palette.
using Selectors = std::uint32_t;

Palette palette_of(const std::array<int, 3>& color_5_bits, std::uint32_t intensity) {
  // ETC1's intensity modifiers: the small step and the large one.
  constexpr int steps[8][2]{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
  const auto modified = [&](int step) {
    Texel texel = 0xff000000;
    for (int channel = 0; channel < 3; ++channel) {
      const int base = color_5_bits[channel] << 3 | color_5_bits[channel] >> 2;
      texel |= std::clamp(base + step, 0, 255) << channel * 8;
    }
    return texel;
  };
  const auto [small_step, large_step] = steps[intensity];
  return {modified(-large_step), modified(-small_step), modified(small_step), modified(large_step)};
}

/// Each endpoint is a difference from the last. The last value of a channel also chooses the table for the next.
std::vector<Palette> read_endpoints(Bytes bytes, std::size_t count) {
  BitReader bits(bytes);
  const HuffmanTable after_dark = read_huffman_table(bits), after_middle = read_huffman_table(bits),
                     after_bright = read_huffman_table(bits), intensity_deltas = read_huffman_table(bits);
  const bool is_grey = bits.read(1);
  std::vector<Palette> palettes(count);
  std::array color{16, 16, 16};
  std::uint32_t intensity = 0;
  for (Palette& palette : palettes) {
    intensity = (intensity + intensity_deltas.decode(bits)) % 8;
    for (int& value : std::span(color).first(is_grey ? 1 : 3)) {
      const HuffmanTable& deltas = value <= 9 ? after_dark : value <= 21 ? after_middle : after_bright;
      value = static_cast<int>((value + deltas.decode(bits)) % 32);
    }
    if (is_grey) color[1] = color[2] = color[0];
    palette = palette_of(color, intensity);
  }
  if (bits.has_overrun()) fail_as_damaged("its endpoints are cut off");
  return palettes;
}

/// They are either raw, or after the first each row is XORed with the same row of the last.
std::vector<Selectors> read_selectors(Bytes bytes, std::size_t count) {
  BitReader bits(bytes);
  if (bits.read(2) != 0) fail_as_damaged("its selectors are of a reserved kind");
  std::vector<Selectors> selectors(count);
  if (const bool is_raw = bits.read(1); is_raw) {
    for (Selectors& block : selectors) block = bits.read(32);
  } else {
    const HuffmanTable row_deltas = read_huffman_table(bits);
    selectors[0] = bits.read(32);
    for (std::size_t i = 1; i < count; ++i) {
      selectors[i] = selectors[i - 1];
      for (int row = 0; row < 4; ++row) selectors[i] ^= (row_deltas.decode(bits) & 255) << row * 8;
    }
  }
  if (bits.has_overrun()) fail_as_damaged("its selectors are cut off");
  return selectors;
}

}  // namespace

Image decode_etc1s(const Container& file) {
  constexpr std::string_view what = "global data";
  constexpr std::uint32_t p_frame_flag = 2;
  const auto header = record_at<GlobalHeader>(file.global_data, 0, what);
  const auto image = record_at<ImageDescription>(file.global_data, sizeof header, what);
  if (image.flags & p_frame_flag) fail_as_damaged("the first image refers to an earlier one");

  std::uint64_t offset = sizeof header + std::uint64_t{file.level_count} * sizeof image;
  const auto next_section = [&](std::uint32_t length) {
    return part_of(file.global_data, std::exchange(offset, offset + length), length, what);
  };
  const Bytes endpoint_bytes = next_section(header.endpoints_length);
  const Bytes selector_bytes = next_section(header.selectors_length);
  const SliceTables tables =
      read_slice_tables(next_section(header.tables_length), header.endpoint_count, header.selector_count);
  const std::vector<Palette> palettes = read_endpoints(endpoint_bytes, header.endpoint_count);
  const std::vector<Selectors> selectors = read_selectors(selector_bytes, header.selector_count);

  const auto slice_at = [&](std::uint32_t start, std::uint32_t length) {
    return read_slice(part_of(file.base_level, start, length, "pixels"), tables, size_in_blocks(file.size));
  };
  const std::vector<BlockIndices> colors = slice_at(image.color_offset, image.color_length);
  std::vector<BlockIndices> alphas;
  if (file.format.channel_ids.size() > 1) alphas = slice_at(image.alpha_offset, image.alpha_length);

  const auto texels_of = [&](BlockIndices indices) {
    const Palette& palette = palettes[indices.endpoint];
    const Selectors choices = selectors[indices.selector];
    Block block;
    for (int i = 0; i < 16; ++i) block[i] = palette[choices >> i * 2 & 3];
    return block;
  };
  return image_of_blocks(file.size, [&](std::size_t index) {
    Block block = texels_of(colors[index]);
    if (alphas.empty()) return block;
    // The slices share their endpoints, so those of alpha need not be quite grey. Binomial's transcoder takes green.
    const Block alpha = texels_of(alphas[index]);
    for (int i = 0; i < 16; ++i) block[i] = (block[i] & 0x00ffffff) | (alpha[i] & 0x0000ff00) << 16;
    return block;
  });
}

}  // namespace rushlight::ktx2
